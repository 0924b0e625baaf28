// The parts of a card on which a creature is edited outside a fight: a character, or a template.

import { h } from "../ui/core/dom.js";
import { face } from "../ui/core/face.js";
import { t } from "../ui/core/words.js";
import { input, read } from "../ui/forms/inputs.js";
import { choosePicture, uploadPortrait } from "../ui/prep/portraits.js";
import { Autosave } from "./autosave.js";

/** @import { Creature, Game } from "../ui/net/bridge-api.js" */
/** @import { Content } from "../ui/core/dom.js" */
/** @import { Page } from "../ui/core/page.js" */
/** @import { Field } from "../ui/net/protocol.js" */
/** @typedef {{label: string, fields: readonly Field[], part: string, args?: object}} Adder */

const HEALTH = ["health", "max_health"];
/** @type {Record<string, unknown>} What an emptied field sends. Any other is cleared by null. */
const EMPTY = { name: "", alias: "", notes: "", owners: [] };

export class CreatureCard {
  /** @type {Creature} */
  creature = { name: "" };
  /** @type {{adder: Adder, typed: Record<string, unknown>} | null} */
  #adding = null;
  #lastSaved = "";

  /** @param {Page & {game: Game}} page @param {(changes: object) => Promise<unknown>} change */
  constructor(page, change) {
    this.page = page;
    this.change = change;
    this.fields = new Autosave(page, (path, value) => this.#store(path, value));
  }

  /** @param {string} path @param {unknown} typed */
  async #store(path, typed) {
    const [part, name] = path.split(/\.(.*)/);
    const value = typed ?? EMPTY[part] ?? null;
    /** @type {Record<string, unknown>} */
    const entries = { [name]: value };
    // A new maximum keeps the wounds, unless the health beside it has just been typed.
    const { health } = this.creature;
    if (
      path === "stats.max_health" &&
      this.#lastSaved === "stats.health" &&
      health &&
      typeof value === "number"
    ) {
      entries.health = Math.min(health, value);
    }
    await this.change({ [part]: name ? entries : value });
    this.#lastSaved = path;
  }

  /** @param {File} file */
  setPortrait(file) {
    this.page.run(async () => this.change({ portrait: await uploadPortrait(this.page.api, file) }));
  }

  /** @param {string} path @param {Field["kind"]} kind @param {string} label @param {unknown} value */
  field(path, kind, label, value, /** @type {Partial<Field>} */ more = {}) {
    const held = this.creature.on_sheet?.includes(path === "stats.health" ? "wounds" : path);
    return this.fields.draw(path, { ...more, name: path, kind, label }, value, held);
  }

