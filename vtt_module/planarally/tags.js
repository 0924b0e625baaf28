// Tags draws each combatant's conditions under its token. PlanarAlly's tokens have none of their own. Each
// browser draws from its own view, so secrets hold, and fog covers the tags together with the token.

/** @import { View } from "../ui/net/protocol.js" */
/** @import { Board } from "./board.js" */
/** @import { Box, Shape } from "./planarally.js" */

/** PlanarAlly's own ids are never negative. */
const ID = -1;
const [LINE, MOST] = [16, 3];

export class Tags {
  #board;
  /** @type {Map<Shape, string>} */
  #drawn = new Map();

  /** @param {Board} board */
  constructor(board) {
    this.#board = board;
  }

  /** @param {View | null} view */
  show(view) {
    const affected =
      view?.status === "ended" ? [] : (view?.combatants.filter((one) => one.effects?.length) ?? []);
    const pieces = affected.length ? this.#board.pieces() : undefined;
    /** @type {Map<Shape, string>} */
    const wanted = new Map();
    for (const { token = "", effects = [] } of affected) {
      const shape = pieces?.get(token)?.shape;
      if (shape) wanted.set(shape, effects.map(({ label }) => label).join("\n"));
    }
    for (const [shape, text] of this.#drawn) {
      const stands = this.#board.api.getShape(shape.id) === shape;
      if (stands && wanted.get(shape) !== text) shape.removeDependentShape(ID, { dropShapeId: false });
    }
    for (const [shape, text] of wanted) {
      if (this.#drawn.get(shape) === text) continue;
      const render = (/** @type {CanvasRenderingContext2D} */ canvas, /** @type {Box} */ box) =>
        this.#draw(canvas, box, text.split("\n"));
      shape.addDependentShape({ shape: { id: ID, setLayer() {} }, render });
    }
    this.#drawn = wanted;
  }

  /** @param {CanvasRenderingContext2D} canvas @param {Box} box @param {string[]} labels */
  #draw(canvas, { topLeft, w, h }, labels) {
    const { x, y } = this.#board.toScreen({ x: topLeft.x + w / 2, y: topLeft.y + h });
    const lines =
      labels.length > MOST ? [...labels.slice(0, MOST - 1), `+${labels.length - MOST + 1}`] : labels;
    canvas.save();
    Object.assign(canvas, { font: "600 11px sans-serif", textAlign: "center", textBaseline: "middle" });
    for (const [row, line] of lines.entries()) {
      const [width, top] = [Math.min(canvas.measureText(line).width, 90), y + (row - 0.5) * LINE];
      canvas.fillStyle = "#23272f";
      canvas.beginPath();
      canvas.roundRect(x - width / 2 - 5, top, width + 10, LINE - 1, LINE / 2);
      canvas.fill();
      canvas.fillStyle = "#fff";
      canvas.fillText(line, x, top + LINE / 2, width);
    }
    canvas.restore();
  }
}
