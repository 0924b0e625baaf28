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
  if (!who) return null;
  const chips = (who.out ? [] : (who.pools ?? [])).map((pool) => chip(state, who, pool, tabindex));
  const apart = apartChip(state, who, tabindex);
  return (apart || chips.length > 0) && h(".tl-pools", null, apart, chips);
}

/**
 * Marks a PC of whom nothing here reaches a character. A click changes that.
 * @param {PanelState} state @param {CombatantView} who @param {number} tabindex
 */
function apartChip(state, { id, name }, tabindex) {
  const [kind, offer] = [state.view.apart?.[id], state.offer("keep_character")];
  if (!kind || !offer) return null;
  const onclick = () => state.send({ offer, args: { target: id } });
  const props = { key: "apart", tabindex, title: t(`Card.Apart.${kind}Help`, { name }), onclick };
  return h("button.tl-pool.tl-apart", props, h("span.tl-pool-name", null, t(`Card.Apart.${kind}`)));
}

/**
 * A click spends one. Shift or the right button gives one back, as does a button after a click on none.
 * @param {PanelState} state @param {CombatantView} who @param {PoolView} pool @param {number} tabindex
 */
function chip(state, who, { name, label, value, max, grows }, tabindex) {
  const offer = (state.isGm || who.mine) && state.offer("spend_counter");
  const shown = [
    h("span.tl-pool-name", null, label),
    h(
      "span.tl-pool-left",
      null,
      Math.max(max, value) > PIPS
        ? `${value}/${max}`
        : "●".repeat(value) + "○".repeat(Math.max(max - value, 0)),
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
  const giveBack = () => (value < max || grows) && spend(-1);
  const none = () =>
    state.complain({ message: t("Card.NoneLeft", { label }) }, { label: t("Card.GiveOne"), run: giveBack });
  return h(
    "button.tl-pool",
    {
      ...props,
      tabindex,
      title: `${label}. ${t("Card.Spend")}`,
      onclick(/** @type {MouseEvent} */ event) {
        if (event.shiftKey) giveBack();
        else if (value) spend(1);
        else none();
      },
      oncontextmenu(/** @type {MouseEvent} */ event) {
        event.preventDefault();
        giveBack();
      },
    },
    shown,
  );
}
