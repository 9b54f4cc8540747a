/** One line in the list of my mentions. */

import { button, el, isolated } from "../../dom.js";
import { quotation, typeTag } from "../pieces.js";
import { isSameName } from "../words.js";

/** @import { Mention } from "./draft.js" */

/**
 * @param {Mention} mention
 * @param {string} words
 * @param {string[]} types
 * @param {number} repeats how often the same words stand unmarked elsewhere
 * @param {{repeat: () => void, change: (change: Partial<Mention>) => void, remove: () => void}} on
 */
export function mentionRow({ type, entity, unsure, note }, words, types, repeats, on) {
  const doubt = el("input", { type: "checkbox", checked: unsure, "aria-label": `Unsure about ${words}` });
  doubt.addEventListener("change", () => on.change({ unsure: doubt.checked }));

  const why = el("input", {
    value: note,
    maxlength: 200,
    dir: "auto",
    hidden: !note,
    placeholder: "Why? Later players will see this",
    "aria-label": `Note on ${words}`,
  });
  why.addEventListener("input", () => on.change({ note: why.value }));
  const explain = () => {
    addNote.hidden = true;
    why.hidden = false;
    why.focus();
  };
  const addNote = button(
    { class: "chip", hidden: Boolean(note), "aria-label": `Say why: ${words}` },
    explain,
    "Say why",
  );

  const again = repeats > 1 ? `Mark its ${repeats} repeats too` : "Mark its repeat too";
  const name = entity && !isSameName(entity.name, words) && el("b", {}, isolated(entity.name));

  return el(
    "li",
    {},
    el("p", {}, quotation(types, type, words), " ", name),
    button({ class: "dismiss", "aria-label": `Remove ${words}` }, on.remove, "×"),
    el("div", { class: "extras" }, typeTag(types, type), el("label", { class: "chip" }, doubt, "Unsure"), addNote),
    why,
    repeats > 0 && button({ class: "chip repeat", "aria-label": `${again}: ${words}` }, on.repeat, again),
  );
}
