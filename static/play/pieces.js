/** Small pieces that several screens share. */

import { el, isolated } from "../dom.js";
import { reading, typeName, typeStyle } from "./words.js";

export { avatar } from "./rounds/avatar.js";

/** @import { Board, Highlight } from "../board/board.js" */
/** @import { Child } from "../dom.js" */
/** @import { Post, Spot } from "./messages.js" */

/** The post under the ones that it replies to. @param {Post} post @param {Board} board @param {Child[]} footer */
export function postInThread({ thread }, board, ...footer) {
  const earlier = thread.map((text) => el("li", { dir: "auto" }, text));
  return el(
    "div",
    { class: "post" },
    earlier.length > 0 && el("ol", { class: "thread", "aria-label": "Earlier in the thread" }, ...earlier),
    el("div", { class: "card" }, board.element, ...footer),
  );
}

/** @type {(types: string[], spot: Spot, kind: string, what: string) => Highlight} */
export function highlight(types, spot, kind, what) {
  const { first, last } = spot;
  return { first, last, kind, type: typeStyle(types, spot.type), label: `${what}: ${reading(spot)}` };
}

/** @type {(types: string[], type: string) => HTMLElement} */
export const typeTag = (types, type) =>
  el("span", { class: "type", "data-type": typeStyle(types, type) }, typeName(type));

/** Words of a post, highlighted as on the board. @type {(types: string[], type: string, words: string) => HTMLElement} */
export const quotation = (types, type, words) =>
  el("mark", { class: "mention", "data-type": typeStyle(types, type) }, isolated(words));

/** A player's note on why. @param {string} [note] */
export const noteOn = (note) => (note ? el("q", { class: "note" }, isolated(note)) : null);
