/** How the player and the project stand. */

import { tab } from "./memory.js";

/**
 * @typedef {{id: string, name: string, why: string, emoji: string}} Badge
 *
 * @typedef {object} Summary
 * @property {number} points
 * @property {{number: number, name: string, from: number, to: number | null}} level
 * @property {{days: number, today: boolean}} streak
 * @property {{today: number | null, week: number | null, all: number | null}} rank
 * @property {Badge[]} badges
 * @property {{number: number, played: boolean}} daily
 * @property {{texts: number, finished: number, aliases: number, players: number}} progress
 */

/**
 * Undefined if it cannot be had: every screen works without it.
 * @param {string} project
 * @returns {Promise<Summary | undefined>}
 */
export async function fetchSummary(project) {
  try {
    const response = await fetch(`/p/${project}/summary${tab.isSecondPlayer ? "?second" : ""}`);
    return response.ok ? await response.json() : undefined;
  } catch {
    return undefined;
  }
}
