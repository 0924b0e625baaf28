// The dock is the panel as two thin rows above a map: the track with the last outcome, and what can be done.
// A prompt is one line, in place of the second row if that has nothing to offer. Whatever is longer opens as a menu, which closes on use.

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
} from "./bar/bar-parts.js";
import { control } from "./bar/controls.js";
import { promptLine } from "./bar/prompts.js";
import { h } from "./core/dom.js";
import { aimed, asked, isMain, isPicked } from "./core/offers.js";
import { hintText, menuButton } from "./core/popups.js";
import { t } from "./core/words.js";
import { banners, dockTools } from "./header.js";
import { boards } from "./track/boards.js";
import { outcome } from "./track/outcome.js";
import { track } from "./track/track.js";

/** @import { Alerts } from "./alerts.js" */
/** @import { Sorted } from "./bar/bar-parts.js" */
/** @import { Content } from "./core/dom.js" */
/** @import { Offer } from "./net/protocol.js" */
/** @import { PanelState } from "./core/state.js" */

/** Up to this many offers of those who are not up stand in the row, as a cue. More of them get a menu. */
const CUES = 2;
/** Where the cards leave it fewer pixels than this, the outcome hangs under the dock for a while. */
const OUTCOME_ROOM = 170;

/** @param {PanelState} state @param {Alerts} alerts */
export function dock(state, alerts) {
  const prompt = promptLine(state);
  return [
    h(".tl-dock-top", null, track(state), outcome(state), dockTools(state)),
    h(".tl-banners", null, ...banners(state)),
    row(state, alerts.timer(), Boolean(prompt)),
    prompt,
  ];
}

/** @param {PanelState} state @param {Content} timer @param {boolean} prompted */
function row(state, timer, prompted) {
  const offers = sorted(state);
  // While play waits for an answer, a row of closed buttons would only crowd it.
  const main = offers.leading.filter((offer) => isMain(offer) && !(prompted && offer.why));
  const draw = mainControl(state, offers);
  const asking = state.picking && picking(state, state.picking);
  const idle =
    !main.length && !asking && !offers.end && !offers.others.some((one) => isMain(one) && !one.why);
  if (prompted && idle) return null;
  return h(
    "section.tl-bar.tl-dock-row",
    { "aria-label": t("Bar.Title"), class: { yours: offers.yours }, "data-row": true },
    heading(state, offers, main.length > 0),
    timer,
    asking,
    !state.picking && [
      h(".tl-spills", null, main.filter((offer) => !ends(offer)).map(draw)),
      offers.leading.length > 0 && more(state),
      others(state, offers),
      boardsMenu(state),
    ],
    offers.end &&
      control(state, {
        offer: { ...offers.end, detail: "", help: offers.end.detail, primary: true },
        args: {},
      }),
    !asking && h(".tl-actions.tl-ending", null, main.filter(ends).map(draw)),
  );
}

/** Beside someone's buttons, their name is enough. @param {PanelState} state @param {Sorted} offers */
function heading(state, offers, /** @type {boolean} */ acting) {
  const { up, lead, yours } = offers;
  const said = headline(state, yours);
  const name = acting && up.length > 0 ? state.name(lead) : said;
  return h(
    ".tl-bar-head",
    null,
    up.length > 1
      ? chooser(state, offers)
      : h(
          "h2.tl-awaited",
          { title: said, class: { named: acting && state.view.status === "running" } },
          name,
        ),
    budget(state, lead ?? state.view.turns[0]?.actor),
  );
}

/** The menu repeats the row's own actions, since a narrow dock has no room for them all. @param {PanelState} state */
function more(state) {
  const draw = () => {
    const offers = sorted(state);
    const main = offers.leading.filter((offer) => isMain(offer) && !ends(offer));
    return (
      offers.leading.length > 0 &&
      h(
        ".tl-dock-menu",
        null,
        main.length > 0 && h(".tl-actions", null, main.map(mainControl(state, offers))),
        runRow(state, offers.leading, offers.lead),
        drawer(state, offers.leading),
        h(".tl-dock-hint", null, hintText(state), adjuster(state)),
      )
    );
  };
  const opens = menuButton(state, { title: t("Bar.More"), draw, wide: true, keyed: true });
  const props = { key: "more", "aria-label": t("Bar.More"), "aria-keyshortcuts": ".", ...opens };
  return h("button.tl-button.tl-fold", props, t("Dock.More"));
}

/** @param {PanelState} state @param {Sorted} offers */
function others(state, offers) {
  const open = offers.others.filter((offer) => isMain(offer) && !offer.why);
  if (!open.length) return null;
  const isOneClick = (/** @type {Offer} */ offer) => asked({ offer, args: {} }).every(isPicked);
  if (open.length <= CUES && open.every(isOneClick)) {
    const cue = (/** @type {Offer} */ offer) =>
      control(state, aimed(state, offer), {
        plain: true,
        letter: offers.letters.get(offer),
        owner: state.name(offer.actor),
      });
    return open.map((offer) => h(".tl-other.tl-cue", { key: `${offer.actor} ${offer.action}` }, cue(offer)));
  }
  const draw = () => {
    const now = sorted(state);
    const rows = shortRows(state, now.others, now.letters);
    return rows && h(".tl-dock-menu", null, rows);
  };
  const letters = [...new Set(open.map((offer) => offers.letters.get(offer)))].join(" ");
  const opens = menuButton(state, { title: t("Dock.OthersTitle"), draw, wide: true, keyed: true });
  const count = new Set(open.map(({ actor }) => actor)).size;
  const props = { key: "others", title: t("Dock.OthersTitle"), "aria-keyshortcuts": letters, ...opens };
  const [group, ...mixed] = new Set(open.map((offer) => offer.group));
  const label = (!mixed.length && group) || t("Dock.Others");
  return h("button.tl-button.tl-fold.tl-cue", props, label, h("span.tl-detail", null, count));
}

/** @param {PanelState} state */
function boardsMenu(state) {
  const title = state.view.boards[0]?.title;
  const opens = title && menuButton(state, { title, draw: () => boards(state.view), wide: true });
  return opens && h("button.tl-button.tl-quiet.tl-fold.tl-boards-menu", opens, h("span", null, title));
}

/**
 * Hides the actions that the row has no room for, last first. If even that is not enough, the row wraps.
 * @param {HTMLElement} root
 */
export function fitDock(root) {
  const told = root.querySelector(".tl-dock-top > .tl-outcome");
  told?.removeAttribute("data-hangs");
  told?.toggleAttribute("data-hangs", told.clientWidth < OUTCOME_ROOM);
  const row = root.querySelector(".tl-dock-row");
  if (!row) return;
  const overflows = () => row.scrollWidth > row.clientWidth;
  for (const wraps of [false, true]) {
    row.toggleAttribute("data-wraps", wraps);
    const actions = [...(row.querySelector(".tl-spills")?.children ?? [])];
    for (const action of actions) action.removeAttribute("data-spilled");
    while (overflows() && actions.length) actions.pop()?.setAttribute("data-spilled", "");
    if (!overflows()) return;
  }
}
