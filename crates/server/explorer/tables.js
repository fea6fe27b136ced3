// The tables served: what each holds, in words, and a position in it that is small enough to play.

import { hasPlaces, spelled } from "./api.js";
import { NOUNS, counted, grouped, grundyTerm } from "./words.js";

/** @import {Look, Query, Table} from "./api.js" */

/** @type {Record<string, string>} */
const METRICS = { margin: "margins", outcome: "win or loss", remoteness: "remoteness", grundy: "Grundy values" };

/**
 * @param {Query} query
 * @param {Table} table
 */
export function isOf({ game, game_id, play, metric }, table) {
  const isOfGame = table.game === game && table.game_id === game_id;
  return isOfGame && table.play === (play ?? table.play) && table.metric === (metric ?? table.metric);
}

/** @param {Table} table */
export function describeKind({ play, metric }) {
  if (metric === "grundy" && play === "misere") return `${grundyTerm(play)}s`;
  return `${play === "misere" ? "misère" : play}, ${METRICS[metric] ?? metric}`;
}

/**
 * The start of a table's rules, on one line.
 * @param {Table} table
 */
export function describeRules({ rules = "those of a program" }) {
  const line = rules.replace(/#.*/g, "").trim().split(/\s*\n\s*/).join("; ");
  return `rules: ${line.slice(0, 80)}${line.length > 80 ? "…" : ""}`;
}

/**
 * @param {Table} table
 * @param {Look} look
 */
export function describeExtent(table, look) {
  const { piles, height, total, under, sums } = table;
  const { pile, many } = NOUNS[look];
  if (sums) return `any number of ${pile}s of up to ${grouped(height)}`;
  if (under) return `all that fits under ${under.slice(0, 8).join(" ")}${under.length > 8 ? " …" : ""}`;
  const count = counted(piles, pile);
  if (total === undefined) return `${count} of up to ${grouped(height)}`;
  const limits = [
    hasPlaces(look) || piles < total ? `, in ${count}` : "",
    height < total ? `, at most ${grouped(height)} to a ${pile}` : "",
  ];
  return `up to ${grouped(total)} ${many} in all${limits.join("")}`;
}

/**
 * @param {Table} table
 * @param {Look} look
 * @param {() => number} [chance] from 0 to 1; without it, always the same position
 */
export function sampleOf(table, look, chance) {
  const { order, height, under, sums } = table;
  const most = order === "row" ? 6 : look !== "pins" ? 3 : sums ? 2 : 1;
  const count = hasPlaces(look) ? table.piles : sums ? most : Math.min(table.piles, most);
  const total = sums ? Infinity : (table.total ?? Infinity);
  const usual = count === 1 && look !== "pins" ? 21 : order === "row" || hasPlaces(look) ? 8 : 14;
  // Piles that fall evenly from this height come to about the total.
  const top = Math.min(height, usual, Math.ceil((2 * total) / (count + 1)));
  const share = (/** @type {number} */ pile) => chance?.() ?? (order === "row" ? 1 : (count - pile) / count);
  const sizes = Array.from({ length: count }, (_, pile) => Math.ceil(top * share(pile)));
  if (!hasPlaces(look)) sizes.sort((a, b) => b - a);
  if (under) sizes.forEach((size, pile) => (sizes[pile] = Math.min(size, under[pile] ?? 0)));
  // Lowering the last pile keeps a row from rising.
  let spare = sizes.reduce((sum, size) => sum + size, 0) - total;
  for (; spare > 0; spare--) sizes[sizes.findLastIndex((size) => size > 0)]--;
  return spelled(hasPlaces(look) ? sizes : sizes.filter((size) => size > 0));
}
