// A hotkey presses the button that advertises it, so the two cannot drift apart.

import { act } from "../bar/acting.js";
import { healthOffer, healthTargets, openHealth } from "../track/health.js";
import { chord } from "./chord.js";
import { h } from "./dom.js";
import { backToNow } from "./history.js";
import { aimed } from "./offers.js";
import { t } from "./words.js";

/** @import { PanelState } from "./state.js" */

/** @type {WeakMap<Element, string>} A letter led to this blank, and it has more rows to go to. */
const reachedBy = new WeakMap();

/** @param {PanelState} state @param {KeyboardEvent} event */
export function onKey(state, event) {
  if (!state.live || event.defaultPrevented || event.altKey || event.repeat || !event.key) return;
  const target = /** @type {HTMLInputElement} */ (event.target);
  const typing = target.matches("input, select, textarea") || target.isContentEditable;
  if (isStray(state, event, typing)) return event.preventDefault();
  const goesOn = typing && !target.value && reachedBy.get(target) === chord(event);
  const free = (!typing || goesOn) && (!state.popup || state.popup.keyed);
  const used = event.key === "Escape" ? stepBack(state, typing) : free && press(state, event, target);
  if (!used) return;
  event.preventDefault();
  event.stopPropagation();
}

/**
 * A blank may go while someone types in it. The rest of their words are then no commands, until they press
 * Enter or Escape, or click.
 * @param {PanelState} state @param {KeyboardEvent} event @param {boolean} typing
 */
function isStray(state, { key, target }, typing) {
  const { typedIn } = state;
  const stray = !typing && Boolean(typedIn && !typedIn.isConnected);
  if (["Enter", "Escape", "Tab"].includes(key)) state.typedIn = undefined;
  else if (typing && key.length === 1) state.typedIn = /** @type {Element} */ (target);
  else if (!stray && !typing) state.typedIn = undefined;
  if (stray && state.typedIn) state.inform(t("Keys.Stray"));
  return stray && key !== "Tab";
}

/**
 * Keeps the keys pressed in `area` from the tabletop around it, where Space would pause the game and Delete
 * remove a token. The tabletop still gets an Escape or a chord that the panel has no use for.
 * @param {HTMLElement} area @param {AbortSignal} signal
 */
export function keepKeys(area, signal) {
  /** @type {Set<string>} A key that went down elsewhere must come up there too, or it would stick. */
  const held = new Set();
  const down = (/** @type {KeyboardEvent} */ event) => {
    const typing = /** @type {Element} */ (event.target).matches("input, select, textarea");
    const shared = /^(Escape|Shift|Control|Alt|Meta|F\d+)$/.test(event.key) || event.altKey;
    const chorded = /^(Control\+|Shift\+[A-Z]$)/.test(chord(event)) && !typing;
    if ((shared || chorded) && !event.defaultPrevented) held.delete(event.code);
    else event.stopPropagation();
  };
  const up = (/** @type {KeyboardEvent} */ event) => held.delete(event.code) && event.stopPropagation();
  area.addEventListener("keydown", ({ code }) => held.add(code), { signal, capture: true });
  area.addEventListener("keydown", down, { signal });
  // By then the focus may have left the area, with the button or the menu that had it.
  area.ownerDocument.addEventListener("keyup", up, { signal, capture: true });
}

/** @param {PanelState} state */
function backToCard({ root, subject }) {
  const card = root.querySelector(`[data-card][data-combatant="${CSS.escape(subject?.id ?? "")}"]`);
  /** @type {HTMLElement} */ (card ?? root).focus();
}

/** @param {PanelState} state @param {boolean} typing */
function stepBack(state, typing) {
  if (state.message) state.set({ message: null });
  else if (state.popup) state.close();
  else if (state.root.querySelector(".tl-creature:focus-within")) backToCard(state);
  else if (state.picking || state.adjusting) state.set({ picking: null, adjusting: false });
  else if (state.selected.length) state.set({ selected: [] });
  else if (state.viewpoint.view) backToNow(state);
  else if (typing && state.root.matches(":focus-within")) state.root.focus({ preventScroll: true });
  else return false;
  return true;
}

