// Where several combatants act together, the action bar shows one of them at a time: the lead.

/** @import { CombatantView, View } from "../net/protocol.js" */

/** Lists those who are up and for whom this viewer can act. @param {View} view */
export function playable({ turns, offers, blocked }) {
  const actors = new Set([...offers, ...blocked].filter(isOnBar).map(({ actor }) => actor));
  return turns.map(({ actor }) => actor).filter((actor) => actors.has(actor));
}

/** @param {import("../net/protocol.js").Offer} offer */
const isOnBar = ({ place = "main" }) => place === "main" || place === "more";

/**
 * Once the chosen one is done, the bar stays on their side. It comes last to those whose players are there
 * to act for themselves, so that a repeated key press costs nobody their turn.
 * @param {View} view @param {CombatantView} [chosen]
 */
export function leadOf(view, chosen) {
  const up = playable(view);
  if (up.length < 2) return up[0];
  if (chosen && up.includes(chosen.id)) return chosen.id;
  const byId = new Map(view.combatants.map((one) => [one.id, one]));
  const all = up.flatMap((id) => byId.get(id) ?? []);
  const allies = all.filter(({ side }) => side === chosen?.side);
  const among = allies.length ? allies : all;
  return (among.find(({ owners, away }) => away || !owners?.length) ?? among[0]).id;
}
