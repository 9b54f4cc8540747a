/** The socket. It comes back after any drop, unless another tab has the game or the player may no longer play. */

import { io } from "/static/vendor/socket.io.esm.min.js";
import { tab } from "./memory.js";

/** @import { Elsewhere, Halt, News, Progress, Reply, Snapshot } from "./messages.js" */

const REPLY_MS = 5000;
const RECONNECT_MS = 1500;

/**
 * @typedef {object} Listener
 * @property {(snapshot: Snapshot) => void} snapshot
 * @property {(progress: Progress) => void} progress
 * @property {(news: News) => void} news
 * @property {(why: Halt) => void} halted nothing more happens until `open` is called again
 * @property {(problem: string) => void} trouble lasts until the next snapshot
 */

export class Connection {
  #socket;
  #takeOver = false;
  #halted = false;
  #timer = 0;

  /** @param {string} project @param {Listener} listener */
  constructor(project, listener) {
    const socket = io({
      transports: ["websocket"],
      autoConnect: false,
      auth: (send) => send({ project, tab: tab.id, elsewhere: this.#elsewhere() }),
    });
    this.#socket = socket;
    const halt = (/** @type {Halt} */ why) => {
      this.#halted = true;
      clearTimeout(this.#timer);
      socket.disconnect();
      listener.halted(why);
    };
    const recover = (/** @type {string} */ problem) => {
      if (this.#halted) return;
      listener.trouble(problem);
      // The client retries a broken transport by itself, but not a refusal or a disconnect by the server.
      clearTimeout(this.#timer);
      if (!socket.active) this.#timer = setTimeout(() => socket.connect(), RECONNECT_MS * (1 + Math.random()));
    };

    socket.on("snapshot", listener.snapshot);
    socket.on("progress", listener.progress);
    socket.on("news", listener.news);
    socket.on("replaced", () => halt("replaced"));
    // For any other reason it connects again, and is told what to do.
    socket.on("closed", ({ reason }) => (reason === "banned" || reason === "link") && halt(reason));
    socket.on("connect", () => {
      // Taking over is asked for once, or two tabs would pull the game back and forth.
      this.#takeOver = false;
    });
    socket.on("disconnect", () => recover("Connection lost. Reconnecting…"));
    socket.on("connect_error", ({ message }) => {
      if (message === "sign-in") location.replace(`/p/${encodeURIComponent(project)}`);
      else if (message === "elsewhere" || message === "banned") halt(message);
      else recover(socket.active ? "Can’t reach the game. Trying again…" : `${message} Trying again…`);
    });
  }

  /** @param {Elsewhere} elsewhere what to do if this player is connected in another tab */
  open(elsewhere = "refuse") {
    this.#halted = false;
    this.#takeOver = elsewhere === "take-over";
    if (elsewhere === "second-player") tab.becomeSecondPlayer();
    this.#socket.connect();
  }

  /** Get a fresh snapshot, the way that any reconnect does. */
  resync() {
    this.#socket.disconnect();
  }

  /**
   * Never throws, and never queues: what could not be delivered comes back as a reply that says to retry.
   * @param {"play" | "move" | "leave" | "report" | "search"} event
   * @param {object} message
   * @returns {Promise<Reply>}
   */
  async ask(event, message) {
    const lost = { ok: false, retry: true, error: "The game can’t be reached just now." };
    if (!this.#socket.connected) return lost;
    return this.#socket
      .timeout(REPLY_MS)
      .emitWithAck(event, message)
      .catch(() => lost);
  }

  /** @returns {Elsewhere} */
  #elsewhere() {
    if (tab.isSecondPlayer) return "second-player";
    return this.#takeOver ? "take-over" : "refuse";
  }
}
