// Every kind of game and table, and how each is pointed at.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { PHONE, act, counter, lastOfYours, open, picture, piles, playBest, playOut, settled } from "./browser.js";
import { suitsThePhone, text, visit } from "./browser.js";
import { examples, serveTables } from "./server.js";

const TABLES = [
  "nim --piles 2 --height 150 --play normal --metric remoteness",
  "chomp --piles 4 --height 40 --metric outcome",
  "wythoff --piles 2 --height 60 --metric outcome",
  "moore:2 --piles 3 --height 7",
  "subtract:2,3 --piles 1 --height 100",
  "nim --under 40,3,2,1",
  "nim --total 12 --metric outcome --play normal --compress",
  "waldo --piles 40 --height 40 --metric outcome",
  "kayles --total 14 --play misere",
  "kayles --piles 1 --height 200",
  "grundy --total 12",
  "lasker --total 8",
  "steps.game --piles 4 --total 7",
  "necklace.game --piles 5 --height 2",
  "deal.game --total 9",
  "wythoff.game --piles 1 --height 3",
];
const USERS = "user-euler260-3x6-normal-margin.hbt";
const FILES = {
  [USERS]: readFileSync(new URL(`../../../lookup/tests/conformance/${USERS}`, import.meta.url)),
  ...examples("steps", "necklace"),
  "wythoff.game": "a -> a - 1",
  "deal.game": "# Take <b>1</b> from a largest heap, or halve it.\na -> a - 1 if a = largest\na -> a / 2, a / 2 if a = largest",
};

const url = await serveTables(TABLES, FILES);

/** The pins as they stand: I for one, a dot for one that fell, and a bar where a row was parted. */
function pins(page) {
  return page.locator(".lane > :not(.between, .place)").evaluateAll((parts) => {
    return parts.map((part) => (part.matches(".parting") ? "|" : part.matches(".gone") ? "." : "I")).join("");
  });
}

