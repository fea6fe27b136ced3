// What the board needs of a picture of the position, and that for pictures made of counters.

import { takenFrom } from "../choices.js";
import { make } from "../dom.js";
import { isSame } from "./pointing.js";

/**
 * @import {Choice} from "../choices.js"
 * @import {Spot} from "./pointing.js"
 * @typedef {Spot & {element: HTMLElement}} Counter
 *
 * @typedef {object} Drawing
 * @property {HTMLElement} element
 * @property {(Spot & {element?: HTMLElement})[]} spots what can be pointed at, in the order drawn
 * @property {(event: Event) => Spot | undefined} spotAt
 * @property {(event: Event) => number | undefined} [pileAt] where counters can be put on a pile
 * @property {(spot: Spot) => HTMLElement | undefined} cursorTo gives the button that then stands for it
 * @property {(choice?: Choice, ways?: Choice[]) => void} light shows what a choice takes, and where `ways` would put it
 */

/**
 * @param {Spot} spot
 * @param {boolean} isButton
 * @returns {Counter}
 */
export function makeCounter({ pile, level }, isButton, className = "counter") {
  const element = isButton ? make("button", { className, tabIndex: -1 }) : make("span", { className });
  Object.assign(element.dataset, { pile, level });
  return { pile, level, element };
}

/**
 * @param {HTMLElement} element
 * @param {Counter[]} counters
 * @param {number[]} piles
 * @returns {Drawing}
 */
export function drawingOf(element, counters, piles) {
  const buttons = counters.filter(({ element }) => element instanceof HTMLButtonElement);
  return {
    element,
    spots: buttons,
    spotAt: (event) => buttons.find(({ element }) => element === event.target),
    cursorTo(spot) {
      const found = buttons.find((button) => isSame(button, spot));
      if (found) for (const button of buttons) button.element.tabIndex = button === found ? 0 : -1;
      return found?.element;
    },
    light(choice) {
      for (const { pile, level, element } of counters) {
        const [start, end] = choice ? takenFrom(choice, piles, pile) : [0, 0];
        const parted = start === end && choice?.span?.pile === pile && level === start - 0.5;
        element.classList.toggle("chosen", parted || (Number.isInteger(level) && start <= level && level < end));
      }
    },
  };
}
