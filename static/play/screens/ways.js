/** The ways on from a screen between matches. */

import { button, el } from "../../dom.js";
import { tab } from "../memory.js";
import { project } from "../project.js";

/** @import { Session } from "../session.js" */

/** @type {(label: string, action: () => void) => HTMLElement} */
export const mainButton = (label, action) => button({ class: "button primary big" }, action, label);

/** @param {Session} session */
export const homeButton = (session) => button({ class: "button" }, () => session.goHome(), "Home");

/** A decoration that a screen reader skips. @param {string} emoji */
export const icon = (emoji) => el("span", { class: "icon", "aria-hidden": "true" }, emoji);

export function places() {
  const whose = tab.isSecondPlayer ? "?second" : "";
  return el(
    "nav",
    { class: "places", "aria-label": "Elsewhere in this game" },
    el("a", { href: `/p/${project.key}/boards${whose}` }, icon("🏆"), "Leaderboards"),
    el("a", { href: `/p/${project.key}/me${whose}` }, icon("🎖️"), "My profile"),
    el("a", { href: project.kb }, icon("📖"), "Names found"),
  );
}
