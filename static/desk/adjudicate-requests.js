/** What adjudication asks of the server. */

import { byId } from "../dom.js";

/** @import { Card } from "../play/messages.js" */

const { address } = byId("text").dataset;

/** Null if it should be tried again. @param {string} query @returns {Promise<Card[] | null>} */
export async function search(query) {
  try {
    return (await (await fetch(`${address}/entities?${new URLSearchParams({ q: query })}`)).json()).entities;
  } catch {
    return null;
  }
}

/** @param {object} ruling @returns {Promise<{next?: string, error?: string}>} */
export async function makeReference(ruling) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(ruling) };
  try {
    const response = await fetch(`${address}/reference`, request);
    if (response.redirected) return { error: "You are signed out. Sign in from another tab, then try again." };
    return await response.json();
  } catch {
    return { error: "That could not be saved just now. Your decisions are still here: try again." };
  }
}
