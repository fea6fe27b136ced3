// The position that you point at: by mouse, by touch or by keyboard.

import { leftOf } from "../choices.js";
import { isEcho, part, refill } from "../dom.js";
import { describeCuts, describeMove, listOf, pileName } from "../words.js";
import { drawChart } from "./chart.js";
import { Fields } from "./fields.js";
import { NumberBoard } from "./numbers.js";
import { drawPiles } from "./piles.js";
import { drawPins } from "./pins.js";
import { Bowling, Cutting, ONTO, adding, isSame } from "./pointing.js";
import { MOST_BUTTONS, buttonFor, hintFor, idleHint, listenToButtons, placeBar, showButtons } from "./prompt.js";
import { slotsOf } from "./slots.js";
import { alike, styleNow } from "./style.js";

/**
 * @import {Look} from "../api.js"
 * @import {Choice} from "../choices.js"
 * @import {Game} from "../game.js"
 * @import {Drawing} from "./drawing.js"
 * @import {Pointing, Spot} from "./pointing.js"
 * @typedef {{game: Game, look: Look, values: boolean}} View
 * @typedef {{preview: (choice?: Choice) => void}} Board
 */

/** @type {Record<string, Record<string, [number, number] | undefined>>} each arrow's step in pile and level */
const ARROWS = {
  standing: { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] },
  lying: { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowRight: [0, 1], ArrowLeft: [0, -1] },
};

/**
 * @param {View} view
 * @returns {Board}
 */
export function showBoard(view) {
  return styleNow(view.game) === "numbers" ? new NumberBoard(view) : new CounterBoard(view);
}

