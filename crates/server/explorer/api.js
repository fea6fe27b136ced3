// The server's replies. All that the explorer knows of any game's moves comes from here.

/**
 * @typedef {{outcome: "win" | "loss", margin?: number, remoteness?: number, grundy?: number}} Value
 * @typedef {Value & {take: number, to: number[]}} Move
 * @typedef {Value & {game: string, play: string, piles: number[], moves?: Move[]}} Answer
 * @typedef {{game: string, built_in: boolean, order: string, play: string, metric: string,
 *   piles: number, height: number, positions: number}} Table
 * @typedef {{game: string, play?: string, metric?: string}} Query
 */

/** An error from the server, or the lack of any reply. */
export class Failure extends Error {
  /** @param {{error: string, code: string, generate?: string}} reply */
  constructor({ error, code, generate }) {
    super(error);
    this.code = code;
    this.generate = generate;
  }
}

/**
 * @param {string} address
 * @param {AbortSignal} [signal]
 */
async function get(address, signal) {
  let response, reply;
  try {
    response = await fetch(address, { signal });
    reply = await response.json();
  } catch {
    signal?.throwIfAborted();
    const error = response ? `The server answered with status ${response.status}.` : "Is it still running?";
    throw new Failure({ error, code: "no_reply" });
  }
  if (!response.ok) throw new Failure(reply);
  return reply;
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
 * @param {Query} query
 * @param {string} piles as typed
 * @param {AbortSignal} signal
 * @returns {Promise<Answer>}
 */
export function probe({ game, play, metric }, piles, signal) {
  return get(`v1/probe${queryString({ game, piles, play, metric })}`, signal);
}

/** @returns {Promise<Table[]>} */
export async function tables() {
  return (await get("v1/tables")).tables;
}

/** @returns {Promise<Map<string, string>>} each built-in game's rules in words */
export async function rules() {
  return new Map(Object.entries(await get("explorer/rules.json")));
}

/** @param {Value} value */
export function metricOf(value) {
  return ["margin", "remoteness", "grundy"].find((metric) => metric in value) ?? "outcome";
}
