// Which move is meant by pointing at a counter, worked out from the list of moves alone.

/**
 * @import {Move} from "./api.js"
 * @typedef {Map<number, number>} Marks for each pile pointed at, how much is to be left of it
 */

/**
 * @param {Move} move
 * @param {number} pile
 */
export function leftOf(move, pile) {
  return move.to[pile] ?? 0;
}

/** Pointing at a counter means the smallest move that cuts its pile just there. */
export class Pointing {
  /** @type {Map<number, Move[]>[]} by pile and by what is left of it, the smallest move first */
  #cuts;

  /**
   * @param {number[]} piles
   * @param {Move[]} moves
   */
  constructor(piles, moves) {
    this.#cuts = piles.map(() => new Map());
    for (const move of moves.toSorted((a, b) => a.take - b.take)) {
      this.#cuts.forEach((cuts, pile) => {
        const left = leftOf(move, pile);
        if (left < piles[pile] && !cuts.get(left)?.push(move)) cuts.set(left, [move]);
      });
    }
    const direct = new Set(this.#cuts.flatMap((cuts) => [...cuts.values()].map(([smallest]) => smallest)));
    /** Whether some move can only be told by pointing at several piles, as in Wythoff's game. */
    this.compound = direct.size < moves.length;
  }

  /**
   * @param {number} pile
   * @param {number} left
   */
  allows(pile, left) {
    return this.#cuts[pile].has(left);
  }

  /**
   * The smallest move that makes all these cuts.
   * @param {Marks} marks
   */
  move(marks) {
    const cuts = [...marks];
    if (cuts.length === 0) return undefined;
    const candidates = this.#cuts[cuts[0][0]].get(cuts[0][1]);
    return candidates?.find((move) => cuts.every(([pile, left]) => leftOf(move, pile) === left));
  }

  /**
   * `marks` with one more cut, or that cut alone if no move makes them all.
   * @param {Marks} marks
   * @param {number} pile
   * @param {number} left
   * @returns {Marks}
   */
  adding(marks, pile, left) {
    const all = new Map(marks).set(pile, left);
    return this.compound && this.move(all) ? all : new Map([[pile, left]]);
  }
}
