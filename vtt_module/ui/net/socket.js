// The socket to the bridge reconnects by itself.
// A message that wants an answer is resent under the same id until it gets one or visibly times out.

import { newId } from "../core/ids.js";
import { language, t } from "../core/words.js";
import { Forms } from "./compact.js";
import { request } from "./http.js";

/** @import { Connection, Failure, Status } from "../host.js" */
/** @import { View } from "./protocol.js" */
/** @import { Link } from "./http.js" */
/** @typedef {{type: string, [field: string]: any}} Message */

const HELLO = { type: "hello", protocol: 1, beat: true, compact: true };
const GREETING_MS = 8_000;
const ANSWER_MS = 20_000;
/** The bridge beats every 15 s, so a socket that is silent for longer is dead, whatever it claims. */
const SILENCE_MS = 35_000;
const DOUBT_MS = 5_000;
const RETRY_MS = [200, 500, 1_000, 1_000, 2_000, 3_000];

export class BridgeSocket {
  /** @type {Status} */
  status = { state: "connecting" };
  /** @type {WebSocket | undefined} */
  #socket;
  /** @type {Map<string, Set<(message: any) => void>>} */
  #listeners = new Map();
  /** @type {Map<string, {message: Message, settle(failure?: Failure): void}>} */
  #unanswered = new Map();
  /**
   * @type {ReturnType<typeof setTimeout> | undefined} The timer leads to the next retry, or gives up on a
   *   silent socket.
   */
  #timer;
  #failures = 0;
  #heard = 0;
  #closing = new AbortController();

