// The bar under the board: what a move would do, and the buttons that play it.

import { byId, enter, isEcho, make, part } from "../dom.js";
import { NAMES, describeMove, describeValue } from "../words.js";

/**
 * @import {Choice} from "../choices.js"
 * @import {View} from "./board.js"
 */

/** More buttons than this would bury the board. The list of moves has the rest. */
export const MOST_BUTTONS = 6;

/**
 * A choice in words, with its value if values are shown.
 * @param {View} view
 * @param {Choice} choice
 */
export function hintFor({ game, look, values }, choice) {
  return describeMove(game.now, choice, look) + (values ? `: ${describeValue(game.now, choice.move, look)}` : "");
}

/**
 * What the bar says while it is not your move.
 * @param {View} view
 */
export function idleHint({ game }) {
  if (!game.busy) return "";
  return game.turn === "table" ? `${NAMES.table} is moving…` : "…";
}

/**
 * A button that plays a choice.
 * @param {View} view
 * @param {Choice} choice
 */
export function buttonFor({ game, look }, choice, words = describeMove(game.now, choice, look)) {
  const ariaLabel = describeMove(game.now, choice, look);
  return make("button", { type: "button", ariaLabel, onclick: (event) => isEcho(event) || game.play(choice) }, words);
}

/** @param {Record<"take" | "other" | "clear", () => void>} actions */
export function listenToButtons(actions) {
  for (const [id, action] of Object.entries(actions)) part(id).onclick = action;
}

/** @param {Record<"take" | "other" | "clear", boolean>} buttons whether each is shown */
export function showButtons(buttons) {
  for (const [id, shown] of Object.entries(buttons)) {
    const button = byId(id, HTMLButtonElement);
    if (!shown && button === document.activeElement) enter(part("board"));
    button.hidden = !shown;
  }
}

/**
 * While a move waits for Take and the bar is off the screen, the bar floats at the top of the screen. That is clear of
 * the board, unless the board fills the screen: then the bar keeps to the end that is further from `pointed`.
 * @param {Element} [pointed] the counter that was last pointed at
 */
export function placeBar(pointed) {
  const bar = part("bar");
  const [board, home] = [part("board").getBoundingClientRect(), part("prompt").getBoundingClientRect()];
  const floats = !part("clear").hidden && home.bottom > innerHeight + 1 && board.top < innerHeight;
  const isInTheWay = board.top < bar.offsetHeight && (pointed?.getBoundingClientRect().top ?? 0) < innerHeight / 2;
  bar.dataset.floats = !floats ? "" : isInTheWay ? "bottom" : "top";
}
