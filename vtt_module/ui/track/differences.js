// Where a card and its token part, the GM is told, and one click settles it either way.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";

/** @import { CombatantView, Difference } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */

/** The rest wait on their cards, so that the map stays in sight. */
const BANNERS = 2;

/** @param {PanelState} state @param {CombatantView} who */
export const lacksToken = ({ host, isGm }, who) => isGm && host.giveToken && (!who.token || who.token_gone);

/** @param {PanelState} state @param {CombatantView} who @param {Difference} difference */
function settling(state, who, { field, text, keep_track, keep_token }) {
  const offer = state.offer("settle");
  const button = (/** @type {string} */ keep, /** @type {string} */ label) => {
    const onclick = () => offer && state.send({ offer, args: { target: who.id, field, keep } });
    return h("button.tl-button", { key: keep, "data-keep": keep, onclick }, label);
  };
  const words = h("p", null, h("strong", null, who.name), `: ${text}`);
  return [words, offer && [button("track", keep_track), button("token", keep_token)]];
}

/** Draws all that there is to settle about someone. @param {PanelState} state @param {CombatantView} who @param {boolean} [lostOnly] */
export function differences(state, who, lostOnly = false) {
  const row = (/** @type {string} */ field, /** @type {any} */ content) =>
    h(".tl-banner", { key: `${who.id} ${field}`, "data-difference": field }, content);
  const rows = (who.differences ?? []).map((one) => row(one.field, settling(state, who, one)));
  if (!lacksToken(state, who) || (lostOnly && (!who.token_gone || who.out))) return rows;
  const give = h("button.tl-button", { onclick: () => state.host.giveToken?.(who.id) }, t("Map.GiveToken"));
  return [...rows, row("token", [h("p", null, t("Map.NoToken", { name: who.name })), give])];
}

/** @param {PanelState} state */
export const differenceBanners = (state) =>
  state.view.combatants.flatMap((who) => differences(state, who, true)).slice(0, BANNERS);
