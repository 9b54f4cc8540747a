/** A value that changes in steps which can be undone. @template T */
export class History {
  /** @type {T[]} */ #past = [];
  #gesture = "";

  /** @param {T} now */
  constructor(now) {
    this.now = now;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  /** @param {T} next @param {string} gesture changes in a row that share one, such as typing, are a single step */
  step(next, gesture = "") {
    if (!gesture || gesture !== this.#gesture) this.#past.push(this.now);
    this.#gesture = gesture;
    this.now = next;
  }

  undo() {
    this.now = this.#past.pop() ?? this.now;
    this.#gesture = "";
  }
}
