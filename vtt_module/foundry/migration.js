// This module brings a world's stored settings up to the present format, once. It never overwrites or
// deletes a stored value, so a migration that is cut short is simply finished at the next load.

import { hasField, kindOf, overlay, playable } from "./sheets/sheets.js";

/** @import { Paths, Picks } from "./sheets/sheets.js" */

const FORMAT = 3;
/** Nothing but this module reads these settings, which are given with their defaults. */
const FORMER = { sheets: {}, sheetsByKind: {}, writeProne: true };

/** The keys below are not among the typed ones. @returns {any} */
const settings = () => game.settings;
/** @param {string} key */
const read = (key) => settings().get("turnline", key);
/** @param {string} key */
const isStored = (key) => Boolean(settings().storage.get("world").getSetting(`turnline.${key}`));

/** Every tab calls this before it reads a setting. The values hold in the tab as soon as the call returns. */
export async function migrateSettings() {
  if (read("format") >= FORMAT) return;
  for (const [key, value] of Object.entries(FORMER)) {
    settings().register("turnline", key, { scope: "world", type: value.constructor, default: value });
  }
  const values = Object.entries(migratedValues());
  // A player cannot store settings and may load before any GM, so the values first stand in as defaults.
  for (const [key, value] of values) {
    settings().register("turnline", key, { ...settings().settings.get(`turnline.${key}`), default: value });
  }
  if (!game.user.isActiveGM) return;
  for (const [key, value] of values) if (!isStored(key)) await settings().set("turnline", key, value);
  await settings().set("turnline", "format", FORMAT);
}

function migratedValues() {
  const fields = structuredClone(read("sheetsByKind"));
  for (const [id, shared] of Object.entries(read("sheets"))) fields[id] = giveToKinds(shared, fields[id]);
  const formerDefaults = read("game") ? { adoption: "always", maskNames: true } : {};
  return { ...formerDefaults, fields, writeConditions: read("writeProne") };
}

/** Turns the fields that served all actors into picks for each kind. @param {Paths} shared @param {Picks} picks */
function giveToKinds(shared, picks = {}) {
  const result = { ...picks };
  for (const [kind, actors] of Map.groupBy(playable(), kindOf)) {
    const fitting = Object.entries(shared).filter(([stat, path]) => {
      const fits = (/** @type {Actor.Implementation} */ actor) => !path || hasField(actor, path);
      // A field that is still some kind's pick already serves those actors that have it.
      const isPicked = Object.values(picks).some((paths) => paths[stat] === path);
      return isPicked ? actors.every(fits) : actors.some(fits);
    });
    result[kind] = overlay(Object.fromEntries(fitting), picks[kind] ?? {});
  }
  return result;
}
