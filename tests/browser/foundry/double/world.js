// This module models users, actors, scenes, tokens, chat messages and dice.

import { getProperty, Hooks, merge, randomID, strict, world } from "./basics.js";
import { children, Document, fromUuidSync, load } from "./documents.js";

const LEVELS = { NONE: 0, LIMITED: 1, OBSERVER: 2, OWNER: 3 };

export class Setting extends Document {
  static documentName = "Setting";
  static fields = { key: "", value: null };

  _onWrite() {
    game.settings.settings.get(this.key)?.onChange?.(this.value);
  }
}

export class User extends Document {
  static documentName = "User";
  static fields = { name: "", role: 1 };
  active = false;
  targets = new Set();

  get isGM() {
    return this.role >= 3;
  }
  get isSelf() {
    return this === game.user;
  }
  get isActiveGM() {
    return this === game.users.activeGM;
  }
}

export class ActiveEffect extends Document {
  static documentName = "ActiveEffect";
  static fields = { name: "", img: null, statuses: [] };

  get statuses() {
    return new Set(this._source.statuses);
  }
}

export const openedSheets = [];

/** Under a token, an actor is stored as its differences from the world actor of the same id. */
export class Actor extends Document {
  static documentName = "Actor";

  /** A synthetic actor's source is the world actor's, with the token's differences laid over it. */
  get _source() {
    if (!this.isToken) return this._delta;
    return merge(structuredClone(game.actors.get(this._delta._id)?._source ?? {}), this._delta);
  }
  _adopt(data) {
    this._delta = this.isToken ? data : { name: "", type: "character", ownership: {}, system: {}, ...data };
  }
  _apply(changes) {
    merge(this._delta, changes);
  }
  /** A system works out further values from the stored ones. */
  _prepare(system) {
    return system;
  }
  get isToken() {
    return this.parent !== null;
  }
  get token() {
    return this.parent;
  }
  get id() {
    return this._delta._id;
  }
  get name() {
    return this._source.name;
  }
  get type() {
    return this._source.type;
  }
  get system() {
    return this._prepare(structuredClone(this._source.system));
  }
  get ownership() {
    return this._source.ownership;
  }
  get effects() {
    return children("ActiveEffect", this);
  }
  get hasPlayerOwner() {
    return game.users.some((user) => !user.isGM && this.testUserPermission(user, "OWNER"));
  }
  get statuses() {
    return new Set(this.effects.contents.flatMap((effect) => [...effect.statuses]));
  }

  testUserPermission(user, level) {
    return user.isGM || (this.ownership[user.id] ?? this.ownership.default ?? 0) >= LEVELS[level];
  }
  get sheet() {
    return strict("ActorSheet", { render: () => openedSheets.push(this.name) });
  }
  /** Core keeps a bar between 0 and its maximum. */
  async modifyTokenAttribute(attribute, change) {
    const { value, max } = getProperty(this.system, attribute);
    return this.update({ [`system.${attribute}.value`]: Math.min(Math.max(value + change, 0), max) });
  }
  async toggleStatusEffect(id, { active } = {}) {
    if (!CONFIG.statusEffects.some((effect) => effect.id === id))
      throw new Error(`Invalid status ID "${id}"`);
    const existing = this.effects.find((effect) => effect.statuses.has(id));
    if (existing && active !== true) await existing.delete();
    if (!existing && active !== false && world.switches.statusesToggle)
      await this.createEmbeddedDocuments("ActiveEffect", [{ statuses: [id] }]);
  }
}

export class Scene extends Document {
  static documentName = "Scene";
  static fields = {
    name: "",
    navName: "",
    active: false,
    grid: { size: 80, distance: 1, units: "m" },
    _walls: [],
  };

  get tokens() {
    return children("Token", this);
  }
  get grid() {
    const { size, distance } = this._source.grid;
    const step = (a, b) => (Math.max(Math.abs(a.x - b.x), Math.abs(a.y - b.y)) / size) * distance;
    return strict("Scene.grid", {
      ...this._source.grid,
      isGridless: false,
      measurePath: (points) => ({
        distance: points.slice(1).reduce((sum, point, i) => sum + step(points[i], point), 0),
      }),
      getTopLeftPoint: ({ x, y }) => ({ x: Math.floor(x / size) * size, y: Math.floor(y / size) * size }),
    });
  }
  /** Each wall runs from top to bottom, along the left edge of a column. */
  _isWalled(from, to) {
    return this._walls.some(
      (column) => (from.x - column * this.grid.size) * (to.x - column * this.grid.size) < 0,
    );
  }
  async view() {
    canvas._draw(this);
  }
}

/** Ctrl+Z takes back the drags of this tab in turn. */
export const undos = [];

export class TokenDocument extends Document {
  static documentName = "Token";
  static fields = {
    name: "",
    actorId: null,
    actorLink: false,
    x: 0,
    y: 0,
    width: 1,
    height: 1,
    elevation: 0,
    hidden: false,
    disposition: -1,
    displayName: 0,
    texture: { src: null },
  };

