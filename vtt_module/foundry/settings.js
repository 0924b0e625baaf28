// Every player can read a world setting, so the bridge's key is in a client one.

/** @import { Link } from "../ui/net/http.js" */

export const ADOPTION = {
  always: "TURNLINE.Foundry.Choice.Always",
  ask: "TURNLINE.Foundry.Choice.Ask",
  never: "TURNLINE.Foundry.Choice.Never",
};

/** The module's manifest lists the systems and modules that are known to run turns by themselves. */
function hasTurnEngine() {
  const known = foundry.utils.getProperty(game.modules.get("turnline"), "flags.turnline.turnEngines");
  return /** @type {string[]} */ (known).some((id) => id === game.system.id || game.modules.get(id)?.active);
}

/** @param {() => void} onChange It is called after any setting changes. */
export function registerSettings(onChange) {
  const placements = { dock: "TURNLINE.Foundry.Dock", window: "TURNLINE.Foundry.Float" };
  const settings = {
    pairings: { default: {}, config: false, scope: "client" },
    format: { default: 0, config: false },
    game: { default: "", config: false },
    fields: { default: {}, config: false },
    adoption: { default: "ask", choices: ADOPTION },
    placement: { default: "dock", choices: placements, scope: "client" },
    sound: { default: false, scope: "client" },
    writeHealth: { default: true },
    writeConditions: { default: true },
    writeDefeated: { default: true },
    writePosition: { default: true },
    chat: { default: true },
    // Tokens hide their names unless told otherwise, so masking would make a stranger of every stock NPC.
    maskNames: { default: false },
    trackOnly: { default: hasTurnEngine() },
  };
  for (const [key, own] of Object.entries(settings)) {
    const words = `TURNLINE.Foundry.Settings.${key}`;
    const usual = { name: `${words}.Name`, hint: `${words}.Hint`, scope: "world", config: true, onChange };
    const setting = { ...usual, type: own.default.constructor, ...own };
    game.settings.register("turnline", /** @type {never} */ (key), /** @type {never} */ (setting));
  }
}

/**
 * Gives this browser's link to the bridge. Client settings are shared by every world and user on the same
 * address, so it is kept under the world's id and only ever used by a GM.
 * @returns {Link | undefined}
 */
export function pairing() {
  return game.user.isGM ? game.settings.get("turnline", "pairings")[game.world.id] : undefined;
}

/** Finds another world that has this link, and so would share its party. @param {Link} link */
export function worldPairedWith({ key }) {
  /** @type {Record<string, Link>} */
  const pairings = game.settings.get("turnline", "pairings");
  return Object.keys(pairings).find((id) => id !== game.world.id && pairings[id].key === key);
}

/** @param {Link | undefined} link */
export function setPairing(link) {
  const { [game.world.id]: _, ...others } = game.settings.get("turnline", "pairings");
  return game.settings.set("turnline", "pairings", link ? { ...others, [game.world.id]: link } : others);
}
