/** The play page: shows the screen that the session calls for. */

import { byId, fill, isolated } from "../dom.js";
import { revealDue } from "./match.js";
import { avatar } from "./pieces.js";
import { project } from "./project.js";
import { askReport, partnerSubjects } from "./report.js";
import { Scoreboard } from "./scoreboard.js";
import { dailyScreen } from "./screens/daily.js";
import { entryResultScreen, entryScreen } from "./screens/entry.js";
import { friendScreen } from "./screens/friend.js";
import { homeScreen } from "./screens/home.js";
import { lobbyScreen } from "./screens/lobby.js";
import { connectingScreen, exhaustedScreen, haltedScreen } from "./screens/pauses.js";
import { resultScreen } from "./screens/result.js";
import { revealScreen } from "./screens/reveal.js";
import { roundScreen } from "./screens/round.js";
import { Session } from "./session.js";
import { tutorialScreen } from "./tutorial/screens.js";
import { Tutorial } from "./tutorial/tutorial.js";

/**
 * @typedef {object} Screen
 * @property {HTMLElement} element
 * @property {() => void} [focus] by default the keyboard goes to the heading
 * @property {() => void} [update] called whenever the session changes, and as the clock ticks
 * @property {(event: KeyboardEvent) => void} [key]
 */

const TICK_MS = 250;

const address = new URL(location.href);
const session = new Session(project.key, address.searchParams.has("start"), render);
const tutorial = new Tutorial(project.key, render);
const scoreboard = new Scoreboard(byId("scoreboard"), () => {
  const { match } = session;
  if (match?.now.partner)
    askReport(session, Math.min(match.now.round, match.rounds - 1), partnerSubjects(match.now.partner, true));
});
const guidelines = /** @type {HTMLDialogElement} */ (byId("guidelines"));
/** @type {{name: string, screen: Screen} | undefined} */
let shown;

/** A name for the screen that is due, and how to build it. @returns {[string, () => Screen]} */
function due() {
  const { snapshot, match, halted } = session;
  if (halted) return [halted, () => haltedScreen(session, halted)];
  if (snapshot?.friend) return [`friend ${snapshot.friend}`, () => friendScreen(session, snapshot.friend ?? "")];
  if (snapshot?.state === "waiting") return ["lobby", () => lobbyScreen(session, snapshot.wait ?? 0)];
  if (!snapshot || session.starting) return ["connecting", connectingScreen];
  const { types } = snapshot;
  if (tutorial.isDue(!session.admitted && !match) && !isExpected())
    return [`tutorial ${tutorial.stage}`, () => tutorialScreen(tutorial, types)];
  if (snapshot.state === "exhausted") return ["exhausted", () => exhaustedScreen(session)];
  if (!match || (match.now.over && session.notes.closed))
    return session.admitted ? ["home", () => homeScreen(session)] : ["entry", () => entryScreen(session, types)];
  const { view, round, over, match: id } = match.now;
  const past = revealDue(match, session.notes.dismissed, Date.now());
  // A screen is named by what it shows, so that it is built again once something on it is hidden.
  if (past) {
    const content = JSON.stringify([past, session.hasReported(past.reveal.round)]);
    return [`reveal ${id} ${content}`, () => revealScreen(session, past, types)];
  }
  const closing = { entry: entryResultScreen, daily: dailyScreen, ranked: resultScreen, friendly: resultScreen };
  if (over || !view) return [`result ${id}`, () => closing[match.mode](session, match, types)];
  return [`round ${id} ${round} ${JSON.stringify(view)}`, () => roundScreen(session, view, types)];
}

/** Whether another player is waiting on this one, or soon may be. */
function isExpected() {
  const { snapshot, match } = session;
  return snapshot?.state === "waiting" || Boolean(match?.now.partner && !match.now.over);
}

function render() {
  // The outgoing screen goes first: a reveal notes that its time is up, and a round sends its draft.
  shown?.screen.update?.();
  const [name, build] = due();
  if (name !== shown?.name) show(name, build());

  const [kind] = name.split(" ");
  scoreboard.show(kind === "round" || kind === "reveal" ? session.match : undefined, kind === "reveal");
  const connection = byId("connection");
  connection.hidden = !session.trouble;
  if (connection.textContent !== session.trouble) connection.textContent = session.trouble;
  byId("replay-tutorial").hidden = isExpected();
  const me = session.snapshot?.me;
  byId("rulings").hidden = !me?.rulings || Boolean(session.halted);
  if (me && byId("account").textContent !== me.name)
    fill(byId("account"), avatar({ kind: "live", name: me.name }), isolated(me.name));
}

/** @param {string} name @param {Screen} screen */
function show(name, screen) {
  shown = { name, screen };
  fill(byId("stage"), screen.element);
  scrollTo(0, 0);
  screen.element.querySelector("h1")?.setAttribute("tabindex", "-1");
  screen.element.querySelector("h1")?.focus({ preventScroll: true });
  screen.focus?.();
  screen.update?.();
}

session.friend = address.searchParams.get("friend") ?? session.friend;
address.search = "";
history.replaceState(null, "", address);
byId("open-guidelines").addEventListener("click", () => guidelines.showModal());
byId("replay-tutorial").addEventListener("click", () => {
  guidelines.close();
  tutorial.replay();
});
byId("logo").addEventListener("click", (event) => {
  event.preventDefault();
  session.goHome();
});
addEventListener("keydown", (event) => document.querySelector("dialog[open]") || shown?.screen.key?.(event));
setInterval(render, TICK_MS);
session.connect();
