/** Reporting a post, a partner, a name, a note or an entity: what is on offer, and the dialog that asks. */

import { button, el, fill, isolated } from "../dom.js";

/** @import { Card, Partner, PastRound, Report, Spot } from "./messages.js" */
/** @import { Session } from "./session.js" */

/** @typedef {{label: string, quote?: string, report: Omit<Report, "round" | "reason">}} Subject */

/** @type {Record<Report["reason"], string>} */
export const REASON_NAMES = {
  offensive: "Offensive",
  private: "Private details",
  spam: "Spam",
  unreadable: "Unreadable",
  cheating: "Cheating",
};

/** @type {Record<NonNullable<Report["about"]>, Report["reason"][]>} */
export const REASONS = {
  post: ["offensive", "private", "spam", "unreadable"],
  partner: ["cheating", "offensive", "spam"],
  name: ["offensive", "private", "spam"],
  note: ["offensive", "private", "spam"],
  entity: ["offensive", "private", "spam"],
};

// What the server puts in place of a name that it hides.
const HIDDEN_ENTITY = "(name hidden)";

/** @type {(partner: Partner, live: boolean) => Subject[]} */
export function partnerSubjects({ kind, name }, live) {
  if (kind !== "live" && kind !== "recorded") return [];
  return [
    { label: "How my partner plays", report: { about: "partner", live } },
    { label: "Their name", quote: name, report: { about: "name", live } },
  ];
}

/** @type {(spots: Spot[], cards?: Card[]) => Subject[]} */
export function wordSubjects(spots, cards = spots.flatMap(({ entity }) => entity ?? [])) {
  const notes = new Set(spots.flatMap(({ note }) => note || []));
  const entities = new Map(cards.map((card) => [card.id ?? card.name, card]));
  return [
    ...[...notes].map(
      (words) => /** @type {Subject} */ ({ label: "The note", quote: words, report: { about: "note", words } }),
    ),
    ...[...entities.values()].filter(({ name }) => name !== HIDDEN_ENTITY).map(entitySubject),
  ];
}

/** @type {(card: Card) => Subject} */
const entitySubject = ({ id, name }) => ({
  label: "The entity",
  quote: name,
  report: { about: "entity", ...(id ? { entity_id: id } : { words: name }) },
});

/** @type {(past: PastRound) => Subject[]} */
export function revealSubjects({ view, reveal }) {
  const partner = partnerSubjects(reveal.partner, false);
  if (view.kind === "same") {
    const cards = view.profiles.map(({ entity }) => entity);
    return [...partner, ...wordSubjects([], cards)];
  }
  const theirs = partner.length ? (reveal.theirs.marks ?? []) : [];
  const shown = view.kind === "mark" ? [...view.taboo, ...view.hints] : view.options;
  return [{ label: "The post", report: { about: "post" } }, ...partner, ...wordSubjects([...theirs, ...shown])];
}

/**
 * The dialog outlives the screen beneath it, which in a live match moves on by itself.
 * @type {(session: Session, round: number, subjects: Subject[]) => Promise<void>} settles when it closes
 */
export function askReport(session, round, subjects) {
  const reasons = el("div", { class: "pair", role: "group", "aria-labelledby": "report-why" });
  const offer = (/** @type {Subject} */ { report }) => {
    const send = async (/** @type {Report["reason"]} */ reason) => {
      dialog.inert = true;
      await session.report({ ...report, round, reason });
      dialog.close();
    };
    const buttons = REASONS[report.about ?? "post"].map((reason) =>
      button({ class: "button" }, () => send(reason), REASON_NAMES[reason]),
    );
    fill(reasons, ...buttons);
  };
  const choices = subjects.map((subject, index) => {
    const radio = el("input", { type: "radio", name: "subject", checked: index === 0, autofocus: index === 0 });
    radio.addEventListener("change", () => offer(subject));
    const quote = subject.quote && el("q", {}, isolated(subject.quote));
    return el("label", {}, radio, el("span", {}, subject.label, " ", quote));
  });
  const dialog = el(
    "dialog",
    { class: "card report", "aria-labelledby": "report-title", closedby: "any" },
    el("h2", { id: "report-title" }, "Report what?"),
    el("div", { class: "subjects", role: "radiogroup", "aria-labelledby": "report-title" }, ...choices),
    el("p", { class: "prompt", id: "report-why" }, "What’s wrong with it? A moderator will look."),
    reasons,
    button({ class: "button quiet" }, () => dialog.close(), "Cancel"),
  );
  if (!subjects.length) return Promise.resolve();
  offer(subjects[0]);
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.remove())));
}

/** Stands in for a post that the player has reported. */
export const reportedPost = () => el("p", { class: "post card muted" }, "You reported this post, so it is hidden.");
