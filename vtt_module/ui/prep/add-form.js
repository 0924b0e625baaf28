// The Add form takes someone new, a character, an entry of the table's library, or a roster from a file.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { formFrame } from "../forms/form-frame.js";
import { labelled, read } from "../forms/inputs.js";
import { decidesOrder } from "../forms/stat-grid.js";
import { libraryTab } from "./library.js";
import { partyTab } from "./party-tab.js";
import { RosterReader } from "./roster-import.js";

/** @import { Content } from "../core/dom.js" */
/** @import { Field } from "../net/protocol.js" */
/** @import { Attempt, PanelState } from "../core/state.js" */

/** @param {PanelState} state @param {Attempt} attempt */
export function openAdd(state, attempt) {
  /** @type {Record<string, () => Content>} */
  const tabs = { New: newcomerTab(state), Library: libraryTab(state), File: fileTab(state) };
  // In a tabletop, characters come in with their tokens.
  if (state.host.openEncounter) tabs.Party = partyTab(state);
  let shown = attempt.offer.action === "add_many" ? "File" : "New";
  const chooser = (/** @type {string} */ name) => {
    const onclick = () => {
      shown = name;
      state.set({ message: null });
    };
    return h("button.tl-chip", { key: name, "aria-pressed": name === shown, onclick }, t(`Recruit.${name}`));
  };
  state.open({
    title: t("Recruit.Title"),
    draw: () => [
      h(".tl-chooser", null, Object.keys(tabs).map(chooser)),
      h("div", { key: shown }, tabs[shown]()),
    ],
  });
}

/** @returns {Field[]} */
function identityFields() {
  const sides = ["npc", "pc"].map((value) => ({ value, label: t(`Recruit.${value}`) }));
  /** @param {string} name @param {Field["kind"]} kind */
  const extra = (name, kind) => {
    const words = `Recruit.${name}`;
    return { name, kind, label: t(words), help: t(`${words}Help`), optional: true, folded: true };
  };
  return [
    { name: "name", kind: "text", label: t("Recruit.Name") },
    { name: "side", kind: "choice", label: t("Recruit.Side"), choices: sides, default: "npc" },
    { ...extra("hidden", "flag"), folded: false },
    extra("summoner", "target"),
    extra("owners", "names"),
    extra("alias", "text"),
    extra("wave", "text"),
    extra("portrait", "image"),
    extra("notes", "note"),
  ];
}

/** A summon may leave with one of its summoner's effects. @param {PanelState} state @param {string} [summoner] @returns {Field[]} */
function tieField(state, summoner) {
  const choices = state.combatant(summoner)?.effects?.map(({ id, label }) => ({ value: id, label })) ?? [];
  const field = { name: "tied_to", label: t("Recruit.TiedTo"), optional: true, folded: true, choices };
  return choices.length ? [{ ...field, kind: "choice" }] : [];
}

/** @param {PanelState} state */
function newcomerTab(state) {
  /** @type {Record<"identity" | "stats" | "offer", Record<string, any>>} */
  const typed = { identity: {}, stats: {}, offer: {} };
  /** @param {keyof typeof typed} part */
  const drawing = (part) => (/** @type {Field} */ field) =>
    labelled(state, field, typed[part][field.name] ?? (part === "stats" ? "" : field.default), (value) => {
      typed[part][field.name] = value;
      state.redraw();
    });
  /** @param {keyof typeof typed} part @param {Field[]} fields */
  const values = (part, fields) =>
    Object.fromEntries(fields.map((field) => [field.name, read(field, typed[part][field.name])]));
  return () => {
    const offer = state.offer("add");
    if (!offer) return null;
    const identity = [...identityFields(), ...tieField(state, typed.identity.summoner)];
    const [name, side, hidden, ...rare] = identity.map(drawing("identity"));
    // A stat may be left blank here: it is asked for when a rule needs it.
    const stats = (state.view.stats ?? []).map((stat) => ({
      ...stat,
      optional: true,
      folded: !decidesOrder(stat) && stat.name !== "health" && !stat.spares,
    }));
    const own = offer.fields.filter(({ kind }) => kind !== "combatant");
    const submit = () => {
      const combatant = { ...values("identity", identity), stats: values("stats", stats) };
      state.send({ offer, args: { ...values("offer", own), combatant } }, () => state.close());
    };
    const main = stats.filter(({ folded }) => !folded).map(drawing("stats"));
    return formFrame(state, {
      fields: [name, side, ...own.map(drawing("offer")), ...main, hidden],
      folded: [...stats.filter(({ folded }) => folded).map(drawing("stats")), ...rare],
      label: t("Recruit.Add"),
      submit,
    });
  };
}

/** @param {PanelState} state */
function fileTab(state) {
  const reader = new RosterReader(state.api, state.redraw);
  return () => {
    const offer = state.offer("add_many");
    const combatants = reader.document?.combatants ?? [];
    return formFrame(state, {
      fields: reader.draw(state.view.ruleset, { encounter: state.view.id }),
      label: combatants.length ? t("Recruit.AddCount", { count: combatants.length }) : t("Recruit.Add"),
      async submit() {
        const read = await reader.finished();
        if (offer && read)
          state.send({ offer, args: { combatants: read.combatants }, namesakes: read.namesakes }, () =>
            state.close(),
          );
      },
    });
  };
}
