/** The end of the daily set, with a result to paste. */

import { el } from "../../dom.js";
import { project } from "../project.js";
import { grade } from "./mistakes.js";
import { shareButtons } from "./share.js";
import { followSummary, gains, levelCard } from "./standing.js";
import { homeButton } from "./ways.js";

/** @import { Screen } from "../main.js" */
/** @import { Match } from "../match.js" */
/** @import { Session } from "../session.js" */

const SQUARES = { right: "🟩", partly: "🟨", wrong: "⬜" };

/** Words first, for screen readers. It gives away no answer and no secret link. @param {Match} match @param {number} [number] */
function paste({ rounds, past, now }, number) {
  const grades = Array.from({ length: rounds }, (_, round) => (past[round] ? grade(past[round]) : "wrong"));
  const perfect = grades.filter((each) => each === "right").length;
  const lines = [
    `Byname daily${number === undefined ? "" : ` ${number}`}: ${now.result?.score ?? 0}%`,
    `${perfect} of ${rounds} posts spot on`,
    grades.map((each) => SQUARES[each]).join(""),
  ];
  return [...lines, ...(project.isPublic ? [project.link] : [])].join("\n");
}

/** @type {(session: Session, match: Match) => Screen} */
export function dailyScreen(session, match) {
  const text = el("p", { class: "to-share paste" }, paste(match));
  const standing = el("div", { class: "stack wide" });
  return {
    element: el(
      "section",
      { class: "pause result" },
      el("h1", {}, "That’s today’s set!"),
      el("div", { class: "prize" }, `${match.now.result?.score ?? 0}%`),
      text,
      shareButtons(text, "Copy result"),
      el("p", { class: "muted" }, "The daily set is unranked. There’s a new one at midnight UTC."),
      homeButton(session),
      standing,
    ),
    update: followSummary(session, standing, (summary) => {
      const { before } = session.notes;
      // A set that was begun before midnight keeps its number.
      text.textContent = paste(match, (before ?? summary).daily.number);
      return [...gains(before, summary), levelCard(summary)];
    }),
  };
}