/** The board of one position, drawn as counters or as a chart. */
class CounterBoard {
  /** @type {Spot[]} what has been pointed at, and waits for Take */
  #marks = [];
  /** What is said of the marks that the last one displaced. */
  #displaced = "";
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
    const piles = (this.#piles = game.now.piles.map(Number));
    this.#charted = styleNow(game) === "chart";
    this.#pointing = new (look === "pins" ? Bowling : Cutting)(piles, game.awaitsYou ? game.choices : []);
    this.#fields = new Fields(look, piles, (pile, spot) => {
      const others = this.#marks.filter((mark) => this.#pointing.compound && mark.pile !== (pile ?? mark.pile));
      this.#mark(spot ? [...others, spot] : others, { typing: true });
    });
    this.#drawing = this.#draw();
    this.#listen();
    const { spots } = this.#drawing;
    for (const spot of spots) if (spot.element) spot.element.ariaLabel = this.#name(spot);
    const first = spots.findLast(({ pile }) => look === "bills" || pile === spots[0].pile);
    if (first) this.#cursorTo(first);
    refill(part("board"), this.#drawing.element);
    refill(part("extras"), ...this.#pointing.unreachable.slice(0, MOST_BUTTONS).map((choice) => buttonFor(view, choice)));
    this.#mark([]);
  }

  /** @returns {Drawing} */
  #draw() {
    const { game, look } = this.#view;
    const piles = this.#piles;
    const allows = (/** @type {Spot} */ spot) => this.#pointing.allows(spot);
    const ifYours = (/** @type {Node[]} */ fields) => (game.awaitsYou ? fields : []);
    if (look === "pins") {
      return drawPins(piles, game.now.lanes, game.steps.slice(-2), allows, (pile) => ifYours(this.#fields.span(pile)));
    }
    if (!this.#charted) return drawPiles(look, slotsOf(game), allows, (pile) => ifYours(this.#fields.amount(pile)));
    const cuts = game.choices.map((choice) => {
      const pile = piles.findIndex((size, pile) => size !== leftOf(choice, pile));
      return { pile, level: leftOf(choice, pile) };
    });
    const spots = cuts.filter(allows).sort((a, b) => a.pile - b.pile || a.level - b.level);
    return drawChart(look, piles, alike(game)[0], game.steps.at(-1), spots, ifYours(this.#fields.cell()));
  }

  #listen() {
    const { element } = this.#drawing;
    element.addEventListener("pointerdown", (event) => (this.#touched = event.pointerType !== "mouse"));
    element.addEventListener("pointermove", (event) => event.pointerType === "mouse" && this.#hover(this.#aim(event)));
    element.addEventListener("pointerleave", () => this.preview());
    element.addEventListener("focusin", (event) => element.querySelector(":focus-visible") && this.#hover(this.#aim(event)));
    element.addEventListener("focusout", () => this.preview());
    element.onkeydown = (event) => this.#press(event);
    element.onclick = (event) => this.#click(event);
    const turnWays = () => {
      this.#way++;
      this.preview();
    };
    listenToButtons({ take: () => this.#take(), other: turnWays, clear: () => this.#mark([]) });
    window.onscroll = () => this.#placeBar();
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
    this.#drawing.light(choice, this.#pointing.meant(this.#marks));
    const displaced = choice === this.#marked ? this.#displaced : "";
    part("hint").textContent = choice ? displaced + hintFor(this.#view, choice) : this.#advice();
  }

  #advice() {
    const { game, look } = this.#view;
    if (!game.awaitsYou) return idleHint(this.#view);
    if (this.#marks.length > 0) {
      if (look === "pins" || this.#charted || this.#marks.some(({ level }) => level === ONTO)) return "No move does that.";
      const cuts = this.#marks.map(({ pile, level }) => ({ pile, amount: this.#piles[pile] - level }));
      return `No move takes ${describeCuts(cuts.sort((a, b) => a.pile - b.pile), look)}.`;
    }
    const levels = this.#drawing.spots.map(({ level }) => level);
    const splits = !levels.every(Number.isInteger);
    if (splits && !levels.some(Number.isInteger)) return "Your move. Point between two pins to split their row.";
    if (this.#pointing.unreachable.length === game.choices.length) return "Your move. Nothing can be taken.";
    if (levels.length === 0) return "Your move. Type it, or choose it from the list.";
    const puts = this.#piles.some((_, pile) => this.#pointing.meant([{ pile, level: ONTO }]).some((way) => this.#carries(way)));
    const or = splits ? " Or point between two to split." : puts ? " To put them on another pile, then point at that pile." : "";
    if (!this.#pointing.compound) return `Your move. Point at what you take.${or}`;
    const what = look === "pins" ? "the first and last pins that you take" : "what you take from each pile";
    return `Your move. Point at ${what}, then press Take.${or}`;
  }

  /**
   * Whether a choice takes from one pile and adds to another.
   * @param {Choice} choice
   */
  #carries(choice) {
    const changes = this.#piles.map((size, pile) => leftOf(choice, pile) - size);
    return changes.some((change) => change < 0) && changes.some((change) => change > 0);
  }

  /**
   * What an event points at: a counter, or a whole pile on which counters can be put. A pile that the marked counters
   * can go to is such a pile all over, unless a move also takes the counter under the pointer.
   * @param {Event} event
   * @returns {Spot | undefined}
   */
  #aim(event) {
    const [counter, pile] = [this.#drawing.spotAt(event), this.#drawing.pileAt?.(event)];
    if (pile === undefined) return counter;
    const onto = { pile, level: ONTO };
    const lifted = this.#marks.filter(({ level }) => level !== ONTO);
    const joins = (/** @type {Spot} */ spot) => lifted.length > 0 && this.#pointing.meant([...lifted, spot]).length > 0;
    if (joins(onto) && !(counter && joins(counter))) return onto;
    return counter ?? (this.#pointing.allows(onto) ? onto : undefined);
  }

  /**
   * The marks, once `spot` has been pointed at.
   * @param {Spot} spot
   */
  #with(spot) {
    if (spot.level !== ONTO) return adding(this.#pointing, this.#marks, spot);
    const all = [...this.#marks.filter(({ level }) => level !== ONTO), spot];
    return this.#pointing.meant(all).length > 0 ? { kept: all, dropped: [] } : { kept: [spot], dropped: all.slice(0, -1) };
  }

  /** @param {Spot | undefined} spot */
  #hover(spot) {
    const isNew = spot && !this.#marks.some((mark) => isSame(mark, spot));
    this.preview(isNew ? this.#pointing.meant(this.#with(spot).kept)[0] : undefined);
  }

  /** @param {MouseEvent} event */
  #click(event) {
    const spot = this.#aim(event);
    if (!spot) return;
    if (this.#marks.some((mark) => isSame(mark, spot)) && this.#marked) return this.#take();
    if (isEcho(event)) return;
    if (spot.level !== ONTO) this.#cursorTo(spot);
    const { kept, dropped } = this.#with(spot);
    this.#mark(kept, { dropped: dropped.filter(({ level }) => level !== ONTO) });
    const ways = this.#pointing.meant(kept);
    if (ways.length !== 1) return;
    // A finger cannot hover, so its first tap only shows what it would take. On a chart, so does a mouse's.
    const unsure = this.#touched || this.#pointing.compound || (this.#charted && event.detail > 0);
    if (spot.level === ONTO ? kept.length > 1 : !unsure && !this.#carries(ways[0])) this.#take();
  }

  /**
   * @param {Spot[]} marks
   * @param {{typing?: boolean, dropped?: Spot[]}} [how]
   */
  #mark(marks, { typing = false, dropped = [] } = {}) {
    const { look } = this.#view;
    [this.#marks, this.#way] = [marks, 0];
    const names = look === "pins" ? ["the first pin"] : dropped.map(({ pile }) => pileName(pile, look));
    const putBack = `${listOf(names)} ${names.length > 1 ? "are" : "is"} put back`;
    this.#displaced = dropped.length > 0 ? `No move does all of that, so ${putBack}. ` : "";
    const ways = this.#pointing.meant(marks).length;
    showButtons({ take: ways > 0, other: ways > 1, clear: marks.length > 0 });
    this.#fields.show(marks.filter(({ level }) => level !== ONTO), typing);
    this.preview();
    this.#placeBar();
  }

  #placeBar() {
    const last = this.#marks.at(-1);
    placeBar(last && this.#drawing.spots.find((spot) => isSame(spot, last))?.element);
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
    return describeMove(this.#view.game.now, this.#pointing.meant([spot])[0], this.#view.look);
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
