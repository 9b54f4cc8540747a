/** Where answers differed from the known ones, judged as the server scores them: on words and types. */

import { overlap, sameSpan, wording } from "../../board/spans.js";
import { el, isolated } from "../../dom.js";
import { quotation } from "../pieces.js";
import { typeName } from "../words.js";

/** @import { Child } from "../../dom.js" */
/** @import { PastRound, Spot } from "../messages.js" */

/** @type {(one: Spot, other: Spot) => boolean} */
const alike = (one, other) => sameSpan(one, other) && one.type === other.type;

/** @param {PastRound} past @returns {"right" | "partly" | "wrong"} */
export function grade({ reveal: { mine, theirs } }) {
  const [marks, known] = [mine.marks ?? [], theirs.marks ?? []];
  const hits = marks.filter((mark) => known.some((spot) => alike(mark, spot))).length;
  if (!mine.silent && hits === marks.length && hits === known.length) return "right";
  return hits ? "partly" : "wrong";
}

/** One list item for each mistake. @param {PastRound} past @param {string[]} types */
export function mistakes({ view, reveal }, types) {
  if (view.kind !== "mark") return [];
  const [marks, known] = [reveal.mine.marks ?? [], reveal.theirs.marks ?? []];
  /** @type {(spot: Spot, ...why: Child[]) => HTMLElement} */
  const item = (spot, ...why) =>
    el("li", {}, quotation(types, spot.type, wording(view.post, spot)), " ", el("span", {}, ...why));
  const missed = known.flatMap((spot) => {
    const mark = marks.find((other) => overlap(other, spot));
    const type = typeName(spot.type);
    if (!mark) return item(spot, `Missed (${type}).`);
    if (!sameSpan(mark, spot))
      return item(spot, "Just these words. You marked “", isolated(wording(view.post, mark)), "”.");
    return alike(mark, spot) ? [] : item(spot, `Its type is ${type}. You said ${typeName(mark.type)}.`);
  });
  const extra = marks.filter((mark) => !known.some((spot) => overlap(mark, spot)));
  return [...missed, ...extra.map((mark) => item(mark, "This doesn’t count as a name."))];
}
