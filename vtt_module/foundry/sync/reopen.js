// This module gives an encounter a Combat again, made of those of its tokens that still exist, and
// makes the Combat of the fight after it.

import { newId } from "../../ui/core/ids.js";
import { sourceOf, tokenOf } from "./combats.js";

/** @import { CombatantView, View } from "../../ui/net/protocol.js" */
/** @import { Uplink } from "../link/uplink.js" */

/** @param {Uplink} uplink @param {string} encounter */
export async function reopen(uplink, encounter) {
  const routes = uplink.api.encounter(encounter);
  const view = await routes.view();
  if (view.status === "ended") await uplink.send(encounter, { id: newId(), action: "reopen" });
  const combatants = view.combatants.flatMap(combatantData);
  const scene = combatants.find((each) => each.sceneId)?.sceneId ?? canvas.scene?.id;
  // The Combat is made in one write, because one that was empty for a moment would take everyone off the
  // track.
  const combat = await CONFIG.Combat.documentClass.create({
    scene,
    combatants,
    flags: { turnline: { encounter, told: view.rev } },
  });
  if (!combat) return;
  await routes.update({ source: sourceOf(combat.id), archived: false });
  await combat.activate();
}

/** The next fight has the last one's PCs, and whichever tokens are selected. @param {View} ended */
export async function nextCombat(ended) {
  const party = ended.combatants
    .filter(({ side }) => side === "pc")
    .flatMap(({ token }) => tokenOf(token ?? "") ?? []);
  const tokens = new Set([...party, ...(canvas.tokens?.controlled.map(({ document }) => document) ?? [])]);
  const combatants = [...tokens].map(({ id, parent, actorId }) => ({
    tokenId: id,
    sceneId: parent?.id,
    actorId,
  }));
  const flags = { turnline: { choice: /** @type {const} */ ("turnline") } };
  const combat = await CONFIG.Combat.documentClass.create({ scene: canvas.scene?.id, combatants, flags });
  await combat?.activate();
}

/** @param {CombatantView} combatant @returns {Combatant.CreateData[]} */
function combatantData({ token: id = "", name, hidden = false, out: defeated }) {
  const token = tokenOf(id);
  if (token)
    return [{ tokenId: token.id, sceneId: token.parent?.id, actorId: token.actorId, hidden, defeated }];
  return id.startsWith("Combatant.") ? [{ _id: id.split(".")[1], name, hidden, defeated }] : [];
}
