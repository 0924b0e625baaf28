// A tab without a key uses this transport: every player's, and that of a GM who has not paired the browser.
// It goes through the GM tab that holds the lease, and believes only GMs.

import { newId } from "../../ui/core/ids.js";
import { language } from "../../ui/core/words.js";
import { say } from "../ui/notices.js";
import { emit, listen } from "./channel.js";

/** @import { Command } from "../../ui/net/protocol.js" */
/** @import { Failure } from "../../ui/host.js" */
/** @import { Call, Message } from "./channel.js" */
/** @import { ViewStore } from "./view-store.js" */

const ANSWER_MS = 25_000;
const HELLO_MS = 4_000;
/** The leader passes on the bridge's beat, which comes every 15 s. */
const SILENCE_MS = 40_000;

export class RelayClient {
  #store;
  /** @type {{tab: string, user: string} | undefined} */
  #leader;
  /** @type {Map<string, {call: Call, settle(result: unknown, error?: Failure): void}>} */
  #unanswered = new Map();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #patience;
  #stop;

  /** @param {ViewStore} store */
  constructor(store) {
    this.#store = store;
    const stopListening = listen((message, sender) => sender.isGM && this.#hear(message, sender.id));
    const hook = Hooks.on("userConnected", () => this.#checkLeader());
    this.#stop = () => {
      stopListening();
      Hooks.off("userConnected", hook);
    };
    emit({ type: "hello", lang: language() });
    this.#expect(game.users.activeGM ? HELLO_MS : 0);
  }

  /** @param {string} encounter @param {Command} command */
  async send(encounter, command) {
    await this.#call({ encounter, command: { ...command, id: command.id ?? newId() } });
  }

  /** @param {string} method @param {string} path @param {unknown} [body] */
  async request(method, path, body) {
    if (body instanceof Blob) throw { code: "forbidden", message: say("Relay.PairFirst") };
    return this.#call({ method, path, body });
  }

  close() {
    this.#stop();
    clearTimeout(this.#patience);
    const failure = { code: "offline", message: say("Relay.Unanswered") };
    for (const { settle } of [...this.#unanswered.values()]) settle(undefined, failure);
  }

  /** @param {Call} call @returns {Promise<unknown>} */
  #call(call) {
    if (!this.#leader) return Promise.reject({ code: "offline", message: this.#absence() });
    const id = newId();
    return new Promise((resolve, reject) => {
      const late = { code: "timeout", message: say("Relay.Unanswered") };
      const timer = setTimeout(() => settle(undefined, late), ANSWER_MS);
      const settle = (/** @type {unknown} */ result, /** @type {Failure | undefined} */ error) => {
        clearTimeout(timer);
        this.#unanswered.delete(id);
        error ? reject(error) : resolve(result);
      };
      this.#unanswered.set(id, { call, settle });
      this.#pass(id, call);
    });
  }

  /** @param {string} id @param {Call} call */
  #pass(id, call) {
    if (this.#leader) emit({ type: "call", id, leader: this.#leader.tab, call }, this.#leader.user);
  }

  /** @param {Message} message @param {string} user */
  #hear(message, user) {
    if (message.type === "view") this.#store.setView(message.encounter, message.view);
    if (message.type === "reply") this.#unanswered.get(message.id)?.settle(message.result, message.error);
    if (message.type === "resigned" && message.tab === this.#leader?.tab) this.#lose();
    if (message.type === "leading") this.#follow(message.tab, user);
  }

  /** @param {string} tab @param {string} user */
  #follow(tab, user) {
    this.#expect(SILENCE_MS);
    if (tab === this.#leader?.tab) return;
    this.#leader = { tab, user };
    this.#store.setStatus({ state: "online" });
    emit({ type: "hello", lang: language() }, user);
    // A command carries an id, so the bridge counts it once even if the last leader got it there.
    for (const [id, { call }] of this.#unanswered) if ("command" in call) this.#pass(id, call);
  }

  #checkLeader() {
    if (!this.#leader || !game.users.get(this.#leader.user)?.active) this.#lose();
  }

  #lose() {
    this.#leader = undefined;
    this.#store.setStatus({ state: "offline", reason: this.#absence() });
  }

  #absence() {
    if (game.user.isGM) return say("Relay.Unpaired");
    return say(game.users.activeGM ? "Relay.NoBridge" : "Relay.NoGm");
  }

  /** @param {number} ms */
  #expect(ms) {
    clearTimeout(this.#patience);
    this.#patience = setTimeout(() => this.#lose(), ms);
  }
}
