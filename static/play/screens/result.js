/** The end of a match. */

import { el, fill, isolated } from "../../dom.js";
import { quotation } from "../pieces.js";
import { outcome } from "../scoreboard.js";
import { count, figure } from "../words.js";
import { completionCard } from "./completion.js";
import { followSummary, gain, gains, levelCard } from "./standing.js";
import { homeButton, mainButton, places } from "./ways.js";

/** @import { Screen } from "../main.js" */
/** @import { Match } from "../match.js" */
/** @import { PastRound, Promotion } from "../messages.js" */
/** @import { Session } from "../session.js" */

/** @type {(session: Session, match: Match, types: string[]) => Screen} */
export function resultScreen(session, { mode, past, now }, types) {
  const agreed = past.filter(({ reveal }) => reveal.points > 0).length;
  const taught = el("div", { class: "card taught", hidden: true });
  // Friends who both play again meet again.
  const again = mainButton(session.friend ? "Join your friend" : "Play again", () =>
    session.play({ friend: session.friend || session.notes.friend }),
  );
  const standing = el("div", { class: "stack wide" });
  const showStanding = followSummary(session, standing, (after) => {
    const { arrived, before } = session.notes;
    const paid = arrived ? gain("🎁", `+${arrived} paid already`, "Pending points that others agreed with.") : null;
    return [paid, ...gains(before, after), levelCard(after)];
  });
  const summary = [
    agreed > 0 && `You scored in ${agreed} of ${count(past.length, "round")}.`,
    now.pending > 0 && `Up to ${now.pending} pending points are paid as others agree with you.`,
    mode === "friendly" && "This match was unranked.",
  ];
  let listed = 0;
  return {
    element: el(
      "section",
      { class: "pause result" },
      el("h1", {}, now.points > 0 || now.pending > 0 ? "Well played!" : "Match over"),
      now.points || !now.pending
        ? el("div", { class: "prize" }, figure(now.points), el("small", {}, " points"))
        : el("div", { class: "prize pending" }, String(now.pending), el("small", {}, " pending")),
      el("p", { class: "lede" }, summary.filter(Boolean).join(" ")),
      el("ol", { class: "tiles", "aria-label": "Points by round" }, ...past.map(tile)),
      completionCard(again),
      el("div", { class: "actions" }, again, homeButton(session)),
      standing,
      taught,
      places(),
      session.snapshot?.me.guest &&
        el(
          "p",
          { class: "muted" },
          el("a", { href: "/account" }, "Pick a name and a password"),
          " to keep your points.",
        ),
    ),
    update() {
      showStanding();
      // Promotions can arrive after the last round.
      const { promotions } = session.notes;
      if (promotions.length === listed) return;
      listed = promotions.length;
      taught.hidden = !listed;
      const rows = promotions.map((promotion) => lesson(promotion, types));
      fill(taught, el("h2", {}, "You helped teach the game"), el("ul", { class: "rows" }, ...rows));
    },
  };
}

/** @param {PastRound} past */
function tile({ reveal }) {
  const kind = outcome(reveal);
  const pending = kind === "pending" && el("span", { class: "unseen" }, " pending");
  return el("li", { class: kind }, figure(reveal.points || reveal.pending), pending);
}

/** @param {Promotion} promotion @param {string[]} types */
function lesson({ alias, entity }, types) {
  return el("li", {}, quotation(types, entity.type, alias), " ", el("b", {}, isolated(entity.name)));
}
