// A card can be dragged to a lane or in front of another card. The same offers are in the card's menu.

import { act } from "../bar/acting.js";
import { about, picked } from "../core/offers.js";

/** @import { Props } from "../core/dom.js" */
/** @import { Card, Lane, Offer } from "../net/protocol.js" */
/** @import { Attempt, PanelState } from "../core/state.js" */

/** @type {{card: Card, lane: Lane} | null} */
let held = null;

/** @param {Offer} offer */
export const isDragged = (offer) => Boolean(offer.gesture?.startsWith("drag_"));

/** @param {PanelState} state @param {Card} card @returns {Attempt[]} */
function dragsOf(state, card) {
  const pick = { card: card.key, combatant: card.combatant };
  return state.view.offers.filter(isDragged).flatMap((offer) => about(offer, pick) ?? []);
}

/** @param {PanelState} state @param {Card} card @param {Lane} lane @returns {Props} */
export function draggable(state, card, lane) {
  if (!dragsOf(state, card).length) return {};
  return {
    draggable: "true",
    ondragstart(/** @type {DragEvent} */ event) {
      event.stopPropagation();
      event.dataTransfer?.setData("application/x-turnline-card", card.key);
      held = { card, lane };
    },
    ondragend() {
      held = null;
    },
  };
}

/** @param {PanelState} state @param {Lane} lane @returns {Props} */
export function droppable(state, lane) {
  const mark = (/** @type {any} */ event, /** @type {boolean} */ over) =>
    event.currentTarget.toggleAttribute("data-over", over);
  return {
    ondragover(/** @type {DragEvent} */ event) {
      if (!dropped(state, lane, event)) return mark(event, false);
      event.preventDefault();
      mark(event, true);
    },
    ondragleave: (/** @type {DragEvent} */ event) => mark(event, false),
    ondrop(/** @type {DragEvent} */ event) {
      const attempt = dropped(state, lane, event);
      event.preventDefault();
      event.stopPropagation();
      mark(event, false);
      held = null;
      if (attempt) act(state, attempt);
    },
  };
}

/**
 * Works out what a drop here would ask for.
 * @param {PanelState} state @param {Lane} lane @param {DragEvent} event
 */
function dropped(state, lane, event) {
  if (!held) return undefined;
  const drags = dragsOf(state, held.card);
  const find = (/** @type {string} */ gesture) => drags.find(({ offer }) => offer.gesture === gesture);
  const sameLane = held.lane.at === lane.at && held.lane.label === lane.label;
  const toLane = !sameLane && lane.at !== null && find("drag_to_lane");
  if (toLane) return { ...toLane, args: { ...toLane.args, at: lane.at } };
  const reorder = (sameLane && find("drag_within_lane")) || find("drag_before");
  const field = reorder?.offer.fields.find(({ name }) => name === "before");
  const next = cardAfterDrop(lane, held.card, event);
  if (!reorder || !field || next === held.card) return undefined;
  const before = next && picked(field, { card: next.key, combatant: next.combatant });
  return before || (!next && field.optional) ? { ...reorder, args: { ...reorder.args, before } } : undefined;
}

/** A card takes the place of the one it is dropped on, so a drag to a later one lands behind that. */
function cardAfterDrop(/** @type {Lane} */ lane, /** @type {Card} */ moved, /** @type {DragEvent} */ event) {
  const key = /** @type {Element} */ (event.target).closest("[data-glide]")?.getAttribute("data-glide");
  const onto = lane.cards.findIndex((card) => card.key === key);
  const from = lane.cards.findIndex((card) => card.key === moved.key);
  if (onto < 0) return undefined;
  return onto === from ? moved : lane.cards[from >= 0 && from < onto ? onto + 1 : onto];
}
