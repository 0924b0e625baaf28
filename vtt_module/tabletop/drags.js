// This module turns a token's drag, which a tabletop may report in several legs, into one suggestion to Move.

/** @import { View } from "../ui/net/protocol.js" */
/** @import { Panel } from "../ui/host.js" */

/**
 * @typedef {object} Leg Distances and points are in grid spaces; a point is the token's centre.
 * @property {string} token
 * @property {string} drag This is the same for every leg of one drag, and "keys" for a step with an arrow
 *   key.
 * @property {string} id A leg that is reported twice has the same id.
 * @property {number} distance
 * @property {[number, number][]} path The path runs from where the leg began to where it ended.
 * @property {boolean} last
 */

/** Arrow-key steps that follow one another this quickly are one move. */
const STRIDE_MS = 3_000;

export class Drags {
  /** @type {Map<string, Leg[]>} Only the legs of each token's latest drag are kept. */
  #legs = new Map();
  #steppedAt = 0;
  #suggest;

  /** @param {Panel["suggestMove"]} suggest */
  constructor(suggest) {
    this.#suggest = suggest;
  }

  /** @param {Leg} leg */
  add(leg) {
    if (leg.drag === "keys" && Date.now() - this.#steppedAt > STRIDE_MS) this.#legs.delete(leg.token);
    this.#steppedAt = Date.now();
    const earlier = this.#legs.get(leg.token)?.filter(({ drag }) => drag === leg.drag) ?? [];
    if (earlier.some(({ id }) => id === leg.id)) return;
    const legs = [...earlier, leg];
    this.#legs.set(leg.token, legs);
    // Sums of unit conversions are not exact, and 3.0000001 spaces must not cost a fourth.
    const distance = Math.round(100 * legs.reduce((sum, each) => sum + each.distance, 0)) / 100;
    const path = legs.flatMap((each, index) => each.path.slice(index ? 1 : 0));
    if (leg.last && distance > 0) this.#suggest(leg.token, distance, path);
  }
}

/**
 * A drag out of turn must not come back as a Move later.
 * @param {View | null | undefined} view @param {string} token
 */
export function canMove(view, token) {
  const mover = view?.combatants.find((each) => each.token === token);
  return view?.offers.some(({ gesture, actor }) => gesture === "move" && actor === mover?.id);
}
