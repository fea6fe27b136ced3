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
 * Replaces what `container` holds. If the focus was inside, it goes to the first button that Tab
 * would reach, or waits on the container until there is one.
 * @param {HTMLElement} container
 * @param {...Node} children
 */
export function refill(container, ...children) {
  const focused = container.contains(document.activeElement);
  container.replaceChildren(...children);
  if (!focused) return;
  const button = [...container.querySelectorAll("button")].find((button) => button.tabIndex === 0);
  (button ?? container).focus({ preventScroll: true });
}
