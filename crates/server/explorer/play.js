// The page of a game: its controls, and keeping the panels and the address up to date.

import { addressOf, setupOf } from "./address.js";
import * as api from "./api.js";
import { Board } from "./board/board.js";
import { byId, make, part, reveal } from "./dom.js";
import { Game } from "./game.js";
import { showAbout } from "./panels/about.js";
import { showEnding } from "./panels/ending.js";
import { showFailure } from "./panels/failure.js";
import { showMoves } from "./panels/moves.js";
import { showPurses, showVerdict } from "./panels/status.js";
import { describeExtent, describeKind, isOf, sampleOf } from "./tables.js";

/**
 * @import {Setup} from "./address.js"
 * @import {Catalogue, Failure, Query, Table} from "./api.js"
 * @typedef {{setup: Setup, notice?: string}} Candidate a game to open, and what to say if it is this one
 */

export class PlayPage {
  #choice = byId("table", HTMLSelectElement);
  #position = byId("position", HTMLInputElement);
  #starter = byId("starter", HTMLSelectElement);
  #opponent = byId("opponent", HTMLSelectElement);
  #values = byId("values", HTMLInputElement);
  #opening = new api.Errand();
  /** @type {Catalogue} */
  #catalogue = { tables: [], byName: new Map(), byId: new Map() };
  /** @type {Game | undefined} */
  #game;
  /** @type {Query} what a typed position is asked of */
  #query;

  /** @param {Setup} setup */
  constructor(setup) {
    this.#query = setup;
    this.#choice.onchange = () => this.#change(this.#catalogue.tables[this.#choice.selectedIndex]);
    this.#starter.onchange = () => {
      if (this.#game?.youHaveMoved) part("notice").textContent = "This applies when you start again.";
      else this.#restart();
    };
    this.#opponent.onchange = () => {
      if (this.#game) this.#game.stubborn = this.#opponent.value === "stubborn";
      if (this.#game?.youHaveMoved) this.#game.resume();
      else this.#restart();
    };
    this.#values.onchange = () => this.#show();
    part("setup").onsubmit = (event) => {
      event.preventDefault();
      this.#open([{ setup: this.#fresh(this.#query, this.#position.value) }]);
    };
    part("random").onclick = () => {
      const table = this.#catalogue.tables[this.#choice.selectedIndex];
      if (table) this.#open([{ setup: this.#sample(table, Math.random) }]);
    };
    part("undo").onclick = () => this.#game?.undo();
    part("restart").onclick = () => this.#restart();
    window.onpopstate = () => this.#follow(setupOf(location.search) ?? setup);
    this.#follow(setup);
  }

  /**
   * Opens the game of an address.
   * @param {Setup} setup
   */
  #follow(setup) {
    this.#game?.stop();
    this.#game = undefined;
    this.#fill(setup);
    part("game").hidden = true;
    this.#open([{ setup }]);
  }

  /**
   * A game with no moves yet, on the terms that the controls show.
   * @param {Query} query
   * @param {string} piles
   * @returns {Setup}
   */
  #fresh({ game, game_id, play, metric }, piles) {
    const turn = this.#starter.value === "table" ? "table" : "you";
    const stubborn = this.#opponent.value === "stubborn";
    return { game, game_id, play, metric, piles, turn, stubborn, values: this.#values.checked, moves: [] };
  }

