// Piles drawn as matches, bills or chocolate.

import { make } from "./dom.js";
import { grouped } from "./words.js";

/**
 * @typedef {"matches" | "bills" | "chocolate"} Look
 * @typedef {{pile: number, level: number, element: HTMLElement}} Counter `level` counts those under it
 */

/** A taller pile is drawn as one bundle, with this many loose counters on top. */
const TALLEST = 30;
const LOOSE = 15;

/**
 * @param {string} game
 * @param {string | undefined} order
 * @returns {Look}
 */
export function lookOf(game, order) {
  if (game === "chomp") return "chocolate";
  return order === "row" || game === "waldo" ? "bills" : "matches";
}

/** @param {number} size */
export function isTall(size) {
  return size > TALLEST;
}

/**
 * Draws `piles`. What has gone since `opening` keeps its place, so that nothing shifts in a game.
 * @param {Look} look
 * @param {number[]} piles
 * @param {number[]} opening
 * @param {(pile: number, level: number) => boolean} isButton
 */
export function drawPiles(look, piles, opening, isButton) {
  /** @type {Counter[]} */
  const counters = [];
  const drawn = opening.map((began, pile) => {
    const size = piles[pile] ?? 0;
    const [first, end] = isTall(size) ? [size - LOOSE, size] : [0, Math.min(began, TALLEST)];
    const levels = Array.from({ length: end - first }, (_, i) => first + i);
    const stack = (first > 0 ? [0, ...levels] : levels).map((level) => {
      const element = make(isButton(pile, level) ? "button" : "span", { className: "counter" });
      element.classList.toggle("gone", level >= size);
      Object.assign(element.dataset, { pile, level });
      counters.push({ pile, level, element });
      return element;
    });
    if (first > 0) Object.assign(stack[0], { className: "counter bundle", textContent: grouped(first) });
    const count = make("span", { className: "count" }, grouped(size));
    return make("div", { className: "pile" }, count, make("div", { className: "stack" }, ...stack));
  });
  const element = make("div", { className: `piles ${look}` }, ...drawn);
  const height = Math.max(1, ...opening);
  element.style.setProperty("--slots", String(Math.min(TALLEST, height)));
  element.style.setProperty("--digits", String(grouped(height).length));
  element.style.setProperty("--piles", String(opening.length));
  return { element, counters, drawn };
}
