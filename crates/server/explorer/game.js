// One game against the back end: whose turn it is, what was played, and the opponent's replies.

import * as api from "./api.js";
import { choicesOf, keyOf, mirroredMerges, pilesOfKey } from "./choices.js";
import { lanesAfter, lanesOf } from "./lanes.js";

/**
 * @import {About, Answer, Failure, Move, Outcome, Query} from "./api.js"
 * @import {Player, Setup} from "./address.js"
 * @import {Choice} from "./choices.js"
 * @import {Lanes} from "./lanes.js"
 * @typedef {Answer & {lanes: Lanes, scores: Record<Player, bigint>, mover: Player}} Stage a position in a game
 *
 * @typedef {object} Step
 * @property {Player} by
 * @property {Stage} from
 * @property {Choice} choice
 * @property {string} token the choice in an address: its place among all choices, or else the position that it leaves
 */

/** Long enough to see your own move before the reply. */
const PAUSE_MS = 700;
/** An address is replayed for so many moves, and until their lists of moves hold so many piles. */
const MOST_REPLAYED = { moves: 2000, piles: 20_000_000 };
/** A drawn game ends when a position has come up so many times. */
const REPETITIONS = 3;

/**
 * @param {Player} player
 * @returns {Player}
 */
export function other(player) {
  return player === "you" ? "table" : "you";
}

/**
 * What `value`, of the position or of one of its moves, means for the mover. The points so far count too.
 * @param {Stage} stage
 * @param {api.Value} value
 * @returns {Outcome | undefined}
 */
export function outcomeAt({ scores, mover }, { outcome, lead }) {
  if (lead === undefined) return outcome;
  const final = scores[mover] - scores[other(mover)] + BigInt(lead);
  return final > 0 ? "win" : final < 0 ? "loss" : "draw";
}

/**
 * Who wins from `stage` under best play; nobody, in a draw.
 * @param {Stage} stage
 */
export function winnerAt(stage) {
  const outcome = outcomeAt(stage, stage);
  return outcome === "draw" ? undefined : outcome === "win" ? stage.mover : other(stage.mover);
}

export class Game {
  /** @type {Step[]} */
  steps = [];
  /** @type {Choice[]} those of the position now */
  choices = [];
  /** @type {Failure | undefined} */
  failure;
  /** Whether a move, yours or the opponent's, is on its way. */
  busy = false;
  /** Why the moves of the address were not all replayed, if they were not. */
  cutShort = "";
  changed = () => {};
  /** @type {Choice | undefined} your move, until the back end has answered it */
  #intended;
  #errand = new api.Errand();
  #setup;

  /**
   * @param {Setup} setup
   * @param {AbortSignal} signal
   */
  static async open(setup, signal) {
    const answer = await api.answer(setup, { piles: setup.piles, state: setup.state, turn: setup.side }, signal);
    const game = new Game(setup, await api.about({ ...setup, play: answer.play }, signal), answer);
    await game.#replay(setup.moves, signal);
    return game;
  }

  /**
   * @param {Setup} setup
   * @param {About} about
   * @param {Answer} answer
   */
  constructor(setup, about, answer) {
    this.#setup = setup;
    this.stubborn = setup.stubborn;
    // Pins never stand up again, so they cannot show a heap that grows.
    const grows = answer.moves?.some(({ add }) => add !== undefined);
    /** @type {About} */
    this.about = about.look === "pins" && grows ? { ...about, look: "matches" } : about;
    // Left open, the metric could change in mid-game, once a smaller table holds the position. So could
    // the rules, if a rule file were edited and its table made again.
    const served = api.solves ? {} : { game: about.game, game_id: setup.game_id ?? about.game_id, set: undefined };
    /** @type {Query} */
    this.query = { ...api.subjectOf(setup), ...served, play: answer.play, metric: answer.metric };
    /** @type {Stage} */
    this.opening = { ...answer, lanes: lanesOf(answer.piles), scores: { you: 0n, table: 0n }, mover: setup.turn };
    this.now = this.opening;
    this.#arrive(this.opening);
  }

  /** What an address needs to bring this game back. */
  get setup() {
    const { state, side } = this.#setup;
    const [piles, moves] = [api.spelled(this.opening.piles), this.steps.map(({ token }) => token)];
    return { ...this.query, piles, state, side, turn: this.opening.mover, stubborn: this.stubborn, moves };
  }

  get turn() {
    return this.now.mover;
  }

  /** How many times the position has come up, with the same player to move. */
  get occurrences() {
    const key = (/** @type {Stage} */ { piles, state }) => {
      const to = this.about.order.endsWith("heaps") ? piles.filter(Boolean).sort() : piles;
      return keyOf({ to, state });
    };
    const wanted = key(this.now);
    return 1 + this.steps.filter(({ by, from }) => by === this.turn && key(from) === wanted).length;
  }

  get isDrawnByRepetition() {
    return this.now.outcome === "draw" && this.now.lead === undefined && this.occurrences >= REPETITIONS;
  }

  get over() {
    return (this.now.moves?.length === 0 && this.now.all_moves) || this.isDrawnByRepetition;
  }

  get winner() {
    return winnerAt(this.now);
  }

