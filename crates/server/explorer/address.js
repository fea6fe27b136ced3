// A game as an address: its opening, the moves so far, and how it is shown.

import { queryString } from "./api.js";

/**
 * @import {Query} from "./api.js"
 * @typedef {"you" | "table"} Player
 * @typedef {object} Terms
 * @property {string} piles the opening, as typed
 * @property {Player} turn who starts
 * @property {number[]} moves the place of each among the choices of its position
 * @property {boolean} stubborn whether the table, when it is losing, plays for the longest game
 * @property {boolean} values whether they are shown
 * @typedef {Query & Terms} Setup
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
    game_id: fields.get("game_id") ?? undefined,
    piles: fields.get("piles") ?? "",
    play: fields.get("play") ?? undefined,
    metric: fields.get("metric") ?? undefined,
    turn: fields.get("turn") === "table" ? "table" : "you",
    moves: fields.get("moves")?.split(".").map((place) => (/^\d+$/.test(place) ? Number(place) : NaN)) ?? [],
    stubborn: fields.get("opponent") === "stubborn",
    values: fields.get("values") === "shown",
  };
}

/** @param {Query & Partial<Terms>} setup */
export function addressOf({ game, game_id, piles, play, metric, turn, moves, stubborn, values }) {
  return queryString({
    game,
    game_id,
    piles,
    play,
    metric,
    turn: turn === "table" ? turn : undefined,
    opponent: stubborn ? "stubborn" : undefined,
    values: values ? "shown" : undefined,
    moves: moves?.join(".") || undefined,
  });
}
