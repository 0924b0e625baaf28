// This module adds to Foundry's own tracker: the track's names, and the button that says who runs a Combat.

import { h, render } from "../../ui/core/dom.js";
import { encounterOf } from "../sync/combats.js";
import { aliasOf } from "../sync/secrecy.js";
import { say } from "./notices.js";

/** @import { ViewStore } from "../link/view-store.js" */

/**
 * @param {HTMLElement} tracker
 * @param {Combat.Implementation | null | undefined} combat
 * @param {ViewStore} store
 * @param {Record<"run" | "handBack", (combat: Combat.Implementation) => unknown>} choices
 */
export function decorateTracker(tracker, combat, store, choices) {
  tracker.querySelector(".turnline-choice")?.remove();
  if (!combat) return;
  const ours = Boolean(encounterOf(combat));
  if (ours) for (const combatant of combat.combatants) rename(tracker, combatant, store);
  if (!game.user.isGM || combat.combatants.size === 0) return;
  const holder = Object.assign(tracker.ownerDocument.createElement("div"), { className: "turnline-choice" });
  const onclick = () => (ours ? choices.handBack(combat) : choices.run(combat));
  render(holder, h("button", { onclick }, say(ours ? "Choice.HandBack" : "Choice.Run")));
  const header = tracker.querySelector(".combat-tracker-header");
  if (header) header.after(holder);
  else tracker.prepend(holder);
}

/** @param {ParentNode} tracker @param {Combatant.Implementation} combatant */
export const nameCell = (tracker, { id }) =>
  tracker.querySelector(`[data-combatant-id="${id}"] .token-name .name`);

/** @param {HTMLElement} tracker @param {Combatant.Implementation} combatant @param {ViewStore} store */
function rename(tracker, combatant, store) {
  const cell = nameCell(tracker, combatant);
  const name = store.find(combatant)?.name ?? (combatant.isOwner ? "" : aliasOf(combatant));
  // A system that shows some other name has its reasons, and may be hiding the true one.
  if (cell && cell.textContent?.trim() === combatant.name && name && name !== combatant.name)
    cell.textContent = name;
}
