// The panel draws whatever view it is sent, and turns clicks on offers into commands.
// It knows no game and no tabletop. host.d.ts describes what a host gives it and gets back.

import { Alerts } from "./alerts.js";
import { act } from "./bar/acting.js";
import { bar } from "./bar/bar.js";
import { aimAt, chargeDrag, takeBackDrag } from "./bar/moving.js";
import { promptedTokens, prompts } from "./bar/prompts.js";
import { tokenOffers } from "./bar/token-offers.js";
import { countDoubleClicksOnce } from "./core/clicks.js";
import { batched, h, render } from "./core/dom.js";
import { keepKeys, onKey } from "./core/keys.js";
import { aimed } from "./core/offers.js";
import { drawPopups } from "./core/popups.js";
import { receive } from "./core/receive.js";
import { PanelState } from "./core/state.js";
import { t, useWords } from "./core/words.js";
import { dock, fitDock } from "./dock.js";
import { banners, connection as connectionLight, header, offline } from "./header.js";
import { nextFight } from "./prep/next-fight.js";
import { setPortrait, takeDrops } from "./prep/portraits.js";
import { openRecap } from "./prep/recap.js";
import { boards } from "./track/boards.js";
import { focusWanted, gliding, holdHeight, keepHeight, showActive } from "./track/glide.js";
import { journal } from "./track/journal.js";
import { outcome } from "./track/outcome.js";
import { track } from "./track/track.js";

/** @import { CombatantView, View } from "./net/protocol.js" */
/** @import { Connection, Host, Panel } from "./host.js" */

/** Below this width the track is a list. It is the breakpoint of the style sheets' container queries. */
const NARROW = 560;

/** @param {HTMLElement} element @param {Connection} connection @param {Host} host @returns {Panel} */
export function mount(element, connection, host) {
  useWords((key, values) => host.words(key, values));
  const life = new AbortController();
  const state = new PanelState(element, connection, host, batched(draw));
  const alerts = new Alerts(state);
  const layer = element.ownerDocument.createElement("div");
  /** @type {Map<HTMLElement, string>} */
  const huds = new Map();
  /** @type {View | null} */
  let drawn = null;
  /** @type {PanelState["picking"]} */
  let asking = null;
  let highlighted = "";

  function draw() {
    if (life.signal.aborted) return;
    const view = state.live && state.view;
    const patch = () => {
      holdHeight(element, Boolean(state.hint?.forecast));
      render(element, view ? (host.shape === "slim" ? dock : content)(state, alerts) : nothingYet(state));
      fitDock(element);
    };
    element.dataset.status = state.status.state;
    element.dataset.rev = `${state.live?.rev ?? ""}`;
    element.dataset.shape = host.shape ?? "full";
    if (view === drawn) patch();
    else {
      gliding(element, () => {
        keepHeight(element, view?.id === drawn?.id && view?.status === drawn?.status);
        patch();
        showActive(element);
      });
    }
    drawn = view;
    for (const [hud, token] of huds) render(hud, view && tokenOffers(state, token));
    drawPopups(layer, state, alerts.announcement);
    if (state.picking && state.picking !== asking) focusWanted(element);
    asking = state.picking;
    const tokens = view ? promptedTokens(state) : [];
    if (tokens.join() !== highlighted) host.highlight?.(tokens);
    highlighted = tokens.join();
  }

  /** @param {string} token @param {(who: CombatantView) => unknown} use */
  function withToken(token, use) {
    const who = state.live?.status === "running" && state.live.combatants.find((one) => one.token === token);
    if (who && !state.viewpoint.view) use(who);
  }

  element.classList.add("turnline", "tl-panel");
  element.tabIndex = -1;
  layer.className = "turnline tl-layer";
  listen(state, layer, life.signal);
  const unsubscribe = connection.subscribe((view, status) => {
    state.set({ status });
    if (view === state.live) return;
    const first = !state.live;
    receive(state, view);
    if (view) alerts.notice(view, first);
  });

  return {
    setTargets(tokens) {
      if (state.picking && tokens.length === 1) return withToken(tokens[0], (who) => aimAt(state, who));
      if (tokens.length) state.selected = [];
      state.setMap({ targeted: tokens });
    },
    setSelected: (tokens) => state.setMap({ selected: tokens }),
    highlight: (token) => state.setMap({ lit: token }),
    aim: (token) => withToken(token, (who) => aimAt(state, who)),
    moved: (token, path, distance) => withToken(token, (who) => chargeDrag(state, who, path, distance)),
    movedBack: (token, path) => withToken(token, (who) => takeBackDrag(state, who, path)),
    mountOffers(hud, token) {
      hud.classList.add("turnline");
      countDoubleClicksOnce(hud);
      const mounted = new AbortController();
      keepKeys(hud, AbortSignal.any([life.signal, mounted.signal]));
      huds.set(hud, token);
      state.redraw();
      return () => {
        mounted.abort();
        huds.delete(hud);
        render(hud);
      };
    },
    press(wanted) {
      const offer =
        state.live && state.findOffer(({ gesture, action }) => [gesture, action].includes(wanted));
      if (offer) act(state, aimed(state, offer));
      return Boolean(offer);
    },
    destroy() {
      state.typedStats.save();
      life.abort();
      unsubscribe();
      if (highlighted) host.highlight?.([]);
      clearInterval(alerts.ticker);
      layer.remove();
      for (const host of [element, ...huds.keys()]) render(host);
    },
  };
}

