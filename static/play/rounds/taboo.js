/** What a settled mention means, and the way to dispute it. */

import { button, el, isolated } from "../../dom.js";
import { noteOn, quotation, typeTag } from "../pieces.js";

/** @import { Spot } from "../messages.js" */

/** @type {(spot: Spot, words: string, types: string[], on: {challenge: () => void, close: () => void}) => HTMLElement} */
export function tabooCard({ type, entity, note }, words, types, on) {
  return el(
    "section",
    { class: "picker settled card", "aria-labelledby": "settled-title" },
    el("h2", { id: "settled-title", tabindex: -1 }, "“", isolated(words), "” is settled"),
    el(
      "p",
      { class: "meaning" },
      entity && el("b", {}, isolated(entity.name)),
      el("small", {}, typeTag(types, type), " ", entity?.description && isolated(entity.description)),
      noteOn(note),
    ),
    el("p", { class: "prompt" }, "Earlier players agreed on this one, so it pays nothing. Did they slip?"),
    el(
      "div",
      { class: "pair" },
      button({ class: "button" }, on.challenge, "This is wrong"),
      button({ class: "button primary" }, on.close, "Looks right"),
    ),
  );
}

/** Its line in the list of my mentions. @type {(spot: Spot, words: string, types: string[], withdraw: () => void) => HTMLElement} */
export function challengeRow({ type }, words, types, withdraw) {
  return el(
    "li",
    { class: "challenge" },
    el("p", {}, el("s", {}, quotation(types, type, words)), " ", el("b", {}, "Challenged")),
    button({ class: "dismiss", "aria-label": `Withdraw the challenge to ${words}` }, withdraw, "×"),
    el("small", { class: "muted" }, "Mark these words your way, or leave them if they’re no name. No points at stake."),
  );
}
