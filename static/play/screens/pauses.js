/** The screens outside a match that say one thing and offer a way on. */

import { button, el } from "../../dom.js";
import { count } from "../words.js";

/** @import { Child } from "../../dom.js" */
/** @import { Screen } from "../main.js" */
/** @import { Session } from "../session.js" */

/** @type {(emblem: string, title: string, text: string, ...rest: Child[]) => Screen} */
function pause(emblem, title, text, ...rest) {
  const picture = el("div", { class: "emblem", "aria-hidden": "true" }, emblem);
  return {
    element: el("section", { class: "pause" }, picture, el("h1", {}, title), el("p", { class: "lede" }, text), ...rest),
  };
}

/** @type {(label: string, action: () => void) => HTMLElement} */
const mainButton = (label, action) => button({ class: "button primary big" }, action, label);

/** @returns {Screen} */
export function connectingScreen() {
  const radar = el("div", { class: "emblem radar" });
  return { element: el("section", { class: "pause connecting" }, radar, el("h1", {}, "One moment…")) };
}

/** @param {Session} session */
export function welcomeScreen(session) {
  const points = session.snapshot?.me.points ?? 0;
  return pause(
    "👋",
    "Who do they mean?",
    "Mark the names and nicknames in a post and say who is meant. You score when your partner says the same.",
    mainButton("Play", () => session.play()),
    points > 0 && el("p", { class: "muted" }, `You have ${count(points, "point")} so far.`),
  );
}

/** @param {Session} session */
export function exhaustedScreen(session) {
  return pause(
    "🏁",
    "You’ve played every post",
    "Thank you! There is nothing new for you just now. Pending points keep arriving as others agree with you.",
    mainButton("Look again", () => session.play()),
  );
}

/** @param {Session} session @param {"elsewhere" | "replaced"} why */
export function haltedScreen(session, why) {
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
