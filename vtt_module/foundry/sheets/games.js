// The bridge's list of games says where a stat lies on the sheets of the systems that it knows.

/** @import { BridgeApi, Game } from "../../ui/net/bridge-api.js" */
/** @typedef {Game & {paths: Record<string, string>}} MappedGame The paths are those of this world's system. */

const HEALTH = ["health", "max_health", "damage", "temp"];

/**
 * Health lies where it does whichever game orders the turns, so every game learns it from any other.
 * @param {BridgeApi} api @returns {Promise<MappedGame[]>}
 */
export async function loadGames(api) {
  const { games } = await api.games();
  const known = games.flatMap(({ systems }) => Object.entries(systems[game.system.id] ?? {}));
  const health = Object.fromEntries(known.filter(([stat]) => HEALTH.includes(stat)));
  return games.map((each) => ({ ...each, paths: { ...health, ...each.systems[game.system.id] } }));
}
