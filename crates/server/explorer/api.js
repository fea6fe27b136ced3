// The server's replies. All that the explorer knows of any game comes from here.

import { whileWaiting } from "./dom.js";

/**
 * @typedef {{outcome: "win" | "loss", margin?: number, remoteness?: number, grundy?: number}} Value
 * @typedef {Value & {take: number, to: number[]}} Move
 * @typedef {Value & {game: string, play: string, piles: number[], moves?: Move[],
 *   period?: {start: number, length: number}}} Answer
 * @typedef {{game: string, game_id?: string, play?: string, metric?: string}} Query
 * @typedef {{game: string, game_id?: string, order: string, play: string, metric: string, piles: number,
 *   height: number, positions: number, total?: number, under?: number[], rules?: string, sums?: boolean,
 *   storage?: string}} Table
 * @typedef {"matches" | "bills" | "chocolate" | "pins" | "line" | "ring"} Look
 * @typedef {{title: string, words: string, look: Look, has_moves: boolean, game_id?: string,
 *   needs_id?: boolean}} About
 * @typedef {{tables: Table[], byName: Map<string, About>, byId: Map<string, About>}} Catalogue
 */

/** Longer than the server makes anyone wait. */
const PATIENCE_MS = 15_000;
/** A longer list of moves would stall the page. */
const LONGEST_REPLY = 24_000_000;

/** An error from the server, or the lack of any reply. */
export class Failure extends Error {
  /** @param {{error: string, code: string, generate?: string}} reply */
  constructor({ error, code, generate }) {
    super(error);
    this.code = code;
    this.generate = generate;
  }

  /** Whether the name, or the id, does not say which game is meant. */
  get lacksGame() {
    return ["ambiguous_game", "wrong_game", "unknown_game"].includes(this.code);
  }

  /** Whether it says nothing of the question, which may be asked again. */
  get isPassing() {
    return ["no_reply", "busy", "changed"].includes(this.code);
  }
}

/**
 * @param {string} address
 * @param {AbortSignal} signal
 * @returns {Promise<any>} undefined for a reply that is too long
 */
function ask(address, signal) {
  return whileWaiting(async () => {
    const late = AbortSignal.timeout(PATIENCE_MS);
    let response, reply;
    try {
      response = await fetch(address, { signal: AbortSignal.any([signal, late]) });
      const fits = Number(response.headers.get("content-length")) <= LONGEST_REPLY;
      reply = await (fits ? response.json() : response.body?.cancel());
    } catch {
      signal.throwIfAborted();
      const silence = response ? `Its reply, of status ${response.status}, was unreadable.` : "Is it still running?";
      const error = late.aborted ? `There was no reply in ${PATIENCE_MS / 1000} seconds.` : silence;
      throw new Failure({ error, code: "no_reply" });
    }
    signal.throwIfAborted();
    if (!response.ok) throw new Failure({ error: `Status ${response.status}.`, code: "no_reply", ...reply });
    return reply;
  });
}

/**
 * A query string of the fields that have a value, with commas and colons left readable.
 * @param {Record<string, string | undefined>} fields
 */
export function queryString(fields) {
  const given = Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
  return `?${new URLSearchParams(given)}`.replaceAll("%2C", ",").replaceAll("%3A", ":");
}

/**
 * A position as the server reads it.
 * @param {number[]} piles
 */
export function spelled(piles) {
  return piles.join(",") || "0";
}

/**
 * @param {Query} query
 * @param {string} piles as typed
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
export async function probe({ game, game_id, play, metric }, piles, signal) {
  const question = queryString({ game, game_id, piles, play, metric });
  return (await ask(`v1/probe${question}`, signal)) ?? ask(`explorer/value.json${question}`, signal);
}

/**
 * What the loser leaves in the longest game, if the server can tell.
 * @param {Query} query
 * @param {number[]} piles
 * @param {AbortSignal} signal
 * @returns {Promise<number[] | null>}
 */
export function longest({ game, game_id, play }, piles, signal) {
  return ask(`explorer/longest.json${queryString({ game, game_id, play, piles: spelled(piles) })}`, signal);
}

/**
 * @param {AbortSignal} signal
 * @returns {Promise<Catalogue>}
 */
export async function catalogue(signal) {
  /** @type {[{tables: Table[]}, Record<"by_name" | "by_id", Record<string, About>>]} */
  const [{ tables }, games] = await Promise.all([ask("v1/tables", signal), ask("explorer/games.json", signal)]);
  const [byName, byId] = [games.by_name, games.by_id].map((abouts) => new Map(Object.entries(abouts)));
  // A table keeps its id only where its game is asked for by id.
  return { tables: tables.map((table) => ({ ...table, game_id: byId.get(table.game_id ?? "")?.game_id })), byName, byId };
}

/**
 * @param {Catalogue} catalogue
 * @param {Query} query
 * @returns {About}
 */
export function aboutOf({ byName, byId }, { game, game_id }) {
  const about = game_id ? byId.get(game_id) : (byName.get(game) ?? byName.get(game.toLowerCase()));
  return about ?? { title: game, words: "", look: "matches", has_moves: true };
}

/**
 * Whether a position is a fixed number of places, which may be empty.
 * @param {Look} [look]
 */
export function hasPlaces(look) {
  return look === "line" || look === "ring";
}

/** @param {Value} value */
export function metricOf(value) {
  return ["margin", "remoteness", "grundy"].find((metric) => metric in value) ?? "outcome";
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
