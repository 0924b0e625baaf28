// The header shows the encounter's name and clock, undo, the menus, and banners about what is on show.

import { control, trigger } from "./bar/controls.js";
import { h } from "./core/dom.js";
import { backToNow, rewind } from "./core/history.js";
import { keyOf, offersAt } from "./core/offers.js";
import { dismiss, menuButton } from "./core/popups.js";
import { GM } from "./core/viewers.js";
import { t } from "./core/words.js";
import { encounterMenu, viewAsMenu } from "./menus.js";
import { differenceBanners } from "./track/differences.js";

/** @import { Content } from "./core/dom.js" */
/** @import { Offer } from "./net/protocol.js" */
/** @import { PanelState } from "./core/state.js" */

/** @type {Record<string, {sign: string, keys: string}>} */
const STEPS = { undo: { sign: "↶", keys: "Control+Z" }, redo: { sign: "↷", keys: "Control+Shift+Z" } };
/** The dock shows these, and has the header's other offers in its menu. */
const DOCKED = ["undo", "redo", "free_move"];
/** Further notices wait until one of these has been closed. */
const NOTICES = 2;

/** @param {PanelState} state */
export function header(state) {
  const { view } = state;
  return h(
    ".tl-header",
    null,
    h(
      ".tl-title",
      null,
      h("h2", null, view.name),
      h(
        "p.tl-muted",
        { "data-heading": true },
        [view.game, view.heading, view.seconds && clock(view.seconds)].filter(Boolean).join(" · "),
      ),
    ),
    state.host.shape !== "screen" &&
      h(
        ".tl-tools",
        null,
        offersAt(view, "header").map((offer) => tool(state, offer)),
        state.live?.viewer.role === "gm" &&
          h("button.tl-button", { key: "as", ...menuButton(state, viewAsMenu(state)) }, t("ViewAs.Open")),
        menu(state),
      ),
    connection(state),
  );
}

/** The dock has room for the clock, undo and the menu, which holds the rest. @param {PanelState} state */
export function dockTools(state) {
  const { view } = state;
  const steps = view.offers.filter(({ action }) => DOCKED.includes(action));
  const when = [view.seconds && clock(view.seconds), view.heading].filter(Boolean).join(" · ");
  return h(
    ".tl-dock-tools",
    null,
    h(
      "p.tl-muted",
      { "data-heading": true, title: `${view.name} · ${view.game} · ${when}` },
      when || view.name,
    ),
    h(
      ".tl-tools",
      null,
      connection(state),
      steps.map((offer) => tool(state, offer)),
      menu(state),
    ),
  );
}

/** @param {PanelState} state */
const menu = (state) =>
  h(
    "button.tl-button",
    { key: "menu", "aria-label": t("Menu.Title"), ...menuButton(state, encounterMenu(state)) },
    "⋯",
  );

/** Formats game time as "0:12", "1:05:00" or "2 d 3:00:00". @param {number} seconds */
function clock(seconds) {
  const days = Math.floor(seconds / 86_400);
  const time = new Date((seconds % 86_400) * 1000).toISOString().slice(11, 19);
  return days ? t("Bar.Days", { days, time: time.replace(/^0/, "") }) : time.replace(/^(00:)?0?/, "");
}

/** @param {PanelState} state @param {Offer} offer */
function tool(state, offer) {
  const step = STEPS[offer.action];
  if (!step) return control(state, { offer, args: {} }, { keys: true });
  return trigger(
    state,
    { offer, args: {} },
    undefined,
    {
      key: keyOf(offer),
      class: { [offer.action]: true },
      title: offer.why || offer.label,
      "aria-label": offer.label,
      "aria-keyshortcuts": offer.hotkey ? step.keys : undefined,
    },
    h("span", { "aria-hidden": true }, step.sign),
    h("span.tl-label", null, offer.label),
  );
}

/** @param {PanelState} state */
export function connection({ status, sending }) {
  const label = t(`Status.${status.state}`);
  return h(
    "span.tl-status",
    { class: { [status.state]: true, sending: sending.size }, title: label },
    h("span", null, label),
  );
}

/** @param {string} kind @param {Content[]} content */
const banner = (kind, ...content) => h(".tl-banner", { key: kind, "data-banner": kind }, ...content);

/** @param {PanelState} state */
export function offline({ status, sending, host }) {
  const queued = sending.size > 0 && ` ${t("Connection.Queued")}`;
  if (status.state !== "offline") return null;
  const ways = host
    .offlineActions?.()
    .map(({ label, run }) => h("button.tl-button", { key: label, onclick: run }, label));
  return banner("offline", h("p", { role: "status" }, status.reason, queued), ways);
}

/** @param {PanelState} state */
export function banners(state) {
  const { view } = state;
  const back = h(
    "button.tl-button",
    { onclick: () => backToNow(state) },
    t(view.past ? "History.Back" : "ViewAs.Back"),
  );
  const user = state.host.users?.().find(({ id }) => id === state.viewpoint.as)?.name ?? state.viewpoint.as;
  const canRewind = state.viewpoint.as === GM && state.live?.offers.some(({ action }) => action === "rewind");
  return [
    offline(state),
    view.status !== "ended" && differenceBanners(state),
    view.past &&
      banner(
        "past",
        h("p", null, t("History.Looking")),
        canRewind &&
          h(
            "button.tl-button.tl-primary",
            { key: "rewind", onclick: () => rewind(state) },
            t("History.Rewind"),
          ),
        back,
      ),
    !view.past &&
      state.viewpoint.as !== GM &&
      banner("as", h("p", null, user ? t("ViewAs.User", { user }) : t("ViewAs.Everyone")), back),
    state.unfolded.has("resumed") &&
      !state.viewpoint.view &&
      state.host.shape !== "slim" &&
      whereWeWere(state),
    view.notices
      ?.filter((text) => !state.unfolded.has(`read ${text}`))
      .slice(0, NOTICES)
      .map((text) =>
        banner(
          "notice",
          h("p", null, text),
          dismiss(() => state.toggle(`read ${text}`)),
        ),
      ),
  ];
}

/** @param {PanelState} state */
function whereWeWere(state) {
  const { heading, journal, waiting } = state.view;
  const last = journal.findLast(({ undone, kind }) => !undone && kind !== "roll" && kind !== "undo")?.text;
  const parts = [heading, last, waiting].filter(Boolean);
  return banner(
    "resumed",
    h("p", null, h("strong", null, t("History.Resumed")), ` ${parts.join(" · ")}`),
    dismiss(() => state.toggle("resumed")),
  );
}
