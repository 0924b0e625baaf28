// This module adds entries to a token's right-click menu. One of them opens a box with the token's offers.

import { ref } from "vue";
import { offersAt } from "../ui/core/offers.js";
import { say } from "./words.js";

/** @import { Board } from "./board.js" */
/** @import { Fight } from "./fight.js" */
/** @import { MenuEntry } from "./planarally.js" */
/** @import { Session } from "./session.js" */

export class TokenMenu {
  /** @type {Session | undefined} */
  session;
  #board;
  /** PlanarAlly keeps a menu until something reactive that went into it changes. */
  #opened = ref({ x: 0, y: 0 });
  /** @type {AbortController | undefined} */
  #offers;

  /** Entries cannot be taken back, so one TokenMenu serves for the life of the page. @param {Board} board */
  constructor(board) {
    this.#board = board;
    const note = (/** @type {MouseEvent} */ { clientX, clientY }) => {
      this.#opened.value = { x: clientX, y: clientY };
    };
    window.addEventListener("pointerdown", (event) => event.button === 2 && note(event), { capture: true });
    board.api.ui.shape.registerContextMenuEntry((shape) => this.#entries(shape, this.#opened.value));
  }

  close() {
    this.#offers?.abort();
  }

  /** @param {number} shape @param {{x: number, y: number}} at @returns {MenuEntry[]} */
  #entries(shape, at) {
    const { session } = this;
    if (!session) return [];
    const fight = session.fight?.view?.status === "ended" ? undefined : session.fight;
    const selection = this.#board.selection();
    const clicked = fight?.combatant(selection.find((piece) => piece.shape.id === shape)?.id ?? "none");
    const newcomers = selection.map(({ id }) => id).filter((id) => !fight?.combatant(id));
    const entries = [];
    if (fight?.view && clicked?.token) {
      const { id, name, token } = clicked;
      if (offersAt(fight.view, "main", "prompt").some(({ actor }) => actor === id)) {
        entries.push(entry(say("Menu.Act", { name }), () => this.#showOffers(fight, token, name, at)));
      }
      if (fight.view.viewer.role === "gm") entries.push(entry(say("Menu.Remove"), () => session.remove(id)));
    }
    if (session.canAddTokens && newcomers.length) {
      const count = newcomers.length;
      entries.push(
        entry(say(count > 1 ? "Menu.AddMany" : "Menu.Add", { count }), () => session.add(newcomers)),
      );
    }
    return entries;
  }

  /** @param {Fight} fight @param {string} token @param {string} name @param {{x: number, y: number}} at */
  #showOffers(fight, token, name, { x, y }) {
    this.close();
    // An offer may go on to ask for a target, who is picked on the track.
    this.session?.showTrack();
    this.#offers = new AbortController();
    const { signal } = this.#offers;
    const box = document.body.appendChild(document.createElement("div"));
    Object.assign(box, {
      className: "turnline-offers",
      role: "dialog",
      ariaLabel: say("Menu.Act", { name }),
    });
    box.style.setProperty("--x", `${x}px`);
    box.style.setProperty("--y", `${y}px`);
    const { rev } = fight.view ?? {};
    const stops = [
      fight.panel.mountOffers(box, token),
      fight.connection.subscribe((view) => view?.rev !== rev && this.close()),
      () => box.remove(),
    ];
    for (const stop of stops) signal.addEventListener("abort", stop);
    const early = { capture: true, signal };
    const elsewhere = (/** @type {any} */ { target }) => !box.contains(target) && this.close();
    window.addEventListener("pointerdown", elsewhere, early);
    window.addEventListener("keydown", ({ key }) => key === "Escape" && this.close(), early);
  }
}

/** @param {string} title @param {() => unknown} run @returns {MenuEntry} */
function entry(title, run) {
  return {
    title,
    action() {
      run();
      return true;
    },
  };
}
