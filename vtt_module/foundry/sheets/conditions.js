// This module turns an actor's statuses into the track's conditions, and back. Prone and defeat go apart.

/** Core and some systems have other ids for these conditions. Every other status goes by its own id. */
const CONDITION_OF = new Map(
  Object.entries({
    bless: "blessed",
    blind: "blinded",
    curse: "cursed",
    deaf: "deafened",
    disease: "diseased",
    exhaustion: "exhausted",
    fear: "frightened",
    grabbed: "grappled",
    paralysis: "paralyzed",
    poison: "poisoned",
    regen: "regenerating",
    restrain: "restrained",
    silence: "silenced",
    sleep: "asleep",
    sleeping: "asleep",
    stun: "stunned",
  }),
);

/** In v14 this value shows an effect's icon although it has no duration. v13 ignores the field. */
const ALWAYS_SHOWN = { showIcon: 2 };

/** @param {string} status */
const conditionOf = (status) => CONDITION_OF.get(status) ?? status;

/** A system may have dropped a status that core defines. @param {string} id */
export const statusOf = (id) => CONFIG.statusEffects.find((effect) => effect.id === id);

/** @param {string} status */
function nameOf(status) {
  const name = statusOf(status)?.name;
  return name ? game.i18n.localize(name) : status.charAt(0).toUpperCase() + status.slice(1);
}

/** @param {Actor.Implementation} actor */
const statusesOf = (actor) =>
  [...actor.statuses].filter((id) => id !== "prone" && id !== CONFIG.specialStatusEffects.DEFEATED).sort();

/** Gives the name of each condition that an actor has, by its id. @param {Actor.Implementation} actor */
export const conditionsOf = (actor) =>
  Object.fromEntries(statusesOf(actor).map((status) => [conditionOf(status), nameOf(status)]));

/**
 * A condition that the system has no status for gets an effect with a plain icon.
 * @param {Actor.Implementation} actor @param {string[]} wanted
 */
export async function setConditions(actor, wanted) {
  const had = conditionsOf(actor);
  for (const status of statusesOf(actor).filter((each) => !wanted.includes(conditionOf(each)))) {
    if (statusOf(status)) await actor.toggleStatusEffect(status, { active: false });
    else await actor.effects.find((each) => each.getFlag("turnline", "condition") === status)?.delete();
  }
  for (const condition of wanted.filter((each) => !(each in had))) {
    const status = CONFIG.statusEffects.find(({ id }) => conditionOf(id) === condition);
    if (status) await actor.toggleStatusEffect(status.id, { active: true });
    else {
      const look = { name: nameOf(condition), img: "icons/svg/aura.svg", ...ALWAYS_SHOWN };
      const effect = { ...look, statuses: [condition], flags: { turnline: { condition } } };
      await actor.createEmbeddedDocuments("ActiveEffect", [effect]);
    }
  }
}
