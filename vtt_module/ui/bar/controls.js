// A control draws one offer as a button or a row of quick numbers, with a blank beside it where one is
// enough.

import { h } from "../core/dom.js";
import {
  asked,
  draftName,
  isPicked,
  keyOf,
  obstacle,
  shownFields,
  warning,
  withDraft,
} from "../core/offers.js";
import { t } from "../core/words.js";
import { endsLongPress, foresee, hinting } from "../track/forecast.js";
import { act } from "./acting.js";

/** @import { Content, Props } from "../core/dom.js" */
/** @import { Field } from "../net/protocol.js" */
/** @import { Attempt, PanelState } from "../core/state.js" */
/**
 * @typedef {object} Look
 * @property {boolean} [keys] The control gets its hotkeys.
 * @property {string} [key] This hotkey replaces the offer's own.
 * @property {string} [letter] The bar has handed this key to the offer.
 * @property {boolean} [inline] A lone text or number is typed beside the button, not in a form.
 * @property {boolean} [primary] The control is drawn as the primary button.
 * @property {boolean} [plain] The control is not drawn as the primary button.
 * @property {string} [owner] This names the actor where several combatants' offers look alike.
 */

/** @param {PanelState} state @param {Attempt} bare @param {Look} [look] */
export function control(state, bare, look = {}) {
  const missing = asked(bare).filter((field) => !isPicked(field));
  const quick = missing.find((field) => field.quick?.length);
  const rest = missing.filter((field) => field !== quick);
  const typed =
    look.inline && rest.length === 1 && ["text", "number"].includes(rest[0].kind) ? rest[0] : null;
  if (!quick && !typed) return button(state, bare, look);
  const name = draftName(bare.offer);
  const attempt = typed ? withDraft(bare, typed, state.drafts.get(name)) : bare;
  return h(
    ".tl-control",
    { key: keyOf(bare.offer), class: { typed } },
    typed && blank(state, typed, name, look.owner, () => act(state, attempt)),
    quick ? numbers(state, attempt, quick, look) : button(state, attempt, look),
  );
}

/**
 * Draws a control for a list, with a button beside it that opens its whole form.
 * @param {PanelState} state
 */
export function entry(state, /** @type {Attempt} */ attempt, /** @type {Look} */ look = {}) {
  const { offer } = attempt;
  const hasMore = !asked(attempt).length && shownFields(state, offer).some(({ folded }) => folded);
  const label = t("Offer.AdjustOne", { label: offer.label });
  const onclick = () => act(state, attempt, { whole: true });
  return h(
    ".tl-entry",
    { key: draftName(offer) },
    control(state, attempt, look),
    hasMore && h("button.tl-button.tl-quiet.tl-side", { "aria-label": label, title: label, onclick }, "…"),
  );
}

/** @param {PanelState} state @param {Field} field @param {string} name @param {string | undefined} owner */
function blank(state, field, name, owner, /** @type {() => void} */ submit) {
  return h("input.tl-input", {
    key: name,
    "aria-label": owner ? `${owner}: ${field.label}` : field.label,
    placeholder: field.label,
    inputmode: field.kind === "number" ? "numeric" : undefined,
    value: state.drafts.get(name) ?? "",
    oninput: (/** @type {any} */ event) => state.draft(name, event.target.value),
    onkeydown(/** @type {KeyboardEvent} */ event) {
      if (event.key !== "Enter" || event.isComposing) return;
      // A tabletop's HUD is a form, which Enter would submit.
      event.preventDefault();
      // The blank is empty again after the first Enter, so a second one sends nothing.
      if (!state.drafts.get(name)?.trim()) return;
      // The next card or number may be on its way already, and must not be taken for hotkeys.
      const row = /** @type {Element} */ (event.target).closest("[data-prompt]");
      row?.nextElementSibling?.querySelector("input")?.focus();
      submit();
    },
  });
}

