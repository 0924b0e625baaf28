// What someone types for real dice is either their faces or their result, and never could be both.

/** @import { Dice } from "../net/protocol.js" */

/** A lone die that counts hits is entered by its face, which a number of hits would look just like. */
export const wantsFace = (/** @type {Dice} */ dice) => dice.count === 1 && Boolean(dice.hit_on);

/**
 * Several numbers are faces, and one is the result. A number pad has no space, so a pool's faces may also
 * run together, as in 65412: no pool scores a number of hits with as many digits as it has dice.
 * @param {string} text @param {Dice} dice
 * @returns {{faces: number[]} | {value: number} | undefined}
 */
export function readRoll(text, dice) {
  const words = text.split(/[\s,.;]+/).filter(Boolean);
  if (!words.length || !words.every((word) => /^[-+]?\d+$/.test(word))) return undefined;
  if (words.length > 1 || wantsFace(dice)) return { faces: words.map(Number) };
  const together = dice.hit_on && dice.sides < 10 && /^\d+$/.test(words[0]) && words[0].length === dice.count;
  return together ? { faces: [...words[0]].map(Number) } : { value: Number(words[0]) };
}
