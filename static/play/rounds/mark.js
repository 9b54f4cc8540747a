/** Playing a Mark round: ties the board, the picker and the list of mentions to the draft. */

import { Board } from "../../board/board.js";
import { between, covers, overlap, sameSpan, wording } from "../../board/spans.js";
import { button, el, fill, isolated, keycap } from "../../dom.js";
import { highlight, postInThread } from "../pieces.js";
import { announce, toast } from "../toasts.js";
import { count, reading } from "../words.js";
import { afterTap, repeats, toMark, withMention } from "./draft.js";
import { footnotes } from "./footnotes.js";
import { History } from "./history.js";
import { mentionRow } from "./mention-row.js";
import { Picker } from "./picker.js";
import { keepClear } from "./sheet.js";
import { challengeRow, tabooCard } from "./taboo.js";

/** @import { Answer, MarkView, Spot } from "../messages.js" */
/** @import { Draft, Mention, Selection } from "./draft.js" */
/** @import { Host, Round } from "./kinds.js" */

/** @type {(view: MarkView, types: string[], host: Host) => Round} */
export function playMark({ post, hints, taboo }, types, host) {
  const draft = new History(restore(host, taboo));
  /** @type {Selection | null} */
  let selection = null;
  /** The card of the taboo mention that was tapped. @type {HTMLElement | undefined} */
  let card;
  let locked = false;

  const board = new Board(post, {
    tap(position) {
      const settled = !selection && standing().find((spot) => covers(spot, position));
      if (settled) inspect(settled);
      else select(afterTap(selection, position, [...draft.now.mentions, ...openHints()]));
    },
    sweep: (from, to) => select({ ...between(from, to), anchor: from }),
  });
  const picker = new Picker(types, board, {
    search: (query) => host.search(query),
    report: host.report,
    pick(meaning) {
      if (!selection) return;
      const mention = { first: selection.first, last: selection.last, ...meaning };
      const mentions = withMention(draft.now.mentions, mention);
      act({ mentions }, `Marked ${wording(post, mention)} as ${reading(mention)}.`);
    },
    cancel: close,
  });
  const notes = el("ul", { class: "footnotes" });
  const list = el("ul", { class: "mentions", "aria-label": "My mentions" });
  const lockIn = button({ class: "button big" }, () => host.answer(answer()));
  const undoButton = button({ class: "chip", "aria-keyshortcuts": "Control+Z" }, undo, "Undo", keycap("Ctrl Z"));
  const undoing = el("div", { class: "undo" }, undoButton);
  const coaching = el("p", { class: "coaching" }, "Tap a name’s first word, then its last. Nicknames count!");
  const summary = el("fieldset", { class: "summary" }, coaching, list, undoing, lockIn);

  const openHints = () => hints.filter((hint) => !draft.now.mentions.some((mention) => overlap(mention, hint)));
  const standing = () => taboo.filter((_, index) => !draft.now.challenges.includes(index));

  /** @param {boolean} [partial] @returns {Answer} */
  function answer(partial) {
    return { kind: "mark", marks: draft.now.mentions.map(toMark), challenges: draft.now.challenges, partial };
  }

  /** @param {Partial<Draft>} change @param {string} [gesture] */
  function save(change, gesture) {
    draft.step({ ...draft.now, ...change }, gesture);
    host.saveDraft(draft.now);
  }

  /** Change the draft, and go back to the post. @param {Partial<Draft>} change @param {string} news */
  function act(change, news) {
    save(change);
    close();
    announce(news);
  }

  function undo() {
    if (!draft.canUndo) return;
    draft.undo();
    host.saveDraft(draft.now);
    close();
    announce(`Undone. ${count(draft.now.mentions.length, "name")} marked.`);
  }

  /** @param {Selection | null} next */
  function select(next) {
    if (locked) return;
    if (!next) return close();
    const settled = standing().find((spot) => overlap(spot, next));
    if (settled) return toast("“", isolated(wording(post, settled)), "” is settled already. Look for other names.");
    const changed = !selection || !sameSpan(selection, next);
    selection = next;
    if (!changed) return;
    card?.remove();
    paint();
    const words = wording(post, next);
    const hint = hints.find((spot) => overlap(spot, next));
    picker.open({ words, span: next, hint, current: draft.now.mentions.find((mention) => overlap(mention, next)) });
    announce(`Selected ${words}. Say who or what is meant.`);
  }

  /** @param {Spot} spot */
  function inspect(spot) {
    if (locked) return;
    const words = wording(post, spot);
    const challenge = () =>
      act({ challenges: [...draft.now.challenges, taboo.indexOf(spot)] }, `Challenged ${words}. You can mark it now.`);
    card?.remove();
    card = tabooCard(spot, words, types, { challenge, close });
    summary.before(card);
    paint();
    keepClear(card, board, spot);
    card.querySelector("h2")?.focus({ preventScroll: true });
  }

  function close() {
    selection = null;
    card?.remove();
    picker.close();
    paint();
    summarize();
    board.focus();
  }

  function paint() {
    summary.hidden = Boolean(selection || card?.isConnected);
    undoing.hidden = locked || !draft.canUndo;
    board.paint([
      ...openHints().map((hint) => highlight(types, hint, "hint", "Hint")),
      ...standing().map((spot) => highlight(types, spot, "taboo", "Settled")),
      ...draft.now.mentions.map((each) => highlight(types, each, each.unsure ? "mine unsure" : "mine", "Marked")),
      ...(selection ? [{ ...selection, kind: "selected", label: "Selected" }] : []),
    ]);
  }

  /** @param {Mention} mention @param {number} index */
  function listMention(mention, index) {
    const words = wording(post, mention);
    const mentions = () => draft.now.mentions;
    const again = () => repeats(post, mentions()[index], [...mentions(), ...standing()]);
    return mentionRow(mention, words, types, again().length, {
      change(change) {
        const typing = "note" in change ? `note ${index}` : "";
        save({ mentions: mentions().with(index, { ...mentions()[index], ...change }) }, typing);
        paint();
      },
      repeat: () => act({ mentions: again().reduce(withMention, mentions()) }, `Marked every ${words}.`),
      remove: () => act({ mentions: mentions().toSpliced(index, 1) }, `Removed ${words}.`),
    });
  }

  /** @param {number} index */
  function listChallenge(index) {
    const words = wording(post, taboo[index]);
    return challengeRow(taboo[index], words, types, () => {
      const mentions = draft.now.mentions.filter((mention) => !overlap(mention, taboo[index]));
      act({ mentions, challenges: draft.now.challenges.filter((other) => other !== index) }, `${words} stays settled.`);
    });
  }

  function summarize() {
    const { mentions, challenges } = draft.now;
    fill(notes, ...footnotes(post, standing(), hints));
    notes.hidden = !notes.childElementCount;
    fill(list, ...challenges.map(listChallenge), ...mentions.map(listMention));
    list.hidden = !list.childElementCount;
    coaching.hidden = locked || !list.hidden;
    lockIn.classList.toggle("primary", !list.hidden);
    const nothing = standing().length ? "No other names here" : "No names here";
    lockIn.textContent = mentions.length ? `Lock in ${count(mentions.length, "name")}` : nothing;
  }

  paint();
  summarize();
  return {
    heading: el("h1", {}, "Who and what is named here?"),
    post: postInThread(post, board, notes),
    controls: el("div", {}, picker.element, summary),
    focus: () => board.focus(),
    key(event) {
      if (isUndo(event)) {
        event.preventDefault();
        if (summary.hidden) close();
        else undo();
      } else if (selection) picker.key(event);
      else if (event.key === "Escape" && card?.isConnected) close();
      else if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) lockIn.click();
    },
    lock(value) {
      locked = summary.disabled = lockIn.hidden = value;
      board.element.classList.toggle("locked", value);
      close();
    },
    unfinished: () => (list.hidden ? { kind: "pass" } : answer(true)),
  };
}

/** The draft from before a reload, or else what was locked in elsewhere. @type {(host: Host, taboo: Spot[]) => Draft} */
function restore(host, taboo) {
  const mentions = host.match?.mine?.marks ?? [];
  const challenges = [...taboo.keys()].filter((index) => mentions.some((mention) => overlap(mention, taboo[index])));
  return { mentions, challenges, .../** @type {Draft | undefined} */ (host.draft) };
}

/** A text field keeps its own undo. @param {KeyboardEvent} event */
function isUndo({ key, ctrlKey, metaKey, shiftKey, target }) {
  const typing = target instanceof Element && target.matches("input:not([type=checkbox]), textarea");
  return key.toLowerCase() === "z" && (ctrlKey || metaKey) && !shiftKey && !typing;
}
