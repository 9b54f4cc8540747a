/** Building elements. Strings always become text nodes, so nothing that a user wrote is ever parsed as markup. */

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | undefined>} attributes left out when false or undefined
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value !== undefined) element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

/**
 * Replace an element's children, skipping the empty ones.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * @param {Parameters<typeof el>[1]} attributes
 * @param {() => void} onClick
 * @param {Child[]} children
 */
export function button(attributes, onClick, ...children) {
  const element = el("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", () => onClick());
  return element;
}

/** A user's words inside ours: their direction does not leak out. @param {string} text */
export const isolated = (text) => el("bdi", {}, text);

/** The key that presses a button, shown only where there is likely to be a keyboard. @param {string} key */
export const keycap = (key) => el("kbd", { "aria-hidden": "true" }, key);

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`The page has no #${id}`);
  return element;
}

/** Whether a key press is text, or belongs to the browser or a dialog. @param {KeyboardEvent} event */
export function isSpokenFor(event) {
  const typing =
    event.target instanceof Element && event.target.closest("input:not([type=checkbox]), textarea, dialog");
  return Boolean(typing) || event.ctrlKey || event.metaKey || event.altKey || event.repeat;
}
