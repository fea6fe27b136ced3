// The static page, with the solver in a worker, from a plain file server.

import assert from "node:assert/strict";
import { afterEach, test } from "node:test";

import { PHONE, act, counter, isOnScreen, lastOfYours, open, picture, piles, playBest, setUp } from "./browser.js";
import { settled, suitsThePhone, text, visit } from "./browser.js";
import { hostPage } from "./host.js";

const { url, strays } = await hostPage();
// `open` fails a test that asks another host for anything. This host must be asked for the page's files alone.
afterEach(() => assert.deepEqual(strays.splice(0), []));

const link = (fields) => `${url}#${new URLSearchParams(fields)}`;
const rulesOf = (page) => page.locator("main:visible textarea");

/** A search that is long, since the heap grows without end, and that no theorem cuts short. */
const ENDLESS = "state: n = 0\na -> a + k for k in 1..2 then n = n + 1";

test("a teacher types three lines on a phone, sees who wins, plays, and sends the link", async (t) => {
  const page = await open(t, url, { ...PHONE, permissions: ["clipboard-read", "clipboard-write"] });
  await page.locator("#draft .reading ol").waitFor();
  await suitsThePhone(page);
  await picture(page, "page-phone-home", false);
  const rules = "# Take 1, 2 or 3. The <i>last</i> match loses.\nplay: misere\na -> a - k for k in 1..3";
  await rulesOf(page).fill(rules);
  await page.getByLabel("Heaps to start with").fill("10");
  await act(page, () => page.getByRole("button", { name: "Who wins?" }).tap());
  assert.equal(await text(page, "#facts"), "With best play: You win");
  assert.ok(await isOnScreen(page, "#facts"));
  assert.notEqual(await text(page, "#verdict .method"), "");
  await counter(page, 0, 9).tap();
  await act(page, () => counter(page, 0, 9).tap());
  await suitsThePhone(page);
  await picture(page, "page-phone-game");
  await page.getByRole("button", { name: "Copy link" }).tap();
  await page.getByText("The link is copied").waitFor();

  const pupil = await open(t, await page.evaluate(() => navigator.clipboard.readText()));
  assert.equal(await text(pupil, "#last"), await text(page, "#last"));
  assert.equal(await rulesOf(pupil).inputValue(), rules);
  assert.equal(await text(pupil, "#rules"), "Take 1, 2 or 3. The <i>last</i> match loses. Whoever moves last loses.");
  assert.equal(await pupil.locator("i").count(), 0);
  await playBest(pupil);
  assert.match(await text(pupil, "#ending"), /^You win/);
});

test("both puzzles are solved in the page, and Back returns to the front page", async (t) => {
  const page = await open(t, url);
  await page.locator("#gallery a").first().waitFor();
  await picture(page, "page-home");
  for (const [name, verdict] of [["Play the matches", /The solver wins/], ["Play the bills", /The solver wins by \$0/]]) {
    await act(page, () => page.getByRole("link", { name }).click());
    await page.getByLabel("Show values").check();
    assert.match(await text(page, "#verdict"), verdict);
    await playBest(page);
    assert.match(await text(page, "#ending"), /^The solver wins/);
    await page.goBack();
  }
  assert.ok(await page.locator("#play").isHidden());
});

test("every rule file of the gallery fits a phone, and ends as its verdict said", async (t) => {
  const page = await open(t, url, PHONE);
  await page.locator("#gallery a").first().waitFor();
  const links = await page.locator("#gallery a").evaluateAll((links) => links.map((link) => link.href));
  assert.ok(links.length > 25);
  for (const address of links) {
    await visit(page, `${address}&values=shown`);
    assert.ok(await page.locator("#failure").isHidden(), address);
    await suitsThePhone(page);
    const verdict = await text(page, "#verdict h2");
    await playBest(page);
    assert.equal(await text(page, "#ending h2"), verdict, address);
  }
});

