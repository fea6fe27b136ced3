// The served tables of searches, proofs and quotients.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, act, counter, lastOfYours, open, picture, playBest, settled } from "./browser.js";
import { suitsThePhone, text, visit } from "./browser.js";
import { examples, serveTables } from "./server.js";

const TABLES = [
  "fibonacci-nim.game --reachable 20",
  "sides.game --reachable 14",
  "ends.game --reachable 3,9,1,2",
  "wide-queen.game --set s=1 --reachable 5,9",
  "prove nim --piles 3 --play normal",
  "quotient kayles",
];
const url = await serveTables(TABLES, examples("fibonacci-nim", "sides", "ends", "wide-queen"));

test("each such table opens from the front page, fits a phone, and ends as its verdict said", async (t) => {
  const page = await open(t, url, PHONE);
  await page.locator("#tables a").first().waitFor();
  const links = await page.locator("#tables a").evaluateAll((links) => links.map((link) => link.href));
  assert.equal(links.length, TABLES.length);
  await picture(page, "wide-tables");
  for (const link of links) {
    await visit(page, `${link}&values=shown`);
    await settled(page);
    await suitsThePhone(page);
    const verdict = await text(page, "#verdict h2");
    await playBest(page);
    assert.equal(await text(page, "#ending h2"), verdict, link);
    await act(page, () => page.locator("#random").dispatchEvent("click"));
  }
});

test("a served game shows its state, and its map has the state of each opening", async (t) => {
  const page = await open(t, `${url}?game=fibonacci-nim&piles=20`);
  assert.equal(await text(page, "#facts"), "limit 19");
  await act(page, () => counter(page, 0, 18).click());
  assert.equal(await lastOfYours(page), "You: 2 from heap 1 (limit 4).");
  await page.click("#draw-map");
  await page.locator("#map .here, #map .won").first().waitFor();
  assert.equal(await page.locator("#map .strip span").nth(20).getAttribute("class"), "won");
});

test("a proved table is played at any size, and shows its theorem", async (t) => {
  const page = await open(t, `${url}?game=nim&play=normal&piles=1000000000000000001,1000000000000000000,0&values=shown`);
  assert.match(await text(page, "#moves li:first-child"), /^1 from heap 1 win/);
  await page.getByLabel("How many to take from heap 1").fill("1");
  await act(page, () => page.keyboard.press("Enter"));
  assert.match(await text(page, "#verdict"), /You win/);
  await page.click("#prove");
  assert.match(await text(page, "#theorem:has(.proved)"), /automaton/);
  await picture(page, "wide-proof");
});

test("a server says that it takes no rules from a link", async (t) => {
  const page = await open(t, `${url}#rules=a+-%3E+a+-+1&piles=3`);
  assert.match(await text(page, "#failure"), /takes no rules from a link/);
});
