// The table's library holds saved parties and monster templates, which can be added to any encounter.

import { h } from "../core/dom.js";
import { matcher, searchBox } from "../core/search.js";
import { t } from "../core/words.js";
import { formFrame } from "../forms/form-frame.js";
import { labelled } from "../forms/inputs.js";

/** @import { CombatantView, Field } from "../net/protocol.js" */
/** @import { RosterEntry } from "../net/bridge-api.js" */
/** @import { PanelState } from "../core/state.js" */
/** @typedef {"party" | "template"} Kind */
/** @typedef {{kind: Kind, name: string, combatants: RosterEntry[]}} Entry */

/** @type {Kind[]} */
const KINDS = ["party", "template"];
const COUNTS = [1, 2, 3, 4, 6, 8];
const SEARCHED = 8;
const DRAWN = 50;

/** @param {PanelState} state @param {Kind} kind @param {CombatantView[]} members */
export function openSave(state, kind, members) {
  let name = kind === "party" ? t("Library.PartyName") : members[0].group || members[0].name;
  /** @type {Field} */
  const field = { name: "name", kind: "text", label: t("Recruit.Name"), help: t("Library.Replaces") };
  const submit = () =>
    state.tryOrShow(async () => {
      if (kind === "party") await state.encounter.keepParty();
      const { combatants: all } = await state.encounter.document();
      const kept = all.filter((entry) => members.some(({ id }) => id === entry.id));
      // What belongs to this one fight stays behind.
      const combatants = kept.map(({ id, position, wave, ...rest }) =>
        kind === "party" ? rest : { ...rest, name: name.trim() },
      );
      await state.api.saveToLibrary(kind, name.trim(), { combatants });
      state.close();
      state.inform(t("Library.Saved", { name }));
    });
  const change = (/** @type {string} */ typed) => {
    name = typed;
  };
  state.open({
    title: t(kind === "party" ? "Library.PartyTitle" : "Library.TemplateTitle"),
    draw: () => formFrame(state, { fields: labelled(state, field, name, change), label: t("Save"), submit }),
  });
}

/** @param {PanelState} state */
export function libraryTab(state) {
  /** @type {Entry[] | undefined} */
  let entries;
  const ofKind = async (/** @type {Kind} */ kind) => {
    const saved = await state.api.library(kind);
    return Object.entries(saved).map(([name, { combatants }]) => ({ kind, name, combatants }));
  };
  const load = async () => {
    entries = (await state.tryOrShow(() => Promise.all(KINDS.map(ofKind))))?.flat();
    state.redraw();
  };
  let typed = "";
  const search = (/** @type {string} */ words) => {
    typed = words;
    state.redraw();
  };
  return () => {
    const [count, matches] = [entries?.length ?? 0, matcher(typed)];
    const found = entries?.filter(({ name }) => matches(name)) ?? [];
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
function row(state, { kind, name, combatants }, reload) {
  const single = kind === "template" && combatants.length === 1;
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
  const forget = () => state.tryOrShow(() => state.api.deleteFromLibrary(kind, name)).then(reload);
  const confirm = () => {
    const run = () => {
      state.set({ message: null });
      forget();
    };
    state.complain({ message: t("Library.Sure", { name }) }, { label: t("Delete"), run });
  };
  return h(
    ".tl-saved",
    { key: `${kind} ${name}` },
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
