// This module turns a token's drag, which a tabletop may report in several legs, into one move.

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
const STRIDE_MS = 700;

export class Drags {
  /** @type {Map<string, Leg[]>} Only the legs of each token's latest drag are kept. */
  #legs = new Map();
  /** @type {Map<string, ReturnType<typeof setTimeout>>} */
  #strides = new Map();
  #moved;

  /** @param {Panel["moved"]} moved */
  constructor(moved) {
    this.#moved = moved;
  }

  /** @param {Leg} leg */
  add(leg) {
    const earlier = this.#legs.get(leg.token)?.filter(({ drag }) => drag === leg.drag) ?? [];
    if (earlier.some(({ id }) => id === leg.id)) return;
    const legs = [...earlier, leg];
    this.#legs.set(leg.token, legs);
    if (leg.drag !== "keys") return leg.last && this.#finish(legs);
    const finish = () => {
      if (this.#legs.get(leg.token) === legs) this.#legs.delete(leg.token);
      this.#finish(legs);
    };
    clearTimeout(this.#strides.get(leg.token));
    this.#strides.set(leg.token, setTimeout(finish, STRIDE_MS));
  }

  /** @param {Leg[]} legs */
  #finish(legs) {
    // Sums of unit conversions are not exact, and 3.0000001 spaces must not cost a fourth.
    const distance = Math.round(legs.reduce((sum, each) => sum + each.distance, 0));
    const path = legs.flatMap((each, index) => each.path.slice(index ? 1 : 0));
    if (distance > 0) this.#moved(legs[0].token, path, distance);
  }
}
