// The full action bar and the dock's row are both made of these parts.

import { h } from "../core/dom.js";
import {
  aimed,
  fromPicks,
  grouped,
  isDefaults,
  isMain,
  offersAt,
  placeOf,
  takesSeveral,
} from "../core/offers.js";
import { t } from "../core/words.js";
import { meter } from "../track/card.js";
import { finishPicking } from "./acting.js";
import { control } from "./controls.js";
import { playable } from "./lead.js";
import { lettersFor } from "./letters.js";

/** @import { Offer } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */
/** @typedef {ReturnType<typeof lettersFor>} Letters */
/** @typedef {ReturnType<typeof sorted>} Sorted */

/** More short rows than this are folded away. */
const ROWS = 6;
/** When more than this many act together, they are chosen from a list. */
const CHIPS = 8;

/** Sorts the bar's offers into the lead's, those of others who may act, and the end. @param {PanelState} state */
export function sorted(state) {
  const { view } = state;
  const all = offersAt(view, "main", "more").filter((offer) => !isDefaults(offer));
  const offers = all.filter(({ action }) => action !== "end");
  const actors = new Set(offers.flatMap(({ actor }) => actor ?? []));
  const up = playable(view);
  const lead = state.lead ?? (actors.size === 1 && !state.isGm ? [...actors][0] : undefined);
  const leading = offers
    .filter(({ actor }) => !actor || actor === lead)
    .sort((a, b) => Number(b.own ?? false) - Number(a.own ?? false));
  const others = offers.filter(({ actor }) => actor && actor !== lead && !up.includes(actor));
  const own = view.turns.map(({ actor }) => state.combatant(actor)).find((who) => who?.mine);
  // During their turn the table may still be waiting for someone else's reaction.
  const yours = !state.isGm && own && view.awaited.includes(own.id) ? own.name : "";
  const end = all.find(({ action }) => action === "end");
  return { up, lead, leading, others, end, yours, letters: lettersFor(view, leading, others, state.letters) };
}

/** What ends a turn sits at the right, where it stays put from turn to turn. @param {Offer} offer */
export const ends = (offer) => Boolean(offer.repeats || offer.gesture === "next");

/** Gives a function that draws the lead's main offers. @param {PanelState} state @param {Sorted} bar */
export function mainControl(state, { leading, letters }) {
  const inline = leading.filter((offer) => offer.actor && isMain(offer)).length <= 3;
  return (/** @type {Offer} */ offer) =>
    control(state, aimed(state, offer), { keys: true, letter: letters.get(offer), inline });
}

/** @param {PanelState} state @param {string} yours */
export function headline(state, yours) {
  const { view } = state;
  if (yours) return t("Bar.You", { name: yours });
  if (!state.isGm && view.awaited.some((id) => state.combatant(id)?.mine)) return t("Alert.Nudge");
  return view.waiting || t(`Bar.${view.status}`);
}

/** @param {PanelState} state @param {string | undefined} actor */
export function budget(state, actor) {
  const cards = state.cards.filter((card) => card.combatant === actor);
  const card = cards.find((one) => one.state === "active") ?? cards.find((one) => one.state === "waiting");
  // A meter beside someone else's name would read as theirs.
  return card?.meter && state.view.awaited.includes(actor ?? "") && meter(card.meter);
}

/** @param {PanelState} state @param {Sorted} bar */
export function chooser(state, { up, lead }) {
  const choose = (/** @type {string} */ id) => state.set({ actingFor: state.combatant(id) });
  const label = h("span.tl-muted", null, t("Bar.ActFor"));
  if (up.length > CHIPS || state.host.shape === "slim") {
    const oninput = (/** @type {any} */ event) => choose(event.target.value);
    const options = up.map((actor) => h("option", { key: actor, value: actor }, state.name(actor)));
    return h("label.tl-chooser", null, label, h("select.tl-input", { value: lead, oninput }, options));
  }
  const chip = (/** @type {string} */ actor) =>
    h(
      "button.tl-chip",
      { key: actor, "aria-pressed": actor === lead, onclick: () => choose(actor) },
      state.name(actor),
    );
  return h(".tl-chooser", { role: "group", "aria-label": t("Bar.ActFor") }, label, up.map(chip));
}

