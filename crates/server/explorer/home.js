// The front page: the two puzzles, and then the tables served, or else an editor and a gallery of games.

import { addressOf, openingAt } from "./address.js";
import * as api from "./api.js";
import { drawPiles } from "./board/piles.js";
import { bareSlots } from "./board/slots.js";
import { byId, make, part } from "./dom.js";
import { Editor } from "./editor.js";
import { showFailure } from "./panels/failure.js";
import { describeExtent, describeKind, describeRules, queryOf } from "./tables.js";
import { positions } from "./words.js";

/** @import {About, Catalogue, Table} from "./api.js" */

const FIRST_RULES = `# Take 1, 3 or 4 matches from one heap.
play: normal
a -> a - k for k in {1, 3, 4}`;

/** @type {Record<string, string | undefined>} */
const STORAGES = {
  diagram: "as a decision diagram",
  blocks: "compressed",
  reachable: "found by a search",
  automaton: "proved as an automaton",
  quotient: "proved as a misère quotient",
};

export class HomePage {
  #listing = new api.Errand();
  #editor = new Editor(part("draft"), () => {});

  constructor() {
    const pictures = /** @type {const} */ ([["matches", [14, 11, 5]], ["bills", Array(10).fill(10)]]);
    for (const [look, [...piles]] of pictures) {
      part(`${look}-picture`).replaceChildren(drawPiles(look, bareSlots(piles), () => false).element);
    }
    for (const puzzle of part("home").querySelectorAll("article")) {
      const { game, piles } = puzzle.dataset;
      const [first, second] = puzzle.querySelectorAll("a");
      first.href = addressOf({ game, piles });
      second.href = addressOf({ game, piles, turn: "table", stubborn: true });
    }
    part("own").onsubmit = (event) => {
      event.preventDefault();
      const setup = { rules: this.#editor.text, piles: byId("own-position", HTMLInputElement).value.trim(), values: true };
      this.#editor.ifSound(() => location.assign(addressOf(setup)));
    };
  }

  show() {
    document.title = "heapbase";
    part("home").hidden = false;
    if (api.solves && this.#editor.text === "") this.#editor.load(FIRST_RULES);
    const list = async (/** @type {AbortSignal} */ signal) => (api.solves ? listGames : listTables)(await api.catalogue(signal));
    const place = part(api.solves ? "own" : "tables");
    this.#listing.run(list, (failure) => showFailure(failure && { failure, retry: () => this.show() }, place));
  }

  close() {
    this.#listing.drop();
    part("home").hidden = true;
  }
}

/**
 * @param {string} href
 * @param {string} title
 * @param {string[]} lines
 */
function card(href, title, lines, rules = "") {
  const parts = [make("strong", {}, title), ...lines.map((line) => make("span", {}, line)), rules && make("code", {}, rules)];
  return make("li", {}, make("a", { className: "card", href }, ...parts));
}

/** @param {Catalogue} catalogue */
function listTables(catalogue) {
  const cards = catalogue.tables.map((table) => {
    const about = api.listed(catalogue, table);
    const size = table.positions === null ? "no bound" : positions(Number(table.positions));
    const lines = [
      describeExtent(table, about?.look),
      describeKind(table),
      [size, STORAGES[table.storage ?? ""]].filter(Boolean).join(", "),
      ...(about?.needs_id ? [describeRules(table)] : []),
    ];
    return card(addressOf({ ...queryOf(table), ...openingAt(table.opening) }), about?.title ?? table.game, lines);
  });
  const none = make("li", { className: "none" }, "None yet. Open a puzzle for the command that generates its table.");
  part("tables").replaceChildren(...(cards.length > 0 ? cards : [none]));
}

/** @param {Catalogue} catalogue */
function listGames({ games }) {
  const cardOf = (/** @type {About} */ { game, title, words, built_in, rules = "", opening }) => {
    const { piles } = openingAt(opening);
    if (built_in) return card(addressOf({ game, piles }), title, [words]);
    // The rules show the parameters, so neither the name nor the title needs them.
    const bare = rules.replace(/#.*/g, "").replace(/ {2,}/g, " ").trim();
    return card(addressOf({ game: game.split(":")[0], piles }), title.split(" (")[0], [words], bare);
  };
  part("classics").replaceChildren(...games.filter(({ built_in }) => built_in).map(cardOf));
  part("gallery").replaceChildren(...games.filter(({ built_in }) => !built_in).map(cardOf));
}
