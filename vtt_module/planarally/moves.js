// Moves notices this user's own clicks, drags, arrow-key steps and undos. PlanarAlly reports none of them, so
// tokens are compared with where they stood when the press began.

import { Drags } from "../tabletop/drags.js";
import { newId } from "../ui/core/ids.js";
import { isInView } from "./sight.js";

/** @import { Position } from "../ui/net/protocol.js" */
/** @import { Panel } from "../ui/host.js" */
/** @import { Board, Piece } from "./board.js" */
/** @typedef {[number, number][]} Path */

const STEPS = /^(Arrow|Numpad[1-46-9])/;
/** A press that strays less far than this, in pixels, is a click. */
const CLICK = 5;

export class Moves {
  #board;
  #panel;
  #drags;
  /** @type {{drag: string, from: Map<string, Position>, at?: PointerEvent, over: boolean} | undefined} */
  #press;
  /** @type {Map<string, Path[]>} Each token's drags in this tab, which PlanarAlly's undo takes back in turn. */
  #trails = new Map();

  /** @param {Board} board @param {() => Panel} panel @param {AbortSignal} signal */
  constructor(board, panel, signal) {
    this.#board = board;
    this.#panel = panel;
    this.#drags = new Drags((...drag) => panel().moved(...drag));
    const early = { capture: true, signal };
    const onMap = (/** @type {Event} */ { target }) => target instanceof Element && target.closest("#layers");
    window.addEventListener("pointerdown", (event) => onMap(event) && this.#begin(newId(), event), early);
    window.addEventListener("keydown", (event) => this.#key(event), early);
    for (const release of /** @type {const} */ (["pointerup", "pointercancel"])) {
      window.addEventListener(release, (event) => this.#end(event), early);
    }
  }

  /**
   * A move is measured at the next poll, because PlanarAlly snaps a token to the grid only after the release.
   */
  settle() {
    const press = this.#press;
    if (!press?.over) return;
    this.#press = undefined;
    const isUndo = press.drag === "undo";
    const pieces = this.#board.pieces();
    const ours = isUndo
      ? [...this.#trails.keys()].flatMap((id) => pieces.get(id) ?? [])
      : this.#board.selection();
    for (const piece of ours) {
      const [from, to] = [press.from.get(piece.id), this.#board.position(piece)];
      if (!from || from.map !== to.map || (from.x === to.x && from.y === to.y)) continue;
      this.#report(piece, press.drag, [
        [from.x, from.y],
        [to.x, to.y],
      ]);
    }
  }

  /** Any undo but that of a token's last drag, and any redo, is a drag like another. @param {Piece} piece @param {string} drag @param {Path} path */
  #report({ id: token }, drag, path) {
    const trail = this.#trails.get(token) ?? [];
    if (drag === "undo" && `${trail.at(-1)}` === `${path.toReversed()}`) {
      trail.pop();
      return this.#panel().movedBack(token, path);
    }
    this.#trails.set(token, [...trail, path]);
    const distance = Math.max(...[0, 1].map((axis) => Math.abs(path[1][axis] - path[0][axis])));
    this.#drags.add({
      token,
      drag: drag === "keys" ? drag : newId(),
      id: newId(),
      distance,
      path,
      last: true,
    });
  }

  /** The keys that we press ourselves, to move a token, are nobody's drag. @param {KeyboardEvent} event */
  #key({ isTrusted, target, code, key, ctrlKey, metaKey }) {
    if (!isTrusted || (target instanceof Element && target.closest(".turnline"))) return;
    if (STEPS.test(code)) this.#begin("keys");
    else if (key.toLowerCase() === "z" && (ctrlKey || metaKey)) this.#begin("undo");
  }

  /** @param {string} drag @param {PointerEvent} [at] */
  #begin(drag, at) {
    this.settle();
    const pieces = [...this.#board.pieces().values()].filter(({ layer }) => layer !== "fow");
    const from = new Map(pieces.map((piece) => [piece.id, this.#board.position(piece)]));
    this.#press ??= { drag, from, at, over: !at };
  }

  /** @param {PointerEvent} event */
  #end({ type, clientX, clientY }) {
    const at = this.#press?.at;
    if (!this.#press || !at || this.#press.over) return;
    this.#press.over = true;
    const stayed = Math.hypot(clientX - at.clientX, clientY - at.clientY) < CLICK;
    if (type !== "pointerup" || !stayed || at.button || at.shiftKey || at.ctrlKey) return;
    const piece = this.#board.under({ x: clientX, y: clientY }).findLast((one) => isInView(this.#board, one));
    if (piece) this.#panel().aim(piece.id);
  }
}
