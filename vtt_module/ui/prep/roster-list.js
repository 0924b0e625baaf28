// A RosterList shows who comes in from a file. The GM searches it, picks from it, and fills the library.

import { h } from "../core/dom.js";
import { tryOrShow } from "../core/failures.js";
import { matcher, searchBox } from "../core/search.js";
import { t } from "../core/words.js";
import { templateOf } from "./library.js";
import { marks } from "./roster-choices.js";

/** @import { Content } from "../core/dom.js" */
/** @import { BridgeApi, RosterEntry } from "../net/bridge-api.js" */
/** @import { Preview } from "../net/previews.js" */
/** @import { Chooser } from "./roster-choices.js" */
/** @typedef {Chooser & {api: BridgeApi, preview: Preview | null, redraw(): void, onSaved(): void,
 *   finished(joining: boolean): unknown}} Reader */
/** @typedef {Preview["entries"][number] & {at: number, made: RosterEntry[]}} Row */
/** @typedef {{label: string, text(one: RosterEntry): Content}} Column */

const SEARCHED = 10;
/** So many rows that are not picked are drawn. A search finds the rest. */
const DRAWN = 100;

export class RosterList {
  #search = "";
  #party = 0;
  /** @type {{saved: number, kept: string[]} | {problem: string} | null} */
  #outcome = null;
  #reader;

  /** @param {Reader} reader */
  constructor(reader) {
    this.#reader = reader;
  }

