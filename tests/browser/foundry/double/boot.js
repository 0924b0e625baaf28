// This script starts a tab of the double as the user that the address names, and then starts the module.
// `window.double` is for the tests; the module sees only Foundry's own globals.

import { ApplicationV2, DialogV2, drawSceneControls, notices, notifications } from "./applications.js";
import { Collection, element, Hooks, strict, utils, world } from "./basics.js";
import { canvas, PIXI, pans } from "./canvas.js";
import { Combat, Combatant, SystemCombat, turnEvents } from "./combat.js";
import { children, fromUuidSync, load, receive } from "./documents.js";
import { coreActions, keybindings, keyboard } from "./keyboard.js";
import { connect, disconnect, socket } from "./link.js";
import { NEIGHBOURS } from "./neighbours.js";
import { i18n, loadLanguage, settings } from "./services.js";
import { drawChat, tracker } from "./sidebar.js";
import { SYSTEMS } from "./systems.js";
import {
  ActiveEffect,
  Actor,
  ChatMessage,
  loadedDice,
  openedSheets,
  Roll,
  Scene,
  Setting,
  TokenDocument,
  User,
  undos,
} from "./world.js";

const query = new URLSearchParams(location.search);
const userId = query.get("user");
const root = "/modules/turnline/";

const game = strict("game", {
  ready: false,
  socket,
  settings,
  keybindings,
  keyboard,
  i18n,
  dice3d: undefined,
  clipboard: strict("game.clipboard", {
    copyPlainText: async (text) => Object.assign(double, { copied: text }),
  }),
  modules: new Collection(),
  time: strict("game.time", {
    worldTime: 0,
    advance: (delta) => fromUuidSync("Setting.time").update({ value: game.time.worldTime + delta }),
  }),
  get world() {
    return strict("game.world", { id: world.id, title: "The Mill" });
  },
  get system() {
    return strict("game.system", { id: world.packages[0], version: "1.0" });
  },
  get version() {
    return `${world.generation}.350`;
  },
  get release() {
    return strict("game.release", { generation: world.generation });
  },
  get user() {
    return fromUuidSync(`User.${userId}`);
  },
  get users() {
    const users = children("User");
    const present = users.filter((user) => user.active && user.isGM);
    users.activeGM = present.sort((a, b) => b.role - a.role || (a.id > b.id ? 1 : -1))[0] ?? null;
    return users;
  },
  get actors() {
    return children("Actor");
  },
  get scenes() {
    return children("Scene");
  },
  get combats() {
    return children("Combat");
  },
  get messages() {
    return children("ChatMessage");
  },
  get combat() {
    return tracker.viewed;
  },
});

/** Status effects are an array in v13. In v14 they are keyed by id, and array methods still work. */
function statusEffects() {
  const names = { dead: "Dead", stun: "Stunned", poison: "Poisoned", fly: "Flying", prone: "Prone" };
  if (!world.switches.systemKeepsProne) delete names.prone;
  const effects = Object.entries(names).map(([id, name]) => ({ id, name }));
  if (world.generation < 14) return effects;
  const keyed = Object.fromEntries(effects.map((effect) => [effect.id, effect]));
  return new Proxy(keyed, { get: (_, key) => keyed[key] ?? effects[key]?.bind?.(effects) });
}

