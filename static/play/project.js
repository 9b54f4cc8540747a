/** What the page says about its project. */

import { byId } from "../dom.js";

const { dataset } = byId("game");

export const project = {
  key: dataset.project ?? "",
  name: dataset.name ?? "",
  /** The play link, which is a secret unless the project is public. */
  link: `${location.origin}/p/${dataset.project}`,
  isPublic: "public" in dataset,
  kb: dataset.kb ?? "",
  guidelines: [...document.querySelectorAll("#guidelines .guideline")].map(({ textContent }) => textContent ?? ""),
};
