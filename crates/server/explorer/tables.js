// The tables served: what each holds, and that in words.

import { hasPlaces, listed } from "./api.js";
import { NOUNS, counted, grouped, grundyTerm } from "./words.js";

/** @import {Answer, Catalogue, Look, Query, Table} from "./api.js" */

/** @type {Record<string, string | undefined>} */
const METRICS = { margin: "margins", outcome: "win or loss", grundy: "Grundy values", lead: "leads" };

/**
 * What reaches the tables of this game, play and metric.
 * @param {Table} table
 * @returns {Query}
 */
export function queryOf({ game, game_id, play, metric }) {
  return { game, game_id, play, metric };
}

/**
 * @param {Query} query
 * @param {Table} table
 */
export function isOf({ game, game_id, play, metric }, table) {
  const isOfGame = table.game === game && table.game_id === game_id;
  return isOfGame && table.play === (play ?? table.play) && table.metric === (metric ?? table.metric);
}

/**
 * Whether `table` holds the position of an answer, though another table may have given the answer.
 * @param {Table} table
 * @param {Answer} answer
 */
export function holds(table, answer) {
  if (answer.table === table.file) return true;
  // The keys of such a table are known to the server alone.
  if (table.storage === "reachable") return false;
  const placed = hasPlaces(table.order);
  const sizes = answer.piles.map(Number).filter((size) => size > 0 || placed);
  if (!placed) sizes.sort((a, b) => b - a);
  const isLow = sizes.every((size, pile) => size <= (table.under ? (table.under[pile] ?? 0) : (table.height ?? size)));
  if (table.sums || !isLow) return isLow;
  const count = table.piles ?? sizes.length;
  const total = sizes.reduce((sum, size) => sum + size, 0);
  return (placed ? sizes.length === count : sizes.length <= count) && total <= (table.total ?? total);
}

/**
 * A game's usual play, unless the game is served in another play alone.
 * @param {Catalogue} catalogue
 * @param {Query} query
 */
export function servedPlay(catalogue, query) {
  const about = listed(catalogue, query);
  const plays = catalogue.tables.filter((table) => about && listed(catalogue, table) === about).map(({ play }) => play);
  return plays.find((play) => play === about?.play) ?? plays.at(0);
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
 * @param {Look} [look]
 */
export function describeExtent(table, look = "matches") {
  const { piles, height, total, under, sums } = table;
  const { pile, many } = NOUNS[look];
  if (table.scope !== undefined || piles === null || height === null) return table.extent;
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
