/** One tap between a few choices, and who tapped what. */

import { button, el, isolated, isSpokenFor, keycap } from "../../dom.js";
import { partnerName } from "../words.js";
import { awardChips, ownAwards } from "./awards.js";

/** @import { Reveal, Said } from "../messages.js" */
/** @import { Host, Revealed, Round } from "./kinds.js" */

/** @typedef {{choice: number | null, label: HTMLElement}} Choice null is "none of them" */

/** @param {Said | undefined} said */
export const choiceOf = (said) => (!said || said.silent ? undefined : (said.choice ?? null));

/**
 * @param {Choice[]} choices
 * @param {Host} host
 * @param {(choice: number | null) => void} [considering] told which choice the pointer or the focus is on
 * @returns {Pick<Round, "controls" | "key" | "lock" | "unfinished">}
 */
export function ballot(choices, host, considering) {
  const all = choices.map(({ choice, label }) => {
    const key = String(choice === null ? 0 : choice + 1);
    const answer = () => host.answer({ kind: "choose", choice });
    const element = button({ class: "button option", "aria-keyshortcuts": key }, answer, keycap(key), label);
    for (const event of ["pointerenter", "focus"]) element.addEventListener(event, () => considering?.(choice));
    for (const event of ["pointerleave", "blur"]) element.addEventListener(event, () => considering?.(null));
    return { choice, key, element };
  });
  const controls = el("fieldset", { class: "choices" }, ...all.map(({ element }) => element));
  return {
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

/** @type {(choices: Choice[], reveal: Reveal) => Pick<Revealed, "account" | "unanimous">} */
export function tally(choices, reveal) {
  const [mine, theirs] = [choiceOf(reveal.mine), choiceOf(reveal.theirs)];
  // What was picked comes first, since a phone has no room for the rest.
  const picks = (/** @type {Choice} */ { choice }) => 2 * Number(choice === mine) + Number(choice === theirs);
  const rows = choices
    .toSorted((one, other) => picks(other) - picks(one))
    .map(({ choice, label }) =>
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
        choice === mine && awardChips(ownAwards(reveal), reveal),
      ),
    );
  return { account: el("ul", { class: "ledger" }, ...rows), unanimous: mine === theirs };
}
