// A row of piles too large for single counters, as one bar for each pile.

import { leftOf } from "../choices.js";
import { make } from "../dom.js";

/**
 * @import {Look} from "../api.js"
 * @import {Step} from "../game.js"
 * @import {Drawing} from "./drawing.js"
 * @import {Spot} from "./pointing.js"
 */

/**
 * @param {Look} look
 * @param {number[]} piles
 * @param {number[]} frame
 * @param {Step | undefined} last the step whose counters are tinted
 * @param {Spot[]} spots what can be pointed at
 * @param {Node[]} fields
 * @returns {Drawing}
 */
export function drawChart(look, piles, frame, last, spots, fields) {
  const [height] = frame;
  const bars = frame.map((_, pile) => {
    const bar = make("span");
    bar.style.setProperty("--size", `${(100 * (piles[pile] ?? 0)) / height}%`);
    bar.style.setProperty("--was", `${(100 * Number(last?.from.piles[pile] ?? 0)) / height}%`);
    return bar;
  });
  const chart = make(spots.length > 0 ? "button" : "div", { className: `chart ${look}-chart by-${last?.by}` }, ...bars);
  chart.style.setProperty("--piles", String(frame.length));
  chart.style.setProperty("--slots", String(height));
  chart.classList.toggle("ruled", Math.max(frame.length, height) <= 100);
  /** @type {Spot | undefined} */
  let cursor;
  return {
    element: make("div", { className: "charted" }, chart, ...fields),
    spots,
    spotAt(event) {
      if (event.target !== chart) return undefined;
      // A click by the keyboard has no place.
      if (!(event instanceof MouseEvent) || (event.type === "click" && event.detail === 0)) return cursor;
      const box = chart.getBoundingClientRect();
      const [x, y] = [(event.clientX - box.x) / box.width, (event.clientY - box.y) / box.height];
      const [across, along] = look === "bills" ? [x, 1 - y] : [y, x];
      const [pile, level] = [Math.floor(across * frame.length), Math.floor(along * height)];
      const near = spots.filter((spot) => spot.pile === pile && level <= piles[pile]);
      return near.sort((a, b) => Math.abs(a.level - level) - Math.abs(b.level - level))[0];
    },
    cursorTo(spot) {
      cursor = spot;
      return chart;
    },
    light(choice) {
      bars.forEach((bar, pile) => {
        const left = choice ? leftOf(choice, pile) : (piles[pile] ?? 0);
        bar.style.setProperty("--left", `${(100 * left) / height}%`);
      });
    },
  };
}
