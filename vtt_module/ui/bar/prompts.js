// Prompts are never modal. Choices get a line each, rolls share one grid, and missing stats share another.

import { h } from "../core/dom.js";
import { isDefaults, offersAt, REMEMBER } from "../core/offers.js";
import { menuButton } from "../core/popups.js";
import { t } from "../core/words.js";
import { missingStats } from "../forms/stat-grid.js";
import { control, entry, trigger } from "./controls.js";
import { rollGrid, rollRow, rollTheRestButton } from "./rolls.js";

/** @import { Offer, PromptView } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */
/** @import { RollPrompt } from "./rolls.js" */

/** @param {PanelState} state */
function openPrompts({ view }) {
  return {
    rolls: /** @type {RollPrompt[]} */ (view.prompts.filter(({ dice }) => dice)),
    choices: view.prompts.filter(({ dice, kind }) => !dice && kind !== "stats"),
  };
}

/** @param {PanelState} state */
export function prompts(state) {
  const { rolls, choices } = openPrompts(state);
  const stats = missingStats(state);
  if (!rolls.length && !choices.length && !stats) return null;
  return h(
    "section.tl-prompts",
    { "aria-label": t("Prompt.Title") },
    stats,
    choices.map((prompt, index) => question(state, prompt, index === 0)),
    rolls.length > 0 && rollGrid(state, rolls),
    choices.length > 1 && h(".tl-actions.tl-ending", null, defaults(state)),
  );
}

/** The dock shows the first prompt on one line, and has all of them in a menu. @param {PanelState} state */
export function promptLine(state) {
  const { rolls, choices } = openPrompts(state);
  const count = rolls.length + choices.length;
  const first = choices[0] ? question(state, choices[0], true) : rolls[0] && rollRow(state, rolls[0]);
  const stats = missingStats(state);
  if (!first && !stats) return null;
  const all = menuButton(state, {
    title: t("Prompt.Title"),
    draw: () => prompts(state),
    wide: true,
    keyed: true,
    typing: true,
  });
  const label = stats ? t("Dock.EnterStats") : t("Dock.AllPrompts", { count });
  return h(
    "section.tl-prompt-line",
    { "aria-label": t("Prompt.Title") },
    first || h("h2", null, t("Dock.StatsMissing")),
    (stats || count > 1) && h("button.tl-button.tl-fold", { class: { primary: !first }, ...all }, label),
    rolls.length > 1 ? rollTheRestButton(state, rolls) : count > 1 && defaults(state),
  );
}

/** @param {PanelState} state */
function defaults(state) {
  const offer = state.view.offers.find(isDefaults);
  return offer && control(state, { offer, args: {} }, { keys: true });
}

/** Lists the tokens that the open prompts name. @param {PanelState} state */
export function promptedTokens(state) {
  const named = state.view.prompts.flatMap(({ actor, involved = [] }) => [actor, ...involved]);
  return [...new Set(named.flatMap((id) => state.combatant(id)?.token ?? id ?? []))];
}

/** @param {PanelState} state @param {PromptView} prompt @param {boolean} first */
function question(state, prompt, first) {
  const own = offersAt(state.view, "prompt").filter((offer) => offer.args.prompt === prompt.id);
  // A viewer who answers for several combatants needs to see which of them is asked.
  const several = state.isGm || state.view.combatants.filter(({ mine }) => mine).length > 1;
  const name = several && state.name(prompt.actor);
  return h(
    ".tl-prompt.tl-question",
    {
      key: prompt.id,
      role: "group",
      "aria-label": prompt.text,
      "data-prompt": prompt.kind,
      "data-row": true,
    },
    h("h2", { title: prompt.text }, name && h("span.tl-badge", null, name), prompt.text),
    h(
      ".tl-answers",
      null,
      own.map((offer, index) => {
        const key = first && index < 9 && offer.action === "answer" ? `${index + 1}` : undefined;
        return entry(state, { offer, args: {} }, { key, inline: true, primary: first && index === 0 });
      }),
      standingOrders(state, prompt, own),
    ),
  );
}

/**
 * Each entry of this menu gives an answer, and makes it the answer from now on.
 * @param {PanelState} state @param {PromptView} prompt @param {Offer[]} answers
 */
function standingOrders(state, prompt, answers) {
  const entries = answers.flatMap((offer) =>
    (offer.fields.find(({ name }) => name === REMEMBER)?.choices ?? []).map(({ value, label }) =>
      h(
        ".tl-entry",
        { key: label },
        trigger(state, { offer, args: { [REMEMBER]: value } }, undefined, { "data-remember": value }, label),
      ),
    ),
  );
  if (!entries.length) return null;
  const draw = () =>
    state.view.prompts.some(({ id }) => id === prompt.id) &&
    h(".tl-menu-group.tl-stacked", null, entries, h("p.tl-help", null, t("Prompt.AlwaysHelp")));
  const title = t("Prompt.AlwaysFor", { name: state.name(prompt.actor) });
  return h("button.tl-button.tl-fold", { title, ...menuButton(state, { title, draw }) }, t("Prompt.Always"));
}
