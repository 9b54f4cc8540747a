/** The tutorial's two screens: a real round with a coach beside it, and its reveal with some of the house rules. */

import { button, el } from "../../dom.js";
import { project } from "../project.js";
import { kindOf } from "../rounds/kinds.js";
import { choreograph } from "../rounds/motion.js";
import { icon, mainButton } from "../screens/ways.js";
import { announce } from "../toasts.js";
import { coach, isRight, revealOf } from "./judge.js";
import { KB, LESSONS } from "./lessons.js";

/** @import { Screen } from "../main.js" */
/** @import { Answer } from "../messages.js" */
/** @import { Draft } from "../rounds/draft.js" */
/** @import { Host } from "../rounds/kinds.js" */
/** @import { Tutorial } from "./tutorial.js" */

/** @type {(tutorial: Tutorial, projectTypes: string[]) => Screen} */
export function tutorialScreen(tutorial, projectTypes) {
  // The lessons need these two, which a project may lack.
  const types = [...new Set([...projectTypes, "PERSON", "LOCATION"])];
  return (tutorial.place.solved ? solvedScreen : lessonScreen)(tutorial, types);
}

/** @type {(tutorial: Tutorial, types: string[]) => Screen} */
function lessonScreen(tutorial, types) {
  const number = tutorial.place.lesson;
  const lesson = LESSONS[number];
  const advice = el("p", { role: "status" });
  const bubble = el("div", { class: "coach" }, icon("🦉"), el("div", {}, el("h1", {}, lesson.title), advice));
  const draft = () => tutorial.place.draft?.mentions ?? [];
  let refused = false;

  /** @type {Host} */
  const host = {
    match: undefined,
    move: undefined,
    draft: tutorial.place.draft,
    saveDraft(content) {
      refused = false;
      tutorial.saveDraft(/** @type {Draft} */ (content));
    },
    search: async (query) => KB.filter(([, aliases]) => aliases.includes(query.toLowerCase())).map(([card]) => card),
    answer(/** @type {Answer} */ answer) {
      const said = answer.kind === "choose" ? { choice: answer.choice ?? undefined } : { marks: draft() };
      if (isRight(lesson, said)) return tutorial.solve();
      refused = true;
      update();
      bubble.scrollIntoView({ block: "nearest" });
      if (matchMedia("(prefers-reduced-motion: no-preference)").matches)
        bubble.animate({ translate: ["0", "-6px", "6px", "-3px", "0"] }, 300);
    },
  };
  const round = kindOf(lesson.view).play(lesson.view, types, host);

  function update() {
    const selected = lesson.view.kind === "mark" ? round.post.querySelector(".selected")?.textContent : undefined;
    const next = coach(lesson, draft(), selected ?? undefined);
    const text = refused && !selected ? lesson.retry : next.advice;
    if (advice.textContent !== text) advice.textContent = text;
    for (const [position, word] of round.post.querySelectorAll(".word").entries())
      word.classList.toggle("beckoning", position === next.word);
  }

  const table = el(
    "div",
    { class: `round ${lesson.view.kind}` },
    el("div", { class: "table" }, bubble, round.post),
    el("div", { class: "hand" }, round.controls),
  );
  // The keyboard starts on the coach: a focus ring on the first word would look like the word to tap.
  return { element: frame(tutorial, table), key: round.key, update };
}

/** @type {(tutorial: Tutorial, types: string[]) => Screen} */
function solvedScreen(tutorial, types) {
  const number = tutorial.place.lesson;
  const lesson = LESSONS[number];
  const reveal = revealOf(lesson, number);
  const { post, account } = kindOf(lesson.view).reveal(lesson.view, reveal, types);
  const next = mainButton(number + 1 < LESSONS.length ? "Next" : "Finish", () => tutorial.next());
  announce(`${lesson.praise} ${lesson.moral}`);
  const verdict = el(
    "div",
    { class: "verdict" },
    el("div", { class: "prize" }, el("span", { class: "count" }, `+${reveal.points}`)),
    el("h1", {}, lesson.praise),
    el("p", {}, lesson.moral),
  );
  const onward = el("div", { class: "onward" }, next);
  const element = el("div", { class: "reveal" }, verdict, houseRule(number), post, account, onward);
  choreograph(element, reveal.points);
  return {
    element: frame(tutorial, element),
    focus: () => next.focus({ preventScroll: true }),
  };
}

/** The project's guidelines are dealt out over the lessons, to be read a little at a time. @param {number} lesson */
function houseRule(lesson) {
  const { guidelines } = project;
  const dealtBefore = (/** @type {number} */ number) => Math.floor((number * guidelines.length) / LESSONS.length);
  const rules = guidelines.slice(dealtBefore(lesson), dealtBefore(lesson + 1));
  const title = el("h2", {}, rules.length > 1 ? "House rules" : "House rule");
  return (
    rules.length > 0 && el("div", { class: "rule" }, title, ...rules.map((rule) => el("p", { dir: "auto" }, rule)))
  );
}

/** @type {(tutorial: Tutorial, content: HTMLElement) => HTMLElement} */
function frame(tutorial, content) {
  const { lesson, solved } = tutorial.place;
  const steps = LESSONS.map((_, at) =>
    el("span", { class: at < lesson + Number(solved ?? false) ? "won" : at === lesson && "current" }),
  );
  const bar = el(
    "div",
    { class: "lesson-bar" },
    el("div", { class: "track", role: "img", "aria-label": `Lesson ${lesson + 1} of ${LESSONS.length}` }, ...steps),
    button({ class: "button quiet" }, () => tutorial.skip(), "Skip tutorial"),
  );
  return el("section", { class: "tutorial", "data-lesson": lesson }, bar, content);
}
