// Moves notices this user's own drags and arrow-key steps. PlanarAlly reports neither, so the selected tokens
// are compared with where they stood when the press began.

import { Drags } from "../tabletop/drags.js";
import { newId } from "../ui/core/ids.js";

/** @import { Position } from "../ui/net/protocol.js" */
/** @import { Panel } from "../ui/host.js" */
/** @import { Board } from "./board.js" */

const STEPS = /^(Arrow|Numpad[1-46-9])/;

export class Moves {
  #board;
  #drags;
  /** @type {{drag: string, from: Map<string, Position>, over: boolean} | undefined} */
  #press;

  /** @param {Board} board @param {Panel["suggestMove"]} suggest @param {AbortSignal} signal */
  constructor(board, suggest, signal) {
    this.#board = board;
    this.#drags = new Drags(suggest);
    const early = { capture: true, signal };
    const onMap = (/** @type {Event} */ { target }) => target instanceof Element && target.closest("#layers");
    window.addEventListener("pointerdown", (event) => onMap(event) && this.#begin(newId()), early);
    window.addEventListener("keydown", ({ code }) => STEPS.test(code) && this.#begin("keys"), early);
    for (const release of ["pointerup", "pointercancel"]) {
      window.addEventListener(release, () => this.#end(), early);
    }
  }

  /**
   * A move is measured at the next poll, because PlanarAlly snaps a token to the grid only after the release.
   */
  settle() {
    const press = this.#press;
    if (!press?.over) return;
    this.#press = undefined;
    for (const piece of this.#board.selection()) {
      const [from, to] = [press.from.get(piece.id), this.#board.position(piece)];
      if (!from || from.map !== to.map) continue;
      const distance = Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y));
      const path = [from, to].map(({ x, y }) => /** @type {[number, number]} */ ([x, y]));
      if (distance)
        this.#drags.add({ token: piece.id, drag: press.drag, id: newId(), distance, path, last: true });
    }
  }

  /** @param {string} drag */
  #begin(drag) {
    this.settle();
    const pieces = [...this.#board.pieces().values()].filter(({ layer }) => layer !== "fow");
    const from = new Map(pieces.map((piece) => [piece.id, this.#board.position(piece)]));
    this.#press ??= { drag, from, over: drag === "keys" };
  }

  #end() {
    if (this.#press) this.#press.over = true;
  }
}
