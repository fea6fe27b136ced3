// The back end that asks the server. scripts/build-page.sh replaces this file with one that asks a worker.

/** @import {Fields} from "./api.js" */

/** Whether the back end solves any game by itself, and so has no tables. */
export const solves = Boolean(false);

/** Longer than the server makes anyone wait. */
const PATIENCE_MS = 15_000;

/**
 * Gives the reply, or an object with `error` and `code`. Rejects only when `signal` is aborted.
 * @param {string} question
 * @param {Fields} fields
 * @param {{signal: AbortSignal, onProgress?: (words: string) => void}} options
 * @returns {Promise<any>}
 */
export async function ask(question, fields, { signal }) {
  const given = Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]));
  const query = String(new URLSearchParams(given)).replaceAll("%2C", ",");
  const late = AbortSignal.timeout(PATIENCE_MS);
  let response;
  try {
    response = await fetch(`explorer/${question}.json?${query}`, { signal: AbortSignal.any([signal, late]) });
    const reply = await response.json();
    return response.ok ? reply : { error: `Status ${response.status}.`, code: "no_reply", ...reply };
  } catch {
    signal.throwIfAborted();
    const silence = response ? `Its reply, of status ${response.status}, was unreadable.` : "Is it still running?";
    return { error: late.aborted ? `There was no reply in ${PATIENCE_MS / 1000} seconds.` : silence, code: "no_reply" };
  }
}
