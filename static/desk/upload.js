/** The import page: upload a file, preview it until it reads right, and import it. */

import { byId, el, fill } from "../dom.js";
import { put, read } from "./transfer.js";

/** @typedef {{id: string, text: string, mentions?: unknown[]}} Text */
/**
 * @typedef {object} Preview
 * @property {string} format
 * @property {string[] | null} columns
 * @property {string | null} text_column
 * @property {string | null} id_column
 * @property {Text[]} texts
 * @property {string} [problem]
 */

const SHOWN_CHARACTERS = 280;
const MENUS = new Map([
  ["--encoding", "“Encoding”"],
  ["--text-column", "“Text column”"],
  ["--id-column", "“Id column”"],
]);

const chooser = /** @type {HTMLInputElement} */ (byId("file"));
const form = /** @type {HTMLFormElement} */ (byId("reading"));
const importButton = /** @type {HTMLButtonElement} */ (byId("import"));
const select = (/** @type {string} */ id) => /** @type {HTMLSelectElement} */ (byId(id));
const choices = () => new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
const chosenFile = () => /** @type {File} */ (chooser.files?.[0]);
const number = (/** @type {number} */ count) => count.toLocaleString("en");

let upload = "";
/** Rises with each step, so that the reply to an overtaken one is dropped. */
let step = 0;
let importing = false;

/** @param {string} stage empty when nothing is under way @param {number} [share] */
function showProgress(stage, share) {
  byId("progress").hidden = !stage;
  if (byId("stage").textContent !== stage) byId("stage").textContent = stage;
  if (share === undefined) byId("bar").removeAttribute("value");
  else byId("bar").setAttribute("value", String(share));
}

/** @param {unknown} problem */
function showProblem(problem) {
  byId("problem").hidden = !problem;
  const message = problem instanceof Error ? problem.message : String(problem ?? "");
  // The command names its options, which are menus here.
  byId("problem").textContent = message.replace(/--[a-z-]+/g, (option) => MENUS.get(option) ?? option);
  if (problem) byId("problem").scrollIntoView({ block: "nearest" });
}

function discard() {
  if (upload) navigator.sendBeacon(`${upload}/discard`);
  upload = "";
  form.hidden = true;
  step++;
}

async function send() {
  const file = chooser.files?.[0];
  discard();
  form.reset();
  offerColumns([], "text-column", null);
  offerColumns([], "id-column", null);
  byId("outcome").hidden = true;
  showProblem("");
  showProgress("");
  if (!file) return;
  if (file.size > Number(chooser.dataset.largest)) return showProblem("The file is too large: gzip it, or split it.");
  chooser.disabled = true;
  try {
    upload = await put(chooser.dataset.uploads ?? "", file, (share) => showProgress("Uploading…", share));
  } catch (error) {
    showProgress("");
    showProblem(error);
    chooser.value = "";
  }
  chooser.disabled = false;
  if (upload) await preview();
}

async function preview() {
  const mine = ++step;
  importButton.disabled = true;
  showProgress("Reading…");
  /** @type {Preview | Error} */
  const found = await read(upload, "preview", chosenFile(), choices()).catch((error) => error);
  if (mine !== step) return;
  showProgress("");
  form.hidden = false;
  if (found instanceof Error) {
    fill(byId("preview"));
    return showProblem(found);
  }
  const format = select("format");
  format.options[0].textContent = format.value ? "Recognise it" : `${found.format} (recognised)`;
  offerColumns(found.columns ?? [], "text-column", found.text_column);
  offerColumns(found.columns ?? [], "id-column", found.id_column);
  fill(byId("preview"), found.texts.length > 0 && table(found.texts));
  showProblem(found.problem ?? (found.texts.length ? "" : "There are no texts in the file, read this way."));
  importButton.disabled = !found.texts.length;
}

/** @type {(columns: string[], id: string, found: string | null) => void} */
function offerColumns(columns, id, found) {
  const menu = select(id);
  const chosen = columns.includes(menu.value) ? menu.value : "";
  const unchosen = chosen ? "Recognise it" : found ? `${found} (recognised)` : id === "id-column" ? "None" : "Choose…";
  const options = columns.filter(Boolean).map((name) => el("option", { value: name }, name));
  fill(menu, el("option", { value: "" }, unchosen), ...options);
  menu.value = chosen;
  menu.parentElement?.toggleAttribute("hidden", !columns.length);
}

/** @param {Text[]} texts */
function table(texts) {
  const marked = texts.some(({ mentions }) => mentions);
  const rows = texts.map(({ id, text, mentions }) => {
    const characters = [...text];
    const shown = characters.length > SHOWN_CHARACTERS ? `${characters.slice(0, SHOWN_CHARACTERS).join("")}…` : text;
    return el(
      "tr",
      {},
      el("td", { class: "source-id" }, id),
      el("td", { class: "source-text", dir: "auto" }, shown),
      marked && el("td", { class: "amount" }, String(mentions?.length ?? "")),
    );
  });
  const heads = [el("th", {}, "Id"), el("th", {}, "Text"), marked && el("th", { class: "amount" }, "Mentions")];
  return el("table", {}, el("thead", {}, el("tr", {}, ...heads)), el("tbody", {}, ...rows));
}

async function runImport() {
  importing = chooser.disabled = form.hidden = true;
  showProblem("");
  showProgress("Checking…");
  let checked = 0;
  try {
    const counts = await read(upload, "import", chosenFile(), choices(), (stage, texts) => {
      if (stage === "checking") checked = texts;
      const share = stage === "storing" && checked ? Math.min(texts / checked, 1) : undefined;
      showProgress(`${stage === "checking" ? "Checking" : "Storing"}: ${number(texts)} texts…`, share);
    });
    upload = chooser.value = "";
    byId("counts").textContent = summary(counts);
    fill(byId("remarks"), ...counts.remarks.map((/** @type {string} */ remark) => el("li", {}, remark)));
    byId("remarks").hidden = !counts.remarks.length;
    byId("outcome").hidden = false;
    byId("counts").focus();
  } catch (error) {
    form.hidden = false;
    showProblem(error);
  }
  importing = chooser.disabled = false;
  showProgress("");
}

/** @param {{to_play: number, reference: number, known: number, player_hours: number}} counts */
function summary({ to_play, reference, known, player_hours }) {
  const added = to_play + reference;
  const parts = [
    `Added ${number(added)} text${added === 1 ? "" : "s"}`,
    reference > 0 && `As reference: ${number(reference)}`,
    known > 0 && `Here already: ${number(known)}`,
    player_hours > 0 && `They will need about ${number(player_hours)} player-hours`,
  ];
  return `${parts.filter(Boolean).join(". ")}.`;
}

chooser.addEventListener("change", send);
form.addEventListener("change", ({ target }) => {
  if (!(target instanceof HTMLSelectElement)) return;
  // Read another way, the file has other columns.
  if (!target.name.endsWith("-column")) select("text-column").value = select("id-column").value = "";
  preview();
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  runImport();
});
addEventListener("beforeunload", (event) => importing && event.preventDefault());
addEventListener("pagehide", () => {
  discard();
  chooser.value = "";
});
