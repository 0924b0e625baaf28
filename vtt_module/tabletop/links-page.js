// This page lists a campaign's players for the GM, with a link for each. A token's owners are the tabletop's
// user names, so the links are made out to those names.

import { h } from "../ui/core/dom.js";
import { copyable, Page } from "../ui/core/page.js";
import { t } from "../ui/core/words.js";

/** @import { Key } from "../ui/net/bridge-api.js" */
/** @import { Visitor } from "../ui/core/page.js" */

export class LinksPage extends Page {
  /** @type {Key[] | undefined} */
  #keys;
  /** @type {Map<string, string>} A link can be shown only when it is made. */
  #made = new Map();
  #tabletop;

  /**
   * @param {HTMLElement} element
   * @param {Visitor} visitor
   * @param {{name: string, players(): string[]}} tabletop
   */
  constructor(element, visitor, tabletop) {
    super(element, visitor);
    this.#tabletop = tabletop;
  }

  /** @override */
  async load() {
    this.me = await this.api.me();
    this.#keys = await this.api.keys();
  }

  /** @override */
  draw() {
    if (!this.#keys) return null;
    const players = this.#tabletop.players();
    return [
      !this.me.network && h("p.tl-message", null, t("Tabletop.Links.OnlyHere")),
      h(
        "section.tl-box",
        { "aria-label": t("Tabletop.Links.Title") },
        h(
          "p",
          null,
          t(players.length ? "Tabletop.Links.Help" : "Tabletop.Links.Nobody", {
            tabletop: this.#tabletop.name,
          }),
        ),
        h(
          "ul.tl-list",
          null,
          players.map((user) => this.#row(user)),
        ),
      ),
    ];
  }

  /** @param {string} user */
  #row(user) {
    return h("li", { key: user }, h(".tl-list-name", null, h("strong", null, user)), this.#tools(user));
  }

  /** @param {string} user */
  #tools(user) {
    const link = this.#made.get(user);
    if (link) return copyable(t("Links.For", { user }), link);
    const key = this.#keys?.find((each) => each.user === user && each.role === "player");
    const make = async () => {
      const made = key
        ? await this.api.rotateKey(key.id)
        : await this.api.createKey({ table: this.me.table, user, role: "player" });
      this.#made.set(user, made.link);
    };
    if (!key) return this.button("Links.Make", user, make);
    if (this.asking === user) return this.confirmation(t("Links.Sure"), "Links.Replace", make);
    return [
      h("span.tl-muted", null, t("Tabletop.Links.Has")),
      this.button("Links.Replace", user, () => this.ask(user)),
    ];
  }
}
