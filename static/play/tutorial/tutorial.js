/** A player's place in the tutorial, which survives a reload. */

import { recallTutorial, rememberTutorial } from "../memory.js";
import { LESSONS } from "./lessons.js";

/** @import { Draft } from "../rounds/draft.js" */

/**
 * @typedef {object} Place
 * @property {number} lesson past the last once the tutorial is done or skipped
 * @property {boolean} [solved]
 * @property {boolean} [replaying]
 * @property {Draft} [draft]
 */

export class Tutorial {
  #project;
  #changed;

  /** @param {string} project @param {() => void} changed */
  constructor(project, changed) {
    this.#project = project;
    this.#changed = changed;
    this.place = /** @type {Place} */ (recallTutorial(project) ?? { lesson: 0 });
  }

  /** Differs for each of its screens. */
  get stage() {
    return `${this.place.lesson}${this.place.solved ? " solved" : ""}`;
  }

  /** @param {boolean} newcomer */
  isDue(newcomer) {
    return this.place.lesson < LESSONS.length && (newcomer || Boolean(this.place.replaying));
  }

  /** @param {Draft} draft */
  saveDraft(draft) {
    this.place = { ...this.place, draft };
    rememberTutorial(this.#project, this.place);
  }

  solve() {
    this.#go({ ...this.place, solved: true });
  }

  next() {
    this.#go({ lesson: this.place.lesson + 1, replaying: this.place.replaying });
  }

  skip() {
    this.#go({ lesson: LESSONS.length });
  }

  replay() {
    this.#go({ lesson: 0, replaying: true });
  }

  /** @param {Place} place */
  #go(place) {
    this.place = place;
    rememberTutorial(this.#project, place);
    this.#changed();
  }
}
