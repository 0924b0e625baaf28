// A PC differs from the character of that name. The GM sees both, and chooses.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";

/** @import { PanelState } from "../core/state.js" */
/** @import { Namesake } from "../host.js" */
/** @typedef {Record<string, "keep" | "update" | "guest">} Chosen */

/** @type {Chosen[string][]} */
const CHOICES = ["keep", "update", "guest"];

/** @param {Namesake[]} namesakes @param {Chosen} chosen */
export const allChosen = (namesakes, chosen) => namesakes.every(({ name }) => Object.hasOwn(chosen, name));

/** @param {Namesake[]} namesakes @param {Chosen} chosen @param {(chosen: Chosen) => unknown} choose */
export function namesakeBoxes(namesakes, chosen, choose) {
  return namesakes.map(({ name, differences }) => {
    const cell = (/** @type {string} */ text) => h("td", null, text);
    const column = (/** @type {string} */ words) => h("th", { scope: "col" }, t(words, { name }));
    const rows = differences.map(({ label, kept, given }) =>
      h("tr", null, h("th", { scope: "row" }, label), cell(kept), cell(given)),
    );
    const button = (/** @type {Chosen[string]} */ choice) => {
      const onclick = () => choose({ ...chosen, [name]: choice });
      const props = { key: choice, "aria-pressed": chosen[name] === choice, onclick };
      return h("button.tl-chip", props, t(`Namesake.${choice}`, { name }));
    };
    const title = t("Namesake.Title", { name });
    return h(
      ".tl-namesake",
      { key: name, role: "group", "aria-label": title },
      h("strong", null, title),
      h(
        "table.tl-roster",
        null,
        h("thead", null, h("tr", null, h("td"), column("Namesake.Kept"), column("Namesake.Given"))),
        h("tbody", null, rows),
      ),
      h(".tl-chooser", null, CHOICES.map(button)),
    );
  });
}

/**
 * Asks in a dialog, and tries again once there is a choice for each.
 * @param {PanelState} state @param {Namesake[]} namesakes @param {(chosen: Chosen) => unknown} retry
 */
export function askAboutNamesakes(state, namesakes, retry) {
  /** @type {Chosen} */
  let chosen = {};
  const choose = (/** @type {Chosen} */ now) => {
    chosen = now;
    if (!allChosen(namesakes, chosen)) return state.redraw();
    state.close();
    retry(chosen);
  };
  state.open({
    title: t("Namesake.Which"),
    draw: () => [namesakeBoxes(namesakes, chosen, choose), h("p.tl-help", null, t("Namesake.Help"))],
  });
}
