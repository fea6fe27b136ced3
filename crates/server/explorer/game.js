// One game against the table: whose turn it is, what was played, and the table's replies.

import { Failure, probe } from "./api.js";

/**
 * @import {Answer, Move} from "./api.js"
 * @import {Player, Setup} from "./address.js"
 * @typedef {{by: Player, from: Answer, move: Move}} Step
 */

/** Long enough to see your own move before the reply. */
const PAUSE_MS = 700;

/**
 * @param {Player} player
 * @returns {Player}
 */
export function other(player) {
  return player === "you" ? "table" : "you";
}

export class Game {
  /** @type {Step[]} */
  steps = [];
  /** @type {Answer | undefined} the position now */
  answer;
  /** @type {Failure | undefined} */
  failure;
  #waiting = false;
  #pending = new AbortController();
  #changed;

  /**
   * @param {Setup} setup
   * @param {() => void} changed
   */
  constructor(setup, changed) {
    this.setup = setup;
    this.#changed = changed;
  }

  get turn() {
    return this.steps.length % 2 === 0 ? this.setup.turn : other(this.setup.turn);
  }

  /** The position that the game began with. */
  get opening() {
    return (this.steps[0]?.from ?? this.answer)?.piles ?? [];
  }

  get over() {
    return this.answer?.moves?.length === 0;
  }

  /** Who wins from here under best play. */
  get winner() {
    return this.answer?.outcome === "win" ? this.turn : other(this.turn);
  }

  get canUndo() {
    return this.steps.some(({ by }) => by === "you");
  }

  /** @param {Player} player */
  purse(player) {
    return this.steps.reduce((sum, { by, move }) => sum + (by === player ? move.take : 0), 0);
  }

  /** Starts, or carries on after a failure. */
  resume() {
    this.#attempt(async (signal) => {
      this.answer ??= await probe(this.setup, this.setup.piles, signal);
    });
  }

  /** @param {Move} move one of `answer.moves` */
  play(move) {
    if (this.turn === "you" && !this.#waiting) this.#attempt((signal) => this.#make(move, signal));
  }

  /** Takes back your last move, and the reply to it. */
  undo() {
    if (this.canUndo) this.#rewind(this.steps.findLastIndex(({ by }) => by === "you"));
  }

  restart() {
    this.#rewind(0);
  }

  /** Drops any reply that is on its way. */
  stop() {
    this.#pending.abort();
  }

  /** @param {number} kept */
  #rewind(kept) {
    this.answer = this.steps.splice(kept)[0]?.from ?? this.answer;
    this.resume();
  }

  /**
   * @param {Move} move
   * @param {AbortSignal} signal
   */
  async #make(move, signal) {
    const from = this.answer;
    if (!from) return;
    this.answer = await probe(this.setup, move.to.join(",") || "0", signal);
    this.steps.push({ by: this.turn, from, move });
  }

  /**
   * Does `action`, and then lets the table move if that is its turn.
   * @param {(signal: AbortSignal) => Promise<void>} action
   */
  async #attempt(action) {
    this.stop();
    const { signal } = (this.#pending = new AbortController());
    this.failure = undefined;
    this.#waiting = true;
    try {
      await action(signal);
      const best = this.answer?.moves?.[0];
      if (this.turn === "table" && best) {
        this.#changed();
        const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
        await new Promise((resolve) => setTimeout(resolve, calm ? 0 : PAUSE_MS));
        await this.#make(best, signal);
      }
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Failure)) throw error;
      this.failure = error;
    }
    this.#waiting = false;
    this.#changed();
  }
}
