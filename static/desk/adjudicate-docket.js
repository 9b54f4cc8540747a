/** The labels under review, and what has been decided of each. Pure. */

import { overlap } from "../board/spans.js";
import { toMark } from "../play/rounds/draft.js";

/** @import { Mention } from "../play/rounds/draft.js" */

/**
 * @typedef {"undecided" | "accepted" | "rejected" | "fixed" | "added"} Decision
 * @typedef {{label: Mention, decision: Decision, origin?: number}} Item `origin` is the index of an untouched label
 * @typedef {{items: Item[], at: number}} Docket `at` is the item that the keys act on
 */

/** @type {(labels: Mention[]) => Docket} */
export const openDocket = (labels) => ({
  items: labels.map((label, origin) => ({ label, origin, decision: "undecided" })),
  at: 0,
});

/** Go on to the next undecided item, if there is one. @type {(items: Item[], from: number) => Docket} */
function onward(items, from) {
  const waiting = [...items.keys()].filter((index) => items[index].decision === "undecided");
  return { items, at: waiting.find((index) => index > from) ?? waiting[0] ?? from };
}

/** @type {(docket: Docket, decision: Decision) => Docket} */
export const decide = ({ items, at }, decision) => onward(items.with(at, { ...items[at], decision }), at);

/** Put a label in place of those that it overlaps. @type {(docket: Docket, label: Mention) => Docket} */
export function withLabel({ items }, label) {
  const replaced = items.find((item) => overlap(item.label, label));
  /** @type {Item} */
  const item = { label: { note: replaced?.label.note, ...label }, decision: replaced ? "fixed" : "added" };
  const next = [...items.filter((other) => !overlap(other.label, label)), item];
  next.sort((one, other) => one.label.first - other.label.first);
  return onward(next, next.indexOf(item));
}

/** @param {Docket} docket */
export const standing = ({ items }) => items.filter(({ decision }) => decision !== "rejected");

/** What the server is sent. @param {Docket} docket @param {string} version */
export const toRuling = (docket, version) => ({
  version,
  kept: standing(docket).flatMap(({ origin }) => origin ?? []),
  marks: standing(docket).flatMap(({ origin, label }) => (origin === undefined ? toMark(label) : [])),
});
