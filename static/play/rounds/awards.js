/** Why an answer paid, or cost. */

import { el } from "../../dom.js";
import { signed } from "../words.js";

/** @import { Award, Reveal } from "../messages.js" */

const REASONS = {
  span: "Same words",
  type: "Same type",
  link: "Same meaning",
  "no-names": "Both saw no names",
  choice: "Same choice",
  combo: "Combo",
  decoy: "That hint was a decoy:",
};
const AGAINST_THE_KEY = {
  ...REASONS,
  span: "Right words",
  type: "Right type",
  link: "Right meaning",
  "no-names": "No names indeed",
  choice: "Right choice",
};

/** @param {Award[]} awards */
export const total = (awards) => awards.reduce((sum, award) => sum + award.points, 0);

/** @param {Award} award */
export const isDecoy = (award) => award.reason === "decoy";

/** What an answer without marks earned by itself. @param {Reveal} reveal */
export const ownAwards = ({ awards }) => awards.filter((award) => award.reason !== "combo");

/** @param {Award[]} awards @param {Reveal} reveal */
export function awardChips(awards, { partner }) {
  if (!awards.length) return null;
  const reasons = partner.kind === "key" ? AGAINST_THE_KEY : REASONS;
  const chips = awards.map(({ reason, points }) =>
    el(
      "span",
      { class: points < 0 && "cost", "data-points": points },
      `${reasons[reason]} `,
      el("b", {}, signed(points)),
    ),
  );
  const unaided = partner.kind !== "key" && awards.some((award) => award.unaided);
  return el("p", { class: "awards" }, ...chips, unaided && el("small", {}, "★ Extra for needing no hint"));
}

/** The ledger's last line, when this round kept a streak going. @param {Reveal} reveal */
export function comboRow(reveal) {
  const awards = reveal.awards.filter((award) => award.reason === "combo");
  if (!awards.length) return null;
  const title = el("b", {}, el("span", { "aria-hidden": "true" }, "🔥 "), `${reveal.combo} rounds in a row`);
  return el("li", { class: "combo" }, title, awardChips(awards, reveal));
}
