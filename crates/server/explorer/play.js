// The page of a game: its controls, and keeping the panels and the address up to date.

import { addressOf, checkSetup, openingAt } from "./address.js";
import * as api from "./api.js";
import { showBoard } from "./board/board.js";
import { notify, part, reveal } from "./dom.js";
import { SetupForm } from "./form.js";
import { Game } from "./game.js";
import { showAbout } from "./panels/about.js";
import { showEnding } from "./panels/ending.js";
import { showFailure } from "./panels/failure.js";
import { MapPanel } from "./panels/map.js";
import { showMoves } from "./panels/moves.js";
import { showPlayers, showVerdict } from "./panels/status.js";
import { TheoremPanel } from "./panels/theorem.js";
import { TablePicker } from "./picker.js";
import { describeExtent, describeKind, holds, isOf, queryOf, servedPlay } from "./tables.js";
import { describeGoal } from "./words.js";

/**
 * @import {Setup} from "./address.js"
 * @import {Catalogue, Failure, Table} from "./api.js"
 * @import {Offer} from "./panels/failure.js"
 * @typedef {object} Candidate a game to open
 * @property {Setup} setup
 * @property {Table} [table] one that must hold the opening
 * @property {string} [seed] for an opening that is left to chance
 * @property {string} [notice] what to say if this game is the one that opens
 */

export class PlayPage {
  #form = new SetupForm();
  #picker = new TablePicker((table) => this.#change(table));
  #map = new MapPanel((setup) => this.#open([{ setup: { ...setup, values: this.#form.values } }]));
  #theorem = new TheoremPanel();
  #opening = new api.Errand();
  /** @type {Catalogue} */
  #catalogue = { games: [], tables: [] };
  /** @type {Game | undefined} */
  #game;

  constructor() {
    part("starter").onchange = () => {
      if (this.#isUnderWay) notify("This applies when you start again.", part("setup-actions"));
      else this.#restart();
    };
    part("opponent").onchange = () => {
      if (!this.#game || !this.#isUnderWay) return this.#restart();
      this.#game.stubborn = this.#form.stubborn;
      this.#game.resume();
    };
    part("side").onchange = part("convention").onchange = () => this.#setUp();
    part("values").onchange = () => this.#show();
    part("setup").onsubmit = (event) => {
      event.preventDefault();
      this.#setUp();
    };
    part("random").onclick = () => this.#form.ifSound(() => {
      const { table } = this.#picker;
      const seed = String(Math.floor(Math.random() * 1e9));
      this.#open([{ setup: { ...this.#form.setup, ...(table && queryOf(table)), ...openingAt() }, table, seed }]);
    });
    part("undo").onclick = () => this.#game?.undo();
    part("restart").onclick = () => this.#restart();
    part("share").onclick = () => share();
  }

  /**
   * Opens the game of an address.
   * @param {Setup} setup
   */
  follow(setup) {
    this.#leaveGame();
    this.#form.fillPlayers(setup);
    this.#open([{ setup }]);
  }

  close() {
    this.#opening.drop();
    this.#leaveGame();
    part("play").hidden = true;
  }

