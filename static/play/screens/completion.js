/** A Prolific participant's way back. The server holds the code until it is earned. */

import { el, fill } from "../../dom.js";

const RETRY_MS = 3000;

/** @param {HTMLElement} again the button that is the main one until the study is done */
export function completionCard(again) {
  const address = document.querySelector("meta[name=standing]")?.getAttribute("content");
  if (!address) return undefined;
  const card = el("div", { role: "status" });
  const show = async () => {
    try {
      /** @type {{played: number, needed: number, completion?: string} | null} */
      const standing = await (await fetch(address)).json();
      if (!standing) return;
      const { played, needed, completion } = standing;
      if (completion) again.classList.remove("primary", "big");
      fill(
        card,
        completion
          ? el("a", { class: "button primary big", href: completion }, "Complete the study on Prolific")
          : el("p", { class: "notice" }, `Matches played for the study: ${played} of ${needed}.`),
      );
    } catch {
      setTimeout(() => card.isConnected && show(), RETRY_MS);
    }
  };
  show();
  return card;
}
