// Games that share a name, a folder that changes, and what misère values are called.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { act, open, piles, playOut, settled, text, visit } from "./browser.js";
import { generate, scratch, serve } from "./server.js";

const folder = scratch();
const url = await serve(folder);

function generateFrom(place, rules, size) {
  mkdirSync(join(folder, place));
  writeFileSync(join(folder, place, "t.game"), rules);
  generate(folder, `${place}/t.game ${size} --output ${place}.hbt`);
}

test("a game keeps its rules when another takes its name, and the bare name then asks which", async (t) => {
  generateFrom("x", "a -> a - 1", "--piles 1 --height 9");
  const page = await open(t, `${url}?game=t&piles=4`);
  await settled(page);
  generateFrom("y", "a -> a - k", "--piles 2 --height 9");
  await playOut(page);
  assert.match(await text(page, "#moves"), /in 4 moves/i);

  for (const [extent, moves, rules] of [["any number of heaps", 1, "a -> a - 1"], ["2 heaps", 4, "a -> a - k"]]) {
    await visit(page, `${url}?game=t&piles=4`);
    assert.match(await text(page, "#failure h2"), /more than one game/);
    await act(page, () => page.locator("#failure button", { hasText: extent }).click());
    await visit(page, page.url());
    await settled(page);
    assert.deepEqual([await piles(page), await page.locator("#moves li").count()], [[4], moves]);
    assert.match(await text(page, "#title"), /^T #\w{4}$/);
    assert.equal(await page.locator("#rule-text").textContent(), rules);
  }
  await visit(page, url);
  assert.match(await text(page, '#tables a:has-text("2 heaps")'), /a -> a - k/);
});

test("a Grundy value under misère play is never called by the bare name", async (t) => {
  const page = await open(t, url);
  for (const [play, verdict] of [["misere", /The misère Grundy value is 0/], ["normal", /The Grundy value is 1/]]) {
    generate(folder, `nim --piles 3 --height 3 --metric grundy --play ${play}`);
    await visit(page, `${url}?game=nim&play=${play}&piles=1&values=shown`);
    await settled(page);
    assert.match(await text(page, "#verdict"), verdict);
    const shown = await page.locator("#game").innerText();
    assert.doesNotMatch(shown, play === "misere" ? /(?<!misère )Grundy/i : /misère Grundy/i);
  }
});
