// How the game stands: the players and their scores, the state, the last moves, and the verdict.

import { make, part } from "../dom.js";
import { other } from "../game.js";
import { NAMES, amount, capitalised, counted, describeMove, grouped, grundyTerm } from "../words.js";

/**
 * @import {Player} from "../address.js"
 * @import {View} from "../board/board.js"
 */

export const PLAYERS = /** @type {const} */ (["you", "table"]);

/** @type {Record<string, string | undefined>} */
const CLASSES = {
  L: "Left wins this opening, whoever starts.",
  R: "Right wins this opening, whoever starts.",
  N: "Whoever starts wins this opening.",
  P: "Whoever starts loses this opening.",
};

/** @param {Player | undefined} winner */
export function headline(winner) {
  return winner === undefined ? "A draw" : winner === "you" ? "You win" : `${NAMES.table} wins`;
}

/** @param {View} view */
export function showPlayers({ game, look, values }) {
  const { now } = game;
  const purses = PLAYERS.map((player) => {
    const side = now.turn && ((now.turn === "left") === (player === game.turn) ? " (Left)" : " (Right)");
    const purse = make("div", { className: `purse ${player}` }, make("span", {}, NAMES[player] + (side ?? "")));
    const held = game.hasForfeit ? amount(now.scores[player], look) : now.lead !== undefined && grouped(now.scores[player]);
    if (held) purse.append(make("strong", { id: `purse-${player}` }, held));
    purse.classList.toggle("to-move", game.turn === player && !game.over);
    return purse;
  });
  part("purses").replaceChildren(...purses);

  const fact = (/** @type {string} */ name, /** @type {string} */ value, className = "") =>
    make("span", { className }, `${name} `, make("strong", {}, value));
  const facts = Object.entries(now.state ?? {}).map(([name, number]) => fact(name, grouped(number)));
  if (game.occurrences > 1 && !game.over) facts.push(make("span", {}, "This position has come up before"));
  // On a narrow screen the verdict is far below the board.
  if (values && !game.over) facts.push(fact("With best play:", headline(game.winner), "narrow"));
  part("facts").replaceChildren(...facts);

  const told = game.steps.slice(-2).map(({ by, from, choice }) => {
    return make("span", { className: by }, `${NAMES[by]}: ${describeMove(from, choice, look)}. `);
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
  part("verdict").className = `verdict ${(told && game.winner) || ""}`;
  announce(part("verdict"), [
    make("p", { className: "caption" }, game.over ? "Game over" : told ? "With best play" : "No peeking"),
    make("h2", {}, told ? headline(game.winner) : "Values are hidden"),
    make("p", {}, told ? howMuch(view) : "Work it out yourself, or tick “Show values”."),
    make("p", { className: "method" }, told && !game.over ? why(view) : ""),
  ]);
}

/** @param {View} view */
function howMuch(view) {
  const { game, look } = view;
  const { margin, remoteness, grundy, lead, play, scores } = game.now;
  const { winner, turn } = game;
  if (lead !== undefined) {
    const final = scores[turn] - scores[other(turn)] + BigInt(lead);
    return final === 0n ? "The scores end level." : `by ${counted(final < 0 ? -final : final, "point")}.`;
  }
  if (winner === undefined) return "Neither player can force a win.";
  if (game.hasForfeit) return afterForfeit(view, scores[winner], BigInt(margin ?? 0));
  if (game.over) return `in ${counted(game.steps.length, "move")}.`;
  if (margin !== undefined) return `The margin is ${amount(margin, look)}: what the winner picks up from here on.`;
  if (remoteness !== undefined) return `in ${counted(remoteness, "more move")}.`;
  return grundy === undefined ? "" : `The ${grundyTerm(play)} is ${grouped(grundy)}.`;
}

/**
 * @param {View} view
 * @param {bigint} held by the winner
 * @param {bigint} margin
 */
function afterForfeit({ game, look }, held, margin) {
  const ahead = `by ${amount(held + margin, look)}`;
  if (game.over) return `${ahead}, after the forfeit.`;
  if (held > 0) return `${ahead}: ${amount(held, look)} in hand, and a margin of ${amount(margin, look)} still to pick up.`;
  if (margin === 0n) return `${ahead}: the loser can leave nothing to pick up.`;
  return `${ahead}. This is the margin: what the winner picks up from here on.`;
}

/**
 * The class of an opening with sides, and how the value was found.
 * @param {View} view
 */
function why({ game }) {
  const { method, period } = game.now;
  const sides = game.steps.length === 0 && CLASSES[game.now.class ?? ""];
  const past = period && `Past the table, it is proved that values repeat every ${period.length} from ${period.start}.`;
  return [sides, method ? `${capitalised(method).replace(/\.$/, "")}.` : past].filter(Boolean).join(" ");
}
