// A game as an address: its rules, its opening, the moves so far, and how it is shown.

import { Failure, assigned, solves, spelled } from "./api.js";

/**
 * @import {Position, Query} from "./api.js"
 * @typedef {"you" | "table"} Player
 * @typedef {object} Terms
 * @property {string} piles the opening, as typed; if there is none, the back end chooses
 * @property {string} [state] of the opening, as typed
 * @property {string} [side] the side that moves first, if it is not Left
 * @property {Player} turn who starts
 * @property {string[]} moves each as `Step.token`
 * @property {boolean} stubborn whether the opponent, when it is losing, plays for the longest game
 * @property {boolean} values whether they are shown
 * @typedef {Query & Terms} Setup
 */

/** The characters of a rule file, and of any other field. */
export const LONGEST_FIELD = 65_536;

/**
 * The game is in the fragment, or else in the query.
 * @param {{hash: string, search: string}} address
 * @returns {Setup | undefined}
 */
export function setupOf({ hash, search }) {
  const parts = [hash, search].map((text) => new URLSearchParams(text.slice(1)));
  const fields = parts.find((fields) => fields.get("game") || fields.get("rules"));
  if (!fields) return undefined;
  const get = (/** @type {string} */ name) => fields.get(name)?.slice(0, LONGEST_FIELD + 1) || undefined;
  return {
    game: get("game"),
    game_id: get("game_id"),
    rules: get("rules"),
    set: get("set"),
    play: get("play"),
    metric: get("metric"),
    piles: get("piles") ?? "",
    state: get("state"),
    side: get("side"),
    turn: get("turn") === "table" ? "table" : "you",
    moves: get("moves")?.split(".") ?? [],
    stubborn: get("opponent") === "stubborn",
    values: get("values") === "shown",
  };
}

/**
 * Throws if this page cannot open the setup, whatever its back end would say.
 * @param {Setup} setup
 */
export function checkSetup(setup) {
  const [long] = Object.entries(setup).find(([, text]) => typeof text === "string" && text.length > LONGEST_FIELD) ?? [];
  if (long) throw new Failure({ error: `The field “${long}” has more than 65,536 characters.`, code: "too_large" });
  if (setup.rules !== undefined && !solves) {
    throw new Failure({ error: "This server answers from its tables, and takes no rules from a link.", code: "no_solver" });
  }
}

/**
 * The terms that state an opening.
 * @param {Position} [position] none, for the back end to choose one
 */
export function openingAt(position) {
  const side = position?.turn === "right" ? "right" : undefined;
  return { piles: position ? spelled(position.piles) : "", state: assigned(position?.state), side };
}

/**
 * A static host is never sent the fragment, so a game of any length fits there.
 * @param {Query & Partial<Terms>} setup
 */
export function addressOf(setup) {
  const { game, game_id, rules, set, play, metric } = setup;
  const { piles, state, side, turn, moves, stubborn, values } = setup;
  const fields = Object.entries({
    game,
    game_id,
    rules,
    set,
    piles,
    state,
    side,
    play,
    metric,
    turn: turn === "table" ? turn : undefined,
    opponent: stubborn ? "stubborn" : undefined,
    values: values ? "shown" : undefined,
    moves: moves?.join("."),
  });
  const given = new URLSearchParams(fields.flatMap(([name, value]) => (value ? [[name, value]] : [])));
  return `${solves ? "#" : "?"}${given}`.replaceAll("%2C", ",").replaceAll("%3A", ":");
}
