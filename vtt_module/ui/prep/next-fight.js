// Once a fight has ended, the GM is led on: to a new fight with the same party, or to one that is prepared.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { sameName } from "./party-tab.js";

/** @import { EncounterSummary } from "../net/bridge-api.js" */
/** @import { Content } from "../core/dom.js" */
/** @import { CombatantView } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */

const MOST_PREPARED = 4;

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
  const go = async (/** @type {() => Promise<string>} */ prepare) => {
    if (form.busy) return;
    form.busy = true;
    const id = await state.tryOrShow(prepare);
    form.busy = Boolean(id);
    if (id) host.openEncounter?.(id);
  };
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    go(() => state.encounter.next({ name: form.name, rest: form.rest }));
  };
  const onward = (/** @type {EncounterSummary} */ { id, name }) => {
    const onclick = () => go(() => bringParty(state, id, form.rest));
    return h("button.tl-button", { key: id, onclick }, t("Next.GoOn", { name }));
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
            prepared.reverse().slice(0, MOST_PREPARED).map(onward),
            more,
          ),
        ],
  );
}

/**
 * A fight that a script or an earlier release prepared may have the same PCs, without knowing it.
 * @param {PanelState} state @param {string} id @param {boolean} rest
 */
async function bringParty(state, id, rest) {
  const next = state.api.encounter(id);
  const party = state.view.combatants.filter(({ side }) => side === "pc");
  const theirs = (await next.view()).combatants.filter(({ side }) => side === "pc");
  await state.encounter.keepParty({ rest });
  if (theirs.some((one) => party.some((pc) => sameName(pc.name, one.name)))) await next.keepParty();
  return id;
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
