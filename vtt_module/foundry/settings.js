// Every player can read a world setting, so the bridge's key is in a client one.

/** @import { Link } from "../ui/net/http.js" */

/** @param {string} key */
const shown = (key) => ({
  name: `TURNLINE.Foundry.Settings.${key}.Name`,
  hint: `TURNLINE.Foundry.Settings.${key}.Hint`,
  config: true,
});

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
  const hidden = { config: false, onChange };
  game.settings.register("turnline", "pairings", { ...hidden, scope: "client", type: Object, default: {} });
  game.settings.register("turnline", "game", { ...hidden, scope: "world", type: String, default: "" });
  game.settings.register("turnline", "sheets", { ...hidden, scope: "world", type: Object, default: {} });
  game.settings.register("turnline", "sheetsByKind", {
    ...hidden,
    scope: "world",
    type: Object,
    default: {},
  });
  // This default and that of maskNames are for worlds set up with release 1.0. A first Save writes others.
  game.settings.register("turnline", "adoption", {
    ...shown("adoption"),
    scope: "world",
    type: String,
    choices: ADOPTION,
    default: "always",
    onChange,
  });
  game.settings.register("turnline", "placement", {
    ...shown("placement"),
    scope: "client",
    type: String,
    choices: { dock: "TURNLINE.Foundry.Dock", window: "TURNLINE.Foundry.Float" },
    default: "dock",
    onChange,
  });
  game.settings.register("turnline", "sound", {
    ...shown("sound"),
    scope: "client",
    type: Boolean,
    default: false,
  });
  const flags = {
    writeHealth: true,
    writeProne: true,
    writeDefeated: true,
    writePosition: true,
    chat: true,
    maskNames: true,
    trackOnly: hasTurnEngine(),
  };
  for (const key of /** @type {(keyof typeof flags)[]} */ (Object.keys(flags))) {
    const flag = {
      scope: /** @type {const} */ ("world"),
      type: Boolean,
      default: flags[key],
      onChange,
    };
    game.settings.register("turnline", key, { ...shown(key), ...flag });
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

/** @param {Link | undefined} link */
export function setPairing(link) {
  const { [game.world.id]: _, ...others } = game.settings.get("turnline", "pairings");
  return game.settings.set("turnline", "pairings", link ? { ...others, [game.world.id]: link } : others);
}
