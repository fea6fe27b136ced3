// The class that programs use. Its documentation is in heapbase.d.ts.

import { HeapbaseError, Queue } from "./queue.js";

/**
 * @import {Solver as PublicSolver, Game, Watch} from "./heapbase.js"
 * @import {Start} from "./queue.js"
 */

const USUAL_MEMORY = 800e6;
const COMMON = ["set", "signal", "onProgress"];
/** The options of each question. A misspelt option would silently ask another question, and so is refused. */
const OPTIONS = {
  solve: [...COMMON, "play", "metric", "state", "turn", "seconds", "moves"],
  explain: [...COMMON, "piles", "state", "turn"],
  prove: [...COMMON, "play", "metric", "losses", "numeration", "seconds"],
  quotient: [...COMMON, "toHeap", "seconds"],
};

/** @param {string} error */
function refusal(error) {
  return new HeapbaseError({ error, code: "bad_request" });
}

/**
 * A value as the command takes it: `14,11,5` for piles, and `s=2,t=1` for named numbers.
 * @param {unknown} value
 * @returns {string}
 */
function spelled(value) {
  if (typeof value === "number" && Number.isInteger(value) && !Number.isSafeInteger(value)) {
    throw refusal(`${value} is past 2^53 - 1, and may have been rounded: give it as a bigint or a string`);
  }
  if (typeof value !== "object" || value === null) return String(value);
  if (Symbol.iterator in value) return `[${Array.from(/** @type {Iterable<unknown>} */ (value), spelled).join(",")}]`;
  return Object.entries(value).map(([name, number]) => `${name}=${spelled(number)}`).join(",");
}

/**
 * The class, whose workers come from `start`.
 * @param {Start} start
 * @returns {typeof PublicSolver}
 */
export function solverOn(start) {
  return class Solver {
    #queue = new Queue(start);
    #memory;

    constructor({ memory = USUAL_MEMORY } = {}) {
      if (!(memory > 0)) throw refusal("`memory` is a number of bytes, above 0");
      this.#memory = memory;
    }

    /** @type {(game: Game, piles: unknown, options?: Watch) => Promise<any>} */
    solve(game, piles, options) {
      return this.#about("solve", game, { piles }, options);
    }

    /** @type {PublicSolver["explain"]} */
    explain(game, options) {
      return this.#about("explain", game, {}, options);
    }

    /** @type {PublicSolver["prove"]} */
    prove(game, piles, options) {
      return this.#about("prove", game, { piles }, options);
    }

    /** @type {PublicSolver["quotient"]} */
    quotient(game, options) {
      return this.#about("quotient", game, {}, options);
    }

    /** @type {PublicSolver["ask"]} */
    async ask(question, fields, watch = {}) {
      const given = Object.entries(fields).filter(([, value]) => value !== undefined);
      const texts = Object.fromEntries(given.map(([name, value]) => [name, spelled(value)]));
      return this.#queue.ask({ question, fields: texts, memory: this.#memory }, watch);
    }

    close() {
      this.#queue.close();
    }

    /**
     * @param {keyof OPTIONS} question
     * @param {Game} game
     * @param {object} fields
     * @param {Watch} options
     */
    async #about(question, game, fields, options = {}) {
      const unknown = Object.keys(options).find((name) => !OPTIONS[question].includes(name));
      if (unknown) throw refusal(`${question} has no option "${unknown}"; it has ${OPTIONS[question].join(", ")}`);
      const { signal, onProgress, ...terms } = options;
      const subject = typeof game === "string" ? { game } : { game: game?.name, rules: game?.rules };
      return this.ask(question, { ...subject, ...fields, ...terms }, { signal, onProgress });
    }
  };
}
