// These checks need a second user, whose tab echoes what reaches it. They go around the module's channel,
// which drops a message that has no sender.

import { newId } from "../../ui/core/ids.js";
import { CHANNEL } from "../link/channel.js";
import { need, soon } from "./check.js";

/** @import { Check } from "./check.js" */
/** @typedef {{echo: string, user: string, from?: string, sender?: string}} Echo */

/** @type {Echo[]} */
let echoes = [];
let listening = false;

/** Every tab calls this once. */
export function answerProbes() {
  game.socket.on(
    CHANNEL,
    (/** @type {(Echo & {probe?: string}) | null} */ packet, /** @type {string | undefined} */ sender) => {
      if (packet?.echo && listening) echoes.push({ ...packet, sender });
      if (!packet?.probe || (sender && !game.users.get(sender)?.isGM)) return;
      game.socket.emit(CHANNEL, { echo: packet.probe, user: game.user.id, from: sender });
    },
  );
}

/** Sends one probe to this user alone and then one to everyone, and gives the others' echoes of each. */
async function probe() {
  need(
    game.users.some((user) => user.active && !user.isSelf),
    "SecondUser",
  );
  const [own, all] = [newId(), newId()];
  const of = (/** @type {string} */ id) =>
    echoes.filter(({ echo, user }) => echo === id && user !== game.user.id);
  [echoes, listening] = [[], true];
  game.socket.emit(CHANNEL, { probe: own }, { recipients: [game.user.id] });
  game.socket.emit(CHANNEL, { probe: all });
  await soon(() => of(all).length);
  listening = false;
  return { overheard: of(own), answers: of(all) };
}

/** @type {WeakMap<object, ReturnType<typeof probe>>} One probe serves all the checks of a run. */
const probes = new WeakMap();

/** @param {object} run */
const probed = (run) => probes.get(run) ?? need(probes.set(run, probe()).get(run), "Echo");

/** @type {Record<string, Check>} */
export const SOCKET_CHECKS = {
  socket: async (run) => (await probed(run)).answers.length > 0,

  async sender(run) {
    const { answers } = await probed(run);
    return (
      need(answers.length > 0, "Echo") &&
      answers.every(({ user, from, sender }) => sender === user && from === game.user.id)
    );
  },

  async recipients(run) {
    const { answers, overheard } = await probed(run);
    return need(answers.length > 0, "Echo") && overheard.length === 0;
  },
};
