// The form for a new encounter: its name, its game, the way to play it, the party, and perhaps a file.

import { bringIntoView, h } from "../ui/core/dom.js";
import { field } from "../ui/core/page.js";
import { t } from "../ui/core/words.js";
import { GameList } from "../ui/prep/game-list.js";
import { recruitOf } from "../ui/prep/party-tab.js";
import { RosterReader } from "../ui/prep/roster-import.js";

/** @import { Character, EncounterDocument, Preset } from "../ui/net/bridge-api.js" */
/** @import { EncountersPage } from "./encounters.js" */

export class NewEncounter {
  game = "";
  /** @type {string | null} It is null until the GM chooses, and empty for the table's own options. */
  preset = null;
  /** @type {Character[]} */
  characters = [];
  /** @type {Map<string, boolean>} It holds the ticks that the GM has changed. */
  ticks = new Map();
  #games;

  /** @param {EncountersPage} page */
  constructor(page) {
    this.page = page;
    this.#games = new GameList(page.redraw);
    this.reader = new RosterReader(page.api, page.redraw, (file) => page.run(() => page.bringIn(file)));
  }

  async load() {
    this.characters = await this.page.api.characters();
  }

  get chosen() {
    return this.page.games.find(({ id }) => id === this.game);
  }

  get members() {
    return this.characters.filter(({ id, benched }) => this.ticks.get(id) ?? !benched);
  }

  /** @returns {Preset[]} The bridge suggests no preset to a table that has saved its own options. */
  get ways() {
    const { presets = [], suggested_preset } = this.chosen ?? {};
    const own = { id: "", title: t("New.Own"), summary: t("New.OwnHelp"), options: {} };
    return suggested_preset ? presets : [own, ...presets];
  }

  /** A file may name another game than the form shows. @param {string} game */
  presetFor(game) {
    if (game === this.game && this.preset !== null) return this.preset;
    return this.page.games.find(({ id }) => id === game)?.suggested_preset;
  }

  /** @param {{name: string}} values */
  async create({ name }) {
    const { reader, game } = this;
    /** @type {EncounterDocument | null | undefined} */
    const read = reader.source
      ? await reader.finished()
      : { ruleset: game, combatants: this.members.map(recruitOf) };
    if (!read) return;
    const preset = read.preset ?? this.presetFor(read.ruleset);
    await this.page.createAndOpen({ ...read, ...(name.trim() ? { name } : {}), preset, party: true });
  }

  draw() {
    const party = this.members.map((one) => ({
      ...recruitOf(one),
      stats: { ...one.stats, health: one.health },
    }));
    const onsubmit = this.page.submitting((values) => this.create(values));
    const ontoggle = (/** @type {any} */ { target }) => target.open && bringIntoView(target);
    return h(
      "form.tl-box",
      { "aria-label": t("Web.New"), onsubmit },
      h("h2", null, t("Web.New")),
      field(
        t("Recruit.Name"),
        h("input.tl-input", { name: "name", autocomplete: "off", placeholder: t("Web.NameExample") }),
      ),
      this.gameList(),
      this.presets(),
      this.party(),
      h(
        "details",
        { ...(this.reader.source && { open: true }), ontoggle },
        h("summary", null, t("Web.FromFile")),
        this.reader.draw(this.game, { party }),
      ),
      h(".tl-create", null, h("button.tl-button.tl-primary", { type: "submit" }, t("Web.Create"))),
    );
  }

  /** @param {Partial<NewEncounter>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.page.redraw();
  }

  gameList() {
    const option = (/** @type {{id: string, title: string, summary: string}} */ { id, title, summary }) =>
      h(
        "label",
        { key: id, title: summary },
        h("input.tl-tick", {
          type: "radio",
          name: "game",
          checked: id === this.game,
          onchange: () => this.set({ game: id, preset: null }),
        }),
        h("span", null, h("strong", null, title), h("span.tl-sr-only", null, summary)),
      );
    return [
      h(
        "fieldset.tl-games",
        null,
        h("legend.tl-field-label", null, t("Web.Game")),
        this.#games.draw(this.page.games, option),
      ),
      h("p.tl-help", { "aria-hidden": true }, this.chosen?.summary),
    ];
  }

  presets() {
    const option = (/** @type {Preset} */ { id, title, summary }) =>
      h(
        "label",
        { key: `${this.game} ${id}` },
        h("input.tl-tick", {
          type: "radio",
          name: "preset",
          checked: id === this.presetFor(this.game),
          onchange: () => this.set({ preset: id }),
        }),
        h("span", null, h("strong", null, title), h("span.tl-help", null, summary)),
      );
    const legend = h("legend.tl-field-label", null, t("New.Way"));
    return this.ways.length > 1 && h("fieldset.tl-presets", null, legend, this.ways.map(option));
  }

  party() {
    const { members, characters } = this;
    const tick = (/** @type {Character} */ one) => {
      const checked = members.includes(one);
      const onchange = () => this.set({ ticks: this.ticks.set(one.id, !checked) });
      return h(
        "label",
        { key: one.id },
        h("input.tl-tick", { type: "checkbox", checked, onchange }),
        one.name,
      );
    };
    return (
      characters.length > 0 &&
      h(
        "fieldset",
        { key: "party" },
        h("legend.tl-field-label", null, t("New.Party")),
        h(".tl-ticks", null, characters.map(tick)),
      )
    );
  }
}
