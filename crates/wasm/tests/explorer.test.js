// The explorer's own questions.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT, Solver } from "./common.js";

const solver = new Solver();
const ask = (question, fields) => solver.ask(question, fields);

test("the gallery has every rule file, and the best moves from each opening keep its outcome", async () => {
  const { games } = await ask("games", {});
  const names = games.filter((about) => !about.built_in).map(({ game }) => `${game.split(":")[0]}.game`);
  assert.deepEqual(names.sort(), readdirSync(join(ROOT, "games")).filter((name) => name.endsWith(".game")).sort());
  for (const { game, opening } of games) {
    const first = await ask("position", { game, ...opening });
    const [{ outcome, to, state, turn, words }] = first.moves;
    assert.ok(first.all_moves && words, game);
    assert.equal(outcome, first.outcome, game);
    const next = await ask("position", { game, metric: first.metric, piles: to, state, turn });
    if (first.metric === "lead") assert.equal(first.lead, first.moves[0].score - next.lead, game);
    else assert.equal(next.outcome, { win: "loss", loss: "win", draw: "draw" }[outcome], game);
  }
});

test("only heaps that never gain counters are drawn as pins", async () => {
  for (const [game, look] of [["bowling", "pins"], ["lasker", "pins"], ["put-or-take", "matches"], ["spawn", "matches"]]) {
    assert.equal((await ask("about", { game })).look, look, game);
  }
});

test("an opening has a move, and depends on its seed", async () => {
  const openings = new Set();
  for (const seed of [undefined, 1, 2, 3]) {
    const opening = await ask("opening", { game: "subtract:25", seed });
    assert.ok(opening.piles.some((heap) => heap >= 25));
    openings.add(`${opening.piles}`);
  }
  assert.ok(openings.size > 2);
  await assert.rejects(ask("opening", { rules: "a -> a - 1 if a = 10^15" }), { code: "no_opening" });
});

test("a huge position offers its winning move and some others, and takes a typed move", async () => {
  const position = { game: "nim", play: "normal", piles: "10^18 5 3" };
  const { moves, all_moves } = await ask("position", position);
  assert.deepEqual([all_moves, moves[0].to, moves[0].take], [false, [6, 5, 3], "999999999999999994"]);
  assert.ok(moves.length > 100 && moves.slice(1).every(({ outcome }) => outcome === "loss"));
  assert.equal((await ask("move", { ...position, to: "10^17 5 3" })).moves[0].take, "900000000000000000");
  assert.deepEqual(await ask("move", { ...position, to: "10^18 6 3" }), { moves: [], certain: true });
});

test("a map has the losses, and no row that rises", async () => {
  const { rows } = await ask("map", { game: "wythoff", piles: "9 9", size: 12 });
  const losses = rows.flatMap((row, y) => [...row].flatMap((letter, x) => (letter === "L" && x >= y ? [[y, x]] : [])));
  assert.deepEqual(losses, [[0, 0], [1, 2], [3, 5], [4, 7], [6, 10]]);
  assert.deepEqual((await ask("map", { game: "chomp", piles: "3 3", size: 4 })).rows.slice(1), [" WLW", "  WL", "   W"]);
  assert.deepEqual((await ask("map", { game: "fibonacci-nim", piles: "9", size: 10 })).rows, ["LLLLWLWWLW"]);
});

test("the longest game, and each kind of theorem", async () => {
  assert.deepEqual((await ask("longest", { game: "nim", play: "normal", piles: "5 5" })).to.sort(), [4, 5]);
  for (const [kind, game, play] of [["period", "kayles"], ["quotient", "kayles", "misere"], ["automaton", "wythoff"]]) {
    const theorem = await ask("theorem", { game, play, piles: "5 3" });
    assert.deepEqual([theorem.found, theorem.kind], [true, kind]);
    assert.ok(theorem.summary && theorem.text);
  }
  assert.equal((await ask("theorem", { game: "most", piles: "5", seconds: 1 })).found, false);
});