/** @param {PanelState} state */
export function adjuster(state) {
  const onclick = () => {
    state.close();
    state.set({ adjusting: !state.adjusting });
  };
  const adjustable = offersAt(state.view, "main", "more", "prompt").length > 0;
  return adjustable && h("button.tl-chip", { "aria-pressed": state.adjusting, onclick }, t("Bar.Adjust"));
}

/** @param {PanelState} state @param {Offer[]} offers @param {string | undefined} lead */
export function runRow(state, offers, lead) {
  const count = state.view.turns.find(({ actor }) => actor === lead)?.run ?? 0;
  const repeating = offers.filter((offer) => offer.repeats && isMain(offer));
  if (count < 2 || !state.isGm || !repeating.length) return null;
  const owner = t("Bar.Run", { count, group: state.combatant(lead)?.group ?? "" });
  return h(
    ".tl-actions.tl-ending.tl-run",
    { key: "run" },
    h("strong", { "aria-hidden": true }, owner),
    repeating.map((offer) =>
      control(state, { offer, args: {}, repeat: true }, { keys: true, plain: true, owner }),
    ),
  );
}

/** @param {PanelState} state @param {NonNullable<PanelState["picking"]>} wanted */
export function picking(state, { attempt, field }) {
  const several = takesSeveral(field);
  const finish = {
    onclick: () => finishPicking(state),
    disabled: several && !fromPicks(field, state.selected),
  };
  return h(
    ".tl-picking",
    null,
    h(
      "span",
      { role: "status" },
      h("strong", null, attempt.offer.label),
      ` ${t(several ? "Pick.Several" : "Pick.One", { label: field.label })}`,
    ),
    several &&
      h(
        "button.tl-button.tl-primary",
        { ...finish, "aria-keyshortcuts": "E" },
        t("Pick.Done", { label: attempt.offer.label, count: state.selected.length }),
      ),
    !several && field.optional && h("button.tl-button", finish, t("Pick.Nobody")),
    h("button.tl-button", { key: "cancel", onclick: () => state.set({ picking: null }) }, t("Cancel")),
  );
}

/** @param {PanelState} state @param {Offer[]} offers */
export function drawer(state, offers) {
  const folded = offers.filter((offer) => placeOf(offer) === "more");
  if (!folded.length) return null;
  return h(
    ".tl-drawer",
    null,
    grouped(folded, (offer) => offer.group ?? "").map(([group, members]) =>
      h(
        ".tl-group",
        { key: group, class: { loose: !group }, role: "group", "aria-label": group || t("Bar.More") },
        group && h("h3", null, group),
        members.map((offer) => control(state, aimed(state, offer), { keys: true })),
      ),
    ),
  );
}

/** @param {PanelState} state @param {Offer[]} offers @param {Letters} letters */
export function shortRows(state, offers, letters) {
  const rows = grouped(offers, (offer) => offer.actor ?? "").filter(([, own]) => own.some(isMain));
  if (!rows.length) return null;
  const open = state.unfolded.has("rows");
  const selected = new Set(state.selected.map(({ combatant }) => combatant));
  const room = state.host.shape === "slim" ? rows.length : state.narrow ? 2 : ROWS;
  const shown = rows.filter(([actor], index) => open || index < room || selected.has(actor));
  return h(
    ".tl-others",
    null,
    shown.map(([actor, own]) => shortRow(state, actor, own, letters)),
    rows.length > room &&
      h(
        "button.tl-link.tl-fold",
        { "aria-expanded": open, onclick: () => state.toggle("rows") },
        open ? t("Bar.Fewer") : t("Bar.Everyone", { count: rows.length }),
      ),
  );
}

/**
 * A short row holds only main offers. The combatant's folded ones are in their card's menu.
 * @param {PanelState} state @param {string} actor
 */
function shortRow(state, actor, /** @type {Offer[]} */ offers, /** @type {Letters} */ letters) {
  const owner = state.name(actor);
  return h(
    ".tl-other",
    { key: actor, "data-row": true },
    h("strong.tl-other-name", { "aria-hidden": true }, owner),
    h(
      ".tl-actions",
      null,
      offers.filter(isMain).map((offer) =>
        control(state, aimed(state, offer), {
          inline: true,
          plain: true,
          letter: letters.get(offer),
          owner,
        }),
      ),
    ),
  );
}
