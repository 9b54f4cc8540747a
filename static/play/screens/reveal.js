/** The end of a round: both answers, and what they paid. */

import { button, el, isolated } from "../../dom.js";
import { avatar } from "../pieces.js";
import { askReport, reportedPost, revealSubjects } from "../report.js";
import { comboRow, isDecoy, total } from "../rounds/awards.js";
import { kindOf } from "../rounds/kinds.js";
import { choreograph } from "../rounds/motion.js";
import { announce } from "../toasts.js";
import { count, partnerName, partnerNature, signed } from "../words.js";

/** @import { Screen } from "../main.js" */
/** @import { Partner, PastRound, Reveal } from "../messages.js" */
/** @import { Session } from "../session.js" */

const CONFETTI = 14;

/** @type {(session: Session, past: PastRound, types: string[]) => Screen} */
export function revealScreen(session, { view, reveal }, types) {
  const since = Date.now();
  const { post, account, unanimous } = kindOf(view).reveal(view, reveal, types);
  const { partner, points, pending } = reveal;
  const title = headline(reveal, unanimous, view.kind !== "mark");
  account.append(comboRow(reveal) ?? "");
  let dismissed = false;
  const dismiss = () => {
    dismissed = true;
    session.dismissReveal(reveal.round, (Date.now() - since) / 1000);
  };
  const next = button({ class: "button primary big" }, dismiss);
  announce(`${title} ${count(points, "point")}${pending ? `, ${pending} pending` : ""}.`);

  const hidden = session.hasReported(reveal.round);
  const report = button(
    { class: "button quiet", "aria-haspopup": "dialog" },
    () => askReport(session, reveal.round, revealSubjects({ view, reveal })),
    "Report…",
  );
  const verdict = el(
    "div",
    { class: "verdict" },
    prize(reveal, unanimous),
    el("h1", {}, title),
    el("p", {}, avatar(partner), byline(partner)),
  );
  const element = el(
    "section",
    { class: `reveal against-${partner.kind}`, "data-round": reveal.round },
    verdict,
    explanation(reveal, session.match?.now.partner),
    hidden ? reportedPost() : post,
    !hidden && account,
    isCapped(reveal) && el("p", { class: "muted" }, `That’s the most a round can pay: ${count(points, "point")}.`),
    el("div", { class: "onward" }, next),
    el("div", { class: "exits" }, report),
  );

  choreograph(element, points);

  return {
    element,
    focus: () => next.focus({ preventScroll: true }),
    update() {
      const { match } = session;
      if (!match || dismissed) return;
      const left = match.deadlines && Math.ceil((match.deadlines.opens - Date.now()) / 1000);
      if (left !== undefined && left <= 0) return dismiss();
      const label = match.now.over ? "See the result" : `Next round${left ? ` · ${left}` : ""}`;
      if (next.textContent !== label) next.textContent = label;
    },
  };
}

/** @param {Reveal} reveal @param {boolean} unanimous @param {boolean} voted */
function headline({ mine, theirs, partner, points, awards }, unanimous, voted) {
  if (mine.silent) return "You sat this one out";
  if (partner.kind === "key") return unanimous ? "Spot on!" : points > 0 ? "Partly right" : "Not quite";
  if (points <= 0 && awards.some(isDecoy)) return "Oops, a decoy!";
  if (partner.kind === "machine") return voted ? "Your vote is in" : "You’re the first here!";
  if (theirs.silent) return "Your partner sat this one out";
  if (unanimous) return points > 0 ? "Great minds!" : "Nothing to score here";
  return points > 0 ? "Some common ground" : "You saw it differently";
}

/** @param {Partner} partner */
function byline(partner) {
  if (partner.kind === "key") return el("span", {}, "Checked against the answer");
  const nature = partnerNature(partner);
  return el("span", {}, el("b", {}, isolated(partnerName(partner))), " ", nature && el("small", {}, nature));
}

/** @param {Reveal} reveal @param {boolean} unanimous */
function prize({ points, pending }, unanimous) {
  if (!points && pending) return el("div", { class: "prize pending" }, `+${pending}`, el("small", {}, " pending"));
  if (points <= 0) return el("div", { class: points ? "prize cost" : "prize blank" }, signed(points));
  const confetti = Array.from({ length: unanimous ? CONFETTI : 0 }, (_, index) => {
    const scrap = el("i", { "data-type": index % 5 });
    scrap.style.setProperty("--turn", `${index / CONFETTI}turn`);
    return scrap;
  });
  return el("div", { class: "prize" }, el("span", { class: "count" }, signed(points)), ...confetti);
}

/** Why someone stood in for a live partner, and what pending points wait for. @param {Reveal} reveal @param {Partner} [live] */
function explanation({ mine, partner, pending }, live) {
  const absent = live && partner.kind !== "live" && !mine.silent;
  const sentences = [
    absent && "Your partner sat this one out.",
    pending > 0 && "These points are yours once other players agree.",
  ].filter(Boolean);
  return sentences.length > 0 && el("p", { class: "notice" }, sentences.join(" "));
}

/** @param {Reveal} reveal */
const isCapped = ({ awards, points }) => total(awards) > points;
