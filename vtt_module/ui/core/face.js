// A combatant's face is their portrait, or else their initials.

import { h } from "./dom.js";

/** @import { CombatantView } from "../net/protocol.js" */

/** Gives the number that a name ends in, if any. @param {string} name */
export const numberIn = (name) => /\s[(#]?(\d{1,3})\)?$/.exec(name)?.[1];

/** Goblin has the initials "Go", and Goblin 3 has "G3". @param {string} name */
function initials(name) {
  const letters = [...name.trim()];
  const number = numberIn(name);
  return number ? letters[0] + number : letters.slice(0, 2).join("");
}

/** @param {Pick<CombatantView, "name" | "portrait" | "side" | "hidden" | "unseen">} who */
export function face({ name, portrait, side, hidden, unseen }) {
  return h(
    "span.tl-face",
    { "aria-hidden": true, class: { [side]: true, concealed: hidden || unseen } },
    h("span.tl-initials", null, initials(name)),
    portrait &&
      h("img", { key: portrait, src: portrait, alt: "", referrerpolicy: "no-referrer", draggable: "false" }),
  );
}
