// A map of the positions that are lost for the player to move, as one pile or two vary.

import * as api from "../api.js";
import { byId, make, part } from "../dom.js";
import { capitalised, counted, grouped, pileName } from "../words.js";

/**
 * @import {Setup} from "../address.js"
 * @import {Look, LossMap} from "../api.js"
 * @import {Game} from "../game.js"
 */

/** @type {Record<string, string | undefined>} the class of each letter of a map */
const KINDS = { L: "lost", W: "won", D: "drawn", "?": "open", " ": "none" };
/** @type {Record<string, string>} */
const MEANINGS = { lost: "The player to move loses", won: "wins", drawn: "draws", open: "not known" };
/** The sizes that a map shows of two piles, and of a single pile. */
const SIZES = { plane: [16, 32, 64], line: [50, 100, 300] };
/** The most piles that are offered as axes, and the most losses that are also written out. */
const MOST_AXES = 30;
const MOST_WRITTEN = 16;

/**
 * Every metric gives outcomes, so a map leaves the metric open.
 * @param {Game} game
 */
function anyMetric({ query }) {
  return { ...query, metric: undefined };
}

export class MapPanel {
  #errand = new api.Errand();
  #across = byId("across", HTMLSelectElement);
  #down = byId("down", HTMLSelectElement);
  #size = byId("map-size", HTMLSelectElement);
  /** @type {Game | undefined} */
  #game;
  /** @type {Map<string, HTMLElement>} the cell of each position */
  #cells = new Map();
  /** The map gives values away, so it is drawn once asked for, and then for each position of the same game. */
  #wantedFor = "";
  #chosen;

  /** @param {(setup: Omit<Setup, "values">) => void} chosen is given the game of a cell that is pointed at */
  constructor(chosen) {
    this.#chosen = chosen;
    part("draw-map").onclick = part("map-terms").onchange = () => this.#draw();
  }

  /** @param {Game} [game] */
  follow(game) {
    const before = this.#game?.opening.piles.length;
    this.#game = game;
    this.#errand.drop();
    this.#cells.clear();
    part("map").replaceChildren();
    part("map-panel").hidden = !game || game.opening.piles.length === 0;
    part("draw-map").hidden = false;
    part("map-terms").hidden = true;
    if (!game || part("map-panel").hidden) return;
    const isWanted = this.#wantedFor === JSON.stringify(anyMetric(game));
    if (!isWanted || before !== game.opening.piles.length) this.#offerTerms(game);
    if (isWanted) this.#draw();
  }

  /** Rings the present position, if the map has it. */
  mark() {
    part("map").querySelector(".here")?.classList.remove("here");
    if (this.#game) this.#cells.get(this.#game.now.piles.join())?.classList.add("here");
  }

  /** @param {Game} game */
  #offerTerms({ opening: { piles }, about: { look, order } }) {
    // In a row that never rises, the first piles cannot be made small.
    const axes = order === "row" ? [...piles.keys()].slice(-MOST_AXES) : [...piles.keys()].slice(0, MOST_AXES);
    const first = order === "row" ? Math.max(0, axes.length - 2) : 0;
    [this.#across, this.#down].forEach((select, axis) => {
      select.replaceChildren(...axes.map((pile) => make("option", { value: String(pile) }, capitalised(pileName(pile, look)))));
      select.selectedIndex = first + axis;
      if (select.parentElement) select.parentElement.hidden = piles.length < 3;
    });
    const sizes = piles.length > 1 ? SIZES.plane : SIZES.line;
    this.#size.replaceChildren(...sizes.map((size) => make("option", { value: String(size) }, `0 to ${size - 1}`)));
    this.#size.selectedIndex = 1;
  }

  #draw() {
    const game = this.#game;
    if (!game) return;
    this.#wantedFor = JSON.stringify(anyMetric(game));
    part("map-terms").hidden = false;
    part("draw-map").hidden = true;
    if (this.#down.value === this.#across.value) this.#down.selectedIndex = this.#across.selectedIndex === 0 ? 1 : 0;
    const { piles, state, side } = game.setup;
    const plane = { piles, state, turn: side, x: this.#across.value, y: this.#down.value || undefined, size: this.#size.value };
    const work = async (/** @type {AbortSignal} */ signal) => {
      this.#show(game, await api.lossMap(anyMetric(game), plane, signal, part("map-progress")));
    };
    this.#errand.run(work, (failure) => {
      if (!failure) return;
      this.#wantedFor = "";
      part("map").replaceChildren(make("p", { role: "status" }, failure.message));
      part("draw-map").hidden = false;
    });
  }

  /**
   * @param {Game} game
   * @param {LossMap} map
   */
  #show(game, { x, y, rows }) {
    const { look } = game.about;
    this.#cells.clear();
    /** @type {number[][]} */
    const losses = [];
    const cells = rows.flatMap((row, down) => [...row].map((letter, across) => {
      const piles = game.opening.piles.map((size, pile) => (pile === x ? across : pile === y ? down : size));
      const cell = make("span", { className: KINDS[letter] }, y === undefined ? String(across) : "");
      const onclick = () => this.#chosen({ ...game.setup, metric: undefined, piles: api.spelled(piles), moves: [] });
      if (letter !== " ") Object.assign(cell, { title: piles.slice(0, MOST_AXES).join(" "), onclick });
      if (letter === "L") losses.push(y === undefined ? [across] : [across, down]);
      this.#cells.set(piles.join(), cell);
      return cell;
    }));
    const className = y === undefined ? "cells strip" : "cells plane";
    const grid = make("div", { className, role: "img", ariaLabel: "The map of the losses" }, ...cells);
    grid.style.setProperty("--across", String(rows[0].length));
    const axes = y === undefined ? [] : [axis("across", x, rows[0].length, look), axis("down", y, rows.length, look)];
    const picture = axes.length > 0 ? make("div", { className: "plot" }, ...axes, grid) : grid;
    part("map").replaceChildren(picture, legend(cells), writtenOut(losses, game.opening.piles.length > 2));
    this.mark();
  }
}

/**
 * @param {"across" | "down"} direction
 * @param {number} pile
 * @param {number} size
 * @param {Look} look
 */
function axis(direction, pile, size, look) {
  const marks = ["0", capitalised(pileName(pile, look)), grouped(size - 1)];
  return make("div", { className: `axis ${direction}` }, ...marks.map((mark) => make("span", {}, mark)));
}

/** @param {HTMLElement[]} cells */
function legend(cells) {
  const kinds = Object.keys(MEANINGS).filter((kind) => kind === "lost" || cells.some(({ className }) => className === kind));
  const keys = kinds.map((kind) => make("span", {}, make("span", { className: kind }), MEANINGS[kind]));
  return make("p", { className: "legend" }, ...keys);
}

/**
 * @param {number[][]} losses
 * @param {boolean} hasOtherPiles
 */
function writtenOut(losses, hasOtherPiles) {
  const first = losses.slice(0, MOST_WRITTEN).map((piles) => piles.join(" ")).join(", ");
  const list = `${counted(losses.length, "loss", "losses")}${first && `: ${first}`}${losses.length > MOST_WRITTEN ? ", …" : "."}`;
  return make("p", { className: "losses" }, list, hasOtherPiles ? " The other piles are as in the opening." : "");
}
