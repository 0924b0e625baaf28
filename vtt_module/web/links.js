// On this page the GM makes a link for each player and shared screen, and withdraws keys.

import { h } from "../ui/core/dom.js";
import { field, Page, submitting } from "../ui/core/page.js";
import { t } from "../ui/core/words.js";
import { sameName } from "../ui/prep/party-tab.js";
import { here } from "./address.js";
import { Invitations } from "./invitations.js";

/** @import { Key } from "../ui/net/bridge-api.js" */
/** @import { Played } from "./invitations.js" */

const ROLES = ["player", "screen", "gm"];

export class LinksPage extends Page {
  /** @type {Invitations} */
  invitations = new Invitations(this);
  /** @type {Played[] | null} The PCs of the GM's encounter, and the other characters. */
  party = null;

  /** @override */
  async load() {
    const { api } = this;
    const [listed, characters] = await Promise.all([
      api.encounters(),
      api.characters(),
      this.invitations.load(),
    ]);
    const fight = listed.find(({ id }) => id === here().encounter) ?? listed[0];
    const view = fight && (await api.encounter(fight.id).view());
    const pcs = (view?.combatants ?? []).filter(({ side }) => side === "pc");
    const characterOf = (/** @type {Played} */ pc) => characters.find(({ name }) => sameName(name, pc.name));
    // A fight that has ended no longer follows its characters.
    const current = pcs.filter((pc) => view.status !== "ended" || !characterOf(pc));
    this.party = [
      ...current.map((pc) => ({ ...pc, player: (pc.owners ?? characterOf(pc)?.owners)?.[0] })),
      ...characters.filter(({ name }) => !current.some((pc) => sameName(pc.name, name))),
    ];
  }

  /** @override */
  draw() {
    const { party, invitations } = this;
    if (!party) return null;
    return [
      invitations.banner(),
      invitations.boxes(party),
      h(
        ".tl-columns",
        null,
        h("div", null, this.partyBox(party), this.keyBox()),
        h("div", null, this.maker()),
      ),
    ];
  }

  /** @param {Played[]} party */
  partyBox(party) {
    const row = (/** @type {Played} */ pc) =>
      h(
        "li",
        { key: pc.name },
        h(
          ".tl-list-name",
          null,
          h("strong", null, pc.name),
          h(
            "p.tl-muted",
            null,
            pc.owners?.length ? t("Card.Owners", { owners: pc.owners.join(", ") }) : t("Links.Unowned"),
          ),
        ),
        this.invitations.inviter(() => pc),
      );
    return (
      party.length > 0 &&
      h(
        "section.tl-box",
        { key: "party", "aria-label": t("Links.Players") },
        h("h2", null, t("Links.Players")),
        h("ul.tl-list", null, party.map(row)),
      )
    );
  }

  maker() {
    const onsubmit = submitting(({ user, role }, form) =>
      this.run(async () => {
        await this.invitations.make(user.trim(), role);
        form.reset();
      }),
    );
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

  keyBox() {
    const { invitations } = this;
    const row = (/** @type {Key} */ key) =>
      h(
        "li",
        { key: key.id, "data-key": key.user },
        h(
          ".tl-list-name",
          null,
          h("strong", null, key.user),
          h("span.tl-badge.tl-quiet", null, t(`Links.${key.role}`)),
          invitations.status(key),
        ),
        invitations.tools(key),
      );
    const { keys } = invitations;
    return h(
      "section.tl-box",
      { key: "keys", "aria-label": t("Links.Working") },
      h("h2", null, t("Links.Working")),
      keys.length ? h("ul.tl-list", null, keys.map(row)) : h("p.tl-muted", null, t("Links.None")),
    );
  }
}
