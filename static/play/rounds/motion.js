/** The pace of a reveal: each line and each award lands in turn, and the prize counts along. */

import { signed } from "../words.js";

const FIRST_MS = 300;
const BEAT_MS = 260;
// A live partner's next round does not wait for a long ledger.
const LONGEST_MS = 2400;

/** @param {HTMLElement} reveal @param {number} points what the round paid, after the cap */
export function choreograph(reveal, points) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const all = (/** @type {string} */ selector) => /** @type {HTMLElement[]} */ ([...reveal.querySelectorAll(selector)]);
  const steps = all(".ledger > li:not(.option), .awards > *");
  const beat = Math.min(BEAT_MS, LONGEST_MS / steps.length);
  const badges = all("[data-badge]");
  const [counter] = all(".prize .count");
  let sum = 0;
  for (const [index, step] of steps.entries()) {
    const delay = FIRST_MS + index * beat;
    step.style.setProperty("--delay", `${delay}ms`);
    if (!step.dataset.points) continue;
    if (!step.previousElementSibling) badges.shift()?.style.setProperty("--delay", `${delay}ms`);
    if (!counter) continue;
    sum += Number(step.dataset.points);
    const shown = Math.min(sum, Math.max(points, 0));
    setTimeout(() => bump(counter, shown), delay);
    counter.textContent = "0";
  }
  reveal.style.setProperty("--finale", `${FIRST_MS + steps.length * beat}ms`);
}

/** @param {HTMLElement} counter @param {number} points */
function bump(counter, points) {
  counter.textContent = signed(points);
  counter.animate({ scale: [1.3, 1] }, 200);
}
