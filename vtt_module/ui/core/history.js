// This module fetches the journal's pages, and a panel's other views: the track as it was, or as a player
// sees it. An answer that was overtaken on its way is dropped.

import { GM } from "./viewers.js";

/** @import { PanelState } from "./state.js" */
/** @import { JournalPage } from "../net/bridge-api.js" */

/** @param {PanelState} state */
export function toggleJournal(state) {
  state.journal = null;
  state.toggle("journal");
  loadJournal(state);
}

/**
 * Loads the latest page, or the one before `later`.
 * @param {PanelState} state @param {JournalPage} [later]
 */
export async function loadJournal(state, later) {
  if (!state.unfolded.has("journal")) return;
  const { live } = state;
  const { as } = state.viewpoint;
  const page = await state.tryOrShow(() => state.encounter.journal(later?.before));
  if (!page || !state.unfolded.has("journal") || state.live !== live || state.viewpoint.as !== as) return;
  state.set({ journal: { ...page, lines: [...page.lines, ...(later?.lines ?? [])] } });
}

/** @param {PanelState} state @param {number} rev */
export async function lookBack(state, rev) {
  const wanted = { ...state.viewpoint, rev };
  state.viewpoint = wanted;
  const view = await state.tryOrShow(() => state.encounter.viewAt(rev));
  if (!view || state.viewpoint !== wanted) return;
  state.set({ viewpoint: { ...wanted, view }, picking: null, selected: [] });
}

/** @param {PanelState} state */
export function rewind(state) {
  const offer = state.live?.offers.find(({ action }) => action === "rewind");
  if (offer) state.send({ offer, args: { to: state.viewpoint.rev } }, () => backToNow(state));
}

/** @param {PanelState} state */
export function backToNow(state) {
  state.set({ viewpoint: { as: GM }, journal: null });
  loadJournal(state);
}

/** @param {PanelState} state @param {string} user */
export function viewAs(state, user) {
  state.close();
  state.journal = null;
  state.viewpoint = { as: user, view: state.viewpoint.view };
  refresh(state);
}

/** Brings what is fetched rather than pushed up to date with the live view. @param {PanelState} state */
export async function refresh(state) {
  const { live } = state;
  const { as, rev } = state.viewpoint;
  loadJournal(state);
  if (as === GM || rev !== undefined) return;
  const view = await state.tryOrShow(() => state.encounter.view());
  if (state.live !== live || state.viewpoint.as !== as || state.viewpoint.rev !== undefined) return;
  if (view) state.set({ viewpoint: { as, view }, selected: [] });
  else state.set({ viewpoint: { as: GM } });
}
