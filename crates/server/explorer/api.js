// The questions that the page asks of its back end. All that it knows of any game comes from here.

import * as backend from "./backend.js";
import { part } from "./dom.js";
import { whileWaiting } from "./waiting.js";

export const { solves } = backend;

/**
 * @typedef {number | string} Whole a whole number, as its digits if a double cannot hold it
 * @typedef {Record<string, string | undefined>} Fields
 * @typedef {"win" | "loss" | "draw"} Outcome
 * @typedef {"left" | "right"} Side
 * @typedef {{outcome?: Outcome, margin?: Whole, remoteness?: Whole, grundy?: Whole, lead?: Whole}} Value
 * @typedef {{piles: Whole[], state?: Record<string, Whole>, turn?: Side}} Position
 * @typedef {{piles: string, state?: string, turn?: string}} TypedPosition
 * @typedef {Value & {words: string, take: Whole, add?: Whole, to: Whole[], in_place?: Whole[],
 *   state?: Record<string, Whole>, turn?: Side, score?: Whole}} Move a move has no outcome if its value is not known
 * @typedef {Position & Value & {game: string, play: string, metric: string, moves?: Move[], all_moves: boolean,
 *   period?: {start: number, length: number}, table?: string, method?: string, class?: string}} Answer
 * @typedef {{game?: string, game_id?: string, rules?: string, set?: string, play?: string, metric?: string}} Query
 * @typedef {{game: string, game_id?: string, order: string, play: string, metric: string, piles: number | null,
 *   height: number | null, positions: Whole | null, total?: number, under?: number[], rules?: string, sums?: boolean,
 *   storage?: string, scope?: string, file: string, extent: string, opening?: Position}} Table
 * @typedef {"matches" | "bills" | "chocolate" | "pins" | "line" | "ring" | "row" | "numbers"} Look
 * @typedef {{game: string, game_id?: string, needs_id: boolean, title: string, words: string, look: Look,
 *   order: string, play: string, state: string[], sides: boolean, parameters: Record<string, Whole>,
 *   built_in: boolean, has_moves: boolean, rules?: string, opening?: Position, theorem?: string, ends: boolean}} About
 * @typedef {{games: About[], tables: Table[]}} Catalogue
 * @typedef {{x: number, y?: number, rows: string[]}} LossMap
 * @typedef {{found: boolean, summary: string, text?: string}} Theorem
 * @typedef {{rules: {line: number, rule: string, words: string, names: {name: string, range: string}[]}[],
 *   conventions: string[]}} Reading
 * @typedef {{error: string, code: string, generate?: string, line?: number, column?: number, reason?: string,
 *   corrections?: string[]}} Refusal
 */

/** An error from the back end, or the lack of any reply. */
export class Failure extends Error {
  /** @param {Refusal} refusal */
  constructor(refusal) {
    super(refusal.error);
    this.refusal = refusal;
    this.code = refusal.code;
  }

  /** Whether the name, or the id, does not say which game is meant. */
  get lacksGame() {
    return this.code === "unknown_game" || (!solves && ["ambiguous_game", "wrong_game"].includes(this.code));
  }

  /** Whether the failure says nothing of the question, which may be asked again. */
  get isPassing() {
    return ["no_reply", "busy", "changed", "cancelled", "crashed"].includes(this.code);
  }
}

/**
 * @param {string} question
 * @param {Fields} fields
 * @param {AbortSignal} signal
 * @param {HTMLElement} sign where slow work shows its progress, and can be cancelled
 */
async function ask(question, fields, signal, sign = part("waiting")) {
  const cancel = new AbortController();
  const waiter = { words: solves ? "Working…" : "Waiting for the server…", cancel: () => cancel.abort() };
  const reply = await whileWaiting(sign, waiter, async (onProgress) => {
    try {
      return await backend.ask(question, fields, { signal: AbortSignal.any([signal, cancel.signal]), onProgress });
    } catch (error) {
      if (!cancel.signal.aborted) throw error;
      return { error: "You cancelled the work.", code: "cancelled" };
    }
  });
  signal.throwIfAborted();
  if ("error" in reply) throw new Failure(reply);
  return reply;
}

/**
 * Just the fields that say which game is meant.
 * @param {Query} query
 * @returns {Query}
 */
export function subjectOf({ game, game_id, rules, set, play, metric }) {
  return { game, game_id, rules, set, play, metric };
}

/**
 * Piles as the back end reads them.
 * @param {Whole[]} piles
 */
export function spelled(piles) {
  return piles.join(",") || "0";
}

/**
 * Named numbers as the back end reads them, such as `s=3,t=2`.
 * @param {Record<string, Whole>} [numbers]
 */
