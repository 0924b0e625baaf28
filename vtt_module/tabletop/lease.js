// Of a table's GM tabs, only the one that holds the bridge's lease reports tokens and applies results.

/** @import { BridgeSocket } from "../ui/net/socket.js" */

/** A Lease asks for the lease whenever its socket comes online, and loses it with the socket. */
export class Lease {
  held = false;
  /** The bridge's last answer was that another tab holds the lease. */
  refused = false;
  #stops;

  /**
   * @param {Pick<BridgeSocket, "on" | "post">} socket
   * @param {(held: boolean) => void} changed It is called when the lease is granted or refused, and when
   *   the socket's status changes.
   */
  constructor(socket, changed) {
    this.#stops = [
      socket.on("status", ({ state }) => {
        this.held = false;
        changed(false);
        if (state === "online") socket.post({ type: "lease" });
      }),
      socket.on("lease", ({ held }) => {
        if (held && this.held) return;
        [this.held, this.refused] = [held, !held];
        changed(held);
      }),
    ];
  }

  stop() {
    for (const stop of this.#stops) stop();
    this.held = false;
  }
}
