// Stats are saved as each one is typed: when the focus leaves it, on Enter, and when the page is left.
// Saving on every key would let play go on with the 1 of a 12.

import { read } from "./inputs.js";

/** @import { Field } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */
/** @typedef {Record<string, Record<string, any>>} Edits Typed values are kept by combatant and stat. */
/** @typedef {{id: string, stat: string, value: any, state: "typed" | "sent" | "refused" | "saved"}} Cell */

export class TypedStats {
  /** @type {Map<string, Cell>} */
  #cells = new Map();
  /** @type {{id: string, stat: string}[]} The grid of missing stats last showed these. */
  asked = [];
  #saving = Promise.resolve(true);
  #state;

  /** @param {PanelState} state @param {string} phase */
  constructor(state, phase) {
    this.#state = state;
    this.phase = phase;
  }

  /** These are the cells of those who are still in the encounter. */
  get cells() {
    return [...this.#cells.values()].filter(({ id }) => this.#state.combatant(id));
  }

  get unsaved() {
    return this.cells.some(({ state }) => state !== "saved");
  }

  /** @param {string} id @param {string} stat */
  value(id, stat) {
    const cell = this.#cells.get(`${id} ${stat}`);
    return cell && cell.state !== "saved" ? cell.value : (this.#state.combatant(id)?.stats?.[stat] ?? "");
  }

  /** @param {string} id @param {string} stat */
  isRefused(id, stat) {
    return this.#cells.get(`${id} ${stat}`)?.state === "refused";
  }

  /** @param {string} id @param {string} stat @param {any} value */
  type(id, stat, value) {
    this.#cells.set(`${id} ${stat}`, { id, stat, value, state: "typed" });
    this.#state.redraw();
  }

  /** Sends what is new, and says whether all was accepted. With `again`, what was refused is sent too. */
  save(again = false) {
    const due = this.cells.filter(({ state }) => state === "typed" || (again && state === "refused"));
    const [earlier, sent] = [this.#saving, due.length ? this.#send(due) : true];
    const settled = Promise.all([earlier, sent]).then(
      () => !this.cells.some(({ state }) => state === "refused"),
    );
    this.#saving = settled;
    return settled;
  }

  /** @param {Cell[]} cells */
  async #send(cells) {
    const state = this.#state;
    /** @type {Edits} */
    const edits = {};
    for (const cell of cells) {
      edits[cell.id] = { ...edits[cell.id], [cell.stat]: cell.value };
      cell.state = "sent";
    }
    const offer = state.offer("set_stats");
    const args = { stats: statChanges(state.view.stats ?? [], edits) };
    // The new view has to be here first, or a cell would flash its old value.
    const accepted = offer && (await state.send({ offer, args })) && (await state.catchUp());
    for (const cell of cells) cell.state = accepted ? "saved" : "refused";
    state.redraw();
  }
}

/**
 * Builds the `stats` of a set_stats command. An emptied cell clears its stat.
 * @param {readonly Field[]} stats
 */
export function statChanges(stats, /** @type {Edits} */ edits) {
  /** @type {Record<string, Record<string, unknown>>} */
  const changes = {};
  for (const [id, typed] of Object.entries(edits)) {
    const given = stats.filter(({ name }) => name in typed);
    changes[id] = Object.fromEntries(given.map((stat) => [stat.name, read(stat, typed[stat.name]) ?? null]));
  }
  return changes;
}
