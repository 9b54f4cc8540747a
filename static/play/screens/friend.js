/** Waiting for a friend, with the link that brings them. */

import { button, el } from "../../dom.js";
import { project } from "../project.js";
import { pause } from "./pauses.js";
import { shareButtons } from "./share.js";

/** @import { Screen } from "../main.js" */
/** @import { Session } from "../session.js" */

export const newFriendCode = () =>
  [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36).padStart(7, "0")).join("");

/** @type {(session: Session, code: string) => Screen} */
export function friendScreen(session, code) {
  const link = el("p", { class: "to-share link" }, `${project.link}?friend=${encodeURIComponent(code)}`);
  const screen = pause(
    "💌",
    "Waiting for your friend",
    "The match starts as soon as you both have this link open. A newcomer gets a short warm-up first.",
    link,
    shareButtons(link, "Copy link"),
    el("p", { class: "muted" }, "Matches between friends are unranked."),
    button({ class: "button quiet" }, () => session.leave(), "Cancel"),
  );
  screen.element.querySelector(".emblem")?.classList.add("radar");
  return screen;
}
