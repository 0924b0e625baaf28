// PlanarAlly gives a mod no translations, so it loads the language files itself.

import { t, useWords, wordsFrom } from "../ui/core/words.js";

const FILES = ["en.json", "tabletop/en.json", "planarally/en.json"];

/**
 * Translates a key under TURNLINE.PlanarAlly.
 * @param {string} key @param {Record<string, string | number>} [values]
 */
export const say = (key, values) => t(`PlanarAlly.${key}`, values);

export async function loadWords() {
  const read = async (/** @type {string} */ name) =>
    (await fetch(new URL(`../lang/${name}`, import.meta.url))).json();
  const words = wordsFrom(...(await Promise.all(FILES.map(read))));
  useWords(words);
  return words;
}
