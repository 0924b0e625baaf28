// One menu or form, and one message, can float over the page. None is modal, so play goes on behind them.

import { h, render } from "./dom.js";
import { t } from "./words.js";

/** @import { Message, PanelState, Popup } from "./state.js" */

const MARGIN = 8;

/** @type {WeakMap<Popup, number>} A new popup gets new elements, and so the focus. */
const serials = new WeakMap();
let serial = 0;

/** @param {HTMLElement} layer @param {PanelState} state @param {string} announcement */
export function drawPopups(layer, state, announcement) {
  const { body } = state.root.ownerDocument;
  if (layer.parentNode !== body) body.append(layer);
  const { popup, message } = state;
  const inForm = popup && !popup.anchor;
  render(
    layer,
    h("p.tl-sr-only", { role: "status", "data-announcement": true }, announcement),
    popup && state.live && box(state, popup),
    !popup && state.host.shape === "slim" && hangingHint(state),
    message &&
      !inForm &&
      h(".tl-toast", { key: serial, popover: "manual", mounted: raise }, notice(state, message)),
  );
  const menu = /** @type {HTMLElement | null} */ (layer.querySelector(".tl-menu"));
  if (menu && popup?.anchor) position(menu, popup.anchor, state.root);
}

/**
 * Gives the props of a button that opens a menu beside itself, and closes it again.
 * @param {PanelState} state @param {Popup} popup
 */
export function menuButton(state, popup) {
  const open = state.popup?.title === popup.title;
  const onclick = (/** @type {any} */ { currentTarget }) =>
    open ? state.close() : state.open({ ...popup, anchor: currentTarget.getBoundingClientRect() });
  return { "aria-haspopup": "dialog", "aria-expanded": open, onclick };
}

/** The hint explains whatever has the pointer or the focus. @param {PanelState} state */
export function hintText(state) {
  const { text, forecast } = state.hint ?? {};
  return h(
    "p.tl-hint",
    { class: { forecast }, "aria-live": "polite", "data-hint": true },
    state.adjusting ? t("Bar.Adjusting") : text,
    forecast?.uncertain && h("span.tl-muted", null, ` ${t("Bar.Uncertain")}`),
  );
}

/** The dock's hint hangs under its lowest row, where it can cover no prompt. @param {PanelState} state */
function hangingHint(state) {
  const box = state.hint?.text || state.adjusting ? state.root.getBoundingClientRect() : undefined;
  const style = box && { top: `${box.bottom + 4}px`, left: `${box.left}px`, "max-width": `${box.width}px` };
  return box && h(".tl-hanging", { popover: "manual", mounted: raise, style }, hintText(state));
}

/** The top layer is above a tabletop's windows, whatever their z-index. @param {HTMLElement} element */
function raise(element) {
  element.showPopover?.();
}

/** @param {PanelState} state @param {Popup} popup */
function box(state, popup) {
  if (!serials.has(popup)) serials.set(popup, ++serial);
  const props = {
    key: serials.get(popup),
    role: "dialog",
    "aria-label": popup.title,
    popover: "manual",
    tabindex: -1,
    class: { wide: popup.wide },
    mounted(/** @type {HTMLElement} */ element) {
      raise(element);
      const first = element.querySelector("input:not([type=file]), select, textarea");
      const typing = popup.typing || !popup.anchor;
      /** @type {HTMLElement} */ ((typing && first) || element).focus({ preventScroll: true });
      // Typing replaces what is suggested.
      if (!popup.anchor && first instanceof HTMLInputElement) first.select();
    },
  };
  if (popup.anchor) return h(".tl-menu", { ...props, onkeydown: walk }, popup.draw());
  return h(
    ".tl-dialog",
    props,
    h(
      ".tl-dialog-head",
      null,
      h("h2", null, popup.title),
      dismiss(() => state.close()),
    ),
    state.message && notice(state, state.message),
    h(".tl-dialog-body", null, popup.draw()),
  );
}

/** @param {() => void} onclick */
export function dismiss(onclick) {
  return h("button.tl-button.tl-quiet.tl-side", { key: "close", "aria-label": t("Close"), onclick }, "✕");
}

/** @param {PanelState} state @param {Message} message */
function notice(state, { text, tone, rule, remedy, other }) {
  const mounted = (/** @type {HTMLElement} */ button) => button.focus({ preventScroll: true });
  return h(
    ".tl-message",
    { key: text, role: tone === "problem" ? "alert" : "status", class: { [tone]: true } },
    h("p", null, text, rule && h("span.tl-muted", null, ` (${rule})`)),
    remedy && h("button.tl-button", { onclick: remedy.run, mounted }, remedy.label),
    other && h("button.tl-button", { key: "other", onclick: other.run }, other.label),
    dismiss(() => state.set({ message: null })),
  );
}

/**
 * Puts a menu under its anchor, or else beside it, and always on the screen. It keeps off whatever stands to
 * the right of the panel, such as a tabletop's chat.
 * @param {HTMLElement} menu @param {DOMRect} anchor @param {HTMLElement} panel
 */
function position(menu, anchor, panel) {
  const { clientWidth, clientHeight } = menu.ownerDocument.documentElement;
  const { offsetWidth: width, offsetHeight: height } = menu;
  const fitsUnder = anchor.bottom + height + 2 * MARGIN < clientHeight;
  const beside = anchor.right + width + MARGIN < clientWidth ? anchor.right + 4 : anchor.left - width - 4;
  const within = (/** @type {number} */ at, /** @type {number} */ room) =>
    `${Math.max(MARGIN, Math.min(at, room - MARGIN))}px`;
  const { right } = panel.getBoundingClientRect();
  const under = anchor.left < right ? Math.min(anchor.left, right - width) : anchor.left;
  menu.style.left = within(fitsUnder ? under : beside, clientWidth - width);
  menu.style.top = within(anchor.bottom + 4, clientHeight - height);
}

/** @param {KeyboardEvent} event */
function walk(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  event.stopPropagation();
  const buttons = [.../** @type {HTMLElement} */ (event.currentTarget).querySelectorAll("button")];
  const at = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
  buttons.at(at < 0 ? Math.min(step, 0) : (at + step) % buttons.length)?.focus();
}
