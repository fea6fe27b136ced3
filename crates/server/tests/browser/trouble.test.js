// A server that fails, positions that it lacks, and a small screen.

import assert from "node:assert/strict";
import { test } from "node:test";

import { PHONE, act, counter, isOnScreen, open, picture, piles, playOut, setUp } from "./browser.js";
import { settled, suitsThePhone, text, visit } from "./browser.js";
import { serveTables } from "./server.js";

const url = await serveTables(["nim --piles 3 --height 30", "waldo --piles 10 --height 10"]);

const again = (page) => page.getByRole("button", { name: "Try again" }).click();

test("while the server is away the game stays, and Try again makes the move", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,5`);
  for (const lost of [/piles=8,11,5/, /piles=8,11,3/]) await page.route(lost, (route) => route.abort(), { times: 2 });
  await counter(page, 0, 8).click();
  for (const stands of [[14, 11, 5], [14, 11, 5], [8, 11, 5], [8, 11, 5]]) {
    assert.match(await text(page, "#failure:visible"), /did not answer/);
    assert.deepEqual(await piles(page), stands);
    await again(page);
  }
  await settled(page);
  assert.deepEqual(await piles(page), [8, 11, 3]);

  await page.route(/\.json/, (route) => route.abort(), { times: 2 });
  await setUp(page, "3 2 1");
  await again(page);
  await page.locator('#play[aria-busy="false"]').waitFor();
  assert.deepEqual(await piles(page), [8, 11, 3]);
  await act(page, () => again(page));
  assert.deepEqual(await piles(page), [3, 2, 1]);
});

test("a page that could not list the tables tries again", async (t) => {
  const page = await open(t, url);
  for (const [address, shown] of [["", "#tables a"], ["?game=nim&piles=3", "#board button"]]) {
    await page.route(/games\.json/, (route) => route.abort(), { times: 1 });
    await visit(page, url + address);
    await again(page);
    await page.locator(shown).first().waitFor();
    assert.ok(await page.locator("#failure").isHidden());
  }
});

test("a silent server gets a sign of waiting, and then a time-out", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,5`, { patience: 3000 });
  await page.route(/piles=8,11,5/, () => {});
  await counter(page, 0, 8).click();
  await page.getByText("Waiting for the server").waitFor();
  assert.match(await text(page, "#failure:visible"), /no reply in 15 seconds/);
  assert.equal(await page.locator("#waiting").textContent(), "");
});

test("a position outside the tables gets the command, its size, and what is here", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=40,2`);
  assert.match(await text(page, "#failure code"), /^heapbase generate nim --piles 2 --height 40 --dir /);
  assert.doesNotMatch(await text(page, "#failure"), /too large/);
  await setUp(page, "6x5000");
  assert.match(await text(page, "#failure:has-text('5000')"), /past the limits.*3 heaps of up to 30/);
  await setUp(page, "4x5000");
  assert.match(await text(page, "#failure:has-text('--piles 4')"), /26,093,786,468,751 positions, which may be too large/);
  await picture(page, "outside");
  await act(page, () => page.getByRole("button", { name: "3 heaps of up to 30" }).click());
  assert.deepEqual(await piles(page), [14, 10, 5]);
});

test("with no tables, a puzzle gives its command", async (t) => {
  const page = await open(t, await serveTables([]));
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
  await page.locator("#tables a").first().waitFor();
  await suitsThePhone(page);
  await picture(page, "phone-home");
  await act(page, () => page.getByRole("link", { name: "Play the bills" }).tap());
  await counter(page, 6, 7).tap();
  assert.equal(await page.locator(".chosen").count(), 12);
  assert.equal(await text(page, "#purse-you"), "$0");
  assert.ok(await isOnScreen(page, "#take"));
  await suitsThePhone(page);
  await picture(page, "phone-bills");
  await act(page, () => page.locator("#take").tap());
  assert.equal(await text(page, "#purse-you"), "$12");

  await visit(page, `${url}?game=nim&piles=27,2,1&values=shown`);
  await counter(page, 0, 3).tap();
  await suitsThePhone(page);
  await picture(page, "phone-matches");
  await act(page, () => counter(page, 0, 3).tap());
  await playOut(page);
  assert.match(await text(page, "#ending"), /^You win/);
  assert.ok(await isOnScreen(page, "#ending"));
  await suitsThePhone(page);
  await picture(page, "phone-ending");
});

test("on a phone, errors and new boards come onto the screen", async (t) => {
  const page = await open(t, `${url}?game=nim&piles=14,11,5`, PHONE);
  await setUp(page, "2 one");
  assert.match(await text(page, "#failure:visible"), /"one" is not a number/);
  assert.ok(await isOnScreen(page, "#failure"));
  await setUp(page, "40 2");
  await page.locator("#failure code").waitFor();
  assert.ok(await isOnScreen(page, "#failure h2"));
  await suitsThePhone(page);
  await picture(page, "phone-outside", false);
  await act(page, () => setUp(page, "7 5 3"));
  assert.ok(await isOnScreen(page, "#board"));
});
