// The position that you point at: by mouse, by touch or by keyboard.

import { byId, enter, isEcho, part, refill } from "../dom.js";
import { describeCuts, describeMove, describeValue } from "../words.js";
import { drawChart, needsChart } from "./chart.js";
import { Fields } from "./fields.js";
import { drawPiles } from "./piles.js";
import { drawPins } from "./pins.js";
import { Bowling, Cutting, adding, isSame } from "./pointing.js";

/**
 * @import {Look} from "../api.js"
 * @import {Choice} from "../choices.js"
 * @import {Game} from "../game.js"
 * @import {Drawing} from "./drawing.js"
 * @import {Pointing, Spot} from "./pointing.js"
 * @typedef {{game: Game, look: Look, values: boolean}} View
 */

/** @type {Record<string, Record<string, [number, number] | undefined>>} each arrow's step in pile and level */
const ARROWS = {
  standing: { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] },
  lying: { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowRight: [0, 1], ArrowLeft: [0, -1] },
};

/** The board of one position. */
export class Board {
  /** @type {Spot[]} what has been pointed at, and waits for Take */
  #marks = [];
  /** Which of the moves that take the same counters is meant. */
  #way = 0;
  #touched = false;
  #charted;
  #view;
  #piles;
  /** @type {Pointing} */
  #pointing;
  #fields;
  #drawing;

