/** How types, readings and partners are put into words. */

/** @import { Partner, Spot } from "./messages.js" */

const TYPE_STYLES = 8;

/** @type {(amount: number, noun: string) => string} */
export const count = (amount, noun) => `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;

/** With a real minus sign. @param {number} points */
export const figure = (points) => String(points).replace("-", "−");

/** @param {number} points */
export const signed = (points) => (points > 0 ? `+${points}` : figure(points));

/** "WORK_OF_ART" gives "Work of art". @param {string} type */
export const typeName = (type) => type.charAt(0).toUpperCase() + type.slice(1).toLowerCase().replaceAll("_", " ");

/** "An organization", in mid-sentence. @param {string} type */
export function aType(type) {
  if (type === "OTHER" || type === "MISC") return `a name of type ${typeName(type)}`;
  return `${/^[aeio]/i.test(type) ? "an" : "a"} ${typeName(type).toLowerCase()}`;
}

/** @type {(name: string, words: string) => boolean} */
export const isSameName = (name, words) => name.normalize().toLowerCase() === words.normalize().toLowerCase();

/** Which hue and shape a type has. @type {(types: string[], type: string) => number} */
export const typeStyle = (types, type) => Math.max(0, types.indexOf(type)) % TYPE_STYLES;

/** @param {Spot} spot */
export const reading = ({ entity, type }) => (entity ? `${entity.name}, ${typeName(type)}` : typeName(type));

/** @param {Partner} partner */
export function partnerName({ kind, name }) {
  if (kind === "key") return "The answer";
  return kind === "machine" ? "The machine" : name || "An earlier player";
}

/** What a partner is, when it is anything but a person playing now. @param {Partner} partner */
export function partnerNature({ kind, simulated }) {
  const nature = { live: "", recorded: "recorded earlier", machine: "a guess", key: "" }[kind];
  return [simulated && "simulated", nature].filter(Boolean).join(", ");
}
