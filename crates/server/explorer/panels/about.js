// The heading, the rules, the game's puzzle if it has one, and what its values mean.

import { solves } from "../api.js";
import { part } from "../dom.js";
import { describeGoal } from "../words.js";

/** @import {About, Query} from "../api.js" */

/** A longer heading or description is cut, since a link may hold any text. */
const LONGEST = { title: 80, words: 1000 };

/**
 * @param {string} text
 * @param {number} length
 */
function cut(text, length) {
  return text.length > length ? `${text.slice(0, length)}…` : text;
}

/**
 * @param {Query} query
 * @param {About | undefined} about none, if the game is not known
 * @param {boolean} hasForfeit
 */
export function showAbout({ game, rules, play, metric }, about, hasForfeit) {
  const title = cut(rules !== undefined && !game ? "A heap game" : (about?.title ?? game ?? ""), LONGEST.title);
  document.title = `${title} · heapbase`;
  part("title").textContent = title;
  const goal = about && play ? describeGoal(play, about.ends) : "";
  const stake = hasForfeit ? "The loser hands the winner half of all they picked up." : "";
  part("rules").textContent = [cut(about?.words ?? "", LONGEST.words), goal, stake].join(" ");
  // Beside the solver, the rules are in the editor.
  const file = solves || about?.built_in ? undefined : about?.rules;
  part("rule-text").textContent = file?.trim() ?? "";
  part("rule-file").hidden = !file;

  // The front page's puzzles say which game they are of.
  const puzzles = about?.built_in ? [...part("home").querySelectorAll("article")] : [];
  const puzzle = puzzles.find(({ dataset }) => dataset.game === about?.game && dataset.play === (play ?? dataset.play));
  const story = puzzle?.querySelector(".story")?.cloneNode(true);
  part("puzzle").replaceChildren(story ?? "");
  part("puzzle").hidden = !story;
  for (const meaning of part("meanings").querySelectorAll("p")) {
    const { dataset } = meaning;
    meaning.hidden = ![undefined, metric].includes(dataset.metric) || ![undefined, play].includes(dataset.play);
  }
  part("forfeit").hidden = !hasForfeit;
}
