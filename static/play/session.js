/** One player's sitting: what the server has said, what the player has done about it, and getting moves delivered. */

import { Connection } from "./connection.js";
import { advance, fromSnapshot } from "./match.js";
import { recall, recallFriend, remember, rememberFriend } from "./memory.js";
import { fetchSummary } from "./summary.js";
import { announce, toast, toastNews } from "./toasts.js";

/** @import { Match } from "./match.js" */
/** @import { Notes } from "./memory.js" */
/** @import { Answer, Elsewhere, Halt, Move, News, Progress, Report, Snapshot } from "./messages.js" */
/** @import { Summary } from "./summary.js" */

/** @typedef {{solo?: boolean, daily?: boolean, friend?: string}} Wish the kind of match that the player asks for */

const RESEND_MS = 1000;

export class Session {
  /** @type {Snapshot | undefined} */ snapshot;
  /** @type {Match | undefined} */ match;
  /** @type {Notes} */ notes;
  /** @type {Halt | undefined} */ halted;
  /** @type {Summary | undefined} */ summary;
  /** What others agreed with since the last visit. @type {News | undefined} */ away;
  trouble = "";
  /** The player has asked for a match, and the server has yet to answer. */
  starting;
  #project;
  #connection;
  #changed;
  #resend = 0;
  #friend;
  /** @type {Wish} */ #wish = {};
  /** The next snapshot is the first of its connection. */
  #arriving = true;
  #summaries = 0;

