// This module models a Combat's sort, the pointer that follows its combatant, and its linear turn events.

import { DialogV2 } from "./applications.js";
import { Hooks, merge, world } from "./basics.js";
import { children, Document } from "./documents.js";

/** These are the turn events that this tab has run, as a game system would see them. */
export const turnEvents = [];

export class Combatant extends Document {
  static documentName = "Combatant";
  static fields = {
    actorId: null,
    tokenId: null,
    sceneId: null,
    name: "",
    img: null,
    initiative: null,
    hidden: false,
    defeated: false,
  };

  get combat() {
    return this.parent;
  }
  get token() {
    return game.scenes.get(this.sceneId)?.tokens.get(this.tokenId) ?? null;
  }
  get actor() {
    return this.token ? this.token.actor : (game.actors.get(this.actorId) ?? null);
  }
  get name() {
    return this._source.name || this.token?.name || this.actor?.name || "Unknown Combatant";
  }
  get img() {
    return this._source.img ?? this.token?.texture.src ?? null;
  }
  get players() {
    return game.users.filter((user) => !user.isGM && this.testUserPermission(user, "OWNER"));
  }
  get visible() {
    return this.hidden ? this.isOwner : true;
  }
  get isDefeated() {
    return this.defeated || Boolean(this.actor?.statuses.has(CONFIG.specialStatusEffects.DEFEATED));
  }

  testUserPermission(user, level) {
    return this.actor?.testUserPermission(user, level) ?? user.isGM;
  }
}

export class Combat extends Document {
  static documentName = "Combat";
  static fields = { scene: null, active: false, round: 0, turn: null };
  turns = [];
  current = { round: 0, turn: null, combatantId: null };
  previous = this.current;
  /** The turn marker was last drawn under this combatant's token. */
  _marked = null;

  /** Stored data may bring its combatants along. */
  static embedded = { combatants: "Combatant" };

  get scene() {
    return game.scenes.get(this._source.scene) ?? null;
  }
  get combatants() {
    return children("Combatant", this);
  }
  get combatant() {
    return this.turn === null ? null : this.turns[this.turn];
  }
  get started() {
    return this.turns.length > 0 && this.round > 0;
  }

  canUserModify(user, _action, data) {
    return user.isGM || !("flags" in data && world.switches.onlyGmsFlagCombats);
  }
  getCombatantsByToken(token) {
    return this.combatants.filter((combatant) => combatant.tokenId === (token.id ?? token));
  }
  async activate() {
    for (const other of game.combats) await other.update({ active: other === this });
  }
  async startCombat() {
    const data = { round: 1, turn: 0 };
    Hooks.callAll("combatStart", this, data);
    await this.update(data);
    return this;
  }
  nextTurn() {
    return this.turn + 1 < this.turns.length
      ? this._step("combatTurn", 0, this.turn + 1, 1)
      : this.nextRound();
  }
  previousTurn() {
    return this.turn > 0 ? this._step("combatTurn", 0, this.turn - 1, -1) : this.previousRound();
  }
  nextRound() {
    return this._step("combatRound", 1, 0, 1);
  }
  previousRound() {
    return this._step("combatRound", -1, this.turns.length - 1, -1);
  }
  async endCombat() {
    const content = "End this encounter and empty the turn tracker?";
    if (await DialogV2.confirm({ window: { title: "End Encounter?" }, content })) await this.delete();
    return this;
  }
  async setInitiative(id, initiative) {
    await this.combatants.get(id).update({ initiative });
  }
  async rollInitiative(ids) {
    for (const id of world.switches.systemRollsInitiative ? ids : [])
      await this.setInitiative(id, (await new Roll("1d20").evaluate()).total);
    return this;
  }
  setupTurns() {
    const { _sortCombatants: sort } = world.switches.sortIsOverridable ? this : Combat.prototype;
    this.turns = this.combatants.contents.sort(sort);
    return this.turns;
  }

  _sortCombatants(a, b) {
    return (b.initiative ?? -Infinity) - (a.initiative ?? -Infinity) || (a.id > b.id ? 1 : -1);
  }
  async _step(hook, rounds, turn, direction) {
    const data = { round: this.round + rounds, turn };
    const options = { direction, worldTime: { delta: rounds * 6 } };
    Hooks.callAll(hook, this, data, options);
    await this.update(data, options);
    return this;
  }
  _updateTurnMarkers() {
    this._marked = this.started && world.switches.markerIsDrawn ? (this.combatant?.token ?? null) : null;
    canvas._refresh();
  }
  _record() {
    this.previous = this.current;
    this.current = { round: this.round, turn: this.turn, combatantId: this.combatant?.id ?? null };
  }

