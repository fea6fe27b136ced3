// The heading, the rules, the game's puzzle if it has one, and what its values mean.

import { aboutOf } from "../api.js";
import { part } from "../dom.js";

/** @import {Catalogue, Query, Table} from "../api.js" */

/**
 * @param {Query} query
 * @param {Catalogue} catalogue
 * @param {Table | undefined} table
 */
export function showAbout({ game, game_id, play, metric }, catalogue, table) {
  const { title, words } = aboutOf(catalogue, { game, game_id });
  document.title = `${title} · heapbase`;
  part("title").textContent = title;
  const goal = play ? `Whoever moves last ${play === "misere" ? "loses" : "wins"}.` : "";
  const stake = metric === "margin" ? "The loser hands the winner half of all they picked up." : "";
  part("rules").textContent = [words, goal, stake].join(" ");
  part("rule-text").textContent = table?.rules?.trim() ?? "";
  part("rule-file").hidden = !table?.rules;

  // The front page's puzzles say which game they are of.
  const puzzles = [...part("home").querySelectorAll("article")];
  const puzzle = puzzles.find(({ dataset }) => !game_id && dataset.game === game && dataset.play === (play ?? dataset.play));
  const story = puzzle?.querySelector(".story")?.cloneNode(true);
  part("puzzle").replaceChildren(story ?? "");
  part("puzzle").hidden = !story;
  for (const meaning of part("meanings").querySelectorAll("p")) {
    const { dataset } = meaning;
    meaning.hidden = ![undefined, metric].includes(dataset.metric) || ![undefined, play].includes(dataset.play);
  }
}
