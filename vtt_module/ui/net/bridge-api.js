// This is the one client of the bridge's HTTP routes, and no other module spells out a path.
// docs/protocol.md describes the routes. Every call rejects with a Failure.

import { t } from "../core/words.js";
import { authorization, request } from "./http.js";

/** @import { Link } from "./http.js" */
/** @import { Preview, PreviewRequest } from "./previews.js" */
/** @import { Choice, Command, Field, LineView, Offer, View } from "./protocol.js" */
/** @import { Chosen } from "../prep/namesakes.js" */
/** @import { ViewerId } from "../core/viewers.js" */

/**
 * @typedef {(method: string, path: string, body?: unknown) => Promise<any>} Request
 * @typedef {{user: string, role: string, table: string, title: string, game: string, owner: boolean,
 *   address: string, network: boolean}} Me
 * @typedef {{table: string, title: string, game: string}} Group
 * @typedef {{id: string, title: string, summary: string, group: string,
 *   systems: Record<string, Record<string, string>>, system_rules: Record<string, object>,
 *   takes_initiative: boolean, stats: Field[],
 *   labels: Record<string, string>, fleeting_stats: string[], orders: Choice[], gear_forms: Offer[], presets: Preset[],
 *   suggested_preset: string}} Game
 * @typedef {{id: string, name: string, ruleset: string, game: string, status: string, source: string,
 *   archived: boolean, combatants: number, updated: number, shown: boolean, rehearsal: boolean,
 *   imported: boolean}} EncounterSummary
 * @typedef {{name: string, side?: string, stats?: Record<string, unknown>, [field: string]: any}} RosterEntry
 * @typedef {{name?: string, ruleset: string, combatants: RosterEntry[], table?: string, source?: string,
 *   preset?: string, options?: Record<string, unknown>, party?: boolean, namesakes?: Chosen}} EncounterDocument
 * @typedef {{id: string, title: string, summary: string, options: Record<string, unknown>}} Preset
 * @typedef {{name: string, health?: number | null, alias?: string, hidden?: boolean, owners?: string[],
 *   portrait?: string, notes?: string, dice?: string, orders?: Record<string, string>,
 *   stats?: Record<string, unknown>, counters?: Record<string, number>, spent?: Record<string, number>,
 *   on_sheet?: string[]} & Partial<Record<"gear" | "conditions" | "pools", Labelled>>} Creature
 * @typedef {Creature & {id: string, fight?: string, benched?: boolean}} Character
 * @typedef {Record<string, {label: string, detail?: string, max?: number}>} Labelled
 * @typedef {{lines: LineView[], before: number | null}} JournalPage
 * @typedef {{id: string, table: string, user: string, role: string, created: number, connected: boolean}} Key
 * @typedef {{name: string, kind: string, time: number}} Backup
 * @typedef {{table: string, title: string, lost: string[], set_back: string[], regained: string[]}} GroupChange
 * @typedef {{groups: GroupChange[], damaged: boolean}} RestorePlan
 * @typedef {{version: string, instance: string, port: number, home_network: boolean,
 *   home_address: string | null, public_address: string | null, weak_key: boolean, problems: string[],
 *   foundry: {state: string, folder: string | null}, backup_folder: string, backups: Backup[]}} Hosting
 * @typedef {{id: string, key: string, link: string, qr: string}} NewKey
 */

/** Builds a path under /api, leaving out query values that are null or undefined. */
function pathTo(/** @type {(string | number)[]} */ parts, /** @type {Record<string, unknown>} */ query = {}) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return `/api/${parts.map(encodeURIComponent).join("/")}${search && `?${search}`}`;
}

/** A browser takes "." and ".." in an address for folders, however they are escaped. @param {string} name */
function checkPathName(name) {
  if (/^\.{0,2}$/.test(name)) throw { code: "invalid", message: t("Library.NeedsName") };
}

/** Makes a client that calls the link's bridge directly. @param {Link} link */
export const apiFor = (link) => new BridgeApi((method, path, body) => request(link, method, path, body));

export class BridgeApi {
  #request;

  /** @param {Request} request It carries a call to the bridge, directly or through a relay. */
  constructor(request) {
    this.#request = request;
    this.owner = ownerRoutes(request);
  }

  /** @returns {Promise<Me>} */
  me() {
    return this.#request("GET", pathTo(["me"]));
  }

