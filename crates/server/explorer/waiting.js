// The sign of slow work: its progress, and a button that cancels it.

import { make } from "./dom.js";

/** @typedef {{words: string, cancel: () => void}} Waiter */

/** A reply that comes sooner needs no sign. */
const SIGN_AFTER_MS = 400;

/** @type {WeakMap<HTMLElement, Set<Waiter>>} the slow requests that each sign stands for */
const slowAt = new WeakMap();

/**
 * Fills `sign` for as long as `request` is slow.
 * @template Reply
 * @param {HTMLElement} sign
 * @param {Waiter} waiter
 * @param {(onProgress: (words: string) => void) => Promise<Reply>} request
 */
export async function whileWaiting(sign, waiter, request) {
  const slow = slowAt.get(sign) ?? new Set();
  slowAt.set(sign, slow);
  const timer = setTimeout(() => show(sign, slow.add(waiter)), SIGN_AFTER_MS);
  try {
    return await request((words) => {
      waiter.words = words;
      show(sign, slow);
    });
  } finally {
    clearTimeout(timer);
    slow.delete(waiter);
    show(sign, slow);
  }
}

/**
 * The button is kept while the words change, so that a press on it is not lost.
 * @param {HTMLElement} sign
 * @param {Set<Waiter>} slow
 */
function show(sign, slow) {
  const [first] = slow;
  if (!first) return sign.replaceChildren();
  if (!sign.firstChild) {
    const onclick = () => slow.forEach(({ cancel }) => cancel());
    sign.append(make("span"), make("button", { type: "button", onclick }, "Cancel"));
  }
  sign.children[0].textContent = first.words;
}