test("the editor marks a mistake in its line, mends it, and says how each rule was read", async (t) => {
  const page = await open(t, link({ game: "nim", piles: "3,2" }));
  await rulesOf(page).fill("# Fine\na -> a - 1\na -> a - * k");
  assert.equal(await text(page, "#editor .wrong"), "a -> a - * k");
  assert.equal(await text(page, "#editor mark"), "*");
  assert.match(await text(page, "#editor .mistake"), /^Line 3, column 10: expected a number/);
  const before = page.url();
  await page.getByRole("button", { name: "Set up" }).click();
  assert.equal(page.url(), before);

  const file = { name: "t.game", mimeType: "text/plain", buffer: Buffer.from("\ufeffa → a − k for n in 1..3\r\n", "utf16le") };
  await page.locator("#editor [type=file]").setInputFiles(file);
  const correction = page.getByRole("button", { name: /^Write.*k in 1/ });
  await correction.waitFor();
  await picture(page, "page-mistake");
  await correction.click();
  assert.match(await text(page, "#editor .reading:has(li)"), /Choose a heap a.*from 1 to 3/);
  await act(page, () => setUp(page, "9"));
  assert.equal(await page.locator("#moves li").count(), 3);

  await visit(page, link({ rules: "a -> a -", piles: "3" }));
  assert.match(await text(page, "#failure h2"), /mistake/);
  assert.equal(await text(page, "#editor .wrong"), "a -> a -");
});

test("parameters, state and the side to move are set in the form, and kept in the link", async (t) => {
  const page = await open(t, link({ game: "any-set", piles: "3,3", values: "shown" }));
  assert.match(await text(page, "#felt"), /You \(Left\) The solver \(Right\)/);
  assert.match(await text(page, "#verdict"), /Whoever starts loses/);
  await page.getByLabel("Parameter y").fill("4");
  await act(page, () => page.getByLabel("Side that starts").selectOption("right"));
  await page.reload();
  assert.match(await text(page, "#felt:visible"), /You \(Right\).*The solver wins This position has no move/);

  await visit(page, link({ game: "fibonacci-nim", piles: "20" }));
  await page.getByLabel("State limit").fill("4");
  await act(page, () => page.keyboard.press("Enter"));
  await page.reload();
  assert.equal(await text(page, "#facts:visible"), "limit 4");
  assert.equal(await page.locator("#board button").count(), 4);
});

test("a row closes up, and the running score decides", async (t) => {
  const page = await open(t, link({ game: "ends", piles: "3,9,1,2", values: "shown" }));
  assert.match(await text(page, "#verdict"), /You win by 7 points/);
  await act(page, () => page.locator('#board .counter[data-pile="0"]').last().click());
  assert.equal(await lastOfYours(page), "You: 3 from pile 1 (3 points).");
  assert.deepEqual([await piles(page), await text(page, "#purses")], [[1, 2], "You 3 The solver 9"]);
  // The mover leads from here by 1, and still loses.
  assert.match(await text(page, "#verdict"), /The solver wins by 5 points/);
  assert.match(await text(page, "#moves li:first-child"), /loss \+1$/);
  await picture(page, "page-row");
  await playBest(page);
  assert.match(await text(page, "#ending"), /^The solver wins The score is 5 for you, and 10 against.*won until move 1/);
});

test("heaps are merged, passed over and added to by pointing", async (t) => {
  const page = await open(t, link({ game: "merge", piles: "2,3,4" }));
  await counter(page, 0, 0).click();
  assert.equal(await page.locator(".target").count(), 2);
  await picture(page, "page-merge");
  await act(page, () => counter(page, 2, 3).click());
  assert.equal(await lastOfYours(page), "You: Merge heap 1 into heap 3.");
  assert.equal((await piles(page))[0], 0);

  await visit(page, link({ game: "one-pass", piles: "3,4" }));
  await act(page, () => page.locator("#extras").getByRole("button", { name: "Pass" }).click());
  assert.deepEqual([await lastOfYours(page), await text(page, "#facts")], ["You: Pass (passes 0).", "passes 0"]);

  await visit(page, link({ game: "put-or-take", piles: "11" }));
  await act(page, () => page.locator("#extras button").click());
  assert.equal(await lastOfYours(page), "You: Add 9 to heap 1.");
});

test("a game that repeats ends in a draw, and rules may name the winner", async (t) => {
  const page = await open(t, link({ game: "put-or-take", piles: "2", values: "shown" }));
  assert.match(await text(page, "#verdict"), /A draw/);
  await playBest(page);
  assert.match(await text(page, "#ending"), /^A draw The same position has come up three times/);
  await picture(page, "page-draw");

  await visit(page, link({ game: "pebbles", piles: "15", values: "shown" }));
  await playBest(page);
  assert.match(await text(page, "#ending"), /^You win .* the rules name the winner/);
});

