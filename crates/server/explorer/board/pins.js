// A game that splits heaps, as lanes of numbered pins.

import { make } from "../dom.js";
import { seatOf } from "../lanes.js";
import { grouped } from "../words.js";
import { drawingOf, makeCounter } from "./drawing.js";
import { LONGEST_ROW } from "./pointing.js";

/**
 * @import {Step} from "../game.js"
 * @import {Lanes, Run} from "../lanes.js"
 * @import {Counter} from "./drawing.js"
 * @import {Spot} from "./pointing.js"
 */

/**
 * @param {number[]} piles
 * @param {Lanes} lanes
 * @param {Step[]} recent the steps whose pins are tinted
 * @param {(spot: Spot) => boolean} isButton
 * @param {(pile: number) => Node[]} fieldsFor what reaches the pins inside a block
 */
export function drawPins(piles, lanes, recent, isButton, fieldsFor) {
  /** @type {Counter[]} */
  const counters = [];
  const block = (/** @type {number} */ size) => make("span", { className: "counter bundle" }, grouped(size));
  const fallen = (/** @type {Run} */ { size, fell }) => {
    const tint = `by-${recent.find((step) => step === fell)?.by}`;
    if (size === 0) return [make("span", { className: `parting ${tint}` })];
    const places = size > LONGEST_ROW ? [block(size)] : Array.from({ length: size }, () => make("span"));
    places.forEach((place) => place.classList.add("counter", "gone", tint));
    return places;
  };
  const standing = (/** @type {number} */ pile) => {
    const [size, { offset }] = [piles[pile], seatOf(lanes, pile)];
    if (size > LONGEST_ROW) return [make("div", { className: "block" }, block(size), ...fieldsFor(pile))];
    const spots = Array.from({ length: 2 * size - 1 }, (_, halves) => ({ pile, level: halves / 2 }));
    const run = spots.flatMap((spot) => {
      if (!Number.isInteger(spot.level)) return isButton(spot) ? [makeCounter(spot, true, "counter between")] : [];
      const pin = makeCounter(spot, isButton(spot));
      const number = offset + spot.level + 1;
      // A longer number does not fit on a pin.
      if (number < 1000) pin.element.append(make("small", {}, String(number)));
      return [pin];
    });
    counters.push(...run);
    run.forEach(({ element }) => element.classList.add("stands"));
    run[0].element.dataset.size = grouped(size);
    run[run.length - 1].element.classList.add("last");
    return run.map(({ element }) => element);
  };
  const drawn = lanes.map((lane, number) => {
    const runs = lane.flatMap((run) => (run.pile === undefined ? fallen(run) : standing(run.pile)));
    const name = lanes.length > 1 ? make("span", { className: "place" }, `Row ${number + 1}`) : "";
    return make("div", { className: "lane" }, name, ...runs);
  });
  const element = make("div", { className: "piles pins" }, ...drawn);
  const longest = Math.max(1, ...lanes.map((lane) => lane.reduce((pins, { size }) => pins + size, 0)));
  element.style.setProperty("--slots", String(Math.min(20, longest)));
  return drawingOf(element, counters, piles);
}
