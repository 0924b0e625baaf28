// The Add form's tab for the table's characters who are not in the encounter yet.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";

/** @import { Character } from "../net/bridge-api.js" */
/** @import { PanelState } from "../core/state.js" */

/** Names a character in a roster. The bridge fills in the rest. @param {Character} character */
export const recruitOf = ({ id, name }) => ({ name, side: "pc", character: id });

/** @param {string} one @param {string} other */
export const sameName = (one, other) => one.toLowerCase() === other.toLowerCase();

/** @param {PanelState} state */
export function partyTab(state) {
  /** @type {Character[] | undefined} */
  let characters;
  const mounted = async () => {
    characters = await state.tryOrShow(() => state.api.characters());
    state.redraw();
  };
  /** @param {string} label @param {string} text @param {Character[]} some */
  const adder = (label, text, some) => {
    const offer = state.offer("add_many");
    const onclick = () =>
      offer && state.send({ offer, args: { combatants: some.map(recruitOf) } }, () => state.close());
    return h("button.tl-button", { "aria-label": label, onclick }, text);
  };
  const row = (/** @type {Character} */ one) =>
    h(
      ".tl-saved",
      { key: one.id },
      h("p", null, h("strong", null, one.name)),
      adder(t("Library.AddAll", { name: one.name }), t("Recruit.Add"), [one]),
    );
  return () => {
    const absent = characters?.filter(({ id }) => !state.view.combatants.some((one) => one.character === id));
    const active = absent?.filter(({ benched }) => !benched) ?? [];
    const all = t("Recruit.AddParty", { count: active.length });
    return h(
      ".tl-library",
      { mounted },
      absent?.length === 0 &&
        h("p.tl-help", null, t(characters?.length ? "Recruit.AllHere" : "Recruit.NoParty")),
      active.length > 1 && h(".tl-saved", { key: "all" }, adder(all, all, active)),
      absent?.map(row),
    );
  };
}
