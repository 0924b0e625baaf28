// The table's library holds templates, which can be added to any encounter.

import { h } from "../core/dom.js";
import { matcher, searchBox } from "../core/search.js";
import { t } from "../core/words.js";
import { formFrame } from "../forms/form-frame.js";
import { labelled } from "../forms/inputs.js";

/** @import { CombatantView, Field } from "../net/protocol.js" */
/** @import { RosterEntry } from "../net/bridge-api.js" */
/** @import { PanelState } from "../core/state.js" */
/** @typedef {[string, {combatants: RosterEntry[]}]} Entry */

const COUNTS = [1, 2, 3, 4, 6, 8];
const SEARCHED = 8;
const DRAWN = 50;

/** What belongs to one fight stays behind. @param {RosterEntry} entry @param {string} name */
export const templateOf = ({ id, position, wave, character, guest, ...creature }, name) => ({
  combatants: [{ ...creature, name }],
});

/** @param {PanelState} state @param {CombatantView} who */
export function openSave(state, who) {
  let name = who.group || who.name;
  /** @type {Field} */
  const field = { name: "name", kind: "text", label: t("Recruit.Name"), help: t("Library.Replaces") };
  const submit = () =>
    state.tryOrShow(async () => {
      const entry = (await state.encounter.document()).combatants.find(({ id }) => id === who.id);
      if (!entry) throw { code: "not_found", message: t("Library.Gone", { name: who.name }) };
      await state.api.saveToLibrary("template", name.trim(), templateOf(entry, name.trim()));
      state.close();
      state.inform(t("Library.Saved", { name }));
    });
  const change = (/** @type {string} */ typed) => {
    name = typed;
  };
  state.open({
    title: t("Library.TemplateTitle"),
    draw: () => formFrame(state, { fields: labelled(state, field, name, change), label: t("Save"), submit }),
  });
}

/** @param {PanelState} state */
export function libraryTab(state) {
  /** @type {Entry[] | undefined} */
  let entries;
  const load = async () => {
    entries = await state.tryOrShow(async () => Object.entries(await state.api.library("template")));
    state.redraw();
  };
  let typed = "";
  const search = (/** @type {string} */ words) => {
    typed = words;
    state.redraw();
  };
  return () => {
    const [count, matches] = [entries?.length ?? 0, matcher(typed)];
    const found = entries?.filter(([name]) => matches(name)) ?? [];
    return h(
      ".tl-library",
      { mounted: load },
      (count > SEARCHED || typed) && searchBox(t("Roster.Search", { count }), typed, search),
      entries?.length === 0 && h("p.tl-help", null, t("Library.Empty")),
      typed && found.length === 0 && h("p.tl-help", null, t("Search.None")),
      found.slice(0, DRAWN).map((entry) => row(state, entry, load)),
      found.length > DRAWN && h("p.tl-help", null, t("Search.More", { count: found.length - DRAWN })),
    );
  };
}

/** @param {PanelState} state @param {Entry} entry @param {() => void} reload */
function row(state, [name, { combatants }], reload) {
  const single = combatants.length === 1;
  /** @param {string} label @param {string | number} text @param {string} action @param {object} args */
  const adder = (label, text, action, args) => {
    const offer = state.offer(action);
    const onclick = () => offer && state.send({ offer, args }, () => state.close());
    return h(
      "button.tl-button",
      { key: text, class: { number: single }, "aria-label": label, onclick },
      text,
    );
  };
  const forget = () => state.tryOrShow(() => state.api.deleteTemplate(name)).then(reload);
  const confirm = () => {
    const run = () => {
      state.set({ message: null });
      forget();
    };
    state.complain({ message: t("Library.Sure", { name }) }, { label: t("Delete"), run });
  };
  return h(
    ".tl-saved",
    { key: name },
    h(
      "p",
      null,
      h("strong", null, name),
      !single && h("span.tl-muted", null, combatants.map((one) => one.name).join(", ")),
    ),
    single && h("span.tl-muted", { "aria-hidden": true }, t("Recruit.Add")),
    single
      ? COUNTS.map((count) =>
          adder(t("Library.AddSome", { count, name }), count, "add", { combatant: combatants[0], count }),
        )
      : adder(t("Library.AddAll", { name }), t("Recruit.Add"), "add_many", { combatants }),
    h(
      "button.tl-button.tl-quiet.tl-side",
      { "aria-label": t("Library.Delete", { name }), onclick: confirm },
      "✕",
    ),
  );
}
