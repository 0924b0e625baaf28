// The GM chooses who runs each Combat. Handing one back needs nothing but Foundry, so it works with the
// bridge down.

import { inform, say } from "../ui/notices.js";
import { combatantsOf, isSteered } from "./combats.js";
import { isHidden } from "./secrecy.js";

/** @import { View } from "../../ui/net/protocol.js" */
/** @typedef {Combatant.Implementation} Row */

const QUIET = { turnEvents: false };

/**
 * The leader answers the choice of Turnline by linking an encounter: the one that was handed back, if any.
 * @param {Combat.Implementation} combat @param {"turnline" | "foundry"} choice
 */
export const choose = (combat, choice) => combat.update({ flags: { turnline: { encounter: "", choice } } });

/** Resolves with the GM's answer, or with null if they close the question. */
export function askWhoRuns() {
  return foundry.applications.api.DialogV2.confirm({
    window: { title: "TURNLINE.Foundry.Title" },
    content: `<p>${say("Choice.Question")}</p>`,
    yes: { label: say("Choice.Run"), default: true },
    no: { label: say("Choice.Keep"), default: false },
  });
}

/**
 * Leaves Foundry's tracker with the order and the turn that it shows now.
 * @param {Combat.Implementation} combat @param {View | null} view This is the last view that the GM had.
 */
export async function handBack(combat, view) {
  const [steered, order, current] = [isSteered(combat), [...combat.turns], combat.combatant];
  if (steered) await keepHidden(combat, view);
  await choose(combat, "foundry");
  if (steered && combat.started) {
    if (order.some((row) => row.initiative === null) || !goesRoundAs(combat, order))
      await rank(combat, order);
    await combat.update({ turn: current ? combat.turns.indexOf(current) : 0 }, QUIET);
  }
  inform(say("Choice.HandedBack"));
}

/**
 * Foundry's tracker would list those whom only Turnline keeps from the players.
 * @param {Combat.Implementation} combat @param {View | null} view
 */
function keepHidden(combat, view) {
  const secret = view?.combatants.filter(({ hidden, unseen, side }) => hidden || (unseen && side === "npc"));
  const rows = [
    ...combat.combatants.filter(isHidden),
    ...(secret ?? []).flatMap(({ token }) => combatantsOf(combat, token)),
  ];
  const updates = [...new Set(rows)].map(({ id }) => ({ _id: id, hidden: true }));
  return combat.updateEmbeddedDocuments("Combatant", updates, QUIET);
}

/**
 * Says whether Foundry's sort gives this order, from whichever row it starts.
 * @param {Combat.Implementation} combat @param {Row[]} order
 */
function goesRoundAs(combat, order) {
  const turns = combat.setupTurns();
  const start = turns.indexOf(order[0]);
  return order.every((row, index) => turns[(start + index) % turns.length] === row);
}

/**
 * Writes the order into `initiative`, and notes the numbers, so that they are never taken for rolls.
 * @param {Combat.Implementation} combat @param {Row[]} order
 */
async function rank(combat, order) {
  for (const scores of [order.map((_, at) => order.length - at), order.map((_, at) => at + 1)]) {
    const updates = order.map(({ id }, at) => ({ _id: id, initiative: scores[at] }));
    const labels = Object.fromEntries(order.map(({ id }, at) => [id, { score: scores[at] }]));
    await combat.setFlag("turnline", "labels", labels);
    await combat.updateEmbeddedDocuments("Combatant", updates, QUIET);
    // Some systems put the lowest number first, and get the second set.
    if (combat.turns[0] === order[0]) return;
  }
}
