/** Passing messages, for the eye and for screen readers. */

import { byId, el, isolated } from "../dom.js";
import { count } from "./words.js";

/** @import { Child } from "../dom.js" */
/** @import { News } from "./messages.js" */

const TOAST_MS = 5000;
const MOST_TOASTS = 2;

/** Say something to a screen reader alone. @param {string} text */
export function announce(text) {
  byId("announcer").textContent = text;
}

/** @param {Child[]} message */
export function toast(...message) {
  const toasts = byId("toasts");
  const element = el("p", { class: "toast" }, ...message);
  toasts.append(element);
  if (toasts.childElementCount > MOST_TOASTS) toasts.firstElementChild?.remove();
  setTimeout(() => element.remove(), TOAST_MS);
}

/** @param {number} rounds */
export const agreedWhileAway = (rounds) => `Others agreed with you in ${count(rounds, "round")} while you were away.`;

/** @param {News} news */
export function toastNews({ promotions = [], points, away }) {
  const why = away ? agreedWhileAway(away) : "Someone agreed with you: your pending points are in.";
  if (points) toast(el("b", {}, `+${points}`), " ", why);
  const [first, ...others] = promotions;
  if (!first) return;
  const more = others.length > 0 && `, and ${count(others.length, "more name")}`;
  toast(
    "You taught the game that ",
    el("b", {}, "“", isolated(first.alias), "”"),
    " is ",
    isolated(first.entity.name),
    more,
    ".",
  );
}
