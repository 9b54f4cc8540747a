/** Before and after the entry test. */

import { el } from "../../dom.js";
import { typeTag } from "../pieces.js";
import { project } from "../project.js";
import { mistakes } from "./mistakes.js";
import { pause } from "./pauses.js";
import { mainButton } from "./ways.js";

/** @import { Screen } from "../main.js" */
/** @import { Match } from "../match.js" */
/** @import { Session } from "../session.js" */

/** @type {(session: Session, types: string[]) => Screen} */
export function entryScreen(session, types) {
  return pause(
    "🎯",
    "One quick entry test",
    "A few posts whose answers we know, with no clock. Get 60% of the names right, words and type, and you’re in. " +
      "You can try as often as you like.",
    mainButton("Start the test", () => session.play()),
    session.friend && el("p", { class: "muted" }, "Then it’s straight on to your friend."),
    houseRules(types),
  );
}

/** @type {(session: Session, match: Match, types: string[]) => Screen} */
export function entryResultScreen(session, { past, now }, types) {
  const { score = 0, needed = 0, passed = false } = now.result ?? {};
  const errors = past.flatMap((round) => (session.hasReported(round.reveal.round) ? [] : mistakes(round, types)));
  const onward = session.friend ? "Join your friend" : "Play your first match";
  return {
    element: el(
      "section",
      { class: "pause result" },
      el("h1", {}, passed ? "You’re in!" : "Not quite yet"),
      el("div", { class: passed ? "prize" : "prize blank" }, `${score}%`),
      el(
        "p",
        { class: "lede" },
        passed
          ? "From now on your answers count, and teach the game new names."
          : `You need ${needed}%. Have another go, on other posts.`,
      ),
      mainButton(passed ? onward : "Try other posts", () => session.play()),
      errors.length > 0 &&
        el(
          "div",
          { class: "card mistakes" },
          el("h2", {}, passed ? "For next time" : "What went wrong"),
          el("ul", { class: "rows" }, ...errors),
        ),
      !passed && houseRules(session.snapshot?.types ?? types),
    ),
  };
}

/** @param {string[]} types */
function houseRules(types) {
  const rules = project.guidelines.map((rule) => el("li", { dir: "auto" }, rule));
  return el(
    "div",
    { class: "card house-rules" },
    el("h2", {}, "The kinds of name in this game"),
    el("p", {}, ...types.map((type) => typeTag(types, type))),
    rules.length > 0 && el("details", {}, el("summary", {}, "The house rules"), el("ul", {}, ...rules)),
  );
}
