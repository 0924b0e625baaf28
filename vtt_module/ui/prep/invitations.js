// The party page and the links page both make links. Each person has one, which is shown only when it is made.

import { h } from "../core/dom.js";
import { copyable } from "../core/page.js";
import { dateOf, t } from "../core/words.js";
import { sameName } from "./party-tab.js";

/** @import { Key } from "../net/bridge-api.js" */
/** @import { Page } from "../core/page.js" */
/** @typedef {{id: string, key: string, link: string, qr: string, user: string, role: string}} Made */
/** @typedef {{name: string, owners?: readonly string[], player?: string}} Played */

export class Invitations {
  /** @type {Key[]} */
  keys = [];
  /** @type {Made[]} */
  made = [];

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  async load() {
    this.keys = (await this.page.api.keys()).filter(({ table }) => table === this.page.me.table);
    this.made = this.made.filter((made) => this.keys.some(({ id }) => id === made.id));
  }

  /** @param {string} user @param {string} [role] */
  keyOf(user, role = "player") {
    const alike = this.keys.filter((key) => key.role === role && sameName(key.user, user));
    return alike.find((key) => key.user === user) ?? alike[0];
  }

  /** Makes a link, or asks whether to replace the one that they have. @param {string} user @param {string} role */
  async make(user, role) {
    const had = this.keyOf(user, role);
    if (had) return this.page.ask(`Replace ${had.id}`);
    await this.create(user, role);
    if (role === "player") await this.page.api.giveToPlayer(user, user);
  }

  /** @param {string} user @param {string} role */
  async create(user, role) {
    const { api, me } = this.page;
    this.made.unshift({ ...(await api.createKey({ table: me.table, user, role })), user, role });
  }

  /**
   * Draws the button that gets someone's player a link, unless they have it.
   * @param {() => Played} current It is asked again on the click, which may have just saved a player's name.
   */
  inviter(current) {
    const find = () => {
      const { name, owners = [], player = owners[0] ?? name } = current();
      return { name, owners, player, key: this.keyOf(player) };
    };
    const { name, owners, key } = find();
    if (key && owners.includes(key.user)) return null;
    return this.page.button(key ? "Links.Reuse" : "Links.Make", name, async () => {
      const now = find();
      if (!now.key) await this.make(now.player, "player");
      await this.page.api.giveToPlayer(now.name, now.key?.user ?? now.player);
    });
  }

  /** @param {Key} key */
  status({ created, connected }) {
    const date = dateOf(created, { dateStyle: "medium", timeStyle: "short" });
    return h(
      "p.tl-muted",
      { class: { seen: connected } },
      t(connected ? "Links.Connected" : "Links.Away", { date }),
    );
  }

  /** @param {Key} key */
  tools({ id, user, role }) {
    const { page } = this;
    const rotate = async () => {
      const made = await page.api.rotateKey(id);
      this.made = [{ ...made, user, role }, ...this.made.filter((old) => old.id !== id)];
    };
    if (page.asking === `Replace ${id}`)
      return page.confirmation(t("Links.HasOne", { user }), "Links.Replace", rotate);
    if (page.asking === `Revoke ${id}`) {
      return page.confirmation(t("Links.Sure"), "Links.Revoke", () => page.api.revokeKey(id));
    }
    return h(
      ".tl-actions",
      null,
      page.button("Links.Replace", user, () => page.ask(`Replace ${id}`)),
      page.button("Links.Revoke", user, () => page.ask(`Revoke ${id}`)),
    );
  }

  /** Gives the links that were just made the bridge's present address. */
  async readdress() {
    const moved = async (/** @type {Made} */ made) => ({
      ...made,
      ...(await this.page.api.linkFor(made.key)),
    });
    this.made = await Promise.all(this.made.map(moved));
  }

  /** Draws the links that were just made. @param {Played[]} party */
  boxes(party) {
    const boxes = this.made.map((made) => madeBox(made, party));
    return boxes.length > 0 && h(".tl-made", null, boxes);
  }
}

/** Warns of a player's link that plays nobody. @param {{user: string, role: string}} key @param {Played[]} party */
export function idle({ user, role }, party) {
  const plays = party.some(({ owners }) => owners?.includes(user));
  return role === "player" && !plays && h("p.tl-unsaved", { key: "idle" }, t("Links.Idle", { user }));
}

/** @param {Made} made @param {Played[]} party */
function madeBox({ id, link, qr, user, role }, party) {
  const names = party
    .filter(({ owners }) => owners?.includes(user))
    .map(({ name }) => name)
    .join(", ");
  const title = t("Links.For", { user });
  const mounted = (/** @type {HTMLElement} */ box) => box.focus();
  return h(
    ".tl-box.tl-link-box",
    { key: id, role: "group", "aria-label": title, tabindex: -1, mounted },
    h("img", { src: qr, alt: t("Links.Qr", { user }), width: 176, height: 176 }),
    h(
      "div",
      null,
      h("h2", null, title),
      role === "player" && names && h("p", null, t("Links.Plays", { names })),
      idle({ user, role }, party),
      copyable(title, link),
      role === "screen" && [
        h("p.tl-help", null, t("Links.OverlayHelp")),
        copyable(t("Links.Overlay"), `${link}&overlay=1`),
      ],
      h(
        "p.tl-help",
        null,
        t("Links.Once"),
        " ",
        h("a", { href: link, target: "_blank", rel: "noopener" }, t("Links.Open")),
      ),
    ),
  );
}
