// Foundry loads this file, which only registers things. tab.js builds the rest once the world is ready.

import { useWords } from "../ui/core/words.js";
import { migrateSettings } from "./migration.js";
import { registerSettings } from "./settings.js";
import { combatOf, hasOurClass } from "./sync/combats.js";
import { isHidden } from "./sync/secrecy.js";
import { concealCombatants, steerCombats } from "./sync/tracker.js";
import { Tab } from "./tab.js";
import { report, say, warn, words } from "./ui/notices.js";

/** @type {Tab | undefined} */
let tab;

/** @param {string} name */
const press = (name) => tab?.press(combatOf(tab.panelHost.encounter ?? ""), name);

/** Each key is held with Shift, which leaves Foundry's own keys alone. Carousel trackers have N and M. */
const KEYS = {
  toggle: { key: "KeyL", run: () => tab?.panelHost.toggle() },
  move: { key: "KeyK", run: () => tab?.panelHost.move() },
  next: { key: "KeyJ", run: () => press("next") },
  undo: { key: "KeyB", run: () => press("undo") },
};

/** Foundry opens a settings menu by rendering a new application of this type. */
class SetupMenu extends foundry.applications.api.ApplicationV2 {
  /** @override */
  async render() {
    await tab?.setup.open();
    return this;
  }
}

Hooks.once("init", () => {
  useWords(words);
  registerSettings(() => tab?.settingsChanged());
  game.settings.registerMenu("turnline", "setup", {
    name: "TURNLINE.Foundry.Setup.Title",
    label: "TURNLINE.Foundry.Setup.Open",
    hint: "TURNLINE.Foundry.Setup.Hint",
    icon: "fa-solid fa-timeline",
    type: SetupMenu,
    restricted: true,
  });
  for (const [action, { key, run }] of Object.entries(KEYS)) {
    game.keybindings.register("turnline", action, {
      name: `TURNLINE.Foundry.Keys.${action}`,
      editable: [{ key, modifiers: [foundry.helpers.interaction.KeyboardManager.MODIFIER_KEYS.SHIFT] }],
      onDown: () => {
        run();
        return true;
      },
    });
  }
  /** @type {import("./sync/tracker.js").Controls} */
  const controls = {
    press: (combat, name) => tab?.press(combat, name),
    mayBegin: async (combat) => (await tab?.mayBegin(combat)) ?? true,
    conceals: (combatant) => tab?.conceals(combatant) ?? isHidden(combatant),
  };
  steerCombats(controls);
  concealCombatants(controls);
});

Hooks.on("getSceneControlButtons", (controls) => {
  const { tools } = controls.tokens;
  tools.turnline = {
    name: "turnline",
    title: "TURNLINE.Foundry.Title",
    icon: "fa-solid fa-timeline",
    order: Object.keys(tools).length,
    button: true,
    onChange: () => tab?.panelHost.toggle(),
  };
});

Hooks.once("ready", () => {
  migrateSettings().catch(report);
  tab = new Tab();
  game.modules.get("turnline").api = tab.api;
  const replaced = !hasOurClass(CONFIG.Combat.documentClass.prototype);
  if (replaced && game.user.isGM && !game.settings.get("turnline", "trackOnly"))
    warn(say("Tracker.Replaced"));
});
