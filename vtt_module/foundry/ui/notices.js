// This module looks up translations, and shows notifications in which users' text stays text.

import { pluralKey } from "../../ui/core/words.js";

const REPEAT_MS = 60_000;
let reported = { text: "", at: 0 };

/**
 * Translates a key under TURNLINE.Foundry.
 * @param {string} key @param {Record<string, string | number>} [values]
 */
export const say = (key, values) => words(`TURNLINE.Foundry.${key}`, values);

/** @type {import("../../ui/host.js").Host["words"]} */
export function words(key, values = {}) {
  const texts = Object.entries(values).map(([name, value]) => [name, String(value)]);
  const form = pluralKey(key, values.count, (one) => game.i18n.has(one));
  return game.i18n.format(form, Object.fromEntries(texts));
}

/** @param {string} text */
export const inform = (text) => void ui.notifications?.info(foundry.utils.escapeHTML(text));

/** @param {string} text */
export const warn = (text) => void ui.notifications?.warn(foundry.utils.escapeHTML(text));

/** Gives the message of a Failure or an Error. @param {unknown} error */
export function messageOf(error) {
  return error instanceof Object && "message" in error ? String(error.message) : String(error);
}

/**
 * Reports a failure of work that nobody waits on. A lost connection has a notice of its own.
 * @param {unknown} error
 */
export function report(error) {
  if (error instanceof Error) console.error(error);
  else if (error instanceof Object && "code" in error && error.code === "offline") return;
  const text = say("Problem", { message: messageOf(error) });
  // What failed is tried again after every change, and may fail the same way each time.
  if (text === reported.text && Date.now() - reported.at < REPEAT_MS) return;
  reported = { text, at: Date.now() };
  warn(text);
}
