// A choice is a move as a player makes it. Among pins, one move can be several: 2 may fall at
// either end of a row, and leave the same position.

/**
 * @import {Look, Move, Whole} from "./api.js"
 * @typedef {object} Span the pins that fall, from `start` up to `end`; none if the row only parts there
 * @property {number} pile
 * @property {number} start
 * @property {number} end
 * @property {number[]} left the piles of `to` that stand before the span: one or none
 * @property {number[]} right those after it
 *
 * @typedef {object} Choice
 * @property {Move} move
 * @property {Whole[]} after what is left of each pile, and then any new piles
 * @property {Span} [span]
 * @property {boolean} [isMirrored] whether `after` has the heaps of `move.to` in other places
 */

/**
 * @param {Choice} choice
 * @param {number} pile
 */
export function leftOf({ after }, pile) {
  return Number(after[pile] ?? 0);
}

/**
 * The counters of one pile that a choice takes: from the first level up to the second.
 * @param {Choice} choice
 * @param {number[]} piles
 * @param {number} pile
 */
export function takenFrom(choice, piles, pile) {
  const { span } = choice;
  if (span) return span.pile === pile ? [span.start, span.end] : [0, 0];
  return [leftOf(choice, pile), piles[pile] ?? 0];
}

/**
 * A name for the position that a move leaves, which can stand in an address.
 * @param {Pick<Move, "to" | "state">} move
 */
export function keyOf({ to, state }) {
  return `t${to.join("_")}${state ? `*${Object.values(state).join("_")}` : ""}`;
}

/**
 * The piles that a key names, as typed.
 * @param {string} key
 */
export function pilesOfKey(key) {
  return key.slice(1).split("*")[0].replaceAll("_", ",") || "0";
}

/**
 * Every choice, the smallest first. The order tells nothing of values, and addresses rely on it.
 * @param {Look} look
 * @param {Whole[]} piles
 * @param {Move[]} moves
 * @returns {Choice[]}
 */
export function choicesOf(look, piles, moves) {
  const plain = moves.map((move) => ({ move, after: move.in_place ? aligned(piles, move.in_place) : move.to }));
  plain.sort(byOrder);
  if (look !== "pins" || piles.some((size) => typeof size === "string")) return plain;
  const distinct = new Map();
  for (const choice of plain) {
    const spans = spansOf(piles, choice);
    if (spans.length === 0) distinct.set(choice, choice);
    for (const span of spans) {
      const { to, state, score } = choice.move;
      const parts = span.right.map((pile) => to[pile]).sort();
      const key = JSON.stringify([span.pile, span.start, span.end, parts, state, score]);
      if (!distinct.has(key)) distinct.set(key, { ...choice, span });
    }
  }
  return [...distinct.values()];
}

/**
 * The same merges the other way round. A back end lists just one of the two, since both leave the same position.
 * @param {Whole[]} heaps
 * @param {Choice[]} choices
 * @returns {Choice[]}
 */
export function mirroredMerges(heaps, choices) {
  return choices.flatMap(({ move, after }) => {
    const changed = [...after.keys()].filter((heap) => after[heap] !== heaps[heap]);
    const [a, b] = changed;
    // Equal heaps each have their own moves already.
    if (changed.length !== 2 || b >= heaps.length || heaps[a] === heaps[b] || !heaps[a] || !heaps[b]) return [];
    const merges = Math.min(Number(after[a]), Number(after[b])) === 0 && Number(move.take) === 0;
    return merges ? [{ move, after: after.with(a, after[b]).with(b, after[a]), isMirrored: true }] : [];
  });
}

/**
 * A row after a move, with each pile that the move did not touch in its old place, and any further piles last.
 * @param {Whole[]} piles
 * @param {Whole[]} row
 */
function aligned(piles, row) {
  if (row.length === piles.length) return row;
  const shortest = Math.min(piles.length, row.length);
  let [first, kept] = [0, 0];
  while (first < shortest && piles[first] === row[first]) first++;
  while (first + kept < shortest && piles.at(-1 - kept) === row.at(-1 - kept)) kept++;
  const [places, parts] = [piles.length - kept, row.slice(0, row.length - kept)];
  return [...piles.map((size, pile) => (pile < places ? (parts[pile] ?? 0) : size)), ...parts.slice(places)];
}

/**
 * @param {Choice} a
 * @param {Choice} b
 */
function byOrder(a, b) {
  const rest = (/** @type {Choice} */ { move }) => [...Object.values(move.state ?? {}), move.score ?? 0, ...move.to];
  return compare([a.move.take], [b.move.take]) || compare(a.after, b.after) || compare(rest(a), rest(b));
}

/**
 * @param {Whole[]} a
 * @param {Whole[]} b
 */
function compare(a, b) {
  const at = a.findIndex((size, pile) => size !== (b[pile] ?? 0));
  if (at < 0) return a.length - b.length;
  return Number(a[at]) - Number(b[at] ?? 0) || Number(BigInt(a[at]) - BigInt(b[at]));
}

/**
 * The ways to lay out a move on one row. Its further parts follow the other piles in `to`.
 * @param {Whole[]} piles
 * @param {Choice} choice
 * @returns {Span[]}
 */
function spansOf(piles, choice) {
  const changed = [...piles.keys()].filter((pile) => leftOf(choice, pile) !== piles[pile]);
  if (changed.length !== 1) return [];
  const [pile] = changed;
  const isPart = (/** @type {number} */ part) => (part === pile || part >= piles.length) && leftOf(choice, part) > 0;
  const parts = [...choice.after.keys()].filter(isPart);
  const take = parts.reduce((rest, part) => rest - leftOf(choice, part), Number(piles[pile]));
  if (take < 0) return [];
  const spans = parts.map((first) => {
    const start = leftOf(choice, first);
    return { pile, start, end: start + take, left: [first], right: parts.filter((part) => part !== first) };
  });
  return parts.length > 1 ? spans : [...spans, { pile, start: 0, end: take, left: [], right: parts }];
}
