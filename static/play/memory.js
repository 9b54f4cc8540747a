/** What survives a reload: which tab this is, the player's side of the match, the tutorial and a friend's code. */

/** @import { Move, Promotion } from "./messages.js" */
/** @import { Summary } from "./summary.js" */

/**
 * @typedef {object} Notes
 * @property {string} match
 * @property {number} dismissed how many reveals the player is done with
 * @property {number} lingered seconds spent on the last of them
 * @property {Promotion[]} promotions
 * @property {number} [arrived] pending points, of this match or earlier ones, that were paid during it
 * @property {{round: number, content: unknown}} [draft]
 * @property {Move} [move] locked in, and sent again on every connect until its round is over
 * @property {Summary} [before] how the player stood when the match began
 * @property {string} [friend] the code that brought its two players together
 * @property {number[]} [reported] the rounds whose posts the player has reported
 * @property {boolean} [closed] the player has moved on from its closing screen
 */

/** @typedef {"localStorage" | "sessionStorage"} Area */

/** @param {Area} area @param {string} key */
function read(area, key) {
  try {
    return JSON.parse(window[area].getItem(`byname:${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Area} area @param {string} key @param {unknown} value */
function write(area, key, value) {
  try {
    window[area].setItem(`byname:${key}`, JSON.stringify(value));
  } catch {
    // Storage is blocked or full. The game goes on, but a reload will lose the draft.
  }
}

export const tab = {
  // `crypto.randomUUID` is missing over plain HTTP, which is how a class reaches a teacher's laptop.
  id: String(read("sessionStorage", "tab") ?? crypto.getRandomValues(new Uint32Array(3)).join("-")),
  isSecondPlayer: read("sessionStorage", "second-player") === true,
  becomeSecondPlayer() {
    this.isSecondPlayer = true;
    write("sessionStorage", "second-player", true);
  },
};
write("sessionStorage", "tab", tab.id);

/** The player's notes follow them from tab to tab. A second player lives in one tab, and so do theirs. */
const area = () => (tab.isSecondPlayer ? "sessionStorage" : "localStorage");

/** @type {(project: string, match: string) => Notes} */
export function recall(project, match) {
  const notes = read(area(), `notes:${project}`);
  return notes?.match === match ? notes : { match, dismissed: 0, lingered: 0, promotions: [] };
}

/** @type {(project: string, notes: Notes) => void} */
export const remember = (project, notes) => write(area(), `notes:${project}`, notes);

/** @type {(project: string) => unknown} */
export const recallTutorial = (project) => read(area(), `tutorial:${project}`);

/** @type {(project: string, place: unknown) => void} */
export const rememberTutorial = (project, place) => write(area(), `tutorial:${project}`, place);

/** @type {(project: string) => string} */
export const recallFriend = (project) => String(read("sessionStorage", `friend:${project}`) ?? "");

/** @type {(project: string, code: string) => void} */
export const rememberFriend = (project, code) => write("sessionStorage", `friend:${project}`, code);
