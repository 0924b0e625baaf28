// The menu at the top of every page leads to the other groups. The owner also makes, names and deletes them here.

import { h } from "../ui/core/dom.js";
import { field, Page } from "../ui/core/page.js";
import { t } from "../ui/core/words.js";
import { here, keptGroups, linkTo } from "./address.js";

/** @import { Game, Group, Me } from "../ui/net/bridge-api.js" */
/** @import { Visitor } from "../ui/core/page.js" */

/** @param {Game[]} games @param {Me} me */
export const gameOfGroup = (games, me) => games.find(({ id }) => id === me.game) ?? games[0];

export class GroupMenu extends Page {
  /** @type {Pick<Group, "table" | "title">[]} */
  groups = keptGroups();
  /** @type {Game[]} */
  games = [];
  isOpen = false;

  /** @param {HTMLElement} element @param {Visitor} visitor @param {() => unknown} reload It shows the route afresh. */
  constructor(element, visitor, reload) {
    super(element, visitor);
    this.reload = reload;
    element.addEventListener("keydown", ({ key }) => key === "Escape" && this.toggle(false));
  }

  /** @override */
  async load() {
    if (!this.me.owner || !this.isOpen) return;
    [this.groups, { games: this.games }] = await Promise.all([this.api.groups(), this.api.games()]);
  }

  /** @param {boolean} isOpen */
  toggle(isOpen) {
    this.isOpen = isOpen;
    this.run();
  }

  /** A bare fragment would be announced as a place within this page. @param {string} table */
  addressOf(table) {
    return new URL(linkTo({ table, page: here().page }), location.href).href;
  }

  /** @override */
  draw() {
    const { title, owner } = this.me;
    if (!owner && this.groups.length < 2) return null;
    const props = { "aria-expanded": this.isOpen, onclick: () => this.toggle(!this.isOpen) };
    return [
      h(
        "button.tl-button",
        props,
        h("span.tl-muted", null, t("Groups.Group")),
        " ",
        h("strong", null, title),
        " ▾",
      ),
      this.isOpen && [
        h(".tl-shade", { onclick: () => this.toggle(false) }),
        h(
          "section.tl-box",
          { "aria-label": t("Groups.Title") },
          this.problem && h("p.tl-message.tl-problem", { role: "alert" }, this.problem),
          h(
            "ul.tl-list",
            null,
            this.groups.map((group) => this.row(group)),
          ),
          owner && this.games.length > 0 && this.maker(),
        ),
      ],
    ];
  }

  /** @override */
  drawProblem() {
    return null;
  }

  /** @param {Pick<Group, "table" | "title">} group */
  row({ table, title }) {
    const current = table === this.me.table ? "true" : undefined;
    const link = h("a", { href: this.addressOf(table), "aria-current": current }, title);
    return h("li", { key: table }, h(".tl-list-name", null, link), this.me.owner && this.tools(table, title));
  }

  /** @param {string} table @param {string} title */
  tools(table, title) {
    if (this.asking === `Delete ${table}`) {
      return this.confirmation(t("Groups.SureDelete", { name: title }), "Delete", () => this.delete(table));
    }
    if (this.asking === `Rename ${table}`) {
      return this.renaming(title, async (name) => {
        await this.api.updateGroup(table, { name });
        if (table === this.me.table) this.me.title = name.trim();
      });
    }
    return h(
      ".tl-actions",
      null,
      this.button("Web.Rename", title, () => this.ask(`Rename ${table}`)),
      this.button("Delete", title, () => this.ask(`Delete ${table}`)),
    );
  }

  /** @param {string} table */
  async delete(table) {
    await this.api.deleteGroup(table);
    if (table !== this.me.table) return;
    const other = this.groups.find((one) => one.table !== table);
    history.replaceState(null, "", linkTo({ table: other?.table, page: "encounters" }));
    this.reload();
  }

  maker() {
    const onsubmit = this.submitting(async (group) => {
      location.hash = linkTo({ table: await this.api.createGroup(group), page: "party" });
    });
    const games = this.games.map(({ id, title }) => h("option", { value: id }, title));
    return h(
      "form.tl-pair",
      { onsubmit },
      field(t("Groups.New"), h("input.tl-input", { name: "name", required: true, autocomplete: "off" })),
      field(t("Web.Game"), h("select.tl-input", { name: "game" }, games)),
      h("button.tl-button.tl-primary", { type: "submit" }, t("Groups.Make")),
    );
  }
}