  /** Works out where the current combatant will stand once the write is applied. */
  _preChildWrite(action, changes, options) {
    if (!this.combatant || ("combatTurn" in options && !world.switches.coreOverwritesCombatTurn)) return;
    const after = new Map(this.combatants.entries());
    for (const [combatant, data] of changes) {
      const source = merge(structuredClone(combatant._source), data);
      if (action === "delete") after.delete(combatant.id);
      else after.set(combatant.id, new Combatant(source, { parent: this }));
    }
    const order = [...after.values()].sort(this._sortCombatants).map((combatant) => combatant.id);
    const index = order.indexOf(this.combatant.id);
    options.combatTurn = index >= 0 ? index : Math.max(0, Math.min(this.turn, order.length - 1));
  }
  _onChildWrite(_action, options, userId) {
    const moved = "combatTurn" in options && options.combatTurn !== this.turn;
    if (moved) this._source.turn = options.combatTurn;
    this.setupTurns();
    this._record();
    if (moved && !world.switches.pointerMovesSilently) {
      Hooks.callAll("updateCombat", this, { _id: this.id, turn: this.turn }, {}, userId);
    }
    this._afterChange(options, this.previous.combatantId !== this.current.combatantId);
  }
  _onWrite(action, changed, options, userId) {
    if (action === "create") this.setupTurns();
    if (action === "update") this._onUpdate(changed, options, userId);
  }
  _onUpdate(changed, options) {
    if (!("turn" in changed || "round" in changed)) return;
    this._record();
    this._afterChange(options, true);
  }
  _afterChange({ turnEvents = true }, turnChanged) {
    if (turnEvents || world.switches.markerFollowsSilentWrites) this._updateTurnMarkers();
    const fires = turnEvents || !world.switches.turnEventsCanBeSkipped;
    if (fires && turnChanged && this.started) this._manageTurnEvents();
  }

  async _manageTurnEvents() {
    const { previous, current } = this;
    const thisTab = world.switches.everyTabRunsTurnEvents || !world.laterTab;
    const forward = (current.round - previous.round || current.turn - previous.turn) > 0;
    const runs = game.user.isActiveGM && thisTab && world.switches.stepsFireTurnEvents;
    if (runs && forward) await this._advance(previous, current, [...this.turns]);
    Hooks.callAll("combatTurnChange", this, previous, current);
  }
  /** Walks from one place to the other, with events for everyone passed on the way. */
  async _advance(from, to, turns) {
    const outgoing = this.combatants.get(from.combatantId);
    if (outgoing && from.round) await this._onEndTurn(outgoing, { ...from, skipped: false });
    let { round, turn } = from.round ? from : { round: 0, turn: turns.length - 1 };
    for (;;) {
      turn += 1;
      if (turn >= turns.length) {
        if (round) await this._onEndRound({ round, skipped: false });
        [round, turn] = [round + 1, 0];
        await this._onStartRound({ round, skipped: round < to.round });
      }
      const skipped = round < to.round || turn < to.turn;
      await this._onStartTurn(turns[turn], { round, turn, skipped });
      if (!skipped) return;
      await this._onEndTurn(turns[turn], { round, turn, skipped });
    }
  }
  async _onEndTurn() {}
  async _onEndRound() {}
  async _onStartRound() {}
  async _onStartTurn() {}
}

/** A game system's Combat sits in CONFIG before any module starts. */
export class SystemCombat extends Combat {
  _sortCombatants(a, b) {
    const core = Combat.prototype._sortCombatants(a, b);
    return world.switches.systemSortsDescending ? core : -core;
  }
  async _onEndTurn(combatant) {
    await new Promise((resolve) => setTimeout(resolve)); // Systems await writes of their own here.
    turnEvents.push(`end ${combatant.name}`);
  }
  async _onStartRound({ round }) {
    turnEvents.push(`round ${round}`);
  }
  async _onStartTurn(combatant) {
    turnEvents.push(`start ${combatant.name}`);
  }
}
