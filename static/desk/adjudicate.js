/** Adjudicating: ties the players' board and picker to the docket. */

import { Board } from "../board/board.js";
import { between, overlap, sameSpan, wording } from "../board/spans.js";
import { button, byId, el, fill, isSpokenFor, keycap } from "../dom.js";
import { highlight, postInThread } from "../play/pieces.js";
import { afterTap } from "../play/rounds/draft.js";
import { History } from "../play/rounds/history.js";
import { Picker } from "../play/rounds/picker.js";
import { announce } from "../play/toasts.js";
import { count, reading, typeName } from "../play/words.js";
import { decide, openDocket, standing, toRuling, withLabel } from "./adjudicate-docket.js";
import { makeReference, search } from "./adjudicate-requests.js";
import { describe, readingRow, readSheet } from "./overlay-readings.js";
import { readingsOf } from "./overlay-shares.js";

/** @import { Mention, Selection } from "../play/rounds/draft.js" */
/** @import { Docket, Item } from "./adjudicate-docket.js" */

const DIGITS = 9;

const sheet = readSheet();
const { post, types } = sheet;
const readings = readingsOf(sheet.markers);
const docket = new History(openDocket(sheet.labels));
/** Moving between labels is no step to undo, so it is kept apart. */
let at = 0;
/** @type {Selection | null} */
let selection = null;
let saving = false;

const labels = () => docket.now.items.map(({ label }) => label);
const current = () => labels().at(at);

const board = new Board(post, {
  tap: (position) => select(afterTap(selection, position, labels())),
  sweep: (from, to) => select({ ...between(from, to), anchor: from }),
});
/** @type {ConstructorParameters<typeof Picker>[2]} */
const picking = {
  search,
  pick: (meaning) => selection && put({ first: selection.first, last: selection.last, ...meaning }),
  cancel: close,
};
const picker = new Picker(types, board, picking, { paid: false });

/** @type {(name: string, key: string, action: () => void) => HTMLButtonElement} */
const command = (name, key, action) => button({ class: "button", "aria-keyshortcuts": key }, action, name, keycap(key));
const commands = [
  command("Accept", "A", () => rule("accepted")),
  command("Fix", "F", () => select({ first: labels()[at].first, last: labels()[at].last, anchor: labels()[at].first })),
  command("Reject", "R", () => rule("rejected")),
];
const verdicts = el("div", { class: "verdicts" }, ...commands);
const list = el("ul", { class: "docket", "aria-label": "Labels" });
const outlook = el("p", { class: "text-small" });
const trouble = el("p", { class: "error", role: "alert", hidden: true });
const undoButton = button({ class: "chip", "aria-keyshortcuts": "Control+Z" }, undo, "Undo");
const saveKeys = { class: "button primary", "aria-keyshortcuts": "Control+Enter" };
const saveButton = button(saveKeys, save, "Make it reference", keycap("Ctrl Enter"));
const heading = el("div", {}, undoButton, el("h2", {}, "Labels"));
const summary = el("div", { class: "card review" }, heading, list, verdicts, trouble, saveButton, outlook);

/** @param {Docket} next @param {string} news */
function act(next, news) {
  docket.step(next);
  moveTo(next.at, news);
}

/** @param {"accepted" | "rejected"} decision */
function rule(decision) {
  act(decide({ ...docket.now, at }, decision), `${wording(post, labels()[at])} ${decision}.`);
}

/** @param {Mention} label */
function put(label) {
  act(withLabel(docket.now, label), `${wording(post, label)} is now ${reading(label)}.`);
}

function undo() {
  if (!docket.canUndo) return;
  docket.undo();
  moveTo(docket.now.at, "Undone.");
}

/** @param {number} index */
function moveTo(index, news = "") {
  at = Math.max(0, Math.min(index, labels().length - 1));
  close();
  const item = docket.now.items.at(at);
  if (item) board.focus(item.label.first);
  announce(item ? `${news} ${wording(post, item.label)}: ${reading(item.label)}, ${item.decision}.` : news);
}

