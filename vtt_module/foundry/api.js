// Macros and other modules may use `game.modules.get("turnline").api` and three hooks.
// A tab's API has the rights of its user and no more.

import { newId } from "../ui/core/ids.js";
import { combatOf, encounterOf } from "./sync/combats.js";
import { say } from "./ui/notices.js";

/** @import { Command, View } from "../ui/net/protocol.js" */
/** @import { Uplink } from "./link/uplink.js" */
/** @import { ViewStore } from "./link/view-store.js" */
/** @import { PanelHost } from "./ui/panel-host.js" */

export class Api {
  #store;
  #uplink;
  #panelHost;

  /** @param {ViewStore} store @param {Uplink} uplink @param {PanelHost} panelHost */
  constructor(store, uplink, panelHost) {
    this.#store = store;
    this.#uplink = uplink;
    this.#panelHost = panelHost;
    announceChanges(store);
  }

  status() {
    return { ...this.#store.status };
  }

  /** @param {Combat.Implementation} [combat] It defaults to the Combat that the panel shows. */
  view(combat) {
    return structuredClone(this.#store.views.get(this.#encounter(combat))) ?? null;
  }

  /** @param {Command} command @param {Combat.Implementation} [combat] */
  async send(command, combat) {
    const view = this.#store.views.get(this.#encounter(combat));
    if (!view) throw { code: "not_found", message: this.#store.status.reason ?? say("NoFight") };
    await this.#uplink.send(view.id, { id: newId(), rev: view.rev, ...command });
  }

  /**
   * Clicks the panel's offer with this gesture or action, and returns whether there was one.
   * @param {string} name
   */
  press(name) {
    return this.#panelHost.panel?.press(name) ?? false;
  }

  toggle() {
    this.#panelHost.toggle();
  }

  /** @param {Combat.Implementation} [combat] */
  #encounter(combat) {
    return (combat ? encounterOf(combat) : this.#panelHost.encounter) ?? "";
  }
}

/** @param {ViewStore} store */
function announceChanges(store) {
  let { status } = store;
  /** @type {Map<string, View>} */
  const seen = new Map();
  store.onChange(() => {
    if (status !== store.status) Hooks.callAll("turnline.status", { ...store.status });
    status = store.status;
    for (const [id, view] of store.views) {
      const before = seen.get(id);
      if (!view || view.rev === before?.rev) continue;
      seen.set(id, view);
      const copy = structuredClone(view);
      Hooks.callAll("turnline.view", copy, combatOf(id));
      const begun = view.turns.some(({ key }) => !before?.turns.some((turn) => turn.key === key));
      if (begun) Hooks.callAll("turnline.turn", copy, combatOf(id));
    }
  });
}
