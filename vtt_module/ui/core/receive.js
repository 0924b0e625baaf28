// When a view arrives, the panel forgets whatever that view has overtaken, and keeps the rest.

import { backToNow, refresh } from "./history.js";
import { allOffers, draftName } from "./offers.js";
import { remember, remembered } from "./storage.js";

/** @import { View } from "../net/protocol.js" */
/** @import { PanelState } from "./state.js" */

/** After a break this long, a fight opens on where it stood. */
const BREAK_MS = 60 * 60 * 1000;

/** @param {PanelState} state @param {View | null} view */
export function receive(state, view) {
  const before = state.live;
  state.set({ live: view });
  if (before && view?.id === before.id) moveOn(state, before, view);
  else startAfresh(state);
  if (!view) return;
  if (!before && isResumed(view)) state.unfolded.add("resumed");
  remember("seen", `${view.id} ${Date.now()}`);
}

/** @param {PanelState} state */
function startAfresh(state) {
  for (const kept of [state.unfolded, state.drafts, state.letters]) kept.clear();
  state.set({ selected: [], picking: null, popup: null, hint: null, actingFor: undefined, nextFight: null });
  backToNow(state);
}

/** @param {View} view */
function isResumed(view) {
  const [id, when] = remembered("seen")?.split(" ") ?? [];
  const steps = new Set(view.journal.filter(({ kind }) => kind === "play").map(({ rev }) => rev));
  // A player who has never seen this fight is joining it, not coming back to it.
  const away = id === view.id ? Date.now() - Number(when) > BREAK_MS : view.viewer.role === "gm";
  return view.status === "running" && steps.size > 1 && away;
}

/** @param {PanelState} state @param {View} before @param {View} view */
function moveOn(state, before, view) {
  refresh(state);
  if (view.rev === before.rev) return;
  state.hint = null;
  state.board.sent = null;
  forgetDrafts(state, view);
  state.unfolded.delete("resumed");
  // A notice that was closed is news again when it next comes.
  for (const text of before.notices ?? [])
    if (!view.notices?.includes(text)) state.unfolded.delete(`read ${text}`);
  if (state.popup?.anchor && !state.popup.draw()) state.close();
  // A click that was never confirmed still needs checking, and a form's refusal still needs mending.
  const { message } = state;
  if (message && !state.popup && message.code !== "timeout" && !message.until) state.fadeMessage();
  if (message?.until?.(view) && !message.until(before)) state.fadeMessage();
  const ended = before.turns.filter(({ key }) => !view.turns.some((turn) => turn.key === key));
  if (ended.some(({ actor }) => state.isGm || state.combatant(actor)?.mine)) {
    for (const fold of ["more", "creature"]) state.unfolded.delete(fold);
    // Someone who is typing about a creature keeps it in front of them.
    if (!state.root.querySelector(".tl-creature input:focus")) state.looking = undefined;
    if (message?.until) state.fadeMessage();
    state.selected = [];
    state.setMap({ targeted: [] });
    state.host.clearTargets?.();
  }
  deselectTheGone(state, before, view);
  const wanted = state.picking && draftName(state.picking.attempt.offer);
  if (wanted && !allOffers(view).some((offer) => draftName(offer) === wanted)) state.picking = null;
}

/** Unsent words go with the offer or the prompt that they were for. @param {PanelState} state @param {View} view */
function forgetDrafts(state, view) {
  if (!state.drafts.size) return;
  const open = new Set([...allOffers(view).map(draftName), ...view.prompts.map(({ id }) => id)]);
  for (const name of state.drafts.keys()) if (!open.has(name)) state.drafts.delete(name);
}

/** @param {PanelState} state @param {View} before @param {View} view */
function deselectTheGone(state, before, view) {
  const cards = new Set(view.lanes.flatMap((lane) => lane.cards.map(({ key }) => key)));
  const standing = new Set(before.combatants.filter(({ out }) => !out).map(({ id }) => id));
  const fallen = view.combatants.filter(({ id, out }) => out && standing.has(id));
  state.selected = state.selected.filter(
    ({ card, combatant }) => cards.has(card) && !fallen.some(({ id }) => id === combatant),
  );
  state.setMap({
    targeted: state.map.targeted.filter((token) => !fallen.some((one) => (one.token ?? one.id) === token)),
  });
}
