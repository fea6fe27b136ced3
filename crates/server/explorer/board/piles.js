// Piles drawn as matches, bills, chocolate, or coins on the places of a line, a ring or a row.

import { hasPlaces } from "../api.js";
import { leftOf } from "../choices.js";
import { make } from "../dom.js";
import { capitalised, grouped, pileName } from "../words.js";
import { drawingOf, makeCounter } from "./drawing.js";

/**
 * @import {Look} from "../api.js"
 * @import {Counter, Drawing} from "./drawing.js"
 * @import {Spot} from "./pointing.js"
 * @import {Slot} from "./slots.js"
 */

/** A taller pile is drawn as one bundle, with this many loose counters on top. */
const TALLEST = 30;
const LOOSE = 12;

/**
 * @param {Look} look
 * @param {Slot[]} slots
 * @param {(spot: Spot) => boolean} isButton
 * @param {(pile: number) => Node[]} [fieldsFor] what reaches the counters inside a bundle
 * @returns {Drawing}
 */
export function drawPiles(look, slots, isButton, fieldsFor = () => []) {
  const hasCoins = hasPlaces(look) || look === "row";
  const stacks = slots.map((slot) => stackOf(slot, isButton));
  const drawn = slots.map(({ pile, size }, at) =>
    make(
      "div",
      { className: pile === undefined ? "pile left-row" : "pile" },
      hasCoins ? make("span", { className: "place" }, pile === undefined ? "Gone" : capitalised(pileName(pile, look))) : "",
      pile === undefined ? "" : make("span", { className: "count" }, grouped(size)),
      make("div", { className: "stack" }, ...stacks[at].map(({ element }) => element)),
      ...(pile !== undefined && size > TALLEST ? fieldsFor(pile) : []),
    ),
  );
  const element = make("div", { className: `piles ${look === "row" ? "line" : look} ${hasCoins ? "coins" : ""}` }, ...drawn);
  const height = Math.max(1, ...slots.map(({ most }) => most));
  element.style.setProperty("--slots", String(Math.min(TALLEST, height)));
  element.style.setProperty("--digits", String(grouped(height).length));
  element.style.setProperty("--piles", String(slots.length));
  if (look === "ring") drawn.forEach((place, pile) => (place.style.gridArea = clockwise(pile, drawn.length)));

  const counters = stacks.flat();
  const piles = slots.flatMap(({ pile, size }) => (pile === undefined ? [] : [size]));
  const drawing = drawingOf(element, counters, piles);
  return {
    ...drawing,
    // A counter at which no move cuts its pile stands for the smallest move that takes it.
    spotAt({ target }) {
      const hit = counters.find(({ element }) => element === target);
      if (!hit || hit.element.matches(".gone")) return undefined;
      const { pile } = hit;
      let level = hit.element.matches("span.bundle") ? piles[pile] - LOOSE - 1 : hit.level;
      while (level >= 0 && !isButton({ pile, level })) level--;
      return level >= 0 ? { pile, level } : undefined;
    },
    pileAt({ target }) {
      if (!(target instanceof Element) || target.closest(".fields")) return undefined;
      return slots[drawn.findIndex((place) => place.contains(target))]?.pile;
    },
    light(choice, ways = []) {
      drawing.light(choice);
      slots.forEach(({ pile, size }, at) => {
        if (pile === undefined) return;
        const { classList, dataset, style } = drawn[at];
        const left = choice ? leftOf(choice, pile) : size;
        dataset.gain = left > size ? `+${grouped(left - size)}` : "";
        classList.toggle("target", ways.some((way) => leftOf(way, pile) > size));
        if (size > TALLEST) style.setProperty("--left", `${(100 * left) / (size - LOOSE)}%`);
      });
    },
  };
}

/**
 * The counters of a slot, and the outlines of those that have gone.
 * @param {Slot} slot
 * @param {(spot: Spot) => boolean} isButton
 * @returns {Counter[]}
 */
function stackOf({ pile = -1, size, most, traces }, isButton) {
  const [first, end] = size > TALLEST ? [size - LOOSE, size] : [0, Math.min(most, TALLEST)];
  const levels = Array.from({ length: end - first }, (_, i) => first + i);
  const stack = (first > 0 ? [0, ...levels] : levels).map((level) => {
    const counter = makeCounter({ pile, level }, isButton({ pile, level }));
    const trace = traces.findLast(({ before, after }) => level < before !== level < after);
    if (level >= size) counter.element.classList.add("gone", `by-${trace?.by}`);
    else if (trace) counter.element.classList.add("arrived", `by-${trace.by}`);
    return counter;
  });
  if (first > 0) Object.assign(stack[0].element, { className: "counter bundle", textContent: grouped(first) });
  return stack;
}

/**
 * A ring is two columns: from the top left, down the right one and up the left. An odd place out
 * takes both at the foot.
 * @param {number} pile
 * @param {number} count
 */
function clockwise(pile, count) {
  if (count % 2 === 1 && pile === (count + 1) / 2 % count) return `${(count + 1) / 2} / 1 / auto / 3`;
  if (pile === 0) return "1 / 1";
  return pile <= count / 2 ? `${pile} / 2` : `${count - pile + 1} / 1`;
}
