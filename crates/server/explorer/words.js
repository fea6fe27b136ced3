// Amounts, moves and values in words.

import { solves } from "./api.js";
import { outcomeAt } from "./game.js";
import { seatOf } from "./lanes.js";

/**
 * @import {Look, Move, Value, Whole} from "./api.js"
 * @import {Choice, Span} from "./choices.js"
 * @import {Stage} from "./game.js"
 * @typedef {{pile: number, amount: number | bigint}} Change
 */

export const OPPONENT = solves ? "solver" : "table";
export const NAMES = { you: "You", table: `The ${OPPONENT}` };

/** @type {Record<Look, {pile: string, one: string, many: string}>} */
export const NOUNS = {
  matches: { pile: "heap", one: "match", many: "matches" },
  bills: { pile: "pile", one: "bill", many: "bills" },
  chocolate: { pile: "row", one: "square", many: "squares" },
  pins: { pile: "row", one: "pin", many: "pins" },
  line: { pile: "place", one: "coin", many: "coins" },
  ring: { pile: "place", one: "coin", many: "coins" },
  row: { pile: "pile", one: "coin", many: "coins" },
  numbers: { pile: "number", one: "counter", many: "counters" },
};

const NUMBERS = new Intl.NumberFormat("en");
const LISTS = new Intl.ListFormat("en-GB");

/** @param {Whole | bigint} count */
export function grouped(count) {
  return NUMBERS.format(typeof count === "string" ? BigInt(count) : count);
}

/** @param {Whole | bigint} number */
export function signed(number) {
  return (Number(number) > 0 ? "+" : "") + grouped(number).replace("-", "−");
}

