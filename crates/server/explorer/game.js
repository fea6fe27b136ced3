// One game against the table: whose turn it is, what was played, and the table's replies.

import { Errand, aboutOf, longest, metricOf, probe, spelled } from "./api.js";
import { choicesOf } from "./choices.js";

/**
 * @import {Answer, Catalogue, Failure} from "./api.js"
 * @import {Player, Setup} from "./address.js"
 * @import {Choice} from "./choices.js"
 * @typedef {{by: Player, from: Answer, choice: Choice, place: number}} Step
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
  /** @type {Choice[]} those of the position now */
  choices = [];
  /** @type {Failure | undefined} */
  failure;
  /** Whether a move, yours or the table's, is on its way. */
  busy = false;
  changed = () => {};
  /** @type {Choice | undefined} your move, until the server has answered it */
  #intended;
  #errand = new Errand();

  /**
   * Plays the setup's moves again, up to the first that there is not.
   * @param {Setup} setup
   * @param {Catalogue} catalogue
   * @param {AbortSignal} signal
   */
  static async open(setup, catalogue, signal) {
    const game = new Game(setup, catalogue, await probe(setup, setup.piles, signal));
    for (const place of setup.moves) {
      if (!game.choices[place]) break;
      await game.#make(game.choices[place], signal);
    }
    return game;
  }

  /**
   * @param {Setup} setup
   * @param {Catalogue} catalogue
   * @param {Answer} answer
   */
  constructor({ game_id, turn, stubborn }, catalogue, answer) {
    this.starter = turn;
    this.stubborn = stubborn;
    this.about = aboutOf(catalogue, { game: answer.game, game_id });
    this.opening = answer.piles;
    // Left open, the metric could change in mid-game, once a smaller table holds the position. So could
    // the rules, if a rule file were edited and its table made again.
    this.query = { game: answer.game, game_id: game_id ?? this.about.game_id, play: answer.play, metric: metricOf(answer) };
    this.answer = answer;
    this.#arrive(answer);
  }

  /** What an address needs to bring this game back. */
  get setup() {
    const moves = this.steps.map(({ place }) => place);
    return { ...this.query, piles: spelled(this.opening), turn: this.starter, stubborn: this.stubborn, moves };
  }

  get turn() {
    return this.steps.length % 2 === 0 ? this.starter : other(this.starter);
  }

  get over() {
    return this.answer.moves?.length === 0;
  }

  /** Who wins from here under best play. */
  get winner() {
    return this.answer.outcome === "win" ? this.turn : other(this.turn);
  }

  get awaitsYou() {
    return this.turn === "you" && !this.busy && this.choices.length > 0;
  }

  get youHaveMoved() {
    return this.steps.some(({ by }) => by === "you");
  }

  /** @param {Player} player */
  purse(player) {
    return this.steps.reduce((sum, { by, choice }) => sum + (by === player ? choice.move.take : 0), 0);
  }

  /** @param {Choice} choice */
  play(choice) {
    if (!this.awaitsYou || !this.choices.includes(choice)) return;
    this.#intended = choice;
    this.resume();
  }

  /** Takes back your last move, and the reply to it. */
  undo() {
    if (this.#intended) this.rewind(this.steps.length);
    else if (this.youHaveMoved) this.rewind(this.steps.findLastIndex(({ by }) => by === "you"));
  }

  /** @param {number} kept how many steps stay */
  rewind(kept) {
    this.#arrive(this.steps.splice(kept)[0]?.from ?? this.answer);
    this.resume();
  }

  /** Starts, or carries on after a failure: makes your move if one waits, and then the table's. */
  resume() {
    this.failure = undefined;
    this.busy = this.#intended !== undefined || this.#awaitsTable;
    this.changed();
    if (!this.busy) return this.stop();
    const work = async (/** @type {AbortSignal} */ signal) => {
      if (this.#intended) await this.#make(this.#intended, signal);
      if (!this.#awaitsTable) return;
      this.changed();
      const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      const [reply] = await Promise.all([this.#reply(signal), pause]);
      await this.#make(reply, signal);
    };
    this.#errand.run(work, (failure) => {
      Object.assign(this, { failure, busy: false });
      this.changed();
    });
  }

  /** Drops any reply that is on its way. */
  stop() {
    this.#errand.drop();
  }

  get #awaitsTable() {
    return this.turn === "table" && this.choices.length > 0;
  }

  /** @param {AbortSignal} signal */
  async #reply(signal) {
    const { answer, choices } = this;
    const fights = this.stubborn && answer.outcome === "loss" && answer.remoteness === undefined;
    const to = fights ? await longest(this.query, answer.piles, signal) : answer.moves?.[0].to;
    if (!to) return choices[0];
    // Among pins, the choice that was kept may have the same parts in another order.
    const key = (/** @type {number[]} */ piles) => String(this.about.look === "pins" ? piles.toSorted() : piles);
    const wanted = key(to);
    return choices.find(({ move }) => key(move.to) === wanted) ?? choices[0];
  }

  /**
   * @param {Choice} choice
   * @param {AbortSignal} signal
   */
  async #make(choice, signal) {
    const answer = await probe(this.query, spelled(choice.move.to), signal);
    this.steps.push({ by: this.turn, from: this.answer, choice, place: this.choices.indexOf(choice) });
    this.#arrive(answer);
  }

  /** @param {Answer} answer */
  #arrive(answer) {
    this.answer = answer;
    this.choices = choicesOf(this.about.look, answer.piles, answer.moves ?? []);
    this.#intended = undefined;
  }
}
