/** A cheerful face, drawn from a name, so that a partner looks the same in every match. */

import { el } from "../../dom.js";

/** @import { Partner } from "../messages.js" */

const INK = "#211a3e";
const EYES = [
  "M14 16.5v2M26 16.5v2",
  "M11.5 18.5q2.5-4 5 0M23.5 18.5q2.5-4 5 0",
  "M14 16.5v2M23.5 18q2.5-2.5 5 0",
  "M12 15.5l4 2-4 2M28 15.5l-4 2 4 2",
];
const MOUTHS = ["M13 25q7 7 14 0", "M14 24.5h12q-1 6-6 6t-6-6", "M14 25q3 4.5 6 0q3 4.5 6 0", "M15 27q7 4 11-3"];
const TUFTS = ["", "M20 8V3M15.5 8.5l-2-4M24.5 8.5l2-4", "M19 9q-3-6 4-6", "M11 11l4-1.5M29 11l-4-1.5"];
const EMBLEMS = { machine: "🤖", key: "🔑" };

/** @param {Partner} partner */
export function avatar({ kind, name = "" }) {
  const picture = kind === "machine" || kind === "key" ? EMBLEMS[kind] : face(name);
  return el("span", { class: `avatar ${kind}`, "aria-hidden": "true" }, picture);
}

/** @param {string} name */
export function face(name) {
  const seed = [...name].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), 16777619) >>> 0, 2166136261);
  const hue = seed % 360;
  const features = [EYES, MOUTHS, TUFTS].map((shapes, index) => shapes[(seed >>> (12 + 4 * index)) % shapes.length]);
  const picture = shape("svg", { viewBox: "0 0 40 40", width: "100%", height: "100%" });
  picture.append(
    shape("circle", { cx: 20, cy: 20, r: 20, fill: `oklch(83% 0.13 ${hue})` }),
    ...[8.5, 31.5].map((cx) => shape("circle", { cx, cy: 23.5, r: 3, fill: "#ff5c8a", opacity: 0.4 })),
    shape("path", {
      d: features.join(""),
      fill: "none",
      stroke: INK,
      "stroke-width": 2.4,
      "stroke-linecap": "round",
      "stroke-linejoin": "round",
    }),
  );
  return picture;
}

/** @param {string} tag @param {Record<string, string | number>} attributes */
function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}
