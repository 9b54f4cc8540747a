/** Saying something about the post itself: a comment, or a report. */

import { button, el } from "../../dom.js";
import { REASON_NAMES, REASONS } from "../report.js";

/** @import { Report } from "../messages.js" */

/** @typedef {{toggle: HTMLElement, panel: HTMLElement}} Remark */

/** @type {(text: string, changed: (text: string) => void) => Remark} */
export function commenting(text, changed) {
  const field = el("textarea", { rows: 2, maxlength: 500, dir: "auto" }, text);
  field.addEventListener("input", () => changed(field.value));
  const prompt = el("span", { class: "prompt" }, "Comment for the researchers, sent with your answer");
  return disclosure("Comment", el("label", { class: "remark" }, prompt, field), Boolean(text));
}

/** @type {(report: (reason: Report["reason"]) => void) => Remark} */
export function reporting(report) {
  const reasons = REASONS.post.map((reason) => button({ class: "button" }, () => report(reason), REASON_NAMES[reason]));
  const prompt = el("span", { class: "prompt", id: "report-prompt" }, "What’s wrong with this post? You’ll skip it.");
  const panel = el(
    "div",
    { class: "remark", role: "group", "aria-labelledby": "report-prompt" },
    prompt,
    el("div", { class: "pair" }, ...reasons),
  );
  return disclosure("Report", panel, false);
}

/** @type {(label: string, panel: HTMLElement, open: boolean) => Remark} */
function disclosure(label, panel, open) {
  const flip = () => {
    panel.hidden = !panel.hidden;
    toggle.ariaExpanded = String(!panel.hidden);
    if (panel.hidden) return;
    /** @type {HTMLElement} */ (panel.querySelector("textarea, button")).focus();
    panel.scrollIntoView({ block: "nearest" });
  };
  const toggle = button({ class: "button quiet", "aria-expanded": String(open) }, flip, label);
  panel.hidden = !open;
  return { toggle, panel };
}
