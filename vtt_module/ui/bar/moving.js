// Where movement costs time, a drag of whoever is up is their Move. Any other drag is free for the GM, and a
// player's is flagged for the GM to see.

import { newId } from "../core/ids.js";
import { allOffers } from "../core/offers.js";
import { t } from "../core/words.js";
import { pick } from "./acting.js";

/** @import { CombatantView, View } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */
/** @typedef {[number, number][]} Path */

/** Finds the offer that a drag of this combatant would take, open or not. @param {PanelState} state @param {string} id */
export const moveOffer = (state, id) =>
  allOffers(state.view).find(({ gesture, actor }) => gesture === "move" && actor === id);

/**
 * A token has been dragged on a tabletop, and already stands at the path's end.
 * @param {PanelState} state @param {CombatantView} who @param {Path} path @param {number} distance
 */
export async function chargeDrag(state, who, path, distance) {
  const offer = moveOffer(state, who.id);
  if (offer && (await state.send({ offer, args: { distance, path } }))) return;
  const [x, y] = path[0];
  const start = { target: who.id, position: { ...who.position, x, y } };
  const flags = !state.isGm && state.offer("stray");
  if (!offer && !flags) return;
  const back = state.offer(flags ? "send_back" : "place");
  const run = () => back && state.send({ offer: back, args: flags ? { target: who.id } : start });
  const isBack = (/** @type {View} */ view) =>
    view.combatants.some(({ id, position }) => id === who.id && position?.x === x && position.y === y);
  const refusal = offer ? state.message : null;
  const text = refusal?.text ?? t("Map.OutOfTurn", { name: who.name });
  const remedy = refusal?.remedy && { ...refusal.remedy, label: t("Map.Long") };
  state.set({
    message: { text, tone: "problem", remedy, other: { label: t("Map.Back"), run }, until: isBack },
  });
  if (flags)
    await state.tryOrShow(() => state.connection.send({ id: newId(), action: "stray", args: start }));
}

/**
 * The tabletop's own undo has taken a token back, so the Move goes back with it.
 * @param {PanelState} state @param {CombatantView} who @param {Path} path
 */
export function takeBackDrag(state, who, path) {
  const undo = state.view.mover === who.id && state.offer("undo");
  if (undo) return void state.send({ offer: undo, args: {} });
  const [[x, y]] = path;
  const stray = !state.isGm && state.offer("stray");
  if (stray) state.send({ offer: stray, args: { target: who.id, position: { x, y } } });
  if (stray || moveOffer(state, who.id)) state.inform(t("Map.StaysPaid"));
}

/** A click on a token answers a question, or aims at it for this turn. @param {PanelState} state @param {CombatantView} who */
export function aimAt(state, who) {
  const card = state.cards.find(({ combatant }) => combatant === who.id);
  if (state.picking) return pick(state, { card: card?.key ?? `off ${who.id}`, combatant: who.id });
  if (who.id !== state.lead)
    state.set({ selected: [], map: { ...state.map, targeted: [who.token ?? who.id] } });
}
