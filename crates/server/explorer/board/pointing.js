// Which move is meant by pointing at counters, worked out from the list of moves alone.

import { leftOf } from "../choices.js";

/**
 * @import {Choice} from "../choices.js"
 * @typedef {object} Spot something to point at
 * @property {number} pile
 * @property {number} level how many counters lie before it; between two pins it ends in a half; or `ONTO`
 * @property {number} [take] among pins, just how many are to fall, if that was typed
 *
 * @typedef {object} Pointing
 * @property {boolean} compound whether some move can only be told by pointing at more than one counter
 * @property {Choice[]} unreachable the choices that take no counter, such as a pass
 * @property {(spot: Spot) => boolean} allows
 * @property {(marks: Spot[]) => Choice[]} meant the smallest choice that agrees with the marks, and
 *   any others that take the same counters
 * @property {(marks: Spot[], spot: Spot) => Spot[]} joining `marks` with one more, in place of any that it corrects
 */

/** A longer row of pins is drawn as one block. */
export const LONGEST_ROW = 120;
/** The level of a spot that stands for a whole pile, as the place where counters are put. */
export const ONTO = Infinity;

/**
 * @param {Spot | undefined} a
 * @param {Spot} b
 */
export function isSame(a, b) {
  return a?.pile === b.pile && a.level === b.level;
}

/**
 * `marks` with one more. If no move agrees with them all, the oldest are dropped until one does.
 * @param {Pointing} pointing
 * @param {Spot[]} marks
 * @param {Spot} spot
 * @returns {{kept: Spot[], dropped: Spot[]}}
 */
export function adding(pointing, marks, spot) {
  const all = pointing.joining(pointing.compound ? marks : marks.filter(({ level }) => level === ONTO), spot);
  let first = 0;
  while (first < all.length - 1 && pointing.meant(all.slice(first)).length === 0) first++;
  return { kept: all.slice(first), dropped: all.slice(0, first) };
}

/**
 * Pointing at a counter means the smallest move that cuts its pile just there.
 * @implements {Pointing}
 */
export class Cutting {
  /** @type {Map<number, Choice[]>[]} by pile and by the level of the spot, the smallest first */
  #spots;
  /** @type {Map<Choice, string>} what each choice leaves in place */
  #kept = new Map();
  #piles;

  /**
   * @param {number[]} piles
   * @param {Choice[]} choices
   */
  constructor(piles, choices) {
    this.#piles = piles;
    this.#spots = piles.map(() => new Map());
    const sum = (/** @type {number[]} */ sizes) => sizes.reduce((sum, size) => sum + size, 0);
    const total = sum(piles);
    const sized = choices.map((choice) => {
      const kept = piles.map((size, pile) => Math.min(size, leftOf(choice, pile)));
      this.#kept.set(choice, kept.join());
      return { choice, lifted: total - sum(kept), left: sum(choice.after.map(Number)) };
    });
    /** @type {Set<string | undefined>} */
    const direct = new Set();
    for (const { choice } of sized.sort((a, b) => a.lifted - b.lifted || a.left - b.left)) {
      this.#spots.forEach((spots, pile) => {
        const level = this.#levelOf(choice, pile);
        if (level === piles[pile] || spots.get(level)?.push(choice)) return;
        spots.set(level, [choice]);
        if (level !== ONTO) direct.add(this.#kept.get(choice));
      });
    }
    this.unreachable = sized.filter(({ lifted }) => lifted === 0).map(({ choice }) => choice);
    this.compound = sized.some(({ choice, lifted }) => lifted > 0 && !direct.has(this.#kept.get(choice)));
  }

  /**
   * @param {Choice} choice
   * @param {number} pile
   */
  #levelOf(choice, pile) {
    const left = leftOf(choice, pile);
    return left > this.#piles[pile] ? ONTO : left;
  }

  /** @param {Spot} spot */
  allows({ pile, level }) {
    return this.#spots[pile]?.has(level) ?? false;
  }

  /** @param {Spot[]} marks */
  meant(marks) {
    const candidates = (marks[0] && this.#spots[marks[0].pile]?.get(marks[0].level)) ?? [];
    const agreeing = candidates.filter((choice) => marks.every(({ pile, level }) => this.#levelOf(choice, pile) === level));
    return agreeing.filter((choice) => this.#kept.get(choice) === this.#kept.get(agreeing[0]));
  }

  /**
   * @param {Spot[]} marks
   * @param {Spot} spot
   */
  joining(marks, spot) {
    return [...marks.filter(({ pile }) => pile !== spot.pile), spot];
  }
}

/**
 * Pointing at pins means the fewest that fall with them in the middle; or else from the first of them on; or else
 * around them.
 * @implements {Pointing}
 */
export class Bowling {
  /** @type {Choice[][]} by pile, the smallest first */
  #rows;

  /**
   * @param {number[]} piles
   * @param {Choice[]} choices
   */
  constructor(piles, choices) {
    this.#rows = piles.map(() => []);
    for (const choice of choices) if (choice.span) this.#rows[choice.span.pile].push(choice);
    this.unreachable = choices.filter(({ span }) => !span);
    this.compound = this.#rows.some((row, pile) => {
      if (piles[pile] > LONGEST_ROW) return false;
      const levels = Array.from({ length: 2 * piles[pile] }, (_, halves) => halves / 2);
      const direct = new Set(levels.flatMap((level) => this.meant([{ pile, level }]).map(({ move }) => move)));
      return row.some(({ move }) => !direct.has(move));
    });
  }

  /** @param {Spot} spot */
  allows(spot) {
    return this.meant([spot]).length > 0;
  }

  /** @param {Spot[]} marks */
  meant(marks) {
    if (marks.length === 0 || marks.some(({ pile, level }) => pile !== marks[0].pile || level === ONTO)) return [];
    const row = this.#rows[marks[0].pile] ?? [];
    const levels = marks.map(({ level }) => level);
    const exactly = (/** @type {number} */ start, /** @type {number} */ end) =>
      row.filter(({ span }) => span?.start === start && span.end === end);
    const [first, last, { take }] = [Math.min(...levels), Math.max(...levels), marks[0]];
    if (take !== undefined) return exactly(first, first + take);
    if (!levels.every(Number.isInteger)) return first === last ? exactly(first + 0.5, first + 0.5) : [];
    const around = row.flatMap(({ span }) => (span && span.start <= first && last < span.end ? [span] : []));
    const centred = around.find(({ start, end }) => first - start === end - 1 - last);
    const span = centred ?? around.find(({ start }) => start === first) ?? around[0];
    return span ? exactly(span.start, span.end) : [];
  }

  /**
   * @param {Spot[]} marks
   * @param {Spot} spot
   */
  joining(marks, spot) {
    return [...marks.slice(0, 1).filter(({ take }) => take === undefined), spot];
  }
}