function exposeGlobals() {
  const types = [
    ActiveEffect,
    Actor,
    ChatMessage,
    SystemCombat,
    Combatant,
    Scene,
    Setting,
    TokenDocument,
    User,
  ];
  const CONFIG = strict("CONFIG", {
    ...Object.fromEntries(types.map((documentClass) => [documentClass.documentName, { documentClass }])),
    specialStatusEffects: { DEFEATED: "dead" },
    statusEffects: statusEffects(),
  });
  const CONST = strict("CONST", {
    TOKEN_DISPOSITIONS: { SECRET: -2, HOSTILE: -1, NEUTRAL: 0, FRIENDLY: 1 },
    TOKEN_DISPLAY_MODES: { NONE: 0, CONTROL: 10, OWNER_HOVER: 20, HOVER: 30, OWNER: 40, ALWAYS: 50 },
  });
  const foundry = strict("foundry", {
    applications: strict("applications", { api: strict("api", { ApplicationV2, DialogV2 }) }),
    helpers: { interaction: { KeyboardManager: { MODIFIER_KEYS: { SHIFT: "Shift" } } } },
    utils: strict("foundry.utils", { ...utils, fromUuidSync }),
  });
  const ui = strict("ui", { notifications, combat: tracker });
  Object.assign(window, { Actor, ChatMessage, Combat, PIXI, Roll, Scene, TokenDocument });
  Object.assign(window, { CONFIG, CONST, Hooks, canvas, foundry, game, ui });
  if (world.generation < 14) window.getProperty = utils.getProperty;
  if (!world.switches.pageIsSecure) {
    delete Crypto.prototype.randomUUID;
    delete Navigator.prototype.locks;
  }
  if (!world.switches.hasUiTop) document.getElementById("ui-top").removeAttribute("id");
  if (world.switches.diceAnimate) {
    game.dice3d = { showForRoll: async () => true, waitFor3DAnimationByMessageID: async () => true };
  }
}

async function loadModule() {
  const manifest = await (await fetch(`${root}module.json`)).json();
  game.modules.set(manifest.id, { ...manifest, active: true });
  const imports = manifest.styles.map(
    ({ src, layer }) => `@import "${root}${src}" layer(${layer ?? "modules"});`,
  );
  await new Promise((onload, onerror) =>
    document.head.append(element("style", { onload, onerror }, imports.join("\n"))),
  );
  for (const script of manifest.esmodules) await import(root + script);
  return manifest;
}

function redraw() {
  game.time.worldTime = fromUuidSync("Setting.time").value;
  canvas._refresh();
  tracker.render();
  drawChat();
}

let snapshot;
let backlog = [];

/** Documents exist only after `init`, so what arrives before then waits. */
const later = (handle) => (message) => (backlog ? backlog.push(() => handle(message)) : handle(message));

function loadWorld() {
  for (const [uuid, data] of Object.entries(snapshot.documents)) load(uuid, data);
  for (const user of game.users) user.active = snapshot.active.includes(user.id);
  for (const combat of game.combats) {
    combat.setupTurns();
    combat._record();
    combat._updateTurnMarkers();
  }
}

const listeners = {
  world(message) {
    snapshot = message;
    Object.assign(world, message.world);
    world.laterTab ??= message.active.filter((id) => id === userId).length > 1;
    if (game.ready) {
      loadWorld();
      redraw();
    }
  },
  activity: later(({ user, active }) => {
    const other = game.users.get(user);
    if (other.active === active || other.isSelf) return;
    other.active = active;
    Hooks.callAll("userConnected", other, active);
  }),
  write: later((message) => {
    fromUuidSync("Setting.time")._source.value = message.time;
    const documents = receive(message);
    redraw();
    return documents;
  }),
};

await connect(userId, listeners);
exposeGlobals();
for (const id of world.packages.slice(1)) game.modules.set(id, { id, version: "1.0", active: true });
for (const id of world.packages) (NEIGHBOURS[id] ?? SYSTEMS[id])?.();
const manifest = await loadModule();
Hooks.callAll("init");
world.initialized = true;
for (const { lang, path } of manifest.languages) await loadLanguage(lang, root + path);
Hooks.callAll("i18nInit");
loadWorld();
for (const handle of backlog) handle();
backlog = null;
Hooks.callAll("setup");
if (!query.has("no-canvas")) canvas._draw(game.scenes.find((scene) => scene.active));
drawSceneControls();
redraw();
game.ready = true;
Hooks.callAll("ready");

const reconnect = () => connect(userId, listeners);
window.double = {
  coreActions,
  disconnect,
  loadedDice,
  notices,
  openedSheets,
  pans,
  reconnect,
  turnEvents,
  undos,
  world,
};
