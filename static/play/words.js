/** How types, readings and partners are put into words. */

/** @import { Partner, Spot } from "./messages.js" */

const TYPE_STYLES = 8;

/** @type {(amount: number, noun: string) => string} */
export const count = (amount, noun) => `${amount.toLocaleString("en")} ${noun}${amount === 1 ? "" : "s"}`;

/** "WORK_OF_ART" gives "Work of art". @param {string} type */
export const typeName = (type) => type.charAt(0).toUpperCase() + type.slice(1).toLowerCase().replaceAll("_", " ");

/** Which hue and shape a type has. @type {(types: string[], type: string) => number} */
export const typeStyle = (types, type) => Math.max(0, types.indexOf(type)) % TYPE_STYLES;

/** @param {Spot} spot */
export const reading = ({ entity, type }) => (entity ? `${entity.name}, ${typeName(type)}` : typeName(type));

/** @param {Partner} partner */
export const partnerName = ({ kind, name }) => (kind === "machine" ? "The machine" : name || "An earlier player");

/** What a partner is, when it is anything but a person playing now. @param {Partner} partner */
export function partnerNature({ kind, simulated }) {
  const nature = { live: "", recorded: "recorded earlier", machine: "a guess" }[kind];
  return [simulated && "simulated", nature].filter(Boolean).join(", ");
}
