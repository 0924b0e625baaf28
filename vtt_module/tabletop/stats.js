// This module decides which of a tabletop's fields stands for a game's stat, and reads its value.

/** @import { Field } from "../ui/net/protocol.js" */

const DICE = /^([1-9]\d?)?d[1-9]\d{0,2}([+-]\d{1,3})?$/;
/** Character sheets use these words for a stat's own number, as against its modifier or its maximum. */
const FILLERS = ["value", "current", "total", "score", "rank", "die"];

/** @param {string} name */
const wordsOf = (name) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[\s_-]+/)
    .filter(Boolean);

/** "Hit points" and "hitpoints" have the same spelling. @param {string} name */
const spelling = (name) => wordsOf(name).join("");

/** "max_health", "healthMax" and "health max value" have the same meaning. @param {string} name */
function meaning(name) {
  const words = wordsOf(name);
  const essential = words.filter((word) => !FILLERS.includes(word));
  return (essential.length ? essential : words.slice(0, 1)).sort().join("");
}

/** @param {string} name */
const readings = (name) => [`spelled ${spelling(name)}`, `meaning ${meaning(name)}`];

/** A filler alone names nothing: a sheet's `init.total` is no called total. @param {Field} stat */
const namesOf = (stat) =>
  [stat.name, stat.label, ...(stat.aka ?? [])].filter((name) => !FILLERS.includes(name));

/** @param {Field} stat @param {string} name @param {(name: string) => string} reduce */
const agrees = (stat, name, reduce) => namesOf(stat).some((known) => reduce(known) === reduce(name));

/**
 * Finds the first entry that is spelled like one of the stat's names, or else the first that means the same.
 * @template {{name: string}} Entry
 * @param {Field} stat @param {Entry[]} entries
 */
export function findStat(stat, entries) {
  return (
    entries.find(({ name }) => agrees(stat, name, spelling)) ??
    entries.find(({ name }) => agrees(stat, name, meaning))
  );
}

/**
 * Gives a function that lists the dotted paths whose last keys name a stat, the shortest first.
 * @param {string[]} paths
 */
export function pathFinder(paths) {
  const known = paths
    .toSorted((a, b) => a.length - b.length)
    .map((path) => {
      const endings = [1, 2, 3].map((count) => path.split(".").slice(-count).join(" "));
      return { path, readings: endings.flatMap(readings) };
    });
  return (/** @type {Field} */ stat) => {
    const wanted = new Set(namesOf(stat).flatMap(readings));
    return known.filter((each) => each.readings.some((one) => wanted.has(one))).map(({ path }) => path);
  };
}

/**
 * Converts a value to the stat's kind, and gives undefined if it does not fit.
 * @param {Field} stat @param {unknown} value
 */
export function asStat(stat, value) {
  if (stat.kind === "flag") return typeof value === "boolean" ? value : undefined;
  if (typeof value !== "number" && typeof value !== "string") return undefined;
  const text = String(value).trim();
  if (stat.kind === "dice") {
    const dice = text.replaceAll(" ", "").toLowerCase().replace(/^\d+$/, "d$&");
    return DICE.test(dice) ? dice : undefined;
  }
  if (stat.kind === "choice") return stat.choices?.find((choice) => choice.value === text)?.value;
  if (stat.kind !== "number") return text || undefined;
  const number = text ? Math.floor(Number(text)) : Number.NaN;
  return Number.isSafeInteger(number) ? number : undefined;
}
