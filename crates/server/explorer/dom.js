// Making and finding elements. Text only ever goes in as text.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * @template {HTMLElement} Kind
 * @param {string} id
 * @param {new () => Kind} kind
 */
export function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${kind.name} #${id}`);
  return element;
}

/** @param {string} id */
export function part(id) {
  return byId(id, HTMLElement);
}

/**
 * Puts the focus on the first button that Tab would reach, or has it wait on `container` for one.
 * @param {HTMLElement} container
 */
export function enter(container) {
  const button = [...container.querySelectorAll("button")].find((button) => button.tabIndex === 0 && !button.hidden);
  (button ?? container).focus({ preventScroll: true });
}

/**
 * Replaces what `container` holds. If the focus was inside, it stays inside.
 * @param {HTMLElement} container
 * @param {...Node} children
 */
export function refill(container, ...children) {
  const focused = container.contains(document.activeElement);
  container.replaceChildren(...children);
  if (focused) enter(container);
}

/**
 * Scrolls as little as brings `element` onto the screen, or its top if it is taller than that.
 * @param {HTMLElement} element
 */
export function reveal(element) {
  element.scrollIntoView({ block: element.offsetHeight > innerHeight ? "start" : "nearest" });
}

/**
 * Whether this is the rest of a double click, which was aimed at what lay there before.
 * @param {MouseEvent} event
 */
export function isEcho(event) {
  return event.detail > 1;
}

/**
 * Shows a notice, and brings it onto the screen.
 * @param {string} words none, to take the notice away
 * @param {HTMLElement} place what the notice is shown above
 */
export function notify(words, place = part("game")) {
  const notice = part("notice");
  if (notice.nextElementSibling !== place) place.before(notice);
  notice.textContent = words;
  if (words) reveal(notice);
}
