// What stands around the board: purses, verdict, moves, ending and errors.

import { metricOf } from "./api.js";
import { make, part, refill } from "./dom.js";
import { other } from "./game.js";
import { NAMES, amount, counted, describeMove, figure, grouped } from "./words.js";

/**
 * @import {Answer, Failure, Move} from "./api.js"
 * @import {Board} from "./board.js"
 * @import {Game} from "./game.js"
 * @import {Look} from "./piles.js"
 * @typedef {{game: Game, answer: Answer, look: Look, values: boolean, builtIn: boolean}} View
 */

const PLAYERS = /** @type {const} */ (["you", "table"]);
const WINS = { you: "You win", table: "The table wins" };
const MOVES_AT_A_TIME = 200;
const HEADLINES = new Map([
  ["outside_table", "This position is outside the tables"],
  ["no_table", "There is no table for this game yet"],
  ["unknown_game", "There is no such game here"],
  ["bad_position", "That is not a position of this game"],
  ["rising_row", "That is not a position of this game"],
  ["damaged", "The table is damaged"],
  ["no_reply", "The server did not answer"],
]);

/** @param {View} view */
export function showPurses({ game, look }) {
  const purses = PLAYERS.map((player) => {
    const held = make("strong", { id: `purse-${player}` }, amount(game.purse(player), look));
    const purse = make("div", { className: `purse ${player}` }, make("span", {}, NAMES[player]), held);
    purse.classList.toggle("to-move", game.turn === player && !game.over);
    return purse;
  });
  part("purses").replaceChildren(...purses);
  const told = game.steps.slice(-2).map(({ by, from, move }) => {
    return make("span", { className: by }, `${NAMES[by]}: ${describeMove(from.piles, move, look)}. `);
  });
  part("last").replaceChildren(...told);
}

/** @param {View} view */
export function showVerdict(view) {
  const { game, values } = view;
  const told = values || game.over;
  const caption = game.over ? "Game over" : told ? "With best play" : "Playing fair";
  part("verdict").className = `verdict ${told ? game.winner : ""}`;
  part("verdict").replaceChildren(
    make("p", { className: "caption" }, caption),
    make("h2", {}, told ? WINS[game.winner] : "Values are hidden"),
    make("p", {}, told ? howMuch(view) : "The table still plays its best."),
  );
}

/** @param {View} view */
function howMuch({ game, answer: { margin, remoteness, grundy }, look }) {
  if (margin !== undefined) {
    const [held, lead] = [game.purse(game.winner), game.purse(game.winner) + margin];
    const ahead = `by ${amount(lead, look)}`;
    const bare = (/** @type {number} */ count) => figure({ outcome: "win", margin: count }, look);
    if (game.over) return `${ahead}, after the forfeit.`;
    if (held > 0) return `${ahead}: ${bare(held)} in hand, and a margin of ${bare(margin)} to come.`;
    return lead > 0 ? `${ahead}, after the forfeit.` : `${ahead}: the loser can leave nothing to pick up.`;
  }
  if (game.over) return `in ${counted(game.steps.length, "move")}.`;
  if (remoteness !== undefined) return `in ${counted(remoteness, "more move")}.`;
  return grundy === undefined ? "" : `The Grundy value is ${grouped(grundy)}.`;
}

/**
 * @param {View} view
 * @param {Board} board
 */
export function showMoves(view, board) {
  const { game, answer, values, builtIn } = view;
  if (game.over) return showRecord(view);
  if (!answer.moves) {
    const why = builtIn
      ? "This position has too many moves to list. Set up a smaller one to play."
      : "A table of a user’s own game holds values but not rules, so it has no moves. Set up any position to see its value.";
    return refill(part("moves"), make("p", { className: "aside" }, why));
  }
  // The server lists the best first, which would give the values away.
  const moves = values ? answer.moves : answer.moves.toSorted(bySize);
  const list = make("ol");
  const more = make("button", { className: "more" }, "Show more");
  const extend = () => {
    const next = moves.slice(list.children.length, list.children.length + MOVES_AT_A_TIME);
    const rows = next.map((move) => moveRow(view, move, board));
    list.append(...rows.map((row) => make("li", {}, row)));
    if (document.activeElement === more) rows[0].focus();
    more.hidden = list.children.length === moves.length;
  };
  more.onclick = extend;
  extend();
  list.onkeydown = stepThrough;
  if (game.turn === "you") list.querySelector("button")?.setAttribute("tabindex", "0");
  const whose = game.turn === "you" ? "Your" : "The table’s";
  const metric = values && metricOf(answer) !== "outcome" ? metricOf(answer) : "";
  const heading = [make("span", {}, `${whose} ${counted(moves.length, "move")}`), make("span", {}, metric)];
  refill(part("moves"), make("h3", { className: "caption" }, ...heading), make("div", {}, list, more));
}

