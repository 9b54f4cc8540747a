/** What every kind of round shares: passing, leaving, the deadline, and waiting for the partner. */

import { button, el, fill, isolated } from "../../dom.js";
import { kindOf } from "../rounds/kinds.js";
import { toast } from "../toasts.js";
import { partnerName } from "../words.js";

/** @import { Screen } from "../main.js" */
/** @import { View } from "../messages.js" */
/** @import { Session } from "../session.js" */

/** @type {(session: Session, view: View, types: string[]) => Screen} */
export function roundScreen(session, view, types) {
  const number = session.match?.now.round;
  const round = kindOf(view).play(view, types, session);
  const pass = button({ class: "button quiet" }, () => session.answer({ kind: "pass" }), "Pass");
  const waiting = el("p", { class: "waiting", tabindex: -1, hidden: true });
  const element = el(
    "section",
    { class: `round ${view.kind}`, "data-round": number },
    el("div", { class: "table" }, round.heading, round.post),
    el("div", { class: "hand" }, round.controls, waiting, el("div", { class: "exits" }, pass, leaveButton(session))),
  );
  let locked = false;
  let overdue = false;

  function showLock() {
    locked = session.locked;
    const partner = session.match?.now.partner;
    round.lock(locked);
    pass.hidden = locked;
    waiting.hidden = !locked;
    const title = el("b", {}, session.move?.kind === "pass" ? "You passed." : "Locked in.");
    fill(waiting, title, partner && el("span", {}, " Waiting for ", isolated(partnerName(partner)), "…"));
    if (locked) waiting.focus({ preventScroll: true });
  }

  return {
    element,
    focus: round.focus,
    key: (event) => locked || round.key(event),
    update() {
      const { match } = session;
      if (!match || match.now.round !== number) return;
      if (session.locked !== locked) showLock();
      if (locked || overdue || Date.now() < (match.deadlines?.closes ?? Infinity)) return;
      overdue = true;
      toast("Time’s up!");
      session.answer(round.unfinished());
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
