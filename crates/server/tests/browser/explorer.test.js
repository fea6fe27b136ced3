// A game from start to end, and what the address keeps of it.

import assert from "node:assert/strict";
import { test } from "node:test";

import { act, counter, lastOfYours, open, pick, picture, piles, playOut, setUp } from "./browser.js";
import { settled, text, visit } from "./browser.js";
import { serveTables } from "./server.js";

const url = await serveTables([
  "nim --piles 3 --height 30",
  "nim --piles 3 --height 15 --play normal --metric grundy",
  "nim --piles 3 --height 15 --metric remoteness",
  "waldo --piles 10 --height 10",
  "waldo --piles 12 --height 3 --metric outcome",
  "moore:2 --piles 3 --height 12",
]);

test("the match puzzle is played to the end, and the table never lets go", async (t) => {
  const page = await open(t, url);
  assert.match(await text(page, "#home"), /A Match Mystery.*last match loses.*Waldo Nim.*last bill loses/);
  await picture(page, "home");
  await act(page, () => page.getByRole("link", { name: "Play the matches" }).click());
  assert.match(await text(page, "#play"), /A Match Mystery.*Which layouts win.*The margin is how much/);
  await page.getByLabel("Show values").check();
  assert.match(await text(page, "#verdict"), /The table wins The margin is 6 matches/);
  assert.equal(await page.locator("#moves li").count(), 30);

  await counter(page, 0, 8).hover();
  assert.equal(await page.locator(".chosen").count(), 6);
  await act(page, () => counter(page, 0, 8).click());
  assert.deepEqual(await piles(page), [8, 11, 3]);
  await counter(page, 1, 5).hover();
  await picture(page, "matches");
  await playOut(page, () => page.locator("#board button").last().click());

  assert.match(await text(page, "#ending"), /^The table wins/);
  assert.deepEqual(await piles(page), [0, 0, 0]);
});

test("the bills are played to the end, for the margin that the table gave", async (t) => {
  const page = await open(t, url);
  await act(page, () => page.getByRole("link", { name: "Play the bills" }).click());
  assert.match(await text(page, "#rules"), /last pile holds/);
  await page.getByLabel("Show values").check();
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

  await page.goto(`${url}?game=waldo&piles=10,10,10,9,9,8,8,8,7,7&values=shown`);
  await page.locator("#moves button").first().hover();
  assert.match(await text(page, "#hint"), /wins, margin/);
});

test("a whole game needs only the keyboard", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,5&values=shown`);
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
  assert.equal(await text(page, "#last"), "You: 6 from heap 1. The table: 2 from heap 3.");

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

test("a table that gives up says why, and can be made to play the longest game", async (t) => {
  const page = await open(t, `${url}?game=waldo&piles=10x10`);
  await act(page, () => page.getByLabel("Who starts").selectOption("table"));
  assert.match(await text(page, "#ending"), /^You win.*lost whatever it did.*\$100 at once.*In the end \$50 \$50$/);
  await picture(page, "given-up");
  await act(page, () => page.getByRole("button", { name: "Play an opponent who fights on" }).click());
  assert.ok((await piles(page)).some((size) => size > 0));

  // The search and a remoteness table agree, on a move that is not the smallest.
  for (const server of [url, await serveTables(["waldo --piles 7 --height 7", "waldo --from 7x7 --metric remoteness"])]) {
    const stubborn = await open(t, `${server}?game=waldo&piles=7x7&turn=table&opponent=stubborn`);
    await settled(stubborn);
    assert.deepEqual(await piles(stubborn), [7, 7, 7, 7, 7, 7, 5]);
  }
});

test("a reload, or Back, brings the whole game back", async (t) => {
  const page = await open(t, url);
  await act(page, () => page.getByRole("link", { name: "Play the matches" }).click());
  await act(page, () => counter(page, 0, 8).click());
  await act(page, () => counter(page, 1, 5).click());
  const before = await text(page, "#game");
  const leaveAndReturn = async () => {
    await act(page, () => setUp(page, "[2, 1, 1]"));
    await act(page, () => page.goBack());
  };
  const backAndForth = () => page.goBack().then(() => page.goForward());
  for (const interrupt of [() => page.reload(), leaveAndReturn, backAndForth]) {
    await interrupt();
    await settled(page);
    assert.equal(await text(page, "#game"), before);
  }
  await act(page, () => page.click("#undo"));
  assert.deepEqual(await piles(page), [8, 11, 3]);
  await playOut(page);
  const ending = await text(page, "#ending");
  await page.reload();
  assert.equal(await text(page, "#ending:visible"), ending);

  await visit(page, `${url}?game=nim&piles=14,11,5&moves=0.0.99.1`);
  assert.match(await text(page, "#notice"), /^Move 3 of the address/);
  assert.deepEqual(await piles(page), [12, 11, 5]);
});

test("values are hidden until they are asked for, and leave no trace", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,6`);
  await counter(page, 0, 13).hover();
  assert.doesNotMatch(await text(page, "#game"), /win|loss|loses|margin/i);
  const takes = (await page.locator("#moves li").allTextContents()).map((row) => parseInt(row));
  assert.deepEqual(takes, takes.toSorted((a, b) => a - b));
  await page.getByLabel("Show values").check();
  await page.reload();
  assert.match(await text(page, "#verdict:visible"), /You win The margin is 8 matches/);
});

