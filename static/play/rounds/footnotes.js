/** What the settled mentions and the hints in a post mean, with players' notes. */

import { wording } from "../../board/spans.js";
import { el, isolated } from "../../dom.js";
import { noteOn } from "../pieces.js";
import { aType, isSameName } from "../words.js";

/** @import { Post, Spot } from "../messages.js" */

/** @type {(post: Post, taboo: Spot[], hints: Spot[]) => HTMLElement[]} */
export function footnotes(post, taboo, hints) {
  const rows = [
    ...taboo.map((spot) => footnote(post, spot, "taboo", "Settled", " is ")),
    ...hints.map((spot) => footnote(post, spot, "hint", "Hint", " may be ")),
  ];
  return rows.filter((row, index) => rows.findIndex((other) => other.textContent === row.textContent) === index);
}

/** @type {(post: Post, spot: Spot, kind: string, label: string, verb: string) => HTMLElement} */
function footnote(post, spot, kind, label, verb) {
  const words = wording(post, spot);
  return el(
    "li",
    { class: kind },
    el("span", { class: "tag" }, label),
    el("span", {}, el("b", {}, isolated(words)), verb, isolated(meaning(spot, words)), " ", noteOn(spot.note)),
  );
}

/** A name that repeats the words would say nothing. @param {Spot} spot @param {string} words */
function meaning({ entity, type }, words) {
  if (entity && !isSameName(entity.name, words)) return entity.name;
  return entity?.description ? `${aType(type)}: ${entity.description}` : aType(type);
}
