/** The match as the page knows it: a snapshot, and the progress since. Pure, with the time as an argument. */

/** @import { MatchState, Progress } from "./messages.js" */

/** @typedef {{opens: number, closes: number}} Deadlines in milliseconds, on this browser's clock */
/** @typedef {MatchState & {deadlines?: Deadlines}} Match */

/** @type {(state: MatchState, time: number) => Match} */
export function fromSnapshot(state, time) {
  const { clock } = state.now;
  const deadlines = clock && { opens: time + clock.opens_in * 1000, closes: time + clock.closes_in * 1000 };
  return { ...state, deadlines };
}

/**
 * The match after an event, or null if an earlier event went missing and only a snapshot can mend it.
 * @type {(match: Match, progress: Progress, time: number) => Match | null}
 */
export function advance(match, progress, time) {
  const { mode, now, rounds } = match;
  if (progress.match !== now.match || progress.round < now.round || now.over) return match;
  if (progress.round === now.round) {
    // Leaving ends a match in mid-round, with no reveal.
    if (progress.over) return fromSnapshot({ mode, rounds, past: match.past, now: progress }, time);
    // Events can overtake each other, and a lock is never undone.
    const locks = {
      locked: now.locked || progress.locked,
      partner_locked: now.partner_locked || progress.partner_locked,
    };
    return fromSnapshot({ ...match, now: { ...progress, ...locks, view: now.view } }, time);
  }
  const { reveal } = progress;
  if (!now.view || reveal?.round !== now.round || !(progress.view || progress.over)) return null;
  return fromSnapshot({ mode, rounds, past: [...match.past, { view: now.view, reveal }], now: progress }, time);
}

/**
 * The reveal that belongs on the screen, if any.
 * @param {Match} match
 * @param {number} dismissed
 * @param {number} time
 */
export function revealDue({ past, now, deadlines }, dismissed, time) {
  const movedOn = now.locked || (deadlines && time >= deadlines.opens);
  return past.length > dismissed && !movedOn ? past.at(-1) : undefined;
}
