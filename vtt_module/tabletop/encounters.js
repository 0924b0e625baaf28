// An encounter's `source` says which fight or map of a tabletop it belongs to. Each host chooses its form.

/** @import { BridgeApi, EncounterSummary } from "../ui/net/bridge-api.js" */

const NAME_LENGTH = 120;

/**
 * Finds the preferred encounter if it has this source, and otherwise the newest one that has.
 * @param {EncounterSummary[]} listed @param {string} source @param {string | null} [preferred]
 * @returns {EncounterSummary | undefined}
 */
export function findBySource(listed, source, preferred) {
  const matching = listed.filter((entry) => entry.source === source);
  return matching.find(({ id }) => id === preferred) ?? matching[0];
}

/**
 * Creates an empty encounter, which the tabletop's tokens will fill. Its PCs are the table's characters.
 * @param {BridgeApi} api @param {{name: string, ruleset: string, source: string}} encounter
 */
export async function createForSource(api, encounter) {
  const { games } = await api.games();
  const preset = games.find(({ id }) => id === encounter.ruleset)?.suggested_preset;
  return api.createEncounter({ ...encounter, preset, party: true, combatants: [] });
}

/** Turns a tabletop's name for a map into one that the bridge accepts. @param {string} name */
export function plainName(name) {
  return [...name.replace(/[\p{Cc}\p{Cs}]+/gu, " ").trim()].slice(0, NAME_LENGTH).join("");
}