  /**
   * @param {string} project
   * @param {boolean} start whether to enter the lobby on arrival
   * @param {() => void} changed
   */
  constructor(project, start, changed) {
    this.starting = start;
    this.notes = recall(project, "");
    this.#project = project;
    this.#friend = recallFriend(project);
    this.#changed = changed;
    this.#connection = new Connection(project, {
      snapshot: (snapshot) => this.#onSnapshot(snapshot),
      progress: (progress) => this.#onProgress(progress),
      news: (news) => this.#onNews(news),
      halted: (why) => {
        this.halted = why;
        this.trouble = "";
        changed();
      },
      trouble: (problem) => {
        this.trouble = problem;
        this.#arriving = true;
        changed();
      },
    });
  }

  /** @param {Elsewhere} [elsewhere] */
  connect(elsewhere) {
    this.halted = this.snapshot = this.match = undefined;
    this.#arriving = true;
    this.#connection.open(elsewhere);
    this.#changed();
  }

  /** No snapshot follows a pass of the entry test, so the match is asked too. */
  get admitted() {
    const { match, snapshot } = this;
    return Boolean(snapshot?.me.admitted || (match?.mode === "entry" && match.now.result?.passed));
  }

  /** The code of a friend whom the player has yet to meet. It outlasts the tutorial, the entry test and a reload. */
  get friend() {
    return this.#friend;
  }

  set friend(code) {
    this.#friend = code;
    rememberFriend(this.#project, code);
  }

  /** @param {Wish} wish by default, the friend who is waiting or else a stranger */
  async play(wish = { friend: this.friend }) {
    this.starting = true;
    this.#wish = wish;
    this.friend = wish.friend ?? "";
    if (this.match?.now.over) this.#note({ closed: true });
    this.#changed();
    const reply = await this.#connection.ask("play", wish);
    if (reply.ok) return;
    toast(reply.error ?? "");
    this.starting = false;
    this.#changed();
  }

  /** Leave the closing screen, or the news that the texts have run out. */
  goHome() {
    if (this.match?.now.over) this.#note({ closed: true });
    if (this.snapshot?.state === "exhausted") this.leave();
    this.#changed();
  }

  async refreshSummary() {
    const request = ++this.#summaries;
    const summary = await fetchSummary(this.#project);
    if (summary && request === this.#summaries) this.summary = summary;
    this.#changed();
    return summary;
  }

  async leave() {
    if (this.snapshot?.state === "waiting") this.friend = "";
    const reply = await this.#connection.ask("leave", {});
    if (reply.ok) this.#note({ dismissed: this.match?.rounds ?? 0, move: undefined, draft: undefined });
    else toast(reply.error ?? "");
    this.#changed();
  }

  /** The KB's matches, or null if it could not be asked. @param {string} query */
  async search(query) {
    const reply = await this.#connection.ask("search", { query });
    return reply.ok ? (reply.entities ?? []) : null;
  }

  /** Tell the moderators. It is not a move: to skip a post, pass as well. @param {Report} report */
  async report(report) {
    const reply = await this.#connection.ask("report", report);
    toast(reply.ok ? "Reported. Thank you." : (reply.error ?? ""));
    if (reply.ok && report.about === "post") this.#note({ reported: [...(this.notes.reported ?? []), report.round] });
    this.#changed();
    return reply.ok;
  }

  /** @param {number | undefined} round */
  hasReported(round) {
    return Boolean(this.notes.reported?.some((each) => each === round));
  }

  /** Say whether to be dealt screened posts. @param {boolean} screened */
  async optIn(screened) {
    const reply = await this.#connection.ask("play", { screened });
    if (!reply.ok) toast(reply.error ?? "");
    return reply.ok;
  }

  get draft() {
    const { draft } = this.notes;
    return draft?.round === this.match?.now.round ? draft?.content : undefined;
  }

  /** @param {unknown} content */
  saveDraft(content) {
    if (this.match) this.#note({ draft: { round: this.match.now.round, content } });
  }

  /** The move that the player has locked in for the round in play, whether or not the server has it yet. */
  get move() {
    const { move } = this.notes;
    return move?.round === this.match?.now.round && !this.match?.now.over ? move : undefined;
  }

  get locked() {
    return Boolean(this.move || this.match?.now.locked);
  }

  /** @param {Answer} answer */
  answer(answer) {
    if (!this.match || this.locked) return;
    const { match, round } = this.match.now;
    const move = { ...answer, match, round, lingered: this.notes.lingered };
    this.#note({ move });
    announce("Locked in.");
    this.#changed();
    this.#deliver(move);
  }

  /** @param {number} round @param {number} seconds how long its reveal was on the screen */
  dismissReveal(round, seconds) {
    this.#note({ dismissed: Math.max(this.notes.dismissed, round + 1), lingered: seconds });
    this.#changed();
  }

  /** @param {Move} move */
  async #deliver(move) {
    const reply = await this.#connection.ask("move", move);
    if (reply.ok || this.move !== move) return;
    clearTimeout(this.#resend);
    if (reply.retry) {
      this.#resend = setTimeout(() => this.move === move && this.#deliver(move), RESEND_MS);
    } else {
      toast(reply.error ?? "");
      this.#note({ move: undefined });
      this.#changed();
    }
  }

  /** @param {Snapshot} snapshot */
  #onSnapshot(snapshot) {
    const arriving = this.#arriving;
    // The server forgets who waits for a friend when the socket drops, as it does on a phone that is sharing the link.
    const eager = (this.starting && !this.snapshot) || Boolean(this.friend);
    const startNow = arriving && eager && snapshot.state === "idle" && snapshot.me.admitted;
    this.#arriving = false;
    this.snapshot = snapshot;
    this.match = snapshot.match && fromSnapshot(snapshot.match, Date.now());
    this.trouble = "";
    this.starting = false;
    if (this.match) this.#takeSeat(this.match, arriving);
    if (snapshot.state === "exhausted") this.friend = "";
    if (this.move && !this.match?.now.locked) this.#deliver(this.move);
    if (startNow) this.play();
    else this.#changed();
  }

  /** @param {Match} match @param {boolean} arriving */
  #takeSeat({ mode, rounds, now }, arriving) {
    if (now.match !== this.notes.match) this.notes = recall(this.#project, now.match);
    if (now.over) {
      // It was played in another browser, and is old news here.
      if (arriving && !this.notes.move && !this.notes.dismissed) this.#note({ closed: true });
      // A daily set that was played before comes back finished.
      if (mode === "daily" && this.#wish.daily && !arriving) this.#note({ closed: false, dismissed: rounds });
      this.#wish = {};
    } else if (mode !== "entry") {
      if (this.friend && (mode === "friendly" || !arriving)) {
        this.#note({ friend: this.friend });
        this.friend = "";
      }
      this.#wish = {};
      if (!this.notes.before) this.#noteStanding(now.match);
    }
  }

  /** @param {string} match */
  async #noteStanding(match) {
    const before = await this.refreshSummary();
    if (this.notes.match === match) this.#note({ before });
  }

  /** @param {Progress} progress */
  #onProgress(progress) {
    if (!this.match) return;
    const before = this.match.now;
    const match = advance(this.match, progress, Date.now());
    if (!match) return this.#connection.resync();
    this.match = match;
    const { partner, partner_locked, over } = match.now;
    if (before.partner && !partner && !over) toast("Your partner left. Play on, with no clock.");
    if (partner && partner_locked && !before.partner_locked) announce(`${partner.name} has locked in.`);
    this.#changed();
  }

  /** @param {News} news */
  #onNews(news) {
    toastNews(news);
    if (news.away) this.away = news;
    else if (this.match?.now.over ?? true) this.refreshSummary();
    const arrived = (this.notes.arrived ?? 0) + (news.away ? 0 : (news.points ?? 0));
    if (this.match) this.#note({ arrived, promotions: [...this.notes.promotions, ...(news.promotions ?? [])] });
    this.#changed();
  }

  /** @param {Partial<Notes>} change */
  #note(change) {
    this.notes = { ...this.notes, ...change };
    remember(this.#project, this.notes);
  }
}
