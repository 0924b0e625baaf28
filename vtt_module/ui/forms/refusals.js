// A refusal names its field as a script would write it. This module names the field as the form does.

import { labelOf } from "../core/words.js";

/** @import { Offer, View } from "../net/protocol.js" */
/** @import { Failure } from "../host.js" */

/**
 * The field ["stats", "rat", "focus"] with the reason "Too big." reads "Rat, Focus: Too big."
 * @param {Failure} failure @param {Offer} offer
 */
export function inFormWords({ code, message, field: path = [], reason }, offer, /** @type {View} */ view) {
  const [name, ...within] = path;
  if (name === undefined || reason === undefined) return message;
  const field = offer.fields.find((one) => one.name === name);
  if (!field && !(name in offer.args) && code !== "invalid") return message;
  /** @param {string} part */
  const inWords = (part) =>
    offer.fields.find((one) => one.name === part)?.label ??
    view.combatants.find(({ id }) => id === part)?.name ??
    labelOf(part, view.labels);
  const parts = within.filter((part) => typeof part === "string").filter((part) => part && part !== "stats");
  const label = parts.map(inWords).join(", ") || field?.label;
  return label ? `${label}: ${reason}` : reason;
}
