// The encounter's menu and the creature panel list their entries alike.

import { entry } from "./bar/controls.js";
import { h } from "./core/dom.js";
import { grouped } from "./core/offers.js";

/** @import { Attempt, PanelState } from "./core/state.js" */

/** @param {string} label @param {() => unknown} onclick */
export const item = (label, onclick) =>
  h(".tl-entry", { key: label }, h("button.tl-button", { onclick }, label));

/** These actions, which every game has, follow the game's own in this order. */
const GENERAL = [
  "set_counter",
  "prefer",
  "duplicate",
  "remove",
  "add_effect",
  "schedule",
  "set_clock",
  "edit_effect",
  "remove_effect",
  "set_stats",
  "set_options",
  "set_game",
  "pause",
  "end",
];

/**
 * Offers without a group come first, and the others follow under their headings.
 * @param {PanelState} state @param {Attempt[]} attempts
 */
export function groups(state, attempts) {
  const rank = (/** @type {Attempt} */ { offer }) => GENERAL.indexOf(offer.action);
  const sets = grouped(
    attempts.toSorted((a, b) => rank(a) - rank(b)),
    ({ offer }) => offer.group ?? "",
  );
  return sets
    .sort(([a], [b]) => Number(Boolean(a)) - Number(Boolean(b)))
    .map(([group, members]) =>
      h(
        ".tl-menu-group",
        {
          key: group,
          role: "group",
          "aria-label": group || undefined,
        },
        group && h("h3", null, group),
        members.map((attempt) => entry(state, attempt, { plain: true })),
      ),
    );
}
