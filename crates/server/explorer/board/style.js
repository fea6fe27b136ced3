// Which picture suits a position: its counters, a chart of bars, or bare numbers.

/**
 * @import {Look} from "../api.js"
 * @import {Game, Stage} from "../game.js"
 * @typedef {"counters" | "chart" | "numbers"} Style
 */

/** More piles, or a taller pile, are drawn as numbers. Pins have no such height, since a long row is one block. */
const MOST_PILES = 60;
const TALLEST = 999;
/** The same for a chart. */
const MOST_BARS = 1000;

/**
 * The most bills or squares, across and along, that leave each of them room for a finger or a mouse.
 * @param {Look} look
 */
function roomFor(look) {
  const narrow = matchMedia("(max-width: 40rem)").matches;
  if (look === "bills") return narrow ? [12, 12] : [22, 16];
  return narrow ? [12, 11] : [16, 24];
}

/**
 * @param {Look} look
 * @param {Stage} stage
 * @returns {Style}
 */
export function styleOf(look, { piles, moves, all_moves }) {
  if (look === "numbers" || (moves && !all_moves) || piles.some((size) => typeof size === "string")) return "numbers";
  const tallest = Math.max(0, ...piles.map(Number));
  if (look === "bills" || look === "chocolate") {
    const [count, height] = roomFor(look);
    return piles.length > MOST_BARS ? "numbers" : piles.length > count || tallest > height ? "chart" : "counters";
  }
  return piles.length > MOST_PILES || (look !== "pins" && tallest > TALLEST) ? "numbers" : "counters";
}

/**
 * A finished game keeps the picture in which its last move was made, so that the move can be seen.
 * @param {Game} game
 */
export function styleNow(game) {
  return styleOf(game.about.look, (game.over && game.steps.at(-1)?.from) || game.now);
}

/**
 * The positions of the game so far that have the same style as the present one, which is the last.
 * @param {Game} game
 */
export function alike(game) {
  const style = styleNow(game);
  const earlier = game.steps.map(({ from }) => from).filter((stage) => styleOf(game.about.look, stage) === style);
  return [...earlier, game.now].map(({ piles }) => piles.map(Number));
}
