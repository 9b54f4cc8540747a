/** Passing messages, for the eye and for screen readers. */

import { byId, el, fill, isolated } from "../dom.js";
import { count } from "./words.js";

/** @import { Child } from "../dom.js" */
/** @import { News, Promotion } from "./messages.js" */

const TOAST_MS = 4000;
/** News waits its turn, and later news takes its place. @type {Child[] | undefined} */
let waiting;
let timer = 0;

/** Say something to a screen reader alone. @param {string} text */
export function announce(text) {
  byId("announcer").textContent = text;
}

/** One at a time, since a second would cover the clock and the result. @param {Child[]} message */
export function toast(...message) {
  fill(byId("toasts"), el("p", { class: "toast" }, ...message));
  clearTimeout(timer);
  timer = setTimeout(moveOn, TOAST_MS);
}

function moveOn() {
  fill(byId("toasts"));
  if (waiting) toast(...waiting);
  waiting = undefined;
}

/** @param {number} rounds */
export const agreedWhileAway = (rounds) => `Others agreed with you in ${count(rounds, "round")} while you were away.`;

/** @param {News} news */
export function toastNews({ promotions = [], points, away }) {
  if (!points && !promotions.length) return;
  const why = away ? [agreedWhileAway(away)] : (taught(promotions) ?? ["Pending points paid: others agree with you."]);
  waiting = [Boolean(points) && el("b", {}, `+${points} `), ...why];
  if (!byId("toasts").childElementCount) moveOn();
}

/** @param {Promotion[]} promotions @returns {Child[] | undefined} */
function taught([first, ...others]) {
  if (!first) return undefined;
  const more = others.length > 0 && `, and ${count(others.length, "more name")}`;
  const alias = el("b", {}, "“", isolated(first.alias), "”");
  return ["You taught the game that ", alias, " is ", isolated(first.entity.name), more, "."];
}
