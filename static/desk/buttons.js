/** Buttons that copy the field named by their `data-copy`, or ask their `data-confirm` first. */

import { byId } from "../dom.js";

const SHOWN_MS = 2000;

for (const button of document.querySelectorAll("button[data-copy]")) {
  button.addEventListener("click", async () => {
    const field = /** @type {HTMLInputElement} */ (byId(button.getAttribute("data-copy") ?? ""));
    field.select();
    try {
      await navigator.clipboard.writeText(field.value);
      button.textContent = "Copied";
    } catch {
      // Without HTTPS there is no clipboard interface.
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    }
    setTimeout(() => button.replaceChildren("Copy"), SHOWN_MS);
  });
}

for (const button of document.querySelectorAll("button[data-confirm]")) {
  button.addEventListener("click", (event) => {
    if (!confirm(button.getAttribute("data-confirm") ?? "")) event.preventDefault();
  });
}