  /** @returns {Promise<Group[]>} */
  async groups() {
    return (await this.#request("GET", pathTo(["tables"]))).groups;
  }

  /** @param {{name: string, game?: string}} group @returns {Promise<string>} It gives the new table. */
  async createGroup(group) {
    checkPathName(group.name.trim());
    return (await this.#request("POST", pathTo(["tables"]), group)).table;
  }

  /** @param {string} table @param {{name?: string, game?: string}} changes */
  async updateGroup(table, changes) {
    await this.#request("PATCH", pathTo(["tables", table]), changes);
  }

  /** @param {string} table */
  async deleteGroup(table) {
    await this.#request("DELETE", pathTo(["tables", table]));
  }

  /** @returns {Promise<{games: Game[], problems: string[]}>} */
  games() {
    return this.#request("GET", pathTo(["games"]));
  }

  /** @returns {Promise<EncounterDocument[]>} */
  async samples() {
    return (await this.#request("GET", pathTo(["samples"]))).samples;
  }

  /** @returns {Promise<EncounterSummary[]>} The newest comes first. */
  async encounters() {
    return (await this.#request("GET", pathTo(["encounters"]))).encounters;
  }

  /** @param {EncounterDocument} document @returns {Promise<{id: string}>} */
  createEncounter(document) {
    return this.#request("POST", pathTo(["encounters"]), document);
  }

  /** @param {Blob} exported @returns {Promise<{id: string}>} */
  importEncounter(exported) {
    return this.#request("POST", pathTo(["imports"]), exported);
  }

  /**
   * Gives the routes of one encounter. A GM may name a viewer to call them as.
   * @param {string} id @param {ViewerId} [as]
   */
  encounter(id, as) {
    return new EncounterApi(this.#request, id, as);
  }

  /** @param {PreviewRequest} asked @returns {Promise<Preview>} */
  preview(asked) {
    return this.#request("POST", pathTo(["previews"]), asked);
  }

  cancelPreviews() {
    return this.#request("DELETE", pathTo(["previews"]));
  }

  /** @param {"template" | "options"} kind @returns {Promise<Record<string, {combatants: RosterEntry[]}>>} */
  async library(kind) {
    return (await this.#request("GET", pathTo(["library", kind]))).entries;
  }

  /** @param {"template" | "options"} kind @param {string} name @param {object} entry */
  async saveToLibrary(kind, name, entry) {
    checkPathName(name);
    await this.#request("PUT", pathTo(["library", kind, name]), entry);
  }

  /** @param {string} name @param {{name?: string, member: number}} changes */
  async updateTemplate(name, changes) {
    if (changes.name) checkPathName(changes.name);
    await this.#request("PATCH", pathTo(["library", "template", name]), changes);
  }

  /** @param {string} name */
  async deleteTemplate(name) {
    await this.#request("DELETE", pathTo(["library", "template", name]));
  }

  /** @returns {Promise<Character[]>} */
  async characters() {
    return (await this.#request("GET", pathTo(["characters"]))).characters;
  }

  /** @param {{name: string, game: string}} character */
  async createCharacter(character) {
    await this.#request("POST", pathTo(["characters"]), character);
  }

  /** @param {string} id @param {object} changes */
  async updateCharacter(id, changes) {
    await this.#request("PATCH", pathTo(["characters", id]), changes);
  }

  /** @param {string} id */
  async deleteCharacter(id) {
    await this.#request("DELETE", pathTo(["characters", id]));
  }

  /** @param {string[]} [characters] Without them, all who are not benched rest. */
  async rest(characters) {
    await this.#request("POST", pathTo(["rest"]), { characters });
  }

  /** Lets a user play the PCs of that name whom nobody plays. @param {string} name @param {string} user */
  async giveToPlayer(name, user) {
    await this.#request("POST", pathTo(["owners"]), { name, user });
  }

  /** @param {Blob} image @returns {Promise<string>} */
  async uploadPortrait(image) {
    return (await this.#request("POST", pathTo(["portraits"]), image)).address;
  }

  /** @returns {Promise<Key[]>} */
  async keys() {
    return (await this.#request("GET", pathTo(["keys"]))).keys;
  }

  /** @param {Pick<Key, "table" | "user" | "role">} holder @returns {Promise<NewKey>} */
  createKey(holder) {
    return this.#request("POST", pathTo(["keys"]), holder);
  }

  /** @param {string} id @returns {Promise<NewKey>} */
  rotateKey(id) {
    return this.#request("POST", pathTo(["keys", id, "rotate"]));
  }

  /** @param {string} key @returns {Promise<Pick<NewKey, "link" | "qr">>} */
  linkFor(key) {
    return this.#request("POST", pathTo(["links"]), { key });
  }

  /** @param {string} id */
  async revokeKey(id) {
    await this.#request("DELETE", pathTo(["keys", id]));
  }
}

/** These routes are for the owner's key alone. @param {Request} request */
const ownerRoutes = (request) => ({
  /** @returns {Promise<Hosting>} */
  status: () => request("GET", pathTo(["owner"])),
  setNetwork: (/** @type {boolean} */ open) => request("PUT", pathTo(["owner", "network"]), { open }),
  setAddress: (/** @type {string | null} */ address) =>
    request("PUT", pathTo(["owner", "address"]), { address }),
  installModule: (/** @type {string} */ folder) => request("POST", pathTo(["owner", "foundry"]), { folder }),
  makeBackup: () => request("POST", pathTo(["owner", "backups"])),
  /** @param {string} name @returns {Promise<RestorePlan>} */
  planRestore: (name) => request("GET", pathTo(["owner", "backups", name])),
  /** @param {string} name @param {string} [table] Without one, every group goes back. */
  restoreBackup: (name, table) => request("POST", pathTo(["owner", "backups", name, "restore"]), { table }),
  stop: () => request("POST", pathTo(["owner", "stop"])),
});

/** Gives what a probe of an address calls. Neither needs a key. @param {string} address */
export const probeAddresses = (address) => ({
  page: address + pathTo(["instance"]),
  socket: `${address.replace(/^http/, "ws")}/ws`,
});

class EncounterApi {
  #request;
  #path;

  /** @param {Request} request @param {string} id @param {ViewerId} [as] */
  constructor(request, id, as) {
    this.#request = request;
    this.#path = (/** @type {(string | number)[]} */ parts = [], query = {}) =>
      pathTo(["encounters", id, ...parts], { ...query, as });
  }

  /** @returns {Promise<View>} */
  view() {
    return this.#request("GET", this.#path());
  }

  /** @param {number} rev @returns {Promise<View>} */
  viewAt(rev) {
    return this.#request("GET", this.#path(["history", rev]));
  }

  /** @param {number | null} [before] Without it, the latest page comes. @returns {Promise<JournalPage>} */
  journal(before) {
    return this.#request("GET", this.#path(["journal"], { before }));
  }

  /** @param {Command} command @returns {Promise<View>} */
  command(command) {
    return this.#request("POST", this.#path(["commands"]), command);
  }

  /** @param {Command} command @returns {Promise<View>} */
  forecast(command) {
    return this.#request("POST", this.#path(["forecast"]), command);
  }

  /** @returns {Promise<EncounterDocument>} */
  document() {
    return this.#request("GET", this.#path(["document"]));
  }

  /** @param {string} format @returns {Promise<unknown>} */
  recap(format) {
    return this.#request("GET", this.#path(["recap"], { format }));
  }

  /** @returns {Promise<unknown>} */
  export() {
    return this.#request("GET", this.#path(["export"]));
  }

  /** @param {{name?: string, source?: string, archived?: boolean}} changes */
  async update(changes) {
    await this.#request("PATCH", this.#path(), changes);
  }

  /** @param {{rehearsal?: boolean}} [choices] @returns {Promise<string>} */
  async duplicate(choices) {
    return (await this.#request("POST", this.#path(["duplicate"]), choices)).id;
  }

  /** @param {{name: string, rest: boolean, namesakes?: Chosen}} choices @returns {Promise<string>} */
  async next(choices) {
    return (await this.#request("POST", this.#path(["next"]), choices)).id;
  }

  async show() {
    await this.#request("POST", this.#path(["show"]));
  }

  async delete() {
    await this.#request("DELETE", this.#path());
  }
}

/**
 * A relay forwards only the routes that a panel needs, which keeps keys out of reach.
 * @param {string} pathname
 */
export const isRelayable = (pathname) =>
  /^\/api\/(games|me|encounters|library)(\/[\w%~-][\w.%~-]*)*$/.test(pathname);

// The two calls below serve a diagnosis, so they let the browser's own errors through.

/**
 * @param {Link} link
 * @param {AbortSignal} signal
 * @returns {Promise<{protocol?: number, version?: string}>}
 */
export async function health({ address }, signal) {
  const answer = await fetch(address + pathTo(["health"]), { signal });
  return answer.json().catch(() => ({}));
}

/** @param {Link} link @param {AbortSignal} signal */
export async function acceptsKey(link, signal) {
  const answer = await fetch(link.address + pathTo(["me"]), { headers: authorization(link), signal });
  return answer.status !== 401;
}