/** @param {PanelState} state @param {HTMLElement} layer @param {AbortSignal} signal */
function listen(state, layer, signal) {
  const { root } = state;
  for (const area of [root, layer]) countDoubleClicksOnce(area);
  const keyed = state.host.pageKeys ? [root.ownerDocument.body] : [root, layer];
  for (const area of keyed) area.addEventListener("keydown", (event) => onKey(state, event), { signal });
  if (!state.host.pageKeys) for (const area of keyed) keepKeys(area, signal);
  const leaveMenu = (/** @type {Event} */ event) => {
    const target = /** @type {Element} */ (event.target);
    // The button that opened a menu closes it itself, with its click.
    const own =
      layer.contains(target) || target.closest("[aria-haspopup][aria-expanded=true]")?.closest(".turnline");
    if (state.popup?.anchor && !own) state.set({ popup: null });
  };
  root.ownerDocument.addEventListener("pointerdown", leaveMenu, { signal, capture: true });
  root.ownerDocument.defaultView?.addEventListener("pagehide", () => state.typedStats.save(), { signal });
  if (state.host.openEncounter) {
    takeDrops(
      root,
      "[data-card][data-combatant]",
      (card, file) => setPortrait(state, card.dataset.combatant ?? "", file),
      signal,
    );
  }
  // A card that is removed under the pointer is never left, and its token would stay lit.
  root.addEventListener("pointerleave", () => state.host.hoverToken?.(null), { signal });
  const resized = new ResizeObserver(() => {
    const narrow = root.clientWidth < NARROW;
    const changed = narrow !== state.narrow || state.host.shape === "slim";
    if (root.clientWidth && changed) requestAnimationFrame(() => state.set({ narrow }));
  });
  state.narrow = root.clientWidth > 0 && root.clientWidth < NARROW;
  resized.observe(root);
  signal.addEventListener("abort", () => resized.disconnect());
}

/** @param {PanelState} state @param {Alerts} alerts */
function content(state, alerts) {
  const acting = h(".tl-acting", null, prompts(state), bar(state, alerts.timer()));
  const split = state.view.layout === "list" && state.view.status !== "setup";
  return [
    header(state),
    h(".tl-banners", null, ...banners(state)),
    nextFight(
      state,
      h("button.tl-button", { key: "recap", onclick: () => openRecap(state) }, t("Next.Recap")),
    ),
    outcome(state),
    // On a phone, what can be done comes first, and the order is read by scrolling.
    h(".tl-play", { class: { split } }, state.narrow ? [acting, track(state)] : [track(state), acting]),
    boards(state.view),
    journal(state),
  ];
}

/** @param {PanelState} state */
function nothingYet(state) {
  return [
    h(".tl-header", null, h(".tl-title", null, h("h2", null, t("Name"))), connectionLight(state)),
    h(".tl-banners", null, offline(state)),
    state.status.state === "online" && h("p.tl-empty", null, t("Track.NoEncounter")),
  ];
}