test("huge piles are exact numbers, and a move on them is typed", async (t) => {
  const page = await open(t, link({ game: "nim", play: "normal", piles: "1000000000000000001,999999999999999999" }), PHONE);
  assert.match(await text(page, "#moves"), /too many to list/);
  await page.getByLabel("Piles to leave").fill("5 5");
  await page.keyboard.press("Enter");
  await page.locator("#hint", { hasText: /No move leaves|too many to try/ }).waitFor();
  await page.getByLabel("How many to take from heap 1").fill("2");
  await suitsThePhone(page);
  await picture(page, "page-phone-huge");
  await act(page, () => page.keyboard.press("Enter"));
  assert.equal(await lastOfYours(page), "You: 2 from heap 1.");
  const board = await text(page, "#board");
  assert.match(board, /999,999,999,999,999,999/);
  await page.reload();
  assert.equal(await text(page, "#board:visible"), board);

  await visit(page, link({ game: "euclid", piles: "1346269,832040" }));
  await act(page, () => page.locator("#board").getByRole("button", { name: "832,040 from heap 1" }).tap());
  assert.deepEqual(await piles(page), [514_229, 317_811]);
});

test("the map shows the losses, and a square of it opens that position", async (t) => {
  const viewport = { width: 1200, height: 1120 };
  const page = await open(t, link({ game: "fibonacci-nim", piles: "20", values: "shown" }), { viewport });
  await page.locator("#editor .reading ol").waitFor();
  await counter(page, 0, 18).hover();
  await picture(page, "explorer", false);
  await page.click("#draw-map");
  assert.match(await text(page, ".losses"), /2, 3, 5, 8, 13, 21, 34, 55, 89\.$/);
  await picture(page, "page-strip");
  await visit(page, link({ game: "wythoff", piles: "9,7", values: "shown" }));
  await page.click("#draw-map");
  await act(page, () => page.locator('.lost[title="3 5"]').click());
  assert.deepEqual([await piles(page), await text(page, "#verdict h2")], [[3, 5], "The solver wins"]);
});

test("one button finds an automaton, or a quotient", async (t) => {
  const page = await open(t, link({ game: "wythoff", piles: "9,7", values: "shown" }));
  await page.click("#draw-map");
  await page.getByRole("button", { name: "Look for a theorem" }).click();
  assert.match(await text(page, "#theorem:has(.proved)"), /Fibonacci/i);
  assert.ok(await page.locator("#theorem pre").isVisible());
  await picture(page, "page-theorem");
  await visit(page, link({ game: "kayles", play: "misere", piles: "9,4" }));
  await page.getByRole("button", { name: "Look for a theorem" }).click();
  assert.match(await text(page, "#theorem:has(.proved)"), /\b40\b/);
  await picture(page, "page-quotient");
});

test("long work shows its progress, and can be cancelled", async (t) => {
  const page = await open(t, link({ game: "nim", piles: "3,2" }));
  await rulesOf(page).fill(ENDLESS);
  await setUp(page, "1");
  await page.locator("#waiting", { hasText: /\d/ }).waitFor();
  await picture(page, "page-progress", false);
  await page.locator("#waiting").getByRole("button", { name: "Cancel" }).click();
  assert.match(await text(page, "#failure:visible"), /^Cancelled/);
  await act(page, () => counter(page, 0, 2).click());
  await settled(page);
});

test("no link freezes the page, or is read as markup", async (t) => {
  const page = await open(t, url);
  const markup = '<img src="x"><b id="planted">';
  for (const [fields, where, shown] of [
    [{ rules: "a -> a - 1\n".repeat(50_000), piles: "3" }, "#failure", /more than 65,536 characters/],
    [{ game: "nim", piles: "1000000x1" }, "#failure", /piles/],
    [{ game: markup, piles: "3" }, "#failure", /no such game.*Kayles/],
    [{ rules: markup, piles: markup, set: markup, state: markup }, "#play", /<img/],
    [{ rules: `# ${markup}\na -> a - 1 # ${markup}`, piles: "3", moves: markup }, "#rules", /^<img/],
    [{ game: "nim", piles: "2", moves: "0.".repeat(30_000) }, "#notice", /^Move 3 of the address/],
    [{ rules: "a -> a - 1", piles: "1500x1" }, "#board", /^1,500 heaps/],
  ]) {
    await visit(page, link(fields));
    assert.match(await text(page, where), shown);
    assert.equal(await page.locator("#planted").count(), 0);
  }
  await page.goto(link({ rules: ENDLESS, piles: "1" }));
  await page.getByRole("button", { name: "Cancel" }).click();
  assert.match(await text(page, "#failure:visible"), /^Cancelled/);
  assert.equal(await rulesOf(page).inputValue(), ENDLESS);
});
