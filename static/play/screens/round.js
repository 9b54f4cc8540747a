/** What every kind of round shares: passing, commenting, reporting, leaving, the deadline, and waiting for the partner. */

import { button, el, fill, isolated } from "../../dom.js";
import { avatar } from "../pieces.js";
import { askReport, reportedPost, wordSubjects } from "../report.js";
import { kindOf } from "../rounds/kinds.js";
import { commenting, reporting } from "../rounds/remarks.js";
import { toast } from "../toasts.js";
import { partnerName } from "../words.js";

/** @import { Screen } from "../main.js" */
/** @import { View } from "../messages.js" */
/** @import { Host } from "../rounds/kinds.js" */
/** @import { Session } from "../session.js" */

/** @type {(session: Session, view: View, types: string[]) => Screen} */
export function roundScreen(session, view, types) {
  const number = session.match?.now.round ?? 0;
  const host = hostFor(session);
  const round = kindOf(view).play(view, types, host);
  const pass = button({ class: "button quiet" }, () => host.answer({ kind: "pass" }), "Pass");
  const report = reporting(async (reason) => {
    if ((await session.report({ about: "post", round: number, reason })) && session.match?.now.round === number)
      host.answer({ kind: "pass" });
  });
  // Nobody reads comments on an entry test or a daily set, and a Same round has no post of its own.
  const known = session.match?.mode === "entry" || session.match?.mode === "daily";
  const remarks = [...(known ? [] : [commenting(host.comment, host.saveComment)]), ...("post" in view ? [report] : [])];
  const toggles = remarks.map(({ toggle }) => toggle);
  const panels = el("div", { class: "remarks" }, ...remarks.map(({ panel }) => panel));
  const exits = el("div", { class: "exits" }, pass, ...toggles, leaveButton(session));
  const waiting = el("p", { class: "waiting", tabindex: -1, hidden: true });
  const element = el(
    "section",
    { class: `round ${view.kind}`, "data-round": number },
    el("div", { class: "table" }, round.heading, round.post),
    el("div", { class: "hand" }, round.controls, waiting, exits, panels),
  );
  let locked = false;
  let overdue = false;

  function showLock() {
    locked = session.locked;
    const partner = session.match?.now.partner;
    round.lock(locked);
    for (const control of [pass, panels, ...toggles]) control.hidden = locked;
    waiting.hidden = !locked;
    const title = el("b", {}, session.move?.kind === "pass" ? "You passed." : "Locked in.");
    const whom = partner && el("span", {}, " Waiting for ", isolated(partnerName(partner)), "…");
    fill(waiting, partner && avatar(partner), el("span", {}, title, whom));
    if (locked) waiting.focus({ preventScroll: true });
  }

  return {
    element,
    focus: round.focus,
    key: (event) => locked || round.key(event),
    update() {
      const { match } = session;
      if (!match || match.now.round !== number) return;
      if (session.hasReported(number) && session.locked && round.post.isConnected)
        round.post.replaceWith(reportedPost());
      if (session.locked !== locked) showLock();
      if (locked || overdue || Date.now() < (match.deadlines?.closes ?? Infinity)) return;
      overdue = true;
      toast("Time’s up!");
      host.answer(round.unfinished());
    },
  };
}

/**
 * The session as a round sees it. The comment is saved beside the round's own draft, and goes with any answer.
 * @type {(session: Session) => Host & {comment: string, saveComment: (comment: string) => void}}
 */
function hostFor(session) {
  /** @type {{content?: unknown, comment?: string}} */
  const saved = { .../** @type {object | undefined} */ (session.draft) };
  return {
    draft: saved.content,
    comment: saved.comment ?? "",
    saveDraft: (content) => session.saveDraft(Object.assign(saved, { content })),
    saveComment: (comment) => session.saveDraft(Object.assign(saved, { comment })),
    answer: (answer) => session.answer({ ...answer, comment: saved.comment?.trim() }),
    search: (query) => session.search(query),
    report: (spots, cards) => askReport(session, session.match?.now.round ?? 0, wordSubjects(spots, cards)),
    get move() {
      return session.move;
    },
    get match() {
      return session.match;
    },
  };
}

/** Leaving cannot be undone, so it takes a second tap. @param {Session} session */
function leaveButton(session) {
  let asked = false;
  const ask = (/** @type {boolean} */ value) => {
    asked = value;
    element.textContent = asked ? "Really leave?" : "Leave match";
    element.classList.toggle("warning", asked);
  };
  const element = button({ class: "button quiet" }, () => (asked ? session.leave() : ask(true)));
  element.addEventListener("blur", () => ask(false));
  ask(false);
  return element;
}
