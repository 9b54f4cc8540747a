/** The Choose round that asks whether two entities are one. */

import { Board } from "../../board/board.js";
import { el, isolated } from "../../dom.js";
import { highlight, typeTag } from "../pieces.js";
import { isSameName } from "../words.js";
import { ballot, tally } from "./ballot.js";

/** @import { Profile, Reveal, SameView } from "../messages.js" */
/** @import { Host, Revealed, Round } from "./kinds.js" */

/** @type {(view: SameView, types: string[], host: Host) => Round} */
export function playSame(view, types, host) {
  const heading = el("h1", {}, "Are these two the same?");
  return { heading, post: profiles(view, types), ...ballot(choices(), host) };
}

/** @type {(view: SameView, reveal: Reveal, types: string[]) => Revealed} */
export const revealSame = (view, reveal, types) => ({ post: profiles(view, types), ...tally(choices(), reveal) });

function choices() {
  return [
    ["Yes, one and the same", "Two entries for one thing"],
    ["No, they’re different", "Alike in name only. If you can’t tell, pass"],
  ].map(([title, detail], choice) => ({ choice, label: el("span", {}, el("b", {}, title), el("small", {}, detail)) }));
}

/** @param {SameView} view @param {string[]} types */
const profiles = (view, types) =>
  el("div", { class: "profiles" }, ...view.profiles.map((each) => profile(each, types)));

/** @param {Profile} profile @param {string[]} types */
function profile({ entity, aliases, post, spot }, types) {
  const board = post && new Board(post);
  if (board && spot) board.paint([highlight(types, spot, "mine", "Here")]);
  const others = aliases.filter((alias) => !isSameName(alias, entity.name));
  return el(
    "div",
    { class: "card" },
    el("h2", {}, isolated(entity.name)),
    el("p", {}, typeTag(types, entity.type), " ", isolated(entity.description ?? "")),
    others.length > 0 && el("p", { class: "muted" }, "Also called ", isolated(others.join(", "))),
    board?.element,
  );
}
