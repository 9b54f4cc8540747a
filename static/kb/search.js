/** Search as you type: fetches the page that the form would lead to, and takes its results. */

import { byId } from "../dom.js";

const PAUSE_MS = 120;

/** @param {HTMLFormElement} form @param {AbortSignal} signal */
async function refresh(form, signal) {
  const url = new URL(form.action);
  for (const [name, value] of new FormData(form)) if (value) url.searchParams.set(name, String(value));
  const response = await fetch(url, { signal });
  const results = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("results");
  if (!results) throw new Error(response.statusText);
  byId("results").replaceWith(results);
  byId("announcer").textContent = results.dataset.summary ?? "";
  history.replaceState(null, "", url);
}

const form = document.querySelector("form.finder");
if (form instanceof HTMLFormElement) {
  let latest = new AbortController();
  form.addEventListener("input", () => {
    latest.abort();
    latest = new AbortController();
    const { signal } = latest;
    const failed = () => {
      if (!signal.aborted) byId("results").textContent = "The search did not answer. Press Search to try again.";
    };
    setTimeout(() => signal.aborted || refresh(form, signal).catch(failed), PAUSE_MS);
  });
}
