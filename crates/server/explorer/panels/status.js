// How the game stands: the purses, the last moves, and the verdict.

import { make, part } from "../dom.js";
import { NAMES, amount, counted, describeMove, figure, grouped, grundyTerm } from "../words.js";

/** @import {View} from "../board/board.js" */

export const PLAYERS = /** @type {const} */ (["you", "table"]);
export const WINS = { you: "You win", table: "The table wins" };

/** @param {View} view */
export function showPurses({ game, look }) {
  const purses = PLAYERS.map((player) => {
    const purse = make("div", { className: `purse ${player}` }, make("span", {}, NAMES[player]));
    const held = make("strong", { id: `purse-${player}` }, amount(game.purse(player), look));
    if (game.answer.margin !== undefined) purse.append(held);
    purse.classList.toggle("to-move", game.turn === player && !game.over);
    return purse;
  });
  part("purses").replaceChildren(...purses);
  const told = game.steps.slice(-2).map(({ by, from, choice }) => {
    return make("span", { className: by }, `${NAMES[by]}: ${describeMove(from.piles, choice, look)}. `);
  });
  announce(part("last"), told);
}

/**
 * Fills a region that screen readers follow, so that they hear nothing twice.
 * @param {HTMLElement} region
 * @param {HTMLElement[]} children
 */
function announce(region, children) {
  if (region.textContent !== children.map((child) => child.textContent).join("")) region.replaceChildren(...children);
}

/** @param {View} view */
export function showVerdict(view) {
  const { game, values } = view;
  const told = values || game.over;
  part("verdict").className = `verdict ${told ? game.winner : ""}`;
  announce(part("verdict"), [
    make("p", { className: "caption" }, game.over ? "Game over" : told ? "With best play" : "No peeking"),
    make("h2", {}, told ? WINS[game.winner] : "Values are hidden"),
    make("p", {}, told ? howMuch(view) : "Work it out yourself, or tick “Show values”."),
  ]);
}

/** @param {View} view */
function howMuch({ game, look }) {
  const { margin, remoteness, grundy, period } = game.answer;
  if (margin !== undefined) {
    const [held, lead] = [game.purse(game.winner), game.purse(game.winner) + margin];
    const ahead = `by ${amount(lead, look)}`;
    const bare = (/** @type {number} */ count) => figure({ outcome: "win", margin: count }, look);
    if (game.over) return `${ahead}, after the forfeit.`;
    if (held > 0) return `${ahead}: ${bare(held)} in hand, and a margin of ${bare(margin)} still to pick up.`;
    if (lead === 0) return `${ahead}: the loser can leave nothing to pick up.`;
    return `${ahead}. This is the margin: what the winner picks up from here on.`;
  }
  if (game.over) return `in ${counted(game.steps.length, "move")}.`;
  if (remoteness !== undefined) return `in ${counted(remoteness, "more move")}.`;
  const past = period && ` Past the table, it is proved that values repeat every ${period.length} from ${period.start}.`;
  return grundy === undefined ? "" : `The ${grundyTerm(game.query.play)} is ${grouped(grundy)}.${past ?? ""}`;
}
