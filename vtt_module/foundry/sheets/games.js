// The bridge's list of games says where a stat lies on the sheets of the systems that it knows, and how to
// ask those that have rules of their own for a change.

/** @import { BridgeApi, Game } from "../../ui/net/bridge-api.js" */
/**
 * @typedef {object} SystemRules docs/foundry.md describes each key.
 * @property {string} [attribute]
 * @property {{method: string, args?: unknown[]}} [damage]
 * @property {boolean} [trims_healing]
 * @property {string} [temp_first]
 * @property {boolean} [knocks_out]
 * @property {string[]} [restores]
 * @property {object} [restore_options]
 * @property {Record<string, string>} [live_paths]
 * @property {Record<string, string>} [tally]
 * @property {Record<string, string>} [spent]
 * @property {Record<string, string>} [values]
 * @property {Record<string, string>} [readings]
 * @property {string[]} [private]
 * @property {string} [secret_setting]
 * @property {{list: string, raise: string, lower: string}} [condition_items]
 * @property {object} [rolls_initiative]
 */
/** @typedef {Game & {paths: Record<string, string>, system?: SystemRules}} MappedGame Both are for this world's system. */

const HEALTH = ["health", "max_health", "damage", "temp"];

/**
 * A sheet is what it is whichever game orders the turns, so every game learns of its health from any other.
 * @param {BridgeApi} api @returns {Promise<MappedGame[]>}
 */
export async function loadGames(api) {
  const { games } = await api.games();
  const { id } = game.system;
  const known = games.flatMap(({ systems }) => Object.entries(systems[id] ?? {}));
  const health = Object.fromEntries(known.filter(([stat]) => HEALTH.includes(stat)));
  const rules = games.find(({ system_rules }) => id in system_rules)?.system_rules[id];
  return games.map((each) => ({
    ...each,
    paths: { ...health, ...each.systems[id] },
    system: each.system_rules[id] ?? rules,
  }));
}
