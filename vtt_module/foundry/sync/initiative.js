// A system that has not rolled a combatant's initiative skips its own upkeep for them, so it is asked to roll.

import { report } from "../ui/notices.js";
import { labelOf, tokenIdOf } from "./combats.js";

/** @import { View } from "../../ui/net/protocol.js" */
/** @import { MappedGame } from "../sheets/games.js" */

/** A system may open a dialog that is never answered. */
const PATIENCE_MS = 8_000;

/**
 * Has the system roll for those of these who have no number, and says whether there were any.
 * @param {Combat.Implementation} combat @param {MappedGame | undefined} rules
 * @param {Combatant.Implementation[]} rows
 */
export async function rollMissing(combat, rules, rows) {
  const options =
    rules?.takes_initiative && game.system.id in rules.systems && rules.system?.rolls_initiative;
  const ids = rows.filter(({ initiative }) => initiative === null).flatMap(({ id }) => id ?? []);
  if (!options || !ids.length) return false;
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE_MS));
  await Promise.race([combat.rollInitiative(ids, { updateTurn: false, ...options }).catch(report), late]);
  return true;
}

/**
 * Tells the system the scores that came about on the track, such as a called total.
 * @param {Combat.Stored} combat @param {View} view
 */
export async function tellScores(combat, view) {
  const tokens = new Map(view.combatants.map(({ id, token }) => [id, token]));
  const cards = view.lanes.flatMap((lane) => lane.cards).filter(({ score }) => /^-?\d+$/.test(score ?? ""));
  const updates = combat.combatants.contents.flatMap((row) => {
    const card = cards.find(({ combatant }) => tokens.get(combatant ?? "") === tokenIdOf(row));
    const isOurs = row.initiative === null || row.initiative === labelOf(row).score;
    const initiative = Number(card?.score);
    return card && isOurs && initiative !== row.initiative ? { _id: row.id, initiative } : [];
  });
  if (!updates.length) return;
  const labels = updates.map(({ _id, initiative }) => [_id, { score: initiative }]);
  await combat.setFlag("turnline", "labels", Object.fromEntries(labels));
  await combat.updateEmbeddedDocuments("Combatant", updates, { turnEvents: false });
}
