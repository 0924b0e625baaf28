// The stat grid has a row for each combatant. It asks for stats that a rule is missing, or edits them all.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { input, labelled } from "./inputs.js";

/** @import { Content } from "../core/dom.js" */
/** @import { CombatantView, Field } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */
/** @import { TypedStats } from "./typed-stats.js" */
/** @typedef {Pick<TypedStats, "value" | "type"> & Partial<TypedStats>} Cells */

/** @param {Field} stat */
export const decidesOrder = (stat) => !stat.optional && (stat.default ?? null) === null;

/** What was typed in stays on show, so that nothing moves under the pointer. @param {PanelState} state */
export function missingStats(state) {
  const { missing = {}, stats = [], combatants, status } = state.view;
  const typed = state.typedStats;
  const wanted = Object.entries(missing ?? {}).flatMap(([id, names]) => names.map((stat) => ({ id, stat })));
  const kept =
    wanted.length || (status === "setup" && state.host.shape !== "slim")
      ? typed.asked.filter(({ id }) => typed.cells.some((cell) => cell.id === id))
      : [];
  typed.asked = [...new Map([...kept, ...wanted].map((one) => [`${one.id} ${one.stat}`, one])).values()];
  const [ids, names] = [
    new Set(typed.asked.map(({ id }) => id)),
    new Set(typed.asked.map(({ stat }) => stat)),
  ];
  const rows = combatants.filter(({ id }) => ids.has(id));
  if (!state.offer("set_stats") || !rows.length) return null;
  const columns = stats.filter(({ name, spares = [] }) => [name, ...spares].some((one) => names.has(one)));
  const title = t(wanted.length ? "Stats.Missing" : "Stats.Complete");
  return h(
    ".tl-prompt",
    {
      key: "stats",
      role: "group",
      "aria-label": title,
      "data-prompt": "stats",
      onchange: () => typed.save(),
    },
    h("h2", null, title),
    statGrid(state, rows, columns, typed),
    h("p.tl-help", null, t("Stats.Kept")),
  );
}

/** @param {PanelState} state @param {CombatantView[]} rows @param {readonly Field[]} columns @param {Cells} cells */
export function statGrid(state, rows, columns, cells) {
  /** @param {CombatantView} who @param {Field} stat */
  const cell = (who, stat) =>
    input(state, stat, cells.value(who.id, stat.name), {
      "aria-label": `${who.name}: ${stat.label}`,
      "aria-invalid": cells.isRefused?.(who.id, stat.name),
      placeholder: stat.default,
      change: (value) => cells.type(who.id, stat.name, value),
    });
  /** @param {CombatantView} who */
  const copier = (who) => {
    const alike = rows.filter(({ group }) => group && group === who.group);
    if (alike.length < 2 || alike[0] !== who) return null;
    const onclick = () => {
      for (const { name } of columns) {
        const value = cells.value(who.id, name);
        for (const { id } of value === "" ? [] : alike.slice(1)) cells.type(id, name, value);
      }
      cells.save?.();
    };
    return h("button.tl-chip", { onclick }, t("Stats.Copy", { count: alike.length }));
  };
  return h(
    ".tl-scroll",
    null,
    h(
      "table.tl-grid",
      null,
      h(
        "thead",
        null,
        h(
          "tr",
          null,
          h("th", { scope: "col" }, t("Recruit.Name")),
          columns.map((stat) => h("th", { key: stat.name, scope: "col", title: stat.help }, stat.label)),
          h("td"),
        ),
      ),
      h(
        "tbody",
        null,
        rows.map((who) =>
          h(
            "tr",
            { key: who.id },
            h("th", { scope: "row" }, who.name),
            columns.map((stat) => h("td", { key: stat.name, "data-kind": stat.kind }, cell(who, stat))),
            h("td", null, copier(who)),
          ),
        ),
      ),
    ),
  );
}

/** Opens the grid with everyone's stats. @param {PanelState} state @param {string} title */
export function openStatGrid(state, title) {
  const grid = () => statGrid(state, state.view.combatants, state.view.stats ?? [], state.typedStats);
  state.open({ title, wide: true, draw: () => savingForm(state, grid()) });
}

/** Opens a form with one combatant's stats. @param {PanelState} state @param {string} id */
export function openStats(state, id) {
  const field = (/** @type {Field} */ stat) =>
    labelled(state, { ...stat, optional: true }, state.typedStats.value(id, stat.name), (value) =>
      state.typedStats.type(id, stat.name, value),
    );
  const draw = () => savingForm(state, (state.view.stats ?? []).map(field));
  state.open({ title: t("Stats.Of", { name: state.name(id) }), draw });
}

/** @param {PanelState} state @param {Content} fields */
function savingForm(state, fields) {
  const typed = state.typedStats;
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    if (await typed.save(true)) state.close();
  };
  return h(
    "form.tl-form",
    { onsubmit, onchange: () => typed.save() },
    h(".tl-fields", null, fields),
    h("p.tl-help", null, t("Stats.Kept")),
    h(".tl-form-buttons", null, h("button.tl-button.tl-primary", { type: "submit" }, t("Stats.Done"))),
  );
}
