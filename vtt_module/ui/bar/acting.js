// A click on an offer sends it, explains why it cannot be sent, or asks for what is still missing.

import {
  asked,
  canForce,
  draftName,
  fromPicks,
  isDefaults,
  isPicked,
  obstacle,
  picked,
  takesSeveral,
  warning,
  withDraft,
} from "../core/offers.js";
import { t } from "../core/words.js";
import { openForm } from "../forms/form.js";
import { openStatGrid } from "../forms/stat-grid.js";
import { openAdd } from "../prep/add-form.js";

/** @import { Attempt, PanelState, Pick } from "../core/state.js" */

/**
 * @param {PanelState} state
 * @param {Attempt} attempt
 * @param {{whole?: boolean, accepted?: () => void, saved?: boolean}} [how] `whole` opens the form even if nothing is missing.
 */
export function act(state, attempt, how = {}) {
  const { offer } = attempt;
  if (!how.saved && state.typedStats.unsaved) return void afterSaving(state, attempt, how);
  if (isDefaults(offer) && typedAnswers(state).length) return void answerThenDefaults(state);
  if (offer.action === "set_stats") return openStatGrid(state, offer.label);
  const why = !attempt.force && obstacle(attempt);
  if (why) {
    const run = () => act(state, { ...attempt, force: true }, how);
    const remedy = state.isGm && canForce(offer) ? { label: t("Offer.Force"), run } : undefined;
    return state.complain({ message: why, rule: offer.rule }, remedy);
  }
  if (offer.fields.some(({ kind }) => kind === "combatant" || kind === "combatants")) {
    return openAdd(state, attempt);
  }
  const missing = asked(attempt);
  if (how.whole || state.adjusting) return openForm(state, attempt, true);
  if (missing.length > 1 || !missing.every(isPicked)) return openForm(state, attempt, false);
  state.close();
  if (missing.length) return askForCards(state, attempt, missing[0]);
  const usedCards = offer.fields.some(takesSeveral);
  sendOrWarn(state, attempt, () => {
    if (usedCards) state.set({ selected: [] });
    how.accepted?.();
  });
}

/** What the rules warn of, such as a target out of range, takes a second click. @param {PanelState} state */
function sendOrWarn(state, /** @type {Attempt} */ attempt, /** @type {() => void} */ accepted = () => {}) {
  const caution = warning(attempt);
  const run = () => state.send(attempt, accepted);
  if (caution) state.complain({ message: caution }, { label: t("Offer.Anyway"), run });
  else run();
}

/** @param {PanelState} state @param {Attempt} attempt @param {import("../net/protocol.js").Field} field */
function askForCards(state, attempt, field) {
  // On a phone the open drawer would keep the cards off the screen.
  if (state.narrow) state.unfolded.delete("more");
  const selected = state.selected.filter(
    (one) => picked(field, one) && one.combatant !== attempt.offer.actor,
  );
  state.set({
    picking: { attempt, field },
    hint: null,
    selected: takesSeveral(field) ? selected : state.selected,
  });
}

/** @param {PanelState} state */
function typedAnswers(state) {
  const typed = state.view.offers.filter(
    (offer) => offer.action === "answer" && state.drafts.get(draftName(offer))?.trim(),
  );
  return typed.map((offer) => {
    const bare = { offer, args: {} };
    return withDraft(bare, asked(bare)[0], state.drafts.get(draftName(offer)));
  });
}

/** An answer that has been typed counts, whether or not it was entered. @param {PanelState} state */
async function answerThenDefaults(state) {
  const open = state.view.prompts.length;
  const typed = typedAnswers(state);
  for (const attempt of typed) if (!(await state.send(attempt))) return;
  if (typed.length === open || !(await state.catchUp())) return;
  const offer = state.view.offers.find(isDefaults);
  if (offer) state.send({ offer, args: {} });
}

/** What was typed counts first. No way of starting goes ahead without it. @param {PanelState} state */
async function afterSaving(
  state,
  /** @type {Attempt} */ attempt,
  /** @type {Parameters<typeof act>[2]} */ how,
) {
  const starts = state.view.status === "setup" && !attempt.offer.place;
  if ((await state.typedStats.save(starts)) || !starts) act(state, attempt, { ...how, saved: true });
}

/** A click on a card answers a question, or makes that card the target. @param {PanelState} state */
export function pick(state, /** @type {Pick} */ chosen, adding = false) {
  const { picking, selected, view } = state;
  if (picking && !takesSeveral(picking.field)) return pickOne(state, picking, chosen);
  if (picking && !picked(picking.field, chosen)) {
    return state.complain({ message: picking.field.why || t("Pick.NotThat") });
  }
  const wantsSeveral = view.offers.some(
    (offer) => !offer.place && offer.fields.some((field) => field.kind === "cards" && picked(field, chosen)),
  );
  const others = selected.filter(({ card }) => card !== chosen.card);
  if (others.length < selected.length) return state.set({ selected: others });
  const most = picking?.field.max;
  if (most && others.length >= most) {
    return state.complain({ message: picking.field.why || t("Pick.AtMost", { count: most }) });
  }
  state.set({ selected: picking || adding || wantsSeveral ? [...others, chosen] : [chosen] });
}

/** @param {PanelState} state @param {NonNullable<PanelState["picking"]>} picking @param {Pick} chosen */
function pickOne(state, { attempt, field }, chosen) {
  const value = picked({ ...field, among: null }, chosen);
  if (!value) return;
  const whole = { ...attempt, args: { ...attempt.args, [field.name]: value } };
  if (picked(field, chosen) || attempt.force) return sendOrWarn(state, whole);
  const remedy = { label: t("Offer.Force"), run: () => state.send({ ...whole, force: true }) };
  state.complain({ message: field.why || t("Pick.NotThat") }, state.isGm && field.why ? remedy : undefined);
}

/** Sends what has been picked so far. @param {PanelState} state */
export function finishPicking(state) {
  if (!state.picking) return;
  const { attempt, field } = state.picking;
  const value = takesSeveral(field) ? fromPicks(field, state.selected) : undefined;
  sendOrWarn(state, { ...attempt, args: { ...attempt.args, [field.name]: value } }, () =>
    state.set({ selected: [] }),
  );
}
