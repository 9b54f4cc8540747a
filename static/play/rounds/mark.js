/** Playing a Mark round: ties the board, the picker and the list of mentions to the draft. */

import { Board } from "../../board/board.js";
import { between, overlap, sameSpan, wording } from "../../board/spans.js";
import { button, el, fill, isolated } from "../../dom.js";
import { highlight, noteOn, postInThread } from "../pieces.js";
import { announce, toast } from "../toasts.js";
import { count, reading, typeName } from "../words.js";
import { afterTap, toMark, withMention } from "./draft.js";
import { mentionRow } from "./mention-row.js";
import { Picker } from "./picker.js";

/** @import { MarkView, Spot } from "../messages.js" */
/** @import { Mention, Selection } from "./draft.js" */
/** @import { Host, Round } from "./kinds.js" */

/** @type {(view: MarkView, types: string[], host: Host) => Round} */
export function playMark(view, types, host) {
  const { post, hints, taboo } = view;
  let draft = /** @type {Mention[]} */ (host.draft ?? host.match?.mine?.marks ?? []);
  /** @type {Selection | null} */
  let selection = null;
  let locked = false;

  const board = new Board(post, {
    tap: (position) => select(afterTap(selection, position, [...draft, ...openHints()])),
    sweep: (from, to) => select({ ...between(from, to), anchor: from }),
  });
  const picker = new Picker(types, board, {
    search: (query) => host.search(query),
    pick(meaning) {
      if (!selection) return;
      const mention = { first: selection.first, last: selection.last, ...meaning };
      save(withMention(draft, mention));
      close();
      announce(`Marked ${wording(post, mention)} as ${reading(mention)}.`);
    },
    cancel: close,
  });
  const list = el("ul", { class: "mentions", "aria-label": "My mentions" });
  const lockIn = button({ class: "button big" }, () => host.answer({ kind: "mark", marks: draft.map(toMark) }));
  const coaching = el("p", { class: "coaching" }, "Tap a name’s first word, then its last. Nicknames count!");
  const summary = el("fieldset", { class: "summary" }, coaching, list, lockIn);

  const openHints = () => hints.filter((hint) => !draft.some((mention) => overlap(mention, hint)));

  /** @param {Mention[]} mentions */
  function save(mentions) {
    draft = mentions;
    host.saveDraft(draft);
  }

  /** @param {Selection | null} next */
  function select(next) {
    if (locked) return;
    if (!next) return close();
    const settled = taboo.find((spot) => overlap(spot, next));
    if (settled) return toast("“", isolated(wording(post, settled)), "” is settled already. Look for other names.");
    const changed = !selection || !sameSpan(selection, next);
    selection = next;
    if (!changed) return;
    paint();
    const words = wording(post, next);
    const hint = hints.find((spot) => overlap(spot, next));
    picker.open({ words, span: next, hint, current: draft.find((mention) => overlap(mention, next)) });
    announce(`Selected ${words}. Say who or what is meant.`);
  }

  function close() {
    selection = null;
    picker.close();
    paint();
    listMentions();
    board.focus();
  }

  function paint() {
    summary.hidden = Boolean(selection);
    board.paint([
      ...openHints().map((hint) => highlight(types, hint, "hint", "Hint")),
      ...taboo.map((spot) => highlight(types, spot, "taboo", "Settled")),
      ...draft.map((mention) => highlight(types, mention, mention.unsure ? "mine unsure" : "mine", "Marked")),
      ...(selection ? [{ ...selection, kind: "selected", label: "Selected" }] : []),
    ]);
  }

  function listMentions() {
    const rows = draft.map((mention, index) =>
      mentionRow(mention, wording(post, mention), types, {
        change(change) {
          save(draft.with(index, { ...draft[index], ...change }));
          paint();
        },
        remove() {
          save(draft.toSpliced(index, 1));
          close();
          announce(`Removed ${wording(post, mention)}.`);
        },
      }),
    );
    fill(list, ...rows);
    list.hidden = !draft.length;
    coaching.hidden = locked || draft.length > 0;
    lockIn.classList.toggle("primary", draft.length > 0);
    const nothing = taboo.length ? "No other names here" : "No names here";
    lockIn.textContent = draft.length ? `Lock in ${count(draft.length, "name")}` : nothing;
  }

  paint();
  listMentions();
  return {
    heading: el("h1", {}, "Who and what is named here?"),
    post: postInThread(post, board, footnotes(view)),
    controls: el("div", {}, picker.element, summary),
    focus: () => board.focus(),
    key(event) {
      if (selection) picker.key(event);
      else if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) lockIn.click();
    },
    lock(value) {
      locked = summary.disabled = lockIn.hidden = value;
      board.element.classList.toggle("locked", value);
      close();
    },
    unfinished: () => (draft.length ? { kind: "mark", marks: draft.map(toMark), partial: true } : { kind: "pass" }),
  };
}

/** What the settled mentions and the hints mean, with players' notes. @param {MarkView} view */
function footnotes({ post, hints, taboo }) {
  /** @type {(spot: Spot, kind: string, label: string) => HTMLElement} */
  const footnote = (spot, kind, label) =>
    el(
      "li",
      { class: kind },
      el("span", { class: "tag" }, label),
      el(
        "span",
        {},
        el("b", {}, isolated(wording(post, spot))),
        kind === "hint" ? " may be " : " is ",
        spot.entity ? isolated(spot.entity.name) : `a name (${typeName(spot.type).toLowerCase()})`,
        " ",
        noteOn(spot.note),
      ),
    );
  const rows = [
    ...taboo.map((spot) => footnote(spot, "taboo", "Settled")),
    ...hints.map((spot) => footnote(spot, "hint", "Hint")),
  ];
  return rows.length > 0 && el("ul", { class: "footnotes" }, ...rows);
}
