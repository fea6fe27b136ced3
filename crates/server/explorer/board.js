// The piles that you point at: by mouse, by touch or by keyboard.

import { byId, make, part, refill } from "./dom.js";
import { drawPiles, isTall } from "./piles.js";
import { Pointing, leftOf } from "./pointing.js";
import { describeMove, describeValue } from "./words.js";

/**
 * @import {Move} from "./api.js"
 * @import {Game} from "./game.js"
 * @import {Counter, Look} from "./piles.js"
 * @import {Marks} from "./pointing.js"
 */

/** @type {Record<string, Record<string, [number, number] | undefined>>} each arrow's step in pile and level */
const ARROWS = {
  standing: { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] },
  lying: { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowRight: [0, 1], ArrowLeft: [0, -1] },
};

/** The board of one position. */
export class Board {
  /** @type {Marks} */
  #marks = new Map();
  #touched = false;
  #game;
  #look;
  #values;
  #piles;
  #pointing;
  #counters;
  #buttons;

  /**
   * @param {Game} game
   * @param {Look} look
   * @param {boolean} values whether they are shown
   */
  constructor(game, look, values) {
    this.#game = game;
    this.#look = look;
    this.#values = values;
    const piles = (this.#piles = game.answer?.piles ?? []);
    const pointing = (this.#pointing = new Pointing(piles, (game.turn === "you" && game.answer?.moves) || []));
    const pointable = (/** @type {number} */ pile, /** @type {number} */ level) =>
      pile < piles.length && pointing.allows(pile, level);
    const { element, counters, drawn } = drawPiles(look, piles, game.opening, pointable);
    this.#counters = counters;
    this.#buttons = counters.filter(({ pile, level }) => pointable(pile, level));
    this.#buttons.forEach((counter) => this.#wire(counter));
    if (game.turn === "you" && game.answer?.moves) {
      piles.forEach((size, pile) => isTall(size) && drawn[pile].append(this.#amountField(pile)));
    }
    this.#traceLastMoves();
    this.#offerToTab(this.#buttons.findLast(({ pile }) => look === "bills" || pile === this.#buttons[0].pile));
    part("take").onclick = () => this.#take();
    part("clear").onclick = () => this.#mark(new Map());
    this.#mark(this.#marks);
    refill(part("board"), element);
  }

  /**
   * Lights up what `move` takes; with none, what is marked.
   * @param {Move} [move]
   */
  preview(move = this.#pointing.move(this.#marks)) {
    for (const { pile, level, element } of this.#counters) {
      const taken = move !== undefined && level >= leftOf(move, pile) && level < this.#piles[pile];
      element.classList.toggle("chosen", taken);
    }
    const value = move && this.#values ? `: ${describeValue(move, this.#look)}` : "";
    part("hint").textContent = move ? describeMove(this.#piles, move, this.#look) + value : this.#advice();
  }

  #advice() {
    if (this.#game.over || !this.#game.answer?.moves) return "";
    if (this.#game.turn === "table") return "The table is moving…";
    if (this.#pointing.compound) return "Your move. Point at what you take from each pile, then press Take.";
    return "Your move. Point at what you take.";
  }

  /** @param {Counter} counter */
  #wire(counter) {
    const { pile, level, element } = counter;
    const withThis = () => this.#pointing.adding(this.#marks, pile, level);
    const show = () => this.preview(this.#pointing.move(withThis()));
    const alone = this.#pointing.move(new Map([[pile, level]]));
    element.ariaLabel = alone ? describeMove(this.#piles, alone, this.#look) : null;
    element.tabIndex = -1;
    element.onpointerdown = (event) => (this.#touched = event.pointerType !== "mouse");
    element.onpointerenter = show;
    element.onfocus = () => element.matches(":focus-visible") && show();
    element.onpointerleave = element.onblur = () => this.preview();
    element.onkeydown = (event) => this.#press(event, counter);
    element.onclick = () => {
      // A finger cannot hover, so its first tap only shows what it would take.
      const sure = this.#marks.get(pile) === level || !(this.#touched || this.#pointing.compound);
      this.#mark(withThis());
      if (sure) this.#take();
    };
  }

  /**
   * Reaches the counters inside a bundle.
   * @param {number} pile
   */
  #amountField(pile) {
    const size = this.#piles[pile];
    const input = make("input", { type: "number", min: "1", max: String(size), placeholder: "take" });
    input.ariaLabel = `How many to take from pile ${pile + 1}`;
    input.oninput = () => {
      const left = size - input.valueAsNumber;
      const allowed = this.#pointing.allows(pile, left);
      const others = new Map([...this.#marks].filter(([marked]) => marked !== pile));
      input.ariaInvalid = String(!allowed && input.value !== "");
      this.#mark(allowed ? this.#pointing.adding(others, pile, left) : others);
    };
    input.onkeydown = (event) => {
      if (event.key === "Enter") this.#take();
    };
    return input;
  }

  /** Tints the places of what each player took last. */
  #traceLastMoves() {
    for (const { by, from, move } of this.#game.steps.slice(-2)) {
      for (const { pile, level, element } of this.#counters) {
        if (level >= leftOf(move, pile) && level < from.piles[pile]) element.classList.add(`by-${by}`);
      }
    }
  }

  /** @param {Marks} marks */
  #mark(marks) {
    this.#marks = marks;
    for (const id of ["take", "clear"]) {
      const button = byId(id, HTMLButtonElement);
      if (marks.size === 0 && button === document.activeElement) part("board").focus({ preventScroll: true });
      button.hidden = marks.size === 0;
    }
    this.preview();
  }

  #take() {
    const move = this.#pointing.move(this.#marks);
    if (move) this.#game.play(move);
  }

  /**
   * The board is one stop for Tab, and the arrows move within it.
   * @param {Counter | undefined} counter
   */
  #offerToTab(counter) {
    for (const button of this.#buttons) button.element.tabIndex = button === counter ? 0 : -1;
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Counter} from
   */
  #press(event, from) {
    this.#touched = false;
    if (event.key === "Escape") this.#mark(new Map());
    const step = ARROWS[this.#look === "bills" ? "standing" : "lying"][event.key];
    if (!step || event.altKey || event.metaKey) return;
    event.preventDefault();
    const [across, along] = step;
    const ahead = this.#buttons.filter(({ pile, level }) =>
      across ? (pile - from.pile) * across > 0 : pile === from.pile && (level - from.level) * along > 0,
    );
    const [next] = ahead.sort(
      (a, b) =>
        Math.abs(a.pile - from.pile) - Math.abs(b.pile - from.pile) ||
        Math.abs(a.level - from.level) - Math.abs(b.level - from.level),
    );
    if (!next) return;
    this.#offerToTab(next);
    next.element.focus();
  }
}
