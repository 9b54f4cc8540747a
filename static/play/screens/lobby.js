import { button, el } from "../../dom.js";

/** @import { Screen } from "../main.js" */
/** @import { Session } from "../session.js" */

/** Waiting for a live partner. @type {(session: Session, seconds: number) => Screen} */
export function lobbyScreen(session, seconds) {
  const until = Date.now() + seconds * 1000;
  const countdown = el("div", { class: "emblem radar", role: "timer", "aria-label": "Seconds left" });
  return {
    element: el(
      "section",
      { class: "pause lobby" },
      countdown,
      el("h1", {}, "Finding you a partner"),
      el("p", { class: "lede" }, "If nobody turns up, you’ll play against the answers of earlier players."),
      button({ class: "button primary big" }, () => session.play({ solo: true }), "Play now"),
      button({ class: "button quiet" }, () => session.leave(), "Cancel"),
    ),
    update() {
      countdown.textContent = String(Math.max(0, Math.ceil((until - Date.now()) / 1000)));
    },
  };
}