/**
 * @param {Move} a
 * @param {Move} b
 */
function bySize(a, b) {
  return a.take - b.take || a.to.reduce((order, left, pile) => order || left - (b.to[pile] ?? 0), 0);
}

/**
 * The list is one stop for Tab, and the arrows move within it.
 * @param {KeyboardEvent} event
 */
function stepThrough(event) {
  if (!(event.target instanceof HTMLElement) || !["ArrowUp", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  const item = event.target.parentElement;
  const next = event.key === "ArrowUp" ? item?.previousElementSibling : item?.nextElementSibling;
  next?.querySelector("button")?.focus();
}

/**
 * @param {View} view
 * @param {Move} move
 * @param {Board} board
 */
function moveRow({ game, answer, look, values }, move, board) {
  const row = make("button", { className: "row", tabIndex: -1 });
  row.append(make("span", {}, describeMove(answer.piles, move, look)));
  if (values) row.append(...valueCells(move, look));
  if (game.turn !== "you") return Object.assign(row, { disabled: true });
  row.onclick = () => game.play(move);
  row.onpointerenter = () => board.preview(move);
  row.onfocus = () => row.matches(":focus-visible") && board.preview(move);
  row.onpointerleave = row.onblur = () => board.preview();
  return row;
}

/**
 * @param {Move} move
 * @param {Look} look
 */
function valueCells(move, look) {
  return [
    make("span", { className: `outcome ${move.outcome}` }, move.outcome),
    make("span", { className: "figure" }, figure(move, look)),
  ];
}

/**
 * The moves that were made, with their values.
 * @param {View} view
 */
function showRecord({ game, look }) {
  const rows = game.steps.map(({ by, from, move }) => {
    const words = make("span", { className: by }, describeMove(from.piles, move, look));
    return make("li", { className: "row", title: NAMES[by] }, words, ...valueCells(move, look));
  });
  const heading = make("h3", { className: "caption" }, `The game, in ${counted(rows.length, "move")}`);
  refill(part("moves"), heading, make("div", {}, make("ol", {}, ...rows)));
}

/**
 * The forfeit, in a game that is played for the margin.
 * @param {View} view
 */
export function showEnding({ game, answer, look }) {
  part("ending").hidden = !game.over;
  if (!game.over) return;
  const { winner } = game;
  part("ending").replaceChildren(make("h2", {}, WINS[winner]));
  if (answer.margin === undefined) return;
  const forfeit = game.purse(other(winner)) / 2;
  const words = (/** @type {number} */ count) => amount(count, look);
  const paid = (/** @type {string} */ player) => (player === winner ? forfeit : -forfeit);
  const row = (/** @type {string} */ title, /** @type {string[]} */ cells) =>
    make("tr", {}, make("th", { scope: "row" }, title), ...cells.map((cell) => make("td", {}, cell)));
  const names = PLAYERS.map((player) => make("th", { scope: "col" }, NAMES[player]));
  const ledger = [
    make("tr", {}, make("td"), ...names),
    row("Picked up", PLAYERS.map((player) => words(game.purse(player)))),
    row("Forfeit", PLAYERS.map((player) => (player === winner ? "+" : "−") + words(forfeit))),
    row("In the end", PLAYERS.map((player) => words(game.purse(player) + paid(player)))),
  ];
  part("ending").append(make("p", {}, "The loser hands over half."), make("table", {}, ...ledger));
}

/**
 * @param {Failure | undefined} failure
 * @param {() => void} retry
 */
export function showFailure(failure, retry) {
  const panel = part("failure");
  panel.hidden = !failure;
  if (!failure) return;
  panel.replaceChildren(make("h2", {}, HEADLINES.get(failure.code) ?? "The server could not answer"));
  if (failure.generate) {
    const advice = "Run this to generate a table that holds it, and then restart the server:";
    panel.append(make("p", {}, advice), make("pre", {}, make("code", {}, failure.generate)));
  } else {
    panel.append(make("p", {}, failure.message));
  }
  if (failure.generate || ["no_reply", "busy"].includes(failure.code)) {
    panel.append(make("button", { onclick: retry }, "Try again"));
  }
}
