// This module fetches the journal's pages, and a panel's other views: the track as it was, or as a player
// sees it.

import { GM } from "./viewers.js";

/** @import { PanelState } from "./state.js" */
/** @import { JournalPage } from "../net/bridge-api.js" */

/** @type {WeakMap<PanelState, JournalPage>} The journal's pages are kept while it is unfolded. */
const loaded = new WeakMap();
/** @type {WeakMap<PanelState, {rev: number}>} This is the past step that is on show, or on its way. */
const looking = new WeakMap();

/** Gives the journal's loaded pages, if it is unfolded. @param {PanelState} state */
export const loadedPages = (state) => (state.unfolded.has("journal") ? loaded.get(state) : undefined);

/** @param {PanelState} state */
export const revOnShow = (state) => looking.get(state)?.rev;

/** @param {PanelState} state */
export function toggleJournal(state) {
  loaded.delete(state);
  state.toggle("journal");
  loadJournal(state);
}

/**
 * Loads the latest page, or the one before `later`.
 * @param {PanelState} state @param {JournalPage} [later]
 */
export async function loadJournal(state, later) {
  if (!state.unfolded.has("journal")) return;
  const { live, as } = state;
  const page = await state.attempt(() => state.encounter.journal(later?.before));
  if (!page || state.live !== live || state.as !== as) return;
  loaded.set(state, { ...page, lines: [...page.lines, ...(later?.lines ?? [])] });
  state.redraw();
}

/** @param {PanelState} state @param {number} rev */
export async function lookBack(state, rev) {
  const wish = { rev };
  looking.set(state, wish);
  const instead = await state.attempt(() => state.encounter.viewAt(rev));
  if (instead && looking.get(state) === wish) state.set({ instead, picking: null, selected: [] });
}

/** @param {PanelState} state */
export function rewind(state) {
  const offer = state.live?.offers.find(({ action }) => action === "rewind");
  if (offer) state.send({ offer, args: { to: looking.get(state)?.rev } }, () => backToNow(state));
}

/** @param {PanelState} state */
export function backToNow(state) {
  looking.delete(state);
  loaded.delete(state);
  state.set({ instead: null, as: GM });
  loadJournal(state);
}

/** @param {PanelState} state @param {string} user */
export function viewAs(state, user) {
  state.close();
  looking.delete(state);
  loaded.delete(state);
  state.as = user;
  refresh(state);
}

/** Brings what is fetched rather than pushed up to date with the live view. @param {PanelState} state */
export async function refresh(state) {
  const { as, live } = state;
  loadJournal(state);
  if (as === GM || looking.has(state)) return;
  const instead = await state.attempt(() => state.encounter.view());
  if (state.as !== as || state.live !== live) return;
  state.set(instead ? { instead, selected: [] } : { instead: null, as: GM });
}
