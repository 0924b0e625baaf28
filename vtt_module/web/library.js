// The library page lists, searches and edits the table's templates, outside any fight.

import { h } from "../ui/core/dom.js";
import { field, Page } from "../ui/core/page.js";
import { matcher, searchBox } from "../ui/core/search.js";
import { t } from "../ui/core/words.js";
import { takeDrops } from "../ui/prep/portraits.js";
import { RosterReader } from "../ui/prep/roster-import.js";
import { CreatureCard } from "./creature-card.js";
import { gameOfGroup } from "./groups.js";

/** @import { Game, RosterEntry } from "../ui/net/bridge-api.js" */
/** @import { Visitor } from "../ui/core/page.js" */

const DRAWN = 100;

export class LibraryPage extends Page {
  /** @type {Map<string, RosterEntry[]> | null} */
  templates = null;
  /** @type {Game[]} */
  games = [];
  search = "";
  /** @type {{name: string, cards: CreatureCard[]} | null} The template that is being edited. */
  open = null;

  /** @param {HTMLElement} element @param {Visitor} visitor */
  constructor(element, visitor) {
    super(element, visitor);
    this.reader = new RosterReader(this.api, this.redraw);
    this.reader.onSaved = () => this.run();
    takeDrops(element, "[data-member]", ({ dataset }, file) =>
      this.open?.cards[Number(dataset.member)]?.setPortrait(file),
    );
  }

  get game() {
    return gameOfGroup(this.games, this.me);
  }

  /** @override */
  leave() {
    for (const card of this.open?.cards ?? []) card.fields.save();
  }

  /** @override */
  async load() {
    if (!this.games.length) this.games = (await this.api.games()).games;
    const entries = Object.entries(await this.api.library("template"));
    entries.sort(([a], [b]) => a.localeCompare(b));
    this.templates = new Map(entries.map(([name, { combatants }]) => [name, combatants]));
  }

  /** @param {string} name @param {number} members */
  edit(name, members) {
    this.leave();
    /** @type {NonNullable<LibraryPage["open"]>} */
    const open = { name, cards: [] };
    open.cards = Array.from({ length: members }, (_, member) => {
      const change = async (/** @type {{name?: string}} */ changes) => {
        await this.api.updateTemplate(open.name, { ...changes, member });
        if (members === 1 && changes.name) open.name = changes.name;
      };
      return new CreatureCard(this, change);
    });
    this.open = open;
    this.redraw();
  }

  /** @param {string} name */
  async create(name) {
    if (!this.templates?.has(name))
      await this.api.saveToLibrary("template", name, { combatants: [{ name }] });
    this.search = "";
    this.edit(name, this.templates?.get(name)?.length ?? 1);
  }

  /** @override */
  draw() {
    if (!this.templates) return null;
    const importer = h(
      "section.tl-box",
      { key: "import", "aria-label": t("Shelf.Import") },
      h("h2", null, t("Shelf.Import")),
      this.reader.draw(this.game.id),
    );
    return h(
      ".tl-columns",
      null,
      h("div", null, this.list(this.templates)),
      h("div", null, this.editor(this.templates), importer),
    );
  }

  /** @param {Map<string, RosterEntry[]>} templates */
  list(templates) {
    const matches = matcher(this.search);
    const found = [...templates].filter(([name, members]) =>
      matches([name, ...members.map((one) => `${one.name} ${one.notes ?? ""}`)].join(" ")),
    );
    found.sort(([a], [b]) => Number(matches(b)) - Number(matches(a)));
    const search = (/** @type {string} */ typed) => {
      this.search = typed;
      this.redraw();
    };
    const onsubmit = this.submitting(async ({ name }, form) => {
      await this.create(name.trim());
      form.reset();
    });
    return h(
      "section.tl-box",
      { "aria-label": t("Web.library") },
      h("h2", null, t("Web.library")),
      h("p.tl-help", null, t(templates.size ? "Shelf.Help" : "Shelf.Empty")),
      h(
        "form.tl-pair",
        { onsubmit },
        field(t("Shelf.New"), h("input.tl-input", { name: "name", required: true, autocomplete: "off" })),
        h("button.tl-button.tl-primary", { type: "submit" }, t("Recruit.Add")),
      ),
      templates.size > 0 && searchBox(t("Roster.Search", { count: templates.size }), this.search, search),
      h(
        "ul.tl-list",
        null,
        found.slice(0, DRAWN).map(([name, members]) => this.row(name, members)),
      ),
      this.search && found.length === 0 && h("p.tl-help", { key: "none" }, t("Search.None")),
      found.length > DRAWN &&
        h("p.tl-help", { key: "more" }, t("Search.More", { count: found.length - DRAWN })),
    );
  }

  /** @param {string} name @param {RosterEntry[]} members */
  row(name, members) {
    const stats = this.game.stats.filter((one) => one.name !== "max_health" && members[0].stats?.[one.name]);
    const numbers = stats.map(({ name, label, kind }) =>
      kind === "flag" ? label : `${label} ${members[0].stats?.[name]}`,
    );
    const facts = members.length > 1 ? members.map((one) => one.name) : numbers;
    const opener = {
      "aria-current": this.open?.name === name || undefined,
      onclick: () => this.edit(name, members.length),
    };
    return h(
      "li",
      { key: name, "data-template": name },
      h(".tl-list-name", null, h("button.tl-link", opener, name), h("p.tl-muted", null, facts.join(" · "))),
      this.asking === `Delete ${name}`
        ? this.confirmation(t("Library.Sure", { name }), "Delete", () => this.api.deleteTemplate(name))
        : h(
            ".tl-actions",
            null,
            this.button("Delete", name, () => this.ask(`Delete ${name}`)),
          ),
    );
  }

  /** @param {Map<string, RosterEntry[]>} templates */
  editor(templates) {
    const { name = "", cards = [] } = this.open ?? {};
    const members = templates.get(name) ?? [];
    const mounted = (/** @type {HTMLElement} */ box) => box.scrollIntoView({ block: "nearest" });
    return cards.slice(0, members.length).map((card, member) => {
      const one = members[member];
      card.creature = {
        ...one,
        stats: { max_health: one.stats?.health, ...one.stats },
        health: /** @type {number} */ (one.stats?.health),
      };
      return h(
        "section.tl-box.tl-character.tl-template",
        { key: member, "data-member": member, "aria-label": one.name, mounted },
        card.head(one.side === "pc" ? "pc" : "npc"),
        h(".tl-fields", null, card.stats(), card.secrets()),
        card.belongings(),
        card.notes(),
      );
    });
  }
}
