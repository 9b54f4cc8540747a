/** Playing and revealing a Choose round. */

import { Board } from "../../board/board.js";
import { sameSpan, wording } from "../../board/spans.js";
import { el, isolated } from "../../dom.js";
import { postInThread, quotation, typeTag } from "../pieces.js";
import { aType, isSameName } from "../words.js";
import { ballot, choiceOf, tally } from "./ballot.js";

/** @import { ChooseView, Reveal, Spot } from "../messages.js" */
/** @import { Host, Revealed, Round } from "./kinds.js" */

/** @type {(view: ChooseView, types: string[], host: Host) => Round} */
export function playChoose(view, types, host) {
  const board = new Board(view.post);
  spotlight(board, view, null);
  const choosing = ballot(choices(view, types), host, (choice) => spotlight(board, view, choice));
  return { heading: question(view), post: postInThread(view.post, board), ...choosing };
}

/** @type {(view: ChooseView, reveal: Reveal, types: string[]) => Revealed} */
export function revealChoose(view, reveal, types) {
  const board = new Board(view.post);
  spotlight(board, view, choiceOf(reveal.mine) ?? null);
  return { post: postInThread({ ...view.post, thread: [] }, board), ...tally(choices(view, types), reveal) };
}

/** Light up one option's words, or those of them all. @type {(board: Board, view: ChooseView, choice: number | null) => void} */
function spotlight(board, view, choice) {
  const { first, last } = view.options[choice ?? -1] ?? extent(view);
  board.paint([{ first, last, kind: "selected" }]);
}

/** All the words that any reading covers. @param {ChooseView} view */
function extent({ options }) {
  return { first: Math.min(...options.map((spot) => spot.first)), last: Math.max(...options.map((spot) => spot.last)) };
}

/** @param {ChooseView} view */
const spansDiffer = ({ options }) => options.some((spot) => !sameSpan(spot, options[0]));

/** @param {ChooseView} view */
function question(view) {
  const { post, options } = view;
  const words = isolated(wording(post, extent(view)));
  if (spansDiffer(view)) return el("h1", {}, "Which words make the name?");
  if (options.every(({ entity }) => !entity)) return el("h1", {}, "What kind of name is “", words, "”?");
  const [proposed, ...rivals] = options.flatMap(({ entity }) => entity ?? []);
  const copied = isSameName(proposed.name, wording(post, extent(view)));
  if (copied && !proposed.id && !rivals.length) return el("h1", {}, "Is “", words, "” the full name?");
  return el("h1", {}, "Who or what is “", words, "” here?");
}

/** Every answer on offer, in words. @param {ChooseView} view @param {string[]} types */
function choices(view, types) {
  const options = view.options.map((spot, choice) => {
    const [title, detail] = describe(spot, view.options);
    const label = el(
      "span",
      {},
      spansDiffer(view) && el("span", { class: "quoted" }, quotation(types, spot.type, wording(view.post, spot))),
      el("b", {}, isolated(title)),
      el("small", {}, typeTag(types, spot.type), " ", isolated(detail)),
    );
    return { choice, label };
  });
  const none = view.options.length > 1 ? "None of these" : "No, that’s wrong";
  const why = "Not a name, or wrong words or type";
  return [...options, { choice: null, label: el("span", {}, el("b", {}, none), el("small", {}, why)) }];
}

/** @type {(spot: Spot, options: Spot[]) => [title: string, detail: string]} */
function describe(spot, options) {
  const { entity, type } = spot;
  const rivals = options.flatMap((other) => (other !== spot && sameSpan(other, spot) && other.entity) || []);
  if (entity?.id) return [entity.name, entity.description ?? ""];
  if (entity) {
    const apart = rivals.some((rival) => rival.id) ? ", and it’s none of the others" : "";
    return [entity.name, [entity.description, `That’s the full name${apart}`].filter(Boolean).join(". ")];
  }
  if (!rivals.length) return [type === "OTHER" ? "Another kind of name" : `It’s ${aType(type)}`, ""];
  if (rivals.some((rival) => rival.id))
    return [type === "PERSON" ? "Someone else" : "Something else", "A name, but of none listed here"];
  return ["It has another or a fuller name", ""];
}