  static async createCombatants(tokens, { combat = game.combat } = {}) {
    combat ??= await CONFIG.Combat.documentClass.create({ active: true });
    const data = tokens
      .filter((token) => !combat.getCombatantsByToken(token).length)
      .map(({ id, parent, actorId, hidden }) => ({ tokenId: id, sceneId: parent.id, actorId, hidden }));
    return combat.createEmbeddedDocuments("Combatant", data);
  }

  get baseActor() {
    return game.actors.get(this.actorId);
  }
  get actor() {
    if (this.actorLink || !this.baseActor) return this.baseActor ?? null;
    return fromUuidSync(`${this.uuid}.Actor.${this.actorId}`);
  }
  get object() {
    return canvas.tokens?.get(this.id)?.document === this ? canvas.tokens.get(this.id) : null;
  }
  get combatant() {
    return game.combat?.getCombatantsByToken(this)[0] ?? null;
  }

  testUserPermission(user, level) {
    return this.actor?.testUserPermission(user, level) ?? user.isGM;
  }
  update(data, options = {}) {
    return super.update(data, { _method: "api", ...options, _origin: { x: this.x, y: this.y } });
  }
  /** Walls stop every way of moving but a displacement. */
  async move({ x = this.x, y = this.y, action }, { method }) {
    const half = (this.width * this.parent.grid.size) / 2;
    const passes = action === "displace" && world.switches.tokensDisplace;
    if (!passes && (action || this.parent._isWalled({ x: this.x + half }, { x: x + half }))) return false;
    return Boolean(await this.update({ x, y }, { _method: method }));
  }
  /** A teleport to another scene makes a new token, and keeps the Combatant. */
  async _teleport(scene) {
    const [made] = await scene.createEmbeddedDocuments("Token", [this.toObject()]);
    for (const combatant of game.combats.contents.flatMap((combat) => combat.getCombatantsByToken(this))) {
      await combatant.update({ sceneId: scene.id, tokenId: made.id });
    }
    await this.delete();
  }
  /** Drags a token through several points, as one operation or as a chain of them. */
  async _drag(points) {
    const [chain, { x, y }] = [[], this];
    undos.push(() => this.update({ x, y }, { _method: "undo" }));
    const legs = world.switches.dragsAreChained ? points.map((point) => [point]) : [points];
    for (const [index, passed] of legs.entries()) {
      const _movement = { id: randomID(), chain: [...chain], passed, pending: legs.slice(index + 1).flat() };
      await this.update(passed.at(-1), { _method: "dragging", _movement });
      chain.push(_movement.id);
    }
  }

  _onLoad() {
    if (!this.actorLink && this.actorId) load(`${this.uuid}.Actor.${this.actorId}`, { _id: this.actorId });
  }
  _onWrite(action, changed, options, userId) {
    if (action === "delete" && userId === game.user.id && world.switches.combatantsLeaveWithTokens) {
      for (const combat of game.combats) {
        const ids = combat.getCombatantsByToken(this).map((combatant) => combatant.id);
        combat.deleteEmbeddedDocuments("Combatant", ids);
      }
    }
    if (action === "update" && ("x" in changed || "y" in changed)) this._onMove(options, userId);
  }
  _onMove(options, userId) {
    const destination = { x: this.x, y: this.y };
    const path = options._movement ?? { id: randomID(), chain: [], passed: [destination], pending: [] };
    const section = (from, waypoints) => {
      const { distance } = this.parent.grid.measurePath([from, ...waypoints]);
      return { waypoints, distance, cost: world.switches.costsAreFinite ? distance : Infinity };
    };
    const movement = strict("movement", {
      id: path.id,
      chain: path.chain,
      origin: options._origin,
      destination,
      passed: section(options._origin, path.passed),
      pending: section(destination, path.pending),
      constrained: false,
      method: options._method,
    });
    const user = world.switches.moveHookGivesUser ? game.users.get(userId) : userId;
    Hooks.callAll("moveToken", this, movement, options, user);
  }
}

export class ChatMessage extends Document {
  static documentName = "ChatMessage";
  static fields = { content: "", flavor: "", speaker: {}, whisper: [], rolls: [] };

  /** The server cleans a message's markup. */
  get content() {
    const { content } = this._source;
    return world.switches.chatKeepsDetails ? content : content.replace(/<\/?(details|summary)>/g, "");
  }
}

/** The next dice show these faces, and after them the dice are random. */
export const loadedDice = [];

/** A roll knows `NdS`, a flat modifier, and `cs>=N` to count successes. */
export class Roll {
  constructor(formula) {
    const parts = /^(\d*)d(\d+)(?:cs>=(\d+))?([+-]\d+)?$/.exec(formula.replaceAll(" ", ""));
    if (!parts) throw new Error(`Unable to parse the formula "${formula}"`);
    this.formula = formula;
    this.parts = parts;
  }
  async evaluate() {
    const [, count, sides, target, modifier] = this.parts;
    const face = () => loadedDice.shift() ?? 1 + Math.floor(Math.random() * sides);
    const results = Array.from({ length: count === "" ? 1 : Number(count) }, () => ({ result: face() }));
    const worth = ({ result }) => (target ? Number(result >= target) : result);
    this.dice = [{ results }];
    this.total = results.reduce((sum, each) => sum + worth(each), Number(modifier ?? 0));
    return this;
  }
  toJSON() {
    return { formula: this.formula, total: this.total };
  }
}
