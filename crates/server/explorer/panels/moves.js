// The list of moves, and once the game is over the list of those that were made.

import { isEcho, make, part, refill, reveal } from "../dom.js";
import { outcomeAt } from "../game.js";
import { NAMES, OPPONENT, capitalised, counted, describeMove, figure } from "../words.js";

/**
 * @import {Look, Move} from "../api.js"
 * @import {Board, View} from "../board/board.js"
 * @import {Choice} from "../choices.js"
 * @import {Stage} from "../game.js"
 */

const MOVES_AT_A_TIME = 200;

/**
 * @param {View} view
 * @param {Board} board
 */
export function showMoves(view, board) {
  const { game, values } = view;
  const { moves, all_moves } = game.now;
  const aside = (/** @type {string} */ words) => make("p", { className: "aside" }, words);
  if (game.over) return showRecord(view);
  if (!moves) {
    const why = "This table was made by a program, and holds values but not rules, so it has no moves.";
    return refill(part("moves"), aside(`${why} Set up any position to see its value.`));
  }
  // Such a list is made of the winning moves, and so would give the values away.
  if (!all_moves && !values) {
    const advice = "Type yours, or tick “Show values” for those that win.";
    return refill(part("moves"), aside(`The moves are too many to list. ${advice}`));
  }
  const byMove = new Map(game.choices.toReversed().map((choice) => [choice.move, choice]));
  // The back end lists the best first, which would give the values away too.
  const choices = (values ? moves : [...byMove.keys()].reverse()).flatMap((move) => byMove.get(move) ?? []);
  const list = make("ol", { onkeydown: stepThrough });
  const more = make("button", { className: "more" }, "Show more");
  const extend = () => {
    const next = choices.slice(list.children.length, list.children.length + MOVES_AT_A_TIME);
    const rows = next.map((choice) => moveRow(view, choice, board));
    list.append(...rows.map((row) => make("li", {}, row)));
    if (document.activeElement === more) rows[0].focus();
    more.hidden = list.children.length === choices.length;
  };
  more.onclick = extend;
  extend();
  if (game.awaitsYou) list.querySelector("button")?.setAttribute("tabindex", "0");
  const whose = game.turn === "you" ? "your" : `the ${OPPONENT}’s`;
  const title = all_moves ? `${whose} ${counted(choices.length, "move")}` : `some of ${whose} moves`;
  refill(part("moves"), heading(capitalised(title), values ? game.now : { metric: "outcome" }), make("div", {}, list, more));
}

/**
 * @param {string} words
 * @param {{metric: string, play?: string}} kind
 */
function heading(words, { metric, play }) {
  const name = metric === "grundy" && play === "misere" ? "misère Grundy" : metric;
  const column = make("span", {}, metric === "outcome" ? "" : name);
  return make("h3", { className: "caption" }, make("span", {}, words), column);
}

/**
 * The list is one stop for Tab, and the arrows move within it.
 * @param {KeyboardEvent} event
 */
function stepThrough(event) {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (!(event.target instanceof HTMLElement) || !["ArrowUp", "ArrowDown"].includes(event.key)) return;
  event.preventDefault();
  const item = event.target.parentElement;
  const next = event.key === "ArrowUp" ? item?.previousElementSibling : item?.nextElementSibling;
  next?.querySelector("button")?.focus();
}

/**
 * @param {View} view
 * @param {Choice} choice
 * @param {Board} board
 */
function moveRow({ game, look, values }, choice, board) {
  const row = make("button", { className: "row", tabIndex: -1 });
  row.append(make("span", {}, describeMove(game.now, choice, look)));
  if (values) row.append(...valueCells(game.now, choice.move, look));
  if (!game.awaitsYou) return Object.assign(row, { disabled: true });
  row.onclick = (event) => {
    if (isEcho(event)) return;
    game.play(choice);
    // On a narrow screen the list is under the board.
    reveal(part("felt"));
  };
  row.onpointermove = () => board.preview(choice);
  row.onfocus = () => row.matches(":focus-visible") && board.preview(choice);
  row.onpointerleave = row.onblur = () => board.preview();
  return row;
}

/**
 * @param {Stage} from
 * @param {Move} move
 * @param {Look} look
 */
function valueCells(from, move, look) {
  const outcome = outcomeAt(from, move);
  return [
    make("span", { className: `outcome ${outcome}`, title: outcome ? "" : "Not known" }, outcome ?? "?"),
    make("span", { className: "figure" }, figure(move, look)),
  ];
}

/** @param {View} view */
function showRecord({ game, look }) {
  const rows = game.steps.map(({ by, from, choice }) => {
    const words = make("span", { className: by }, describeMove(from, choice, look));
    return make("li", { className: "row", title: NAMES[by] }, words, ...valueCells(from, choice.move, look));
  });
  const title = heading(`The game, in ${counted(rows.length, "move")}`, game.now);
  refill(part("moves"), title, make("div", { tabIndex: 0 }, make("ol", {}, ...rows)));
}
