// Headless Chromium, and the explorer's page as a player sees it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
  chromiumSandbox: process.getuid?.() !== 0,
  args: [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
  ],
});
after(() => browser.close());

/** Opens `url`. The test fails if the page throws, or loads anything from elsewhere. */
export async function open(test, url, options = {}) {
  const usual = { viewport: { width: 1200, height: 820 }, reducedMotion: "reduce" };
  const page = await browser.newPage({ ...usual, ...options });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => new URL(request.url()).host === new URL(url).host || faults.push(request.url()));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  await page.locator("main:visible").waitFor();
  return page;
}

/** The counter whose taking leaves `left` in pile number `pile`, from 0. */
export function counter(page, pile, left) {
  return page.locator(`#board button[data-pile="${pile}"][data-level="${left}"]`);
}

export async function piles(page) {
  return (await page.locator("#board .count").allTextContents()).map((text) => Number(text.replaceAll(",", "")));
}

export async function text(page, selector) {
  return (await page.locator(selector).innerText()).replace(/\s+/g, " ").trim();
}

/** Waits until it is your move, or the game is over. */
export async function settled(page) {
  await page.locator('#game:is([data-turn="you"], [data-turn="nobody"]):visible').waitFor();
}

/** Does `action`, which must change the position, and waits for any reply. */
export async function act(page, action) {
  const before = await page.evaluate(() => location.search);
  await action();
  await page.waitForURL((url) => url.search !== before);
  await page.locator('#play:not([aria-busy="true"])').waitFor();
  await settled(page);
}

export async function fitsTheWidth(page) {
  const { width } = page.viewportSize();
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width);
}

/** Saves a picture in the folder that SCREENSHOTS names, if it names one. */
export async function picture(page, name) {
  const { SCREENSHOTS } = process.env;
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), fullPage: true });
}
