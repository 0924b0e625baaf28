// This module models settings and translations.

import { expandObject, getProperty, merge, strict } from "./basics.js";
import { children } from "./documents.js";
import { Setting } from "./world.js";

function registered(namespace, key) {
  const setting = settings.settings.get(`${namespace}.${key}`);
  if (!setting) throw new Error(`"${namespace}.${key}" is not a registered game setting`);
  return setting;
}

const stored = (id) => children("Setting").find((setting) => setting.key === id);

export const settings = strict("game.settings", {
  settings: new Map(),
  menus: new Map(),
  storage: new Map([["world", strict("WorldSettings", { getSetting: stored })]]),
  register(namespace, key, config) {
    settings.settings.set(`${namespace}.${key}`, { ...config, id: `${namespace}.${key}` });
  },
  registerMenu(namespace, key, config) {
    settings.menus.set(`${namespace}.${key}`, config);
  },
  get(namespace, key) {
    const { id, scope, default: fallback } = registered(namespace, key);
    const json = scope === "client" ? localStorage.getItem(id) : stored(id)?.value;
    return json ? JSON.parse(json) : structuredClone(fallback);
  },
  async set(namespace, key, value) {
    const { id, scope, onChange } = registered(namespace, key);
    const json = JSON.stringify(value);
    if (scope === "client") {
      localStorage.setItem(id, json);
      onChange?.(value);
    } else await (stored(id)?.update({ value: json }) ?? Setting.create({ key: id, value: json }));
    return value;
  },
});

export const i18n = strict("game.i18n", {
  lang: new URLSearchParams(location.search).get("lang") ?? "en",
  translations: {},
  _fallback: {},
  has: (key, fallback = true) =>
    [i18n.translations, fallback ? i18n._fallback : {}].some(
      (all) => typeof getProperty(all, key) === "string",
    ),
  localize(key) {
    if (i18n.has(key)) return getProperty(i18n.translations, key) ?? getProperty(i18n._fallback, key);
    // Foundry would show the bare key, which nobody should ever read.
    if (/^turnline\./i.test(key)) reportError(new Error(`No translation for ${key}`));
    return key;
  },
  format: (key, data = {}) => i18n.localize(key).replace(/{([^}]+)}/g, (_, name) => data[name]),
});

export async function loadLanguage(lang, url) {
  if (lang !== i18n.lang && lang !== "en") return;
  merge(
    lang === i18n.lang ? i18n.translations : i18n._fallback,
    expandObject(await (await fetch(url)).json()),
  );
}
