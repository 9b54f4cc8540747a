/** The player's level, streak and rank, and the project's progress. */

import { el, fill } from "../../dom.js";
import { count } from "../words.js";
import { icon } from "./ways.js";

/** @import { Child } from "../../dom.js" */
/** @import { Session } from "../session.js" */
/** @import { Summary } from "../summary.js" */

/**
 * Asks for a fresh summary. The function returned redraws `element` whenever there is a new one.
 * @type {(session: Session, element: HTMLElement, draw: (summary: Summary) => Child[]) => () => void}
 */
export function followSummary(session, element, draw) {
  let drawn = "";
  session.refreshSummary();
  return () => {
    const { summary } = session;
    element.hidden = !summary;
    if (!summary || JSON.stringify(summary) === drawn) return;
    drawn = JSON.stringify(summary);
    fill(element, ...draw(summary));
  };
}

/** @type {(label: string, value: number, max: number) => HTMLElement} */
function meter(label, value, max) {
  const percent = Math.round(100 * Math.min(1, Math.max(0, value / (max || 1))));
  const element = el("div", { class: "gauge", role: "progressbar", "aria-label": label, "aria-valuenow": percent });
  element.style.setProperty("--filled", `${percent}%`);
  return element;
}

/** @param {Summary} summary */
export function levelCard({ points, level, streak, rank }) {
  const { number, name, from, to } = level;
  const streakText = `${streak.days}-day streak${streak.today ? "" : ": play today to keep it"}`;
  const [place, period] = rank.today
    ? [rank.today, "today"]
    : rank.week
      ? [rank.week, "this week"]
      : [rank.all, "ever"];
  return el(
    "div",
    { class: "card my-level" },
    el("span", { class: "medal", "aria-hidden": "true" }, String(number)),
    el("h2", {}, `Level ${number} · ${name}`),
    meter("Progress to the next level", to ? points - from : 1, to ? to - from : 1),
    el("p", {}, count(points, "point"), to ? ` · ${(to - points).toLocaleString("en")} to level ${number + 1}` : null),
    el(
      "p",
      { class: "feats" },
      streak.days > 0 && el("span", {}, icon("🔥"), streakText),
      place ? el("span", {}, icon("🏆"), `No. ${place} ${period}`) : null,
    ),
  );
}

/** @param {Summary} summary */
export function goalCard({ progress: { texts, finished, aliases, players } }) {
  return el(
    "div",
    { class: "card our-goal" },
    el("h2", {}, "Our goal: every post solved"),
    meter("Posts solved", finished, texts),
    el(
      "p",
      {},
      el("b", {}, `${finished.toLocaleString("en")} of ${count(texts, "post")}`),
      ` · ${count(aliases, "name")} learnt · ${count(players, "player")}`,
    ),
  );
}

/** @type {(emoji: string, title: string, text: string) => HTMLElement} */
export const gain = (emoji, title, text) =>
  el("p", { class: "gain" }, icon(emoji), el("span", {}, el("b", {}, title), " ", el("small", {}, text)));

/** A new level and new badges. @type {(before: Summary | undefined, after: Summary) => HTMLElement[]} */
export function gains(before, { level, badges }) {
  if (!before) return [];
  const earned = badges.filter((badge) => !before.badges.some(({ id }) => id === badge.id));
  return [
    ...(level.number > before.level.number ? [gain("🎉", "Level up!", `Level ${level.number}: ${level.name}`)] : []),
    ...earned.map(({ emoji, name, why }) => gain(emoji, `New badge: ${name}`, why)),
  ];
}