  #leaveGame() {
    this.#game?.stop();
    this.#game = undefined;
    this.#map.follow();
    this.#theorem.follow();
    notify("");
    part("game").hidden = true;
  }

  /** Whether a change of the players would spoil a game, and no other game has been typed. */
  get #isUnderWay() {
    return Boolean(this.#game?.youHaveMoved) && !this.#form.isEdited;
  }

  #setUp() {
    this.#form.ifSound(() => this.#open([{ setup: this.#form.setup }]));
  }

  /** Starts the game that the form states, which may have been typed since the present game began. */
  #restart() {
    if (!this.#game || this.#form.isEdited) return this.#setUp();
    notify("");
    this.#game.stubborn = this.#form.stubborn;
    this.#game.restart(this.#form.starter);
    reveal(part("felt"));
  }

  /**
   * A game from `table` with no moves yet, from the typed position or else from one that the table holds.
   * @param {Table} table
   * @returns {[Candidate, Candidate]}
   */
  #freshAt(table) {
    const setup = { ...this.#form.setup, ...queryOf(table) };
    const notice = "That table does not hold your position, so this is one that it does. Back returns to yours.";
    return [{ setup, table }, { setup: { ...setup, ...openingAt() }, table, notice: this.#game && notice }];
  }

  /**
   * Goes to another table, with as much of this game as it holds. Moves that were made under other rules are not
   * judged again: a new game starts where they left off.
   * @param {Table} table
   */
  #change(table) {
    const [game, [typed, sample]] = [this.#game, this.#freshAt(table)];
    if (!game || this.#form.isEdited) return this.#open([typed, sample]);
    const hasSameRules = isOf({ ...game.query, metric: undefined }, table);
    const why = hasSameRules ? "That table does not hold the whole game" : "The rules have changed";
    const goal = hasSameRules ? "" : ` ${describeGoal(table.play, api.listed(this.#catalogue, table)?.ends)}`;
    const notice = (/** @type {string} */ from) => `${why}, so this is a new game, from ${from}.${goal}`;
    const { turn, moves } = game.setup;
    const whole = { setup: { ...typed.setup, turn, moves }, table };
    const here = { ...typed.setup, ...openingAt(game.now), turn: game.turn };
    const rest = { setup: here, table, notice: notice("the same position") };
    const again = { ...typed, notice: notice("the same opening") };
    this.#open([...(hasSameRules ? [whole] : []), ...(game.over ? [] : [rest]), again, sample]);
  }

  /**
   * Opens the first of the games that can be opened. Until one opens, the present game stays.
   * @param {Candidate[]} candidates
   */
  #open(candidates) {
    const work = async (/** @type {AbortSignal} */ signal) => {
      if (!api.solves) this.#picker.list((this.#catalogue = await api.catalogue(signal)));
      for (const candidate of candidates) {
        try {
          return this.#adopt(await open(candidate, this.#catalogue, signal), candidate);
        } catch (error) {
          if (!(error instanceof api.Failure) || error.isPassing || candidate === candidates.at(-1)) throw error;
        }
      }
    };
    part("play").ariaBusy = "true";
    this.#opening.run(work, (failure) => (failure ? this.#refuse(failure, candidates) : (part("play").ariaBusy = "false")));
  }

  /**
   * @param {Game} game
   * @param {Candidate} candidate
   */
  #adopt(game, { setup, table, notice = "" }) {
    const replaces = !part("play").hidden && (this.#game !== undefined || !part("failure").hidden);
    // Back returns to the game before.
    if (this.#game) history.pushState(null, "");
    this.#game?.stop();
    this.#game = game;
    // A typed position goes to any table that the address allows.
    const open = api.solves ? {} : { play: setup.play, metric: setup.metric };
    this.#form.fill({ ...game.setup, ...open, values: setup.values }, game.about);
    this.#picker.follow(game.query, game.opening, table);
    showAbout(game.query, game.about, game.hasForfeit);
    this.#map.follow(game);
    this.#theorem.follow(game, this.#picker.table);
    part("play").hidden = part("game").hidden = part("random").hidden = false;
    game.changed = () => this.#show();
    game.resume();
    if (replaces) reveal(part("felt"));
    notify(game.cutShort || notice);
  }

  /**
   * @param {Failure} failure
   * @param {Candidate[]} candidates
   */
  #refuse(failure, candidates) {
    const [{ setup }] = candidates;
    let about = api.listed(this.#catalogue, setup);
    // With no game to keep, the form shows what was asked for, so that it can be put right.
    const describe = async (/** @type {AbortSignal} */ signal) => {
      if (!this.#game && api.solves && failure.code !== "no_reply") {
        if (failure.lacksGame) this.#catalogue = await api.catalogue(signal);
        about = await api.about({ ...setup, set: undefined, play: undefined, metric: undefined }, signal);
      }
    };
    this.#opening.run(describe, () => {
      if (!this.#game) {
        this.#form.fill(setup, about);
        showAbout(setup, about, false);
        part("random").hidden = !api.solves;
      }
      this.#picker.follow(this.#game?.query ?? setup, this.#game?.opening);
      part("play").hidden = false;
      const trouble = { failure, retry: () => this.#open(candidates), look: about?.look, ...this.#offers(failure, setup) };
      showFailure(trouble, part("setup"));
      part("play").ariaBusy = "false";
    });
  }

  /**
   * The tables of the game that was asked for. If there is no such game, the games that there are.
   * @param {Failure} failure
   * @param {Setup} setup
   * @returns {{offers: Offer[], invitation: string}}
   */
  #offers(failure, setup) {
    const { games, tables } = this.#catalogue;
    const namesakes = tables.filter(({ game }) => game.toLowerCase() === setup.game?.toLowerCase());
    if (namesakes.length === 0) {
      const served = new Set(tables.map((table) => api.listed(this.#catalogue, table)));
      const terms = { ...openingAt(), turn: setup.turn, stubborn: setup.stubborn, values: setup.values, moves: [] };
      const offers = games.filter((about) => api.solves || served.has(about)).map(({ game, game_id, title }) => {
        return { words: title, open: () => this.#open([{ setup: { game, game_id, ...terms } }]) };
      });
      return { offers, invitation: "Choose one of the games that are here:" };
    }
    const offers = namesakes.map((table) => {
      const about = api.listed(this.#catalogue, table);
      const words = `${describeExtent(table, about?.look)} (${describeKind(table)})`;
      const open = () => {
        const [typed, sample] = this.#freshAt(table);
        this.#open([...(failure.lacksGame ? [typed] : []), { ...sample, notice: undefined }]);
      };
      return { words: failure.lacksGame || about?.needs_id ? `${about?.title ?? table.game}: ${words}` : words, open };
    });
    return { offers, invitation: failure.lacksGame ? "Choose the table that you mean:" : "Or play from a table that is here:" };
  }

  #show() {
    const game = this.#game;
    if (!game) return;
    const view = { game, look: game.about.look, values: this.#form.values };
    part("felt").classList.toggle("over", game.over);
    showMoves(view, showBoard(view));
    showPlayers(view);
    showVerdict(view);
    showEnding(view, (players) => {
      game.stubborn = players.stubborn;
      this.#form.fillPlayers(players);
      game.restart(players.turn);
    });
    this.#map.mark();
    showFailure(game.failure && { failure: game.failure, retry: () => game.resume() }, part("game"));
    // Unlike `disabled`, this leaves the focus on the button.
    part("undo").ariaDisabled = String(!game.youHaveMoved);
    part("game").dataset.turn = game.over ? "nobody" : game.busy ? "table" : game.turn;
    const address = new URL(addressOf({ ...game.setup, values: view.values }), location.href.replace(/[?#].*/s, "")).href;
    if (address !== location.href) history.replaceState(null, "", address);
  }
}

/**
 * @param {Candidate} candidate
 * @param {Catalogue} catalogue
 * @param {AbortSignal} signal
 */
async function open({ setup, table, seed }, catalogue, signal) {
  checkSetup(setup);
  if (setup.piles.trim() === "") {
    setup = { ...setup, play: setup.play ?? servedPlay(catalogue, setup) };
    const chosen = openingAt(await api.opening(setup, { table: table?.file, seed }, signal));
    // The solver's opening has the state that the rules give it. A table may hold no other state than its own.
    setup = api.solves ? { ...setup, piles: chosen.piles } : { ...setup, ...chosen };
  }
  const game = await Game.open(setup, signal);
  if (table && !holds(table, game.opening)) {
    throw new api.Failure({ error: "That table does not hold this position.", code: "outside_table" });
  }
  return game;
}

/** Copies the address. A page that is not served securely has no clipboard, so there the address is shown. */
async function share() {
  const place = part("controls");
  try {
    await navigator.clipboard.writeText(location.href);
    notify("The link is copied. It holds the rules and the game so far.", place);
  } catch {
    notify(`Send this link: ${location.href}`, place);
  }
}