  /**
   * @param {Table} table
   * @param {() => number} [chance]
   */
  #sample(table, chance) {
    return this.#fresh(table, sampleOf(table, api.aboutOf(this.#catalogue, table).look, chance));
  }

  /**
   * Goes to another table, with as much of this game as it holds.
   * @param {Table} table
   */
  #change(table) {
    const [game, typed] = [this.#game, this.#fresh(table, this.#position.value)];
    /** @type {Candidate[]} */
    const kept = [];
    if (game && typed.piles === game.opening.join(" ")) {
      const { turn, moves } = game.setup;
      if (isOf({ game: game.query.game, game_id: game.query.game_id }, table)) kept.push({ setup: { ...typed, turn, moves } });
      if (!game.over) kept.push({ setup: { ...typed, piles: api.spelled(game.answer.piles), turn: game.turn } });
    }
    const notice = "That table does not hold your position, so this is one that it does. Back returns to yours.";
    this.#open([...kept, { setup: typed }, { setup: this.#sample(table), notice }]);
  }

  #restart() {
    if (!this.#game) return;
    part("notice").textContent = "";
    this.#game.starter = this.#starter.value === "table" ? "table" : "you";
    this.#game.rewind(0);
  }

  /**
   * Opens the first game that a table holds. Until one opens, the present game stays.
   * @param {Candidate[]} candidates
   */
  #open(candidates) {
    const work = async (/** @type {AbortSignal} */ signal) => {
      this.#list(await api.catalogue(signal));
      for (const candidate of candidates) {
        try {
          return this.#adopt(await Game.open(candidate.setup, this.#catalogue, signal), candidate);
        } catch (error) {
          if (!(error instanceof api.Failure) || error.isPassing || candidate === candidates.at(-1)) throw error;
        }
      }
    };
    part("play").ariaBusy = "true";
    this.#opening.run(work, (failure) => {
      if (failure) this.#refuse(failure, candidates);
      part("play").ariaBusy = "false";
    });
  }

  /** @param {Catalogue} catalogue */
  #list(catalogue) {
    this.#catalogue = catalogue;
    const options = catalogue.tables.map((table) => {
      const { title, look } = api.aboutOf(catalogue, table);
      return make("option", {}, `${title}: ${describeKind(table)}; ${describeExtent(table, look)}`);
    });
    const picked = this.#choice.selectedIndex;
    this.#choice.replaceChildren(...options, make("option", { disabled: true, hidden: true }, "Choose a table"));
    this.#choice.selectedIndex = picked;
  }

  /**
   * Has the list name a table of this kind: the one picked, if it is, or else the largest.
   * @param {Query} query
   */
  #select(query) {
    const { tables } = this.#catalogue;
    const fit = tables.filter((table) => isOf(query, table));
    const table = fit.find((table) => table === tables[this.#choice.selectedIndex]) ?? fit.at(-1);
    this.#choice.selectedIndex = table ? tables.indexOf(table) : tables.length;
    part("random").hidden = !table;
    showAbout(query, this.#catalogue, table);
  }

  /** @param {Setup} setup */
  #fill(setup) {
    this.#query = setup;
    this.#position.value = setup.piles.replace(/(?<=\d),(?=\d)/g, " ");
    this.#starter.value = setup.turn;
    this.#opponent.value = setup.stubborn ? "stubborn" : "best";
    this.#values.checked = setup.values;
  }

  /**
   * @param {Game} game
   * @param {Candidate} candidate
   */
  #adopt(game, { setup, notice }) {
    const replaces = this.#game !== undefined;
    // Back returns to the game before.
    if (replaces) history.pushState(null, "");
    this.#game?.stop();
    this.#game = game;
    this.#fill({ ...game.setup, values: this.#values.checked });
    this.#query = { ...setup, game_id: game.query.game_id };
    this.#select(game.query);
    const cut = `Move ${game.steps.length + 1} of the address is no move of this game, so the game stops before it.`;
    part("notice").textContent = game.steps.length < setup.moves.length ? cut : (notice ?? "");
    part("play").hidden = part("game").hidden = false;
    game.changed = () => this.#show();
    game.resume();
    if (replaces) reveal(part(notice ? "notice" : "felt"));
  }

  /**
   * @param {Failure} failure
   * @param {Candidate[]} candidates
   */
  #refuse(failure, candidates) {
    const [{ setup }] = candidates;
    part("play").hidden = false;
    this.#select(this.#game?.query ?? setup);
    const { look } = api.aboutOf(this.#catalogue, setup);
    const served = this.#catalogue.tables.filter(({ game }) => game.toLowerCase() === setup.game.toLowerCase());
    const offers = served.map((table) => {
      const about = api.aboutOf(this.#catalogue, table);
      const words = `${describeExtent(table, about.look)} (${describeKind(table)})`;
      const typed = failure.lacksGame ? [{ setup: this.#fresh(table, setup.piles) }] : [];
      return {
        words: failure.lacksGame || about.needs_id ? `${about.title}: ${words}` : words,
        open: () => this.#open([...typed, { setup: this.#sample(table) }]),
      };
    });
    showFailure({ failure, retry: () => this.#open(candidates), offers, look }, part("setup"));
  }

  #show() {
    const game = this.#game;
    if (!game) return;
    const view = { game, look: game.about.look, values: this.#values.checked };
    part("felt").classList.toggle("over", game.over);
    showMoves(view, new Board(view));
    showPurses(view);
    showVerdict(view);
    showEnding(view, (terms) => {
      this.#fill({ ...game.setup, values: view.values, ...terms });
      game.stubborn = this.#opponent.value === "stubborn";
      this.#restart();
    });
    showFailure(game.failure && { failure: game.failure, retry: () => game.resume() }, part("game"));
    // Unlike `disabled`, this leaves the focus on the button.
    part("undo").ariaDisabled = String(!game.youHaveMoved);
    part("game").dataset.turn = game.over ? "nobody" : game.busy ? "table" : game.turn;
    history.replaceState(null, "", addressOf({ ...game.setup, values: view.values }));
  }
}