/** @param {PanelState} state @param {KeyboardEvent} event @param {HTMLElement} target */
function press(state, event, target) {
  if (event.key === "?") {
    openKeys(state);
    return true;
  }
  const keys = chord(event);
  if ((keys === "-" || keys === "+") && typeHealth(state, target, keys)) return true;
  const scope = (state.popup && target.closest(".tl-menu")) || state.root;
  const advertising = [...scope.querySelectorAll(`[aria-keyshortcuts~="${CSS.escape(keys)}"]`)];
  if (/^[A-Z]$/.test(keys) && reach(state, advertising, target, keys)) return true;
  if (/^\d$/.test(keys) && pressNumber(state, target, keys)) return true;
  const button = /** @type {HTMLElement | undefined} */ (advertising[0]);
  // After a reveal, the bridge gives undo's key to the offer that takes it back.
  const letter = keys === "Control+Z" ? "Z" : keys;
  const folded = state.findOffer(({ hotkey }) => hotkey?.toUpperCase() === letter);
  if (button) button.click();
  else if (folded) act(state, aimed(state, folded));
  return Boolean(button ?? folded);
}

/** A sign starts the damage or healing of the focused card, or of the selection. @param {PanelState} state */
function typeHealth(state, /** @type {HTMLElement} */ focused, /** @type {string} */ sign) {
  const card = /** @type {HTMLElement | null} */ (focused.closest("[data-combatant]"));
  const targets = healthTargets(state, card?.dataset.combatant);
  const anchor = card ?? state.root.querySelector(`[data-combatant="${CSS.escape(targets[0] ?? "")}"]`);
  if (!anchor || !healthOffer(state)) return false;
  openHealth(state, targets, anchor.getBoundingClientRect(), sign);
  return true;
}

/**
 * A digit belongs to the numbers that have the focus, even if they lack it, and else to the focused row's.
 * @param {PanelState} state @param {HTMLElement} focused @param {string} digit
 */
function pressNumber(state, focused, digit) {
  // Numbers that are all closed, as while a prompt is open, leave the digit to its answers.
  const open = (/** @type {string} */ part) =>
    focused.closest(`${part}:has([data-value]:not([aria-disabled]))`);
  const group = open(".tl-control");
  const within = group ?? open("[data-row]");
  const number = /** @type {HTMLElement | null} */ (within?.querySelector(`[data-value="${digit}"]`));
  // After an interruption, the next number belongs to whoever is up again.
  if (number?.closest(".tl-other")) state.root.focus({ preventScroll: true });
  number?.click();
  return Boolean(number ?? group);
}

/**
 * Where a letter leaves open who, what or how many, the key moves the focus to a control instead of pressing
 * it.
 * @param {PanelState} state @param {Element[]} buttons @param {HTMLElement} focused @param {string} letter
 */
function reach(state, buttons, focused, letter) {
  const controls = buttons.map((button) => button.closest(".tl-control") ?? button);
  const shared = buttons.length > 1 && buttons.every((button) => button.closest(".tl-other"));
  if (!shared && (controls[0] === buttons[0] || buttons[0].matches(".tl-primary"))) return false;
  const here = controls.findIndex((control) => control.contains(focused));
  const chosen = state.selected.at(-1)?.combatant ?? "";
  const theirs = controls.find((control) =>
    control.closest(".tl-other")?.querySelector(`[data-actor="${CSS.escape(chosen)}"]`),
  );
  const next = (here < 0 && theirs) || controls[(here + 1) % controls.length];
  const stop = /** @type {HTMLElement} */ (next.querySelector("input, [data-value]") ?? next);
  stop.focus();
  if (controls.length > 1) reachedBy.set(stop, letter);
  stop.addEventListener("blur", () => reachedBy.delete(stop), { once: true });
  return true;
}

/** @param {PanelState} state */
export function openKeys(state) {
  const draw = () => {
    const own = new Map(
      state.view.offers.flatMap(({ hotkey, label }) => (hotkey ? [[hotkey.toUpperCase(), label]] : [])),
    );
    const fixed = [
      ["A – Z", "Letters"],
      ["1 – 9", "Digits"],
      ["Shift", "Shift"],
      ["← →", "Arrows"],
      ["Enter", "Enter"],
      ["− +", "Health"],
      ["Ctrl+Z", "Undo"],
      ["Ctrl+Y", "Redo"],
      [".", "More"],
      ["J", "Journal"],
      ["Esc", "Escape"],
    ].map(([key, words]) => [key, t(`Keys.${words}`)]);
    return h(
      "dl.tl-keys",
      null,
      [...own, ...fixed].map(([key, does]) => [h("dt", null, h("kbd", null, key)), h("dd", null, does)]),
    );
  };
  state.open({ title: t("Keys.Title"), draw });
}
