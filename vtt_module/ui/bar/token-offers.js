// A tabletop shows these offers beside one token, as on its HUD.

import { h } from "../core/dom.js";
import { aimed, offersAt } from "../core/offers.js";
import { t } from "../core/words.js";
import { healthOffer, healthTargets, openHealth } from "../track/health.js";
import { control } from "./controls.js";

/** @import { PanelState } from "../core/state.js" */

/** @param {PanelState} state @param {string} token */
export function tokenOffers(state, token) {
  const who = state.view.combatants.find((one) => one.token === token);
  if (!who) return null;
  const own = offersAt(state.view, "main", "prompt").filter(({ actor }) => actor === who.id);
  const onclick = (/** @type {any} */ event) =>
    openHealth(state, healthTargets(state, who.id), event.currentTarget.getBoundingClientRect());
  const props = { key: "health", "data-action": "adjust_health", "aria-haspopup": "dialog", onclick };
  const health = who.health && healthOffer(state) && h("button.tl-button", props, t("Health.Title"));
  const controls = own.map((offer) => control(state, aimed(state, offer)));
  return (controls.length > 0 || health) && h(".tl-token-offers", null, controls, health);
}
