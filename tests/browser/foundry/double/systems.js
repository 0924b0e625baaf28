// These stand in for game systems that have rules of their own. Each has only the habits that a tracker can
// trip over, under the real system's id and field names.

import { Hooks, world } from "./basics.js";
import { turnEvents } from "./combat.js";
import { Actor } from "./world.js";

const addStatuses = (...ids) => {
  const added = ids.map((id) => ({ id, name: id[0].toUpperCase() + id.slice(1) }));
  CONFIG.statusEffects = [...CONFIG.statusEffects.filter(() => true), ...added];
};

/**
 * Health has a ceiling above its maximum. The entry point takes temporary points first, halves damage for
 * someone who resists, and wipes the death saves of someone who is healed.
 */
function dnd5e() {
  addStatuses("exhaustion", "bloodied");
  CONFIG.Actor.documentClass = class extends Actor {
    _prepare(system) {
      const hp = system.attributes?.hp;
      if (hp) hp.effectiveMax = hp.max + (hp.tempmax ?? 0);
      return system;
    }
    async modifyTokenAttribute(_attribute, change) {
      if (!world.switches.entryPointWorks) return this;
      const { hp } = this.system.attributes;
      const damage = change < 0 && this.system.resists ? Math.floor(-change / 2) : -change;
      const soaked = Math.min(hp.temp ?? 0, Math.max(damage, 0));
      const value = Math.min(Math.max(hp.value - damage + soaked, 0), hp.effectiveMax);
      const death = change > 0 ? { death: { success: 0, failure: 0 } } : {};
      const temp = soaked ? { temp: hp.temp - soaked } : {};
      return this.update({ "system.attributes": { hp: { value, ...temp }, ...death } });
    }
  };
}

/** Conditions are items with values, and never statuses. Any other effect is refused. */
function pf2e() {
  CONFIG.statusEffects = [];
  addStatuses("frightened", "dying", "stunned", "prone", "dead");
  Hooks.on("preCreateActiveEffect", () => false);
  Hooks.once("init", () => game.settings.register("pf2e", "metagame_secretCondition", { default: false }));
  CONFIG.Actor.documentClass = class extends Actor {
    get conditions() {
      return { active: this._source.conditions ?? [] };
    }
    _setCondition(slug, value) {
      const others = this.conditions.active.filter((each) => each.slug !== slug);
      return this.update({ conditions: value === 0 ? others : [...others, { slug, value }] });
    }
    _valueOf(slug) {
      return this.conditions.active.find((each) => each.slug === slug)?.value ?? 0;
    }
    toggleStatusEffect(slug, { active }) {
      return this._setCondition(slug, active ? (["frightened", "dying"].includes(slug) ? 1 : null) : 0);
    }
    increaseCondition(slug) {
      return this._setCondition(slug, this._valueOf(slug) + 1);
    }
    decreaseCondition(slug) {
      return this._setCondition(slug, this._valueOf(slug) - 1);
    }
    async applyDamage({ damage, token }) {
      const value = Math.max(token.actor.system.attributes.hp.value - damage, 0);
      await this.update({ "system.attributes.hp.value": value });
      if (!value && this.hasPlayerOwner) await this.increaseCondition("dying");
    }
  };
}

/** Stamina runs below zero. */
function drawSteel() {
  CONFIG.Actor.documentClass = class extends Actor {
    async modifyTokenAttribute(_attribute, change) {
      const { value, max } = this.system.stamina;
      return this.update({ "system.stamina.value": Math.min(value + change, max) });
    }
  };
}

/** Damage counts up, through a method that answers before it has written. */
function demonLord() {
  CONFIG.Actor.documentClass = class extends Actor {
    increaseDamage(amount) {
      const value = this.system.characteristics.health.value + amount;
      setTimeout(() => this.update({ "system.characteristics.health.value": value }), 60);
    }
  };
}

/** The turn engine passes its methods more arguments than core does. */
function shadowrun() {
  CONFIG.Combat.documentClass = class extends CONFIG.Combat.documentClass {
    nextTurn(...args) {
      turnEvents.push(`nextTurn ${JSON.stringify(args)}`);
      return super.nextTurn();
    }
    _sortCombatants(a, b, backwards) {
      return super._sortCombatants(a, b) * (backwards ? -1 : 1);
    }
  };
}

export const SYSTEMS = { dnd5e, pf2e, "draw-steel": drawSteel, demonlord: demonLord, shadowrun5e: shadowrun };
