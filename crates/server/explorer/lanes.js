// Where pins stand. Pins never move: each heap of the opening is a lane, and a later heap is a run of pins in a lane.

import { leftOf } from "./choices.js";

/**
 * @import {Whole} from "./api.js"
 * @import {Step} from "./game.js"
 * @typedef {{size: number, pile?: number, fell?: Step}} Run a pile that stands, or the pins that a step took
 * @typedef {Run[][]} Lanes
 */

/**
 * @param {Whole[]} piles
 * @returns {Lanes}
 */
export function lanesOf(piles) {
  return piles.flatMap((size, pile) => (size === 0 ? [] : [[{ size: Number(size), pile }]]));
}

/**
 * @param {Step} step
 * @returns {Lanes}
 */
export function lanesAfter(step) {
  const { choice, from } = step;
  const { span } = choice;
  if (!span) return lanesOf(choice.move.to);
  const standing = (/** @type {number} */ pile) => ({ size: leftOf(choice, pile), pile });
  const after = [...span.left.map(standing), { size: span.end - span.start, fell: step }, ...span.right.map(standing)];
  return from.lanes.map((lane) => lane.flatMap((run) => (run.pile === span.pile ? after : [run])));
}

/**
 * The lane of a pile, and how many pins stand or stood before the pile in that lane.
 * @param {Lanes} lanes
 * @param {number} pile
 */
export function seatOf(lanes, pile) {
  const lane = lanes.findIndex((runs) => runs.some((run) => run.pile === pile));
  const before = lanes[lane].slice(0, lanes[lane].findIndex((run) => run.pile === pile));
  return { lane, offset: before.reduce((pins, { size }) => pins + size, 0) };
}
