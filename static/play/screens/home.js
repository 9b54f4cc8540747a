/** Between matches: every way to play, and how things stand. */

import { button, el, isolated } from "../../dom.js";
import { project } from "../project.js";
import { agreedWhileAway } from "../toasts.js";
import { newFriendCode } from "./friend.js";
import { followSummary, gain, goalCard, levelCard } from "./standing.js";
import { icon, mainButton, places } from "./ways.js";

/** @import { Screen } from "../main.js" */
/** @import { Session } from "../session.js" */

/** @type {(session: Session) => Screen} */
export function homeScreen(session) {
  const away = el("div", { class: "stack", hidden: true });
  const standing = el("div", { class: "stack" });
  const dailyState = el("small", {}, "The same posts for everyone");
  const showSummary = followSummary(session, standing, (summary) => {
    const { number, played } = summary.daily;
    dailyState.textContent = played ? `No. ${number} is done: see your result` : `No. ${number}, the same for everyone`;
    return [levelCard(summary), goalCard(summary)];
  });
  const modes = el(
    "div",
    { class: "modes" },
    mode("📅", "Daily set", dailyState, () => session.play({ daily: true })),
    mode("💌", "With a friend", el("small", {}, "Send a link. Unranked"), () =>
      session.play({ friend: newFriendCode() }),
    ),
    mode("☕\ufe0f", "Solo", el("small", {}, "No clock, no waiting"), () => session.play({ solo: true })),
  );
  const screened = el("input", { type: "checkbox", role: "switch" });
  let saving = false;
  screened.addEventListener("change", async () => {
    saving = true;
    await session.optIn(screened.checked);
    saving = false;
  });
  const warning = el("small", {}, "They may hold slurs or spam. Researchers need them labelled too.");
  const optIn = el(
    "label",
    { class: "opt-in" },
    screened,
    el("span", {}, el("b", {}, "Include screened posts"), " ", warning),
  );
  return {
    element: el(
      "section",
      { class: "home" },
      el(
        "div",
        { class: "stack" },
        el("div", {}, el("p", { class: "eyebrow" }, isolated(project.name)), el("h1", {}, "Who do they mean?")),
        away,
        mainButton(session.friend ? "Join your friend" : "Play", () => session.play()),
        modes,
        optIn,
      ),
      el("div", { class: "stack" }, standing, places()),
    ),
    update() {
      showSummary();
      const choice = session.snapshot?.me.screened;
      optIn.hidden = typeof choice !== "boolean";
      if (!saving) screened.checked = Boolean(choice);
      if (!session.away?.away || !away.hidden) return;
      const { away: rounds, points = 0 } = session.away;
      away.append(gain("🎁", `+${points} points`, agreedWhileAway(rounds)));
      away.hidden = false;
    },
  };
}

/** @type {(emoji: string, name: string, detail: HTMLElement, action: () => void) => HTMLElement} */
const mode = (emoji, name, detail, action) =>
  button({ class: "button mode" }, action, icon(emoji), el("span", {}, el("b", {}, name), " ", detail));
