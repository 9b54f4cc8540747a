/** Runs of tokens. Positions are inclusive. */

/** @typedef {{first: number, last: number}} Span */
/** @typedef {{words: string[], gaps: string[]}} Words `gaps[i]` stands before `words[i]` */

/** @type {(one: number, other: number) => Span} */
export const between = (one, other) => ({ first: Math.min(one, other), last: Math.max(one, other) });

/** @type {(span: Span, position: number) => boolean} */
export const covers = (span, position) => span.first <= position && position <= span.last;

/** @type {(one: Span, other: Span) => boolean} */
export const overlap = (one, other) => one.first <= other.last && other.first <= one.last;

/** @type {(one: Span, other: Span) => boolean} */
export const sameSpan = (one, other) => one.first === other.first && one.last === other.last;

/** @type {(post: Words, span: Span) => string} */
export function wording({ words, gaps }, { first, last }) {
  return words
    .slice(first, last + 1)
    .map((word, offset) => (offset ? gaps[first + offset] : "") + word)
    .join("");
}
