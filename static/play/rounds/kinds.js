/** The kinds of round. To add one, give it a way to be played and a way to be revealed, and list it here. */

import { playChoose, revealChoose } from "./choose.js";
import { playMark } from "./mark.js";
import { revealMark } from "./mark-reveal.js";
import { playSame, revealSame } from "./same.js";

/** @import { Answer, Card, Reveal, Spot, View } from "../messages.js" */
/** @import { Session } from "../session.js" */

/**
 * All that a round needs from the session, so that it can also be played without a server.
 * @typedef {Pick<Session, "answer" | "search" | "draft" | "saveDraft" | "move" | "match"> & {report?: Reporter}} Host
 * @typedef {(spots: Spot[], cards: Card[]) => Promise<void>} Reporter offers their notes, and these entities
 *
 * @typedef {object} Round
 * @property {HTMLElement} heading
 * @property {HTMLElement} post
 * @property {HTMLElement} controls
 * @property {() => void} [focus]
 * @property {(event: KeyboardEvent) => void} key
 * @property {(locked: boolean) => void} lock
 * @property {() => Answer} unfinished what to send when time runs out
 *
 * @typedef {object} Revealed
 * @property {HTMLElement} post with both answers on it
 * @property {HTMLElement} account what each agreement paid
 * @property {boolean} unanimous
 */

/**
 * @template {View} V
 * @typedef {object} Kind
 * @property {(view: V, types: string[], host: Host) => Round} play
 * @property {(view: V, reveal: Reveal, types: string[]) => Revealed} reveal
 */

/** @type {{[V in View as V["kind"]]: Kind<V>}} */
const KINDS = {
  mark: { play: playMark, reveal: revealMark },
  choose: { play: playChoose, reveal: revealChoose },
  same: { play: playSame, reveal: revealSame },
};

/** @param {View} view */
export const kindOf = (view) => /** @type {Kind<View>} */ (KINDS[view.kind]);
