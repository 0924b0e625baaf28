// TokenSync keeps an encounter and a tabletop's tokens in step. The list goes to the bridge, and writes come
// back. Both pass through one queue, so a result that we wrote is never mistaken for an edit by hand.

import { serial } from "./serial.js";

/** @import { Position, View, Write } from "../ui/net/protocol.js" */
/** @import { BridgeSocket } from "../ui/net/socket.js" */

/**
 * @typedef {object} Token docs/protocol.md describes a token's fields.
 * @property {string} id
 * @property {string} name
 * @property {string} [sheet]
 * @property {string} [alias]
 * @property {string} [portrait]
 * @property {"pc" | "npc"} [side]
 * @property {string[]} [owners]
 * @property {boolean} [hidden]
 * @property {boolean} [defeated]
 * @property {boolean} [prone]
 * @property {Record<string, string>} [conditions]
 * @property {Record<string, number>} [values]
 * @property {string[]} [concealed]
 * @property {string[]} [cannot_show]
 * @property {Record<string, number>} [tally]
 * @property {Record<string, number>} [spent]
 * @property {boolean} [own_rules]
 * @property {boolean} [read_only]
 * @property {boolean} [in_sight]
 * @property {string} [combatant]
 * @property {number} [temp]
 * @property {Position} [position]
 * @property {number | null} [initiative]
 * @property {Record<string, string | number | boolean>} [stats]
 */

/**
 * @typedef {object} Tabletop
 * @property {() => Token[]} tokens It lists the encounter's tokens as they are now.
 * @property {() => boolean} [ready] It gives false while the list would be incomplete, as when a map is
 *   loading.
 * @property {(write: Write) => Promise<unknown>} [write] It applies a result.
 * @property {(field: Write["field"]) => boolean} [takes] It says whether results of that kind are wanted.
 * @property {(error: unknown) => void} failed It tells the GM that a list was refused or a write failed.
 */

export class TokenSync {
  #socket;
  #encounter;
  #tabletop;
  /** @type {readonly Write[]} */
  #writes = [];
  /** @type {Map<string, boolean>} Each write is tried once, and this says whether it failed. */
  #tried = new Map();
  /** @type {{write: Write, left: unknown}[]} These are applied, but not yet in a list that was acknowledged. */
  #written = [];
  #sent = "";
  #stopped = false;

  /**
   * Make a TokenSync when the lease is gained, and `stop` it when the lease is lost.
   * @param {BridgeSocket} socket
   * @param {string} encounter
   * @param {Tabletop} tabletop
   */
  constructor(socket, encounter, tabletop) {
    this.#socket = socket;
    this.#encounter = encounter;
    this.#tabletop = tabletop;
    /** A host calls `refresh` whenever a token may have changed. Only a list that differs is sent. */
    this.refresh = serial(
      () => this.#sync(),
      (error) => this.#stopped || tabletop.failed(error),
    );
  }

  /** A host passes each of the GM's views to `follow`. @param {View} view */
  follow(view) {
    this.#writes = view.writes ?? [];
    const wanted = new Set(this.#writes.map((write) => JSON.stringify(write)));
    this.#tried = new Map([...this.#tried].filter(([write]) => wanted.has(write)));
    return this.refresh();
  }

  stop() {
    this.#stopped = true;
  }

  get #idle() {
    return this.#stopped || this.#tabletop.ready?.() === false;
  }

  async #sync() {
    for (const write of this.#writes) await this.#apply(write).catch(this.#tabletop.failed);
    if (this.#idle) return;
    const tokens = this.#tabletop.tokens().map((token) => ({ ...token, refused: this.#refusedOn(token) }));
    const list = JSON.stringify(tokens);
    // A blow or a push may leave a token as it was, and the bridge still waits to hear of it.
    if (list === this.#sent && !this.#written.some(({ write }) => write.step)) return;
    const marked = tokens.map((token) => ({ ...token, ...this.#writtenOn(token) }));
    await this.#socket.ask({ type: "tokens", encounter: this.#encounter, tokens: marked });
    this.#sent = list;
    this.#written = [];
  }

  /** @param {Write} write */
  async #apply(write) {
    const key = JSON.stringify(write);
    if (this.#idle || !this.#tabletop.write || this.#tried.has(key)) return;
    if (this.#tabletop.takes?.(write.field) === false) return;
    const find = () => this.#tabletop.tokens().find(({ id }) => id === write.token);
    const before = find();
    if (!before || !same(heldBy(before, write), write.old)) return;
    if (write.temp !== undefined && before.temp !== write.temp) return;
    this.#tried.set(key, true);
    await this.#tabletop.write(write);
    const after = find();
    const left = after && heldBy(after, write);
    this.#written.push({ write, left });
    this.#tried.set(key, !write.step && !same(left, write.new));
  }

  /** @param {Token} token */
  #refusedOn({ id }) {
    const failed = this.#writes.filter(
      (write) => write.token === id && this.#tried.get(JSON.stringify(write)),
    );
    return [...new Set(failed.map(({ field }) => field))];
  }

  /** A field that has been changed again since we wrote it counts as edited by hand. @param {Token} token */
  #writtenOn(token) {
    const ours = this.#written
      .filter(({ write, left }) => write.token === token.id && same(heldBy(token, write), left))
      .map(({ write }) => write);
    const answered = ours.filter(({ step }) => step).map(({ field, step }) => [field, step]);
    return { written: [...new Set(ours.map(({ field }) => field))], answered: Object.fromEntries(answered) };
  }
}

/** Gives what a token holds of the field that a write is about. @param {Token} token @param {Write} write */
function heldBy(token, { field, name = "" }) {
  if (field === "health") return token.stats?.health;
  if (field === "conditions") return Object.keys(token.conditions ?? {});
  if (field === "values" || field === "spent") return token[field]?.[name];
  return token[field];
}

/** @param {any} held @param {any} value */
function same(held, value) {
  if (!(held instanceof Object && value instanceof Object)) return held === value;
  if (Array.isArray(value)) return held.length === value.length && value.every((id) => held.includes(id));
  const apart = Math.max(Math.abs(held.x - value.x), Math.abs(held.y - value.y));
  return (held.map ?? "") === (value.map ?? "") && apart < 0.02;
}
