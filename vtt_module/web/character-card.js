// One character on the party page. A field is saved when the focus leaves it, and keeps its text if it is refused.

import { h } from "../ui/core/dom.js";
import { face } from "../ui/core/face.js";
import { submitting } from "../ui/core/page.js";
import { t } from "../ui/core/words.js";
import { input, read } from "../ui/forms/inputs.js";
import { choosePicture, uploadPortrait } from "../ui/prep/portraits.js";
import { linkTo } from "./address.js";

/** @import { Character } from "../ui/net/bridge-api.js" */
/** @import { Content } from "../ui/core/dom.js" */
/** @import { Field } from "../ui/net/protocol.js" */
/** @import { PartyPage } from "./party.js" */

const HEALTH = ["health", "max_health"];
/** @type {Partial<Record<Field["kind"], unknown>>} What an emptied field sends. A stat is cleared by null. */
const EMPTY = { names: [], note: "" };

export class CharacterCard {
  /** @type {Map<string, {field: Field, typed: any, sent: boolean}>} They are kept by their field's path. */
  #drafts = new Map();

  /** @param {PartyPage} page @param {Character} character */
  constructor(page, character) {
    this.page = page;
    this.character = character;
  }

  /** @param {object} changes */
  #change(changes) {
    return this.page.api.updateCharacter(this.character.id, changes);
  }

  save() {
    for (const [path, draft] of this.#drafts) {
      if (draft.sent) continue;
      draft.sent = true;
      const [part, name] = path.split(/\.(.*)/);
      const value =
        read(draft.field, draft.typed) ?? EMPTY[draft.field.kind] ?? (part === "name" ? "" : null);
      this.page.run(async () => {
        await this.#change({ [part]: name ? { [name]: value } : value }).catch((failure) => {
          const reason = failure.reason ?? failure.message;
          throw {
            message: t("Party.Refused", { name: this.character.name, field: draft.field.label, reason }),
          };
        });
        await this.page.load();
        if (this.#drafts.get(path) === draft) this.#drafts.delete(path);
      });
    }
  }

  /** @param {File} file */
  setPortrait(file) {
    this.page.run(async () => this.#change({ portrait: await uploadPortrait(this.page.api, file) }));
  }

  draw() {
    const { id, name, portrait, fight, on_sheet, benched, stats = {}, health } = this.character;
    const game = this.page.gameOf(this.character.game);
    const values = /** @type {Record<string, unknown>} */ ({ ...stats, health });
    const stat = (/** @type {Field} */ field) =>
      this.#field(`stats.${field.name}`, field, values[field.name]);
    const running = this.page.encounters.find((one) => one.id === fight);
    const onclick = () => choosePicture((file) => this.setPortrait(file));
    return h(
      "section.tl-box.tl-character",
      { key: id, "data-character": id, "aria-label": name, class: { benched }, onchange: () => this.save() },
      h(
        ".tl-character-head",
        null,
        h(
          "button",
          { "aria-label": t("Party.Portrait", { name }), title: t("Portrait.Help"), onclick },
          face({ name, portrait, side: "pc" }),
        ),
        this.#field("name", { name: "name", kind: "text", label: t("Recruit.Name") }, name),
        game.stats
          .filter((field) => HEALTH.includes(field.name))
          .map((field) => stat({ ...field, label: t(`Party.${field.name}`) })),
      ),
      running &&
        h(
          "p.tl-help",
          null,
          h("a", { href: linkTo({ encounter: fight }) }, t("Party.InFight", { name: running.name })),
        ),
      on_sheet && h("p.tl-help", null, t("Party.OnSheet")),
      this.#conditions(),
      this.#gear(),
      this.#player(),
      this.#folded(
        t("Party.Stats", { game: game.title }),
        game.stats.filter((field) => ![...HEALTH, ...game.fleeting_stats].includes(field.name)).map(stat),
      ),
      this.#folded(t("Party.Preferences"), this.#preferences()),
      this.#footer(),
    );
  }

  /** @param {string} path @param {Field} field @param {unknown} value */
  #field(path, field, value) {
    const draft = this.#drafts.get(path);
    const control = input(null, field, draft?.typed ?? value, {
      disabled: this.character.on_sheet?.includes(path === "stats.health" ? "wounds" : path),
      placeholder: field.default,
      change: (typed) => this.#drafts.set(path, { field, typed, sent: false }),
    });
    const label = h("label", null, h("span.tl-field-label", null, field.label), control);
    return h(".tl-field", { key: path, "data-kind": field.kind, title: field.help }, label);
  }

  /** @param {string} title @param {Content[]} fields */
  #folded(title, fields) {
    return (
      fields.length > 0 &&
      h("details", { key: title }, h("summary", null, title), h(".tl-fields", null, ...fields))
    );
  }

  /** @param {string} part @param {string} key @param {string} label @param {string} [detail] */
  #tag(part, key, label, detail) {
    const onclick = () => this.page.run(() => this.#change({ [part]: { [key]: null } }));
    const held = this.character.on_sheet?.includes(`${part}.${key}`);
    return h(
      "li.tl-tag",
      { key },
      label,
      detail && h("span.tl-muted", null, detail),
      !held && h("button", { "aria-label": t("Party.Remove", { name: label }), onclick }, "✕"),
    );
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

  #conditions() {
    const onsubmit = submitting(({ condition }, form) => {
      form.reset();
      if (condition.trim()) this.page.run(() => this.#change({ condition }));
    });
    const adder = h("input.tl-input", {
      name: "condition",
      "aria-label": t("Party.AddCondition"),
      placeholder: t("Party.AddCondition"),
      autocomplete: "off",
      maxlength: 120,
      // Enter submits the form by itself, and leaving the field must do the same.
      onblur: (/** @type {any} */ { target }) => target.form.requestSubmit(),
    });
    const conditions = Object.entries(this.character.conditions ?? {});
    return this.#row(
      "Party.Conditions",
      conditions.map(([id, { label }]) => this.#tag("conditions", id, label)),
      h("li", { key: "+" }, h("form", { onsubmit }, adder)),
    );
  }

  #gear() {
    const gear = Object.entries(this.character.gear ?? {});
    const tags = gear.map(([key, { label, detail }]) => this.#tag("gear", key, label, detail));
    return tags.length > 0 && this.#row("Party.Gear", tags);
  }

  #player() {
    const { invitations } = this.page;
    const { owners = [] } = this.character;
    const keys = owners.flatMap((user) => invitations.keyOf(user) ?? []);
    return h(
      ".tl-character-player",
      null,
      this.#field("owners", { name: "owners", kind: "names", label: t("Recruit.owners") }, owners),
      invitations.inviter(
        () => this.page.characters?.find(({ id }) => id === this.character.id) ?? this.character,
      ),
      keys.map((key) => [invitations.tools(key), invitations.status(key)]),
    );
  }

  /** @returns {Content[]} */
  #preferences() {
    const { dice = "digital", orders = {}, notes, counters = {}, pools = {}, spent = {} } = this.character;
    /** @param {string} path @param {string} label @param {string[]} values @param {string} value */
    const choice = (path, label, values, value) => {
      const choices = values.map((one) => ({ value: one, label: t(`Party.${one}`) }));
      return this.#field(path, { name: path, kind: "choice", label, choices }, value);
    };
    /** @param {string} path @param {string} label @param {number} [value] */
    const number = (path, label, value) =>
      this.#field(path, { name: path, kind: "number", label, min: 0 }, value);
    return [
      choice("dice", t("Party.Dice"), ["digital", "real", "tabletop"], dice),
      ...this.page
        .gameOf(this.character.game)
        .orders.map(({ value, label }) =>
          choice(`orders.${value}`, label, ["ask", "always", "never"], orders[value] ?? "ask"),
        ),
      ...Object.entries(counters).map(([name, value]) =>
        number(`counters.${name}`, t("Party.Left", { name }), value),
      ),
      ...Object.keys({ ...pools, ...spent }).map((name) =>
        number(`spent.${name}`, t("Party.Spent", { name: pools[name]?.label ?? name }), spent[name]),
      ),
      this.#field("notes", { name: "notes", kind: "note", label: t("Recruit.notes") }, notes),
    ];
  }

  #footer() {
    const { page } = this;
    const { id, name, benched } = this.character;
    if (page.asking === `Delete ${id}`) {
      return page.confirmation(t("Party.SureDelete", { name }), "Delete", () => page.api.deleteCharacter(id));
    }
    return h(
      ".tl-actions",
      null,
      page.button("Party.Rest", name, () => page.api.rest([id])),
      page.button(benched ? "Party.Return" : "Party.Bench", name, () => this.#change({ benched: !benched })),
      page.button("Delete", name, () => page.ask(`Delete ${id}`)),
    );
  }
}
