// A position as an address that can be shared.

import { queryString } from "./api.js";

/**
 * @import {Query, Table} from "./api.js"
 * @typedef {"you" | "table"} Player
 * @typedef {Query & {piles: string, turn: Player, values: boolean}} Setup
 */

/**
 * @param {string} search
 * @returns {Setup | undefined}
 */
export function setupOf(search) {
  const fields = new URLSearchParams(search);
  const game = fields.get("game");
  if (!game) return undefined;
  return {
    game,
    piles: fields.get("piles") ?? "",
    play: fields.get("play") ?? undefined,
    metric: fields.get("metric") ?? undefined,
    turn: fields.get("turn") === "table" ? "table" : "you",
    values: fields.get("values") !== "hidden",
  };
}

/** @param {Setup} setup */
export function addressOf({ game, piles, play, metric, turn, values }) {
  return queryString({
    game,
    piles,
    play,
    metric,
    turn: turn === "table" ? turn : undefined,
    values: values ? undefined : "hidden",
  });
}

/**
 * A position in `table` that is small enough to play.
 * @param {Table} table
 * @returns {Setup}
 */
export function sampleOf({ game, play, metric, order, piles, height }) {
  const row = order === "row";
  const [count, top] = [Math.min(piles, row ? 6 : 3), Math.min(height, row ? 8 : 14)];
  const sizes = Array.from({ length: count }, (_, i) => (row ? top : Math.ceil((top * (count - i)) / count)));
  return { game, play, metric, piles: sizes.join(","), turn: "you", values: true };
}
