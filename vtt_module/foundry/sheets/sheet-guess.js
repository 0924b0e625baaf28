// This module guesses which field of a character sheet holds each stat. It knows nothing of Foundry's API.

import { asStat, pathFinder } from "../../tabletop/stats.js";

/** @import { Field } from "../../ui/net/protocol.js" */
/**
 * @typedef {object} Sheet Both maps hold plain values by their dotted paths.
 * @property {Map<string, unknown>} shown These values are what the system has worked out.
 * @property {Map<string, unknown>} stored Only these values can be written.
 */

/** Results are written to these stats' fields. */
export const WRITTEN = ["health", "damage", "temp"];

/** Systems whose sheets the GM builds keep the GM's fields here, beside stock ones of the same name. */
const OWN_FIELD = /^system\.(props|attributes)\./;
/** Custom System Builder stores a bar as a formula, which most often just names a field. */
const FORMULA = /^\$\{\s*(\w+)\s*\}\$$/;

/** @param {unknown} value */
export const isNumeric = (value) =>
  typeof value === "number" || (typeof value === "string" && /^\s*-?\d+(\.\d+)?\s*$/.test(value));

/** Gives the stored field behind a path, or "". @param {Sheet} sheet @param {string} path */
function storedPath({ stored }, path) {
  const named = FORMULA.exec(String(stored.get(path)))?.[1];
  const behind = named ? `system.props.${named}` : path;
  return isNumeric(stored.get(behind)) ? behind : "";
}

/** @param {string} path @param {string} key */
const sibling = (path, key) => path.replace(/[^.]+$/, key);

/** Lists the fields that may be mapped to a stat. @param {Sheet} sheet @param {Field} stat */
export function usablePaths({ shown, stored }, stat) {
  // Temporary points are stored as null while there are none.
  const writable = (/** @type {string} */ path) =>
    isNumeric(stored.get(path)) || (stat.name === "temp" && stored.get(path) === null);
  const fits = (/** @type {string} */ path) => asStat(stat, shown.get(path)) !== undefined;
  return [...shown.keys()].filter(WRITTEN.includes(stat.name) ? writable : fits);
}

/**
 * Completes a mapping. What is given stays, and a stat that has no likely field gets "".
 * @param {Sheet} sheet @param {Field[]} stats @param {Record<string, string>} given
 */
export function guessPaths(sheet, stats, given) {
  const find = pathFinder([...sheet.shown.keys()]);
  const paths = { ...given };
  /** @param {string} name @param {(path: string) => string | false} [resolve] @param {string} [first] */
  const guess = (name, resolve = (path) => path, first = "") => {
    const stat = stats.find((each) => each.name === name);
    if (!stat || name in paths) return;
    const named = find(stat).flatMap((path) => resolve(path) || []);
    const usable = new Set(named.length || first ? usablePaths(sheet, stat) : []);
    const ranked = [first, ...named.filter((path) => OWN_FIELD.test(path)), ...named];
    paths[name] = ranked.find((path) => usable.has(path)) ?? "";
  };
  const stored = (/** @type {string} */ path) => storedPath(sheet, path);
  guess("health", (path) => !paths.damage && stored(path));
  // A field that is called just "damage" is as likely to be a weapon's.
  guess("damage", (path) => !("health" in given) && !paths.health && /taken/i.test(path) && stored(path));
  const pool = paths.health || paths.damage || "";
  const beside = (/** @type {string} */ key) => (pool.endsWith(".value") ? sibling(pool, key) : "");
  // The maximum of some other pool, such as a stock one that the GM does not use, is not this one's.
  const isOurs = (/** @type {string} */ path) =>
    !pool || !path.endsWith(".max") || stored(sibling(path, "value")) === pool;
  guess("max_health", (path) => isOurs(path) && path, beside("max"));
  guess("temp", (path) => Boolean(pool) && path, beside("temp"));
  for (const { name } of stats) guess(name);
  return paths;
}
