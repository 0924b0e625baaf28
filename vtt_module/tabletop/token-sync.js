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
  /**
   * @type {Set<string>} Attempted writes are remembered, so that one which the tabletop rejects is not tried
   *   for ever.
   */
  #tried = new Set();
  /** @type {Write[]} These writes are applied, but are not yet in a list that the bridge has acknowledged. */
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
    this.#tried = new Set([...this.#tried].filter((write) => wanted.has(write)));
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
    const tokens = this.#tabletop.tokens();
    const list = JSON.stringify(tokens);
    if (list === this.#sent) return;
    const marked = tokens.map((token) => ({ ...token, written: this.#writtenOn(token) }));
    await this.#socket.ask({ type: "tokens", encounter: this.#encounter, tokens: marked });
    this.#sent = list;
    this.#written = [];
  }

  /** @param {Write} write */
  async #apply(write) {
    if (this.#idle || !this.#tabletop.write || this.#tried.has(JSON.stringify(write))) return;
    if (this.#tabletop.takes?.(write.field) === false) return;
    const token = this.#tabletop.tokens().find(({ id }) => id === write.token);
    if (!token || !holds(token, write.field, write.old)) return;
    this.#tried.add(JSON.stringify(write));
    await this.#tabletop.write(write);
    this.#written.push(write);
  }

  /** A field that has been changed again since we wrote it counts as edited by hand. @param {Token} token */
  #writtenOn(token) {
    const ours = this.#written.filter(
      (write) => write.token === token.id && holds(token, write.field, write.new),
    );
    return [...new Set(ours.map((write) => write.field))];
  }
}

/** @param {Token} token @param {Write["field"]} field @param {Write["old"]} value */
function holds(token, field, value) {
  if (Array.isArray(value)) {
    const held = Object.keys(token.conditions ?? {});
    return held.length === value.length && value.every((condition) => held.includes(condition));
  }
  if (typeof value !== "object") return (field === "health" ? token.stats?.health : token[field]) === value;
  const { position } = token;
  if (!position || (position.map ?? "") !== (value.map ?? "")) return false;
  return Math.hypot(position.x - value.x, position.y - value.y) < 0.02;
}
