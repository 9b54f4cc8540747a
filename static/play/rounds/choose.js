/** Playing and revealing a Choose round. */

import { Board } from "../../board/board.js";
import { sameSpan, wording } from "../../board/spans.js";
import { button, el, isolated, isSpokenFor, keycap } from "../../dom.js";
import { postInThread, quotation, typeTag } from "../pieces.js";
import { partnerName, typeName } from "../words.js";
import { awardChips } from "./awards.js";

/** @import { Span } from "../../board/spans.js" */
/** @import { ChooseView, Reveal, Said, Spot } from "../messages.js" */
/** @import { Host, Revealed, Round } from "./kinds.js" */

/** @type {(view: ChooseView, types: string[], host: Host) => Round} */
export function playChoose(view, types, host) {
  const board = new Board(view.post);
  const spotlight = (/** @type {Span} */ span) =>
    board.paint([{ first: span.first, last: span.last, kind: "selected" }]);
  const all = choices(view, types).map(({ choice, label }) => {
    const key = String(choice === null ? 0 : choice + 1);
    const answer = () => host.answer({ kind: "choose", choice });
    const element = button({ class: "button option", "aria-keyshortcuts": key }, answer, keycap(key), label);
    const span = choice === null ? extent(view) : view.options[choice];
    for (const event of ["pointerenter", "focus"]) element.addEventListener(event, () => spotlight(span));
    for (const event of ["pointerleave", "blur"]) element.addEventListener(event, () => spotlight(extent(view)));
    return { choice, key, element };
  });
  const controls = el("fieldset", { class: "choices" }, ...all.map(({ element }) => element));
  spotlight(extent(view));
  return {
    heading: question(view),
    post: postInThread(view.post, board),
    controls,
    key: (event) => isSpokenFor(event) || all.find(({ key }) => key === event.key)?.element.click(),
    lock(locked) {
      controls.disabled = locked;
      const chosen = host.move?.kind === "choose" ? host.move.choice : choiceOf(host.match?.mine);
      for (const { choice, element } of all) element.classList.toggle("chosen", locked && choice === chosen);
    },
    unfinished: () => ({ kind: "pass" }),
  };
}

/** @type {(view: ChooseView, reveal: Reveal, types: string[]) => Revealed} */
export function revealChoose(view, reveal, types) {
  const [mine, theirs] = [choiceOf(reveal.mine), choiceOf(reveal.theirs)];
  const board = new Board(view.post);
  const { first, last } = view.options[mine ?? -1] ?? extent(view);
  board.paint([{ first, last, kind: "selected" }]);
  const rows = choices(view, types).map(({ choice, label }) =>
    el(
      "li",
      { class: choice === mine && reveal.points > 0 ? "option agreed" : "option" },
      label,
      el(
        "span",
        { class: "voters" },
        choice === mine && el("span", { class: "tag yours" }, "You"),
        choice === theirs && el("span", { class: "tag theirs" }, isolated(partnerName(reveal.partner))),
      ),
      choice === mine && awardChips(reveal.awards, reveal),
    ),
  );
  return {
    post: postInThread({ ...view.post, thread: [] }, board),
    account: el("ul", { class: "ledger" }, ...rows),
    unanimous: mine === theirs,
  };
}

/** An option's index, null for none of them, or undefined for no answer. @param {Said} [said] */
const choiceOf = (said) => (!said || said.silent ? undefined : (said.choice ?? null));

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
  const copied = proposed.name.toLowerCase() === wording(post, extent(view)).toLowerCase();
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
  const why = "It’s not a name, or the words or the type are off";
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
  if (!rivals.length) return [type === "OTHER" ? "Another kind of name" : `${typeName(type)} name`, ""];
  if (rivals.some((rival) => rival.id))
    return [type === "PERSON" ? "Someone else" : "Something else", "A name, but of none listed here"];
  return ["It has another or a fuller name", ""];
}