  /** Whether the loser hands over half of the takings, as Waldo Nim's puzzle says and no other game does. */
  get hasForfeit() {
    return this.about.built_in && this.about.game === "waldo" && this.now.margin !== undefined;
  }

  get awaitsYou() {
    return this.turn === "you" && !this.busy && this.now.moves !== undefined && !this.over;
  }

  get youHaveMoved() {
    return this.steps.some(({ by }) => by === "you");
  }

  /**
   * The choices that leave the piles `to`, which need not be among those listed.
   * @param {string} to as typed
   * @param {AbortSignal} signal
   */
  async choicesTo(to, signal) {
    const { moves, certain } = await api.movesTo(this.query, this.now, to, signal);
    const choices = this.now.all_moves
      ? moves.flatMap((move) => this.#listed(move) ?? [])
      : choicesOf(this.about.look, this.now.piles, moves);
    return { choices: choices.sort((a, b) => keyOf(a.move).localeCompare(keyOf(b.move))), certain };
  }

  /** @param {Choice} choice */
  play(choice) {
    if (!this.awaitsYou || (this.now.all_moves && !this.choices.includes(choice))) return;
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
    this.#arrive(this.steps.splice(kept)[0]?.from ?? this.now);
    this.resume();
  }

  /** @param {Player} starter */
  restart(starter) {
    this.steps = [];
    this.opening = { ...this.opening, mover: starter };
    this.#arrive(this.opening);
    this.resume();
  }

  /** Starts, or carries on after a failure: makes your move if one waits, and then the opponent's. */
  resume() {
    this.failure = undefined;
    this.busy = this.#intended !== undefined || this.#awaitsOpponent;
    this.changed();
    if (!this.busy) return this.stop();
    const work = async (/** @type {AbortSignal} */ signal) => {
      if (this.#intended) await this.#make(this.#intended, signal);
      if (!this.#awaitsOpponent) return;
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

  get #awaitsOpponent() {
    return this.turn === "table" && this.choices.length > 0 && !this.over;
  }

  /**
   * Plays the moves of an address, up to the first that there is not.
   * @param {string[]} tokens
   * @param {AbortSignal} signal
   */
  async #replay(tokens, signal) {
    let piles = 0;
    for (const token of tokens) {
      piles += this.choices.length * this.now.piles.length;
      const isTooLong = this.steps.length >= MOST_REPLAYED.moves || piles > MOST_REPLAYED.piles;
      const choice = isTooLong || this.over ? undefined : await this.#named(token, signal);
      if (!choice) {
        const why = isTooLong ? "is past what the page replays" : "is no move of this game";
        this.cutShort = `Move ${this.steps.length + 1} of the address ${why}, so the game stops before it.`;
        return;
      }
      await this.#make(choice, signal);
    }
  }

  /**
   * @param {string} token
   * @param {AbortSignal} signal
   */
  async #named(token, signal) {
    if (/^\d+$/.test(token)) return this.now.all_moves ? this.choices[Number(token)] : undefined;
    if (!/^t[\d_]*(\*[-\d_]+)?$/.test(token)) return undefined;
    const isNamed = (/** @type {Choice} */ { move }) => keyOf(move) === token;
    return this.choices.find(isNamed) ?? (await this.choicesTo(pilesOfKey(token), signal)).choices.find(isNamed);
  }

  /** @param {AbortSignal} signal */
  async #reply(signal) {
    const { now, choices } = this;
    const [best] = now.moves ?? [];
    const fights = this.stubborn && now.outcome === "loss" && now.remoteness === undefined && now.lead === undefined;
    const { to, state } = fights ? await api.longest(this.query, now, signal) : best;
    return (to && this.#listed(fights ? { to, state } : best)) ?? choices[0];
  }

  /**
   * The listed choice that leaves what `move` leaves.
   * @param {Pick<Move, "to" | "state" | "score">} move
   */
  #listed(move) {
    const sameBy = (/** @type {(move: Pick<Move, "to" | "state">) => string} */ key) => {
      const wanted = key(move);
      return this.choices.find((choice) => choice.move.score === move.score && key(choice.move) === wanted);
    };
    // Among pins, the choice that was kept may have the same parts in another order.
    return sameBy(keyOf) ?? sameBy(({ to, state }) => keyOf({ to: to.toSorted(), state }));
  }

  /**
   * @param {Choice} choice
   * @param {AbortSignal} signal
   */
  async #make(choice, signal) {
    const { move } = choice;
    const answer = await api.answer(this.query, api.typed({ ...move, piles: choice.isMirrored ? choice.after : move.to }), signal);
    const [from, by] = [this.now, this.turn];
    const step = { by, from, choice, token: from.all_moves ? String(this.choices.indexOf(choice)) : keyOf(move) };
    this.steps.push(step);
    const scores = { ...from.scores, [by]: from.scores[by] + BigInt(move.score ?? move.take) };
    this.#arrive({ ...answer, lanes: lanesAfter(step), scores, mover: other(by) });
  }

  /** @param {Stage} stage */
  #arrive(stage) {
    this.now = stage;
    const choices = choicesOf(this.about.look, stage.piles, stage.moves ?? []);
    const hasMirrors = stage.all_moves && this.about.look === "matches";
    this.choices = hasMirrors ? choices.concat(mirroredMerges(stage.piles, choices)) : choices;
    this.#intended = undefined;
  }
}