  /** @param {Preview} preview @param {number} party So many of the document's combatants are not the file's. */
  draw(preview, party) {
    this.#party = party;
    const rows = rowsOf(preview, party);
    if (rows.length === 0) return null;
    const picks = new Set(this.#reader.choices.picks ?? rows.filter((row) => row.picked).map(({ at }) => at));
    const matches = matcher(this.#search);
    const found = rows.filter(({ name, detail }) => matches(`${name} ${detail}`));
    // Names come before remarks, so that "wolf" leads with wolves and not with what rides one.
    found.sort((a, b) => Number(matches(b.name)) - Number(matches(a.name)));
    const shown = found.filter(({ at }, place) => place < DRAWN || picks.has(at));
    const everyone = preview.document?.combatants ?? [];
    const columns = columnsOf(everyone, preview);
    const pick = (/** @type {Row[]} */ some) => (/** @type {any} */ event) => {
      for (const { at } of some) {
        if (event.target.checked) picks.add(at);
        else picks.delete(at);
      }
      this.#outcome = null;
      this.#reader.choose({ picks: [...picks] });
    };
    /** @param {Row[]} some @param {string} label */
    const tick = (some, label) => {
      const checked = some.length > 0 && some.every(({ at }) => picks.has(at));
      return h("input.tl-tick", { type: "checkbox", "aria-label": label, checked, onchange: pick(some) });
    };
    const lines = shown.flatMap((row) => {
      const box = tick([row], t("Roster.Pick", { name: row.name }));
      const props = { class: marks(preview.doubts.filter(({ entry }) => entry === row.at)) };
      if (row.made.length === 0) return unmade(row, box, props, columns.length);
      return row.made.map((one, n) =>
        made(one, n === 0 && box, { ...props, key: `${row.at} ${n}` }, columns),
      );
    });
    const members = this.#search ? [] : everyone.slice(0, party);
    const titles = [t("Recruit.Name"), ...columns.map(({ label }) => label)];
    const search = (/** @type {string} */ typed) => {
      this.#search = typed;
      this.#reader.redraw();
    };
    return [
      rows.length > SEARCHED && searchBox(t("Roster.Search", { count: rows.length }), this.#search, search),
      h(
        ".tl-scroll",
        { tabindex: 0, role: "group", "aria-label": t("Roster.Preview") },
        h(
          "table.tl-roster",
          null,
          h(
            "thead",
            null,
            h(
              "tr",
              null,
              h("td", null, tick(found, t("Roster.PickAll"))),
              titles.map((title) => h("th", { scope: "col" }, title)),
            ),
          ),
          h(
            "tbody",
            null,
            members.map((one, n) => made(one, null, { key: `party ${n}` }, columns)),
            lines,
          ),
        ),
        found.length === 0 && h("p.tl-help", null, t("Search.None")),
        found.length > shown.length &&
          h("p.tl-help", null, t("Search.More", { count: found.length - shown.length })),
      ),
      this.#footer(rows.filter(({ at }) => picks.has(at))),
    ];
  }

  /** @param {Row[]} picked */
  #footer(picked) {
    const outcome = this.#outcome;
    const names = picked.map(({ name }) => name).join(", ");
    const save = (/** @type {boolean} */ replace, /** @type {string} */ words) =>
      h("button.tl-button", { key: words, disabled: !names, onclick: () => this.#save(replace) }, t(words));
    const told = () => {
      if (!outcome) return names ? t("Roster.Picked", { count: picked.length, names }) : t("Roster.PickSome");
      if ("problem" in outcome) return outcome.problem;
      const kept = outcome.kept.join(", ");
      return t(kept ? "Roster.SavedSome" : "Roster.Saved", { count: outcome.saved, kept });
    };
    return h(
      ".tl-import-foot",
      null,
      h("p.tl-help", { "aria-live": "polite", class: { told: outcome !== null } }, told()),
      outcome && "kept" in outcome && outcome.kept.length > 0
        ? save(true, "Roster.Replace")
        : save(false, "Roster.ToLibrary"),
    );
  }

  /** Saves each pick as a template. @param {boolean} replace Without it, a template that exists is kept. */
  async #save(replace) {
    const reader = this.#reader;
    if (!(await reader.finished(false)) || !reader.preview) return;
    const rows = rowsOf(reader.preview, this.#party).filter((row) => row.made.length > 0);
    const save = async () => {
      const existing = replace ? {} : await reader.api.library("template");
      const kept = rows.map(({ name }) => name).filter((name) => Object.hasOwn(existing, name));
      const saved = new Set();
      for (const row of rows.filter(({ name }) => !kept.includes(name))) {
        // Two rows of one name are told apart as they would be in a fight.
        const name = saved.has(row.name) ? row.made[0].name : row.name;
        await reader.api.saveToLibrary("template", name, templateOf(row.made[0], name));
        saved.add(name);
      }
      this.#outcome = { saved: saved.size, kept };
      reader.onSaved();
    };
    await tryOrShow(save, ({ message }) => {
      this.#outcome = { problem: message };
    });
    reader.redraw();
  }
}

/** Pairs each entry with the combatants that come of it. @param {Preview} preview @param {number} party */
function rowsOf({ entries, document }, party) {
  let next = party;
  return entries.map((entry, at) => {
    next += entry.copies;
    return { ...entry, at, made: document?.combatants.slice(next - entry.copies, next) ?? [] };
  });
}

/** Gives a column for all that anyone has. @param {RosterEntry[]} everyone @param {Preview} preview */
function columnsOf(everyone, preview) {
  const word = (/** @type {unknown} */ value) =>
    typeof value === "boolean" ? t(value ? "Roster.Yes" : "Roster.No") : `${value ?? ""}`;
  const stats = new Set(everyone.flatMap((one) => Object.keys(one.stats ?? {})));
  const notes = (/** @type {RosterEntry} */ one) =>
    one.notes && h("span.tl-clipped", { title: one.notes }, one.notes.replaceAll("\n", " · "));
  /** @type {Column[]} */
  const all = [
    { label: t("Recruit.Side"), text: (one) => t(`Roster.${one.side ?? "npc"}`) },
    { label: t("Recruit.owners"), text: (one) => one.owners?.join(", ") },
    { label: t("Roster.Hidden"), text: (one) => one.hidden && h("strong", null, word(true)) },
    { label: t("Recruit.alias"), text: (one) => one.alias },
    { label: t("Recruit.wave"), text: (one) => one.wave },
    ...[...stats].map((stat) => ({
      label: preview.stats.find(({ value }) => value === stat)?.label ?? stat,
      text: (/** @type {RosterEntry} */ one) => word(one.stats?.[stat]),
    })),
    { label: t("Roster.Portrait"), text: (one) => one.portrait && word(true) },
  ];
  const used = all.filter(({ text }) => everyone.some(text));
  const remarks = everyone.some(notes) || preview.entries.some(({ detail }) => detail);
  return remarks ? [...used, { label: t("Roster.Notes"), text: notes }] : used;
}

/** @param {RosterEntry} one @param {Content} box @param {object} props @param {Column[]} columns */
function made(one, box, props, columns) {
  const cells = columns.map(({ text }) => h("td", null, text(one)));
  return h("tr", props, h("td", null, box), h("th", { scope: "row" }, one.name), cells);
}

/** @param {Row} row @param {Content} box @param {object} props @param {number} columns */
function unmade({ at, name, detail }, box, props, columns) {
  return h(
    "tr.tl-muted",
    { ...props, key: `${at} 0` },
    h("td", null, box),
    h("th", { scope: "row" }, name),
    columns > 0 && h("td", { colspan: columns }, h("span.tl-clipped.tl-long", { title: detail }, detail)),
  );
}
