// Headless Chromium, and the explorer's page as a player sees it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

export const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true, isMobile: true };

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

/** Has the table move at once, the page give up after `patience` milliseconds, and chance repeat itself. */
function hurry(patience) {
  const [wait, timeout] = [setTimeout, AbortSignal.timeout];
  window.setTimeout = (then, delay) => wait(then, delay === 700 ? 0 : delay);
  AbortSignal.timeout = () => timeout(patience);
  let seed = 1;
  Math.random = () => (seed = (seed * 16_807) % 2_147_483_647) / 2_147_483_647;
}

/** Serves the explorer's files from the folder that EXPLORER names, so that an edit needs no build. */
async function useSources(page) {
  const { EXPLORER } = process.env;
  if (!EXPLORER) return;
  const fileOf = ({ pathname }) => join(EXPLORER, pathname === "/" ? "index.html" : pathname.replace(/^\/explorer/, ""));
  const serve = (route) => route.fulfill({ path: fileOf(new URL(route.request().url())) });
  await page.route((url) => existsSync(fileOf(url)), serve);
}

/** Opens `url`. The test fails if the page throws, or loads anything from elsewhere. */
export async function open(test, url, { hurried = true, patience = 120_000, ...options } = {}) {
  const usual = { viewport: { width: 1200, height: 820 }, reducedMotion: "reduce" };
  const page = await browser.newPage({ ...usual, ...options });
  if (hurried) await page.addInitScript(hurry, patience);
  await useSources(page);
  page.setDefaultTimeout(Number(process.env.PATIENCE_MS ?? 30_000));
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("request", (request) => new URL(request.url()).host === new URL(url).host || faults.push(request.url()));
  page.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await visit(page, url);
  return page;
}

export async function visit(page, url) {
  await page.goto(url);
  await page.locator('main:not([aria-busy="true"]):visible').waitFor();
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
  const before = await page.evaluate(() => location.href);
  await action();
  await page.waitForURL((url) => url.href !== before);
  await page.locator('#play:not([aria-busy="true"])').waitFor();
  await settled(page);
}

/** Plays to the end, by default with the first move of the list. */
export async function playOut(page, choose = () => page.locator("#moves button").first().click()) {
  await settled(page);
  while (!(await page.locator("#ending").isVisible())) await act(page, choose);
}

/** Clicks the first of your moves whenever there is one, from inside the page, which is quicker. */
export function playBest(page) {
  return page.waitForFunction(() => {
    document.querySelector("#moves li button:enabled")?.click();
    return !document.querySelector("#ending").hidden;
  });
}

export function lastOfYours(page) {
  return text(page, "#last .you");
}

/** Chooses the table whose name has these words. */
export async function pick(page, words) {
  const labels = await page.locator("#table option").allTextContents();
  await act(page, () => page.selectOption("#table", { label: labels.find((label) => words.test(label)) }));
}

export async function setUp(page, position) {
  await page.getByLabel("Position", { exact: true }).fill(position);
  await page.keyboard.press("Enter");
}

/** Nothing scrolls sideways, and a finger can hit whatever can be pressed. */
export async function suitsThePhone(page) {
  const faults = await page.evaluate((width) => {
    const targets = [...document.querySelectorAll("a, button, input, select")].filter((it) => it.checkVisibility());
    const isSmall = (target) => {
      const least = target.matches('.counter, [type="checkbox"]') ? 24 : 40;
      return Math.min(target.offsetWidth, target.offsetHeight) < least;
    };
    const sticksOut = (part) => part.checkVisibility() && part.getBoundingClientRect().right > width + 1;
    const parts = [...document.querySelectorAll("body *:not(option)")];
    return [...targets.filter(isSmall), ...parts.filter(sticksOut)].map((part) => part.outerHTML.slice(0, 100));
  }, page.viewportSize().width);
  assert.deepEqual(faults, []);
}

export async function isOnScreen(page, selector) {
  const { y, height } = await page.locator(selector).boundingBox();
  return y > -1 && y + height < page.viewportSize().height + 1;
}

/** Saves a picture in the folder that SCREENSHOTS names, if it names one. */
export async function picture(page, name, fullPage = true) {
  const { SCREENSHOTS } = process.env;
  if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${name}.png`), fullPage });
}