/** @param {PanelState} state @param {Attempt} attempt @param {Look} look */
function button(state, attempt, look) {
  const { offer } = attempt;
  const own = look.keys && offer.hotkey ? shifted(attempt, offer.hotkey.toUpperCase()) : undefined;
  const hotkey = own ?? look.key ?? look.letter;
  return trigger(
    state,
    attempt,
    undefined,
    {
      key: keyOf(offer),
      class: {
        primary: (offer.primary || look.primary) && !look.plain,
        own: offer.own,
        pressed: state.picking?.attempt.offer === offer,
      },
      "aria-keyshortcuts": hotkey,
    },
    look.owner && h("span.tl-sr-only", null, `${look.owner}: `),
    h("span.tl-label", null, labelOf(state, attempt)),
    warning(attempt) && h("span.tl-caution", { role: "img", "aria-label": warning(attempt) }, "!"),
    offer.detail && [" ", h("span.tl-detail", null, offer.detail)],
    hotkey && h("kbd", { "aria-hidden": true }, hotkey.replace("Shift+", "⇧")),
  );
}

/** @param {PanelState} state @param {Attempt} attempt @param {Field} field @param {Look} look */
function numbers(state, attempt, field, look) {
  const label = labelOf(state, attempt);
  const name = look.owner ? `${look.owner}: ${label}` : label;
  const other = t("Offer.AdjustOne", { label: name });
  const onclick = () => act(state, attempt, { whole: true });
  return h(
    ".tl-quick",
    { role: "group", "aria-label": name },
    h("span.tl-quick-label", { "aria-hidden": true }, label, look.letter && h("kbd", null, look.letter)),
    field.quick?.map((value) =>
      trigger(
        state,
        { ...attempt, args: { ...attempt.args, [field.name]: value } },
        undefined,
        {
          key: value,
          class: { number: true },
          "data-value": value,
          "aria-label": `${name} ${value}`,
          "aria-keyshortcuts":
            look.keys && value >= 0 && value < 10 ? shifted(attempt, `${value}`) : undefined,
        },
        value,
      ),
    ),
    h(
      "button.tl-button.tl-number",
      {
        key: "other",
        title: other,
        "aria-label": other,
        "aria-keyshortcuts": look.letter,
        onclick,
      },
      "…",
    ),
  );
}

/** @param {Attempt} attempt @param {string} key */
const shifted = (attempt, key) => (attempt.repeat ? `Shift+${key}` : key);

/**
 * A label reads "Strike Raider" once there is a target, and "Edit…" in a menu.
 * @param {PanelState} state @param {Attempt} attempt
 */
function labelOf(state, { offer, args }) {
  if (offer.place === "card" || offer.place === "menu" || offer.place === "none") {
    const asks = asked({ offer, args }).some((field) => !field.quick?.length);
    return asks ? `${offer.label}…` : offer.label;
  }
  const [target, ...more] = args.targets ?? [args.target];
  if (more.length) return t("Offer.Several", { label: offer.label, count: more.length + 1 });
  return `${offer.label} ${state.name(target)}`.trim();
}

/**
 * @param {PanelState} state
 * @param {Attempt} attempt
 * @param {(() => void) | undefined} accepted
 * @param {Props} props
 * @param {Content[]} content
 */
export function trigger(state, attempt, accepted, props, ...content) {
  const { offer } = attempt;
  const why = obstacle(attempt);
  return h(
    "button.tl-button",
    {
      "data-action": offer.action,
      "data-actor": offer.actor,
      "data-choice": offer.args.choice,
      "data-repeat": attempt.repeat,
      "aria-disabled": why ? true : undefined,
      // The dock may cut a long detail short.
      title: why || offer.help || (state.host.shape === "slim" && offer.detail) || undefined,
      ...hinting(state, () => foresee(state, attempt)),
      onclick(/** @type {MouseEvent} */ event) {
        if (!endsLongPress()) act(state, attempt, { whole: event.altKey, accepted });
      },
      oncontextmenu(/** @type {PointerEvent} */ event) {
        event.preventDefault();
        const touched = event.pointerType === "touch" || matchMedia("(hover: none)").matches;
        if (!touched) act(state, attempt, { whole: true });
      },
      ...props,
    },
    ...content,
  );
}
