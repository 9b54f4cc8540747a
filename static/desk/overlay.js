/** Every player's marks on one board. */

import { Board } from "../board/board.js";
import { between, overlap, sameSpan, wording } from "../board/spans.js";
import { button, byId, el, fill, isolated, isSpokenFor } from "../dom.js";
import { postInThread } from "../play/pieces.js";
import { announce } from "../play/toasts.js";
import { count, typeName, typeStyle } from "../play/words.js";
import { readingRow, readSheet } from "./overlay-readings.js";
import { readingsOf, shareOf } from "./overlay-shares.js";

/** @import { Span } from "../board/spans.js" */
/** @import { Marker, Share } from "./overlay-shares.js" */

const sheet = readSheet();
const { post, types, markers } = sheet;
const readings = readingsOf(markers);
const shares = post.words.map((_, position) => shareOf(markers, between(position, position)));
/** @type {Marker | undefined} */
let outlined;
/** @type {Span | undefined} */
let inspected;

const board = new Board(post, {
  tap(position) {
    const word = between(position, position);
    inspect(inspected && sameSpan(inspected, word) ? undefined : word);
  },
  sweep: (from, to) => inspect(between(from, to)),
});
const words = [...board.element.querySelectorAll("span")].filter((piece) => piece.matches(".word"));
const choosers = [...document.querySelectorAll(".markers button")];

/** @param {HTMLElement} cell @param {Share} share */
function tint(cell, { marked, unsure, able, type }) {
  if (!type) return;
  cell.classList.add("cell");
  cell.dataset.type = String(typeStyle(types, type));
  cell.style.setProperty("--share", String(marked / able));
  cell.style.setProperty("--unsure", `${(100 * unsure) / marked}%`);
}

/** @param {Span | undefined} span */
function inspect(span) {
  inspected = span;
  announce(`${count(show(), "reading")} below.`);
}

/** @param {Marker | undefined} marker */
function outline(marker) {
  outlined = marker;
  for (const [index, chooser] of choosers.entries()) chooser.ariaPressed = String(markers[index] === marker);
  announce(`${count(show(), "reading")} below.`);
}

function showAll() {
  inspected = undefined;
  outline(undefined);
  board.focus();
}

/** Returns how many readings are listed. */
function show() {
  board.paint(
    (outlined?.marks ?? []).map(({ first, last }) => ({ first, last, kind: "outlined" })),
    inspected && [inspected],
  );
  shares.forEach(({ marked, unsure, able, type }, position) => {
    if (type) words[position].ariaDescription = `${marked} of ${able} marked it, ${unsure} unsure: ${typeName(type)}`;
  });
  const shown = readings.filter(({ spot, backers }) =>
    inspected ? overlap(spot, inspected) : !outlined || backers.some(({ marker }) => marker === outlined),
  );
  const title = inspected
    ? ["Marks on “", isolated(wording(post, inspected)), "”"]
    : outlined
      ? ["Marks by ", isolated(outlined.name)]
      : ["All marks"];
  const nothing = markers.length ? "Nothing was marked." : "Nobody has answered yet.";
  fill(
    byId("readings"),
    (inspected || outlined) && button({ class: "chip" }, showAll, "Show all"),
    el("h2", { id: "readings-title" }, ...title),
    shown.length
      ? el("ul", { class: "text-rows" }, ...shown.map((reading) => readingRow(sheet, reading)))
      : el("p", { class: "muted" }, nothing),
  );
  return shown.length;
}

function legend() {
  const swatch = (/** @type {number} */ marked, /** @type {number} */ unsure) => {
    const cell = el("i");
    tint(cell, { marked, unsure, able: 4, type: types[1] ?? types[0] });
    return cell;
  };
  return el(
    "p",
    { class: "overlay-key" },
    el("span", {}, swatch(1, 0), swatch(2, 0), swatch(4, 0), "Few to all marked it"),
    el("span", {}, swatch(4, 2), "Hatched: unsure"),
    el("span", {}, "Click a word for its marks"),
  );
}

words.forEach((word, position) => {
  const { marked, able } = shares[position];
  tint(word, shares[position]);
  // The gap takes only the marks that cross it, which shows where spans end.
  const gap = word.previousElementSibling;
  const across = shareOf(markers, between(position - 1, position));
  if (gap instanceof HTMLElement) tint(gap, across);
  const continues = across.marked === marked && shares[position - 1]?.marked === marked;
  if (marked && !continues) word.dataset.count = `${marked}/${able}`;
});
for (const [index, chooser] of choosers.entries()) {
  chooser.addEventListener("click", () => outline(outlined === markers[index] ? undefined : markers[index]));
}
document.getElementById("ask-withdraw")?.addEventListener("click", () => document.querySelector("dialog")?.showModal());
document.addEventListener("keydown", (event) => {
  if (isSpokenFor(event)) return;
  if (event.key === "Escape") showAll();
  else if (event.key.toUpperCase() === "A") byId("adjudicate").click();
});
board.element.classList.add("overlay");
fill(byId("overlay"), postInThread(post, board, readings.length > 0 && legend()));
show();
