// This module rolls with Foundry's own dice, for someone who has chosen them, so that dice animations play.

/** @import { CombatantView } from "../ui/net/protocol.js" */

/**
 * A pool's size gives away an NPC's stats, so only a PC in plain sight rolls in chat. What the roll was for
 * follows in the bridge's own line, which leaves out what the others may not know.
 * @param {number} count
 * @param {number} sides
 * @param {CombatantView | undefined} roller
 */
export async function rollFaces(count, sides, roller) {
  if (count === 0) return [];
  const roll = await new Roll(`${count}d${sides}`).evaluate();
  if (roller?.side === "pc" && !roller.hidden && !roller.unseen) {
    const message = await ChatMessage.create({
      speaker: { alias: roller.alias || roller.name },
      rolls: [roll],
    });
    if (message) await game.dice3d?.waitFor3DAnimationByMessageID(message.id);
  } else await game.dice3d?.showForRoll(roll, game.user, false);
  return roll.dice.flatMap((die) => die.results.map(({ result }) => result));
}
