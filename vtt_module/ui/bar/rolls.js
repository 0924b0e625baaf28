// Rolls that wait for real dice share one grid. Each row's button says how its blank is understood.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { readRoll, wantsFace } from "./typed-roll.js";

/** @import { Dice, PromptView } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */
/** @typedef {PromptView & {dice: Dice}} RollPrompt */

/** @param {PanelState} state @param {RollPrompt[]} rolls */
export function rollGrid(state, rolls) {
  return h(
    ".tl-prompt",
    { key: "rolls", role: "group", "aria-label": t("Roll.Title"), "data-prompt": "rolls" },
    h("h2", null, t("Roll.Title")),
    h("p.tl-muted", null, t("Roll.How")),
    h(
      ".tl-rolls",
      null,
      rolls.map((prompt) => rollRow(state, prompt)),
    ),
    rollTheRestButton(state, rolls),
  );
}

/** @param {PanelState} state @param {RollPrompt[]} rolls */
export function rollTheRestButton(state, rolls) {
  const rest = state.offer("take_defaults");
  const onclick = () => rollTheRest(state, rolls);
  const props = {
    key: "rest",
    "data-action": rest?.action,
    "aria-keyshortcuts": rest?.hotkey?.toUpperCase(),
    onclick,
  };
  return rest && h("button.tl-button.tl-primary", props, t("Roll.Rest"));
}

/** @param {PanelState} state @param {RollPrompt} prompt */
export function rollRow(state, prompt) {
  const draft = state.drafts.get(prompt.id) ?? "";
  const onsubmit = async (/** @type {any} */ event) => {
    event.preventDefault();
    const next = event.target.nextElementSibling?.querySelector("input");
    if (await (draft.trim() ? sendTyped(state, prompt) : roll(state, prompt))) next?.focus();
  };
  return h(
    "form.tl-roll",
    { key: prompt.id, "data-actor": prompt.actor, onsubmit },
    h(
      "label",
      null,
      h("span", null, prompt.text),
      h("input.tl-input", {
        inputmode: "decimal",
        placeholder: t(
          wantsFace(prompt.dice) ? "Roll.Face" : prompt.dice.hit_on ? "Roll.Hits" : "Roll.Total",
        ),
        "data-focus": "roll",
        value: draft,
        oninput: (/** @type {any} */ event) => state.draft(prompt.id, event.target.value),
      }),
    ),
    h("button.tl-button", { type: "submit" }, t(`Roll.${reading(draft, prompt.dice)}`)),
  );
}

/** @param {string} draft @param {Dice} dice */
function reading(draft, dice) {
  const typed = readRoll(draft, dice);
  if (!typed) return draft.trim() ? "Enter" : "Roll";
  if ("faces" in typed) return wantsFace(dice) ? "EnterFace" : "EnterFaces";
  return dice.hit_on ? "EnterHits" : "EnterTotal";
}

/** @param {PanelState} state @param {PromptView} prompt @param {string} choice */
const answer = (state, prompt, choice) =>
  state.view.offers.find(({ args }) => args.prompt === prompt.id && args.choice === choice);

/** @param {PanelState} state @param {RollPrompt} prompt */
async function roll(state, prompt) {
  const roller = state.combatant(prompt.actor);
  const onTabletop = roller?.dice === "tabletop" && prompt.dice.count > 0 && state.host.roll;
  const offer = answer(state, prompt, onTabletop ? "faces" : "roll");
  if (!offer || state.sending.has(prompt.id)) return false;
  if (!onTabletop) return state.send({ offer, args: {} });
  state.sending.add(prompt.id);
  try {
    const faces = await state.host.roll?.(prompt.dice.count, prompt.dice.sides, prompt.text, roller.token);
    return await state.send({ offer, args: { faces, tabletop: true } });
  } finally {
    state.sending.delete(prompt.id);
  }
}

/** @param {PanelState} state @param {RollPrompt} prompt */
async function sendTyped(state, prompt) {
  const args = readRoll(state.drafts.get(prompt.id) ?? "", prompt.dice);
  if (!args) {
    state.complain({ message: t("Roll.NotNumbers") });
    return false;
  }
  const offer = answer(state, prompt, "faces" in args ? "faces" : "typed");
  if (!offer) return true;
  const run = () => state.send({ offer, args }, () => state.drafts.delete(prompt.id));
  const [low, high] = prompt.range ?? [-Infinity, Infinity];
  if (!state.isGm || "faces" in args || (low <= args.value && args.value <= high)) return run();
  const message = t("Roll.Impossible", { low, high, value: args.value });
  state.complain({ message }, { label: t("Roll.Accept"), run });
  return false;
}

/** What has been typed counts, whether or not it was entered. @param {PanelState} state */
async function rollTheRest(state, /** @type {RollPrompt[]} */ rolls) {
  const typed = rolls.filter(({ id }) => state.drafts.get(id)?.trim());
  for (const prompt of typed) if (!(await sendTyped(state, prompt))) return;
  if (typed.length === rolls.length) return;
  // The offer to roll the rest is stale after any step, so the view is fetched again.
  if (typed.length && !(await state.catchUp())) return;
  const offer = state.offer("take_defaults");
  if (offer) state.send({ offer, args: {} });
}