  /** @param {View} view */
  constructor(view) {
    const { game, look } = (this.#view = view);
    const piles = (this.#piles = game.answer.piles);
    this.#charted = needsChart(look, piles);
    this.#pointing = new (look === "pins" ? Bowling : Cutting)(piles, game.awaitsYou ? game.choices : []);
    this.#fields = new Fields(look, piles, (pile, spot) => {
      const others = this.#marks.filter((mark) => this.#pointing.compound && mark.pile !== (pile ?? mark.pile));
      this.#mark(spot ? [...others, spot] : others, true);
    });
    this.#drawing = this.#draw();
    this.#listen();
    const { spots } = this.#drawing;
    for (const spot of spots) if (spot.element) spot.element.ariaLabel = this.#name(spot);
    const first = spots.findLast(({ pile }) => look === "bills" || pile === spots[0].pile);
    if (first) this.#cursorTo(first);
    refill(part("board"), this.#drawing.element);
    this.#mark([]);
  }

  /** @returns {Drawing} */
  #draw() {
    const { game, look } = this.#view;
    const piles = this.#piles;
    const allows = (/** @type {Spot} */ spot) => this.#pointing.allows(spot);
    const ifYours = (/** @type {Node[]} */ fields) => (game.awaitsYou ? fields : []);
    if (look === "pins") {
      return drawPins(piles, game.opening, game.steps, allows, (pile) => ifYours(this.#fields.span(pile)));
    }
    if (this.#charted) {
      const cuts = game.choices.map(({ move }) => {
        const pile = piles.findIndex((size, pile) => size !== move.to[pile]);
        return { pile, level: move.to[pile] ?? 0 };
      });
      const spots = cuts.filter(allows).sort((a, b) => a.pile - b.pile || a.level - b.level);
      return drawChart(look, piles, game.opening, spots, ifYours(this.#fields.cell()));
    }
    const frame = game.steps.map(({ from }) => from.piles).find((was) => !needsChart(look, was)) ?? piles;
    return drawPiles(look, piles, frame, allows, game.steps.slice(-2), (pile) => ifYours(this.#fields.amount(pile)));
  }

  #listen() {
    const { element, spotAt } = this.#drawing;
    element.addEventListener("pointerdown", (event) => (this.#touched = event.pointerType !== "mouse"));
    element.addEventListener("pointermove", (event) => event.pointerType === "mouse" && this.#hover(spotAt(event)));
    element.addEventListener("pointerleave", () => this.preview());
    element.addEventListener("focusin", (event) => element.querySelector(":focus-visible") && this.#hover(spotAt(event)));
    element.addEventListener("focusout", () => this.preview());
    element.onkeydown = (event) => this.#press(event);
    element.onclick = (event) => this.#click(event);
    part("take").onclick = () => this.#take();
    part("clear").onclick = () => this.#mark([]);
    part("other").onclick = () => {
      this.#way++;
      this.preview();
    };
  }

  /** @returns {Choice | undefined} */
  get #marked() {
    const ways = this.#pointing.meant(this.#marks);
    return ways[this.#way % ways.length];
  }

  /**
   * Lights up what `choice` takes; with none, what is marked.
   * @param {Choice} [choice]
   */
  preview(choice = this.#marked) {
    // Events still reach a board that is being replaced, and the hint is no longer its own.
    if (!this.#drawing.element.isConnected) return;
    const { game, look, values } = this.#view;
    this.#drawing.light(choice);
    const value = choice && values ? `: ${describeValue(choice.move, look, game.query.play)}` : "";
    part("hint").textContent = choice ? describeMove(this.#piles, choice, look) + value : this.#advice();
  }

  #advice() {
    const { game, look } = this.#view;
    if (game.choices.length === 0 || (game.failure && !game.awaitsYou)) return "";
    if (!game.awaitsYou) return game.turn === "table" ? "The table is moving…" : "…";
    if (this.#marks.length > 0) {
      if (look === "pins" || this.#charted) return "No move does that.";
      const cuts = this.#marks.map(({ pile, level }) => ({ pile, take: this.#piles[pile] - level }));
      return `No move takes ${describeCuts(cuts.sort((a, b) => a.pile - b.pile), look)}.`;
    }
    const levels = this.#drawing.spots.map(({ level }) => level);
    const splits = !levels.every(Number.isInteger);
    if (splits && !levels.some(Number.isInteger)) return "Your move. Point between two pins to split their row.";
    if (levels.length === 0) return "Your move. Type it, or choose it from the list.";
    const or = splits ? " Or point between two to split." : "";
    if (!this.#pointing.compound) return `Your move. Point at what you take.${or}`;
    const what = look === "pins" ? "the first and last pins that you take" : "what you take from each pile";
    return `Your move. Point at ${what}, then press Take.${or}`;
  }

  /** @param {Spot | undefined} spot */
  #hover(spot) {
    const isNew = spot && !this.#marks.some((mark) => isSame(mark, spot));
    this.preview(isNew ? this.#pointing.meant(adding(this.#pointing, this.#marks, spot))[0] : undefined);
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const spot = this.#drawing.spotAt(event);
    if (!spot) return;
    if (this.#marks.some((mark) => isSame(mark, spot)) && this.#marked) return this.#take();
    if (isEcho(event)) return;
    this.#cursorTo(spot);
    this.#mark(adding(this.#pointing, this.#marks, spot));
    // A finger cannot hover, so its first tap only shows what it would take. On a chart, so does a mouse's.
    const unsure = this.#touched || this.#pointing.compound || (this.#charted && event.detail > 0);
    if (!unsure) this.#take();
  }

  /** @param {Spot[]} marks */
  #mark(marks, typing = false) {
    [this.#marks, this.#way] = [marks, 0];
    const ways = this.#pointing.meant(marks).length;
    for (const [id, shown] of Object.entries({ take: ways > 0, other: ways > 1, clear: marks.length > 0 })) {
      const button = byId(id, HTMLButtonElement);
      if (!shown && button === document.activeElement) enter(part("board"));
      button.hidden = !shown;
    }
    this.#fields.show(marks, typing);
    this.preview();
  }

  #take() {
    const choice = this.#marked;
    if (choice) this.#view.game.play(choice);
  }

  /**
   * The board is one stop for Tab, which is named after its move.
   * @param {Spot} spot
   */
  #cursorTo(spot) {
    const button = this.#drawing.cursorTo(spot);
    if (button) button.ariaLabel = this.#name(spot);
    return button;
  }

  /** @param {Spot} spot */
  #name(spot) {
    return describeMove(this.#piles, this.#pointing.meant([spot])[0], this.#view.look);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    this.#touched = false;
    if (event.key === "Escape") this.#mark([]);
    if (event.key === "Enter" && event.repeat) return event.preventDefault();
    if (event.key === "Enter" && event.target instanceof HTMLInputElement) {
      event.preventDefault();
      return this.#take();
    }
    const from = this.#drawing.spotAt(event);
    const step = ARROWS[this.#view.look === "bills" ? "standing" : "lying"][event.key];
    if (!from || !step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const next = neighbour(this.#drawing.spots, from, step, this.#view.look === "pins");
    if (!next) return;
    this.#cursorTo(next)?.focus();
    // A chart has one button, so its mark shows where the arrows are.
    if (this.#charted) this.#mark([next]);
    else this.#hover(next);
  }
}

/**
 * Where an arrow leads: along a pile, or across to the nearest level of the next.
 * @param {Spot[]} spots
 * @param {Spot} from
 * @param {[number, number]} step
 * @param {boolean} runsOn whether the end of a pile leads on to the next
 */
function neighbour(spots, from, [across, along], runsOn) {
  const at = spots.findIndex((spot) => isSame(spot, from));
  if (along) return runsOn || spots[at + along]?.pile === from.pile ? spots[at + along] : undefined;
  const ahead = across > 0 ? spots.slice(at) : spots.slice(0, at).reverse();
  const pile = ahead.find((spot) => spot.pile !== from.pile)?.pile;
  const distance = (/** @type {Spot} */ spot) => Math.abs(spot.level - from.level);
  return ahead.filter((spot) => spot.pile === pile).sort((a, b) => distance(a) - distance(b))[0];
}
