// A paired GM's tab has a socket of its own to the bridge. The tab that holds the lease is the leader: it
// relays for the others, and it is the only one that writes to Foundry.
//
// Views flow one way: socket → WatchedViews → ViewStore, Leader and RelayServer.

import { diagnose, explain } from "../../tabletop/diagnosis.js";
import { Lease } from "../../tabletop/lease.js";
import { GM } from "../../ui/core/viewers.js";
import { apiFor } from "../../ui/net/bridge-api.js";
import { request } from "../../ui/net/http.js";
import { BridgeSocket } from "../../ui/net/socket.js";
import { Leader } from "../sync/leader.js";
import { RelayServer } from "./relay-server.js";
import { WatchedViews } from "./watched-views.js";

/** @import { Status } from "../../ui/host.js" */
/** @import { Link } from "../../ui/net/http.js" */
/** @import { Command } from "../../ui/net/protocol.js" */
/** @import { ViewStore } from "./view-store.js" */

export class DirectTransport {
  #store;
  #socket;
  #watched;
  #lease;
  /** @type {Leader | undefined} */
  #leader;
  /** @type {RelayServer | undefined} */
  #relay;
  #stops;

  /** @param {ViewStore} store @param {Link} link */
  constructor(store, link) {
    this.#store = store;
    this.#socket = new BridgeSocket(link);
    this.#watched = new WatchedViews(this.#socket, apiFor(link));
    this.#lease = new Lease(this.#socket, (held) => this.#lead(held));
    this.#stops = [
      this.#socket.on("status", (status) => this.#showStatus(status)),
      this.#watched.onView((encounter, viewer, view) => viewer === GM && store.setView(encounter, view)),
    ];
  }

  /** @param {string} encounter @param {Command} command */
  send(encounter, command) {
    return this.#socket.ask({ ...command, type: "command", encounter });
  }

  /** @param {string} method @param {string} path @param {unknown} [body] */
  request(method, path, body) {
    return request(this.#socket.link, method, path, body);
  }

  /** A setting can change how tokens are described, so the leader describes them again. */
  settingsChanged() {
    this.#leader?.refresh();
  }

  close() {
    for (const stop of this.#stops) stop();
    this.#lease.stop();
    this.#lead(false);
    this.#watched.stop();
    this.#socket.close();
  }

  /** @param {boolean} leading */
  #lead(leading) {
    this.#leader?.stop();
    this.#relay?.stop();
    this.#watched.restart(leading);
    this.#relay = leading ? new RelayServer(this.#socket, this.#watched) : undefined;
    this.#leader = leading ? new Leader(this.#socket, this.#watched) : undefined;
  }

  /** @param {Status} status */
  async #showStatus(status) {
    this.#store.setStatus(status);
    if (status.state === "online") return;
    const { link } = this.#socket;
    const { cause, version } = await diagnose(link);
    if (!cause || this.#socket.status !== status) return;
    this.#store.setStatus({ state: "offline", reason: explain(cause, link, version) });
  }
}
