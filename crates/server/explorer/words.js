// Amounts, moves and values in words.

import { leftOf } from "./choices.js";

/**
 * @import {Look, Value} from "./api.js"
 * @import {Choice} from "./choices.js"
 */

export const NAMES = { you: "You", table: "The table" };

/** @type {Record<Look, {pile: string, one: string, many: string}>} */
export const NOUNS = {
  matches: { pile: "heap", one: "match", many: "matches" },
  bills: { pile: "pile", one: "bill", many: "bills" },
  chocolate: { pile: "row", one: "square", many: "squares" },
  pins: { pile: "row", one: "pin", many: "pins" },
  line: { pile: "place", one: "coin", many: "coins" },
  ring: { pile: "place", one: "coin", many: "coins" },
};

const NUMBERS = new Intl.NumberFormat("en");
const LISTS = new Intl.ListFormat("en-GB");

/** @param {number} count */
export function grouped(count) {
  return NUMBERS.format(count);
}

/**
 * @param {number} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}

/**
 * A count of positions. JavaScript keeps only the first digits of a large one, so no more are shown.
 * @param {number} count
 */
export function positions(count) {
  if (count < 1e15) return counted(count, "position");
  if (count === Infinity) return "over 10³⁰⁸ positions";
  const [digits, power] = count.toExponential(1).split("e+");
  return `about ${digits} × 10${power.replace(/\d/g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)])} positions`;
}

/**
 * @param {number} count which may end in a half
 * @param {Look} look
 */
export function amount(count, look) {
  if (look === "bills") return `$${grouped(count)}${Number.isInteger(count) ? "" : "0"}`;
  return counted(count, NOUNS[look].one, NOUNS[look].many);
}

/**
 * @param {{pile: number, take: number}[]} cuts
 * @param {Look} look
 */
export function describeCuts(cuts, look) {
  const noun = NOUNS[look].pile;
  const [first, last] = [cuts[0], cuts[cuts.length - 1]];
  const even = cuts.every(({ pile, take }, i) => take === first.take && pile === first.pile + i);
  if (even && first !== last) return `${grouped(first.take)} each from ${noun}s ${first.pile + 1}–${last.pile + 1}`;
  return cuts.map(({ pile, take }) => `${grouped(take)} from ${noun} ${pile + 1}`).join(", ");
}

/**
 * @param {number[]} piles
 * @param {Choice} choice
 * @param {Look} look
 */
export function describeMove(piles, { move, span }, look) {
  if (span) {
    const size = grouped(piles[span.pile]);
    const parts = LISTS.format([...span.left, ...span.right].map((pile) => grouped(move.to[pile])));
    if (move.take === 0) return `Split ${size} into ${parts}`;
    return parts ? `${grouped(move.take)} from ${size}, leaving ${parts}` : `The whole row of ${size}`;
  }
  const noun = NOUNS[look].pile;
  const cuts = piles.map((size, pile) => ({ pile, take: size - leftOf(move, pile) })).filter(({ take }) => take > 0);
  if (look === "chocolate") return `Bite at row ${cuts[0].pile + 1}, column ${leftOf(move, cuts[0].pile) + 1}`;
  const grown = [...move.to.keys()].filter((pile) => move.to[pile] > (piles[pile] ?? 0));
  const name = (/** @type {number} */ pile) => (pile < piles.length ? `${noun} ${pile + 1}` : `a new ${noun}`);
  const gain = (/** @type {number} */ pile) => move.to[pile] - (piles[pile] ?? 0);
  if (cuts.length === 1 && grown.length === 1 && gain(grown[0]) === cuts[0].take) {
    return `${describeCuts(cuts, look)} to ${name(grown[0])}`;
  }
  return [describeCuts(cuts, look), ...grown.map((pile) => `${grouped(gain(pile))} onto ${name(pile)}`)].join(", ");
}

/**
 * The number that comes with an outcome, if there is one.
 * @param {Value} value
 * @param {Look} look
 */
export function figure({ margin, remoteness, grundy }, look) {
  const number = margin ?? remoteness ?? grundy;
  if (number === undefined) return "";
  return look === "bills" && margin !== undefined ? amount(margin, look) : grouped(number);
}

/**
 * @param {Value} value
 * @param {Look} look
 * @param {string} play
 */
export function describeValue(value, look, play) {
  const outcome = value.outcome === "win" ? "wins" : "loses";
  if (value.margin !== undefined) return `${outcome}, margin ${figure(value, look)}`;
  if (value.remoteness !== undefined) return `${outcome} in ${counted(value.remoteness, "move")}`;
  return value.grundy === undefined ? outcome : `${outcome}, ${grundyTerm(play)} ${value.grundy}`;
}

/**
 * Misère values do not add by xor, so they never go by the bare name.
 * @param {string} play
 */
export function grundyTerm(play) {
  return play === "misere" ? "misère Grundy value" : "Grundy value";
}
