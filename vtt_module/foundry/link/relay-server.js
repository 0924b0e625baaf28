// The leader runs the relay's server. Each user gets the view that the bridge made for them, and what they
// send goes on under their own name. The bridge judges it; nothing here decides who may act for whom.

import { GM } from "../../ui/core/viewers.js";
import { isRelayable } from "../../ui/net/bridge-api.js";
import { request } from "../../ui/net/http.js";
import { messageOf, say } from "../ui/notices.js";
import { emit, listen, TAB } from "./channel.js";

/** @import { View } from "../../ui/net/protocol.js" */
/** @import { Call, Message } from "./channel.js" */
/** @import { BridgeSocket } from "../../ui/net/socket.js" */
/** @import { ViewerId } from "../../ui/core/viewers.js" */
/** @import { WatchedViews } from "./watched-views.js" */

export class RelayServer {
  #socket;
  #watched;
  #stops;
  /** @type {Set<string>} */
  #unpairedGms = new Set();

  /** @param {BridgeSocket} socket @param {WatchedViews} watched */
  constructor(socket, watched) {
    this.#socket = socket;
    this.#watched = watched;
    const resign = () => emit({ type: "resigned", tab: TAB });
    window.addEventListener("pagehide", resign);
    this.#stops = [
      listen((message, sender) => this.#hear(message, sender)),
      watched.onView((encounter, viewer, view) => this.#pass(encounter, viewer, view)),
      socket.on("beat", () => emit({ type: "leading", tab: TAB })),
      () => window.removeEventListener("pagehide", resign),
      resign,
    ];
    emit({ type: "leading", tab: TAB });
  }

  /** @param {string} encounter @param {ViewerId} viewer @param {View | null} view */
  #pass(encounter, viewer, view) {
    for (const user of game.users) {
      if (this.#serves(user) && viewer === viewerOf(user)) emit({ type: "view", encounter, view }, user.id);
    }
  }

  stop() {
    for (const stop of this.#stops) stop();
  }

  /**
   * A paired GM has a socket of their own, so secrets cross Foundry only on request.
   * @param {User.Stored} user
   */
  #serves(user) {
    return user.active && (!user.isGM || this.#unpairedGms.has(user.id));
  }

  /** @param {Message} message @param {User.Stored} sender */
  async #hear(message, sender) {
    if (message.type === "hello") this.#welcome(sender, message.lang);
    if (message.type !== "call" || message.leader !== TAB) return;
    const { id, call } = message;
    try {
      emit({ type: "reply", id, result: await this.#forward(call, sender) }, sender.id);
    } catch (error) {
      const failure = {
        code: "invalid",
        message: messageOf(error),
        ...(error instanceof Error ? {} : Object(error)),
      };
      emit({ type: "reply", id, error: failure }, sender.id);
    }
  }

  /** @param {User.Stored} user @param {unknown} lang */
  #welcome(user, lang) {
    if (user.isGM) this.#unpairedGms.add(user.id);
    // One player's odd message must not spoil the request for everyone's views.
    else if (typeof lang === "string" && /^[\w-]{2,20}$/.test(lang)) this.#watched.setLanguage(user.id, lang);
    for (const [encounter, views] of this.#watched.latest) {
      const view = views.get(viewerOf(user));
      if (view !== undefined) emit({ type: "view", encounter, view }, user.id);
    }
    emit({ type: "leading", tab: TAB }, user.id);
  }

  /** @param {Call} call @param {User.Stored} sender */
  #forward(call, sender) {
    const as = sender.isGM ? {} : { as: sender.id };
    if ("command" in call) {
      return this.#socket.ask({ ...call.command, ...as, type: "command", encounter: call.encounter });
    }
    const { pathname, search } = new URL(call.path, "http://bridge.invalid");
    if (!isRelayable(pathname)) throw { code: "forbidden", message: say("Relay.PairFirst") };
    const body = call.body instanceof Object && "as" in call.body ? { ...call.body, ...as } : call.body;
    const lang = this.#watched.languages.get(sender.id);
    return request({ ...this.#socket.link, ...as, lang }, call.method, pathname + search, body);
  }
}

/** Names the viewer whose views a user gets. @param {User.Stored} user */
const viewerOf = (user) => (user.isGM ? GM : user.id);
