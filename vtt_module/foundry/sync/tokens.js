// This module describes a Combat's tokens to the bridge. It reads documents only, because the leader may be
// looking at another scene or have no canvas at all.

import { conditionsOf } from "../sheets/conditions.js";
import { hasOwnRules, readCounts, readSheet } from "../sheets/sheets.js";
import { labelOf, tokenIdOf } from "./combats.js";
import { aliasOf, isHidden } from "./secrecy.js";

/** @import { Token } from "../../tabletop/token-sync.js" */
/** @import { Position } from "../../ui/net/protocol.js" */
/** @import { MappedGame } from "../sheets/games.js" */

/** @param {Combat.Implementation} combat @param {MappedGame} rules @returns {Token[]} */
export function describeTokens(combat, rules) {
  const present = combat.combatants.filter(({ tokenId, token }) => !tokenId || Boolean(token));
  /** @type {Map<string, Token>} */
  const tokens = new Map();
  for (const combatant of present) {
    const id = tokenIdOf(combatant);
    const twin = tokens.get(id);
    if (twin) twin.hidden ||= isHidden(combatant);
    else tokens.set(id, describe(combatant, rules));
  }
  return [...tokens.values()];
}

/** @param {Combatant.Implementation} combatant @param {MappedGame} rules @returns {Token} */
function describe(combatant, rules) {
  const { token, actor, actorId, initiative } = combatant;
  const owners = combatant.players.flatMap(({ id }) => id ?? []);
  const isFriendly = owners.length > 0 || token?.disposition === CONST.TOKEN_DISPOSITIONS.FRIENDLY;
  const rolled = rules.takes_initiative && initiative !== labelOf(combatant).score;
  return {
    id: tokenIdOf(combatant),
    // The prepared name can lag behind a token that has been renamed.
    name: combatant._source.name || token?.name || combatant.name || "",
    sheet: actorId ? `Actor.${actorId}` : "",
    alias: aliasOf(combatant),
    portrait: combatant.img ?? "",
    side: owners.length ? "pc" : "npc",
    owners,
    hidden: isHidden(combatant),
    defeated: combatant.isDefeated,
    position: token ? positionOf(token) : undefined,
    initiative: rolled ? initiative : undefined,
    combatant: labelOf(combatant).card,
    ...(actor && describeSheet(actor, rules, isFriendly)),
  };
}

/** @param {Actor.Implementation} actor @param {MappedGame} rules @param {boolean} friendly */
function describeSheet(actor, rules, friendly) {
  const [{ system }, own] = [rules, hasOwnRules(actor, rules)];
  return {
    ...readSheet(actor, rules),
    ...conditionsOf(actor, system, friendly),
    own_rules: own,
    read_only: own && !system?.attribute,
    tally: own ? readCounts(actor, system?.tally) : undefined,
    spent: readCounts(actor, system?.spent),
  };
}

/**
 * Gives a token's centre in grid spaces, where it stands or with its corner at `at`. The stored corner is
 * used because the prepared one trails behind while the token is animated.
 * @param {TokenDocument.Implementation} token
 * @param {{x: number, y: number}} [at]
 * @returns {Position}
 */
export function positionOf(token, at = token._source) {
  const { width, height, parent } = token;
  const cell = parent?.grid.size ?? 1;
  const [x, y] = [at.x / cell + width / 2, at.y / cell + height / 2].map((n) => Math.round(n * 1000) / 1000);
  return { x, y, size: Math.max(width, height), map: parent?.id ?? "" };
}
