// On this page the GM makes a link for each player and shared screen, and withdraws keys.

import { h } from "../core/dom.js";
import { copyable, field, Page } from "../core/page.js";
import { t } from "../core/words.js";
import { Invitations, idle } from "./invitations.js";
import { sameName } from "./party-tab.js";

/** @import { Played } from "./invitations.js" */
/** @import { Content, Shape } from "../core/dom.js" */
/** @import { Visitor } from "../core/page.js" */

/**
 * @typedef {object} Place This is what the page needs to know of its host.
 * @property {(page: LinksPage) => Shape | null} warning It is drawn while links work only on this computer.
 * @property {string} [encounter] Its PCs are listed. Without it, the first encounter's are.
 * @property {{name: string, players(): string[]}} [tabletop] With it, the page lists only the tabletop's users.
 */

const ROLES = ["player", "screen", "gm"];

export class LinksPage extends Page {
  /** @type {Invitations} */
  invitations = new Invitations(this);
  /** @type {Played[] | null} The PCs of the GM's encounter, and the other characters. */
  party = null;

  /** @param {HTMLElement} element @param {Visitor} visitor @param {Place} place */
  constructor(element, visitor, place) {
    super(element, visitor);
    this.place = place;
  }

  /** @override */
  async load() {
    this.me = await this.api.me();
    await this.invitations.load();
    this.party = this.place.tabletop ? [] : await this.loadParty();
  }

  async loadParty() {
    const { api } = this;
    const [listed, characters] = await Promise.all([api.encounters(), api.characters()]);
    const fight = listed.find(({ id }) => id === this.place.encounter) ?? listed[0];
    const view = fight && (await api.encounter(fight.id).view());
    const pcs = (view?.combatants ?? []).filter(({ side }) => side === "pc");
    // A PC who is a character is listed as the character is now.
    const others = pcs.filter((pc) => !characters.some(({ id }) => id === pc.character));
    const namesake = (/** @type {Played} */ pc) => characters.find(({ name }) => sameName(name, pc.name));
    return [
      ...others
        .filter((pc) => view.status !== "ended" || !namesake(pc))
        .map((pc) => ({ ...pc, player: (pc.owners ?? namesake(pc)?.owners)?.[0] })),
      ...characters,
    ];
  }

  /** @override */
  draw() {
    const { party, invitations } = this;
    if (!party) return null;
    const warning = !this.me.network && this.place.warning(this);
    if (this.place.tabletop) return [warning, this.userBox(this.place.tabletop)];
    return [
      warning,
      invitations.boxes(party),
      h(
        ".tl-columns",
        null,
        h("div", null, this.partyBox(party), this.keyBox(party)),
        h("div", null, this.maker()),
      ),
    ];
  }

  /** @param {Played[]} party */
  partyBox(party) {
    const rows = party.map((pc) => {
      const owners = pc.owners?.join(", ");
      const note = h("p.tl-muted", null, owners ? t("Card.Owners", { owners }) : t("Links.Unowned"));
      const inviter = this.invitations.inviter(() => pc);
      return row({ key: pc.name }, pc.name, note, inviter);
    });
    return (
      party.length > 0 &&
      h(
        "section.tl-box",
        { key: "party", "aria-label": t("Links.Players") },
        h("h2", null, t("Links.Players")),
        h("ul.tl-list", null, rows),
      )
    );
  }

  /** @param {NonNullable<Place["tabletop"]>} tabletop */
  userBox({ name, players }) {
    const rows = players().map((user) => row({ key: user }, user, null, this.userTools(user)));
    return h(
      "section.tl-box",
      { "aria-label": t("Tabletop.Links.Title") },
      h("p", null, t(rows.length ? "Tabletop.Links.Help" : "Tabletop.Links.Nobody", { tabletop: name })),
      h("ul.tl-list", null, rows),
    );
  }

  /** A token's owners are the tabletop's user names, so a link must match one exactly. @param {string} user */
  userTools(user) {
    const { invitations } = this;
    const key = invitations.keyOf(user);
    if (key?.user !== user) return this.button("Links.Make", user, () => invitations.create(user, "player"));
    const made = invitations.made.find(({ id }) => id === key.id);
    if (made) return copyable(t("Links.For", { user }), made.link);
    return [h("span.tl-muted", null, t("Tabletop.Links.Has")), invitations.tools(key)];
  }

  maker() {
    const onsubmit = this.submitting(async ({ user, role }, form) => {
      await this.invitations.make(user.trim(), role);
      form.reset();
    });
    const screen = () => this.run(() => this.invitations.make(t("Links.screen"), "screen"));
    const roles = ROLES.map((role) => h("option", { value: role }, t(`Links.${role}`)));
    return [
      h(
        "section.tl-box",
        { "aria-label": t("Links.screen") },
        h("h2", null, t("Links.screen")),
        h("p.tl-help", null, t("Links.ScreenHelp")),
        h("button.tl-button", { onclick: screen }, t("Links.MakeScreen")),
      ),
      h(
        "form.tl-box",
        { "aria-label": t("Links.Other"), onsubmit },
        h("h2", null, t("Links.Other")),
        field(t("Recruit.Name"), h("input.tl-input", { name: "user", required: true, autocomplete: "off" })),
        field(t("Links.Role"), h("select.tl-input", { name: "role" }, roles)),
        h("p.tl-help", null, t("Links.OtherHelp")),
        h("button.tl-button", { type: "submit" }, t("Links.Make")),
      ),
    ];
  }

  /** @param {Played[]} party */
  keyBox(party) {
    const { invitations } = this;
    const rows = invitations.keys.map((key) => {
      const note = [
        h("span.tl-badge.tl-quiet", null, t(`Links.${key.role}`)),
        invitations.status(key),
        idle(key, party),
      ];
      return row({ key: key.id, "data-key": key.user }, key.user, note, invitations.tools(key));
    });
    return h(
      "section.tl-box",
      { key: "keys", "aria-label": t("Links.Working") },
      h("h2", null, t("Links.Working")),
      rows.length ? h("ul.tl-list", null, rows) : h("p.tl-muted", null, t("Links.None")),
    );
  }
}

/** @param {Record<string, string>} props @param {string} name @param {Content} note @param {Content} tools */
const row = (props, name, note, tools) =>
  h("li", props, h(".tl-list-name", null, h("strong", null, name), note), tools);
