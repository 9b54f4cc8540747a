/** A Mark round's answer in the making, and what a tap selects. Pure. */

import { between, covers, overlap, sameSpan } from "../../board/spans.js";

/** @import { Span } from "../../board/spans.js" */
/** @import { Mark, Spot } from "../messages.js" */

/** @typedef {Spot & {url?: string}} Mention */
/** @typedef {Span & {anchor: number}} Selection `anchor` is the word that was tapped first */

/**
 * The first tap selects a word, or all of the mention or hint that it is in. Later taps select from that word to
 * another. Tapping a lone selected word lets go of it.
 * @type {(selection: Selection | null, position: number, known: Span[]) => Selection | null}
 */
export function afterTap(selection, position, known) {
  const word = between(position, position);
  if (!selection) {
    const { first, last } = known.find((span) => covers(span, position)) ?? word;
    return { first, last, anchor: position };
  }
  return sameSpan(selection, word) ? null : { ...between(selection.anchor, position), anchor: selection.anchor };
}

/**
 * Add a mention in place of those that it overlaps. One that is being corrected keeps its note and its doubt.
 * @type {(draft: Mention[], mention: Mention) => Mention[]}
 */
export function withMention(draft, mention) {
  const { note, unsure } = draft.find((other) => overlap(other, mention)) ?? {};
  const others = draft.filter((other) => !overlap(other, mention));
  return [...others, { note, unsure, ...mention }].sort((one, other) => one.first - other.first);
}

/** @type {(mention: Mention) => Mark} */
export function toMark({ first, last, type, entity, url, unsure, note = "" }) {
  const mark = { first, last, type, sure: !unsure, note: note.trim() };
  if (!entity) return mark;
  if (entity.id) return { ...mark, entity_id: entity.id };
  return { ...mark, new: { name: entity.name, description: entity.description, url } };
}
