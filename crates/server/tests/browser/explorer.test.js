import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { PHONE, act, counter, fitsTheWidth, open, picture, piles, settled, text } from "./browser.js";
import { generate, scratch, serve } from "./server.js";

const TABLES = [
  "nim --piles 3 --height 30",
  "waldo --piles 10 --height 10",
  "nim --piles 2 --height 1500 --play normal --metric remoteness",
  "chomp --piles 4 --height 7 --metric grundy",
  "wythoff --piles 2 --height 20 --metric outcome",
  "moore:2 --piles 3 --height 7",
  "subtract:2,3 --piles 1 --height 100",
];
const USERS = "user-euler260-3x6-normal-margin.hbt";

const folder = scratch();
TABLES.forEach((words) => generate(folder, words));
copyFileSync(new URL(`../../../lookup/tests/conformance/${USERS}`, import.meta.url), join(folder, USERS));
const url = await serve(folder);

const isOver = (page) => page.locator("#ending").isVisible();
const lastOfYours = (page) => text(page, "#last .you");

async function playOut(page, choose = () => page.locator("#moves button").first().click()) {
  await settled(page);
  while (!(await isOver(page))) await act(page, choose);
}

test("the match puzzle is played to the end, and the table never lets go", async (t) => {
  const page = await open(t, url);
  assert.match(await text(page, "#home"), /A Match Mystery.*last match loses.*Waldo Nim.*last bill loses/);
  await picture(page, "home");
  await act(page, () => page.getByRole("link", { name: "Play the matches" }).click());
  assert.match(await text(page, "#verdict"), /The table wins by 6 matches/);
  assert.equal(await page.locator("#moves li").count(), 30);

  await counter(page, 0, 8).hover();
  assert.equal(await page.locator(".chosen").count(), 6);
  await act(page, () => counter(page, 0, 8).click());
  assert.deepEqual(await piles(page), [8, 11, 3]);
  await counter(page, 1, 5).hover();
  await picture(page, "matches");
  await playOut(page, () => page.locator("#board button").last().click());

  assert.match(await text(page, "#ending"), /^The table wins/);
  const [yours, its] = [parseInt(await text(page, "#purse-you")), parseInt(await text(page, "#purse-table"))];
  assert.equal(yours + its, 30);
  assert.match(await text(page, "#ending"), new RegExp(`In the end ${yours / 2} matches ${its + yours / 2} matches`));
});

test("the bills are played to the end, for the margin that the table gave", async (t) => {
  const page = await open(t, url);
  await act(page, () => page.getByRole("link", { name: "Play the bills" }).click());
  assert.match(await text(page, "#verdict"), /The table wins by \$0/);
  await act(page, () => counter(page, 1, 9).click());
  assert.equal(await lastOfYours(page), "You: 1 each from piles 2–10.");
  assert.match(await text(page, "#verdict"), /The table wins by \$90/);
  await playOut(page);
  assert.match(await text(page, "#ending"), /Picked up \$10 \$90 Forfeit −\$5 \+\$5 In the end \$5 \$95$/);
  await picture(page, "ending");
});

test("pointing at a bill lights up the whole move", async (t) => {
  const page = await open(t, `${url}?game=waldo&piles=10x10`);
  await act(page, () => counter(page, 7, 8).click());
  const sizes = (await piles(page)).filter((size) => size > 0);
  await counter(page, sizes.length - 4, sizes.at(-4) - 2).hover();
  assert.equal(await page.locator(".chosen").count(), 8);
  await picture(page, "bills");

  await page.goto(`${url}?game=waldo&piles=10,10,10,9,9,8,8,8,7,7`);
  await page.locator("#moves button").first().hover();
  assert.match(await text(page, "#hint"), /wins, margin/);
  await picture(page, "explorer");
});

test("when the table starts Waldo Nim, it takes everything and pays half", async (t) => {
  const page = await open(t, `${url}?game=waldo&piles=10x10`);
  await act(page, () => page.getByLabel("Who starts").selectOption("table"));
  assert.match(await text(page, "#ending"), /^You win.*In the end \$50 \$50$/);
});

