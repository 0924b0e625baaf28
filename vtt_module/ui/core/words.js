// The panel's words come from lang/en.json, through the host's own translation where it has one.

/** @typedef {import("../host.js").Host["words"]} Words */

/** @type {Words} */
let translate = (key) => key;

/** A page has one language, so every panel and socket on it shares one translation. @param {Words} words */
export function useWords(words) {
  translate = words;
}

/** @type {Words} It translates a key that is given without its "TURNLINE." prefix. */
export const t = (key, values) => translate(`TURNLINE.${key}`, values);

/**
 * Makes a host's `words`, for a host with no translation of its own.
 * @param {object[]} languages These are parsed language files, which are searched in turn.
 * @returns {Words}
 */
export function wordsFrom(...languages) {
  return (key, values = {}) => {
    const text = languages
      .map((language) => key.split(".").reduce((/** @type {any} */ within, part) => within?.[part], language))
      .find(Boolean);
    if (typeof text !== "string") return key;
    return text.replace(/\{(\w+)\}/g, (blank, name) => String(values[name] ?? blank));
  };
}
