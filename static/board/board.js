/**
 * A text whose words can be tapped, with highlights over them. It knows no rules: it reports gestures and paints what
 * it is told to. The look is all in board.css.
 *
 * Words are inline spans with the role of a button. A real <button> is opaque to the bidirectional algorithm and to
 * line breaking, so a sentence made of them would come out in the wrong order.
 */

import { el, fill } from "../dom.js";
import { covers } from "./spans.js";

/** @import { Span, Words } from "./spans.js" */

/**
 * @typedef {object} Look
 * @property {string} kind a class for the <mark>
 * @property {number} [type] which of the eight type styles
 * @property {string} [label] read out after each of its words
 * @property {string} [badge] a few characters that float above it
 * @typedef {Span & Look} Highlight
 *
 * @typedef {object} Gestures
 * @property {(position: number) => void} tap a click, a touch, Enter or Space
 * @property {(from: number, to: number) => void} sweep a drag, or Shift with an arrow; called as it grows
 */

export class Board {
  /** @type {HTMLElement[]} */ #words;
  /** @type {HTMLElement[]} */ #gaps;
  #cursor = 0;
  /** Where the sweep in progress began. @type {number | null} */ #origin = null;
  #dragged = false;

  /**
   * @param {Words} post
   * @param {Gestures} [gestures] without them the board is only for reading
   */
  constructor(post, gestures) {
    this.#words = post.words.map((word) => el("span", { class: "word" }, word));
    this.#gaps = post.words.map((_, position) => el("span", {}, post.gaps[position]));
    this.element = el("p", { class: "board", dir: "auto" });
    this.paint([]);
    if (gestures) this.#listen(gestures);
  }

  /**
   * @param {Highlight[]} highlights where they overlap, the later one shows
   * @param {Span[]} underlines a second layer, which may cross the first
   */
  paint(highlights, underlines = []) {
    const focused = this.element.contains(document.activeElement);
    /** @type {HTMLElement[]} */
    const pieces = [];
    /** @type {{highlight: Highlight, element: HTMLElement} | undefined} */
    let run;
    this.#words.forEach((word, position) => {
      const gap = this.#gaps[position];
      const highlight = highlights.findLast((span) => covers(span, position));
      const underline = underlines.find((span) => covers(span, position));
      word.classList.toggle("underlined", Boolean(underline));
      gap.classList.toggle("underlined", Boolean(underline && underline.first < position));
      word.ariaDescription = highlight?.label ?? null;
      if (run && run.highlight === highlight) {
        run.element.append(gap, word);
      } else {
        run = highlight && { highlight, element: mark(highlight, word) };
        pieces.push(gap, run?.element ?? word);
      }
    });
    fill(this.element, ...pieces);
    if (focused) this.focus();
  }

  /** Put the keyboard on a word: by default the one that had it last. */
  focus(position = this.#cursor) {
    const word = this.#words[position];
    if (!word) return;
    this.#words[this.#cursor].tabIndex = -1;
    this.#cursor = position;
    word.tabIndex = 0;
    word.focus({ preventScroll: true });
  }

  /** Where a word is on the screen. @param {number} position */
  bounds(position) {
    return this.#words[position].getBoundingClientRect();
  }

  /** @param {Gestures} gestures */
  #listen({ tap, sweep }) {
    const { element } = this;
    element.role = "toolbar";
    element.ariaLabel = "Words of the post";
    this.#words.forEach((word, position) => {
      word.role = "button";
      word.tabIndex = position ? -1 : 0;
    });

    element.addEventListener("click", (event) => {
      const position = this.#positionOf(event);
      if (position < 0 || (this.#dragged && event.detail)) return;
      this.#origin = null;
      this.focus(position);
      tap(position);
    });
    element.addEventListener("pointerdown", (event) => {
      this.#dragged = false;
      const from = this.#positionOf(event);
      // A finger that drags is scrolling.
      if (from >= 0 && event.pointerType === "mouse" && event.button === 0) this.#drag(from, sweep);
    });
    element.addEventListener("keyup", () => element.classList.add("keyed"));
    element.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      const target = this.#destination(event.key);
      if (target !== undefined) {
        this.#origin = event.shiftKey ? (this.#origin ?? this.#cursor) : null;
        this.focus(target);
        this.#words[target].scrollIntoView({ block: "nearest" });
        if (this.#origin !== null) sweep(this.#origin, target);
      } else if (event.key === "Enter" || event.key === " ") {
        this.#origin = null;
        if (!event.repeat) tap(this.#cursor);
      } else {
        if (event.key !== "Shift") this.#origin = null;
        return;
      }
      event.preventDefault();
    });
  }

  /** @param {number} from @param {Gestures["sweep"]} sweep */
  #drag(from, sweep) {
    const release = new AbortController();
    const { signal } = release;
    let to = from;
    const move = (/** @type {Event} */ event) => {
      const position = this.#positionOf(event);
      if (position < 0 || position === to) return;
      to = position;
      this.#dragged = true;
      this.focus(to);
      sweep(from, to);
    };
    this.element.addEventListener("pointermove", move, { signal });
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => release.abort(), { signal });
  }

  /** @param {Event} event */
  #positionOf(event) {
    return this.#words.indexOf(/** @type {HTMLElement} */ (event.target));
  }

  /** The word that a key leads to, if it is a key for moving. @param {string} key */
  #destination(key) {
    const rightward = this.element.matches(":dir(rtl)") ? -1 : 1;
    const last = this.#words.length - 1;
    const step = (/** @type {number} */ by) => Math.max(0, Math.min(last, this.#cursor + by));
    switch (key) {
      case "ArrowRight":
        return step(rightward);
      case "ArrowLeft":
        return step(-rightward);
      case "ArrowDown":
        return this.#nearestOnNextLine(1);
      case "ArrowUp":
        return this.#nearestOnNextLine(-1);
      case "Home":
        return 0;
      case "End":
        return last;
      default:
        return undefined;
    }
  }

  /** @param {1 | -1} direction */
  #nearestOnNextLine(direction) {
    const here = this.bounds(this.#cursor);
    const [nearest] = this.#words
      .map((_, position) => {
        const { x, y, width } = this.bounds(position);
        const lines = Math.round(((y - here.y) * direction) / here.height);
        return { position, lines, aside: Math.abs(x + width / 2 - here.x - here.width / 2) };
      })
      .filter(({ lines }) => lines > 0)
      .sort((one, other) => one.lines - other.lines || one.aside - other.aside);
    return nearest?.position ?? this.#cursor;
  }
}

/** @param {Highlight} highlight @param {HTMLElement} word */
function mark({ kind, type, badge }, word) {
  return el("mark", { class: `mention ${kind}`, "data-type": type, "data-badge": badge }, word);
}
