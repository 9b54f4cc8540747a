/** Handing a link or a result to someone else. */

import { button, el } from "../../dom.js";
import { toast } from "../toasts.js";

/**
 * A button that copies what `source` shows and, where the device has a share sheet, one that opens it.
 * @param {HTMLElement} source
 * @param {string} label
 */
export function shareButtons(source, label) {
  // It rejects when the player closes the sheet.
  const share = () => navigator.share({ text: source.textContent ?? "" }).catch(() => {});
  return el(
    "div",
    { class: "actions" },
    button({ class: "button primary big" }, () => copy(source), label),
    "share" in navigator && button({ class: "button big" }, share, "Share"),
  );
}

/** @param {HTMLElement} source */
async function copy(source) {
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
  } catch {
    // There is no clipboard API over plain HTTP.
    getSelection()?.selectAllChildren(source);
    if (!document.execCommand("copy")) return toast("It’s selected: copy it from here.");
  }
  toast("Copied!");
}