  /** @param {Field} field */
  #stat(field) {
    const value = field.name === "health" ? this.creature.health : this.creature.stats?.[field.name];
    return this.field(`stats.${field.name}`, field.kind, field.label, value, field);
  }

  /** @param {"pc" | "npc"} side */
  head(side) {
    const { name, portrait } = this.creature;
    const onclick = () => choosePicture((file) => this.setPortrait(file));
    const health = this.page.game.stats.filter((field) => HEALTH.includes(field.name));
    return h(
      ".tl-character-head",
      null,
      h(
        "button",
        { "aria-label": t("Party.Portrait", { name }), title: t("Portrait.Help"), onclick },
        face({ name, portrait, side }),
      ),
      this.field("name", "text", t("Recruit.Name"), name),
      health.map((field) => this.#stat({ ...field, label: t(`Party.${field.name}`) })),
    );
  }

  stats() {
    const { stats, fleeting_stats } = this.page.game;
    const own = stats.filter((field) => ![...HEALTH, ...fleeting_stats].includes(field.name));
    own.sort((a, b) => Number(a.kind === "flag") - Number(b.kind === "flag"));
    return own.map((field) => this.#stat(field));
  }

  secrets() {
    const { alias, hidden } = this.creature;
    return [
      this.field("alias", "text", t("Recruit.alias"), alias),
      this.field("hidden", "flag", t("Recruit.hidden"), hidden),
    ];
  }

  notes() {
    return this.field("notes", "note", t("Recruit.notes"), this.creature.notes);
  }

  /** @param {string} title @param {Content[]} fields */
  folded(title, fields) {
    return (
      fields.length > 0 &&
      h("details", { key: title }, h("summary", null, title), h(".tl-fields", null, ...fields))
    );
  }

  /** Draws their conditions, weapons and counters, each with a way to add one. */
  belongings() {
    const { conditions = {}, gear = {}, pools = {} } = this.creature;
    const { gear_forms } = this.page.game;
    const items = gear_forms.map(({ label, fields, args }) => ({ label, fields, args, part: "item" }));
    return [
      this.#row("Party.Conditions", this.#tags("conditions", conditions), this.#conditionAdder()),
      (items.length > 0 || Object.keys(gear).length > 0) &&
        this.#row(
          "Party.Gear",
          this.#tags("gear", gear),
          items.map((adder) => this.#opener(adder)),
        ),
      this.#form("item"),
      this.#row("Party.Counters", this.#tags("pools", pools), this.#opener(counterAdder())),
      this.#form("pool"),
    ];
  }

  /** @param {string} part @param {NonNullable<Creature["gear"]>} entries */
  #tags(part, entries) {
    return Object.entries(entries).map(([key, { label, detail, max }]) => {
      const onclick = () => this.page.run(() => this.change({ [part]: { [key]: null } }));
      const held = this.creature.on_sheet?.includes(`${part}.${key}`);
      return h(
        "li.tl-tag",
        { key },
        label,
        (detail ?? max) && h("span.tl-muted", null, detail ?? max),
        !held && h("button", { "aria-label": t("Party.Remove", { name: label }), onclick }, "✕"),
      );
    });
  }

  /** @param {string} words @param {Content[]} content */
  #row(words, ...content) {
    return h(
      "div",
      { key: words },
      h("h3.tl-field-label", null, t(words)),
      h("ul.tl-tags", null, ...content),
    );
  }

  #conditionAdder() {
    const onsubmit = this.page.submitting(async ({ condition }, form) => {
      if (condition.trim()) await this.change({ condition });
      form.reset();
    });
    const adder = h("input.tl-input", {
      name: "condition",
      "aria-label": t("Party.AddCondition"),
      placeholder: t("Party.AddCondition"),
      autocomplete: "off",
      maxlength: 120,
      // Enter submits the form by itself, and leaving the field must do the same.
      onblur: (/** @type {any} */ { target }) => target.value && target.form.requestSubmit(),
    });
    return h("li", { key: "+" }, h("form", { onsubmit }, adder));
  }

  /** @param {Adder | null} adder */
  #open(adder) {
    this.#adding = adder && { adder, typed: {} };
    this.page.redraw();
  }

  /** @param {Adder} adder */
  #opener(adder) {
    const button = h("button.tl-button.tl-quiet", { onclick: () => this.#open(adder) }, `+ ${adder.label}`);
    return h("li", { key: adder.label }, button);
  }

  /** @param {string} part */
  #form(part) {
    if (this.#adding?.adder.part !== part) return null;
    const { adder, typed } = this.#adding;
    const value = (/** @type {Field} */ field) => typed[field.name] ?? field.default;
    const onsubmit = this.page.submitting(async () => {
      const filled = adder.fields.map((field) => [field.name, read(field, value(field))]);
      await this.change({ [adder.part]: { ...adder.args, ...Object.fromEntries(filled) } });
      this.#open(null);
    });
    const blank = (/** @type {Field} */ field) => {
      const change = (/** @type {unknown} */ now) => {
        typed[field.name] = now;
      };
      const control = input(null, field, value(field), { change, name: field.name });
      const label = h("label", null, h("span.tl-field-label", null, field.label), control);
      return h(".tl-field", { key: field.name, "data-kind": field.kind }, label);
    };
    const mounted = (/** @type {HTMLElement} */ form) => form.querySelector("input")?.focus();
    return h(
      "form.tl-adder",
      { key: adder.label, "aria-label": adder.label, mounted, onsubmit },
      h(".tl-fields", null, adder.fields.filter(({ folded }) => !folded).map(blank)),
      this.folded(t("Form.More"), adder.fields.filter(({ folded }) => folded).map(blank)),
      h(
        ".tl-actions",
        null,
        h("button.tl-button.tl-primary", { type: "submit" }, adder.label),
        h("button.tl-button", { key: "cancel", onclick: () => this.#open(null) }, t("Cancel")),
      ),
    );
  }
}

/** @returns {Adder} */
function counterAdder() {
  const choices = ["never", "turn", "round"].map((value) => ({ value, label: t(`Party.Refill.${value}`) }));
  return {
    label: t("Party.AddCounter"),
    part: "pool",
    fields: [
      { name: "label", kind: "text", label: t("Recruit.Name") },
      { name: "max", kind: "number", label: t("Party.HowMany"), min: 1, default: 1 },
      { name: "refill", kind: "choice", label: t("Party.Refills"), choices, default: "never" },
    ],
  };
}
