/** Why an agreement paid. */

import { el } from "../../dom.js";

/** @import { Award, Reveal } from "../messages.js" */

const REASONS = {
  span: "Same words",
  type: "Same type",
  link: "Same meaning",
  "no-names": "Both saw no names",
  choice: "Same choice",
};

/** @param {Award[]} awards */
export const total = (awards) => awards.reduce((sum, award) => sum + award.points, 0);

/** @param {Award[]} awards @param {Reveal} reveal */
export function awardChips(awards, { points, pending }) {
  if (!awards.length) return null;
  const promised = !points && pending > 0;
  return el(
    "p",
    { class: promised ? "awards pending" : "awards" },
    promised && el("small", {}, "If someone agrees: "),
    ...awards.map((award) => el("span", {}, `${REASONS[award.reason]} `, el("b", {}, `+${award.points}`))),
    awards.some((award) => award.unaided) && el("small", {}, "★ Extra for beating the hints"),
  );
}
