// The page of a game: its controls, and keeping the panels and the address up to date.

import { addressOf, sampleOf, setupOf } from "./address.js";
import { metricOf } from "./api.js";
import { Board } from "./board.js";
import { byId, make, part } from "./dom.js";
import { Game } from "./game.js";
import { showEnding, showFailure, showMoves, showPurses, showVerdict } from "./panels.js";
import { lookOf } from "./piles.js";
import { describeBox, describeKind, titleOf } from "./words.js";

/**
 * @import {Setup} from "./address.js"
 * @import {Answer, Table} from "./api.js"
 */

export class PlayPage {
  #choice = byId("table", HTMLSelectElement);
  #position = byId("position", HTMLInputElement);
  #starter = byId("starter", HTMLSelectElement);
  #values = byId("values", HTMLInputElement);
  #tables;
  #rules;
  #game;

  /**
   * @param {Setup} setup
   * @param {Table[]} tables
   * @param {Map<string, string>} rules
   */
  constructor(setup, tables, rules) {
    this.#tables = tables;
    this.#rules = rules;
    this.#game = this.#begin(setup);
    const options = tables.map((table) => `${table.game} ${describeBox(table)}, ${describeKind(table)}`);
    this.#choice.append(...options.map((text) => make("option", {}, text)));
    this.#choice.append(make("option", { disabled: true, hidden: true, selected: true }, "Choose a table"));
    this.#choice.onchange = () => this.#go(sampleOf(tables[this.#choice.selectedIndex]));
    this.#starter.onchange = () => byId("setup", HTMLFormElement).requestSubmit();
    this.#values.onchange = () => this.#show();
    part("setup").onsubmit = (event) => {
      event.preventDefault();
      this.#go({ ...this.#game.setup, piles: this.#position.value });
    };
    part("undo").onclick = () => this.#game.undo();
    part("restart").onclick = () => this.#game.restart();
    window.onpopstate = () => this.#replace(setupOf(location.search) ?? setup);
  }

  /**
   * Starts a game that the browser's Back button leaves again.
   * @param {Setup} wanted
   */
  #go(wanted) {
    /** @type {Setup} */
    const setup = { ...wanted, turn: this.#starter.value === "table" ? "table" : "you", values: this.#values.checked };
    history.pushState(null, "", addressOf(setup));
    this.#replace(setup);
    part("play").scrollIntoView({ block: "nearest" });
  }

  /** @param {Setup} setup */
  #replace(setup) {
    this.#game.stop();
    this.#game = this.#begin(setup);
  }

  /** @param {Setup} setup */
  #begin(setup) {
    this.#position.value = setup.piles.replace(/(?<=\d),(?=\d)/g, " ");
    this.#starter.value = setup.turn;
    this.#values.checked = setup.values;
    part("play").ariaBusy = "true";
    const game = new Game(setup, () => this.#show());
    game.resume();
    return game;
  }

  /**
   * The table that is being played: the one picked, if it could have given `answer`.
   * @param {Answer} answer
   */
  #tableOf(answer) {
    const opening = this.#game.opening.filter((size) => size > 0);
    const fits = (/** @type {Table | undefined} */ table) =>
      table?.game === answer.game &&
      table.play === answer.play &&
      table.metric === metricOf(answer) &&
      opening.length <= table.piles &&
      opening.every((size) => size <= table.height);
    return [this.#tables[this.#choice.selectedIndex], ...this.#tables].find(fits);
  }

  #show() {
    const game = this.#game;
    const { answer, setup } = game;
    const name = answer?.game ?? setup.game;
    Object.assign(part("play"), { hidden: false, ariaBusy: "false" });
    part("game").hidden = !answer;
    part("title").textContent = titleOf(name);
    part("rules").textContent = this.#rulesOf(name, answer);
    document.title = `${titleOf(name)} · heapbase`;
    showFailure(game.failure, () => (answer ? game.resume() : location.reload()));
    const table = answer && this.#tableOf(answer);
    this.#choice.selectedIndex = table ? this.#tables.indexOf(table) : this.#tables.length;
    if (!answer) return;

    const values = this.#values.checked;
    const view = { game, answer, values, look: lookOf(name, table?.order), builtIn: table?.built_in ?? true };
    showMoves(view, new Board(game, view.look, values));
    showPurses(view);
    showVerdict(view);
    showEnding(view);
    // Unlike `disabled`, this leaves the focus on the button.
    part("undo").ariaDisabled = String(!game.canUndo);
    part("game").dataset.turn = game.over ? "nobody" : game.turn;
    const piles = answer.piles.join(",") || "0";
    history.replaceState(null, "", addressOf({ ...setup, piles, turn: game.turn, values }));
  }

  /**
   * @param {string} game
   * @param {Answer | undefined} answer
   */
  #rulesOf(game, answer) {
    const [name, parameters] = game.split(":");
    const rules = this.#rules.get(name) ?? "";
    const filled = rules.replace(/\bK\b/, () => parameters ?? "K");
    if (!answer) return filled;
    const stake = answer.margin === undefined ? "" : " The loser hands the winner half of all they picked up.";
    return `${filled} Whoever moves last ${answer.play === "misere" ? "loses" : "wins"}.${stake}`;
  }
}