test("a whole game needs only the keyboard", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,5`);
  while (!(await page.locator("#board button:focus").count())) await page.keyboard.press("Tab");
  for (const key of ["ArrowDown", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  assert.match(await text(page, "#hint"), /^3 from heap 2: loses/);
  await act(page, () => page.keyboard.press("Enter"));
  assert.equal(await lastOfYours(page), "You: 3 from heap 2.");

  while (!(await page.locator("#moves button:focus").count())) await page.keyboard.press("Tab");
  await page.keyboard.press("ArrowDown");
  const second = await text(page, "#moves li:nth-child(2) span:first-child");
  await act(page, () => page.keyboard.press("Enter"));
  assert.equal(await lastOfYours(page), `You: ${second}.`);

  while (!(await page.locator("#board button:focus").count())) await page.keyboard.press("Shift+Tab");
  await playOut(page, () => page.keyboard.press("Space"));
  assert.match(await text(page, "#ending"), /^The table wins/);
});

test("undo takes back a move and its reply, even one that is on its way", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,5`);
  await act(page, () => counter(page, 0, 8).click());
  await act(page, () => counter(page, 1, 5).click());
  await act(page, () => page.click("#undo"));
  assert.deepEqual(await piles(page), [8, 11, 3]);
  assert.deepEqual([await text(page, "#purse-you"), await text(page, "#purse-table")], ["6 matches", "2 matches"]);

  const isReply = (address) => address.searchParams.get("piles") === "6,5,3";
  await page.route(isReply, () => {});
  const asked = page.waitForRequest((request) => isReply(new URL(request.url())));
  await counter(page, 1, 5).click();
  await asked;
  await act(page, () => page.click("#undo"));
  assert.deepEqual(await piles(page), [8, 11, 3]);

  await act(page, () => page.click("#restart"));
  assert.deepEqual(await piles(page), [14, 11, 5]);
  assert.ok(await page.locator("#undo").isDisabled());
});

test("a game carries on after a reply is lost", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,5`);
  await page.route(/piles=8,11,3/, (route) => route.abort(), { times: 1 });
  await counter(page, 0, 8).click();
  assert.match(await text(page, "#failure:visible"), /did not answer/);
  await act(page, () => page.getByRole("button", { name: "Try again" }).click());
  assert.deepEqual(await piles(page), [8, 11, 3]);
});

test("hidden values leave no trace, and the address shares the position", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,6`);
  await page.getByLabel("Show values").uncheck();
  await counter(page, 0, 13).hover();
  assert.doesNotMatch(await text(page, "#game"), /win|loss|loses|margin/i);
  const takes = (await page.locator("#moves li").allTextContents()).map((row) => parseInt(row));
  assert.deepEqual(takes, takes.toSorted((a, b) => a - b));
  await act(page, () => counter(page, 0, 4).click());

  const shared = await open(t, page.url());
  assert.deepEqual(await piles(shared), await piles(page));
  assert.match(await text(shared, "#verdict"), /hidden/);
});

test("any position can be typed, and Back returns from it", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,5`);
  await page.getByLabel("Position").fill("[2, 1, 1]");
  await act(page, () => page.keyboard.press("Enter"));
  assert.match(await text(page, "#verdict"), /You win by 2 matches/);
  await act(page, () => page.goBack());
  assert.deepEqual(await piles(page), [14, 11, 5]);
  await page.getByLabel("Position").fill("2 one");
  await page.keyboard.press("Enter");
  assert.match(await text(page, "#failure:visible"), /"one" is not a number/);
});

test("a position outside the tables gives the command", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=40,2`);
  assert.match(await text(page, "#failure code"), /^heapbase generate nim --piles 2 --height 40 --dir /);
  await picture(page, "outside");
});

