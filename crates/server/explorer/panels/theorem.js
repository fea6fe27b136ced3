// What holds at every size: a theorem that the solver looks for, or the one that a served table is.

import * as api from "../api.js";
import { make, part } from "../dom.js";
import { NOUNS, counted } from "../words.js";

/**
 * @import {Table} from "../api.js"
 * @import {Game} from "../game.js"
 */

/** A longer text is cut, since laying it out would stall the page. */
const LONGEST_TEXT = 100_000;

export class TheoremPanel {
  #errand = new api.Errand();
  /** What the theorem on show, or being looked for, is about. */
  #subject = "";

  /**
   * @param {Game} [game]
   * @param {Table} [table] the one that the game is played from
   */
  follow(game, table) {
    const applies = api.solves ? game?.about.theorem : ["automaton", "quotient"].includes(table?.storage ?? "");
    const query = { ...game?.query, metric: undefined };
    const subject = JSON.stringify([query, table?.file, game?.opening.piles.length]);
    part("theorem-panel").hidden = !game || !applies;
    if (subject === this.#subject) return;
    this.#subject = subject;
    this.#errand.drop();
    part("theorem").replaceChildren();
    part("prove").hidden = false;
    if (!game) return;
    const { pile } = NOUNS[game.about.look];
    const isQuotient = api.solves ? game.about.theorem === "quotient" : table?.storage === "quotient";
    const [any, count] = [`any number of ${pile}s`, `${counted(table?.piles ?? game.opening.piles.length, pile)} of any size`];
    const aims = isQuotient ? `${any}, or else with ${count}` : count;
    part("theorem-aim").textContent = api.solves
      ? `The solver looks for a rule that tells who wins with ${aims}. It shows only what it can prove.`
      : `This table is a proved rule, which tells who wins with ${isQuotient ? any : count}.`;
    part("prove").textContent = api.solves ? "Look for a theorem" : "Show the theorem";
    const scope = api.solves ? { piles: api.spelled(game.opening.piles) } : { table: table?.file };
    part("prove").onclick = () => this.#look(query, scope);
  }

  /**
   * @param {api.Query} query
   * @param {api.Fields} scope
   */
  #look(query, scope) {
    part("prove").hidden = true;
    part("theorem").replaceChildren();
    const work = async (/** @type {AbortSignal} */ signal) => {
      const { found, summary, text = "" } = await api.theorem(query, scope, signal, part("theorem-progress"));
      const shown = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}\n… The command prints the rest.` : text;
      const claim = make("p", { className: found ? "proved" : "" }, summary);
      part("theorem").replaceChildren(claim, shown && make("pre", { tabIndex: 0 }, shown));
    };
    this.#errand.run(work, (failure) => {
      if (failure) part("theorem").replaceChildren(make("p", {}, failure.message));
      part("prove").hidden = !failure;
    });
  }
}
