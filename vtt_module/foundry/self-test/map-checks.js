// These checks try what the module does with tokens and sheets.

import { conditionsOf, setConditions, setValue, statusOf } from "../sheets/conditions.js";
import { askFor, restore } from "../sheets/own-rules.js";
import { hasOwnRules, kindOf, readSheet, writeSheet } from "../sheets/sheets.js";
import { rollMissing } from "../sync/initiative.js";
import { hear, need, soon } from "./check.js";
import { scratchFlags } from "./scratch.js";

/** @import { Check } from "./check.js" */

/** Moves a token, and gives what `moveToken` was told. @param {TokenDocument.Implementation} token */
async function nudge(token) {
  const calls = await hear("moveToken", async (heard) => {
    await token.update({ y: token._source.y + 100 }, { animate: false });
    await soon(() => heard.length);
  });
  return { movement: calls[0]?.[1], user: calls[0]?.[3] };
}

/** @type {Record<string, Check>} */
export const MAP_CHECKS = {
  async movement({ tokens }) {
    const { movement, user } = await nudge(tokens[0]);
    const lists = [movement?.chain, movement?.passed.waypoints, movement?.pending.waypoints];
    return user === game.user && lists.every(Array.isArray) && movement.passed.distance > 0;
  },

  async badges({ tokens }) {
    const token = need(tokens[0].object, "View");
    const calls = await hear("refreshToken", (heard) => {
      token.renderFlags.set({ refreshState: true });
      return soon(() => heard.length);
    });
    const badge = token.addChild(new PIXI.Text("1"));
    const held = badge.parent === token;
    badge.destroy();
    return calls.length > 0 && held;
  },

  async hud({ tokens }) {
    const { hud } = need(canvas.tokens, "View");
    // The published types lack `bind`.
    await Object(hud).bind(need(tokens[0].object, "View"));
    const found = await soon(() => document.querySelector("#token-hud .turnline-hud"));
    await hud.close();
    return found;
  },

  async displace({ tokens }) {
    const x = tokens[0]._source.x + 100;
    const calls = await hear("moveToken", async (heard) => {
      await tokens[0].move({ x, action: "displace" }, { method: "api" });
      await soon(() => heard.length);
    });
    return tokens[0]._source.x === x && calls[0]?.[1].method === "api";
  },

  walls({ tokens }) {
    const token = need(tokens[0].object, "View");
    const ahead = { x: token.center.x + 100, y: token.center.y };
    return token.checkCollision(ahead, { origin: token.center, type: "move", mode: "any" }) === false;
  },

  async statuses({ tokens, rules }) {
    const actor = need(tokens[0].actor, "Actor");
    const held = () => Object.keys(conditionsOf(actor, rules?.system).conditions);
    const had = held();
    const tried = rules?.system?.condition_items ? ["stunned"] : ["stunned", "dazed"];
    const added = tried.filter((condition) => !had.includes(condition));
    await setConditions(actor, [...had, ...added], rules?.system);
    const shown = added.every((condition) => held().includes(condition));
    await setConditions(actor, had, rules?.system);
    return shown && !added.some((condition) => held().includes(condition));
  },

  async values({ tokens, rules }) {
    const [actor, system] = [need(tokens[0].actor, "Actor"), rules?.system];
    const condition = need(
      Object.keys(system?.values ?? {})[0] ?? (system?.condition_items && "frightened"),
      "Values",
    );
    await setConditions(actor, [condition], system);
    await setValue(actor, condition, 2, system);
    return conditionsOf(actor, system).values[condition] === 2;
  },

  async sheets({ actors, rules: chosen }) {
    const rules = need(chosen, "Game");
    const mapped = actors.filter((actor) => "health" in readSheet(actor, rules).stats);
    need(mapped.length, "Health");
    for (const actor of mapped.filter((one) => !hasOwnRules(one, rules))) {
      const { health } = readSheet(actor, rules).stats;
      await writeSheet(actor, rules, "health", health > 1 ? health - 1 : health + 1).catch(({ message }) => {
        throw new Error(`${kindOf(actor)}: ${message}`);
      });
    }
    return true;
  },

  async entryPoint({ tokens, rules: chosen }) {
    const [actor, rules] = [need(tokens[0].actor, "Actor"), need(chosen, "Game")];
    need(hasOwnRules(actor, rules) && rules.system?.attribute, "OwnRules");
    const points = () => readSheet(actor, rules).stats.health + (readSheet(actor, rules).temp ?? 0);
    await restore(actor, rules, readSheet(actor, rules).stats.max_health);
    const [before, { health }] = [points(), readSheet(actor, rules).stats];
    await askFor(actor, tokens[0], rules, -1);
    const hurt = points() === before - 1;
    await restore(actor, rules, health);
    return hurt && points() === before;
  },

  async initiative({ combat, rules }) {
    need(rules?.takes_initiative && rules.system?.rolls_initiative, "Rolls");
    await combat.setFlag("turnline", "rolls", true);
    // The system's chat card for the roll is marked too, so that it is cleared up.
    const system = {
      rolls_initiative: { ...rules?.system?.rolls_initiative, messageOptions: { flags: scratchFlags() } },
    };
    const rows = combat.combatants.contents.slice(0, 1);
    need(await rollMissing(combat, rules && { ...rules, system }, rows), "Rolls");
    return rows[0].initiative !== null;
  },
};

/** @type {Record<string, Check>} */
export const MAP_NOTES = {
  finiteCost: async ({ tokens }) => Number.isFinite((await nudge(tokens[1])).movement?.passed.cost),
  prone: () => Boolean(statusOf("prone")),
};
