// Once a fight has ended, the GM is led on: to a new fight with the same party, or to one that is prepared.

import { h } from "../core/dom.js";
import { tryOrShow } from "../core/failures.js";
import { t } from "../core/words.js";
import { askAboutNamesakes } from "./namesakes.js";

/** @import { EncounterSummary } from "../net/bridge-api.js" */
/** @import { Content } from "../core/dom.js" */
/** @import { CombatantView } from "../net/protocol.js" */
/** @import { Chosen } from "./namesakes.js" */
/** @import { PanelState } from "../core/state.js" */

/** @param {PanelState} state @param {Content} [more] More buttons to stand beside its own. */
export function nextFight(state, more) {
  const { view, host } = state;
  if (!host.openEncounter || !state.isGm || state.viewpoint.view || view.status !== "ended") return null;
  state.nextFight ??= { listed: [], rest: false, name: "", busy: false };
  const form = state.nextFight;
  const mounted = async () => {
    form.listed = (await state.tryOrShow(() => state.api.encounters())) ?? [];
    state.redraw();
  };
  /** @param {(namesakes?: Chosen) => Promise<string>} prepare @param {Chosen} [chosen] */
  const go = async (prepare, chosen) => {
    if (form.busy) return;
    form.busy = true;
    const id = await tryOrShow(
      () => prepare(chosen),
      (failure) =>
        failure.namesakes
          ? askAboutNamesakes(state, failure.namesakes, (now) => go(prepare, now))
          : state.complain(failure),
    );
    form.busy = Boolean(id);
    if (id) host.openEncounter?.(id);
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    go((namesakes) => state.encounter.next({ name: form.name, rest: form.rest, namesakes }));
  };
  const onward = (/** @type {EncounterSummary} */ { id, name }) => {
    const restFirst = async () => {
      const ours = form.rest ? await state.api.characters() : [];
      const resting = ours.filter((one) => view.combatants.some(({ character }) => character === one.id));
      if (resting.length) await state.api.rest(resting.map((one) => one.id));
      return id;
    };
    return h("button.tl-button", { key: id, onclick: () => go(restFirst) }, t("Next.GoOn", { name }));
  };
  const change = (/** @type {any} */ { target }) => {
    Object.assign(form, target.name === "rest" ? { rest: target.checked } : { name: target.value });
    state.redraw();
  };
  const party = view.combatants.filter(({ side }) => side === "pc");
  const prepared = form.listed.filter((one) => one.status === "setup" && !one.archived && !one.rehearsal);
  const rehearsal = form.listed.find(({ id }) => id === view.id)?.rehearsal;
  const name = { name: "name", "aria-label": t("Next.Name"), placeholder: t("Next.Name"), maxlength: 120 };
  return h(
    "form.tl-after",
    { "aria-label": t("Next.Title"), mounted, onsubmit, oninput: change },
    h("h2", null, t("Next.Title")),
    rehearsal
      ? [h("p.tl-muted", null, t("Next.Rehearsal")), h(".tl-actions", null, more)]
      : [
          h("ul", null, party.map(standing)),
          party.length > 0 &&
            h(
              "label",
              null,
              h("input.tl-tick", { type: "checkbox", name: "rest", checked: form.rest }),
              t("Next.Rest"),
            ),
          h(
            ".tl-actions",
            null,
            h("input.tl-input", { ...name, autocomplete: "off", value: form.name }),
            h("button.tl-button.tl-primary", { type: "submit" }, t("Next.New")),
            prepared.reverse().map(onward),
            more,
          ),
        ],
  );
}

/** Says what a PC would take into the next fight. @param {CombatantView} pc */
function standing({ id, name, health, effects = [] }) {
  const facts = [
    health && t("Next.Health", { value: health.value, max: health.max ?? health.value }),
    ...effects.filter(({ lasting }) => lasting).map(({ label }) => label),
  ];
  return h(
    "li",
    { key: id },
    h("strong", null, name),
    " ",
    h("span.tl-muted", null, facts.filter(Boolean).join(" · ")),
  );
}
