// This module ties the panel to the canvas: the token HUD, targets, hovering, finding a token, and drags.

import { canMove, Drags } from "../../tabletop/drags.js";
import { idOf, tokenOf } from "../sync/combats.js";
import { positionOf } from "../sync/tokens.js";

/** @import { PanelHost } from "./panel-host.js" */

/** @typedef {foundry.canvas.placeables.Token.Implementation} Placed */

/** @type {Record<"hovered" | "named", string[]>} A card is hovered, and the open prompts name tokens. */
const wanted = { hovered: [], named: [] };
/** @type {Placed[]} */
let lit = [];

/** A token that this user cannot see is neither found nor lit. @param {string | null} id */
function visibleToken(id) {
  const token = id ? tokenOf(id)?.object : undefined;
  return token?.visible ? token : undefined;
}

/** @param {string} id */
export function focusToken(id) {
  const token = visibleToken(id);
  token?.control({ releaseOthers: true });
  if (token) canvas.animatePan({ x: token.center.x, y: token.center.y });
}

/** @param {string | null} id */
export function hoverToken(id) {
  wanted.hovered = id ? [id] : [];
  light();
}

/** @param {string[]} ids */
export function lightTokens(ids) {
  wanted.named = ids;
  light();
}

function light() {
  const before = lit;
  lit = [...wanted.hovered, ...wanted.named].flatMap((id) => visibleToken(id) ?? []);
  for (const token of new Set([...before, ...lit])) {
    if (token.destroyed) continue;
    token.hover = lit.includes(token);
    token.renderFlags.set({ refreshState: true });
  }
}

export const targets = () => [...game.user.targets].map((token) => idOf(token.document));

export const selection = () => canvas.tokens?.controlled.map((token) => idOf(token.document)) ?? [];

/** The panel keeps the keys while it has the focus, and someone who points at a token wants Foundry's. */
function returnKeys() {
  const focused = document.activeElement;
  if (
    focused instanceof HTMLElement &&
    focused.matches(".tl-panel, .tl-panel :not(input, select, textarea)")
  ) {
    focused.blur();
  }
}

/** @param {PanelHost} panelHost */
export function watchMap(panelHost) {
  Hooks.on("targetToken", (user) => void (user.isSelf && panelHost.panel?.setTargets(targets())));
  Hooks.on("controlToken", () => panelHost.panel?.setSelected(selection()));
  Hooks.on("canvasReady", light);
  Hooks.on("hoverToken", (token, hovered) => {
    panelHost.panel?.highlight(hovered ? idOf(token.document) : null);
    // Foundry puts out a token as the pointer leaves it.
    hovered ? returnKeys() : light();
  });
  watchHud(panelHost);
  watchDrags(panelHost);
}

/** @param {PanelHost} panelHost */
function watchHud(panelHost) {
  /** @type {(() => void) | undefined} */
  let stop;
  Hooks.on("renderTokenHUD", (hud, element) => {
    stop?.();
    const offers = element.querySelector(".turnline-hud") ?? element.ownerDocument.createElement("div");
    offers.className = "turnline-hud";
    element.append(offers);
    const id = hud.object && idOf(hud.object.document);
    stop = id ? panelHost.panel?.mountOffers(/** @type {HTMLElement} */ (offers), id) : undefined;
  });
}

/** @param {PanelHost} panelHost */
function watchDrags(panelHost) {
  const drags = new Drags(
    (token, ...way) => canMove(panelHost.view, token) && panelHost.panel?.suggestMove(token, ...way),
  );
  Hooks.on("moveToken", (token, movement, _operation, user) => {
    const { id, chain, method, origin, passed, pending, constrained } = movement;
    if (!user.isSelf || !token.parent || (method !== "dragging" && method !== "keyboard")) return;
    // The cost includes difficult terrain; an impassable one is infinite, which arrives as null.
    const length = Number.isFinite(passed.cost) ? passed.cost : passed.distance;
    drags.add({
      token: idOf(token),
      drag: method === "keyboard" ? "keys" : (chain[0] ?? id),
      id,
      distance: length / token.parent.grid.distance,
      path: [origin, ...passed.waypoints].map((at) => positionOf(token, at)).map(({ x, y }) => [x, y]),
      last: constrained || pending.waypoints.length === 0,
    });
  });
}
