// This module draws what a game puts on a card besides its name: the score, and counters to spend.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";

/** @import { Card, CombatantView, PoolView } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */

/** A larger counter is shown as a number. */
const PIPS = 5;

/** @param {Card} card */
export const scoreBadge = ({ score }) => score && h("span.tl-score", { "data-score": true }, score);

/**
 * Draws someone's counters. They are buttons, so they must stand beside the card's button, not in it.
 * @param {PanelState} state @param {CombatantView | undefined} who @param {number} [tabindex]
 */
export function pools(state, who, tabindex = 0) {
  if (!who?.pools?.length || who.out) return null;
  return h(
    ".tl-pools",
    null,
    who.pools.map((pool) => chip(state, who, pool, tabindex)),
  );
}

/**
 * A click spends one, or refills an empty counter. Shift or the right button gives one back.
 * @param {PanelState} state @param {CombatantView} who @param {PoolView} pool @param {number} tabindex
 */
function chip(state, who, { name, label, value, max }, tabindex) {
  const offer = (state.isGm || who.mine) && state.offer("spend_counter");
  const shown = [
    h("span.tl-pool-name", null, label),
    h(
      "span.tl-pool-left",
      null,
      max > PIPS ? `${value}/${max}` : "●".repeat(value) + "○".repeat(max - value),
    ),
  ];
  const props = {
    key: name,
    "data-pool": name,
    "data-left": value,
    class: { spent: !value },
    "aria-label": t("Card.Pool", { name: who.name, label, value, max }),
  };
  if (!offer) return h("span.tl-pool", { ...props, role: "img" }, shown);
  const spend = (/** @type {number} */ amount) =>
    state.send({ offer, args: { targets: [who.id], counter: name, amount } });
  const giveBack = () => value < max && spend(-1);
  return h(
    "button.tl-pool",
    {
      ...props,
      tabindex,
      title: `${label}. ${t(value ? "Card.Spend" : "Card.Refill")}`,
      onclick: (/** @type {MouseEvent} */ event) => (event.shiftKey ? giveBack() : spend(value ? 1 : -max)),
      oncontextmenu(/** @type {MouseEvent} */ event) {
        event.preventDefault();
        giveBack();
      },
    },
    shown,
  );
}
