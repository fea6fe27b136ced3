// The static page's back end: the solver in workers. scripts/build-page.sh puts this file in place of the server's.

import { HeapbaseError, Solver } from "../solver/browser.js";

export const solves = true;

/** A tenth of the device's memory, where the browser tells it, and at most 800 MB. */
const memory = 1e8 * Math.min(8, /** @type {{deviceMemory?: number}} */ (navigator).deviceMemory ?? 4);

/** Long work on the side, and the reading of rules as they are typed, must never wait for a move or delay one. */
const [player, surveyor, reader] = [memory, memory, 1e8].map((memory) => new Solver({ memory }));
/** @type {Record<string, InstanceType<typeof Solver> | undefined>} */
const WORKERS = { map: surveyor, theorem: surveyor, games: reader, about: reader, explain: reader };

/**
 * Resolves to the reply, or to the error as an object. Rejects only when the signal is aborted.
 * @param {string} question
 * @param {Record<string, string | undefined>} fields
 * @param {{signal?: AbortSignal, onProgress?: (text: string) => void}} watch
 * @returns {Promise<any>}
 */
export async function ask(question, fields, watch) {
  try {
    return await (WORKERS[question] ?? player).ask(question, fields, watch);
  } catch (error) {
    if (error instanceof HeapbaseError) return { ...error, error: error.message };
    throw error;
  }
}
