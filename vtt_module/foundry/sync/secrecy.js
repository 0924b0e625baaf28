// This module says what the map keeps from the players: a whole combatant, or only its name.

import { say } from "../ui/notices.js";
import { labelOf } from "./combats.js";

/** A disposition that we do not know counts as secret. @param {Combatant.Implementation} combatant */
function isSecret({ token }) {
  const { FRIENDLY, NEUTRAL, HOSTILE } = CONST.TOKEN_DISPOSITIONS;
  return token ? ![FRIENDLY, NEUTRAL, HOSTILE].some((known) => known === token.disposition) : false;
}

/** @param {Combatant.Implementation} combatant */
export const isHidden = (combatant) =>
  Boolean(
    combatant.hidden || combatant.token?.hidden || (isSecret(combatant) && !labelOf(combatant).revealed),
  );

/**
 * A reveal leaves a secret disposition as it is, and notes that it no longer hides the combatant.
 * @param {Combat.Stored} combat @param {Combatant.Implementation[]} combatants @param {boolean} hidden
 */
export async function setHidden(combat, combatants, hidden) {
  await combatants[0].token?.update({ hidden });
  if (!game.combats.has(combat.id)) return;
  const updates = combatants.map(({ id, token }) => ({ _id: id, hidden: hidden && !token }));
  await combat.updateEmbeddedDocuments("Combatant", updates, { turnEvents: false });
  const labels = combatants.filter(isSecret).map(({ id }) => [id, { revealed: !hidden }]);
  if (labels.length) await combat.setFlag("turnline", "labels", Object.fromEntries(labels));
}

/** Gives what players read in place of a masked name, or "". @param {Combatant.Implementation} combatant */
export const aliasOf = (combatant) => (isMasked(combatant) ? say("Stranger") : "");

/** @param {Combatant.Implementation} combatant */
function isMasked(combatant) {
  const { token, players } = combatant;
  if (!token || players.length) return false;
  const { HOVER, ALWAYS } = CONST.TOKEN_DISPLAY_MODES;
  const onShow = token.displayName === HOVER || token.displayName === ALWAYS;
  return isSecret(combatant) || (!onShow && game.settings.get("turnline", "maskNames"));
}
