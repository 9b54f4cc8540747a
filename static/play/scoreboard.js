/** The strip above a round: how far we are, the partner, the clock and the points. */

import { el, fill, isolated } from "../dom.js";
import { avatar } from "./pieces.js";
import { announce } from "./toasts.js";
import { partnerName } from "./words.js";

/** @import { Match } from "./match.js" */
/** @import { Progress, Reveal } from "./messages.js" */

const HURRY_SECONDS = 10;

/** @param {Reveal} reveal */
export function outcome({ points, pending }) {
  if (points > 0) return "won";
  return pending > 0 ? "pending" : "blank";
}

export class Scoreboard {
  #element;
  #timer = el("span", { class: "timer", role: "timer", "aria-label": "Time left" });
  /** @type {Match | undefined} */ #match;
  #revealing = false;

  /** @param {HTMLElement} element */
  constructor(element) {
    this.#element = element;
  }

  /** @param {Match | undefined} match @param {boolean} revealing */
  show(match, revealing) {
    this.#element.hidden = !match;
    if (!match) return;
    if (match !== this.#match || revealing !== this.#revealing) {
      fill(this.#element, track(match, revealing), company(match.now, revealing), this.#timer, score(match.now));
    }
    this.#match = match;
    this.#revealing = revealing;
    this.#tick(revealing ? undefined : match.deadlines?.closes);
  }

  /** @param {number | undefined} closes */
  #tick(closes) {
    this.#timer.hidden = !closes;
    if (!closes) return;
    const left = Math.max(0, Math.ceil((closes - Date.now()) / 1000));
    const text = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    if (text === this.#timer.textContent) return;
    this.#timer.textContent = text;
    this.#timer.classList.toggle("hurry", left <= HURRY_SECONDS);
    if (left === HURRY_SECONDS) announce(`${left} seconds left.`);
  }
}

/** @param {Match} match @param {boolean} revealing */
function track({ rounds, past, now }, revealing) {
  const current = revealing ? past.length - 1 : now.round;
  const steps = Array.from({ length: rounds }, (_, round) =>
    el("span", { class: past[round] ? outcome(past[round].reveal) : round === current && "current" }),
  );
  return el("div", { class: "track", role: "img", "aria-label": `Round ${current + 1} of ${rounds}` }, ...steps);
}

/** @param {Progress} now @param {boolean} revealing */
function company({ partner, partner_locked, over }, revealing) {
  if (!partner) return el("span", { class: "company muted" }, !over && "Solo, no clock");
  const status = partner_locked ? el("small", { class: "ready" }, "has locked in") : el("small", {}, "is thinking…");
  const name = el("b", {}, isolated(partnerName(partner)), partner.simulated && " (simulated)");
  return el("span", { class: "company" }, avatar(partner), el("span", {}, name, " ", !revealing && status));
}

/** @param {Progress} now */
function score({ points, pending }) {
  return el(
    "span",
    { class: "score" },
    pending > 0 && el("small", {}, `${pending} pending `),
    el("b", {}, String(points), el("span", { class: "unseen" }, " points")),
  );
}
