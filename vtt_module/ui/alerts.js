// Alerts call for attention, each once: "you are next", "your turn", a question, and the turn timer's nudge.

import { h } from "./core/dom.js";
import { remember, remembered } from "./core/storage.js";
import { t } from "./core/words.js";

/** @import { View } from "./net/protocol.js" */
/** @import { PanelState } from "./core/state.js" */

/** @param {PanelState} state */
export const wantsSound = (state) => state.host.sound?.() ?? remembered("sound") !== "off";

/** @param {boolean} on */
export const setSound = (on) => remember("sound", on ? "on" : "off");

/** @type {AudioContext | undefined} */
let audio;

function chime() {
  // Browsers stay silent, and complain, until someone has touched the page.
  if (!navigator.userActivation?.hasBeenActive) return;
  navigator.vibrate?.(120);
  audio ??= new AudioContext();
  const now = audio.currentTime;
  const tone = new OscillatorNode(audio, { frequency: 660 });
  const volume = new GainNode(audio, { gain: 0.12 });
  tone.frequency.setValueAtTime(880, now + 0.12);
  volume.gain.exponentialRampToValueAtTime(0.001, now + 0.5);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(now + 0.5);
}

export class Alerts {
  /** A screen reader reads this text out. */
  announcement = "";
  /** @type {Set<string>} */
  #given = new Set();
  #turn = "";
  #secondsUp = 0;

  /** @param {PanelState} state */
  constructor(state) {
    this.state = state;
    this.ticker = setInterval(() => this.#tick(), 1000);
  }

  /** @param {View} view @param {boolean} first A page's first view raises no alert. */
  notice(view, first) {
    const turn = view.turns.map(({ key }) => key).join();
    if (turn !== this.#turn) this.#secondsUp = 0;
    this.#turn = turn;
    const calls = view.viewer.role === "player" ? callsIn(view) : [];
    const fresh = calls.filter(([key]) => !this.#given.has(key));
    for (const [key] of fresh) this.#given.add(key);
    this.announcement = calls[0]?.[1] ?? view.waiting;
    if (fresh.length && !first) this.#call(fresh[0][1], fresh[0][0]);
  }

  /** Draws the time left of this turn, if the table uses a timer. */
  timer() {
    const limit = this.state.view.timer;
    if (!limit || !this.#turn || this.state.view.past) return null;
    const left = limit - this.#secondsUp;
    const clock = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    return h(
      "span.tl-timer",
      { role: "timer", class: { late: left <= 0 } },
      left > 0 ? clock : t("Alert.Late"),
    );
  }

  #tick() {
    const view = this.state.live;
    if (!view?.timer || !this.#turn || view.paused || this.#secondsUp >= view.timer) return;
    this.#secondsUp += 1;
    const mine = view.combatants.some(({ id, mine }) => mine && view.turns.some(({ actor }) => actor === id));
    if (this.#secondsUp === view.timer && mine && view.viewer.role === "player") this.#call(t("Alert.Nudge"));
    this.state.redraw();
  }

  /** @param {string} text @param {string} [key] A call about a prompt has that prompt's id as its key. */
  #call(text, key) {
    const { host, message, popup, root, live } = this.state;
    const inSight =
      live?.prompts.some((prompt) => prompt.id === key) && root.getBoundingClientRect().top >= 0;
    if (host.notify) host.notify(text);
    else if (message?.tone !== "problem" && !popup && !inSight) this.state.inform(text);
    if (wantsSound(this.state)) chime();
  }
}

/** Lists what a player should know, most pressing first, each with a key. @param {View} view */
function callsIn({ combatants, prompts, turns, next }) {
  const mine = new Map(combatants.filter((one) => one.mine).map(({ id, name }) => [id, name]));
  /** @param {string} words @param {{actor: string, key: string}} turn */
  const call = (words, { actor, key }) => [`${words} ${key}`, t(words, { name: mine.get(actor) ?? "" })];
  return [
    ...prompts.map(({ id, text }) => [id, text]),
    ...turns.filter(({ actor }) => mine.has(actor)).map((turn) => call("Alert.Up", turn)),
    ...(next && mine.has(next.actor) ? [call("Alert.Next", next)] : []),
  ];
}
