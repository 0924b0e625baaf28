// This module reads a game's stats from whatever character sheet the world's system has, and writes health
// back to it.

import { asStat } from "../../tabletop/stats.js";
import { say } from "../ui/notices.js";
import { guessPaths, isNumeric } from "./sheet-guess.js";

/** @import { Field } from "../../ui/net/protocol.js" */
/** @import { MappedGame } from "./games.js" */
/** @import { Sheet } from "./sheet-guess.js" */
/** @typedef {Actor.Implementation} Owner */
/** @typedef {Record<string, string>} Paths Each stat has the path of its field, or "" for none. */
/** @typedef {Record<string, Paths>} Picks The GM picks paths for each kind of actor. */

const DEPTH = 5;

/** @type {WeakMap<Owner, {key: string, paths: Paths}>} A guess walks the whole sheet, so it is kept. */
const guessed = new WeakMap();

/** @param {Owner} actor */
export const forgetGuess = (actor) => void guessed.delete(actor);

/** @param {object} object @param {string} path @returns {unknown} */
export const at = (object, path) => (path ? foundry.utils.getProperty(object, path) : undefined);

/** @param {Owner} actor @param {string} path */
export const hasField = (actor, path) => at(actor, path) !== undefined;

/** A sheet builder's templates are actors too, of types that begin with an underscore. */
export const playable = () => game.actors.filter(({ type }) => !type.startsWith("_"));

/** Actors of one kind share a mapping. A sheet builder's templates are kinds too. @param {Owner} actor */
export function kindOf(actor) {
  const template = at(actor, "system.template");
  return template && typeof template === "string" ? `${actor.type}/${template}` : actor.type;
}

/** Lists a game's stats, and the two other ways in which a sheet holds health. @param {MappedGame} rules */
export function statsOf({ stats }) {
  /** @type {Field[]} */
  const more = [
    { name: "damage", kind: "number", label: say("Sheets.Damage") },
    { name: "temp", kind: "number", label: say("Sheets.Temp"), aka: ["temp hp", "temp health"] },
  ];
  return [...stats, ...more.filter(({ name }) => !stats.some((stat) => stat.name === name))];
}

/**
 * Gives the field for each stat, or "". The GM's pick for this kind of actor comes first, then their pick for
 * another kind if this sheet has the field, then the game's path for this system, and last a guess.
 * @param {Owner} actor @param {MappedGame} rules @param {Picks} [picks]
 */
export function pathsOf(actor, rules, picks = game.settings.get("turnline", "fields")[rules.id] ?? {}) {
  const { [kindOf(actor)]: own = {}, ...others } = picks;
  const onSheet = (/** @type {Paths} */ paths) =>
    Object.fromEntries(Object.entries(paths).filter(([, path]) => hasField(actor, path)));
  // A flag of a likely name may well mean something else, so one that the game has a path for is not guessed.
  const flags = rules.stats.filter(({ name, kind }) => kind === "flag" && name in rules.paths);
  const unguessed = Object.fromEntries(flags.map(({ name }) => [name, ""]));
  const games = { ...unguessed, ...onSheet(rules.paths), ...onSheet(rules.system?.live_paths ?? {}) };
  const fallbacks = [games, ...Object.values(others).reverse().map(onSheet)];
  const given = [...fallbacks, own].reduce(overlay);
  const key = JSON.stringify([rules.id, given]);
  const known = guessed.get(actor);
  if (known?.key === key) return known.paths;
  const paths = guessPaths(sheetOf(actor), statsOf(rules), given);
  guessed.set(actor, { key, paths });
  return paths;
}

/** Another field for health or damage brings its own maximum. @param {Paths} under @param {Paths} over */
export function overlay(under, over) {
  const pool = over.health || over.damage;
  const setsPool = "health" in over || Boolean(pool);
  if (!setsPool || pool === (under.health || under.damage)) return { ...under, ...over };
  const { health: _health, damage: _damage, max_health: _max, temp: _temp, ...rest } = under;
  return { ...rest, ...over };
}

/**
 * A value of the wrong kind is left out, so that the bridge asks for it.
 * @param {Owner} actor @param {MappedGame} rules
 */
export function readSheet(actor, rules) {
  const paths = pathsOf(actor, rules);
  const values = statsOf(rules).map((stat) => [stat.name, readStat(stat, at(actor, paths[stat.name]))]);
  const { damage, temp, ...stats } = Object.fromEntries(values.filter(([, value]) => value !== undefined));
  if (!paths.health && damage !== undefined && "max_health" in stats)
    stats.health = stats.max_health - damage;
  return { stats, temp: paths.temp ? Math.max(temp ?? 0, 0) : undefined };
}

/** A tick box that stands for a number, such as a second turn, gives its most or its least. @param {Field} stat @param {unknown} value */
function readStat(stat, value) {
  if (stat.kind !== "number" || typeof value !== "boolean") return asStat(stat, value);
  return (value ? stat.max : stat.min) ?? undefined;
}

/**
 * Says whether the system's own rules hold for an actor's health. They do not for another field that the GM
 * has picked.
 * @param {Owner} actor @param {MappedGame} rules
 */
export function hasOwnRules(actor, rules) {
  const { health, damage } = pathsOf(actor, rules);
  const pool = health || damage;
  return Boolean(rules.system && pool && pool === (rules.paths.health ?? rules.paths.damage));
}

/** Reads the numbers at these paths, where the sheet has them. @param {Owner} actor @param {Paths} [paths] */
export function readCounts(actor, paths = {}) {
  const found = Object.entries(paths).map(([name, path]) => [name, at(actor, path)]);
  return Object.fromEntries(found.filter(([, count]) => Number.isInteger(count) && Number(count) >= 0));
}

/**
 * Writes a number and reads it back. Rejects with a Failure if the field is computed or the write did not take.
 * @param {Owner} actor @param {MappedGame} rules @param {"health" | "temp"} stat @param {number} value
 */
export async function writeSheet(actor, rules, stat, value) {
  const paths = pathsOf(actor, rules);
  const path = paths[stat] || paths.damage;
  const wanted = paths[stat] ? value : readSheet(actor, rules).stats.max_health - value;
  const failure = (/** @type {string} */ key) => ({
    code: "invalid",
    message: say(key, {
      name: actor.token?.name ?? actor.name,
      path,
      wanted,
      found: String(at(actor, path)),
    }),
  });
  const stored = at(actor._source, path);
  if (!isNumeric(stored) && !(stat === "temp" && stored === null)) throw failure("Sheets.Computed");
  await actor.update(
    { [path]: typeof stored === "string" ? String(wanted) : wanted },
    { ...rules.system?.restore_options },
  );
  if (Number(at(actor, path)) !== wanted) throw failure("Sheets.NotTaken");
}

/** @param {Owner} actor @returns {Sheet} */
export const sheetOf = (actor) => ({ shown: valuesOf(actor.system), stored: valuesOf(actor._source.system) });

/** @param {unknown} system */
function valuesOf(system) {
  /** @type {Map<string, unknown>} */
  const found = new Map();
  const visit = (/** @type {unknown} */ value, /** @type {string[]} */ path) => {
    if (!(value instanceof Object)) found.set(path.join("."), value);
    else if (path.length <= DEPTH && !Array.isArray(value) && !("documentName" in value)) {
      for (const [key, inner] of Object.entries(value)) visit(inner, [...path, key]);
    }
  };
  visit(system, ["system"]);
  return found;
}