/** @param {Selection | null} next */
function select(next) {
  if (!next) return close();
  const changed = !selection || !sameSpan(selection, next);
  selection = next;
  if (!changed) return;
  show();
  board.focus();
  const words = wording(post, next);
  picker.open({ words, span: next, current: labels().find((label) => overlap(label, next)) });
  announce(`Selected ${words}. Say who or what is meant.`);
}

function close() {
  selection = null;
  picker.close();
  show();
  board.focus();
}

async function save() {
  if (saving) return;
  saving = true;
  const { next, error = "" } = await makeReference(toRuling(docket.now, sheet.version));
  if (next) return location.assign(next);
  saving = trouble.hidden = false;
  trouble.textContent = error;
}

/** @param {Item} item @param {number} index */
function itemRow({ label, decision }, index) {
  const state = el("span", { class: "decision" }, typeName(decision));
  const attributes = { "data-decision": decision, "aria-current": index === at && "true" };
  return el(
    "li",
    {},
    button(attributes, () => moveTo(index), describe(sheet, label), state),
  );
}

function showReadings() {
  const about = selection ?? current();
  const rows = readings.map((each, index) => {
    const key = !selection && index < DIGITS && String(index + 1);
    const name = el("span", { class: "unseen" }, ` ${wording(post, each.spot)}: ${reading(each.spot)}`);
    const attributes = { class: "chip", "aria-keyshortcuts": key };
    const use = button(attributes, () => put(each.spot), "Use", name, key && keycap(key));
    const row = readingRow(sheet, each, use);
    row.classList.toggle("relevant", Boolean(about && overlap(about, each.spot)));
    return row;
  });
  const title = el("h2", { id: "readings-title" }, "What players marked");
  fill(byId("readings"), title, el("ul", { class: "text-rows" }, ...rows));
  byId("readings").hidden = !rows.length;
}

function show() {
  const { items } = docket.now;
  board.paint([
    ...items.map(({ label, decision }, index) =>
      highlight(types, label, index === at && !selection ? `${decision} current` : decision, typeName(decision)),
    ),
    ...(selection ? [{ ...selection, kind: "selected", label: "Selected" }] : []),
  ]);
  fill(list, ...items.map(itemRow));
  showReadings();
  summary.hidden = Boolean(selection);
  list.hidden = verdicts.hidden = !items.length;
  undoButton.hidden = !docket.canUndo;
  const undecided = items.filter(({ decision }) => decision === "undecided").length;
  outlook.textContent = !standing(docket.now).length
    ? "With no labels, the reference says that the text has no names. Pick a word to add one."
    : undecided
      ? `That also accepts ${count(undecided, "undecided label")}.`
      : "Then on to the next disputed text.";
}

document.addEventListener("keydown", (event) => {
  if (selection) return picker.key(event);
  const key = event.key.toUpperCase();
  const chord = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.repeat;
  if (!chord && isSpokenFor(event)) return;
  const name = chord ? `Control+${key === "ENTER" ? "Enter" : key}` : key;
  const target = [...document.querySelectorAll("[aria-keyshortcuts]")].find(
    (each) => each.ariaKeyShortcuts === name && each.checkVisibility(),
  );
  if (target instanceof HTMLElement) target.click();
  else if (name === "J" || name === "K") moveTo(at + (name === "J" ? 1 : -1));
  else return;
  event.preventDefault();
});
addEventListener("beforeunload", (event) => {
  if (docket.canUndo && !saving) event.preventDefault();
});
// A page that Back restores would still be saving, and its labels out of date.
addEventListener("pageshow", (event) => event.persisted && location.reload());

fill(byId("post"), postInThread(post, board));
fill(byId("hand"), picker.element, summary);
moveTo(0);
