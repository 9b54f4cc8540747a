/** The screens outside a match that say one thing and offer a way on. */

import { button, el } from "../../dom.js";
import { project } from "../project.js";
import { completionCard } from "./completion.js";
import { homeButton, mainButton, places } from "./ways.js";

/** @import { Child } from "../../dom.js" */
/** @import { Screen } from "../main.js" */
/** @import { Halt } from "../messages.js" */
/** @import { Session } from "../session.js" */

/** @type {(emblem: string, title: string, text: string, ...rest: Child[]) => Screen} */
export function pause(emblem, title, text, ...rest) {
  const picture = el("div", { class: "emblem", "aria-hidden": "true" }, emblem);
  return {
    element: el("section", { class: "pause" }, picture, el("h1", {}, title), el("p", { class: "lede" }, text), ...rest),
  };
}

/** @returns {Screen} */
export function connectingScreen() {
  const radar = el("div", { class: "emblem radar" });
  return { element: el("section", { class: "pause connecting" }, radar, el("h1", {}, "One moment…")) };
}

/** @param {Session} session */
export function exhaustedScreen(session) {
  const daily = mainButton("Today’s daily set", () => session.play({ daily: true }));
  return pause(
    "🏁",
    "You’ve played every post",
    "Thank you! There is nothing new for you just now. Pending points keep arriving as others agree with you.",
    completionCard(daily),
    daily,
    el(
      "div",
      { class: "actions" },
      button({ class: "button" }, () => session.play(), "Look again"),
      homeButton(session),
    ),
    places(),
  );
}

/** @param {Session} session @param {Halt} why */
export function haltedScreen(session, why) {
  if (why === "banned") {
    const rulings = el("a", { class: "button primary big", href: `/p/${project.key}/rulings` }, "See why, or appeal");
    return pause("🚫", "You can’t play this game", "A moderator has banned you from it.", rulings);
  }
  if (why === "link")
    return pause("🔗", "This link no longer works", "Ask whoever invited you for the new one. Your points are kept.");
  const takeOver = () => session.connect("take-over");
  if (why === "replaced") {
    const text = "Nothing is lost. Carry on there, or bring it back.";
    return pause("👀", "The game moved to another tab", text, mainButton("Play here again", takeOver));
  }
  return pause(
    "👀",
    "You’re playing in another tab",
    "Move your game to this one, or take the other seat and play that tab.",
    mainButton("Move the game here", takeOver),
    button({ class: "button" }, () => session.connect("second-player"), "Join as a second player"),
  );
}