export function assigned(numbers = {}) {
  return Object.entries(numbers).map(([name, number]) => `${name}=${number}`).join(",") || undefined;
}

/**
 * @param {Position} position
 * @returns {TypedPosition}
 */
export function typed({ piles, state, turn }) {
  return { piles: spelled(piles), state: assigned(state), turn };
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Catalogue>}
 */
export async function catalogue(signal) {
  /** @type {Catalogue} */
  const { games, tables } = await ask("games", {}, signal);
  // A table keeps its id only where its game is asked for by id.
  const idOf = (/** @type {Table} */ table) => games.find(({ game_id }) => game_id === table.game_id)?.game_id;
  return { games: games.map(titled), tables: tables.map((table) => ({ ...table, game_id: idOf(table) })) };
}

/** @type {(query: Query, signal: AbortSignal, sign?: HTMLElement) => Promise<About>} */
export const about = (query, signal, sign) => ask("about", subjectOf(query), signal, sign).then(titled);

/**
 * A user's game is titled after its file: "Wide-queen:s=1,t=2" becomes "Wide queen (s = 1, t = 2)".
 * @param {About} about
 */
function titled(about) {
  if (about.built_in) return about;
  const [, name, parameters, mark] = about.title.match(/^([^:]*):?(\S*)(.*)$/s) ?? [];
  const words = name.replaceAll("-", " ").replace(/\bnim\b/, "Nim");
  return { ...about, title: words + (parameters && ` (${parameters.replaceAll("=", " = ").replaceAll(",", ", ")})`) + mark };
}

/** @type {(query: Query, position: TypedPosition, signal: AbortSignal) => Promise<Answer>} */
export const answer = (query, position, signal) => ask("position", { ...subjectOf(query), ...position }, signal);

/**
 * A position that has a move. Without a seed, it is always the same.
 * @type {(query: Query, wish: {table?: string, seed?: string}, signal: AbortSignal) => Promise<Position>}
 */
export const opening = (query, { table, seed }, signal) => ask("opening", { ...subjectOf(query), table, seed }, signal);

/**
 * The legal moves that leave the piles `to`.
 * @type {(query: Query, from: Position, to: string, signal: AbortSignal) => Promise<{moves: Move[], certain: boolean}>}
 */
export const movesTo = (query, from, to, signal) => ask("move", { ...subjectOf(query), ...typed(from), to }, signal);

/**
 * What the loser leaves in the longest game, if the back end can tell.
 * @type {(query: Query, from: Position, signal: AbortSignal) => Promise<Partial<Move>>}
 */
export const longest = (query, from, signal) => ask("longest", { ...subjectOf(query), ...typed(from) }, signal);

/** @type {(query: Query, plane: Fields, signal: AbortSignal, sign: HTMLElement) => Promise<LossMap>} */
export const lossMap = (query, plane, signal, sign) => ask("map", { ...subjectOf(query), ...plane }, signal, sign);

/** @type {(query: Query, scope: Fields, signal: AbortSignal, sign: HTMLElement) => Promise<Theorem>} */
export const theorem = (query, scope, signal, sign) => ask("theorem", { ...subjectOf(query), ...scope }, signal, sign);

/** @type {(rules: string, signal: AbortSignal, sign: HTMLElement) => Promise<Reading>} */
export const explain = (rules, signal, sign) => ask("explain", { rules }, signal, sign);

/**
 * What the catalogue says of a game, if it lists the game.
 * @param {Catalogue} catalogue
 * @param {Query} query
 */
export function listed({ games }, { game = "", game_id }) {
  if (game_id) return games.find((about) => about.game_id === game_id);
  const named = (/** @type {string} */ name) => games.find((about) => about.game === name && !about.needs_id);
  return named(game) ?? named(game.toLowerCase());
}

/**
 * Whether a position is a fixed number of places, which may be empty.
 * @param {string} [kind] a look, or an order
 */
export function hasPlaces(kind) {
  return kind === "line" || kind === "ring";
}

/** Runs one line of requests at a time: a new one drops the one before. */
export class Errand {
  #current = new AbortController();

  /**
   * @param {(signal: AbortSignal) => Promise<void>} work
   * @param {(failure?: Failure) => void} ended is not called for work that was dropped
   */
  async run(work, ended) {
    this.drop();
    const { signal } = (this.#current = new AbortController());
    let failure;
    try {
      await work(signal);
    } catch (error) {
      if (error instanceof Failure) failure = error;
      else if (!signal.aborted) throw error;
    }
    if (!signal.aborted) ended(failure);
  }

  drop() {
    this.#current.abort();
  }
}
