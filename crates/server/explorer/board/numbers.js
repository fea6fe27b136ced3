// The board of a position that is too large to draw, or has too many moves to list: its numbers, and a typed move.

import { Errand } from "../api.js";
import { make, part, refill } from "../dom.js";
import { NOUNS, capitalised, counted, grouped, pileName, signed } from "../words.js";
import { MOST_BUTTONS, buttonFor, hintFor, idleHint, listenToButtons, placeBar, showButtons } from "./prompt.js";

/**
 * @import {Whole} from "../api.js"
 * @import {Choice} from "../choices.js"
 * @import {View} from "./board.js"
 */

/** More piles are shown as one line of text. */
const MOST_CARDS = 24;

export class NumberBoard {
  #view;
  #element;
  #errand = new Errand();
  /** @type {HTMLInputElement[]} how many to take from each pile */
  #takes = [];
  #leave = make("input", { autocomplete: "off", spellcheck: false, oninput: () => this.#edit(true) });
  /** @type {Choice[]} the moves that leave the typed piles, where there are several to choose from */
  #ways = [];
  #complaint = "";

  /** @param {View} view */
  constructor(view) {
    const { game, look } = (this.#view = view);
    const { piles } = game.now;
    const isOver = game.over && game.steps.length > 0;
    // The last move of a game stays in sight, even if it emptied a row.
    const shown = isOver ? game.steps[game.steps.length - 1].choice.after : piles;
    const cards = shown.length <= MOST_CARDS
      ? shown.map((size, pile) => this.#card(size, pile))
      : [make("p", { className: "many" }, `${counted(shown.length, NOUNS[look].pile)}: ${shown.join(" ")}`)];
    this.#element = make("div", { className: "numbers" }, make("div", { className: "cards" }, ...cards));
    this.#leave.placeholder = piles.join(" ");
    if (game.awaitsYou) this.#element.append(make("label", { className: "leave" }, "Piles to leave", this.#leave));
    this.#element.onkeydown = (event) => {
      if (event.key === "Escape") this.#clear();
      if (event.key !== "Enter" || !(event.target instanceof HTMLInputElement)) return;
      event.preventDefault();
      if (!event.repeat) this.#take();
    };
    const turnWays = () => {
      this.#ways.push(...this.#ways.splice(0, 1));
      this.preview();
    };
    listenToButtons({ take: () => this.#take(), other: turnWays, clear: () => this.#clear() });
    refill(part("board"), this.#element);
    refill(part("extras"), ...this.#buttons(-1));
    this.preview();
  }

  /**
   * @param {Whole} size
   * @param {number} pile
   */
  #card(size, pile) {
    const { game, look } = this.#view;
    const card = make("div", { className: "number" }, make("span", { className: "place" }, capitalised(pileName(pile, look))));
    card.append(make("strong", { className: "count" }, grouped(size)));
    for (const { by, from, choice } of look === "row" && !game.over ? [] : game.steps.slice(-2)) {
      const change = BigInt(choice.after[pile] ?? 0) - BigInt(from.piles[pile] ?? 0);
      if (change !== 0n) card.append(make("span", { className: `change by-${by}` }, signed(change)));
    }
    if (!game.awaitsYou) return card;
    const ariaLabel = `How many to take from ${pileName(pile, look)}`;
    this.#takes[pile] = make("input", { inputMode: "numeric", autocomplete: "off", ariaLabel, oninput: () => this.#edit(false) });
    card.append(make("div", { className: "offers" }, ...this.#buttons(pile)), make("label", {}, "Take", this.#takes[pile]));
    return card;
  }

  /**
   * The buttons for the moves that change `pile` first, if they are few. A pass changes the pile -1.
   * @param {number} pile
   */
  #buttons(pile) {
    const { game } = this.#view;
    const { piles, all_moves } = game.now;
    if (!game.awaitsYou || (!all_moves && pile >= 0)) return [];
    const own = game.choices.filter(({ after, isMirrored }) => {
      return !isMirrored && piles.findIndex((size, at) => size !== (after[at] ?? 0)) === pile;
    });
    if (own.length > MOST_BUTTONS) return [];
    const changes = own.map(({ after }) => (pile < 0 ? "" : signed(BigInt(after[pile] ?? 0) - BigInt(piles[pile]))));
    const isTelling = pile >= 0 && new Set(changes).size === own.length;
    return own.map((choice, at) => {
      const button = buttonFor(this.#view, choice, isTelling ? changes[at] : undefined);
      button.onpointerenter = button.onfocus = () => this.preview(choice);
      button.onpointerleave = button.onblur = () => this.preview();
      return button;
    });
  }

  /**
   * The amounts to take fill in the piles to leave. Typing those piles clears the amounts.
   * @param {boolean} inLeave
   */
  #edit(inLeave) {
    this.#errand.drop();
    [this.#ways, this.#complaint] = [[], ""];
    if (inLeave) this.#takes.forEach((take) => (take.value = ""));
    else this.#leave.value = this.#leftByTakes()?.join(" ") ?? "";
    this.preview();
  }

  #leftByTakes() {
    const { game, look } = this.#view;
    const texts = this.#takes.map(({ value }) => value.trim());
    if (texts.every((text) => text === "")) return undefined;
    const left = [];
    for (const [pile, text] of texts.entries()) {
      const size = BigInt(game.now.piles[pile]);
      // A number may be written as the board writes it, in groups of three.
      const take = /^(\d{0,20}|\d{1,3}([,\s]\d{3}){1,6})$/.test(text) ? BigInt(text.replace(/\D/g, "")) : undefined;
      if (take === undefined || (take > size && look !== "numbers")) {
        this.#complaint = `From ${pileName(pile, look)}, take a whole number up to ${grouped(size)}.`;
        return undefined;
      }
      left.push(size - take);
    }
    return left;
  }

  #clear() {
    this.#leave.value = "";
    this.#edit(true);
  }

  #take() {
    const { game } = this.#view;
    if (this.#ways.length > 0) return game.play(this.#ways[0]);
    if (this.#leave.value.trim() === "") return;
    const work = async (/** @type {AbortSignal} */ signal) => {
      const { choices, certain } = await game.choicesTo(this.#leave.value, signal);
      if (!this.#element.isConnected) return;
      if (choices.length === 1) return game.play(choices[0]);
      this.#ways = choices;
      this.#complaint = certain
        ? "No move leaves those piles."
        : "The moves are too many to try, and none of those tried leaves those piles.";
    };
    this.#errand.run(work, (failure) => {
      if (failure) this.#complaint = failure.message;
      this.preview();
    });
  }

  /** @param {Choice | undefined} choice the one whose words are shown */
  preview(choice = this.#ways.at(0)) {
    if (!this.#element.isConnected) return;
    const isTyped = this.#leave.value.trim() !== "";
    const advice = isTyped ? "Press Take to play it." : "Your move. Type what you take, or the piles that you leave.";
    const words = this.#view.game.awaitsYou ? this.#complaint || advice : idleHint(this.#view);
    part("hint").textContent = choice ? hintFor(this.#view, choice) : words;
    showButtons({ take: isTyped, other: this.#ways.length > 1, clear: isTyped || this.#complaint !== "" });
    window.onscroll = () => placeBar(document.activeElement ?? undefined);
    placeBar(document.activeElement ?? undefined);
  }
}
