// In this part of the set-up window a GM picks the game, who runs new combats, and the sheets' fields.

import { h } from "../../ui/core/dom.js";
import { submitting } from "../../ui/core/page.js";
import { ADOPTION } from "../settings.js";
import { usablePaths } from "../sheets/sheet-guess.js";
import { kindOf, pathsOf, playable, sheetOf, statsOf } from "../sheets/sheets.js";
import { say } from "./notices.js";

/** @import { MappedGame } from "../sheets/games.js" */
/** @typedef {{value: string, text: string, group?: string}} Option */

export class GameForm {
  #redraw;
  #ruleset = game.settings.get("turnline", "game");
  /** This stays empty until the GM picks one here. */
  #adoption = "";
  #actor = "";
  /** Picks are kept by game, kind of actor and stat. Only what the GM picks is saved, and never a guess. */
  #picked = structuredClone(game.settings.get("turnline", "fields"));

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /** @param {MappedGame[]} games @param {(save: () => Promise<string>) => unknown} submit */
  draw(games, submit) {
    const rules =
      games.find(({ id }) => id === this.#ruleset) ??
      games.find(({ systems }) => game.system.id in systems) ??
      games[0];
    const titles = games.map(({ id, title, group }) => ({ value: id, text: title, group }));
    const adoptions = Object.entries(ADOPTION).map(([value, key]) => ({
      value,
      text: game.i18n.localize(key),
    }));
    const adoption = this.#adoption || game.settings.get("turnline", "adoption");
    return h(
      "form",
      { key: "game", onsubmit: submitting(() => submit(() => this.#save(rules.id))) },
      h("h2", null, say("Setup.Sheets")),
      this.#select(say("Setup.Game"), titles, rules.id, (id) => {
        this.#ruleset = id;
      }),
      this.#select(say("Settings.adoption.Name"), adoptions, adoption, (picked) => {
        this.#adoption = picked;
      }),
      this.#fields(rules),
      h("button.turnline-save", { type: "submit" }, say("Setup.Save")),
    );
  }

  /** @param {MappedGame} rules */
  #fields(rules) {
    const actors = playable();
    const actor = game.actors.get(this.#actor) ?? actors.find((each) => each.hasPlayerOwner) ?? actors[0];
    if (!actor) return null;
    const [kind, sheet] = [kindOf(actor), sheetOf(actor)];
    const paths = pathsOf(actor, rules, this.#picked[rules.id]);
    const names = actors.map((each) => ({ value: each.id, text: each.name, group: kindName(each) }));
    const option = (/** @type {string} */ path) => ({
      value: path,
      text: path ? `${path.replace("system.", "")} (${sheet.shown.get(path) ?? "–"})` : say("Setup.NoField"),
    });
    return [
      this.#select(say("Setup.Actor"), names, actor.id, (id) => {
        this.#actor = id;
      }),
      h("p.turnline-hint", null, say("Setup.SheetsHint", { kind: kindName(actor) })),
      statsOf(rules).map((stat) => {
        const options = [...new Set(["", paths[stat.name], ...usablePaths(sheet, stat)])].map(option);
        return this.#select(stat.label, options, paths[stat.name], (path) => {
          // A sheet counts health down or damage up, and not both.
          const cleared = path && ["health", "damage"].includes(stat.name) && { health: "", damage: "" };
          this.#picked[rules.id] ??= {};
          this.#picked[rules.id][kind] = { ...this.#picked[rules.id][kind], ...cleared, [stat.name]: path };
        });
      }),
    ];
  }

  /** @param {string} ruleset */
  async #save(ruleset) {
    await game.settings.set("turnline", "fields", this.#picked);
    if (this.#adoption) await game.settings.set("turnline", "adoption", this.#adoption);
    await game.settings.set("turnline", "game", ruleset);
    return ruleset;
  }

  /** @param {string} label @param {Option[]} options @param {string} value @param {(value: string) => void} pick */
  #select(label, options, value, pick) {
    const onchange = (/** @type {Event} */ event) => {
      pick(/** @type {HTMLSelectElement} */ (event.currentTarget).value);
      this.#redraw();
    };
    const groups = [...Map.groupBy(options, ({ group }) => group)].map(([group, members]) => {
      const drawn = members.map(({ value, text }) => h("option", { key: value, value }, text));
      return group ? h("optgroup", { key: group, label: group }, drawn) : drawn;
    });
    const select = h("select", { "aria-label": label, value, onchange }, groups);
    return h("label", { key: label }, h("span", null, label), select);
  }
}

/** @param {Actor.Implementation} actor */
function kindName(actor) {
  const [type, template] = kindOf(actor).split("/");
  return game.actors.get(template)?.name ?? type;
}
