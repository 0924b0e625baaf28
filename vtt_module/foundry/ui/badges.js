// A token that has a number on the track wears it on the map. The badge is a child of the token, so it moves
// with it and is seen only when the token is.

import { numberIn } from "../../ui/core/face.js";
import { combatantOf, onDocuments } from "../sync/combats.js";

/** @import { ViewStore } from "../link/view-store.js" */
/** @typedef {foundry.canvas.placeables.Token.Implementation} Placed */

const STYLE = { fontSize: 24, fontWeight: /** @type {const} */ ("bold"), fill: "white", strokeThickness: 5 };

/** @type {WeakMap<Placed, PIXI.Text>} */
const badges = new WeakMap();

/** Foundry destroys a token's children whenever it draws the token afresh. @param {Placed} token */
export const badgeOf = (token) => (badges.get(token)?.destroyed ? undefined : badges.get(token));

/** @param {ViewStore} store */
export function watchBadges(store) {
  const drawAll = () => {
    for (const token of canvas.tokens?.placeables ?? []) draw(store, token);
  };
  Hooks.on("refreshToken", (token) => void draw(store, token));
  onDocuments(drawAll);
  store.onChange(drawAll);
}

/** The number comes from this user's own view, so it tells them nothing new. @param {ViewStore} store @param {Placed} token */
function draw(store, token) {
  const combatant = combatantOf(token.document);
  const number = combatant && numberIn(store.find(combatant)?.name ?? "");
  if (!number) return badgeOf(token)?.destroy();
  const badge = badgeOf(token) ?? token.addChild(new PIXI.Text("", STYLE));
  badges.set(token, badge);
  badge.text = number;
  // Status icons fill a token from its top left.
  badge.anchor.set(1, 0);
  badge.position.set(token.w, 0);
}
