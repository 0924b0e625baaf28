// The panel draws whatever view it is sent, and turns clicks on offers into commands.
// It knows no game and no tabletop. host.d.ts describes what a host gives it and gets back.

import { Alerts } from "./alerts.js";
import { act } from "./bar/acting.js";
import { aimAt, chargeDrag, takeBackDrag } from "./bar/moving.js";
import { promptedTokens } from "./bar/prompts.js";
import { tokenOffers } from "./bar/token-offers.js";
import { boardOf } from "./board/board.js";
import { followTurn } from "./board/handling.js";
import { countDoubleClicksOnce } from "./core/clicks.js";
import { batched, h, render } from "./core/dom.js";
import { keepKeys, onKey } from "./core/keys.js";
import { aimed } from "./core/offers.js";
import { drawPopups } from "./core/popups.js";
import { receive } from "./core/receive.js";
import { PanelState } from "./core/state.js";
import { t, useWords } from "./core/words.js";
import { dock, fitDock } from "./dock.js";
import { connection as connectionLight, offline } from "./header.js";
import { full, screen } from "./layouts.js";
import { setPortrait, takeDrops } from "./prep/portraits.js";
import { focusWanted, gliding, holdHeight, keepHeight, showActive } from "./track/glide.js";

/** @import { CombatantView, View } from "./net/protocol.js" */
/** @import { Connection, Host, Panel } from "./host.js" */

const LAYOUTS = { slim: dock, full, screen };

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
      render(element, view ? LAYOUTS[host.shape ?? "full"](state, alerts) : nothingYet(state));
      fitDock(element);
    };
    element.dataset.status = state.status.state;
    element.dataset.rev = `${state.live?.rev ?? ""}`;
    element.dataset.shape = host.shape ?? "full";
    element.toggleAttribute("data-board", Boolean(view && boardOf(state)));
    if (view === drawn) patch();
    else {
      gliding(element, () => {
        keepHeight(element, view?.id === drawn?.id && view?.status === drawn?.status);
        patch();
        showActive(element);
        if (view?.turns[0]?.key !== drawn?.turns[0]?.key) followTurn(element);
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
    state.typedIn = undefined;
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
    const width = root.clientWidth;
    if (width && width !== state.width) requestAnimationFrame(() => state.set({ width }));
  });
  state.width = root.clientWidth;
  resized.observe(root);
  signal.addEventListener("abort", () => resized.disconnect());
}

/** @param {PanelState} state */
function nothingYet(state) {
  return [
    h(".tl-header", null, h(".tl-title", null, h("h2", null, t("Name"))), connectionLight(state)),
    h(".tl-banners", null, offline(state)),
    state.status.state === "online" && h("p.tl-empty", null, t("Track.NoEncounter")),
  ];
}
