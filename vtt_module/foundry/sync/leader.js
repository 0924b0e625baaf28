// The leader is the tab with the lease. It gives each new Combat an encounter, keeps each pair in
// step, and ends the encounter of a Combat that is gone. Gaining the lease is also how it catches up.

import { createForSource, findBySource, plainName } from "../../tabletop/encounters.js";
import { serial } from "../../tabletop/serial.js";
import { GM, SCREEN } from "../../ui/core/viewers.js";
import { apiFor } from "../../ui/net/bridge-api.js";
import { report, say } from "../ui/notices.js";
import { combatOf, encounterOf, isNew, onDocuments, sourceOf } from "./combats.js";
import { Fight } from "./fight.js";
import { NOTHING } from "./tracker-sync.js";

/** @import { View } from "../../ui/net/protocol.js" */
/** @import { EncounterSummary } from "../../ui/net/bridge-api.js" */
/** @import { BridgeSocket } from "../../ui/net/socket.js" */
/** @import { ViewerId } from "../../ui/core/viewers.js" */
/** @import { WatchedViews } from "../link/watched-views.js" */

export class Leader {
  #socket;
  #api;
  /** @type {Map<string, Fight>} */
  #fights = new Map();
  #reconcile = serial(() => this.#matchCombats(), report);
  /** This records the Combats as they were when last matched with the bridge's encounters. */
  #matched = "";
  #stops;
  #stopped = false;

  /** @param {BridgeSocket} socket @param {WatchedViews} watched */
  constructor(socket, watched) {
    this.#socket = socket;
    this.#api = apiFor(socket.link);
    this.#stops = [
      onDocuments(() => this.refresh()),
      watched.onView((encounter, viewer, view) => {
        if (view) this.#follow(viewer, view);
        else if (viewer === GM) this.#forget(encounter);
      }),
    ];
    this.#reconcile();
  }

  /** @param {ViewerId} viewer @param {View} view */
  #follow(viewer, view) {
    const combat = combatOf(view.id);
    if (!combat) return;
    if (viewer === SCREEN && view.status !== "setup") this.#fights.get(view.id)?.chat.refresh();
    if (viewer !== GM) return;
    let fight = this.#fights.get(view.id);
    if (fight?.combat !== combat) {
      fight?.stop();
      fight = new Fight(this.#socket, combat, view);
      this.#fights.set(view.id, fight);
    }
    const hasJustEnded = view.status === "ended" && !fight.ended;
    fight.chat.rewindTo(view.step ?? 0);
    const followed = fight.follow(view);
    if (hasJustEnded) this.#endCombat(fight, followed).catch(report);
  }

  /** The Combat ends with its encounter, once the last results are out. @param {Fight} fight @param {Promise<void>} followed */
  async #endCombat(fight, followed) {
    await Promise.all([followed, fight.chat.refresh()]);
    if (fight.ended && !this.#stopped && game.combats.has(fight.combat.id)) await fight.combat.delete();
  }

  /** @param {string} encounter */
  #forget(encounter) {
    this.#fights.get(encounter)?.stop();
    this.#fights.delete(encounter);
  }

  refresh() {
    for (const [id, fight] of this.#fights) {
      if (combatOf(id) === fight.combat) fight.refresh();
      // A Combat that is handed back gets no more writes. One that is deleted still gets its last ones.
      else if (game.combats.has(fight.combat.id)) this.#forget(id);
    }
    this.#reconcile();
  }

  stop() {
    this.#stopped = true;
    for (const stop of this.#stops) stop();
    for (const fight of this.#fights.values()) fight.stop();
  }

  async #matchCombats() {
    const state = JSON.stringify(
      game.combats.map((combat) => [combat.id, encounterOf(combat), isNew(combat)]),
    );
    if (this.#stopped || state === this.#matched) return;
    this.#matched = state;
    const listed = await this.#api.encounters();
    for (const entry of listed) {
      const ours = entry.source?.startsWith(sourceOf(""));
      const kept = game.combats.some((combat) => sourceOf(combat.id) === entry.source) || combatOf(entry.id);
      if (ours && !kept && !this.#stopped) await this.#retire(entry).catch(report);
    }
    for (const combat of game.combats.filter(isNew)) if (!this.#stopped) await this.#adopt(combat, listed);
  }

  /** @param {Combat.Stored} combat @param {EncounterSummary[]} listed */
  async #adopt(combat, listed) {
    const source = sourceOf(combat.id);
    // The encounter may have been handed back, or an earlier leader may have got as far as creating it.
    const earlier = findBySource(listed, source);
    const { id } = earlier ?? (await this.#create(combat, source));
    const turnline = { encounter: id, ...(earlier ? {} : { told: 0, mirrored: NOTHING }) };
    if (game.combats.has(combat.id) && isNew(combat)) await combat.update({ flags: { turnline } });
  }

  /** @param {Combat.Stored} combat @param {string} source @returns {Promise<{id: string}>} */
  #create(combat, source) {
    const ruleset = game.settings.get("turnline", "game");
    // Players read the name, and a scene's navigation name is the one meant for them. v14 names Combats.
    const scene = combat.scene ?? combat.combatants.find(({ token }) => Boolean(token))?.token?.parent;
    const names = [foundry.utils.getProperty(combat, "name"), scene?.navName, scene?.name];
    const name = plainName(String(names.find(Boolean) ?? "")) || say("Encounter");
    return createForSource(this.#api, { name, ruleset, source });
  }

  /** @param {EncounterSummary} entry */
  async #retire({ id, status }) {
    const encounter = this.#api.encounter(id);
    const fight = this.#fights.get(id);
    if (status === "running") {
      const view = await encounter.command({ action: "end" });
      // Ending a fight can settle what was pending, and the tokens outlive their Combat.
      await Promise.all([fight?.follow(view), fight?.chat.refresh()]);
    }
    this.#forget(id);
    await encounter.update({ source: "", archived: status === "setup" });
  }
}
