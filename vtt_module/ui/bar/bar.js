// The action bar shows whom the table waits for, and what this viewer can do about it.
// One combatant leads it with a whole row; others who may act get a short row each.

import { h } from "../core/dom.js";
import { isMain } from "../core/offers.js";
import { hintText } from "../core/popups.js";
import { t } from "../core/words.js";
import {
  adjuster,
  budget,
  chooser,
  drawer,
  ends,
  headline,
  mainControl,
  picking,
  runRow,
  shortRows,
  sorted,
} from "./bar-parts.js";
import { control } from "./controls.js";

/** @import { Sorted } from "./bar-parts.js" */
/** @import { Content } from "../core/dom.js" */
/** @import { Offer } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */

/** @param {PanelState} state @param {Content} timer */
export function bar(state, timer) {
  const { view } = state;
  const offers = sorted(state);
  const { up, lead, leading, others, letters, end, yours } = offers;
  return h(
    "section.tl-bar",
    { "aria-label": t("Bar.Title"), class: { yours } },
    end && ending(state, end),
    h(
      ".tl-bar-head",
      null,
      h("h2.tl-awaited", null, headline(state, yours)),
      budget(state, lead ?? view.turns[0]?.actor),
      timer,
      view.next && h("span.tl-next", null, t("Bar.Next", { name: state.name(view.next.actor) })),
    ),
    up.length > 1 && chooser(state, offers),
    state.picking ? picking(state, state.picking) : row(state, offers),
    !state.picking && runRow(state, leading, lead),
    view.status === "setup" && preparation(state),
    state.host.shape !== "screen" && hintLine(state, Boolean(yours)),
    state.unfolded.has("more") && drawer(state, leading),
    !(state.picking && state.narrow) && shortRows(state, others, letters),
  );
}

/** The bridge moves the end to the bar once a side is down. @param {PanelState} state @param {Offer} end */
function ending(state, end) {
  const attempt = { offer: { ...end, detail: "" }, args: {} };
  return h(".tl-side-down", null, h("strong", null, end.detail), control(state, attempt, { primary: true }));
}

/** @param {PanelState} state @param {Sorted} offers */
function row(state, offers) {
  if (!offers.leading.length) return null;
  const main = offers.leading.filter(isMain);
  const draw = mainControl(state, offers);
  const open = state.unfolded.has("more");
  return h(
    ".tl-row",
    { "data-row": true },
    h(
      ".tl-actions",
      null,
      main.filter((offer) => !ends(offer)).map(draw),
      main.length < offers.leading.length &&
        h(
          "button.tl-button.tl-fold",
          {
            "aria-label": t("Bar.More"),
            "aria-expanded": open,
            "aria-keyshortcuts": ".",
            onclick: () => state.toggle("more"),
          },
          t("Dock.More"),
        ),
    ),
    h(
      ".tl-actions",
      { key: "ending", class: { ending: state.view.status === "running" } },
      main.filter(ends).map(draw),
    ),
  );
}

/**
 * Draws the offers that a GM looks over before the start. Later they are in the encounter's menu.
 * @param {PanelState} state
 */
function preparation(state) {
  const offers = ["set_stats", "set_options", "set_game"].flatMap((action) => state.offer(action) ?? []);
  return h(
    ".tl-actions.tl-preparation",
    null,
    offers.map((offer) => control(state, { offer, args: {} })),
  );
}

/**
 * The hint floats over a line kept free for it, so that nothing moves under the pointer.
 * @param {PanelState} state @param {boolean} yours
 */
function hintLine(state, yours) {
  const touch = yours && matchMedia("(hover: none)").matches;
  const tip = state.view.status === "setup" ? t("Bar.SetupHint") : touch && t("Bar.TouchHint");
  const hinting = state.adjusting || state.hint?.text;
  return h(
    ".tl-hint-line",
    { class: { hinting } },
    h("p.tl-tip", null, tip),
    hintText(state),
    adjuster(state),
  );
}
