// The party page holds the table's characters between fights. Whatever is typed on it is saved at once.

import { h } from "../ui/core/dom.js";
import { field, Page } from "../ui/core/page.js";
import { t } from "../ui/core/words.js";
import { Invitations } from "../ui/prep/invitations.js";
import { takeDrops } from "../ui/prep/portraits.js";
import { characterCard } from "./character-card.js";
import { CreatureCard } from "./creature-card.js";
import { gameOfGroup } from "./groups.js";
import { reachBanner } from "./reach.js";

/** @import { Character, EncounterSummary, Game } from "../ui/net/bridge-api.js" */
/** @import { Visitor } from "../ui/core/page.js" */

export class PartyPage extends Page {
  /** @type {Character[] | null} */
  characters = null;
  /** @type {Game[]} */
  games = [];
  /** @type {EncounterSummary[]} */
  encounters = [];
  /** @type {Invitations} */
  invitations = new Invitations(this);
  /** @type {Map<string, CreatureCard>} */
  cards = new Map();

  /** @param {HTMLElement} element @param {Visitor} visitor */
  constructor(element, visitor) {
    super(element, visitor);
    takeDrops(element, "[data-character]", ({ dataset }, file) =>
      this.cards.get(dataset.character ?? "")?.setPortrait(file),
    );
  }

  /** @override */
  leave() {
    for (const card of this.cards.values()) card.fields.save();
  }

  /** @override */
  async load() {
    const { api } = this;
    if (!this.games.length) this.games = (await api.games()).games;
    [this.characters, this.encounters] = await Promise.all([
      api.characters(),
      api.encounters(),
      this.invitations.load(),
    ]);
  }

  get game() {
    return gameOfGroup(this.games, this.me);
  }

  /** @override */
  draw() {
    if (!this.characters) return null;
    const card = (/** @type {Character} */ character) => {
      const { id } = character;
      const kept =
        this.cards.get(id) ?? new CreatureCard(this, (changes) => this.api.updateCharacter(id, changes));
      this.cards.set(id, Object.assign(kept, { creature: character }));
      return characterCard(this, kept, character);
    };
    return [
      this.characters.some(({ on_sheet }) => !on_sheet) && reachBanner(this),
      this.invitations.boxes(this.characters),
      this.heading(this.characters),
      h(".tl-characters", null, this.characters.map(card)),
    ];
  }

  /** @param {Character[]} characters */
  heading(characters) {
    const onsubmit = this.submitting(async ({ name }, form) => {
      await this.api.createCharacter({ name, game: this.game.id });
      form.reset();
    });
    const rest =
      this.asking === "Rest"
        ? this.confirmation(t("Party.SureRest"), "Party.Rest", () => this.api.rest())
        : h("button.tl-button", { key: "rest", onclick: () => this.ask("Rest") }, t("Party.RestAll"));
    return h(
      "section.tl-box.tl-party-head",
      { "aria-label": t("Web.party") },
      h(
        "div",
        null,
        h("h2", null, t("Web.party")),
        h("p.tl-help", null, t(characters.length ? "Party.Help" : "Party.Empty")),
      ),
      h(
        "form.tl-pair",
        { onsubmit },
        field(t("Party.New"), h("input.tl-input", { name: "name", required: true, autocomplete: "off" })),
        h("button.tl-button.tl-primary", { type: "submit" }, t("Recruit.Add")),
      ),
      this.gameChooser(),
      characters.length > 0 && rest,
    );
  }

  gameChooser() {
    const onchange = (/** @type {any} */ { target: { value: game } }) =>
      this.run(async () => {
        await this.api.updateGroup(this.me.table, { game });
        this.me.game = game;
      });
    const games = this.games.map(({ id, title }) => h("option", { value: id }, title));
    return field(t("Web.Game"), h("select.tl-input", { value: this.game.id, onchange }, games));
  }
}
