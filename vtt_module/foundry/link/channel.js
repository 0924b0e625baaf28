// The channel carries messages between Foundry tabs. A message's sender is the one that Foundry's server
// names.

import { newId } from "../../ui/core/ids.js";

/** @import { Command, View } from "../../ui/net/protocol.js" */
/** @import { Failure } from "../../ui/host.js" */

/** @typedef {{encounter: string, command: Command} | {method: string, path: string, body?: unknown}} Call */
/**
 * @typedef {{type: "hello", lang: string}
 *   | {type: "call", id: string, leader: string, call: Call}
 *   | {type: "leading", tab: string}
 *   | {type: "resigned", tab: string}
 *   | {type: "view", encounter: string, view: View | null}
 *   | {type: "reply", id: string, result?: unknown, error?: Failure}} Message
 */
/** @typedef {(message: Message, sender: User.Stored) => void} Listener */

export const CHANNEL = "module.turnline";

/** Foundry names users, not tabs, and one user can have several. */
export const TAB = newId();

/** @type {Set<Listener>} */
const listeners = new Set();

export function openChannel() {
  game.socket.on(
    CHANNEL,
    (/** @type {{to?: string, message?: Message} | null} */ packet, /** @type {string} */ id) => {
      const sender = game.users.get(id);
      if (!sender || !packet?.message || (packet.to && packet.to !== game.user.id)) return;
      for (const listener of [...listeners]) listener(packet.message, sender);
    },
  );
}

/** Returns a function that removes the listener. @param {Listener} listener */
export function listen(listener) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/**
 * Sends a message to the other tabs of one user, or of all users.
 * @param {Message} message @param {string} [to]
 */
export function emit(message, to) {
  // Socket.IO would hold an offline message until it is no longer true, or has been reported as failed.
  if (game.socket.connected) game.socket.emit(CHANNEL, { to, message }, to ? { recipients: [to] } : {});
}
