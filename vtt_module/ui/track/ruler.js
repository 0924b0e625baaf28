// On a ruler, the empty ticks between a game's lanes are drawn too.

/** @import { Lane } from "../net/protocol.js" */

/** The ruler shows this many ticks from now, and cuts a longer gap short. */
const REACH = 7;

/**
 * @param {number} at
 * @param {string} [unit] This is the game's word for a tick, such as "Slot".
 * @returns {Lane}
 */
export const emptyLane = (at, unit) => ({ at, label: unit ? `${unit} ${at}` : `${at}`, cards: [] });

/**
 * Adds the empty ticks between and after the lanes.
 * @param {Lane[]} lanes @param {string} [unit] @returns {Lane[]}
 */
export function ruler(lanes, unit) {
  const start = (lanes.find(({ now }) => now) ?? lanes[0])?.at ?? 0;
  return lanes.flatMap((lane, index) => {
    if (lane.at === null) return lane;
    const next = lanes[index + 1]?.at ?? Math.max(start + REACH, lane.at) + 1;
    const end = next - lane.at > REACH ? Math.max(start + REACH, lane.at) + 1 : next;
    const from = lane.at + 1;
    const ticks = Array.from({ length: Math.min(end, next) - from }, (_, step) =>
      emptyLane(from + step, unit),
    );
    return end < next ? [lane, ...ticks, { at: null, label: "…", cards: [] }] : [lane, ...ticks];
  });
}
