/** Judging an answer to a lesson, in the server's stead. Pure. */

import { sameSpan, wording } from "../../board/spans.js";

/** @import { Reveal, Said, Spot } from "../messages.js" */
/** @import { Lesson } from "./lessons.js" */

/** @type {(mark: Spot, known: Spot) => boolean} */
const sameEntity = ({ entity }, known) => entity?.name.toLowerCase() === known.entity?.name.toLowerCase();

/** @type {(lesson: Lesson, said: Said) => boolean} */
export function isRight({ key }, { marks = [], choice }) {
  const known = key.marks ?? [];
  /** @type {(mark: Spot, spot: Spot) => boolean} */
  const fits = (mark, spot) =>
    sameSpan(mark, spot) && mark.type === spot.type && (!spot.entity?.id || sameEntity(mark, spot));
  return choice === key.choice && marks.length === known.length && marks.every((mark, at) => fits(mark, known[at]));
}

/** The reveal of a right answer. @type {(lesson: Lesson, round: number) => Reveal} */
export function revealOf({ key, awards }, round) {
  const points = awards.reduce((sum, award) => sum + award.points, 0);
  const partner = /** @type {const} */ ({ kind: "recorded", name: "Your coach" });
  return { round, mine: key, theirs: key, partner, awards, points, pending: 0, combo: 0 };
}

/**
 * What the coach says next, and the word that it points at.
 * @param {Lesson} lesson
 * @param {Spot[]} draft
 * @param {string | undefined} selected the words that the picker is open for
 * @returns {{advice: string, word?: number}}
 */
export function coach(lesson, draft, selected) {
  const { view, key, begin, pick = "", retry } = lesson;
  const [known] = key.marks ?? [];
  if (selected) {
    if (!known) return { advice: "That’s an ordinary word, not a name. Cancel with ×." };
    if (selected === wording(view.post, known)) return { advice: pick };
    if (selected === view.post.words[known.first]) return { advice: "Good. Now its last word.", word: known.last };
    return { advice: `Not quite. Cancel with ×, and go for “${wording(view.post, known)}”.` };
  }
  if (!draft.length) return { advice: begin, word: known?.first };
  return { advice: isRight(lesson, { marks: draft }) ? "That’s it. Now lock it in." : retry };
}