test("with no tables, a puzzle gives its command", async (t) => {
  const page = await open(t, await serve(scratch()));
  await page.getByRole("link", { name: "Play the bills" }).click();
  assert.match(await text(page, "#failure code"), /^heapbase generate waldo --piles 10 --height 10/);
});

test("a name is shown as text", async (t) => {
  const page = await open(t, `${url}?piles=1&game=${encodeURIComponent("<i>nim</i>")}`);
  assert.equal(await text(page, "#title"), "<i>nim</i>");
  assert.equal(await page.locator("i").count(), 0);
});

test("on a phone everything fits, and a first tap only shows the move", async (t) => {
  const page = await open(t, url, PHONE);
  await fitsTheWidth(page);
  await picture(page, "phone-home");
  await act(page, () => page.getByRole("link", { name: "Play the bills" }).tap());
  await counter(page, 6, 7).tap();
  assert.equal(await page.locator(".chosen").count(), 12);
  assert.equal(await text(page, "#purse-you"), "$0");
  await fitsTheWidth(page);
  assert.ok(await page.locator("#board").evaluate((board) => board.scrollWidth <= board.clientWidth));
  assert.ok(await page.locator("#verdict").evaluate((panel) => panel.scrollHeight <= panel.clientHeight));
  await picture(page, "phone-bills");
  await act(page, () => page.locator("#take").tap());
  assert.equal(await text(page, "#purse-you"), "$12");

  await page.goto(`${url}?game=nim&piles=27,2,1`);
  await counter(page, 0, 3).tap();
  await picture(page, "phone-matches");
  await act(page, () => counter(page, 0, 3).tap());
  await playOut(page);
  assert.match(await text(page, "#ending"), /^You win/);
  await fitsTheWidth(page);
  await picture(page, "phone-ending");
});

test("every table can be picked, and best play ends as the verdict said", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=0`);
  const labels = await page.locator("#table option:enabled").allTextContents();
  assert.equal(labels.length, TABLES.length + 1);
  for (const label of labels) {
    await act(page, () => page.selectOption("#table", { label }));
    const verdict = await text(page, "#verdict h2");
    if (label.startsWith("euler260")) {
      assert.match(await text(page, "#moves"), /values but not rules/);
    } else {
      await playOut(page);
      assert.equal(await text(page, "#ending h2"), verdict, label);
    }
  }
});

test("a move on several heaps is pointed at one heap at a time", async (t) => {
  for (const [address, second, told] of [
    ["wythoff&piles=9,7", 4, "3 each from heaps 1–2"],
    ["moore:2&piles=7,6,3", 1, "1 from heap 1, 5 from heap 2"],
  ]) {
    const page = await open(t, `${url}?game=${address}`);
    await counter(page, 0, 6).click();
    await counter(page, 1, second).click();
    await act(page, () => page.click("#take"));
    assert.equal(await lastOfYours(page), `You: ${told}.`);
  }
});

test("only what the rules allow can be pointed at", async (t) => {
  const page = await open(t, `${url}?game=subtract:3,2&piles=9`);
  assert.equal(await page.locator("#board button").count(), 2);
  await page.goto(`${url}?game=chomp&piles=4x7`);
  await counter(page, 1, 4).hover();
  assert.equal(await page.locator(".chosen").count(), 9);
  assert.equal(await counter(page, 0, 0).count(), 0);
  await picture(page, "chomp");
});

test("a tall pile is a bundle, from which any number can be taken", async (t) => {
  const page = await open(t, `${url}?game=nim&play=normal&piles=1500,700`, { colorScheme: "dark" });
  assert.ok((await page.locator("#board .counter").count()) < 60);
  await page.getByLabel("How many to take from pile 1").fill("800");
  assert.equal(await text(page, "#hint"), "800 from heap 1: wins in 1,401 moves");
  await picture(page, "tall");
  await act(page, () => page.keyboard.press("Enter"));
  assert.deepEqual(await piles(page), [699, 700]);
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await page.locator("#moves li").count(), 400);
});
