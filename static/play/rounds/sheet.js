/** On a narrow screen the picker is a sheet at the bottom. This keeps the post's words out from under it. */

/** @import { Board } from "../../board/board.js" */
/** @import { Span } from "../../board/spans.js" */

const MARGIN = 12;

/**
 * Scroll as little as will show the whole post above the sheet. In a post too long for that, show the selection and as
 * much as fits after it.
 * @param {HTMLElement} sheet
 * @param {Board} board
 * @param {Span | undefined} selection
 */
export function keepClear(sheet, board, selection) {
  if (!selection || !sheet.isConnected || getComputedStyle(sheet).position !== "fixed") return;
  const floor = document.documentElement.clientHeight - sheet.offsetHeight - MARGIN;
  const covered = board.element.getBoundingClientRect().bottom - floor;
  const ceiling = Number.parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || MARGIN;
  const headroom = board.bounds(selection.first).top - ceiling;
  const needed = board.bounds(selection.last).bottom - floor;
  const distance = Math.max(needed, Math.min(covered, headroom));
  if (distance > 0) scrollBy(0, distance);
}
