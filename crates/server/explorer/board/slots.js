// The places in which piles are drawn, with the traces of the last two moves.

import { leftOf } from "../choices.js";
import { alike } from "./style.js";

/**
 * @import {Player} from "../address.js"
 * @import {Game, Step} from "../game.js"
 * @typedef {object} Slot
 * @property {number} [pile] none, for a pile that has just left its row
 * @property {number} size
 * @property {number} most the counters that it keeps room for, so that nothing shifts in a game
 * @property {{by: Player, before: number, after: number}[]} traces
 */

/**
 * @param {number[]} piles
 * @returns {Slot[]}
 */
export function bareSlots(piles) {
  return piles.map((size, pile) => ({ pile, size, most: size, traces: [] }));
}

/**
 * @param {Game} game
 * @returns {Slot[]}
 */
export function slotsOf(game) {
  const recent = game.steps.slice(-2);
  if (game.about.look === "row") return recent.reduce(closeUp, bareSlots((recent[0]?.from ?? game.now).piles.map(Number)));
  const history = alike(game);
  return Array.from({ length: Math.max(...history.map(({ length }) => length)) }, (_, pile) => ({
    pile,
    size: Number(game.now.piles[pile] ?? 0),
    most: Math.max(...history.map((piles) => piles[pile] ?? 0)),
    traces: recent.map((step) => traceOf(step, pile)),
  }));
}

/**
 * @param {Step} step
 * @param {number} pile
 */
function traceOf({ by, from, choice }, pile) {
  return { by, before: Number(from.piles[pile] ?? 0), after: leftOf(choice, pile) };
}

/**
 * The slots of a row after a step. An emptied pile keeps its slot, and loses its number.
 * @param {Slot[]} slots
 * @param {Step} step
 * @returns {Slot[]}
 */
function closeUp(slots, step) {
  const { after, move } = step.choice;
  if (after.length > step.from.piles.length) return bareSlots(move.to.map(Number));
  let standing = 0;
  return slots.map((slot) => {
    if (slot.pile === undefined) return slot;
    const trace = traceOf(step, slot.pile);
    const pile = trace.after > 0 ? standing++ : undefined;
    return { pile, size: trace.after, most: Math.max(slot.most, trace.after), traces: [...slot.traces, trace] };
  });
}
