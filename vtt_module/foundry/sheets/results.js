// This module applies the bridge's results to Foundry's sheets and tokens. The GM can turn most kinds off.

import { combatantsOf } from "../sync/combats.js";
import { setHidden } from "../sync/secrecy.js";
import { setConditions, setValue, statusOf } from "./conditions.js";
import { askFor, restore } from "./own-rules.js";
import { hasOwnRules, writeSheet } from "./sheets.js";

/** @import { Position, Write } from "../../ui/net/protocol.js" */
/** @import { MappedGame } from "./games.js" */

const SETTINGS = /** @type {const} */ ({
  health: "writeHealth",
  temp: "writeHealth",
  spent: "writeHealth",
  prone: "writeConditions",
  conditions: "writeConditions",
  values: "writeConditions",
  defeated: "writeDefeated",
  position: "writePosition",
});

/** @param {Write["field"]} field */
export const takesResult = (field) => field === "hidden" || game.settings.get("turnline", SETTINGS[field]);

/** @param {Combat.Stored} combat @param {MappedGame} rules @param {Write} write */
export async function applyResult(combat, rules, write) {
  const { field, new: value, name = "" } = write;
  const combatants = combatantsOf(combat, write.token);
  const [{ actor, token }, { system }] = [combatants[0], rules];
  if (field === "defeated") await setDefeated(combat, combatants, value === true, rules);
  if (field === "hidden") await setHidden(combat, combatants, value === true);
  if (field === "position" && token)
    await moveToken(token, /** @type {Position} */ (value), Boolean(write.step));
  if (!actor) return;
  if (field === "health") await setHealth(actor, token, rules, write);
  if (field === "temp") await writeSheet(actor, rules, field, Number(value));
  if (field === "prone") await actor.toggleStatusEffect("prone", { active: value === true });
  if (field === "conditions") await setConditions(actor, /** @type {string[]} */ (value), system);
  if (field === "values") await setValue(actor, name, Number(value), system);
  if (field === "spent" && system?.spent) await actor.update({ [system.spent[name]]: value });
}

/** @param {Actor.Implementation} actor @param {TokenDocument.Implementation | null} token @param {MappedGame} rules @param {Write} write */
function setHealth(actor, token, rules, { step, old, new: value }) {
  if (!hasOwnRules(actor, rules)) return writeSheet(actor, rules, "health", Number(value));
  return step
    ? askFor(actor, token, rules, Number(value) - Number(old))
    : restore(actor, rules, Number(value));
}

/**
 * Sets both the combatant's mark and its actor's status, as the tracker's own button does.
 * @param {Combat.Stored} combat @param {Combatant.Implementation[]} combatants @param {boolean} defeated
 * @param {MappedGame} rules
 */
async function setDefeated(combat, combatants, defeated, rules) {
  if (game.combats.has(combat.id)) {
    const updates = combatants.map(({ id }) => ({ _id: id, defeated }));
    await combat.updateEmbeddedDocuments("Combatant", updates, { turnEvents: false });
  }
  const status = CONFIG.specialStatusEffects.DEFEATED;
  if (!statusOf(status) || (defeated && rules.system?.knocks_out)) return;
  await combatants[0].actor?.toggleStatusEffect(status, { active: defeated, overlay: true });
}

/**
 * A push stops in the last whole space before a wall. Anything else, such as an undo, passes through walls.
 * @param {TokenDocument.Implementation} token @param {Position} centre @param {boolean} pushed
 */
function moveToken(token, centre, pushed) {
  const cell = token.parent?.grid.size ?? 1;
  const from = { x: token._source.x, y: token._source.y };
  const to = { x: (centre.x - token.width / 2) * cell, y: (centre.y - token.height / 2) * cell };
  const spaces = Math.max(Math.round(Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)) / cell), 1);
  const corner = (/** @type {number} */ far) => ({
    x: Math.round(from.x + ((to.x - from.x) * far) / spaces),
    y: Math.round(from.y + ((to.y - from.y) * far) / spaces),
  });
  const middle = (/** @type {number} */ far) => ({
    x: corner(far).x + (token.width * cell) / 2,
    y: corner(far).y + (token.height * cell) / 2,
  });
  // Walls can be tested only on the scene in view. Elsewhere Foundry cuts the path short by itself.
  if (pushed && !token.object) return token.move(corner(spaces), { method: "api" });
  const isBlocked = (/** @type {number} */ far) =>
    pushed && token.object?.checkCollision(middle(far), { origin: middle(0), type: "move", mode: "any" });
  let far = 0;
  while (far < spaces && !isBlocked(far + 1)) far += 1;
  return far > 0 && token.move({ ...corner(far), action: "displace" }, { method: "api" });
}