test("a lost game names the move that lost it, and goes back there", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=5,2,1`);
  await act(page, () => counter(page, 0, 3).click());
  const won = await piles(page);
  await playOut(page, () => page.locator("#moves li button").last().click());
  assert.match(await text(page, "#ending"), /^The table wins.*You could have won until move 3: /);
  await act(page, () => page.getByRole("button", { name: "Try that move again" }).click());
  assert.deepEqual(await piles(page), won);
});

test("a double click plays one move", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,5`);
  const { x, y } = await page.locator("#moves button").first().boundingBox();
  await act(page, () => page.mouse.click(x + 9, y + 9));
  const after = page.url();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await settled(page);
  assert.equal(page.url(), after);

  const calm = await open(t, `${url}?game=nim&piles=14,11,5`, { hurried: false });
  await calm.clock.install();
  await calm.clock.pauseAt(Date.now() + 60_000);
  await calm.locator("#moves button").first().click();
  await calm.getByText("The table is moving").waitFor();
  await calm.mouse.click(x + 9, y + 9);
  await calm.clock.resume();
  await settled(calm);
  assert.equal(calm.url(), after);
});

test("a hint goes with its position", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,5&values=shown`);
  await page.locator("#moves button").first().focus();
  await page.keyboard.press("ArrowDown");
  assert.match(await text(page, "#hint"), /loses/);
  await act(page, () => page.keyboard.press("Enter"));
  assert.ok((await text(page, "#hint")).startsWith(await text(page, "#moves button:focus span:first-child")));
  await counter(page, 1, 0).hover();
  await page.mouse.move(0, 0);
  await act(page, () => page.locator("#undo").press("Enter"));
  assert.match(await text(page, "#hint"), /^Your move/);
  assert.equal(await page.locator(".chosen").count(), 0);
});

test("changing who starts, or the table, keeps the game", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,5`);
  await act(page, () => counter(page, 0, 8).click());
  await page.getByLabel("Who starts").selectOption("table");
  assert.match(await text(page, "#notice"), /when you start again/);
  assert.deepEqual(await piles(page), [8, 11, 3]);

  await pick(page, /^Nim: misère, remoteness/);
  assert.deepEqual([await piles(page), await lastOfYours(page)], [[8, 11, 3], "You: 6 from heap 1."]);
  await pick(page, /^Nim: normal/);
  assert.deepEqual(await piles(page), [8, 11, 3]);
  assert.match(await text(page, "#notice"), /^The rules have changed, so this is a new game, from the same position/);
  await pick(page, /^Moore/);
  assert.deepEqual(await piles(page), [8, 11, 3]);
  await pick(page, /^Waldo.*margins/);
  assert.match(await text(page, "#notice"), /does not hold your position/);
  await act(page, () => page.goBack());
  assert.deepEqual(await piles(page), [8, 11, 3]);

  await page.getByLabel("Who starts").selectOption("table");
  await settled(page);
  assert.match(await text(page, "#last"), /^The table: [^:]*$/);
});

test("a game keeps its metric when a better table comes to hold it", async (t) => {
  const page = await open(t, `${url}?game=waldo&piles=12x3&values=shown`);
  await playOut(page);
  assert.doesNotMatch(await text(page, "#game"), /margin|forfeit|\$/i);
});
