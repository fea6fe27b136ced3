// The end of a game: who won and why, any forfeit, and what to try next.

import { enter, isEcho, make, part, reveal } from "../dom.js";
import { other, winnerAt } from "../game.js";
import { NAMES, amount, describeMove, grouped } from "../words.js";
import { PLAYERS, headline } from "./status.js";

/**
 * @import {Player, Setup} from "../address.js"
 * @import {View} from "../board/board.js"
 * @import {Stage} from "../game.js"
 * @typedef {(players: Pick<Setup, "turn" | "stubborn">) => void} Again starts again, with these players
 * @typedef {{words: string, offer: string, accept: () => void}} Lesson
 */

/**
 * @param {View} view
 * @param {Again} again
 */
export function showEnding(view, again) {
  const { game } = view;
  const panel = part("ending");
  if (panel.contains(document.activeElement)) enter(part("board"));
  const arrives = panel.hidden && game.over;
  panel.hidden = !game.over;
  if (!game.over) return panel.replaceChildren();
  panel.replaceChildren(make("h2", {}, headline(game.winner)), make("p", {}, reason(view)));
  if (game.steps.length === 0) return;
  const { words, offer, accept } = lesson(view, again);
  const button = make("button", { className: "primary", onclick: (event) => isEcho(event) || accept() }, offer);
  panel.append(make("p", { className: "lesson" }, words), button);
  if (game.hasForfeit) panel.append(ledger(view));
  // The last move stays in sight, if there is room for both.
  if (arrives) [part("felt"), panel].forEach(reveal);
}

/** @param {View} view */
function reason({ game }) {
  const [last, { scores, lead }] = [game.steps.at(-1), game.now];
  if (!last) return "This position has no move. Set up another.";
  if (game.isDrawnByRepetition) return "The same position has come up three times, and neither player can force a win.";
  if (lead !== undefined) return `The score is ${grouped(scores.you)} for you, and ${grouped(scores.table)} against.`;
  if (game.about.ends) return `${NAMES[last.by]} made the last move, and the rules name the winner there.`;
  return `${NAMES[last.by]} made the last move, which ${last.by === game.winner ? "wins" : "loses"}.`;
}

/**
 * How well a position stands for you: 1 for a win, 0 for a draw and -1 for a loss.
 * @param {Stage} stage
 */
function prospect(stage) {
  const winner = winnerAt(stage);
  return winner === undefined ? 0 : winner === "you" ? 1 : -1;
}

/**
 * @param {View} view
 * @param {Again} again
 * @returns {Lesson}
 */
function lesson({ game, look }, again) {
  const { steps, stubborn, opening } = game;
  const swap = (/** @type {string} */ words) => {
    return { words, offer: "Change sides", accept: () => again({ turn: other(opening.mover), stubborn }) };
  };
  const slip = steps.findIndex(({ by, from }, at) => by === "you" && prospect(steps[at + 1]?.from ?? game.now) < prospect(from));
  if (slip >= 0 && game.winner !== "you") {
    const { from, choice } = steps[slip];
    const missed = prospect(from) > 0 ? "won" : "drawn";
    const words = `You could have ${missed} until move ${slip + 1}: ${describeMove(from, choice, look)}.`;
    return { words, offer: "Try that move again", accept: () => game.rewind(slip) };
  }
  if (game.winner === undefined) return swap("With best play, this opening is a draw.");
  if (game.winner === "table") {
    const turn = opening.mover === "you" ? "first" : "second";
    // With sides, who loses depends on the side too.
    return swap(`No play could have saved you${opening.turn ? "" : `: from this opening, whoever goes ${turn} loses`}.`);
  }
  if (stubborn || !game.hasForfeit) return swap(game.youHaveMoved ? "You never let go." : `${NAMES.table} had no better.`);
  const how = game.youHaveMoved ? "" : ` Taking ${amount(game.now.scores.table, look)} at once left you nothing to pick up.`;
  return {
    words: `${NAMES.table} was lost whatever it did, so it played to keep your lead small.${how}`,
    offer: "Play an opponent who fights on",
    accept: () => again({ turn: opening.mover, stubborn: true }),
  };
}

/** @param {View} view */
function ledger({ game, look }) {
  const { winner = "you" } = game;
  const purse = (/** @type {Player} */ player) => Number(game.now.scores[player]);
  const forfeit = purse(other(winner)) / 2;
  const words = (/** @type {number} */ count) => amount(count, look);
  const row = (/** @type {string} */ title, /** @type {(player: Player) => string} */ cell) =>
    make("tr", {}, make("th", { scope: "row" }, title), ...PLAYERS.map((player) => make("td", {}, cell(player))));
  return make(
    "table",
    {},
    make("caption", {}, "The loser hands over half."),
    make("tr", {}, make("td"), ...PLAYERS.map((player) => make("th", { scope: "col" }, NAMES[player]))),
    row("Picked up", (player) => words(purse(player))),
    row("Forfeit", (player) => (player === winner ? "+" : "−") + words(forfeit)),
    row("In the end", (player) => words(purse(player) + (player === winner ? forfeit : -forfeit))),
  );
}
