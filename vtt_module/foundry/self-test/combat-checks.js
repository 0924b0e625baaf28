// These checks play the module's own tracker code on the scratch combat, from views that they make up.

import { hasOurClass, isSteered, tokenIdOf } from "../sync/combats.js";
import { TrackerSync } from "../sync/tracker-sync.js";
import { hear, need, soon } from "./check.js";

/** @import { View } from "../../ui/net/protocol.js" */
/** @import { Check } from "./check.js" */
/** @typedef {Combatant.Implementation} Row */

const SILENT = { turnEvents: false, turnline: {} };

/** Gives an order that no sort by id would. @param {Combat.Stored} combat */
function shuffled(combat) {
  const [first, second, third] = combat.combatants.contents.sort((a, b) => (`${a.id}` > `${b.id}` ? 1 : -1));
  return [second, first, third];
}

/** Shows the Combat a view in which it is the turn of the first of these rows. @param {Combat.Stored} combat @param {Row[]} rows @param {number} step */
async function show(combat, rows, step) {
  need(isSteered(combat), "Steering");
  // Beginning it here keeps the game system's start of combat out of the test.
  if (!combat.started) await combat.update({ round: 1, turn: 0 }, SILENT);
  const view = {
    ...{ status: "running", round: 1, seconds: 0, step, offers: [], prompts: [] },
    combatants: rows.map((row) => ({ id: row.id, token: tokenIdOf(row) })),
    lanes: [{ cards: rows.map(({ id }) => ({ combatant: id, state: "waiting" })) }],
    turns: [{ actor: rows[0].id, key: rows[0].id }],
  };
  const sync = new TrackerSync(combat);
  sync.follow(/** @type {View} */ (/** @type {unknown} */ (view)));
  await sync.refresh();
}

/** Takes the place of the game system's turn handlers, and lists their calls. @param {Combat.Stored} combat */
function recordEvents(combat) {
  /** @type {string[]} */
  const events = [];
  const record = (/** @type {string} */ kind) => async (/** @type {Row} */ row) =>
    void events.push(`${kind} ${row.id}`);
  const ignore = async () => {};
  Object.assign(combat, { _onEndTurn: record("end"), _onStartTurn: record("start") });
  Object.assign(combat, { _onEndRound: ignore, _onStartRound: ignore });
  return events;
}

/** @type {Record<string, Check>} */
export const COMBAT_CHECKS = {
  combatClass: ({ combat }) =>
    need(!game.settings.get("turnline", "trackOnly"), "Steering") && hasOurClass(combat),

  async order({ combat }) {
    recordEvents(combat);
    const rows = shuffled(combat);
    await show(combat, rows, 1);
    return rows.every((row, index) => combat.turns[index] === row) && combat.combatant === rows[0];
  },

  async turnEvents({ combat }) {
    need(game.user.isActiveGM, "ActiveGm");
    const [first, second, third] = shuffled(combat);
    const events = recordEvents(combat);
    await show(combat, [third, second, first], 2);
    return events.join() === `end ${first.id},start ${third.id}`;
  },

  async marker({ combat }) {
    need(canvas.ready && game.combat === combat, "View");
    const rows = shuffled(combat);
    await show(combat, rows, 1);
    const marked = (/** @type {Row} */ { token }) =>
      foundry.utils.getProperty(token?.object ?? {}, "turnMarker");
    return soon(() => rows.every((row) => Boolean(marked(row)) === (row === rows[0])));
  },

  async silence({ combat }) {
    need(combat.started, "Steering");
    const calls = await hear("combatTurnChange", async () => {
      await combat.update({ turn: ((combat.turn ?? 0) + 1) % combat.turns.length }, SILENT);
      // Turn events are not awaited, and one more round trip gives them time.
      await combat.setFlag("turnline", "told", 1);
    });
    return calls.length === 0;
  },

  async veto({ combat }) {
    await hear("preUpdateCombat", () => combat.setFlag("turnline", "told", 2), false);
    return combat.getFlag("turnline", "told") !== 2;
  },

  async options({ combat }) {
    const calls = await hear("updateCombat", () =>
      combat.update({ flags: { turnline: { told: 3 } } }, SILENT),
    );
    return calls.some(([, , options]) => "turnline" in options);
  },

  async keptId({ combat }) {
    const _id = foundry.utils.randomID();
    await combat.createEmbeddedDocuments("Combatant", [{ _id }], { keepId: true });
    const kept = combat.combatants.get(_id);
    await kept?.delete();
    return Boolean(kept);
  },

  gmFlags({ combat }) {
    const player = need(
      game.users.find((user) => !user.isGM),
      "Player",
    );
    return !combat.canUserModify(player, "update", { flags: { turnline: { told: 4 } } });
  },
};

/** @type {Record<string, Check>} The module works either way, and the report says which it is. */
export const COMBAT_NOTES = {
  async silentPointer({ combat }) {
    const current = need(isSteered(combat) ? combat.combatant : null, "Steering");
    const rank = combat.turn ? -1 : combat.turns.length;
    const calls = await hear("updateCombat", () => current.update({ flags: { turnline: { rank } } }, SILENT));
    return calls.length === 0;
  },

  async leavesWithToken({ combat, tokens }) {
    await tokens[2].delete();
    await combat.setFlag("turnline", "told", 5);
    await combat.setFlag("turnline", "told", 6);
    return combat.combatants.size < tokens.length;
  },
};