  /** @param {Link} link */
  constructor(link) {
    this.link = link;
    const { signal } = this.#closing;
    window.addEventListener("online", () => this.#wake(), { signal });
    document.addEventListener("visibilitychange", () => this.#wake(), { signal });
    queueMicrotask(() => this.#open());
  }

  /**
   * Listens for one type of message, or for "status". Returns a function that removes the listener.
   * @param {string} type
   * @param {(message: any) => void} listener
   */
  on(type, listener) {
    const listeners = this.#listeners.get(type) ?? new Set();
    this.#listeners.set(type, listeners.add(listener));
    return () => void listeners.delete(listener);
  }

  /** Sends now or not at all, and says which. @param {Message} message */
  post(message) {
    const open = this.status.state === "online" && this.#socket?.readyState === WebSocket.OPEN;
    if (open) this.#socket?.send(JSON.stringify(message));
    return open;
  }

  /**
   * Sends now or once the bridge is back. Settles on the ack, or rejects with a Failure.
   * @param {Message} message
   * @returns {Promise<void>}
   */
  ask(message) {
    if (this.#closing.signal.aborted) return Promise.reject(this.#closedFailure());
    const id = message.id ?? newId();
    return new Promise((resolve, reject) => {
      const earlier = this.#unanswered.get(id);
      const late = { code: "timeout", message: t("Connection.Timeout") };
      const timer = setTimeout(() => settle(late), ANSWER_MS);
      const settle = (/** @type {Failure | undefined} */ failure) => {
        clearTimeout(timer);
        this.#unanswered.delete(id);
        earlier?.settle(failure);
        failure ? reject(failure) : resolve();
      };
      this.#unanswered.set(id, { message: { ...message, id }, settle });
      if (this.post({ ...message, id })) this.#expect(DOUBT_MS, "Connection.Lost");
    });
  }

  /** Closes the socket for good. @param {string} [reason] */
  close(reason = t("Connection.Closed")) {
    this.#closing.abort();
    this.#hangUp();
    this.#setStatus({ state: "offline", reason });
    for (const { settle } of [...this.#unanswered.values()]) settle(this.#closedFailure());
  }

  #closedFailure() {
    return { code: "offline", message: this.status.reason ?? "" };
  }

  #open() {
    if (this.#closing.signal.aborted) return;
    this.#hangUp();
    const { address, ...hello } = this.link;
    try {
      this.#socket = new WebSocket(`${address.replace(/^http/, "ws")}/ws`);
    } catch {
      return this.close(t("Connection.Blocked", { address }));
    }
    const socket = this.#socket;
    const forms = new Forms();
    socket.onopen = () => socket.send(JSON.stringify({ ...HELLO, lang: language(), ...hello }));
    socket.onmessage = (event) => this.#receive(event.data, forms);
    socket.onclose = ({ code }) => this.#closed(code);
    this.#expect(GREETING_MS, "Connection.Silent");
  }

  /** @param {string} data @param {Forms} forms */
  #receive(data, forms) {
    /** @type {Message} */
    let message;
    try {
      message = JSON.parse(data);
      forms.fill(message);
    } catch {
      return this.#retry("Connection.Silent");
    }
    const greeting = this.status.state !== "online";
    if (greeting && message.type === "error") return this.#turnedAway(message.error);
    if (greeting && message.type !== "view") return;
    this.#heard = Date.now();
    this.#expect(SILENCE_MS, "Connection.Lost");
    this.#emit(message.type, message);
    if (greeting) this.#greeted();
    if (message.type === "ack" || message.type === "error") {
      this.#unanswered.get(message.id)?.settle(message.error);
    }
  }

  #greeted() {
    if (this.#closing.signal.aborted) return;
    this.#failures = 0;
    const waiting = [...this.#unanswered.values()];
    this.#setStatus({ state: "online" });
    for (const { message } of waiting) this.post(message);
  }

  /** @param {Failure} failure */
  #turnedAway({ code, message }) {
    if (code === "unauthorized") this.close(t("Connection.BadKey"));
    else if (code === "unavailable" || code === "too_fast") this.#retry("Connection.Busy", { message });
    else this.close(message);
  }

  /** @param {number} code */
  #closed(code) {
    if (code === 4401) return this.close(t("Connection.BadKey"));
    if (code === 1009) {
      // Sending an oversized message again would only close the next socket too.
      const failure = { code: "too_large", message: t("Connection.TooLarge") };
      for (const { settle } of [...this.#unanswered.values()]) settle(failure);
    }
    this.#retry(this.#heard ? "Connection.Lost" : "Connection.Unreachable");
  }

  /** @param {number} within @param {string} otherwise */
  #expect(within, otherwise) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retry(otherwise), within);
  }

  /** @param {string} reason @param {Record<string, string>} [values] */
  #retry(reason, values) {
    this.#hangUp();
    const wait = RETRY_MS[Math.min(this.#failures++, RETRY_MS.length - 1)];
    this.#timer = setTimeout(() => this.#open(), wait * (1 + Math.random() / 4));
    this.#setStatus({ state: "offline", reason: t(reason, { address: this.link.address, ...values }) });
  }

  /** A phone that wakes up should not show an old track while its timers catch up. */
  #wake() {
    if (document.hidden) return;
    if (!this.#socket) this.#open();
    else if (this.status.state === "online" && Date.now() - this.#heard > SILENCE_MS / 2) {
      this.#retry("Connection.Lost");
    }
  }

  #hangUp() {
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = undefined;
  }

  /** @param {Status} status */
  #setStatus(status) {
    if (status.state === this.status.state && status.reason === this.status.reason) return;
    this.status = status;
    this.#emit("status", status);
  }

  /** @param {string} type @param {unknown} message */
  #emit(type, message) {
    for (const listener of [...(this.#listeners.get(type) ?? [])]) listener(message);
  }
}

/**
 * Gives a panel's Connection on a socket of its own.
 * @param {Link} link
 * @returns {Connection & {socket: BridgeSocket, close(): void}}
 */
export function connect(link) {
  const socket = new BridgeSocket(link);
  /** @type {View | null} */
  let view = null;
  socket.on("view", (message) => {
    view = message.view;
  });
  return {
    socket,
    subscribe(listener) {
      const notify = () => listener(view, socket.status);
      const stops = [socket.on("view", notify), socket.on("status", notify)];
      notify();
      return () => {
        for (const stop of stops) stop();
      };
    },
    // Naming the encounter keeps a resent click out of one that has started meanwhile.
    send: (command) => socket.ask({ type: "command", encounter: view?.id, ...command }),
    request: (method, path, body) => request(link, method, path, body),
    close: () => socket.close(),
  };
}
