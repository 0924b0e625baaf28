// This module knows which Combat stands for which encounter, and which Combatant for which token.

/** The self-test links its Combat to this encounter, which no bridge has. */
export const SCRATCH = "self-test";

/**
 * Gives the encounter that a Combat is linked to.
 * @param {Combat.Implementation | null | undefined} combat
 */
export const encounterOf = (combat) => combat?.getFlag("turnline", "encounter") || undefined;

/** @param {string} encounter */
export const combatOf = (encounter) => game.combats.find((combat) => encounterOf(combat) === encounter);

export const linkedEncounters = () => [
  ...new Set(game.combats.contents.flatMap((c) => encounterOf(c) ?? [])),
];

/**
 * Says who is to run a Combat that has no encounter. One that began without Turnline is left alone.
 * @param {Combat.Implementation} combat @returns {"turnline" | "foundry" | "ask"}
 */
export function runnerOf(combat) {
  const choice = combat.getFlag("turnline", "choice");
  if (choice) return choice;
  const adoption = game.settings.get("turnline", "adoption");
  if (combat.round > 0 || adoption === "never") return "foundry";
  return adoption === "ask" ? "ask" : "turnline";
}

/** Says whether a Combat is due for an encounter. @param {Combat.Implementation} combat */
export function isNew(combat) {
  const ready = Boolean(game.settings.get("turnline", "game")) && combat.combatants.size > 0;
  return ready && !encounterOf(combat) && runnerOf(combat) === "turnline";
}

/** A package that starts later can replace the Combat class, ours included. @param {object} combat */
export const hasOurClass = (combat) => "beginWith" in combat;

/** Says whether Foundry's own tracker follows the track. @param {Combat.Implementation | null} combat */
export const isSteered = (combat) =>
  Boolean(combat && encounterOf(combat) && hasOurClass(combat)) &&
  !game.settings.get("turnline", "trackOnly");

/**
 * An encounter's `source` names the world too, because several worlds may share a table.
 * @param {string | null} id
 */
export const sourceOf = (id) => `foundry/${game.world.id}/${id}`;

/**
 * @typedef {object} Label Labels are kept on the Combat, because a player can write their own Combatant's flags.
 * @property {string} [token] The bridge knows the combatant by this id.
 * @property {number} [score] We wrote this into `initiative`, so it is no roll.
 * @property {boolean} [revealed] The GM has revealed it, whatever its disposition.
 * @property {string} [card] It is the token of this combatant, who had none.
 */

/** @param {Combatant.Implementation} combatant @returns {Label} */
export const labelOf = ({ id, parent }) => parent?.getFlag("turnline", "labels")?.[id ?? ""] ?? {};

/**
 * The bridge knows a combatant by its token's UUID, which outlives the Combat. A teleport to another scene
 * makes a new token, so it is the UUID that the combatant had at first.
 * @param {Combatant.Implementation} combatant
 */
export function tokenIdOf(combatant) {
  const { id, sceneId, tokenId } = combatant;
  return labelOf(combatant).token ?? (tokenId ? `Scene.${sceneId}.Token.${tokenId}` : `Combatant.${id}`);
}

/** @param {Combat.Implementation} combat */
export async function labelCombatants(combat) {
  const unlabelled = combat.combatants.filter((each) => !labelOf(each).token);
  const labels = Object.fromEntries(unlabelled.map((each) => [each.id, { token: tokenIdOf(each) }]));
  if (unlabelled.length) await combat.setFlag("turnline", "labels", labels);
}

const linkedCombatants = () =>
  game.combats
    .filter((combat) => Boolean(encounterOf(combat)))
    .flatMap((combat) => combat.combatants.contents);

/** Finds a token's Combatant in a Combat that has an encounter. @param {TokenDocument.Implementation} token */
export const combatantOf = ({ id, parent }) =>
  linkedCombatants().find(({ tokenId, sceneId }) => tokenId === id && sceneId === parent?.id);

/** Gives the id by which the bridge knows a token. @param {TokenDocument.Implementation} token */
export function idOf(token) {
  const combatant = combatantOf(token);
  return combatant ? tokenIdOf(combatant) : token.uuid;
}

/** Finds the token that the bridge knows by this id, if it still exists. @param {string} id */
export function tokenOf(id) {
  const [, scene, , token] = id.split(".");
  const placed = game.scenes.get(scene)?.tokens.get(token);
  return placed ?? linkedCombatants().find((each) => tokenIdOf(each) === id)?.token ?? undefined;
}

/**
 * One token can have several Combatants.
 * @param {Combat.Implementation} combat @param {string | undefined} id
 */
export const combatantsOf = (combat, id) => combat.combatants.filter((each) => tokenIdOf(each) === id);

/**
 * Calls `listener` after each change to a document that the track depends on. Returns a function that stops
 * the calls.
 * @param {() => void} listener
 */
export function onDocuments(listener) {
  const hooks = /** @type {const} */ ([
    "createCombat",
    "updateCombat",
    "deleteCombat",
    "createCombatant",
    "updateCombatant",
    "deleteCombatant",
    "createToken",
    "updateToken",
    "deleteToken",
    "updateActor",
    "deleteActor",
    "createActiveEffect",
    "updateActiveEffect",
    "deleteActiveEffect",
    "createItem",
    "updateItem",
    "deleteItem",
    "updateScene",
    "deleteScene",
    "updateUser",
    "userConnected",
  ]);
  const heard = () => void listener();
  for (const hook of hooks) Hooks.on(hook, heard);
  return () => {
    for (const hook of hooks) Hooks.off(hook, heard);
  };
}
