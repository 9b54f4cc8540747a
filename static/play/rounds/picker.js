/** Saying who or what the selected words mean: an entity of the KB, a new one, or a type alone. */

import { button, el, fill, isolated, isSpokenFor, keycap } from "../../dom.js";
import { noteOn, typeTag } from "../pieces.js";
import { announce } from "../toasts.js";
import { typeStyle } from "../words.js";
import { keepClear } from "./sheet.js";

/** @import { Board } from "../../board/board.js" */
/** @import { Span } from "../../board/spans.js" */
/** @import { Card, Spot } from "../messages.js" */
/** @import { Mention } from "./draft.js" */
/** @import { Reporter } from "./kinds.js" */

/**
 * @typedef {object} Subject
 * @property {string} words
 * @property {Span} span
 * @property {Spot} [hint]
 * @property {Mention} [current] what the player has said about these words already
 *
 * @typedef {object} Handlers
 * @property {(query: string) => Promise<Card[] | null>} search
 * @property {(meaning: Omit<Mention, "first" | "last">) => void} pick
 * @property {() => void} cancel
 * @property {Reporter} [report]
 */

const MOST_CANDIDATES = 9;
const LONGEST_LINE = 200;
const SEARCH_PAUSE_MS = 150;

export class Picker {
  #types;
  #board;
  #on;
  #paid;
  /** @type {Subject | undefined} */ #subject;
  /** The digit or letter that presses each button. @type {Map<string, HTMLElement>} */ #keys = new Map();
  #searches = 0;
  #timer = 0;
  #edited = false;

