// This module turns an actor's statuses into the track's conditions, and back. Prone and defeat go apart.

import { at, readCounts } from "./sheets.js";

/** @import { SystemRules } from "./games.js" */
/** @typedef {{status: string, name: string, value?: number}} Held */

/** Core and some systems have other ids for these conditions. Every other status goes by its own id. */
const CONDITION_OF = new Map(
  Object.entries({
    bless: "blessed",
    blind: "blinded",
    curse: "cursed",
    deaf: "deafened",
    disease: "diseased",
    exhaustion: "exhausted",
    fear: "frightened",
    grabbed: "grappled",
    paralysis: "paralyzed",
    poison: "poisoned",
    regen: "regenerating",
    restrain: "restrained",
    silence: "silenced",
    sleep: "asleep",
    sleeping: "asleep",
    stun: "stunned",
  }),
);

/** In v14 this value shows an effect's icon although it has no duration. v13 ignores the field. */
const ALWAYS_SHOWN = { showIcon: 2 };

/** @param {string} status */
const conditionOf = (status) => CONDITION_OF.get(status) ?? status;

/** A system may have dropped a status that core defines. @param {string} id */
export const statusOf = (id) => CONFIG.statusEffects.find((effect) => effect.id === id);

/** @param {string} status */
function nameOf(status) {
  const name = statusOf(status)?.name;
  return name ? game.i18n.localize(name) : status.charAt(0).toUpperCase() + status.slice(1);
}

/** @type {Set<string>} A system whose conditions are items refuses any that it does not know. */
const unshowable = new Set();

/** @param {string} condition */
const statusFor = (condition) => CONFIG.statusEffects.find(({ id }) => conditionOf(id) === condition);

/** Gives all that an actor has, by condition. @param {Actor.Implementation} actor @param {SystemRules} system */
function heldBy(actor, system) {
  /** @type {Map<string, Held>} */
  const held = new Map([...actor.statuses].map((id) => [conditionOf(id), { status: id, name: nameOf(id) }]));
  const items = /** @type {any[] | undefined} */ (at(actor, system.condition_items?.list ?? ""));
  for (const { slug, value } of items ?? []) {
    held.set(conditionOf(slug), { status: slug, name: nameOf(slug), value: value ?? undefined });
  }
  for (const [condition, value] of Object.entries(readCounts(actor, system.values))) {
    const status = statusFor(condition)?.id ?? condition;
    if (value) held.set(condition, { status, name: nameOf(status), value });
    else held.delete(condition);
  }
  for (const [name, value] of Object.entries(readCounts(actor, system.readings))) {
    if (value) held.set(`${name} track`, { status: "", name, value });
  }
  held.delete(CONFIG.specialStatusEffects.DEFEATED);
  return held;
}

/** Says whether the system keeps all of a foe's conditions from the players. @param {SystemRules} system */
function keepsAllSecret({ secret_setting: key = "" }) {
  const [scope, name] = /** @type {[never, never]} */ (key.split("."));
  return game.settings.settings.has(/** @type {never} */ (key)) && Boolean(game.settings.get(scope, name));
}

/**
 * Describes an actor's conditions. A GM's tab sees them all, so it has to say which the players do not.
 * @param {Actor.Implementation} actor @param {SystemRules} [system] @param {boolean} [friendly]
 */
export function conditionsOf(actor, system = {}, friendly = false) {
  const all = heldBy(actor, system);
  const prone = statusOf("prone") ? all.delete("prone") : undefined;
  const held = [...all].sort(([a], [b]) => a.localeCompare(b, "en"));
  const isPrivate = (/** @type {Held} */ { status }) =>
    !friendly && (!status || system.private?.includes(status) || keepsAllSecret(system));
  return {
    prone,
    conditions: Object.fromEntries(held.map(([condition, { name }]) => [condition, name])),
    values: Object.fromEntries(held.flatMap(([condition, { value }]) => (value ? [[condition, value]] : []))),
    concealed: held.filter(([, one]) => isPrivate(one)).map(([condition]) => condition),
    cannot_show: [...unshowable],
  };
}

/** @param {Actor.Implementation} actor @param {string[]} wanted @param {SystemRules} [system] */
export async function setConditions(actor, wanted, system = {}) {
  const had = heldBy(actor, system);
  had.delete("prone");
  for (const [condition, { status }] of had) {
    if (wanted.includes(condition)) continue;
    if (system.values?.[condition]) await setValue(actor, condition, 0, system);
    else if (statusOf(status)) await actor.toggleStatusEffect(status, { active: false });
    else await actor.effects.find((each) => each.getFlag("turnline", "condition") === condition)?.delete();
  }
  for (const condition of wanted.filter((each) => !had.has(each))) await add(actor, condition, system);
}

/**
 * A condition that the system has no status for gets an effect with a plain icon.
 * @param {Actor.Implementation} actor @param {string} condition @param {SystemRules} system
 */
async function add(actor, condition, system) {
  const status = statusFor(condition);
  if (system.values?.[condition]) return setValue(actor, condition, 1, system);
  if (status) return actor.toggleStatusEffect(status.id, { active: true });
  if (system.condition_items) return unshowable.add(condition);
  const look = { name: nameOf(condition), img: "icons/svg/aura.svg", ...ALWAYS_SHOWN };
  const effect = { ...look, statuses: [condition], flags: { turnline: { condition } } };
  return actor.createEmbeddedDocuments("ActiveEffect", [effect]);
}

/** @param {Actor.Implementation} actor @param {string} condition @param {number} value @param {SystemRules} [system] */
export async function setValue(actor, condition, value, system = {}) {
  const path = system.values?.[condition];
  if (path) return void (await actor.update({ [path]: value }));
  const { status, value: had = value } = heldBy(actor, system).get(condition) ?? {};
  const method = system.condition_items?.[value > had ? "raise" : "lower"];
  if (!status || !method) return;
  for (let steps = Math.abs(value - had); steps > 0; steps--) await Object(actor)[method](status);
}