test("every table opens from the front page, fits a phone, and ends as its verdict said", async (t) => {
  const page = await open(t, url, PHONE);
  await page.locator("#tables a").first().waitFor();
  await picture(page, "phone-tables");
  const links = await page.locator("#tables a").evaluateAll((links) => links.map((link) => link.href));
  // The table of a program is there too.
  assert.equal(links.length, TABLES.length + 1);
  for (const [number, link] of links.entries()) {
    await visit(page, `${link}&values=shown`);
    await settled(page);
    assert.match(await text(page, "#title"), /^[A-Z][^_]*$/);
    await suitsThePhone(page);
    await picture(page, `phone-table-${number}`, false);
    const verdict = await text(page, "#verdict h2");
    if (link.includes("euler260")) {
      assert.match(await text(page, "#moves"), /values but not rules/);
    } else {
      await playBest(page);
      assert.equal(await text(page, "#ending h2"), verdict, link);
    }
    await page.locator("#random").dispatchEvent("click");
    await page.locator('#play[aria-busy="false"]').waitFor();
    assert.ok(await page.locator("#failure").isHidden(), link);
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

test("amounts are typed key by key, for several heaps", async (t) => {
  const page = await open(t, `${url}?game=wythoff&piles=60,45`);
  await page.getByLabel("How many to take from heap 1").pressSequentially("21");
  await page.getByLabel("How many to take from heap 2").pressSequentially("2");
  assert.equal(await text(page, "#hint"), "No move takes 21 from heap 1, 2 from heap 2.");
  await page.keyboard.press("Enter");
  await page.keyboard.press("1");
  await picture(page, "wythoff");
  const asked = page.waitForRequest(/position\.json/);
  await act(page, () => page.keyboard.press("Enter"));
  assert.match((await asked).url(), /piles=39,24$/);
});

test("only what the rules allow can be pointed at", async (t) => {
  const page = await open(t, `${url}?game=subtract:3,2&piles=9`);
  assert.equal(await page.locator("#board button").count(), 2);
  // The last match cannot go alone, so it stands for the least that can.
  await page.locator("#board .counter").last().hover();
  assert.equal(await text(page, "#hint"), "2 from heap 1");
  await visit(page, `${url}?game=chomp&piles=4x7`);
  await counter(page, 1, 4).hover();
  assert.equal(await page.locator(".chosen").count(), 9);
  assert.equal(await counter(page, 0, 0).count(), 0);
  await picture(page, "chomp");
});

test("a tall pile is a bundle, from which any number can be taken", async (t) => {
  const page = await open(t, `${url}?game=nim&play=normal&piles=150,70&values=shown`, { colorScheme: "dark" });
  assert.ok((await page.locator("#board .counter").count()) < 60);
  await page.getByRole("button", { name: "Show more" }).click();
  assert.equal(await page.locator("#moves li").count(), 220);
  await page.getByLabel("How many to take from heap 1").fill("80");
  assert.equal(await text(page, "#hint"), "80 from heap 1: wins in 141 moves");
  await picture(page, "tall");
  await act(page, () => page.keyboard.press("Enter"));
  assert.deepEqual(await piles(page), [69, 70]);
});

test("a large bar is a chart, played by mouse, keyboard or numbers", async (t) => {
  const page = await open(t, `${url}?game=chomp&piles=4x40`);
  const { width, height } = await page.locator(".chart").boundingBox();
  await page.locator(".chart").click({ position: { x: width * 0.76, y: height * 0.6 } });
  assert.equal(await text(page, "#hint"), "Bite at row 3, column 31");
  assert.equal(await page.getByLabel("Column", { exact: true }).inputValue(), "31");
  await page.keyboard.press("ArrowRight");
  await picture(page, "chart");
  await act(page, () => page.keyboard.press("Enter"));
  assert.equal(await lastOfYours(page), "You: Bite at row 3, column 32.");
  await act(page, () => page.click("#undo"));
  await page.getByLabel("Row", { exact: true }).fill("2");
  await page.getByLabel("Column", { exact: true }).fill("39");
  await act(page, () => page.keyboard.press("Enter"));
  assert.equal(await lastOfYours(page), "You: Bite at row 2, column 39.");
});

test("pins fall where they are pointed at, and stay so after a reload", async (t) => {
  const page = await open(t, `${url}?game=kayles&play=misere&piles=12`);
  await counter(page, 0, 8).click();
  await counter(page, 0, 7).click();
  assert.equal(await text(page, "#hint"), "Pins 8–9, leaving 7 and 3");
  await act(page, () => page.click("#take"));
  const stood = await pins(page);
  assert.match(stood, /^[I.]{7}\.\.[I.]{3}$/);
  await page.locator("#board button").nth(1).hover();
  await picture(page, "pins");
  await page.reload();
  await settled(page);
  assert.equal(await pins(page), stood);

  await page.locator('#board button[tabindex="0"]').focus();
  await playOut(page, () => page.keyboard.press("Enter").then(() => page.keyboard.press("Enter")));
  assert.match(await text(page, "#ending"), /made the last move, which loses/);
});

test("a row is split between two pins", async (t) => {
  const page = await open(t, `${url}?game=grundy&piles=8`);
  assert.equal(await counter(page, 0, 3.5).count(), 0);
  await act(page, () => counter(page, 0, 5.5).click());
  assert.equal(await lastOfYours(page), "You: Split after pin 6, into 6 and 2.");
  assert.match(await pins(page), /^I+\|I+\|II$/);
  await page.locator("#board button").first().hover();
  await picture(page, "split");
});

test("single heaps answer for several, and for one past the table", async (t) => {
  const page = await open(t, `${url}?game=kayles&piles=1000,37,12&values=shown`);
  assert.match(await text(page, "#verdict"), /repeat every 12 from 71/);
  await page.getByLabel("How many pins to leave on the left").fill("990");
  await page.getByLabel("How many pins to take").fill("2");
  await picture(page, "sums");
  await act(page, () => page.keyboard.press("Enter"));
  assert.equal(await lastOfYours(page), "You: Pins 991–992 of row 1, leaving 990 and 8.");
});

test("coins move along a line, and around a ring", async (t) => {
  const page = await open(t, `${url}?game=steps&piles=4,0,2,1`);
  await counter(page, 0, 1).hover();
  assert.equal(await page.locator("#board .pile").nth(1).getAttribute("data-gain"), "+3");
  await counter(page, 0, 1).click();
  await act(page, () => page.click("#take"));
  assert.equal(await lastOfYours(page), "You: 3 from place 1 to place 2.");

  await visit(page, `${url}?game=necklace&piles=2,1,0,2,2`);
  await counter(page, 4, 0).click();
  await counter(page, 0, 0).click();
  await picture(page, "ring");
  await act(page, () => page.click("#take"));
  assert.equal(await lastOfYours(page), "You: 2 from place 1, 2 from place 5.");
});

test("a rule file's game shows its rules as text, and can add heaps", async (t) => {
  const page = await open(t, `${url}?game=deal&piles=6,2`);
  assert.match(await text(page, "#rules"), /^Take <b>1<\/b> from a largest heap/);
  assert.equal(await page.locator("#rule-text").textContent(), FILES["deal.game"]);
  await act(page, () => counter(page, 0, 3).click());
  assert.equal(await lastOfYours(page), "You: 3 from heap 1 to a new heap.");
  await picture(page, "rule-file");

  await visit(page, `${url}?game=deal&piles=2`);
  await counter(page, 0, 1).click();
  assert.equal(await text(page, "#hint"), "1 from heap 1");
  await page.click("#other");
  await act(page, () => page.click("#take"));
  assert.equal(await lastOfYours(page), "You: 1 from heap 1 to a new heap.");
});

test("a diagram's count is rounded, and its largest position can be played", async (t) => {
  const page = await open(t, url);
  assert.match(await text(page, '#tables a:has-text("Waldo")'), /about 1\.1 × 10²³ positions, as a decision diagram/i);
  await picture(page, "tables");
  await visit(page, `${url}?game=waldo&piles=40x40`);
  await page.getByLabel("From pile", { exact: true }).fill("31");
  await page.getByLabel("Take", { exact: true }).fill("7");
  await picture(page, "diagram");
  await act(page, () => page.keyboard.press("Enter"));
  assert.equal(await lastOfYours(page), "You: 7 each from piles 31–40.");
});
