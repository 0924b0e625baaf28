// These checks try what the module does with tokens and sheets.

import { conditionsOf, setConditions, statusOf } from "../sheets/conditions.js";
import { kindOf, readSheet, writeSheet } from "../sheets/sheets.js";
import { hear, need, soon } from "./check.js";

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

  async statuses({ tokens }) {
    const actor = need(tokens[0].actor, "Actor");
    const had = Object.keys(conditionsOf(actor));
    const added = ["stunned", "dazed"].filter((condition) => !had.includes(condition));
    await setConditions(actor, [...had, ...added]);
    const shown = added.every((condition) => condition in conditionsOf(actor));
    await setConditions(actor, had);
    return shown && !added.some((condition) => condition in conditionsOf(actor));
  },

  async sheets({ actors, rules: chosen }) {
    const rules = need(chosen, "Game");
    const mapped = actors.filter((actor) => "health" in readSheet(actor, rules).stats);
    for (const actor of need(mapped.length ? mapped : null, "Health")) {
      const { health } = readSheet(actor, rules).stats;
      await writeSheet(actor, rules, "health", health > 1 ? health - 1 : health + 1).catch(({ message }) => {
        throw new Error(`${kindOf(actor)}: ${message}`);
      });
    }
    return true;
  },
};

/** @type {Record<string, Check>} */
export const MAP_NOTES = {
  finiteCost: async ({ tokens }) => Number.isFinite((await nudge(tokens[1])).movement?.passed.cost),
  prone: () => Boolean(statusOf("prone")),
};
