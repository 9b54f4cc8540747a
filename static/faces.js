/** Gives the players on a leaderboard the faces that they have in a match. */

import { face } from "./play/rounds/avatar.js";

for (const place of document.querySelectorAll(".face")) place.append(face(place.getAttribute("data-name") ?? ""));
