// The page says only what is so, opens a game that can be played, and does what was pointed at.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, act, counter, isOnScreen, lastOfYours, open, pick, picture, piles, playOut } from "./browser.js";
import { settled, suitsThePhone, text, visit } from "./browser.js";
import { examples, serveTables } from "./server.js";

const url = await serveTables(
  [
    "nim --piles 3 --height 30",
    "nim --piles 6 --height 12",
    "nim --piles 3 --height 15 --play normal",
    "nim --piles 2 --height 20 --metric remoteness",
    "nim --piles 4 --height 9 --metric outcome",
    "waldo --piles 10 --height 10",
    "dawsons-chess --total 12",
    "subtract:25 --piles 1 --height 100",
    "grundy --total 12",
    "kayles --total 21",
    "moore:2 --piles 3 --height 5",
    "wythoff --piles 2 --height 5 --play misere",
    "steps.game --piles 4 --total 7",
  ],
  examples("steps"),
);

const tableNamed = (page) => page.locator("#table option:checked").textContent();
const lit = (page) => page.locator(".chosen").evaluateAll((lit) => lit.map(({ dataset }) => Number(dataset.level) + 1));

test("Table names a table that holds the position", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=29,28,1`);
  await settled(page);
  assert.match(await tableNamed(page), /3 heaps of up to 30/);
  await pick(page, /6 heaps of up to 12/);
  assert.match(await text(page, "#notice"), /does not hold your position/);
  assert.match(await tableNamed(page), /6 heaps of up to 12/);
  await visit(page, `${url}?game=nim&piles=5x10`);
  await settled(page);
  assert.match(await tableNamed(page), /6 heaps of up to 12/);
});

test("only Waldo Nim has a forfeit", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=3,2,1&metric=margin&values=shown`);
  await settled(page);
  assert.doesNotMatch(await text(page, "#play"), /forfeit|hands|shared/i);
  await playOut(page);
  assert.doesNotMatch(await text(page, "#play"), /forfeit|hands|shared/i);
  await visit(page, `${url}?game=waldo&piles=3x3`);
  assert.match(await text(page, "#rules"), /hands the winner half/);
});

test("a pin falls with the pins on both sides of it", async (t) => {
  const page = await open(t, `${url}?game=dawsons-chess&piles=10`);
  for (const [pin, fall] of [[5, [4, 5, 6]], [1, [1, 2]], [2, [1, 2, 3]], [9, [8, 9, 10]], [10, [9, 10]]]) {
    await counter(page, 0, pin - 1).hover();
    assert.deepEqual(await lit(page), fall);
  }
});

