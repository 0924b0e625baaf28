// This module turns journal lines into chat cards: one for each action, with its dice folded inside.

import { say } from "../ui/notices.js";

/** @import { LineView } from "../../ui/net/protocol.js" */

/** These lines are worth a card even where no action tells an outcome. */
const KINDS = ["roll", "recap", "fall"];

/**
 * Groups lines by card. Whatever one step says outside an outcome, such as everyone's opening roll, is one card.
 * @param {LineView[]} lines @returns {Map<string, LineView[]>}
 */
export function cardsOf(lines) {
  /** @type {Map<string, LineView[]>} */
  const cards = new Map();
  /** @type {Map<number, string>} */
  const leftovers = new Map();
  for (const [action, group] of Map.groupBy(lines, (line) => line.action ?? line.key)) {
    const shown = group.filter(({ kind, title, minor }) => !minor && (title || KINDS.includes(kind)));
    if (!shown.length) continue;
    const [{ rev }, told] = [shown[0], shown.some(({ title }) => title)];
    if (!told && !leftovers.has(rev)) {
      leftovers.set(rev, action);
      // Folded dice alone would say nothing, so the step's first line goes with them.
      const lead = lines.find((line) => line.rev === rev && line.kind === "play" && !line.title);
      if (lead && shown.every(({ kind }) => kind === "roll")) shown.unshift(lead);
    }
    const key = told ? action : (leftovers.get(rev) ?? action);
    cards.set(key, [...(cards.get(key) ?? []), ...shown]);
  }
  return cards;
}

/** @param {string} tag @param {string} text @param {string} [attributes] */
const element = (tag, text, attributes = "") =>
  text ? `<${tag}${attributes}>${foundry.utils.escapeHTML(text)}</${tag}>` : "";

/** An action that is undone in part shows what is left of it. @param {LineView[]} all */
export function markup(all) {
  const undone = all.every((line) => line.undone);
  const lines = all.filter((line) => undone || !line.undone);
  const of = (/** @type {string} */ kind) => lines.filter((line) => line.kind === kind);
  const told = of("outcome").length ? of("outcome") : lines.filter(({ title }) => title);
  const amounts = [...new Set(told.flatMap(({ amount }) => amount ?? []))];
  const [first, ...more] = told;
  const details = [first?.detail, ...more.map(({ text }) => text)].filter(Boolean).join(" ");
  const dice = of("roll").map(({ text }) => element("p", text));
  const recaps = of("recap").filter((line) => !told.includes(line));
  const untold = first ? recaps : [...of("play"), ...recaps];
  const body = [
    amounts.length === 1 && amount(amounts[0]),
    element("strong", first?.title ?? ""),
    element("p", details),
    ...untold.map(({ text }) => element("p", text)),
    ...of("fall").map(({ text }) => element("strong", text)),
    dice.length > 0 && `<details>${element("summary", say("Chat.Dice"))}${dice.join("")}</details>`,
  ];
  const card = `<div class="turnline-chat${undone ? " turnline-undone" : ""}">${body.filter(Boolean).join("")}</div>`;
  return undone ? card + element("em", say("Undone")) : card;
}

/** @param {number} change It is negative for damage. */
function amount(change) {
  const [text, kind] = change > 0 ? [`+${change}`, "healing"] : [`${-change}`, "damage"];
  return element("span", text, ` class="turnline-amount turnline-${kind}"`);
}
