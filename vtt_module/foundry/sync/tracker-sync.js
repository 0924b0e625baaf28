// TrackerSync rewrites Foundry's tracker from the GM's view: order, current combatant, round and world time.
// Foundry fires turn events only for a step to the next row, so a new turn is written as exactly that.

import { serial } from "../../tabletop/serial.js";
import { TAB } from "../link/channel.js";
import { report, say, warn } from "../ui/notices.js";
import { combatantsOf, isSteered, tokenIdOf } from "./combats.js";

/** @import { View } from "../../ui/net/protocol.js" */
/** @typedef {Combatant.Implementation} Row */
/** @typedef {{round?: number, turn: number | null}} Changes */

/**
 * @typedef {object} TrackerState This is what the tracker last showed. It is kept on the Combat for the next
 *   leader.
 * @property {string} turn
 * @property {string} combatant This combatant's turn has had its start event and not yet its end.
 * @property {number} step
 * @property {number} seconds
 */

/**
 * @typedef {object} Marker A marker travels with each of our writes, to every tab.
 * @property {string} tab
 * @property {{ended?: string, rounds?: [number, number], started?: string}} [events] These are the events
 *   that Foundry would not fire by itself.
 */

const EVENTS_MS = 5_000;

export class TrackerSync {
  #combat;
  /**
   * @type {View[]} The last view of each turn is queued until it is shown, so that a quick turn keeps its
   *   events.
   */
  #views = [];
  #stopped = false;
  /** A refresh must follow every change to the Combat, because it repairs what somebody else wrote. */
  refresh = serial(() => this.#drain(), report);

  /** @param {Combat.Stored} combat */
  constructor(combat) {
    this.#combat = combat;
  }

  /** @param {View} view */
  follow(view) {
    const last = this.#views.at(-1);
    if (last && turnOf(last)?.key === turnOf(view)?.key) this.#views.pop();
    this.#views.push(view);
    this.refresh();
  }

  stop() {
    this.#stopped = true;
  }

  get #working() {
    return !this.#stopped && game.combats.has(this.#combat.id) && isSteered(this.#combat);
  }

  async #drain() {
    for (const view of [...this.#views.splice(0, this.#views.length - 1), ...this.#views]) {
      if (this.#working) await this.#show(view);
    }
  }

  /** @param {View} view */
  async #show(view) {
    const combat = this.#combat;
    const before = combat.getFlag("turnline", "mirrored") ?? { ...NOTHING, seconds: view.seconds };
    const { step = 0, seconds } = view;
    const turn = turnOf(view);
    const round = view.status === "setup" ? 0 : Math.max(view.round ?? 1, 1);
    const forward = step >= before.step;
    const outgoing = combat.combatants.get(before.combatant);
    // While play waits between two turns the pointer stays, so that the next turn is an ordinary step.
    const waiting = !turn && view.status === "running" && round === combat.round && forward;
    const incoming = waiting ? outgoing : rowOf(combat, view, turn?.actor);
    const key = waiting ? before.turn : (turn?.key ?? "");
    const now = { turn: key, combatant: incoming?.id ?? "", step, seconds };
    const changes = { round, flags: { turnline: { mirrored: now } } };
    const time = seconds === before.seconds ? {} : { worldTime: { delta: seconds - before.seconds } };
    const rows = order(combat, view);

    const moves = key !== before.turn || round !== combat.round;
    const begins = forward && moves;
    const direction = moves ? (forward ? 1 : -1) : 0;
    if (begins && incoming && this.#isOneStep(outgoing, incoming, round)) {
      await this.#prepareStep(rows, outgoing, incoming, round);
      await this.#step({ ...changes, turn: combat.turns.indexOf(incoming) }, time);
      await this.#arrange(rows, incoming);
    } else {
      /** @type {[number, number] | undefined} */
      const rounds = round > combat.round ? [combat.round, round] : undefined;
      const events = begins ? { ended: before.combatant, rounds, started: now.combatant } : undefined;
      await this.#arrange(rows, incoming, changes, marked({ ...time, turnEvents: false }, events), direction);
    }
    this.#verify(incoming);
  }

  /** @param {Row | undefined} outgoing @param {Row} incoming @param {number} round */
  #isOneStep(outgoing, incoming, round) {
    const rounds = round - this.#combat.round;
    if (this.#combat.round === 0) return rounds === 1;
    return Boolean(outgoing) && outgoing !== incoming && (rounds === 0 || rounds === 1);
  }

