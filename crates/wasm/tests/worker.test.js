// Progress, cancelling and failing workers, and the examples in docs/programs.md.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { PACKAGE, ROOT, Solver, scratch } from "./common.js";

/** Each position has a new child, so a search never ends. */
const ENDLESS = [{ rules: "piles: 1 heaps\na -> a + 1" }, [1], { seconds: 600, metric: "outcome" }];

const wins = async (solver) => assert.equal((await solver.solve("nim", [14, 11, 6])).outcome, "win");

test("long work reports its progress, and is cancelled without harm to the questions behind it", async () => {
  const [solver, running, waiting, heard] = [new Solver(), new AbortController(), new AbortController(), []];
  const onProgress = (text) => heard.push(text) === 2 && running.abort("enough");
  const long = solver.solve(ENDLESS[0], ENDLESS[1], { ...ENDLESS[2], signal: running.signal, onProgress });
  const dropped = solver.solve(ENDLESS[0], ENDLESS[1], { ...ENDLESS[2], signal: waiting.signal });
  const behind = wins(solver);
  waiting.abort("never mind");
  await assert.rejects(dropped, (reason) => reason === "never mind");
  await assert.rejects(long, (reason) => reason === "enough");
  await behind;
  assert.equal(heard.length, 2);
  assert.match(heard[1], /\d/);
});

test("closing fails what is under way, and a later question starts afresh", async () => {
  const solver = new Solver();
  const questions = [solver.solve(...ENDLESS), solver.solve("nim", [1])];
  solver.close();
  await Promise.all(questions.map((question) => assert.rejects(question, { code: "interrupted" })));
  await wins(solver);
});

test("a search ends at its memory, and a worker that runs out is replaced", async () => {
  const solver = new Solver({ memory: 4e6 });
  await assert.rejects(solver.solve(...ENDLESS), ({ code, message }) => code !== "crashed" && /memory|MB/.test(message));
  const everyMove = solver.solve("nim", "10^18", { metric: "outcome", moves: true });
  await assert.rejects(everyMove, { code: "crashed", message: /out of memory/ });
  await wins(solver);
});

test("a missing WebAssembly is an error until it is there", async () => {
  const copy = scratch();
  cpSync(PACKAGE, copy, { recursive: true });
  rmSync(join(copy, "heapbase.wasm"));
  const solver = new (await import(pathToFileURL(join(copy, "node.js")))).Solver();
  await assert.rejects(solver.solve("nim", [1]), { code: "no_reply" });
  cpSync(PACKAGE, copy, { recursive: true });
  await wins(solver);
});

test("the manual's examples print what they show, and their programs end by themselves", () => {
  const cwd = scratch();
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(PACKAGE, join(cwd, "node_modules", "heapbase"));
  const examples = [...readFileSync(join(ROOT, "docs/programs.md"), "utf8").matchAll(/^```js\n(.*?)^```/gms)];
  assert.ok(examples.length >= 3);
  for (const [, input] of examples) {
    const shown = [...input.matchAll(/^\/\/ (.*\n)/gm)].map(([, line]) => line).join("");
    const options = { cwd, input, encoding: "utf8", stdio: "pipe", timeout: 120_000 };
    assert.equal(execFileSync(process.execPath, ["--input-type=module"], options), shown);
  }
});
