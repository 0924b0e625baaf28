// The uplink is how the rest of a tab reaches the bridge. Its transport is a socket for a paired GM, and the
// leader's relay for everyone else. Whichever is open writes what it receives into the store.

import { BridgeApi } from "../../ui/net/bridge-api.js";
import { pairing } from "../settings.js";
import { DirectTransport } from "./direct-transport.js";
import { RelayClient } from "./relay-client.js";

/** @import { Connection } from "../../ui/host.js" */
/** @import { Command } from "../../ui/net/protocol.js" */
/** @import { ViewStore } from "./view-store.js" */

export class Uplink {
  #store;
  #pairing = "";
  #transport;
  /** @type {Connection["request"]} */
  #request = (method, path, body) => this.#transport.request(method, path, body);
  api = new BridgeApi(this.#request);

  /** @param {ViewStore} store */
  constructor(store) {
    this.#store = store;
    this.#transport = this.#open();
  }

  /** @param {string} encounter @param {Command} command */
  send(encounter, command) {
    return this.#transport.send(encounter, command);
  }

  /** Gives a panel its connection to one encounter. @param {string} encounter @returns {Connection} */
  connection(encounter) {
    return {
      subscribe: (listener) => this.#store.subscribe(encounter, listener),
      send: (command) => this.send(encounter, command),
      request: this.#request,
    };
  }

  settingsChanged() {
    if (JSON.stringify(pairing() ?? null) !== this.#pairing) this.reconnect();
    if (this.#transport instanceof DirectTransport) this.#transport.settingsChanged();
  }

  reconnect() {
    this.#transport.close();
    this.#transport = this.#open();
    this.#store.setStatus({ state: "connecting" });
  }

  /** @param {string} reason */
  disconnect(reason) {
    this.#transport.close();
    this.#store.setStatus({ state: "offline", reason });
  }

  /** @returns {DirectTransport | RelayClient} */
  #open() {
    const link = pairing();
    this.#pairing = JSON.stringify(link ?? null);
    return link ? new DirectTransport(this.#store, link) : new RelayClient(this.#store);
  }
}
