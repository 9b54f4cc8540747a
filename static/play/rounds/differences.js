/** How my mention differs from the known answer's, in plain words. Only words and types count, as in the score. */

import { sameSpan, wording } from "../../board/spans.js";
import { el, isolated } from "../../dom.js";
import { aType } from "../words.js";

/** @import { Child } from "../../dom.js" */
/** @import { Post, Spot } from "../messages.js" */

/** @type {(post: Post, mine: Spot | undefined, right: Spot | undefined) => HTMLElement[]} */
export function differences(post, mine, right) {
  const quote = (/** @type {Spot} */ spot) => el("span", {}, "“", isolated(wording(post, spot)), "”");
  if (!right) return mine ? [lesson("Extra", quote(mine), " doesn’t count as a name here.")] : [];
  if (!mine) return [lesson("Missed", quote(right), ` is ${aType(right.type)}, so it needs marking.`)];
  return [
    !sameSpan(mine, right) && lesson("Wrong edge", "The name is exactly ", quote(right), ", not ", quote(mine), "."),
    mine.type !== right.type && lesson("Wrong type", `Here it’s ${aType(right.type)}, not ${aType(mine.type)}.`),
  ].filter((line) => line !== false);
}

/** @type {(title: string, ...text: Child[]) => HTMLElement} */
export const lesson = (title, ...text) => el("p", { class: "lesson" }, el("b", {}, `${title}.`), " ", ...text);