  /** @param {Row[]} rows @param {Row | undefined} outgoing @param {Row} incoming @param {number} round */
  #prepareStep(rows, outgoing, incoming, round) {
    const others = rows.filter((row) => row !== outgoing);
    if (!outgoing || round > this.#combat.round) {
      const rest = others.filter((row) => row !== incoming);
      return this.#arrange([incoming, ...rest, ...(outgoing ? [outgoing] : [])], outgoing);
    }
    return this.#arrange(others.toSpliced(others.indexOf(incoming), 0, outgoing), outgoing);
  }

  /**
   * Systems handle turn events after the write, and read the order meanwhile.
   * @param {Changes} changes @param {object} time
   */
  async #step(changes, time) {
    const { promise, resolve } = Promise.withResolvers();
    const hook = Hooks.on("combatTurnChange", (combat) => void (combat === this.#combat && resolve(null)));
    const timer = setTimeout(resolve, EVENTS_MS);
    try {
      if (this.#working && (await this.#write(changes, marked({ ...time, direction: 1 }), 1))) await promise;
    } finally {
      clearTimeout(timer);
      Hooks.off("combatTurnChange", hook);
    }
  }

  /**
   * Sets the order and the pointer without Foundry's turn events. What is already so is not written.
   * @param {Row[]} rows
   * @param {Row | undefined} current
   * @param {object} [changes]
   * @param {object} [options]
   * @param {number} [direction]
   */
  async #arrange(rows, current, changes, options = marked({ turnEvents: false }), direction = 0) {
    const combat = this.#combat;
    const ranks = rows
      .filter((row) => combat.combatants.has(row.id ?? ""))
      .flatMap((row, rank) =>
        row.getFlag("turnline", "rank") === rank ? [] : { _id: row.id, flags: { turnline: { rank } } },
      );
    if (ranks.length && this.#working) {
      await combat.updateEmbeddedDocuments("Combatant", ranks, marked({ turnEvents: false }));
    }
    const index = current ? combat.turns.indexOf(current) : -1;
    const wanted = { ...changes, turn: index < 0 ? null : index };
    const differs = Object.entries(foundry.utils.flattenObject(wanted)).some(
      ([path, value]) => foundry.utils.getProperty(combat, path) !== value,
    );
    if (differs && this.#working) await this.#write(wanted, options, direction);
  }

  /**
   * Announces a change of turn as Foundry's own buttons do, and then writes it.
   * @param {Changes} changes @param {object} options @param {number} direction It is 0 if the turn stays.
   */
  #write(changes, options, direction) {
    const combat = /** @type {Combat.Stored & {beginWith(write: (data: object) => unknown): unknown}} */ (
      this.#combat
    );
    const { round = combat.round, turn } = changes;
    const write = (data = {}) => combat.update({ ...data, ...foundry.utils.flattenObject(changes) }, options);
    if (round > 0 && combat.round === 0) return combat.beginWith(write);
    const told = /** @type {never} */ ({ worldTime: { delta: 0 }, ...options, direction });
    if (direction && round !== combat.round) Hooks.callAll("combatRound", combat, { round, turn }, told);
    else if (direction && turn !== null) Hooks.callAll("combatTurn", combat, { round, turn }, told);
    return write();
  }

  /**
   * A system with an engine of its own can pin the pointer. The GM is then warned once, and syncing stops.
   * @param {Row} [wanted]
   */
  #verify(wanted) {
    const { turns, turn, combatant } = this.#combat;
    if (!this.#working || !wanted || turns[turn ?? -1] !== wanted || combatant === wanted) return;
    this.stop();
    warn(say("Tracker.Resists"));
  }
}

/** @type {TrackerState} */
export const NOTHING = { turn: "", combatant: "", step: -1, seconds: 0 };

/** @param {object} options @param {Marker["events"]} [events] @returns {{}} */
const marked = (options, events) => ({ ...options, turnline: { tab: TAB, events } });

/** @param {object} options @returns {Marker | undefined} */
export const markerOf = (options) => /** @type {{turnline?: Marker}} */ (options).turnline;

/**
 * Picks the first of those who are up. Where nobody is ever up and the GM works down a list, it picks the top
 * card.
 * @param {View} view
 * @returns {{actor: string | null, key: string} | undefined}
 */
function turnOf({ turns, next, offers, prompts, lanes }) {
  const listed = next && !prompts.length && offers.some(({ gesture, actor }) => gesture === "next" && !actor);
  if (turns.length || !listed) return turns[0];
  const top = lanes
    .flatMap(({ cards }) => cards)
    .find(({ state, combatant }) => combatant && state === "waiting");
  return top && { actor: top.combatant, key: top.key };
}

/**
 * @param {Combat.Stored} combat
 * @param {View} view
 * @param {string | null | undefined} id
 * @returns {Row | undefined}
 */
function rowOf(combat, view, id) {
  return combatantsOf(combat, view.combatants.find((each) => each.id === id)?.token)[0];
}

/**
 * Sorts each row by its combatant's present or next card, or else their last. Rows without a card go below.
 * @param {Combat.Stored} combat @param {View} view
 */
function order(combat, view) {
  const tokens = new Map(view.combatants.map(({ id, token }) => [id, token]));
  const cards = view.lanes.flatMap((lane) => lane.cards);
  /** @type {Map<string | undefined, number>} */
  const positions = new Map();
  cards.forEach(({ combatant }, position) => {
    const token = tokens.get(combatant ?? "");
    const earlier = positions.get(token);
    if (earlier === undefined || cards[earlier].state === "done") positions.set(token, position);
  });
  const positionOf = (/** @type {Row} */ row) => positions.get(tokenIdOf(row)) ?? cards.length;
  return combat.combatants.contents.sort((a, b) => positionOf(a) - positionOf(b));
}