  #title = el("h2", { id: "picker-title" });
  #candidates = el("div", { class: "candidates" });
  #name = el("input", {
    maxlength: LONGEST_LINE,
    dir: "auto",
    autocomplete: "off",
    spellcheck: "false",
    enterkeyhint: "done",
  });
  #nudge = el("span");
  #description = el("input", {
    maxlength: LONGEST_LINE,
    dir: "auto",
    placeholder: "A few words about it",
    "aria-label": "Description",
  });
  #url = el("input", {
    type: "url",
    maxlength: 500,
    pattern: "https?://\\S+",
    placeholder: "https://…",
    "aria-label": "Web address",
  });
  #naming = el("label", { class: "naming" }, this.#nudge, this.#name);
  #details = el("div", { class: "details" }, this.#description, this.#url);
  #addDetails = button({ class: "chip" }, () => this.#showDetails(), "Add details");
  /** @type {Card[]} */ #offered = [];
  #report = button(
    { class: "chip", "aria-label": "Flag an entity or note", title: "Flag an entity or note", hidden: true },
    () => this.#askReport(),
    "⚑",
  );
  #anonymous = el("input", { type: "checkbox" });
  #typePrompt = el("p", { class: "prompt" });
  #typeButtons = el("div", { class: "types" });

  /**
   * @param {string[]} types
   * @param {Board} board
   * @param {Handlers} handlers
   * @param {{paid?: boolean}} options `paid` is whether points are at stake
   */
  constructor(types, board, handlers, { paid = true } = {}) {
    this.#paid = paid;
    this.#types = types;
    this.#board = board;
    this.#on = handlers;
    this.element = el(
      "section",
      { class: "picker card", "aria-labelledby": "picker-title", hidden: true },
      this.#title,
      button({ class: "dismiss", "aria-label": "Cancel" }, handlers.cancel, "×"),
      el("p", { class: "prompt" }, "More than one word? Tap the last one."),
      this.#candidates,
      this.#naming,
      this.#details,
      this.#typePrompt,
      this.#typeButtons,
      el(
        "div",
        { class: "extras" },
        el("label", { class: "chip" }, this.#anonymous, "Can’t tell who"),
        this.#addDetails,
        this.#report,
      ),
    );
    fill(this.#typeButtons, ...types.map((type) => this.#typeButton(type)));

    this.#name.addEventListener("input", () => {
      this.#edited = true;
      this.#showMode();
      this.#search(SEARCH_PAUSE_MS);
    });
    this.#name.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing) return;
      // Out of the field, digits and letters pick again, and a phone puts its keyboard away.
      event.preventDefault();
      (this.#candidates.querySelector("button") ?? this.#typeButtons.querySelector("button"))?.focus();
    });
    this.#anonymous.addEventListener("change", () => this.#showMode());
    new ResizeObserver(() => this.#keepClear()).observe(this.element);
  }

  /** Open, or follow the selection as it changes. @param {Subject} subject */
  open(subject) {
    const opening = !this.#subject;
    this.#subject = subject;
    if (opening) this.#reset(subject.current);
    if (!this.#edited) this.#name.value = this.#plainName();
    fill(this.#title, "Who or what is “", isolated(subject.words), "”?");
    this.element.hidden = false;
    this.#offer([]);
    this.#search(opening ? 0 : SEARCH_PAUSE_MS);
    this.#keepClear();
  }

  close() {
    this.#subject = undefined;
    this.element.hidden = true;
    clearTimeout(this.#timer);
    this.#searches += 1;
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.key === "Escape" && !event.isComposing) return this.#on.cancel();
    const target = !isSpokenFor(event) && this.#keys.get(event.key.toUpperCase());
    if (!target) return;
    event.preventDefault();
    target.click();
  }

  /** @param {Mention | undefined} current */
  #reset(current) {
    const invented = current?.entity?.id ? undefined : current?.entity;
    this.#edited = Boolean(invented && invented.name !== this.#plainName());
    this.#name.value = invented?.name ?? "";
    this.#description.value = invented?.description ?? "";
    this.#url.value = current?.url ?? "";
    this.#details.hidden = !this.#description.value && !this.#url.value;
    this.#anonymous.checked = Boolean(current && !current.entity);
  }

  /** The selected words as a name. */
  #plainName() {
    const words = (this.#subject?.words ?? "").replace(/^[@#](?=.)/, "").replace(/\s+/g, " ");
    return [...words].slice(0, LONGEST_LINE).join("");
  }

  #showMode() {
    const anonymous = this.#anonymous.checked;
    const unchanged = this.#name.value.trim() === this.#plainName();
    const nudge = this.#offered.length ? "Not listed? Its full name pays more" : "Know its full name? That pays more";
    this.element.classList.toggle("anonymous", anonymous);
    this.#addDetails.hidden = anonymous || !this.#details.hidden;
    this.#nudge.textContent = unchanged && this.#paid ? nudge : "Full name";
    this.#typePrompt.textContent = anonymous ? "Just say what kind of name it is" : "Tap its type to add it as new";
  }

  #showDetails() {
    this.#details.hidden = false;
    this.#showMode();
    this.#description.focus();
  }

  async #askReport() {
    const hint = this.#subject?.hint;
    await this.#on.report?.(hint ? [hint] : [], this.#offered);
    if (this.#subject) this.#search(0);
  }

  /** @param {number} pause */
  #search(pause) {
    const search = ++this.#searches;
    clearTimeout(this.#timer);
    this.#candidates.ariaBusy = "true";
    this.#timer = setTimeout(async () => {
      const found = await this.#on.search(this.#name.value.trim() || this.#plainName());
      if (search !== this.#searches) return;
      if (!found) return this.#search(SEARCH_PAUSE_MS * 10);
      this.#candidates.ariaBusy = null;
      const offered = this.#offer(found).map((card, index) => `${index + 1}: ${card.name}`);
      if (offered.length) announce(`${this.#subject?.words}. ${offered.join(". ")}`);
    }, pause);
  }

  /** List the hint's entity, the one picked before, and what the search found. @param {Card[]} found */
  #offer(found) {
    const { hint, current } = this.#subject ?? {};
    const cards = [hint?.entity, current?.entity?.id ? current.entity : undefined, ...found]
      .filter((card) => card !== undefined)
      .filter((card, index, all) => all.findIndex((other) => other.id === card.id) === index)
      .slice(0, MOST_CANDIDATES);
    const focused = [...this.#candidates.children].findIndex((child) => child.matches(":focus"));
    const buttons = cards.map((card, index) => this.#candidate(card, String(index + 1), card === hint?.entity && hint));
    for (let digit = 1; digit <= MOST_CANDIDATES; digit++) this.#keys.delete(String(digit));
    for (const [index, element] of buttons.entries()) this.#keys.set(String(index + 1), element);
    fill(this.#candidates, ...buttons);
    if (focused >= 0) (buttons[focused] ?? this.#name).focus();
    this.#offered = cards;
    this.#showMode();
    this.#report.hidden = !this.#on.report || !cards.length;
    return cards;
  }

  /** @param {Card} card @param {string} key @param {Spot | false} hint */
  #candidate(card, key, hint) {
    return button(
      { class: "button option", "aria-keyshortcuts": key },
      () => this.#on.pick({ type: card.type, entity: card }),
      keycap(key),
      el(
        "span",
        {},
        el("b", {}, isolated(card.name)),
        el("small", {}, typeTag(this.#types, card.type), " ", card.description && isolated(card.description)),
        hint && noteOn(hint.note),
      ),
      hint && el("span", { class: "tag" }, "Hint"),
    );
  }

  /** @param {string} type */
  #typeButton(type) {
    const key = type
      .toUpperCase()
      .match(/\p{L}/gu)
      ?.find((letter) => !this.#keys.has(letter));
    const attributes = { class: "button", "data-type": typeStyle(this.#types, type), "aria-keyshortcuts": key };
    const element = button(attributes, () => this.#pickType(type), typeTag(this.#types, type), key && keycap(key));
    if (key) this.#keys.set(key, element);
    return element;
  }

  /** @param {string} type */
  #pickType(type) {
    const name = this.#name.value.trim();
    if (this.#anonymous.checked || !name) return this.#on.pick({ type });
    if (!this.#url.reportValidity()) return;
    const entity = { name, type, description: this.#description.value.trim() };
    this.#on.pick({ type, entity, url: this.#url.value });
  }

  #keepClear() {
    keepClear(this.element, this.#board, this.#subject?.span);
  }
}