test("a change of play says so, and does not change who won", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=2,1&play=misere`);
  await act(page, () => counter(page, 0, 0).click());
  assert.match(await text(page, "#ending"), /^You win/);
  await pick(page, /^Nim: normal/);
  assert.ok(await page.locator("#ending").isHidden());
  assert.deepEqual(await piles(page), [2, 1]);
  assert.match(await text(page, "#notice"), /new game.*whoever moves last wins/i);
});

test("an opening has a move", async (t) => {
  const page = await open(t, url);
  await page.locator('#tables a:has-text("25")').click();
  await settled(page);
  assert.ok(await page.locator("#ending").isHidden());
  await visit(page, `${url}?game=grundy&piles=8`);
  await settled(page);
  // The least draws give a heap of 1 or 2, which cannot be split.
  await page.evaluate((draws) => (Math.random = () => draws.shift() ?? 0.9), [0.01, 0.1]);
  await act(page, () => page.click("#random"));
  assert.ok(await page.locator("#ending").isHidden());
});

test("a coin goes where it is put", async (t) => {
  const page = await open(t, `${url}?game=steps&piles=3,0,1,0`);
  const place = (number) => page.locator("#board .pile").nth(number - 1);
  await place(4).click();
  assert.equal(await text(page, "#hint"), "1 from place 3 to place 4");
  await counter(page, 0, 1).click();
  await picture(page, "line");
  await act(page, () => place(2).click());
  assert.equal(await lastOfYours(page), "You: 2 from place 1 to place 2.");

  // The coins that are there already are part of the place.
  await visit(page, `${url}?game=steps&piles=3,2,0,0`);
  await counter(page, 0, 2).click();
  await act(page, () => counter(page, 1, 0).click());
  assert.equal(await lastOfYours(page), "You: 1 from place 1 to place 2.");
});

test("a mark is never dropped in silence", async (t) => {
  const page = await open(t, `${url}?game=moore:2&piles=3,3,3`);
  for (const pile of [0, 1, 2]) await counter(page, pile, 2).click();
  assert.equal(await text(page, "#hint"), "No move does all of that, so heap 1 is put back. 1 each from heaps 2–3");
  assert.equal(await page.locator(".chosen").count(), 2);
});

test("the last move of a game is drawn", async (t) => {
  const page = await open(t, url);
  for (const [address, taken] of [["nim&piles=2&play=normal", 2], ["kayles&piles=2", 2], ["waldo&piles=10x10", 100]]) {
    await visit(page, `${url}?game=${address}&turn=table`);
    await page.locator("#ending").waitFor();
    assert.equal(await page.locator("#board .gone.by-table:visible").count(), taken);
  }
});

test("a typed position is the one that the table starts from", async (t) => {
  const page = await open(t, `${url}?game=waldo&piles=10x10`);
  await settled(page);
  await page.getByLabel("Position", { exact: true }).fill("4 3 3");
  await act(page, () => page.getByLabel("Who starts").selectOption("table"));
  assert.match(page.url(), /piles=4,3,3&/);
  await page.getByLabel("Position", { exact: true }).fill("5 5");
  await act(page, () => page.click("#restart"));
  assert.match(page.url(), /piles=5,5&/);
});

test("no two moves have the same words", async (t) => {
  const page = await open(t, `${url}?game=kayles&piles=3,3`);
  await settled(page);
  const moves = await page.locator("#moves li").allInnerTexts();
  assert.equal(new Set(moves).size, moves.length);
  assert.ok(moves.includes("Pin 2 of row 2, leaving 1 and 1"));
  await visit(page, `${url}?game=kayles&piles=7&turn=table`);
  await settled(page);
  assert.deepEqual(await page.locator("#moves li:has-text('leaving 1 and 1')").allInnerTexts(), [
    "Pin 2, leaving 1 and 1",
    "Pin 6, leaving 1 and 1",
  ]);
});

test("on a phone, the Take bar covers no counter", async (t) => {
  const page = await open(t, `${url}?game=waldo&piles=10x10`, PHONE);
  const lowest = counter(page, 5, 0);
  await lowest.evaluate((bill) => bill.scrollIntoView({ block: "end" }));
  const { x, y } = await lowest.boundingBox();
  await page.touchscreen.tap(x + 12, y + 12);
  assert.ok(await isOnScreen(page, "#take"));
  await picture(page, "phone-take", false);
  await act(page, () => page.touchscreen.tap(x + 12, y + 12));
  assert.equal(await lastOfYours(page), "You: 10 each from piles 6–10.");
});

test("on a phone, a row of pins that needs two lines is still one row", async (t) => {
  const page = await open(t, `${url}?game=kayles&piles=14,7`, PHONE);
  await settled(page);
  await picture(page, "phone-pins");
  assert.deepEqual(await page.locator(".lane .place").allTextContents(), ["Row 1", "Row 2"]);
  assert.equal(await counter(page, 0, 13).textContent(), "14");
  await suitsThePhone(page);
});

test("on a phone, a notice and Try again are on the screen", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,5`, PHONE);
  await act(page, () => page.locator("#moves button").first().tap());
  await page.locator("#starter").evaluate((select) => select.scrollIntoView());
  await page.getByLabel("Who starts").selectOption("table");
  assert.ok(await isOnScreen(page, "#notice"));
  await visit(page, `${url}?game=nim&piles=40,2`);
  await picture(page, "phone-outside", false);
  assert.ok(await isOnScreen(page, "#failure h2"));
  assert.ok(await isOnScreen(page, "#failure button:has-text('Try again')"));
});

test("an unknown game offers those that are served", async (t) => {
  const page = await open(t, `${url}?game=foo&piles=3`);
  assert.doesNotMatch(await text(page, "#failure:visible"), /moore:K|octal:CODE/);
  await act(page, () => page.locator("#failure").getByRole("button", { name: "Kayles" }).click());
  assert.equal(await text(page, "#title"), "Kayles");
});

test("a game's name alone opens a game", async (t) => {
  const page = await open(t, url);
  for (const game of ["nim", "NIM&piles=", "subtract:25", "steps", "wythoff"]) {
    await visit(page, `${url}?game=${game}`);
    await page.locator("#moves button:enabled").first().waitFor();
  }
});
