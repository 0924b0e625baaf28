// This module makes Foundry's Combat defer to the bridge, in every tab: its sort, its buttons and its turn
// events. The class extends whatever the game system has installed, and acts as before for any other Combat.
// A system may pass its methods more arguments than core does, so each override passes them all on.

import { TAB } from "../link/channel.js";
import { inform, report, say } from "../ui/notices.js";
import { isSteered } from "./combats.js";
import { markerOf } from "./tracker-sync.js";

/**
 * @typedef {object} Controls
 * @property {(combat: Combat.Implementation, gestureOrAction: string) => void} press
 * @property {(combat: Combat.Implementation) => Promise<boolean>} mayBegin It resolves once it is settled who
 *   runs the Combat, and gives false if the GM has thought better of beginning.
 * @property {(combatant: Combatant.Implementation) => boolean} conceals It says whether this tab's user must
 *   not see the combatant.
 */

/** @param {Combatant.Implementation} combatant */
const rankOf = (combatant) => combatant.getFlag("turnline", "rank") ?? Number.MAX_SAFE_INTEGER;

/** @type {WeakSet<object>} A system may set the turn as a round ends, which needs no notice. */
const endingRound = new WeakSet();

/** @param {Controls} controls */
export function steerCombats(controls) {
  const Base = /** @type {typeof Combat} */ (CONFIG.Combat.documentClass);

  class TurnlineCombat extends Base {
    /**
     * Foundry runs turn events in every tab of the active GM. A tab is a twin when another tab of its user
     * leads.
     */
    #isTwin = false;
    /** @type {((data: object) => Promise<unknown>) | undefined} */
    #begin;

    /**
     * Foundry may pass this method around unbound.
     * @override @param {Combatant.Implementation} a @param {Combatant.Implementation} b @param {[]} more
     */
    _sortCombatants(a, b, ...more) {
      if (!isSteered(a.parent)) return super._sortCombatants(a, b, ...more);
      return rankOf(a) - rankOf(b) || (a.id ?? "").localeCompare(b.id ?? "", "en");
    }

    /** @override @param {[]} args */
    async startCombat(...args) {
      if (!(await controls.mayBegin(this))) return this;
      return isSteered(this) ? this.#press("start") : super.startCombat(...args);
    }

    /**
     * Runs the game system's own start of combat, with `write` in place of its step to the first turn.
     * @param {(data: object) => Promise<unknown>} write
     */
    async beginWith(write) {
      this.#begin = write;
      await super.startCombat().catch(report);
      // The fight has begun on the track, even if the system failed or declined to begin it.
      if (this.#begin === write) await this.update({ round: 1 });
      return this;
    }

    /** @override @param {Parameters<Combat["update"]>} args */
    async update(...args) {
      const [begin, data] = [this.#begin, args[0]];
      if (!begin || !data?.round) return super.update(...args);
      this.#begin = undefined;
      await begin(data);
      return this;
    }

    /** @override @param {[]} args */
    async nextTurn(...args) {
      return isSteered(this) ? this.#press("next") : super.nextTurn(...args);
    }

    /** @override @param {[]} args */
    async previousTurn(...args) {
      return isSteered(this) ? this.#press("undo") : super.previousTurn(...args);
    }

    /** @override @param {[]} args */
    async nextRound(...args) {
      return isSteered(this) ? this.#explain("Tracker.Rounds") : super.nextRound(...args);
    }

    /** @override @param {[]} args */
    async previousRound(...args) {
      return isSteered(this) ? this.#explain("Tracker.Rounds") : super.previousRound(...args);
    }

    /** @override @param {Parameters<Combat["rollInitiative"]>} args */
    async rollInitiative(...args) {
      const unwanted = isSteered(this) && !this.getFlag("turnline", "rolls");
      return unwanted ? this.#explain("Tracker.Initiative") : super.rollInitiative(...args);
    }

    /** @override @param {Parameters<Combat["_onUpdate"]>} args */
    _onUpdate(...args) {
      const [changed, options, user] = args;
      const marker = markerOf(options);
      if (marker) this.#isTwin = user === game.user.id && marker.tab !== TAB;
      else if ("turn" in changed || "round" in changed) this.#isTwin &&= isSteered(this);
      super._onUpdate(...args);
      if (!marker) return;
      this._updateTurnMarkers();
      if (marker.events && game.user.isActiveGM) this.#runEvents(marker.events);
    }

    /** @override @param {Parameters<Combat["_onEndTurn"]>} args */
    async _onEndTurn(...args) {
      if (!this.#isTwin) await super._onEndTurn(...args);
    }

    /** @override @param {Parameters<Combat["_onEndRound"]>} args */
    async _onEndRound(...args) {
      endingRound.add(this);
      try {
        if (!this.#isTwin) await super._onEndRound(...args);
      } finally {
        endingRound.delete(this);
      }
    }

    /** @override @param {Parameters<Combat["_onStartRound"]>} args */
    async _onStartRound(...args) {
      if (!this.#isTwin) await super._onStartRound(...args);
    }

    /** @override @param {Parameters<Combat["_onStartTurn"]>} args */
    async _onStartTurn(...args) {
      if (!this.#isTwin) await super._onStartTurn(...args);
    }

    /**
     * Runs the turn events for a change that is no step to the next row, such as two turns running.
     * @param {NonNullable<import("./tracker-sync.js").Marker["events"]>} events
     */
    async #runEvents({ ended = "", rounds, started = "" }) {
      const context = { round: this.round, turn: this.turn ?? 0, skipped: false };
      const [outgoing, incoming] = [ended, started].map((id) => this.combatants.get(id));
      if (outgoing) await this._onEndTurn(outgoing, { ...context, round: rounds?.[0] ?? this.round });
      if (rounds?.[0]) await this._onEndRound({ round: rounds[0], skipped: false });
      if (rounds) await this._onStartRound({ round: rounds[1], skipped: false });
      if (incoming) await this._onStartTurn(incoming, context);
    }

    /** @param {string} gestureOrAction */
    #press(gestureOrAction) {
      controls.press(this, gestureOrAction);
      return this;
    }

    /** @param {string} key */
    #explain(key) {
      inform(say(key));
      return this;
    }
  }

  Object.assign(CONFIG.Combat, { documentClass: TurnlineCombat });

  // Foundry would hand a deleted combatant's turn to the next row, with events, before the bridge has spoken.
  Hooks.on("preDeleteCombatant", (combatant, options) => {
    if (isSteered(combatant.parent)) Object.assign(options, { turnEvents: false });
  });

  Hooks.on("preUpdateCombat", (combat, changed, options) => {
    const moves =
      ("turn" in changed && changed.turn !== combat.turn) ||
      ("round" in changed && changed.round !== combat.round);
    if (!moves || !combat.started || !isSteered(combat) || markerOf(options)) return true;
    if (!endingRound.has(combat)) inform(say("Tracker.Vetoed"));
    return false;
  });
}

/**
 * Foundry would list a combatant whose token is hidden, and one hidden only on the track.
 * @param {Controls} controls
 */
export function concealCombatants(controls) {
  const Base = /** @type {typeof Combatant} */ (CONFIG.Combatant.documentClass);

  class TurnlineCombatant extends Base {
    /** @override @returns {boolean} */
    get visible() {
      return super.visible && (this.isOwner || !isSteered(this.parent) || !controls.conceals(this));
    }
  }

  Object.assign(CONFIG.Combatant, { documentClass: TurnlineCombatant });
}

/** The order depends on a setting and a flag, and Foundry sorts again for neither. */
export function sortAgain() {
  for (const combat of game.combats) combat.setupTurns();
  ui.combat?.render();
}
