/** What players made of some words, as rows. */

import { wording } from "../board/spans.js";
import { byId, el, isolated } from "../dom.js";
import { quotation, typeTag } from "../play/pieces.js";

/** @import { Child } from "../dom.js" */
/** @import { Spot } from "../play/messages.js" */
/** @import { Reading, Sheet } from "./overlay-shares.js" */

/** @returns {Sheet} */
export const readSheet = () => JSON.parse(byId("text").dataset.sheet ?? "");

/** The words, their type and their link. @type {(sheet: Sheet, spot: Spot) => HTMLElement} */
export function describe({ post, types }, spot) {
  const { type, entity } = spot;
  return el(
    "span",
    { class: "reading" },
    quotation(types, type, wording(post, spot)),
    typeTag(types, type),
    entity && el("b", {}, isolated(entity.name)),
    entity && !entity.id && el("span", { class: "tag" }, "New"),
  );
}

/** @type {(sheet: Sheet, reading: Reading, action?: Child) => HTMLElement} */
export function readingRow(sheet, { spot, able, backers }, action) {
  const names = backers.flatMap(({ marker, mark }, index) => [
    index > 0 && ", ",
    isolated(marker.name),
    mark.unsure && " (unsure)",
  ]);
  const notes = backers.map(({ marker, mark: { note } }) =>
    note ? el("small", {}, el("q", {}, isolated(note)), " — ", isolated(marker.name)) : null,
  );
  return el(
    "li",
    {},
    describe(sheet, spot),
    el("span", { class: "tally" }, `${backers.length} of ${able}`),
    action,
    spot.entity?.description ? el("small", {}, isolated(spot.entity.description)) : null,
    el("small", {}, ...names),
    ...notes,
  );
}
