// The store holds what this tab knows: its user's view of each encounter, and the state of the connection.

import { encounterOf, tokenIdOf } from "../sync/combats.js";

/** @import { View } from "../../ui/net/protocol.js" */
/** @import { Status } from "../../ui/host.js" */

export class ViewStore {
  /**
   * @type {Map<string, View | null>} A player has null until the fight begins, and a GM has null for an
   *   encounter that is not on this bridge.
   */
  views = new Map();
  /** @type {Status} */
  status = { state: "connecting" };
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /** Returns a function that removes the listener. @param {() => void} listener */
  onChange(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Finds a Combatant in this user's view. @param {Combatant.Implementation} combatant */
  find(combatant) {
    const id = tokenIdOf(combatant);
    return this.views.get(encounterOf(combatant.parent) ?? "")?.combatants.find(({ token }) => token === id);
  }

  changed() {
    for (const listener of [...this.#listeners]) listener();
  }

  /** @param {string} encounter @param {View | null} view */
  setView(encounter, view) {
    this.views.set(encounter, view);
    this.changed();
  }

  /** @param {Status} status */
  setStatus(status) {
    if (status.state === this.status.state && status.reason === this.status.reason) return;
    this.status = status;
    this.changed();
  }

  /**
   * Calls `listener` at once, and whenever this encounter's view or the status changes.
   * @param {string} encounter @param {(view: View | null, status: Status) => void} listener
   */
  subscribe(encounter, listener) {
    /** @type {[View | null, Status] | undefined} */
    let last;
    const notify = () => {
      const view = this.views.get(encounter) ?? null;
      if (last?.[0] === view && last[1] === this.status) return;
      last = [view, this.status];
      listener(...last);
    };
    notify();
    return this.onChange(notify);
  }

  /** Resolves with whether `test` came true in time. @param {() => unknown} test @param {number} ms */
  until(test, ms) {
    return new Promise((resolve) => {
      const finish = (/** @type {boolean} */ met) => {
        stop();
        clearTimeout(timer);
        resolve(met);
      };
      const stop = this.onChange(() => test() && finish(true));
      const timer = setTimeout(finish, ms, false);
      if (test()) finish(true);
    });
  }
}
