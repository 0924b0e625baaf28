// PlanarAlly gives a mod no translations, so it loads the language files itself.

import { t, useWords, wordsFrom } from "../ui/core/words.js";

const FOLDERS = ["", "tabletop/", "planarally/"];

/**
 * Translates a key under TURNLINE.PlanarAlly.
 * @param {string} key @param {Record<string, string | number>} [values]
 */
export const say = (key, values) => t(`PlanarAlly.${key}`, values);

/** PlanarAlly keeps its user's language in the browser. A language without files has English alone. */
export async function loadWords() {
  const chosen = localStorage.getItem("locale")?.toLowerCase().split(/[-_]/)[0] ?? "en";
  const names = [...new Set([chosen, "en"])].flatMap((code) =>
    FOLDERS.map((folder) => `${folder}${code}.json`),
  );
  const read = async (/** @type {string} */ name) =>
    (await fetch(new URL(`../lang/${name}`, import.meta.url))).json().catch(() => ({}));
  const words = wordsFrom(...(await Promise.all(names.map(read))));
  useWords(words);
  return words;
}
