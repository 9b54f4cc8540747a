/** Counting the players' marks, word by word and reading by reading. Pure. */

import { covers, overlap } from "../board/spans.js";

/** @import { Span } from "../board/spans.js" */
/** @import { Post, Spot } from "../play/messages.js" */

/**
 * @typedef {{name: string, marks: Spot[], taboo: Spot[], partial: boolean}} Marker
 * @typedef {{post: Post, types: string[], markers: Marker[], labels: Spot[], version: string}} Sheet
 * @typedef {{marked: number, unsure: number, able: number, type: string | undefined}} Share
 * @typedef {{spot: Spot, able: number, backers: {marker: Marker, mark: Spot}[]}} Reading
 */

/**
 * How many had a say on these words: not those who saw them as settled, or whose time ran out before they marked them.
 * @type {(markers: Marker[], span: Span) => number}
 */
function able(markers, span) {
  const touches = (/** @type {Span} */ other) => overlap(other, span);
  return markers.filter(({ marks, taboo, partial }) => marks.some(touches) || !(partial || taboo.some(touches))).length;
}

/**
 * Of the marks that cover all of a span, with their commonest type.
 * @type {(markers: Marker[], span: Span) => Share}
 */
export function shareOf(markers, span) {
  const found = markers.flatMap(
    ({ marks }) => marks.find((mark) => covers(mark, span.first) && covers(mark, span.last)) ?? [],
  );
  const backing = (/** @type {Spot} */ spot) => found.filter(({ type }) => type === spot.type).length;
  return {
    marked: found.length,
    unsure: found.filter((mark) => mark.unsure).length,
    able: able(markers, span),
    type: found.toSorted((one, other) => backing(other) - backing(one))[0]?.type,
  };
}

/**
 * Each different span, type and link, in the order of the post and then by support.
 * @type {(markers: Marker[]) => Reading[]}
 */
export function readingsOf(markers) {
  /** @type {Map<string, Reading>} */
  const found = new Map();
  for (const marker of markers) {
    for (const mark of marker.marks) {
      const { first, last, type, entity } = mark;
      const key = JSON.stringify([first, last, type, entity?.id, entity?.name]);
      const reading = found.get(key) ?? { spot: { first, last, type, entity }, able: able(markers, mark), backers: [] };
      reading.backers.push({ marker, mark });
      found.set(key, reading);
    }
  }
  return [...found.values()].sort(
    (one, other) => one.spot.first - other.spot.first || other.backers.length - one.backers.length,
  );
}
