// What went wrong, and what to do about it.

import { hasPlaces, solves } from "../api.js";
import { enter, make, part, reveal } from "../dom.js";
import { positions } from "../words.js";

/**
 * @import {Failure, Look} from "../api.js"
 * @typedef {{words: string, open: () => void}} Offer a game, or a table, that is here
 * @typedef {{failure: Failure, retry: () => void, offers?: Offer[], invitation?: string, look?: Look}} Trouble
 */

const HEADLINES = new Map([
  ["outside_table", "This position is outside the tables"],
  ["no_table", "There is no table for this game yet"],
  ["unknown_game", "There is no such game here"],
  ["ambiguous_game", "This name means more than one game"],
  ["wrong_game", solves ? "The rules fail at this position" : "The rules have been edited since the table was made"],
  ["changed", "The table is being replaced"],
  ["bad_position", "That is not a position of this game"],
  ["rising_row", "That is not a position of this game"],
  ["bad_rules", "The rules have a mistake"],
  ["no_solver", "This page has no solver"],
  ["no_opening", "This game needs a position"],
  ["unknown", "The answer is still open"],
  ["too_large", "This is too large for the page"],
  ["cancelled", "Cancelled"],
  ["crashed", "The solver failed"],
  ["damaged", "The table is damaged"],
  ["no_reply", solves ? "The solver could not be loaded" : "The server did not answer"],
  ["busy", "The server is busy"],
]);
/** From here, a table is gigabytes. */
const LARGE = 1e9;
/** A message may quote any text of a link. */
const LONGEST_MESSAGE = 1500;

/**
 * @param {Trouble | undefined} trouble
 * @param {HTMLElement} place what it is shown above
 */
export function showFailure(trouble, place) {
  const panel = part("failure");
  if (!trouble && panel.contains(document.activeElement)) enter(part("board"));
  panel.hidden = !trouble;
  if (!trouble) return;
  const { failure, retry, offers = [], invitation = "", look } = trouble;
  const { code, generate } = failure.refusal;
  const focused = panel.contains(document.activeElement);
  panel.replaceChildren(make("h2", {}, HEADLINES.get(code) ?? `The ${solves ? "solver" : "server"} could not answer`));
  const hasOffers = offers.length > 0 && (failure.lacksGame || ["outside_table", "no_table"].includes(code));
  if (generate) {
    panel.append(make("p", {}, advice(generate, look)), make("pre", {}, make("code", {}, generate)));
  } else if (!(hasOffers && failure.lacksGame)) {
    // The back end's message for an unknown game lists patterns of names, which no link can use.
    const message = code === "unknown_game" ? "No table is served yet." : failure.message.slice(0, LONGEST_MESSAGE);
    panel.append(make(message.includes("\n") ? "pre" : "p", {}, message));
  }
  // The offers may be many, so they come last.
  const again = make("button", { onclick: retry }, "Try again");
  if (generate || failure.isPassing) panel.append(again);
  if (hasOffers) {
    const buttons = offers.map(({ words, open }) => make("button", { onclick: open }, words));
    panel.append(make("p", {}, invitation), make("p", { className: "actions" }, ...buttons));
  }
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
