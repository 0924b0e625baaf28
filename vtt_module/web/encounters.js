// This page lists the GM's encounters, and makes new ones: blank, or from a roster, a sample or an export.

import { h } from "../ui/core/dom.js";
import { field, Page } from "../ui/core/page.js";
import { dateOf, t } from "../ui/core/words.js";
import { download } from "../ui/prep/recap.js";
import { linkTo } from "./address.js";
import { gameOfGroup } from "./groups.js";
import { NewEncounter } from "./new-encounter.js";

/** @import { Failure } from "../ui/host.js" */
/** @import { EncounterDocument, EncounterSummary, Game } from "../ui/net/bridge-api.js" */

export class EncountersPage extends Page {
  /** @type {EncounterSummary[] | null} */
  encounters = null;
  /** @type {Game[]} */
  games = [];
  /** @type {string[]} */
  faults = [];
  /** @type {EncounterDocument[]} */
  samples = [];
  form = new NewEncounter(this);
  #created = false;

  /** @override */
  async load() {
    const { api } = this;
    const [listed, known, samples] = await Promise.all([
      api.encounters(),
      api.games(),
      api.samples(),
      this.form.load(),
    ]);
    this.encounters = listed;
    this.games = known.games;
    this.faults = known.problems;
    this.samples = samples;
    this.form.game ||= gameOfGroup(this.games, this.me).id;
  }

  /** @override */
  draw() {
    if (!this.encounters) return null;
    const current = this.encounters.filter(({ archived }) => !archived);
    const archived = this.encounters.filter(({ archived }) => archived);
    const list = (/** @type {EncounterSummary[]} */ some) =>
      h(
        "ul.tl-list",
        null,
        some.map((one) => this.row(one)),
      );
    return [
      this.faults.map((text) => h("p.tl-message.tl-problem", null, text)),
      h(
        ".tl-columns",
        null,
        h(
          "div",
          null,
          h(
            "section.tl-box",
            { "aria-label": t("Web.Yours") },
            h("h2", null, t("Web.Yours")),
            current.length ? list(current) : h("p.tl-muted", null, t("Web.NoneYet")),
            archived.length > 0 &&
              h(
                "details",
                null,
                h("summary", null, t("Web.Archived", { count: archived.length })),
                list(archived),
              ),
          ),
          this.sampleBox(),
        ),
        h("div", null, this.form.draw(), this.importer()),
      ),
    ];
  }

  /** @param {EncounterSummary} encounter */
  row(encounter) {
    const { id, name, game, status, combatants, updated, shown, rehearsal, imported } = encounter;
    const facts = [
      game,
      t("Web.Combatants", { count: combatants }),
      dateOf(updated, { dateStyle: "medium" }),
    ];
    return h(
      "li",
      { key: id, "data-encounter": id },
      h(
        ".tl-list-name",
        null,
        h("a", { href: linkTo({ encounter: id }) }, name),
        h("span.tl-badge", { class: { quiet: status !== "running" } }, t(`Web.${status}`)),
        rehearsal && h("span.tl-badge.tl-quiet", { key: "rehearsal" }, t("Web.Rehearsal")),
        imported && h("span.tl-badge.tl-quiet", { key: "imported" }, t("Web.Imported")),
        shown && h("span.tl-badge.tl-quiet.tl-seen", { key: "shown" }, t("Web.Shown")),
        h("p.tl-muted", null, facts.join(" · ")),
      ),
      this.rowTools(encounter),
    );
  }

  /** @param {EncounterSummary} encounter */
  rowTools({ id, name, archived, status, shown, rehearsal }) {
    const encounter = this.api.encounter(id);
    if (this.asking === `Delete ${id}`) {
      return this.confirmation(t("Web.SureDelete"), "Delete", () => encounter.delete());
    }
    if (this.asking === `Rename ${id}`) return this.renaming(name, (name) => encounter.update({ name }));
    return h(
      ".tl-actions",
      null,
      status !== "setup" && !shown && !rehearsal && this.button("Web.Show", name, () => encounter.show()),
      this.button("Web.Rename", name, () => this.ask(`Rename ${id}`)),
      this.button("Web.Duplicate", name, () => encounter.duplicate({ rehearsal })),
      !rehearsal &&
        this.button("Web.Rehearse", name, async () => {
          location.hash = linkTo({ encounter: await encounter.duplicate({ rehearsal: true }) });
        }),
      this.button("Web.Export", name, async () => download(name, "turnline.json", await encounter.export())),
      this.button(archived ? "Web.Restore" : "Web.Archive", name, () =>
        encounter.update({ archived: !archived }),
      ),
      this.button("Delete", name, () => this.ask(`Delete ${id}`)),
    );
  }

  /** @param {Omit<EncounterDocument, "table">} document */
  async createAndOpen(document) {
    // The page stays for a moment after that, in which a second Enter would make another.
    if (this.#created) return;
    const { id } = await this.api.createEncounter({ ...document, table: this.me.table });
    this.#created = true;
    location.hash = linkTo({ encounter: id });
  }

  /** Imports an export. Any other file goes to the form for a new encounter. @param {Blob} file */
  async bringIn(file) {
    try {
      const { id } = await this.api.importEncounter(file);
      location.hash = linkTo({ encounter: id });
    } catch (failure) {
      if (/** @type {Failure} */ (failure).field?.[0] !== "turnline") throw failure;
      this.form.reader.take(file);
    }
  }

  sampleBox() {
    const sample = (/** @type {EncounterDocument} */ document) => {
      const onclick = () => this.run(() => this.createAndOpen(document));
      const game = this.games.find(({ id }) => id === document.ruleset)?.title;
      return h(
        "button.tl-button",
        { "data-sample": document.ruleset, onclick },
        h("strong", null, document.name),
        " ",
        h("span.tl-detail", null, game),
      );
    };
    const ofGroup = (/** @type {boolean} */ first) =>
      this.games
        .filter(({ group }) => (group === this.games[0].group) === first)
        .flatMap(({ id }) => this.samples.filter(({ ruleset }) => ruleset === id).map(sample));
    return h(
      "section.tl-box",
      { key: "samples", "aria-label": t("Web.Samples") },
      h("h2", null, t("Web.Samples")),
      h(".tl-samples", null, ofGroup(true)),
      h("details", null, h("summary", null, t("Games.MoreSamples")), h(".tl-samples", null, ofGroup(false))),
    );
  }

  importer() {
    const onchange = (/** @type {any} */ { target }) => {
      const [file] = target.files;
      if (!file) return;
      target.value = "";
      this.run(() => this.bringIn(file));
    };
    return h(
      "section.tl-box",
      { "aria-label": t("Web.Import") },
      h("h2", null, t("Web.Import")),
      field(t("Web.ImportFile"), h("input.tl-input", { type: "file", onchange })),
    );
  }
}
