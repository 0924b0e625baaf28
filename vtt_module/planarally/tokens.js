// This module describes a PlanarAlly token to the bridge, and writes the bridge's results back to it.

import { findStat } from "../tabletop/stats.js";
import { moveToken } from "./mover.js";
import { sightOf } from "./sight.js";
import { say } from "./words.js";

/** @import { Token } from "../tabletop/token-sync.js" */
/** @import { Position, View, Write } from "../ui/net/protocol.js" */
/** @import { Board, Piece } from "./board.js" */
/** @import { Floor } from "./planarally.js" */

const EVERYWHERE = { ui: true, server: true };

/**
 * Describes those of the given tokens that are on the map.
 * @param {Board} board @param {string[]} ids @param {View} view
 */
export function describeTokens(board, ids, view) {
  const pieces = board.pieces();
  const present = ids.flatMap((id) => pieces.get(id) ?? []);
  const party = [...pieces.values()].filter((piece) => ownersOf(board, piece).length);
  // Even a new map's only floor is marked as closed to players, who see whichever floor they are on.
  const visited = new Set(party.map(({ floor }) => floor));
  const closed = (/** @type {Floor} */ floor) =>
    !floor.playerVisible && visited.size > 0 && !visited.has(floor);
  const isSeen = sightOf(board, party);
  return present.map((piece) => ({
    ...describe(board, piece, view, closed(piece.floor)),
    in_sight: party.length ? isSeen(piece) : undefined,
  }));
}

/**
 * Whoever makes a token is given access to it, so a DM does not count.
 * @param {Board} board @param {Piece} piece
 */
function ownersOf(board, { base }) {
  return board.systems.access
    .getOwnersFull(base)
    .filter(({ user, access }) => (access.edit || access.movement) && board.players.includes(user))
    .map(({ user }) => user);
}

/**
 * @param {Board} board
 * @param {Piece} piece
 * @param {View} view
 * @param {boolean} onClosedFloor
 * @returns {Token}
 */
function describe(board, piece, view, onClosedFloor) {
  const { id, shape, layer } = piece;
  const {
    name = "",
    nameVisible,
    isInvisible,
    isDefeated,
    showBadge,
  } = board.state.properties.readonly.data.get(shape.id) ?? {};
  const badge = showBadge ? ` ${board.systems.groups.getBadgeCharacters(shape.id)}` : "";
  const owners = ownersOf(board, piece);
  return {
    id,
    name: name + badge,
    sheet: shape.character === undefined ? `name:${name}` : `character:${shape.character}`,
    alias: nameVisible ? "" : say("Stranger") + badge,
    portrait: shape.img?.src,
    side: owners.length ? "pc" : "npc",
    owners,
    hidden: isInvisible || layer === "dm" || onClosedFloor,
    defeated: isDefeated,
    position: board.position(piece),
    stats: statsOf(board, piece, view),
  };
}

/** @param {Board} board @param {Piece} piece @param {View} view @param {Write} write */
export function applyResult(board, piece, view, { field, new: value, step }) {
  const { properties, trackers } = board.systems;
  if (field === "defeated") return properties.setIsDefeated(piece.shape.id, value === true, EVERYWHERE);
  if (field === "hidden") return properties.setIsInvisible(piece.shape.id, value === true, EVERYWHERE);
  if (field === "position") return moveToken(board, piece, /** @type {Position} */ (value), Boolean(step));
  const health = healthOf(board, piece, view);
  if (health) trackers.update(health.holder, health.uuid, { value: Number(value) }, EVERYWHERE);
}

/**
 * Reads the trackers and custom data that are named after a stat.
 * @param {Board} board @param {Piece} piece @param {View} view
 */
function statsOf(board, piece, view) {
  const entries = [...trackersOf(board, piece), ...board.systems.customData.export(piece.shape.id)];
  /** @type {Record<string, any>} */
  const stats = {};
  for (const stat of view.stats ?? []) {
    const entry = findStat(stat, entries);
    // Health comes only from where it can be written back.
    if (entry && stat.name !== "health") stats[stat.name] = entry.value;
  }
  const health = healthOf(board, piece, view);
  if (health) stats.health = health.value;
  if (health?.maxvalue) stats.max_health = health.maxvalue;
  return stats;
}

/** @param {Board} board @param {Piece} piece */
function trackersOf(board, { base, shape }) {
  return [...new Set([shape.id, base])].flatMap((holder) =>
    board.systems.trackers.getAll(holder, false).map((tracker) => ({ ...tracker, holder })),
  );
}

/** @param {Board} board @param {Piece} piece @param {View} view */
function healthOf(board, piece, view) {
  const stat = view.stats?.find(({ name }) => name === "health");
  return stat && findStat(stat, trackersOf(board, piece));
}
