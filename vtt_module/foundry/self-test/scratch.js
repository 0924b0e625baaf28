// The self-test works on documents of its own: a scene, three tokens, a combat, and copies of actors.
// Each is flagged, so that a run also removes whatever an interrupted one left behind.

import { kindOf, playable } from "../sheets/sheets.js";
import { SCRATCH } from "../sync/combats.js";
import { say } from "../ui/notices.js";

/** @import { MappedGame } from "../sheets/games.js" */
/**
 * @typedef {object} Scratch
 * @property {Combat.Stored} combat
 * @property {TokenDocument.Implementation[]} tokens
 * @property {Actor.Implementation[]} actors There is one copy for each kind of actor.
 * @property {MappedGame | undefined} rules
 * @property {boolean} online
 */

const MOST_KINDS = 6;

export const scratchFlags = () => ({ turnline: { scratch: true } });

/** @param {Pick<Scratch, "rules" | "online">} bridge @returns {Promise<Scratch>} */
export async function makeScratch(bridge) {
  const name = say("SelfTest.Name");
  const actors = [];
  for (const [actor] of [...Map.groupBy(playable(), kindOf).values()].slice(0, MOST_KINDS)) {
    const copy = {
      ...actor.toObject(),
      name,
      folder: null,
      ownership: { default: 0 },
      flags: scratchFlags(),
    };
    actors.push(made(await CONFIG.Actor.documentClass.create(/** @type {never} */ (copy))));
  }
  const scene = made(
    await CONFIG.Scene.documentClass.create({ name, navigation: false, flags: scratchFlags() }),
  );
  const actorId = actors[0]?.id ?? null;
  const placed = [1, 2, 3].map((number) => ({ name: `${name} ${number}`, actorId, x: 200 * number, y: 500 }));
  const tokens = made(await scene.createEmbeddedDocuments("Token", placed));
  if (canvas.ready) await scene.view();
  const combat = await CONFIG.Combat.documentClass.create({
    scene: scene.id,
    active: true,
    combatants: tokens.map(({ id }) => ({ tokenId: id, sceneId: scene.id, actorId })),
    flags: { turnline: { ...scratchFlags().turnline, encounter: SCRATCH } },
  });
  return { ...bridge, combat: made(combat), tokens, actors };
}

/** @template T @param {T} created @returns {NonNullable<T>} */
function made(created) {
  if (!created) throw new Error(say("SelfTest.Refused"));
  return created;
}

/** Notes what the GM is looking at, and gives a function that clears up and goes back there. */
export function markPlace() {
  const [scene, active] = [canvas.scene, game.combats.filter((combat) => combat.active)];
  return async () => {
    if (scene && canvas.scene !== scene) await scene.view();
    const all = [...game.combats, ...game.messages, ...game.scenes, ...game.actors];
    for (const each of all)
      if (foundry.utils.getProperty(each, "flags.turnline.scratch")) await each.delete();
    for (const combat of active) if (game.combats.has(combat.id) && !combat.active) await combat.activate();
  };
}
