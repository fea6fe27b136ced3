// What went wrong, and what to do about it.

import { hasPlaces } from "../api.js";
import { enter, make, part, reveal } from "../dom.js";
import { positions } from "../words.js";

/**
 * @import {Failure, Look} from "../api.js"
 * @typedef {{words: string, open: () => void}} Offer a table of the same game that is served
 * @typedef {{failure: Failure, retry: () => void, offers?: Offer[], look?: Look}} Trouble
 */

const HEADLINES = new Map([
  ["outside_table", "This position is outside the tables"],
  ["no_table", "There is no table for this game yet"],
  ["unknown_game", "There is no such game here"],
  ["ambiguous_game", "This name means more than one game"],
  ["wrong_game", "The rules have been edited since the table was made"],
  ["changed", "The table is being replaced"],
  ["bad_position", "That is not a position of this game"],
  ["rising_row", "That is not a position of this game"],
  ["damaged", "The table is damaged"],
  ["no_reply", "The server did not answer"],
  ["busy", "The server is busy"],
]);
/** From here, a table is gigabytes. */
const LARGE = 1e9;

/**
 * @param {Trouble | undefined} trouble
 * @param {HTMLElement} place what it is shown above
 */
export function showFailure(trouble, place) {
  const panel = part("failure");
  if (!trouble && panel.contains(document.activeElement)) enter(part("board"));
  panel.hidden = !trouble;
  if (!trouble) return;
  const { failure, retry, offers = [], look } = trouble;
  const focused = panel.contains(document.activeElement);
  const lacksTable = ["outside_table", "no_table"].includes(failure.code);
  panel.replaceChildren(make("h2", {}, HEADLINES.get(failure.code) ?? "The server could not answer"));
  const offersGames = failure.lacksGame && offers.length > 0;
  if (!failure.generate && !offersGames) panel.append(make("p", {}, failure.message));
  if (offersGames || (lacksTable && offers.length > 0)) {
    const choose = offersGames ? "Choose the table that you mean:" : "Choose a position that the tables here hold:";
    const buttons = offers.map(({ words, open }) => make("button", { onclick: open }, words));
    panel.append(make("p", {}, choose), ...buttons);
  }
  if (failure.generate) {
    panel.append(make("p", {}, advice(failure.generate, look)), make("pre", {}, make("code", {}, failure.generate)));
  }
  const again = make("button", { onclick: retry }, "Try again");
  if (failure.generate || failure.isPassing) panel.append(again);
  place.before(panel);
  if (focused) again.focus({ preventScroll: true });
  reveal(panel);
}

/**
 * @param {string} command
 * @param {Look} [look]
 */
function advice(command, look) {
  const box = command.includes(" --total ") ? null : command.match(/--piles (\d+) --height (\d+)/);
  const [piles, height] = box?.slice(1).map(Number) ?? [0, 0];
  // A box has C(piles + height, piles) positions, or (height + 1)^piles where each place counts.
  let count = 1;
  for (let pile = 1; pile <= piles; pile++) count *= hasPlaces(look) ? height + 1 : (height + pile) / pile;
  const warning = `A table that holds it has ${positions(Math.round(count))}, which may be too large to make. `;
  const how = "Whoever runs the server can make the table. Adding --dry-run tells the size and time first.";
  return count < LARGE ? how : warning + how;
}
