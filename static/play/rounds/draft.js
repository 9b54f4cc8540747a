/** A Mark round's answer in the making, and what a tap selects. Pure. */

import { between, covers, overlap, sameSpan } from "../../board/spans.js";

/** @import { Span } from "../../board/spans.js" */
/** @import { Mark, Post, Spot } from "../messages.js" */

/** @typedef {Spot & {url?: string}} Mention */
/** @typedef {{mentions: Mention[], challenges: number[]}} Draft `challenges` are indexes of taboo mentions */
/** @typedef {Span & {anchor: number}} Selection `anchor` is the word that was tapped first */

// Up to this length, case tells a name from a word: US and us, May and may.
const SHORT_WORD = 3;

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

/**
 * The mention again, wherever else its words stand free.
 * @type {(post: Post, mention: Mention, taken: Span[]) => Mention[]}
 */
export function repeats({ words }, mention, taken) {
  const extra = mention.last - mention.first;
  const folded = words.map((word) => (extra || word.length > SHORT_WORD ? word.toLowerCase() : word).normalize());
  const wanted = folded.slice(mention.first, mention.last + 1);
  /** @type {Mention[]} */
  const found = [];
  for (const first of folded.keys()) {
    const repeat = { ...mention, first, last: first + extra, note: undefined };
    const alike = wanted.every((word, offset) => folded[first + offset] === word);
    if (alike && ![...taken, ...found].some((span) => overlap(span, repeat))) found.push(repeat);
  }
  return found;
}

/** @type {(mention: Mention) => Mark} */
export function toMark({ first, last, type, entity, url, unsure, note = "" }) {
  const mark = { first, last, type, sure: !unsure, note: note.trim() };
  if (!entity) return mark;
  if (entity.id) return { ...mark, entity_id: entity.id };
  return { ...mark, new: { name: entity.name, description: entity.description, url } };
}
