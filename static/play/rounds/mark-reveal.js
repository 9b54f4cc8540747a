/** Revealing a Mark round: my mentions as highlights, my partner's as underlines, and a line for each name. */

import { Board } from "../../board/board.js";
import { overlap, sameSpan, wording } from "../../board/spans.js";
import { el, isolated } from "../../dom.js";
import { highlight, noteOn, postInThread, quotation, typeTag } from "../pieces.js";
import { isSameName, partnerName, signed } from "../words.js";
import { awardChips, isDecoy, ownAwards, total } from "./awards.js";
import { differences, lesson } from "./differences.js";

/** @import { Award, MarkView, Post, Reveal, Said, Spot } from "../messages.js" */
/** @import { Revealed } from "./kinds.js" */

/** @typedef {{spot: Spot, mine?: Spot, theirs?: Spot, awards: Award[], challenged: boolean}} Pair */

/** @type {(view: MarkView, reveal: Reveal, types: string[]) => Revealed} */
export function revealMark({ post, taboo }, reveal, types) {
  const pairs = pairUp(reveal, taboo);
  const board = new Board(post);
  const mine = pairs.flatMap(({ mine, awards }) => {
    const badge = awards.length ? signed(total(awards)) : undefined;
    return mine ? { ...highlight(types, mine, total(awards) < 0 ? "mine fooled" : "mine", "Yours"), badge } : [];
  });
  board.paint([...taboo.map((spot) => highlight(types, spot, "taboo", "Settled")), ...mine], reveal.theirs.marks);

  const legend = el(
    "p",
    { class: "legend", "aria-hidden": "true" },
    el("span", { class: "yours" }, "You"),
    el("span", { class: "underlined" }, isolated(partnerName(reveal.partner))),
  );
  const rows = pairs.length ? pairs.map((pair) => pairRow(pair, post, reveal, types)) : [emptyRow(reveal, taboo)];
  return {
    post: postInThread({ ...post, thread: [] }, board, pairs.length > 0 && legend),
    account: el("ul", { class: "ledger" }, ...rows),
    unanimous: pairs.every((pair) => pair.challenged || agreed(pair, reveal)),
  };
}

/**
 * Each of my mentions with my partner's on the same words, and those that only my partner has.
 * @type {(reveal: Reveal, taboo: Spot[]) => Pair[]}
 */
function pairUp({ mine: { marks: mine = [] }, theirs: { marks: theirs = [] }, awards }, taboo) {
  /** @type {Omit<Pair, "challenged">[]} */
  const pairs = mine.map((spot, index) => ({
    spot,
    mine: spot,
    theirs: theirs.find((other) => overlap(other, spot)),
    awards: awards.filter((award) => award.mark === index),
  }));
  const unmatched = theirs.filter((spot) => !pairs.some((pair) => pair.theirs === spot));
  pairs.push(...unmatched.map((spot) => ({ spot, theirs: spot, awards: [] })));
  return pairs
    .map((pair) => ({ ...pair, challenged: taboo.some((spot) => overlap(spot, pair.spot)) }))
    .sort((one, other) => one.spot.first - other.spot.first);
}

/** @param {Pair} pair @param {Reveal} reveal */
function agreed({ mine, theirs, awards }, { partner }) {
  if (!mine || !theirs || !sameSpan(mine, theirs) || mine.type !== theirs.type) return false;
  const sameEntity = mine.entity?.id === theirs.entity?.id && mine.entity?.name === theirs.entity?.name;
  return sameEntity || partner.kind === "key" || awards.some((award) => award.reason === "link");
}

/** @type {(pair: Pair, post: Post, reveal: Reveal, types: string[]) => HTMLElement} */
function pairRow(pair, post, reveal, types) {
  const { spot, mine, theirs, awards } = pair;
  /** @type {(said: Spot | undefined, all: Said) => HTMLElement} */
  const meaning = (said, all) => {
    if (!said) return el("dd", { class: "muted" }, absence(pair, all, reveal));
    const otherWords = sameSpan(said, spot) ? "" : wording(post, said);
    return el(
      "dd",
      {},
      otherWords && el("span", {}, "“", isolated(otherWords), "” "),
      said.entity && !isSameName(said.entity.name, otherWords) && el("b", {}, isolated(said.entity.name), " "),
      typeTag(types, said.type),
      said.unsure && el("small", { class: "muted" }, " unsure"),
      noteOn(said.note),
    );
  };
  return el(
    "li",
    { class: agreed(pair, reveal) && total(awards) > 0 && "agreed" },
    el("h2", {}, quotation(types, spot.type, wording(post, spot))),
    sides(reveal, meaning(mine, reveal.mine), meaning(theirs, reveal.theirs)),
    awardChips(awards, reveal),
    ...lessons(pair, post, reveal),
  );
}

/** Why one side has no mention here. @type {(pair: Pair, side: Said, reveal: Reveal) => string} */
function absence({ spot, challenged }, side, { theirs, partner }) {
  if (side.silent) return "No answer";
  if (challenged) return "Left it as settled";
  if (side.marks?.some((other) => overlap(other, spot))) return "Part of the name above";
  return side === theirs && partner.kind === "key" ? "Not a name" : "Didn’t mark it";
}

/** @type {(pair: Pair, post: Post, reveal: Reveal) => HTMLElement[]} */
function lessons({ mine, theirs, awards, challenged }, post, { partner }) {
  if (challenged) return [lesson("Challenged", "It pays nothing, and other players will take another look.")];
  if (awards.some(isDecoy))
    return [lesson("It happens", "A few hints are wrong on purpose. Take one only when you’d have said so yourself.")];
  return partner.kind === "key" ? differences(post, mine, theirs) : [];
}

/** Neither side marked anything. @param {Reveal} reveal @param {Spot[]} taboo */
function emptyRow(reveal, taboo) {
  const nothing = taboo.length ? "No other names" : "No names here";
  const said = (/** @type {Said} */ side) => el("dd", {}, side.silent ? "No answer" : el("b", {}, nothing));
  const answers = sides(reveal, said(reveal.mine), said(reveal.theirs));
  return el("li", { class: reveal.points > 0 && "agreed" }, answers, awardChips(ownAwards(reveal), reveal));
}

/** @type {(reveal: Reveal, mine: HTMLElement, theirs: HTMLElement) => HTMLElement} */
function sides({ partner }, mine, theirs) {
  const name = el("dt", { class: "theirs" }, isolated(partnerName(partner)));
  return el("dl", {}, el("div", {}, el("dt", {}, "You"), mine), el("div", {}, name, theirs));
}
