// The panel's words come from the files in lang/, through the host's own translation where it has one.

/** @typedef {import("../host.js").Host["words"]} Words */

/** @type {Words} */
let translate = (key) => key;

/** A page has one language, so every panel and socket on it shares one translation. @param {Words} words */
export function useWords(words) {
  translate = words;
}

/** @type {Words} It translates a key that is given without its "TURNLINE." prefix. */
export const t = (key, values) => translate(`TURNLINE.${key}`, values);

/** Each language file names its own language, so this is English wherever the words fell back to it. */
export const language = () => t("LanguageTag");

/** A stat or counter that its game has not labelled goes by its name. @param {string} name */
export const labelOf = (name, /** @type {Record<string, string>} */ labels = {}) =>
  Object.hasOwn(labels, name) ? labels[name] : name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");

/** Writes a time as the reader's language does, in their own country if the browser names one. */
export function dateOf(/** @type {number} */ seconds, /** @type {Intl.DateTimeFormatOptions} */ style) {
  const regional = navigator.languages.find((tag) => tag.startsWith(`${language()}-`));
  return new Date(seconds * 1000).toLocaleString(regional ?? language(), style);
}

/**
 * Gives the key of the plural form that suits `count`, such as KEY_one, if there is such a form.
 * @param {string} key @param {unknown} count @param {(key: string) => boolean} has
 */
export function pluralKey(key, count, has) {
  if (typeof count !== "number") return key;
  const form = `${key}_${new Intl.PluralRules(language()).select(count)}`;
  return has(form) ? form : key;
}

/**
 * Makes a host's `words`, for a host with no translation of its own.
 * @param {object[]} files These are parsed language files, which are searched in turn.
 * @returns {Words}
 */
export function wordsFrom(...files) {
  const find = (/** @type {string} */ key) =>
    files
      .map((file) => key.split(".").reduce((/** @type {any} */ within, part) => within?.[part], file))
      .find(Boolean);
  return (key, values = {}) => {
    const text = find(pluralKey(key, values.count, (form) => Boolean(find(form))));
    if (typeof text !== "string") return key;
    return text.replace(/\{(\w+)\}/g, (blank, name) => String(values[name] ?? blank));
  };
}
