// Amounts, moves, values and games in words.

import { leftOf } from "./pointing.js";

/**
 * @import {Move, Table, Value} from "./api.js"
 * @import {Look} from "./piles.js"
 */

export const NAMES = { you: "You", table: "The table" };

const TITLES = new Map([
  ["nim", "Nim"],
  ["waldo", "Waldo Nim"],
  ["chomp", "Chomp"],
  ["wythoff", "Wythoff’s game"],
]);

/** @param {number} count */
export function grouped(count) {
  return count.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${grouped(count)} ${count === 1 ? one : many}`;
}

/**
 * @param {number} count which may end in a half
 * @param {Look} look
 */
export function amount(count, look) {
  if (look === "bills") return `$${grouped(count)}${Number.isInteger(count) ? "" : "0"}`;
  return look === "matches" ? counted(count, "match", "matches") : counted(count, "square");
}

/**
 * @param {number[]} piles
 * @param {Move} move
 * @param {Look} look
 */
export function describeMove(piles, move, look) {
  const noun = { matches: "heap", bills: "pile", chocolate: "row" }[look];
  const cuts = piles.map((size, i) => ({ number: i + 1, take: size - leftOf(move, i) })).filter(({ take }) => take);
  const [first, last] = [cuts[0], cuts[cuts.length - 1]];
  if (look === "chocolate") return `Bite at row ${first.number}, column ${leftOf(move, first.number - 1) + 1}`;
  const even = cuts.every(({ take }, i) => take === first.take && cuts[i].number === first.number + i);
  if (even && first !== last) return `${grouped(first.take)} each from ${noun}s ${first.number}–${last.number}`;
  return cuts.map(({ number, take }) => `${grouped(take)} from ${noun} ${number}`).join(", ");
}

/**
 * The number that comes with an outcome, if there is one.
 * @param {Value} value
 * @param {Look} look
 */
export function figure({ margin, remoteness, grundy }, look) {
  if (margin !== undefined) return look === "bills" ? amount(margin, look) : grouped(margin);
  return (remoteness ?? grundy)?.toLocaleString("en") ?? "";
}

/**
 * @param {Value} value
 * @param {Look} look
 */
export function describeValue(value, look) {
  const outcome = value.outcome === "win" ? "wins" : "loses";
  if (value.margin !== undefined) return `${outcome}, margin ${figure(value, look)}`;
  if (value.remoteness !== undefined) return `${outcome} in ${counted(value.remoteness, "move")}`;
  return value.grundy === undefined ? outcome : `${outcome}, leaving Grundy value ${value.grundy}`;
}

/** @param {string} game */
export function titleOf(game) {
  return TITLES.get(game) ?? game;
}

/** @param {Table} table */
export function describeKind({ play, metric }) {
  return `${play === "misere" ? "misère" : play}, ${metric}`;
}

/** @param {Table} table */
export function describeBox({ piles, height }) {
  return `${piles}×${height}`;
}
