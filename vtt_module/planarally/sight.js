// This module works out whether fog keeps a token from those who watch, as PlanarAlly would draw it.

import { CELL, EVERYTHING } from "./board.js";

/** @import { Board, Piece } from "./board.js" */

const probe = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/**
 * Gives a test of whether any of the watchers sees a token.
 * @param {Board} board @param {Piece[]} watchers
 * @returns {(piece: Piece) => boolean}
 */
export function sightOf(board, watchers) {
  const { fullFow, fowLos, unitSize } = board.state.locationSettings.raw;
  const lights = fullFow.value ? lightsOn(board, unitSize.value) : [];
  /** @param {Piece} from @param {Piece} to */
  const reaches = (from, to, range = Infinity) => {
    const [a, b] = [from.shape.center, to.shape.center];
    if (from.floor !== to.floor || Math.hypot(a.x - b.x, a.y - b.y) > range) return false;
    const { x, y } = board.toScreen(b);
    return probe.isPointInPath(from.shape.visionPolygon, x, y);
  };
  return (piece) => {
    if (watchers.some(({ id }) => id === piece.id)) return true;
    if (fowLos.value && !watchers.some((watcher) => reaches(watcher, piece))) return false;
    const fog = board.systems.floors.getLayers(piece.floor).find(({ name }) => name === "fow");
    const patch = fog?.getShapes(EVERYTHING).findLast((one) => one.contains(piece.shape.center));
    if (patch)
      return Boolean(patch.options.preFogShape) === (patch.globalCompositeOperation === "source-over");
    return !fullFow.value || lights.some(({ source, range }) => reaches(source, piece, range));
  };
}

/** @param {Board} board @param {number} unitsPerCell */
function lightsOn(board, unitsPerCell) {
  return [...board.pieces().values()].flatMap((source) =>
    board.systems.auras
      .getAll(source.shape.id, true)
      .filter(({ active, visionSource }) => active && visionSource)
      .map(({ value, dim }) => ({ source, range: ((value + dim) * CELL) / unitsPerCell })),
  );
}

/** Says whether this user can see a token, and so may find it or aim at it. @param {Board} board @param {Piece} piece */
export function isInView(board, piece) {
  const isOwn = (/** @type {Piece} */ { base }) => board.systems.access.hasAccessTo(base, "vision");
  if (board.hasEveryToken || isOwn(piece)) return true;
  if (board.state.properties.readonly.data.get(piece.shape.id)?.isInvisible) return false;
  if (!piece.floor.playerVisible && !board.shows(piece.floor)) return false;
  return sightOf(board, [...board.pieces().values()].filter(isOwn))(piece);
}
