// Each kind of field has an input. A form keeps what was typed as typed; `read` makes it a value.

import { h } from "../core/dom.js";
import { takesSeveral } from "../core/offers.js";
import { t } from "../core/words.js";

/** @import { Content, Props } from "../core/dom.js" */
/** @import { Field } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */
/** @typedef {Props & {change(value: any): void}} Wiring */

/**
 * Gives the value to send, or undefined for a blank. What is no number goes as typed, for the bridge to
 * explain.
 * @param {Field} field @param {any} typed
 */
export function read({ kind }, typed) {
  if (typeof typed !== "string") return typed ?? undefined;
  const text = typed.trim();
  const number = (/** @type {string} */ word) => (Number.isNaN(Number(word)) ? word : Number(word));
  if (!text) return undefined;
  if (kind === "number") return number(text);
  if (kind === "numbers") return text.split(/[\s,]+/).map(number);
  if (kind === "names") return text.split(",").flatMap((name) => name.trim() || []);
  return text;
}

/**
 * Draws an input with its label and its help.
 * @param {PanelState} state @param {Field} field @param {any} value
 */
export function labelled(state, field, value, /** @type {(value: any) => void} */ change) {
  const needed = !field.optional && (field.default ?? null) === null && field.kind !== "flag";
  const several = checkboxes(state, field, value);
  const help = [field.warnings?.[value], field.help].filter(Boolean).join(" ");
  const label = h("span.tl-field-label", null, field.label);
  const control = several
    ? h("fieldset", null, h("legend.tl-field-label", null, field.label), ticks(several, value || [], change))
    : h("label", null, label, input(state, field, value, { change, required: needed, name: field.name }));
  return h(
    ".tl-field",
    {
      key: field.name,
      "data-kind": several ? "several" : field.kind,
      "data-long": field.choices?.some((one) => one.label.length > 16),
    },
    control,
    help && h("p.tl-help", null, help),
  );
}

/**
 * @param {PanelState | null} state Only a field that picks combatants or cards needs it.
 * @param {Field} field
 * @param {any} value
 * @param {Wiring} wiring
 * @returns {Content}
 */
export function input(state, field, value, { change, ...props }) {
  const oninput = (/** @type {any} */ event) => change(event.target.value);
  if (field.kind === "flag") {
    const onchange = (/** @type {any} */ event) => change(event.target.checked);
    return h("input.tl-tick", {
      ...props,
      placeholder: undefined,
      type: "checkbox",
      checked: !!value,
      onchange,
    });
  }
  if (["choice", "target", "card"].includes(field.kind)) {
    // A setting always has a value, so a blank could not clear it.
    const blank = !value || (field.optional && !field.current);
    const choices = [...(blank ? [{ value: "", label: "" }] : []), ...choicesOf(state, field)];
    const options = choices.map((one) => h("option", { key: one.value, value: one.value }, one.label));
    return h("select.tl-input", { ...props, value: value ?? "", oninput }, options);
  }
  const text = Array.isArray(value) ? value.join(", ") : String(value ?? "");
  if (field.kind === "note") return h("textarea.tl-input", { ...props, rows: 3, value: text, oninput });
  // A phone's number pad has no minus sign.
  const inputmode = field.kind === "number" && (field.min ?? -1) >= 0 ? "numeric" : undefined;
  return h("input.tl-input", { ...props, inputmode, autocomplete: "off", value: text, oninput });
}

/** @param {PanelState | null} state @param {Field} field */
function choicesOf(state, field) {
  if (field.kind === "choice" || !state) return field.choices ?? [];
  const { cards } = state;
  const all = field.kind.startsWith("target")
    ? state.view.combatants.map(({ id, name }) => ({ value: id, label: name }))
    : cards.map(({ key, combatant, label }) => {
        const name = state.name(combatant);
        return { value: key, label: name && name !== label ? `${name}: ${label}` : label };
      });
  return all.filter(({ value }) => field.among?.includes(value) ?? true);
}

/** @param {PanelState} state @param {Field} field @param {any} value */
function checkboxes(state, field, value) {
  if (takesSeveral(field)) return choicesOf(state, field);
  const users = field.name === "owners" ? (state.host.users?.() ?? []) : [];
  // Where a user's id is their name it can be typed, even before they have a link.
  if (users.every(({ id, name }) => id === name)) return undefined;
  const strangers = [...(value || [])].filter((id) => !users.some((user) => user.id === id));
  return [
    ...users.map(({ id, name }) => ({ value: id, label: name })),
    ...strangers.map((id) => ({ value: id, label: id })),
  ];
}

/** @param {readonly {value: string, label: string}[]} choices @param {string[]} ticked */
function ticks(choices, ticked, /** @type {(value: string[]) => void} */ change) {
  if (!choices.length) return h("span.tl-muted", null, t("Form.NoChoices"));
  return h(
    ".tl-ticks",
    null,
    choices.map(({ value, label }) => {
      const checked = ticked.includes(value);
      const onchange = () => change(checked ? ticked.filter((one) => one !== value) : [...ticked, value]);
      return h("label", { key: value }, h("input.tl-tick", { type: "checkbox", checked, onchange }), label);
    }),
  );
}
