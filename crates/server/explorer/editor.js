// An editor of rule files, which marks a mistake in its line, and shows how each rule was read.

import { LONGEST_FIELD } from "./address.js";
import * as api from "./api.js";
import { make, reveal } from "./dom.js";

/** @import {About, Reading, Refusal} from "./api.js" */

/** The text is read once typing has paused for this long. */
const PAUSE_MS = 300;
/** A message may quote any text of a link. */
const MOST_PARTS = 99;

/**
 * A message, with each part that stands between backticks set as code.
 * @param {string} message
 */
function withCode(message) {
  return message.split(/`([^`]+)`/, MOST_PARTS).map((part, at) => (at % 2 === 1 ? make("code", {}, part) : part));
}

export class Editor {
  #area = make("textarea", { spellcheck: false, autocapitalize: "none", ariaLabel: "Rules", rows: 1 });
  /** Lies under the text area, gives the area its height, and carries the mark of a mistake. */
  #mirror = make("div", { ariaHidden: "true" });
  #mistake = make("div", { className: "mistake", role: "status" });
  #reading = make("div", { className: "reading" });
  #sign = make("p", { className: "progress" });
  #errand = new api.Errand();
  #timer = 0;
  #loaded = "";
  #understood;

  /**
   * @param {HTMLElement} container
   * @param {(about: About) => void} understood is told of each text that has no mistake
   */
  constructor(container, understood) {
    this.#understood = understood;
    this.#area.setAttribute("autocorrect", "off");
    this.#area.oninput = () => this.#edited();
    this.#area.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.#area.form?.requestSubmit();
    };
    const chooser = make("input", { type: "file", hidden: true });
    chooser.onchange = () => {
      const [file] = chooser.files ?? [];
      if (file) this.#open(file);
      chooser.value = "";
    };
    const open = make("button", { type: "button", className: "plain", onclick: () => chooser.click() }, "Open a file…");
    container.append(
      make("div", { className: "toolbar" }, make("span", {}, "Rules"), open, chooser),
      make("div", { className: "sheet" }, make("div", {}, this.#mirror, this.#area)),
      this.#sign,
      this.#mistake,
      this.#reading,
    );
  }

  get text() {
    return this.#area.value;
  }

  /** Whether the text is other than the one loaded. */
  get isEdited() {
    return this.text !== this.#loaded;
  }

  /** @param {string} text */
  load(text) {
    this.#area.value = text;
    this.#loaded = this.text;
    this.#edited();
  }

  /**
   * Reads the text now. Calls `then` if the text has no mistake, and else shows the mistake.
   * @param {() => void} then
   */
  ifSound(then) {
    this.#read((isSound) => (isSound ? then() : reveal(this.#mistake)));
  }

  /** @param {File} file */
  #open(file) {
    // In UTF-16, a character is two bytes.
    if (file.size > 2 * LONGEST_FIELD + 2) {
      return this.#mistake.replaceChildren(make("p", {}, "That file is too large: a rule file has at most 64 KiB."));
    }
    const reader = new FileReader();
    reader.onload = () => {
      this.#area.value = String(reader.result);
      this.#edited();
    };
    reader.onerror = () => this.#mistake.replaceChildren(make("p", {}, "That file could not be read."));
    reader.readAsText(file);
  }

  #edited() {
    this.#errand.drop();
    this.#mirror.replaceChildren(`${this.text}\n`);
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#read(), PAUSE_MS);
  }

  /** @param {(isSound: boolean) => void} [ended] */
  #read(ended) {
    clearTimeout(this.#timer);
    const rules = this.text;
    const work = async (/** @type {AbortSignal} */ signal) => {
      this.#understood(await api.about({ rules }, signal, this.#sign));
      // The rest is commentary: rules that fail on the example position may still be played from another.
      ended?.(true);
      ended = undefined;
      this.#show(await api.explain(rules, signal, this.#sign));
    };
    if (rules.trim() === "" && !ended) return this.#show({ rules: [], conventions: [] });
    this.#errand.run(work, (failure) => {
      if (failure) this.#complain(failure.refusal);
      ended?.(false);
    });
  }

  /** @param {Reading} reading */
  #show({ rules, conventions }) {
    this.#area.ariaInvalid = "false";
    this.#mistake.replaceChildren();
    const items = rules.map(({ line, rule, words, names }) => {
      const ranges = names.map(({ name, range }) => make("span", { className: "range" }, ...withCode(`${name}: ${range}.`)));
      return make("li", {}, make("code", {}, `${line}: ${rule}`), make("span", {}, ...withCode(words)), ...ranges);
    });
    const notes = conventions.map((note) => make("p", {}, ...withCode(note)));
    const details = make("details", { className: "primer" }, make("summary", {}, "Conventions"), ...notes);
    if (notes.length > 0) items.push(make("li", {}, details));
    const heading = make("h3", { className: "caption" }, "How the rules were read");
    this.#reading.replaceChildren(...(items.length > 0 ? [heading, make("ol", { tabIndex: 0 }, ...items)] : []));
  }

  /** @param {Refusal} refusal */
  #complain({ error, line = 0, column = 1, reason = error, corrections = [] }) {
    this.#area.ariaInvalid = "true";
    this.#reading.replaceChildren();
    const lines = this.text.split("\n");
    if (line < 1 || line > lines.length) return this.#mistake.replaceChildren(make("p", {}, ...withCode(reason)));
    const letters = [...lines[line - 1]];
    const at = Math.max(0, Math.min(column, letters.length) - 1);
    const marked = [letters.slice(0, at).join(""), make("mark", {}, letters[at] ?? " "), letters.slice(at + 1).join("")];
    const block = (/** @type {string[]} */ texts) => make("div", {}, texts.map((text) => `${text}\n`).join(""));
    const wrong = make("div", { className: "wrong" }, ...marked);
    this.#mirror.replaceChildren(block(lines.slice(0, line - 1)), wrong, block(lines.slice(line)));
    const offers = corrections.map((correction) => {
      const onclick = () => {
        this.#area.value = lines.with(line - 1, correction).join("\n");
        this.#area.focus();
        this.#edited();
      };
      return make("button", { type: "button", onclick }, "Write ", make("code", {}, correction));
    });
    const place = make("strong", {}, `Line ${line}, column ${column}: `);
    this.#mistake.replaceChildren(make("p", {}, place, ...withCode(reason)), ...offers);
  }
}
