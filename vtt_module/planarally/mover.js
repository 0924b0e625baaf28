// A mod has no call that moves a token for everyone, but PlanarAlly's arrow keys do. So the token is selected
// and a key is pressed for it. PlanarAlly then snaps the token to the grid, and we say where that leaves it.

import { CELL } from "./board.js";

/** @import { Position } from "../ui/net/protocol.js" */
/** @import { Board, Piece } from "./board.js" */
/** @import { Point } from "./planarally.js" */

/**
 * A push stops in the last whole space before a wall. Anything else, such as an undo, passes through walls.
 * @param {Board} board @param {Piece} piece @param {Position} to @param {boolean} pushed
 */
export function moveToken(board, piece, to, pushed) {
  if (to.map !== board.position(piece).map) return;
  const [from, goal] = [piece.shape.center, { x: to.x * CELL, y: to.y * CELL }];
  if (!pushed) return press(board, piece, { code: "Numpad3", shiftKey: true }, () => goal);
  const spaces = Math.max(
    Math.round(Math.max(Math.abs(goal.x - from.x), Math.abs(goal.y - from.y)) / CELL),
    1,
  );
  const step = { x: (goal.x - from.x) / spaces, y: (goal.y - from.y) / spaces };
  const way = { x: Math.round(step.x / CELL), y: Math.round(step.y / CELL) };
  const code = `Numpad${5 + way.x - 3 * way.y}`;
  for (let far = 0; far < spaces; far += 1) {
    const here = piece.shape.center;
    let blocked = true;
    press(board, piece, { code }, (reached) => {
      blocked = Math.hypot(here.x + way.x * CELL - reached.x, here.y + way.y * CELL - reached.y) > 1;
      return blocked ? here : { x: here.x + step.x, y: here.y + step.y };
    });
    if (blocked) return;
  }
}

/**
 * The grid counts as square meanwhile, because hexes bend some keys and ignore others.
 * @param {Board} board @param {Piece} piece @param {KeyboardEventInit} key @param {(reached: Point) => Point} snap
 */
function press({ systems, state }, { shape }, key, snap) {
  const { gridType } = state.locationSettings.raw;
  const [selected, grid] = [[...state.selected.raw.selected], gridType.value];
  systems.selected.set(shape.id);
  gridType.value = "SQUARE";
  shape.snapToGrid = () => {
    shape.center = snap(shape.center);
  };
  const altKey = state.playerSettings.raw.invertAlt.value;
  window.dispatchEvent(new KeyboardEvent("keydown", { ...key, altKey }));
  delete shape.snapToGrid;
  gridType.value = grid;
  systems.selected.set(...selected);
}
