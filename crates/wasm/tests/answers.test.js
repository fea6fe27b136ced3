// The package's answers are the command's.

import assert from "node:assert/strict";
import { test } from "node:test";

import { Solver, command, rulesOf } from "./common.js";

const solver = new Solver();

const flagsOf = (options) =>
  Object.entries(options).flatMap(([name, value]) => [`--${name.replace("toHeap", "to-heap")}`, `${value}`]);

/** The game as the package and as the command take it. */
const both = (game) => (game.endsWith(".game") ? [rulesOf(game.slice(0, -5)), `games/${game}`] : [game, game]);

const without = (reply, ...names) => Object.fromEntries(Object.entries(reply).filter(([name]) => !names.includes(name)));

// Between them these reach each family of kernels, the search, and each kind of theorem, where sizes have 32 bits.
const POSITIONS = [
  ["nim", "14 11 6", { metric: "margin" }],
  ["nim", "40 33 21 7", { metric: "remoteness", play: "normal" }],
  ["nim", "10^18 9007199254740993 5", { metric: "outcome" }],
  ["waldo", "10x10", { metric: "margin" }],
  ["waldo", "12 12 11 9 9 7 6 5", { metric: "remoteness" }],
  ["chomp", "9 9 8 7 5 5", { metric: "outcome" }],
  ["chomp", "7 7 6 6 2", { metric: "grundy" }],
  ["wythoff", "150 111", { metric: "grundy" }],
  ["moore:2", "9 8 7 3", { metric: "margin" }],
  ["kayles", "10^15 71 3", { metric: "grundy" }],
  ["grundy", "2000 77", { metric: "grundy" }],
  ["kayles", "12 9", { metric: "grundy", play: "misere" }],
  ["kayles", "150 77 31 20", { metric: "outcome", play: "misere" }],
  ["kayles", "11", { metric: "genus" }],
  ["queens.game", "90 70", { metric: "outcome" }],
  ["knight.game", "40 31", { metric: "remoteness" }],
  ["necklace.game", "5 3 4 1 2", { metric: "grundy" }],
  ["fibonacci-nim.game", "50", { metric: "grundy", state: "limit=7" }],
  ["sides.game", "14", {}],
  ["any-set.game", "4 4 1", { turn: "right", set: "y=3" }],
  ["pebbles.game", "15", { metric: "outcome" }],
  ["ends.game", "3 9 1 2", {}],
  ["merge.game", "2 3 4", { metric: "grundy" }],
  ["put-or-take.game", "2", { metric: "outcome" }],
  ["divide.game", "10^18", { metric: "grundy" }],
  ["euclid.game", "832040 514229", { metric: "outcome" }],
];

for (const [game, piles, options] of POSITIONS) {
  test(`solve ${game} ${piles} ${flagsOf(options).join(" ")}`, async () => {
    const [ours, theirs] = both(game);
    // The cheapest method depends on the machine.
    const expected = without(command("solve", theirs, piles, ...flagsOf(options)), "method");
    assert.deepEqual(without(await solver.solve(ours, piles, options), "method"), expected);
  });
}

test("explain", async () => {
  for (const game of ["doubles.game", "one-pass.game", "wythoff"]) {
    const [ours, theirs] = both(game);
    assert.deepEqual(await solver.explain(ours), command("explain", theirs));
    assert.deepEqual(await solver.explain(ours, { piles: [4, 3] }), command("explain", theirs, "4 3"));
  }
});

test("prove", async () => {
  for (const [game, piles, options, proved] of [
    ["wythoff", 2, {}, true],
    ["nim", 3, { play: "normal", losses: "xor(a, b, c) = 0" }, true],
    ["nim", 3, { play: "misere", losses: "xor(a, b, c) = 0" }, false],
  ]) {
    const reply = await solver.prove(game, piles, options);
    assert.deepEqual(without(reply, "text"), without(command("prove", game, "--piles", `${piles}`, ...flagsOf(options)), "path"));
    assert.equal(reply.proved, proved);
    assert.match(reply.text, proved ? /^Proved/ : /^Not proved/);
  }
});

test("quotient", async () => {
  for (const [game, options] of [["kayles", {}], ["dawsons-kayles", { toHeap: 15 }]]) {
    const reply = await solver.quotient(game, options);
    assert.deepEqual(without(reply, "text"), without(command("quotient", game, ...flagsOf(options)), "path"));
    assert.ok(reply.text.includes(`${reply.order}`));
  }
});

test("a theorem answers for its own game and play alone", async () => {
  const own = new Solver();
  await own.quotient("kayles");
  const outcome = async (game, play) => (await own.solve(game, [1], { play, metric: "outcome" })).outcome;
  assert.equal(await outcome("kayles", "misere"), "loss");
  assert.equal(await outcome("kayles", "normal"), "win");
  assert.equal(await outcome({ name: "kayles", rules: "a -> a - 2" }, "misere"), "win");
});

test("piles of every form stay exact", async () => {
  const ask = async (piles) => (await solver.solve("nim", piles, { metric: "outcome" })).piles;
  for (const piles of [[2n ** 63n - 1n, 3], ["9223372036854775807", "3"], BigInt64Array.of(2n ** 63n - 1n, 3n)]) {
    assert.deepEqual(await ask(piles), ["9223372036854775807", 3]);
  }
  assert.deepEqual(await ask([]), []);
  await assert.rejects(ask([2 ** 53]), { code: "bad_request", message: /bigint/ });
});

test("each bad question has its error", async () => {
  const mistake = { name: "HeapbaseError", code: "bad_rules", line: 2, column: 11 };
  await assert.rejects(solver.solve({ rules: "# é\na -> a - k?" }, [3]), mistake);
  for (const [code, ...question] of [
    ["unknown_game", "hopscotch", [3]],
    ["bad_request", undefined, [3]],
    ["bad_request", "nim"],
    ["bad_request", "nim", [3], { paly: "normal" }],
    ["bad_request", "nim", [3], { set: { s: 1 } }],
    ["bad_request", "wide-queen", [3, 1], { set: { z: 1 } }],
    ["bad_position", "nim", [-1]],
    ["bad_position", "nim", [1.5]],
    ["bad_position", "nim", [3], { state: { limit: 1 } }],
    ["rising_row", "waldo", [1, 2]],
    ["invalid_request", "sides", [3], { metric: "grundy" }],
    ["too_large", "chomp", "60x60"],
  ]) {
    await assert.rejects(solver.solve(...question), { code }, JSON.stringify(question));
  }
});
