// A Fight keeps one Combat and its encounter in step, in the leader's tab.

import { serial } from "../../tabletop/serial.js";
import { TokenSync } from "../../tabletop/token-sync.js";
import { apiFor } from "../../ui/net/bridge-api.js";
import { loadGames } from "../sheets/games.js";
import { applyResult, takesResult } from "../sheets/results.js";
import { report } from "../ui/notices.js";
import { ChatPoster } from "./chat.js";
import { isSteered, labelCombatants, labelOf } from "./combats.js";
import { rollMissing, tellScores } from "./initiative.js";
import { describeTokens } from "./tokens.js";
import { TrackerSync } from "./tracker-sync.js";

/** @import { View } from "../../ui/net/protocol.js" */
/** @import { BridgeSocket } from "../../ui/net/socket.js" */
/** @import { MappedGame } from "../sheets/games.js" */

export class Fight {
  #api;
  #view;
  /** @type {MappedGame | undefined} */
  #rules;
  #tracker;
  #tokens;
  #stopped = false;
  #labelling = false;
  /** Tokens are described only once the game is known and they have their labels. */
  #prepare = serial(() => this.#label().finally(() => (this.#labelling = false)), report);

  /** @param {BridgeSocket} socket @param {Combat.Stored} combat @param {View} view */
  constructor(socket, combat, view) {
    this.combat = combat;
    this.#view = view;
    this.#api = apiFor(socket.link);
    this.#tracker = new TrackerSync(combat);
    this.chat = new ChatPoster(this.#api, combat, view.id);
    this.#tokens = new TokenSync(socket, view.id, {
      ready: () => this.#rules?.id === this.#view.ruleset && !this.#labelling,
      tokens: () => (this.#rules ? describeTokens(combat, this.#rules) : []),
      write: async (write) => this.#rules && applyResult(combat, this.#rules, write),
      takes: takesResult,
      failed: report,
    });
  }

  /** @param {View} view */
  async follow(view) {
    this.#view = view;
    this.#tracker.follow(view);
    await this.#prepare();
    await this.#tokens.follow(this.#view);
  }

  get ended() {
    return this.#view.status === "ended";
  }

  async refresh() {
    this.#tracker.refresh();
    await this.#prepare();
    await this.#tokens.refresh();
  }

  stop() {
    this.#stopped = true;
    for (const part of [this.#tracker, this.chat, this.#tokens]) part.stop();
  }

  async #label() {
    this.#labelling = true;
    const { combat } = this;
    const { ruleset } = this.#view;
    const known = this.#rules?.id === ruleset;
    const rules = known ? this.#rules : (await loadGames(this.#api)).find(({ id }) => id === ruleset);
    if (!this.#stopped && game.combats.has(combat.id)) {
      const running = this.#view.status === "running";
      const newcomers = combat.combatants.filter((row) => !labelOf(row).token);
      if (running) await rollMissing(combat, rules, newcomers);
      await labelCombatants(combat);
      if (running && rules?.system?.rolls_initiative && isSteered(combat))
        await tellScores(combat, this.#view);
      // A player has no view before the fight begins, and their tab must know whether they may roll.
      const rolls = Boolean(rules?.takes_initiative);
      if (rolls !== Boolean(combat.getFlag("turnline", "rolls")))
        await combat.setFlag("turnline", "rolls", rolls);
    }
    this.#rules = rules;
  }
}
