// A system with rules of its own is asked for damage and healing through its own entry point, as the token HUD
// asks. What that changed is recorded, so that an undo can put exactly that back.

import { say } from "../ui/notices.js";
import { at, pathsOf, readSheet, writeSheet } from "./sheets.js";

/** @import { MappedGame } from "./games.js" */
/** @typedef {Actor.Implementation} Owner */
/** @typedef {Record<string, unknown>} Fields Stored values are kept by their paths. */

/** Some systems answer at once, and change the sheet a little later. */
const LATE_MS = 1_500;
const POLL_MS = 25;
const MOST_RECORDS = 50;

/** @type {Map<string, {before: Fields, after: Fields}[]>} Each actor's records are kept, the latest last. */
const records = new Map();

/** @param {Owner} actor @param {MappedGame} rules @returns {Fields} */
function fieldsOf(actor, rules) {
  const { health, damage, temp } = pathsOf(actor, rules);
  const paths = [health || damage, temp, ...(rules.system?.restores ?? [])];
  const stored = paths.map((path) => [path, at(actor._source, path)]);
  return Object.fromEntries(stored.filter(([, value]) => value !== undefined));
}

/** @param {Fields} one @param {Fields} other */
const agree = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** @param {string} key @param {Owner} actor */
const failure = (key, actor) => ({
  code: "refused",
  message: say(key, { name: actor.token?.name ?? actor.name }),
});

/**
 * @param {Owner} actor @param {TokenDocument.Implementation | null} token @param {MappedGame} rules
 * @param {number} change It is negative for damage.
 */
export async function askFor(actor, token, rules, change) {
  if (!rules.system?.attribute) throw failure("Sheets.ReadOnly", actor);
  const before = fieldsOf(actor, rules);
  const { health, max_health: most = Infinity } = readSheet(actor, rules).stats;
  const room = Math.max(most - health, 0);
  const amount = rules.system.trims_healing ? Math.min(change, room) : change;
  if (amount) await call(actor, token, rules, amount);
  const isDue = change < 0 ? health > 0 : room > 0;
  const waits = () => agree(before, fieldsOf(actor, rules));
  for (let waited = 0; amount && waits() && waited < LATE_MS; waited += POLL_MS) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  if (isDue && waits()) throw failure("Sheets.Ignored", actor);
  const earlier = records.get(actor.uuid ?? "") ?? [];
  records.set(actor.uuid ?? "", [...earlier, { before, after: fieldsOf(actor, rules) }].slice(-MOST_RECORDS));
}

/** @param {Owner} actor @param {TokenDocument.Implementation | null} token @param {MappedGame} rules @param {number} change */
async function call(actor, token, rules, change) {
  const { attribute = "", damage, temp_first } = rules.system ?? {};
  if (change < 0 && damage) {
    /** @type {(arg: unknown) => unknown} */
    const fill = (arg) => {
      if (arg instanceof Object)
        return Object.fromEntries(Object.entries(arg).map(([key, one]) => [key, fill(one)]));
      return arg === "$amount" ? -change : arg === "$token" ? token : arg;
    };
    return Object(actor)[damage.method](...(damage.args ?? []).map(fill));
  }
  const soaked = change < 0 && temp_first ? Math.min(readSheet(actor, rules).temp ?? 0, -change) : 0;
  if (soaked && temp_first) await actor.modifyTokenAttribute(temp_first, -soaked, true, true);
  const rest = (change + soaked) * (pathsOf(actor, rules).health ? 1 : -1);
  if (rest) await actor.modifyTokenAttribute(attribute, rest, true, true);
}

/**
 * Sets health outright, as an undo does. All that a recorded change touched goes back with it, if none of
 * that has changed since.
 * @param {Owner} actor @param {MappedGame} rules @param {number} health
 */
export async function restore(actor, rules, health) {
  if (!rules.system?.attribute) throw failure("Sheets.ReadOnly", actor);
  const [now, paths] = [fieldsOf(actor, rules), pathsOf(actor, rules)];
  const wanted = paths.health ? health : readSheet(actor, rules).stats.max_health - health;
  const ways = (records.get(actor.uuid ?? "") ?? []).flatMap(({ before, after }) => [
    { from: before, to: after },
    { from: after, to: before },
  ]);
  const way = ways.findLast(
    ({ from, to }) => agree(from, now) && to[paths.health || paths.damage] === wanted,
  );
  if (way) await actor.update(way.to, { ...rules.system.restore_options });
  else await writeSheet(actor, rules, "health", health);
}
