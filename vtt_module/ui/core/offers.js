// These functions read offers: which there are, what the context fills in, and what is left to ask.

import { t } from "./words.js";

/** @import { Field, Offer, View } from "../net/protocol.js" */
/** @import { Attempt, PanelState, Pick } from "./state.js" */

/** This field of an answer makes it a standing order. It has a menu of its own, and no place in a form. */
export const REMEMBER = "remember";

/** A click on a card can fill in these kinds of field. */
const PICKED = new Set(["target", "targets", "card", "cards"]);

/** @param {Field} field */
export const isPicked = (field) => PICKED.has(field.kind);

/** @param {Field} field */
export const takesSeveral = (field) => field.kind === "targets" || field.kind === "cards";

/** @param {Field} field */
const isShown = (field) => !["data", "path", "position"].includes(field.kind) && field.name !== REMEMBER;

/** Lists the fields of an offer that this viewer's form has. @param {PanelState} state @param {Offer} offer */
export const shownFields = (state, offer) =>
  offer.fields.filter((field) => isShown(field) && (state.isGm || !field.gm));

/** @param {Offer} offer */
export const placeOf = (offer) => offer.place ?? "main";

/** @param {Offer} offer */
export const isMain = (offer) => placeOf(offer) === "main";

/** An offer's key is the same from view to view. @param {Offer} offer */
export const keyOf = (offer) => `${offer.action} ${JSON.stringify(offer.args)}`;

/** Names what is typed beside an offer's button. @param {Offer} offer */
export const draftName = (offer) => `${offer.actor} ${keyOf(offer)}`;

/** Lists open and blocked offers together, in the ruleset's order. @param {View} view */
export function allOffers({ offers, blocked }) {
  const all = [...offers];
  for (const offer of blocked.toReversed()) all.splice(offer.after ?? 0, 0, offer);
  return all;
}

/** @param {View} view @param {...string} places */
export const offersAt = (view, ...places) => allOffers(view).filter((one) => places.includes(placeOf(one)));

/** Lists the fields that someone still has to be asked for. @param {Attempt} attempt */
export function asked({ offer, args }) {
  return offer.fields.filter((field) => !field.folded && isShown(field) && !(field.name in args));
}

/**
 * Gives what picking this card would put in the field, if it may be picked.
 * @param {Field} field @param {Pick} pick
 */
export function picked(field, { card, combatant }) {
  const value = field.kind.startsWith("card") ? card : combatant;
  return value && (!field.among || field.among.includes(value)) ? value : undefined;
}

/**
 * Gives the field's value from these picks, if they are enough and not too many.
 * @param {Field} field @param {Pick[]} picks
 */
export function fromPicks(field, picks) {
  const values = [...new Set(picks.flatMap((pick) => picked(field, pick) ?? []))];
  if (!takesSeveral(field)) return values.at(-1);
  const fits = values.length >= Math.max(field.min ?? 1, 1) && values.length <= (field.max ?? Infinity);
  return fits ? values : undefined;
}

/** Finds the field that says whom or what an offer is about. @param {Offer} offer */
export const subjectField = (offer) =>
  offer.fields.find((field) => isPicked(field) && PICKED.has(field.name));

/** Finds the list from which an offer picks something to change. @param {Offer} offer */
export const editedField = (offer) =>
  offer.fields.find(({ choices }) => choices?.some((choice) => "values" in choice));

/**
 * Leaves an offer's fields open, except that a skip is always of whom the bar shows.
 * @param {PanelState} state @param {Offer} offer @returns {Attempt}
 */
export function unaimed(state, offer) {
  const skips =
    offer.action === "skip" && state.view.turns.length > 1 && subjectField(offer)?.kind === "target";
  return { offer, args: skips ? { target: state.lead } : {} };
}

/** Aims an offer at the selected cards, or else at the tabletop's targets. @param {PanelState} state */
export function aimed(state, /** @type {Offer} */ offer) {
  const field = subjectField(offer);
  if (!field || field.folded || offer.action === "skip" || editedField(offer)) return unaimed(state, offer);
  const targeted = state.view.combatants.filter(
    ({ id, token }) => id !== offer.actor && state.map.targeted.includes(token ?? id),
  );
  const onMap = targeted.map(({ id }) => ({ card: "", combatant: id }));
  // A click on one's own card is to find the token, so aiming at oneself takes picking it when asked.
  const others = state.selected.filter(
    ({ combatant }) => !field.kind.startsWith("target") || combatant !== offer.actor,
  );
  const value = fromPicks(field, others) ?? fromPicks(field, onMap);
  return { offer, args: value ? { [field.name]: value } : {} };
}

/**
 * Gives the offer as an entry of this card's menu, if it belongs there.
 * @param {Offer} offer @param {Pick} pick
 */
export function about(offer, pick) {
  const { target, card } = offer.args;
  const field = subjectField(offer);
  if (card !== undefined) return card === pick.card ? { offer, args: {} } : undefined;
  if (target !== undefined) return target === pick.combatant ? { offer, args: {} } : undefined;
  if (offer.actor && offer.actor !== pick.combatant) return undefined;
  if (!field) return offer.actor ? { offer, args: {} } : undefined;
  if (offer.actor && field.kind === "target") return { offer, args: {} };
  const value = picked(field, pick);
  return value ? { offer, args: { [field.name]: takesSeveral(field) ? [value] : value } } : undefined;
}

/** Says why an attempt cannot be sent as it stands, or gives nothing if it can. @param {Attempt} attempt */
export function obstacle({ offer, args }) {
  if (offer.why) return offer.why;
  const past = offer.fields.find(
    ({ kind, name, max }) => kind === "number" && args[name] > (max ?? Infinity),
  );
  return past && (past.why || t("Offer.AtMost", { label: past.label, max: past.max ?? 0 }));
}

/** A GM can overrule the rules, but not the wait for an open prompt. @param {Offer} offer */
export const canForce = (offer) => offer.why_code !== "waiting";

/** Gives what the rules warn of about the chosen target. @param {Attempt} attempt */
export function warning({ offer, args }) {
  const of = (/** @type {Field} */ { name, warnings }) => [args[name]].flat().map((id) => warnings?.[id]);
  return offer.fields.flatMap(of).find(Boolean);
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} name
 * @returns {[string, T[]][]} The groups come in order of first appearance.
 */
export function grouped(items, name) {
  /** @type {Map<string, T[]>} */
  const groups = new Map();
  for (const item of items) {
    if (!groups.get(name(item))?.push(item)) groups.set(name(item), [item]);
  }
  return [...groups];
}

/** The offer to take the defaults is drawn with the prompts that it answers. @param {Offer} offer */
export const isDefaults = (offer) => offer.action === "take_defaults";

/** Fills in what was typed beside an offer's button. @param {Attempt} attempt @param {Field} field @param {string} [draft] */
export function withDraft(attempt, field, draft = "") {
  const text = draft.trim();
  if (!text && !field.optional && (field.default ?? null) === null) return attempt;
  const value = field.kind === "number" ? Number(text) : text;
  return { ...attempt, args: { ...attempt.args, [field.name]: text ? value : undefined } };
}