/**
 * @param {Whole | bigint} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${grouped(count)} ${Number(count) === 1 ? one : many}`;
}

/** @param {string} words */
export function capitalised(words) {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** @param {string[]} items */
export function listOf(items) {
  return LISTS.format(items);
}

/**
 * @param {number} pile
 * @param {Look} look
 */
export function pileName(pile, look) {
  return `${NOUNS[look].pile} ${pile + 1}`;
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
 * @param {Whole | bigint} count which may end in a half
 * @param {Look} look
 */
export function amount(count, look) {
  if (look === "bills") return `$${grouped(count)}${Number.isInteger(Number(count)) ? "" : "0"}`;
  return counted(count, NOUNS[look].one, NOUNS[look].many);
}

/**
 * @param {Change[]} cuts
 * @param {Look} look
 */
export function describeCuts(cuts, look) {
  const [first, last] = [cuts[0], cuts[cuts.length - 1]];
  const even = cuts.every(({ pile, amount }, i) => amount === first.amount && pile === first.pile + i);
  const run = `${NOUNS[look].pile}s ${first.pile + 1}–${last.pile + 1}`;
  if (even && first !== last) return `${grouped(first.amount)} each from ${run}`;
  return cuts.map(({ pile, amount }) => `${grouped(amount)} from ${pileName(pile, look)}`).join(", ");
}

/**
 * What a choice does to the piles, and then to the state and the score.
 * @param {Stage} from
 * @param {Choice} choice
 * @param {Look} look
 */
export function describeMove(from, choice, look) {
  const words = choice.span ? describeSpan(from, choice, choice.span) : describeChanges(from.piles, choice, look);
  const { state = {}, score } = choice.move;
  const changed = Object.entries(state).filter(([name, number]) => number !== from.state?.[name]);
  const effects = changed.map(([name, number]) => `${name} ${grouped(number)}`);
  if (score !== undefined) effects.push(counted(score, "point"));
  return effects.length > 0 ? `${words} (${effects.join(", ")})` : words;
}

/**
 * Pins are numbered along their lane, as they are drawn.
 * @param {Stage} from
 * @param {Choice} choice
 * @param {Span} span
 */
function describeSpan({ lanes }, { after }, { pile, start, end, left, right }) {
  const { lane, offset } = seatOf(lanes, pile);
  const [first, last] = [grouped(offset + start + 1), grouped(offset + end)];
  const row = lanes.length > 1 ? ` of row ${lane + 1}` : "";
  const parts = listOf([...left, ...right].map((part) => grouped(after[part])));
  if (start === end) return start > 0 ? `Split after pin ${last}${row}, into ${parts}` : `Split into ${parts}`;
  return `${first === last ? `Pin ${first}` : `Pins ${first}–${last}`}${row}${parts && `, leaving ${parts}`}`;
}

/**
 * @param {Whole[]} piles
 * @param {Choice} choice
 * @param {Look} look
 */
function describeChanges(piles, { move, after }, look) {
  if (look === "numbers") return `Leave ${move.to.join(" ")}`;
  if (move.in_place && move.in_place.length !== piles.length) return capitalised(move.words);
  const changes = Array.from({ length: Math.max(piles.length, after.length) }, (_, pile) => {
    return { pile, amount: BigInt(after[pile] ?? 0) - BigInt(piles[pile] ?? 0) };
  });
  const cuts = changes.filter(({ amount }) => amount < 0).map(({ pile, amount }) => ({ pile, amount: -amount }));
  const gains = changes.filter(({ amount }) => amount > 0);
  const name = (/** @type {number} */ pile) => (pile < piles.length ? pileName(pile, look) : `a new ${NOUNS[look].pile}`);
  const added = (/** @type {string} */ word) => gains.map(({ pile, amount }) => `${grouped(amount)} ${word} ${name(pile)}`);
  if (cuts.length === 0) return gains.length === 0 ? "Pass" : `Add ${listOf(added("to"))}`;
  const [cut] = cuts;
  if (look === "chocolate") return `Bite at row ${cut.pile + 1}, column ${BigInt(after[cut.pile] ?? 0) + 1n}`;
  if (cuts.length === 1 && gains.length === 1 && gains[0].amount === cut.amount) {
    const merges = !after[cut.pile] && piles[gains[0].pile] && (look === "matches" || look === "row");
    return `${merges ? `Merge ${name(cut.pile)} into` : `${describeCuts(cuts, look)} to`} ${name(gains[0].pile)}`;
  }
  if (cuts.length === 1 && gains.length > 0 && gains.every(({ pile }) => pile >= piles.length)) {
    const parts = [cut, ...gains].map(({ pile }) => after[pile]).filter(Boolean);
    return `Turn ${name(cut.pile)} into ${listOf(parts.map(grouped))}`;
  }
  return [describeCuts(cuts, look), ...added("onto")].join(", ");
}

/**
 * The number that comes with an outcome, if there is one.
 * @param {Value} value
 * @param {Look} look
 */
export function figure({ margin, remoteness, grundy, lead }, look) {
  if (lead !== undefined) return signed(lead);
  const number = margin ?? remoteness ?? grundy;
  if (number === undefined) return "";
  return look === "bills" && margin !== undefined ? amount(margin, look) : grouped(number);
}

/**
 * @param {Stage} from
 * @param {Move} move
 * @param {Look} look
 */
export function describeValue(from, move, look) {
  const known = outcomeAt(from, move);
  if (!known) return "its value is not known";
  const outcome = { win: "wins", loss: "loses", draw: "draws" }[known];
  if (move.lead !== undefined) return `${outcome}, lead ${figure(move, look)}`;
  if (move.margin !== undefined) return `${outcome}, margin ${figure(move, look)}`;
  if (move.remoteness !== undefined) return `${outcome} in ${counted(move.remoteness, "move")}`;
  return move.grundy === undefined ? outcome : `${outcome}, ${grundyTerm(from.play)} ${grouped(move.grundy)}`;
}

/**
 * Misère values do not add by xor, so they never go by the bare name.
 * @param {string} play
 */
export function grundyTerm(play) {
  return play === "misere" ? "misère Grundy value" : "Grundy value";
}

/**
 * What the players are after.
 * @param {string} play
 * @param {boolean} [ends] whether the rules have conditions that end the game
 */
export function describeGoal(play, ends) {
  if (play === "score") return "The higher score wins.";
  const goal = `hoever moves last ${play === "misere" ? "loses" : "wins"}.`;
  return ends ? `Where the rules name no winner, w${goal}` : `W${goal}`;
}
