// The uplink is how the rest of a tab reaches the bridge. Its transport is a socket for a paired GM, and the
// leader's relay for everyone else. Whichever is open writes what it receives into the store.

import { BridgeApi } from "../../ui/net/bridge-api.js";
import { pairing } from "../settings.js";
import { loadGames } from "../sheets/games.js";
import { combatantsOf, combatOf } from "../sync/combats.js";
import { rollMissing } from "../sync/initiative.js";
import { DirectTransport } from "./direct-transport.js";
import { RelayClient } from "./relay-client.js";

/** @import { Connection } from "../../ui/host.js" */
/** @import { Command } from "../../ui/net/protocol.js" */
/** @import { ViewStore } from "./view-store.js" */

const REPORT_MS = 300;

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
  async send(encounter, command) {
    if (command.action === "start" && !command.rolls && !command.real_dice) await this.#rollFirst(encounter);
    return this.#transport.send(encounter, command);
  }

  /** A roll that reaches the bridge after the start still counts, so the wait for it is short. @param {string} encounter */
  async #rollFirst(encounter) {
    const [view, combat] = [this.#store.views.get(encounter), combatOf(encounter)];
    if (view?.status !== "setup" || !combat?.getFlag("turnline", "rolls")) return;
    const rules = (await loadGames(this.api)).find(({ id }) => id === view.ruleset);
    // Whoever has called a total or rolls real dice has a number coming.
    const rolling = view.combatants.filter(
      ({ stats, dice }) => stats?.total === undefined && dice !== "real",
    );
    const rows = rolling.flatMap(({ token }) => combatantsOf(combat, token));
    if (!(await rollMissing(combat, rules, rows))) return;
    let { rev } = view;
    const isNewer = () => Number(this.#store.views.get(encounter)?.rev) > rev;
    while (await this.#store.until(isNewer, REPORT_MS)) rev = Number(this.#store.views.get(encounter)?.rev);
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
