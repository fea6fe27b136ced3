// The form that sets up a game: its rules, parameters, position, state and players.

import * as api from "./api.js";
import { byId, make, part } from "./dom.js";
import { Editor } from "./editor.js";

/**
 * @import {Player, Setup} from "./address.js"
 * @import {About, Query, Whole} from "./api.js"
 */

/** A field for each of some named numbers. An empty field leaves its number to the rules. */
class NamedFields {
  /** @type {Map<string, HTMLInputElement>} */
  #inputs = new Map();
  #container;
  #kind;

  /**
   * @param {HTMLElement} container
   * @param {string} kind
   */
  constructor(container, kind) {
    this.#container = container;
    this.#kind = kind;
  }

  /** Such as `s=3,t=2`. */
  get text() {
    const typed = [...this.#inputs].map(([name, { value }]) => [name, value.trim()]).filter(([, value]) => value);
    return api.assigned(Object.fromEntries(typed));
  }

  set text(text) {
    const pairs = text?.split(",").map((pair) => pair.split("=").map((word) => word.trim())) ?? [];
    for (const [name, input] of this.#inputs) input.value = pairs.find(([given]) => given === name)?.[1] ?? "";
  }

  /**
   * Has a field for each of these names, and for no other. A field that stays keeps what was typed in it.
   * @param {[string, Whole][]} usual each name, and what an empty field means
   */
  name(usual) {
    const isSame = usual.map(([name]) => name).join() === [...this.#inputs.keys()].join();
    this.#inputs = new Map(usual.map(([name, value]) => {
      const input = this.#inputs.get(name) ?? make("input", { autocomplete: "off" });
      return [name, Object.assign(input, { placeholder: String(value) })];
    }));
    if (isSame) return;
    const labels = [...this.#inputs].map(([name, input]) => make("label", {}, `${this.#kind} ${name}`, input));
    this.#container.replaceChildren(...labels);
  }
}

export class SetupForm {
  #position = byId("position", HTMLInputElement);
  #starter = byId("starter", HTMLSelectElement);
  #opponent = byId("opponent", HTMLSelectElement);
  #side = byId("side", HTMLSelectElement);
  #play = byId("convention", HTMLSelectElement);
  #values = byId("values", HTMLInputElement);
  #parameters = new NamedFields(part("parameters"), "Parameter");
  #state = new NamedFields(part("state"), "State");
  #editor = new Editor(part("editor"), (about) => this.#editor.isEdited && this.#fit(about));
  /** @type {Query} the game that the form was filled with */
  #query = {};
  /** The form's opening when it was filled. */
  #filled = "";

  constructor() {
    // The state of one opening says nothing of another.
    let isStateTyped = false;
    part("state").oninput = () => (isStateTyped = true);
    this.#position.oninput = () => isStateTyped || (this.#state.text = undefined);
  }

  /** @returns {Player} */
  get starter() {
    return this.#starter.value === "table" ? "table" : "you";
  }

  get stubborn() {
    return this.#opponent.value === "stubborn";
  }

  get values() {
    return this.#values.checked;
  }

  /** Whether the form states another game, or another opening, than it was filled with. */
  get isEdited() {
    return this.#opening !== this.#filled;
  }

  get #opening() {
    const terms = [this.#position.value.trim(), this.#parameters.text, this.#state.text, this.#side.value, this.#play.value];
    return JSON.stringify([...terms, this.#editor.text]);
  }

  /**
   * The game that the form states, with no moves yet.
   * @returns {Setup}
   */
  get setup() {
    const { starter: turn, stubborn, values } = this;
    const side = this.#side.value === "right" ? "right" : undefined;
    const terms = { piles: this.#position.value.trim(), state: this.#state.text, side, turn, stubborn, values, moves: [] };
    if (!api.solves) return { ...this.#query, ...terms };
    // The metric is left out, so that the solver chooses one to suit the position.
    const { game, rules } = this.#query;
    const stated = this.#editor.isEdited ? { rules: this.#editor.text } : { game, rules };
    return { ...stated, set: this.#parameters.text, play: this.#play.value || undefined, ...terms };
  }

  /**
   * Calls `then`, unless the rules have been edited and have a mistake.
   * @param {() => void} then
   */
  ifSound(then) {
    if (this.#editor.isEdited) this.#editor.ifSound(then);
    else then();
  }

  /**
   * @param {Setup} setup
   * @param {About} [about] none, if the game is not known
   */
  fill(setup, about) {
    this.#query = api.subjectOf(setup);
    this.#position.value = setup.piles.replace(/(?<=\d),(?=\d)/g, " ");
    this.fillPlayers(setup);
    this.#values.checked = setup.values;
    if (api.solves) this.#editor.load(setup.rules ?? (about ? rulesToEdit(about) : ""));
    part("rules-side").hidden = !api.solves || (about !== undefined && about.rules === undefined);
    this.#fit(about);
    this.#parameters.text = setup.set;
    this.#state.text = setup.state;
    this.#side.value = setup.side === "right" ? "right" : "left";
    this.#play.value = setup.play && setup.play !== about?.play ? setup.play : "";
    this.#filled = this.#opening;
  }

  /** @param {Pick<Setup, "turn" | "stubborn">} players */
  fillPlayers({ turn, stubborn }) {
    this.#starter.value = turn;
    this.#opponent.value = stubborn ? "stubborn" : "best";
  }

  /**
   * Shows just the fields that this game has.
   * @param {About} [about]
   */
  #fit(about) {
    this.#parameters.name(api.solves ? Object.entries(about?.parameters ?? {}) : []);
    this.#state.name(about?.state.map((name) => [name, "by the rules"]) ?? []);
    part("side-field").hidden = !about?.sides;
    if (!about?.sides) this.#side.value = "left";
    part("convention-field").hidden = !api.solves || about?.play === "score";
    if (about?.play === "score") this.#play.value = "";
  }
}

/**
 * The text of a built-in game leaves out its play, which an edited copy would then lose.
 * @param {About} about
 */
function rulesToEdit({ rules = "", built_in, play }) {
  return built_in && rules && play !== "normal" && !/^play:/m.test(rules) ? `play: ${play}\n${rules}` : rules;
}
