// This module says what the map keeps from the players: a whole combatant, or only its name.

import { say } from "../ui/notices.js";

/** A disposition that we do not know counts as secret. @param {Combatant.Implementation} combatant */
function isSecret({ token }) {
  const { FRIENDLY, NEUTRAL, HOSTILE } = CONST.TOKEN_DISPOSITIONS;
  return token ? ![FRIENDLY, NEUTRAL, HOSTILE].some((known) => known === token.disposition) : false;
}

/** @param {Combatant.Implementation} combatant */
export const isHidden = (combatant) =>
  Boolean(combatant.hidden || combatant.token?.hidden || isSecret(combatant));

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
