// This module ties the panel to the canvas: the token HUD, targets, hovering, finding a token, and drags.

import { Drags } from "../../tabletop/drags.js";
import { combatantOf, idOf, tokenOf } from "../sync/combats.js";
import { positionOf } from "../sync/tokens.js";
import { say, warn } from "./notices.js";

/** @import { PanelHost } from "./panel-host.js" */

/** @typedef {foundry.canvas.placeables.Token.Implementation} Placed */

/** @type {Record<"hovered" | "named", string[]>} A card is hovered, and the open prompts name tokens. */
const wanted = { hovered: [], named: [] };
/** @type {Placed[]} */
let lit = [];
/** A token that is selected to show where it is has not been aimed at. */
let finding = false;

/** A token that this user cannot see is neither found nor lit. @param {string | null} id */
function visibleToken(id) {
  const token = id ? tokenOf(id)?.object : undefined;
  return token?.visible ? token : undefined;
}

/** @param {string} id */
export function focusToken(id) {
  const token = visibleToken(id);
  finding = true;
  token?.control({ releaseOthers: true });
  finding = false;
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

export function clearTargets() {
  for (const token of [...game.user.targets]) token.setTarget(false, { releaseOthers: false });
}

/** @param {string} id */
export const openSheet = (id) => void tokenOf(id)?.actor?.sheet?.render(true);

/**
 * Makes the selected token that of a card. The label comes first, or the token would join as someone new.
 * @param {Combat.Implementation | undefined} combat @param {string} card
 */
export async function giveToken(combat, card) {
  const [token, ...more] = canvas.tokens?.controlled.map(({ document }) => document) ?? [];
  if (!combat || !token || more.length || combatantOf(token)) return warn(say("SelectOne"));
  const _id = foundry.utils.randomID();
  await combat.setFlag("turnline", "labels", { [_id]: { card } });
  const row = { _id, tokenId: token.id, sceneId: token.parent?.id, actorId: token.actorId };
  await combat.createEmbeddedDocuments("Combatant", [row], { keepId: true });
}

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
  Hooks.on("controlToken", (token, controlled) => {
    panelHost.panel?.setSelected(selection());
    const aims = controlled && !finding && !game.user.targets.size && selection().length === 1;
    if (aims) panelHost.panel?.aim(idOf(token.document));
  });
  Hooks.on("canvasReady", light);
  Hooks.on("hoverToken", (token, hovered) => {
    panelHost.panel?.highlight(hovered ? idOf(token.document) : null);
    // Foundry puts out a token as the pointer leaves it.
    if (hovered) returnKeys();
    else light();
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
  const drags = new Drags((...drag) => panelHost.panel?.moved(...drag));
  Hooks.on("moveToken", (token, movement, _operation, user) => {
    const { id, chain, method, origin, passed, pending, constrained } = movement;
    if (!user.isSelf || !token.parent) return;
    const centres = [origin, ...passed.waypoints].map((at) => positionOf(token, at));
    const path = centres.map(({ x, y }) => /** @type {[number, number]} */ ([x, y]));
    if (method === "undo") panelHost.panel?.movedBack(idOf(token), path);
    if (method !== "dragging" && method !== "keyboard") return;
    // The cost includes difficult terrain; an impassable one is infinite, which arrives as null.
    const length = Number.isFinite(passed.cost) ? passed.cost : passed.distance;
    drags.add({
      token: idOf(token),
      drag: method === "keyboard" ? "keys" : (chain[0] ?? id),
      id,
      distance: length / token.parent.grid.distance,
      path,
      last: constrained || pending.waypoints.length === 0,
    });
  });
}
