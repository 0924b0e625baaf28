// The outcome says what the last finished action did. A screen reader reads each new one out.

import { h } from "../core/dom.js";
import { menuButton } from "../core/popups.js";
import { t } from "../core/words.js";

/** @import { OutcomeView } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */

/** The words beside it give the same number, so it is only for the eye. @param {number | null} [amount] */
export function amountBadge(amount) {
  if (!amount) return null;
  const props = { "aria-hidden": true, class: { healing: amount > 0 } };
  return h("span.tl-amount", props, amount > 0 ? `+${amount}` : `−${-amount}`);
}

/** @param {OutcomeView} told */
const sentences = ({ action, rev, title, detail }) =>
  h(
    "span.tl-told",
    { key: `${action} ${rev}` },
    h("strong", null, title),
    detail && [h("span.tl-sr-only", null, "."), ` ${detail}`],
  );

/** @param {OutcomeView} told */
const diceOf = ({ dice = [] }) =>
  h(
    "ul.tl-dice",
    null,
    dice.map((line) => h("li", null, line)),
  );

/**
 * The region is there even while it is empty, because a screen reader announces only changes to one.
 * @param {PanelState} state
 */
export function outcome(state) {
  const told = state.view.outcome;
  return h(
    "section.tl-outcome",
    { "aria-label": t("Outcome.Title"), "data-outcome": Boolean(told) },
    amountBadge(told?.amount),
    h("p", { role: "status" }, told && sentences(told)),
    told && state.host.shape !== "screen" && wholeOutcome(state, told),
  );
}

/** The words are cut short after two lines, and a click on them shows the rest and the dice. @param {PanelState} state */
function wholeOutcome(state, /** @type {OutcomeView} */ told) {
  const draw = () => h(".tl-outcome.tl-whole", null, h("p", null, sentences(told)), diceOf(told));
  const popup = { title: t("Outcome.Title"), draw };
  return h("button.tl-cover", {
    "aria-label": t("Outcome.Whole"),
    title: told.text,
    ...menuButton(state, popup),
  });
}
