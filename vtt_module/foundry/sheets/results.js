// This module applies the bridge's results to Foundry's sheets and tokens. The GM can turn each kind off.

import { combatantsOf } from "../sync/combats.js";
import { setConditions, statusOf } from "./conditions.js";
import { writeSheet } from "./sheets.js";

/** @import { Position, Write } from "../../ui/net/protocol.js" */
/** @import { MappedGame } from "./games.js" */

const SETTINGS = /** @type {const} */ ({
  health: "writeHealth",
  temp: "writeHealth",
  prone: "writeConditions",
  conditions: "writeConditions",
  defeated: "writeDefeated",
  position: "writePosition",
});

/** @param {Write["field"]} field */
export const takesResult = (field) => game.settings.get("turnline", SETTINGS[field]);

/** @param {Combat.Stored} combat @param {MappedGame} rules @param {Write} write */
export async function applyResult(combat, rules, { token: id, field, new: value }) {
  const combatants = combatantsOf(combat, id);
  const { actor, token } = combatants[0];
  if ((field === "health" || field === "temp") && actor) await writeSheet(actor, rules, field, Number(value));
  if (field === "prone") await actor?.toggleStatusEffect("prone", { active: value === true });
  if (field === "defeated") await setDefeated(combat, combatants, value === true);
  if (field === "conditions" && actor) await setConditions(actor, /** @type {string[]} */ (value));
  if (field === "position" && token) await moveToken(token, /** @type {Position} */ (value));
}

/**
 * Sets both the combatant's mark and its actor's status, as the tracker's own button does.
 * @param {Combat.Stored} combat
 * @param {Combatant.Implementation[]} combatants
 * @param {boolean} defeated
 */
async function setDefeated(combat, combatants, defeated) {
  if (game.combats.has(combat.id)) {
    const updates = combatants.map(({ id }) => ({ _id: id, defeated }));
    await combat.updateEmbeddedDocuments("Combatant", updates, { turnEvents: false });
  }
  const status = CONFIG.specialStatusEffects.DEFEATED;
  if (!statusOf(status)) return;
  await combatants[0].actor?.toggleStatusEffect(status, { active: defeated, overlay: true });
}

/** @param {TokenDocument.Implementation} token @param {Position} centre */
function moveToken(token, centre) {
  const cell = token.parent?.grid.size ?? 1;
  return token.update({
    x: Math.round((centre.x - token.width / 2) * cell),
    y: Math.round((centre.y - token.height / 2) * cell),
  });
}
