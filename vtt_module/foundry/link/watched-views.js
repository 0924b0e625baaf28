// A paired GM's tab asks the bridge for views of every encounter that has a Combat. The leader also asks for
// the shared screen's views, for chat, and for each player's, which it relays.

import { serial } from "../../tabletop/serial.js";
import { GM, SCREEN } from "../../ui/core/viewers.js";
import { language } from "../../ui/core/words.js";
import { encounterOf, linkedEncounters, onDocuments } from "../sync/combats.js";
import { report, say, warn } from "../ui/notices.js";

/** @import { BridgeApi } from "../../ui/net/bridge-api.js" */
/** @import { View } from "../../ui/net/protocol.js" */
/** @import { BridgeSocket } from "../../ui/net/socket.js" */
/** @import { ViewerId } from "../../ui/core/viewers.js" */
/** @typedef {(encounter: string, viewer: ViewerId, view: View | null) => void} Listener */

/** The bridge watches at most so many encounters for one socket. */
const MOST_WATCHED = 32;

export class WatchedViews {
  /**
   * @type {Map<string, Map<ViewerId, View | null>>} The latest views are kept by encounter, then by viewer.
   */
  latest = new Map();
  /** @type {Map<string, string>} These are the players who read another language than this tab does. */
  languages = new Map();
  #socket;
  #api;
  #forEveryone = false;
  #requested = "";
  #warned = false;
  #update = serial(() => this.#request(), report);
  /** @type {Set<Listener>} */
  #listeners = new Set();
  #stops;

  /** @param {BridgeSocket} socket @param {BridgeApi} api */
  constructor(socket, api) {
    this.#socket = socket;
    this.#api = api;
    const hook = Hooks.on("renderCombatTracker", () => void this.#update());
    this.#stops = [
      () => Hooks.off("renderCombatTracker", hook),
      socket.on("watched", ({ encounter, user, view }) => this.#receive(encounter, user, view)),
      onDocuments(this.#update),
    ];
  }

  /** Returns a function that removes the listener. @param {Listener} listener */
  onView(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Forgets all views and asks again, for every viewer or for the GM alone. @param {boolean} forEveryone */
  restart(forEveryone) {
    this.#forEveryone = forEveryone;
    this.latest.clear();
    this.#requested = "";
    this.#update();
  }

  /** @param {string} user @param {string} lang */
  setLanguage(user, lang) {
    if (lang === (this.languages.get(user) ?? language())) return;
    this.languages.set(user, lang);
    for (const views of this.latest.values()) views.delete(user);
    this.#requested = "";
    this.#update();
  }

  stop() {
    for (const stop of this.#stops) stop();
  }

  async #request() {
    if (this.#socket.status.state !== "online") return;
    const [viewed, all] = [encounterOf(game.combat), linkedEncounters()];
    const isCrowded = all.length > MOST_WATCHED;
    const linked = isCrowded
      ? [...new Set([viewed ?? [], all.toReversed()].flat())].slice(0, MOST_WATCHED)
      : all;
    const players = game.users.filter((user) => user.active && !user.isGM).map((user) => user.id);
    const users = this.#forEveryone ? [GM, SCREEN, ...players] : [GM];
    const langs = Object.fromEntries(this.languages);
    const wanted = JSON.stringify([linked, users, langs]);
    if (wanted === this.#requested) return;
    const known = new Set((await this.#api.encounters()).map(({ id }) => id));
    this.#requested = wanted;
    for (const id of this.latest.keys()) if (!linked.includes(id)) this.latest.delete(id);
    for (const id of linked) if (!known.has(id)) this.#receive(id, GM, null);
    if (isCrowded && !this.#warned) warn(say("TooMany", { most: MOST_WATCHED }));
    this.#warned = isCrowded;
    await this.#socket.ask({ type: "watch", encounters: linked.filter((id) => known.has(id)), users, langs });
  }

  /** @type {Listener} */
  #receive(encounter, viewer, view) {
    this.latest.set(encounter, (this.latest.get(encounter) ?? new Map()).set(viewer, view));
    for (const listener of [...this.#listeners]) listener(encounter, viewer, view);
  }
}
