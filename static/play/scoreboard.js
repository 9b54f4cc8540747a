/** The strip above a round: how far we are, the partner, the clock and the points. */

import { button, el, fill, isolated } from "../dom.js";
import { avatar } from "./pieces.js";
import { announce } from "./toasts.js";
import { figure, partnerName } from "./words.js";

/** @import { Match } from "./match.js" */
/** @import { Mode, Progress, Reveal } from "./messages.js" */

const HURRY_SECONDS = 10;
/** @type {Partial<Record<Mode, string>>} */
const TITLES = { entry: "Entry test", daily: "Daily set" };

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
  #report;

  /** @param {HTMLElement} element @param {() => void} report the partner */
  constructor(element, report) {
    this.#report = report;
    this.#element = element;
  }

  /** @param {Match | undefined} match @param {boolean} revealing */
  show(match, revealing) {
    this.#element.hidden = !match;
    if (!match) return;
    if (match !== this.#match || revealing !== this.#revealing) {
      const parts = [
        track(match, revealing),
        company(match, revealing, this.#report),
        combo(match),
        this.#timer,
        score(match.now),
      ];
      if (!this.#element.childElementCount) fill(this.#element, ...parts);
      // A part that has not changed stays, so that its animation plays once.
      [...this.#element.children].forEach((old, index) => {
        if (old.isEqualNode(parts[index])) return;
        const focused = old.contains(document.activeElement);
        old.replaceWith(parts[index]);
        if (focused) parts[index].querySelector("button")?.focus();
      });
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

/** @param {Match} match @param {boolean} revealing @param {() => void} report */
function company({ mode, now: { partner, partner_locked, over } }, revealing, report) {
  if (!partner) return el("span", { class: "company muted" }, TITLES[mode] ?? (!over && "Solo, no clock"));
  const ready = partner_locked && !revealing;
  const status = ready ? el("small", { class: "ready" }, "has locked in") : el("small", {}, "is thinking…");
  const name = el("b", {}, isolated(partnerName(partner)), partner.simulated && " (simulated)");
  const mood = ready ? "locked-in" : revealing ? "" : "thinking";
  const flag = button(
    { class: "button quiet flag", "aria-label": "Flag your partner", title: "Flag your partner" },
    report,
    "⚑",
  );
  return el(
    "span",
    { class: `company ${mood}` },
    avatar(partner),
    el("span", {}, name, " ", !revealing && status),
    flag,
  );
}

/** @param {Match} match */
function combo({ past }) {
  const rounds = past.at(-1)?.reveal.combo ?? 0;
  return el(
    "span",
    { class: "combo-meter", role: "img", "aria-label": `${rounds} in a row`, hidden: rounds < 2 },
    `🔥${rounds}`,
  );
}

/** @param {Progress} now */
function score({ points, pending }) {
  return el(
    "span",
    { class: points < 0 ? "score below" : "score" },
    pending > 0 && el("small", {}, `${pending} pending `),
    el("b", {}, figure(points), el("span", { class: "unseen" }, " points")),
  );
}
