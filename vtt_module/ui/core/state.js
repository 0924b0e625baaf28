// PanelState is the panel's one store: all that lasts between redraws is a field here. It also sends commands.
// Nothing is optimistic. The track changes only when a view arrives, which receive.js then takes in.

import { leadOf } from "../bar/lead.js";
import { inFormWords } from "../forms/refusals.js";
import { TypedStats } from "../forms/typed-stats.js";
import { BridgeApi } from "../net/bridge-api.js";
import { askAboutNamesakes } from "../prep/namesakes.js";
import { tryOrShow } from "./failures.js";
import { newId } from "./ids.js";
import { draftName } from "./offers.js";
import { GM } from "./viewers.js";
import { t } from "./words.js";

/** @import { Content } from "./dom.js" */
/** @import { EncounterSummary, JournalPage } from "../net/bridge-api.js" */
/** @import { CombatantView, Command, Field, Offer, Position, View } from "../net/protocol.js" */
/** @import { Connection, Failure, Host, Status } from "../host.js" */

/**
 * @typedef {object} Attempt An attempt is an offer on its way to being a command.
 * @property {Offer} offer
 * @property {Record<string, any>} args
 * @property {boolean} [repeat]
 * @property {boolean} [force]
 * @property {boolean} [real_dice]
 * @property {import("../prep/namesakes.js").Chosen} [namesakes]
 * @property {number} [rev] It answers the view of this rev, or else the latest.
 */

/**
 * @typedef {object} Viewpoint The panel can show the past, and a GM can look at it as another viewer.
 * @property {import("./viewers.js").ViewerId} as
 * @property {number} [rev] This past step is on show, or on its way.
 * @property {View} [view] It is shown in place of the live view.
 */

/**
 * @typedef {object} MapState The host reports what the user does with the tokens on its map.
 * @property {string[]} targeted
 * @property {string[]} selected
 * @property {string | null} lit
 */

/**
 * @typedef {object} Popup
 * @property {string} title
 * @property {() => Content} draw
 * @property {DOMRect} [anchor] A popup with an anchor is a menu, and one without is a form.
 * @property {boolean} [wide]
 * @property {boolean} [keyed] Hotkeys work in this menu.
 * @property {boolean} [typing] This menu opens with the focus in its first blank.
 */

/**
 * @typedef {object} BoardState
 * @property {number} zoom
 * @property {{id: string, to: Position, lands: string} | null} carried This token is on its way.
 * @property {{id: string, to: Position} | null} sent This one has been put down, and its view is on its way.
 * @property {Map<string, {looks: string, shape: import("./dom.js").Shape}>} drawn A token that looks the same is not drawn again.
 */
/** @typedef {{card: string, combatant: string | null}} Pick */
/** @typedef {{label: string, run(): unknown}} Remedy */
/**
 * @typedef {object} Message
 * @property {string} text
 * @property {"problem" | "news"} tone
 * @property {string} [rule]
 * @property {string} [code]
 * @property {Remedy} [remedy]
 * @property {Remedy} [other] This is a second way out.
 * @property {(view: View) => boolean} [until] It stays until this comes true, or the turn passes.
 */

/** Below the first width the track is a list, and from the second there is a side panel. The style sheets agree. */
const [NARROW, WIDE] = [560, 960];
const NEWS_MS = 5_000;
/** A click that takes longer than this shows that it is on its way. */
const PATIENCE_MS = 100;

export class PanelState {
  // What comes from the bridge.

  /** @type {Status} */
  status = { state: "connecting" };
  /** @type {View | null} This is the latest view that the bridge sent. */
  live = null;
  /** @type {Viewpoint} */
  viewpoint = { as: GM };
  /** @type {JournalPage | null} The journal's pages are kept while it is unfolded. */
  journal = null;
  /** @type {Set<string>} The bridge has yet to answer these commands. */
  sending = new Set();

  // What comes from the host.

  /** @type {MapState} */
  map = { targeted: [], selected: [], lit: null };
  /** This is the panel's width in pixels, or 0 while it is out of sight. */
  width = 0;

  // What the user has chosen on the way to a command.

  /** @type {Pick[]} */
  selected = [];
  /** @type {CombatantView | undefined} Of those who act together, the user last chose this one. */
  actingFor;
  /** @type {{attempt: Attempt, field: Field} | null} This offer waits for a click on a card. */
  picking = null;
  /** While the user is adjusting, the next click on an offer opens its whole form. */
  adjusting = false;
  /** @type {Map<string, string>} Each letter keeps the action that it was first given to. */
  letters = new Map();

  // What the user has typed and not yet sent.

  /** @type {Map<string, string>} */
  drafts = new Map();
  /** @type {{listed: EncounterSummary[], rest: boolean, name: string, busy: boolean} | null} */
  nextFight = null;
  /** @type {Element | undefined} The user's last keys went into this blank. */
  typedIn;
  /** @type {TypedStats | undefined} */
  #typedStats;

  // What is open.

  /** @type {string | undefined} The user has clicked this combatant during the present turn. */
  looking;
  /** @type {BoardState} */
  board = { zoom: 1, carried: null, sent: null, drawn: new Map() };
  /** @type {Set<string>} */
  unfolded = new Set();
  /** @type {{text: string, forecast?: View} | null} It explains whatever has the pointer or the focus. */
  hint = null;
  /** @type {Message | null} */
  message = null;
  /** @type {Popup | null} */
  popup = null;
  /** @type {HTMLElement | null} This element gets the focus back from a popup. */
  #opener = null;

  /** @type {WeakMap<View, Map<string, CombatantView>>} Every card looks up its combatant, on every redraw. */
  #casts = new WeakMap();

  /**
   * @param {HTMLElement} root
   * @param {Connection} connection
   * @param {Host} host
   * @param {() => void} redraw
   */
  constructor(root, connection, host, redraw) {
    this.root = root;
    this.connection = connection;
    this.api = new BridgeApi((method, path, body) => connection.request(method, path, body));
    this.host = host;
    this.redraw = redraw;
  }

  /** Gives the view on show. Callers run only once a view has arrived. */
  get view() {
    return /** @type {View} */ (this.viewpoint.view ?? this.live);
  }

  get isGm() {
    return this.view.viewer.role === "gm";
  }

  get cards() {
    return this.view.lanes.flatMap((lane) => lane.cards);
  }

  get narrow() {
    return this.width > 0 && this.width < NARROW;
  }

  /** Says whether the creature panel stands beside the play. */
  get hasSide() {
    return this.width >= WIDE && (this.host.shape ?? "full") === "full";
  }

  /** The creature panel shows this combatant. A player knows most about her own. */
  get subject() {
    const { combatants, turns } = this.view;
    const own = this.isGm ? undefined : combatants.find(({ mine }) => mine);
    const up = this.combatant(this.lead ?? turns[0]?.actor);
    return this.combatant(this.looking) ?? (up?.mine ? up : (own ?? up)) ?? combatants[0];
  }

  /** The action bar shows this combatant's turn. */
  get lead() {
    return leadOf(this.view, this.actingFor);
  }

  /** Gives the stats typed since the encounter, its game or its status last changed. */
  get typedStats() {
    const phase = [this.live?.id, this.live?.ruleset, this.live?.status].join();
    if (this.#typedStats?.phase !== phase) this.#typedStats = new TypedStats(this, phase);
    return this.#typedStats;
  }

  /** @param {Partial<PanelState>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.redraw();
  }

  /** @param {Partial<MapState>} changes */
  setMap(changes) {
    this.set({ map: { ...this.map, ...changes } });
  }

  /** @param {Partial<BoardState>} changes */
  setBoard(changes) {
    this.set({ board: { ...this.board, ...changes } });
  }

  /** @param {string} name */
  toggle(name) {
    if (!this.unfolded.delete(name)) this.unfolded.add(name);
    this.redraw();
  }

  /** @param {string} name @param {string} text */
  draft(name, text) {
    this.drafts.set(name, text);
    this.redraw();
  }

  /** @param {string | null | undefined} id */
  combatant(id) {
    const cast = this.#casts.get(this.view) ?? new Map(this.view.combatants.map((one) => [one.id, one]));
    this.#casts.set(this.view, cast);
    return id ? cast.get(id) : undefined;
  }

  /** @param {string | null | undefined} id */
  name(id) {
    return this.combatant(id)?.name ?? "";
  }

  /** @param {string} action */
  offer(action) {
    return this.view.offers.find((offer) => offer.action === action);
  }

  /** Of several open offers that pass the test, this gives the lead's. @param {(offer: Offer) => boolean} test */
  findOffer(test) {
    const { lead } = this;
    const found = this.view.offers.filter(test);
    return found.find(({ actor }) => actor === lead) ?? found[0];
  }

  /** @param {Popup} popup */
  open(popup) {
    if (!this.popup) this.#opener = /** @type {HTMLElement | null} */ (this.root.ownerDocument.activeElement);
    this.set({ popup, message: null, picking: null, hint: null, adjusting: false });
  }

  close() {
    if (this.popup) (this.#opener?.isConnected ? this.#opener : this.root).focus({ preventScroll: true });
    if (this.popup || this.message) this.set({ popup: null, message: null });
  }

  /** @param {string} text */
  inform(text) {
    this.set({ message: { text, tone: "news" } });
    this.fadeMessage();
  }

  /** Takes the message away once there has been time to read it. */
  fadeMessage() {
    const { message } = this;
    setTimeout(() => this.message === message && this.set({ message: null }), NEWS_MS);
  }

  /** @param {{message: string, rule?: string, code?: string}} failure @param {Remedy} [remedy] */
  complain({ message, rule, code }, remedy) {
    this.set({ message: { text: message, rule, tone: "problem", code, remedy } });
  }

  /** These routes answer with the rights of the viewer whose view is on show. */
  get encounter() {
    return this.api.encounter(this.view.id, this.viewpoint.as);
  }

  /**
   * Shows why `work` failed, if it does, and gives undefined then.
   * @template T
   * @param {() => Promise<T>} work
   */
  tryOrShow(work) {
    return tryOrShow(work, (failure) => this.complain(failure));
  }

  /**
   * Fetches the view between two commands, because the pushed one may still be on its way. Says whether it
   * worked.
   */
  async catchUp() {
    const live = await this.tryOrShow(() => this.encounter.view());
    if (live && live.rev > this.view.rev) this.set({ live });
    return Boolean(live);
  }

  /** @param {Attempt} attempt @returns {Command} */
  command({ offer, args, rev: _, ...flags }) {
    return { action: offer.action, actor: offer.actor, args: { ...offer.args, ...args }, ...flags };
  }

  /**
   * Sends an attempt once, and says whether it was accepted.
   * @param {Attempt} attempt
   * @param {() => unknown} [accepted] It also runs if the attempt gets through later, by a confirmation.
   */
  async send(attempt, accepted) {
    const command = this.command(attempt);
    const same = JSON.stringify(command);
    if (this.sending.has(same)) return false;
    const as = this.viewpoint.as === GM ? {} : { as: this.viewpoint.as };
    const rev = attempt.rev ?? this.live?.rev;
    this.sending.add(same);
    const offline = this.status.state !== "online";
    if (offline || this.message || this.picking) this.set({ message: null, picking: null });
    // The new view is usually here within a frame, and drawing anything before it would only hold it up.
    const { hint } = this;
    let waited = false;
    setTimeout(() => {
      waited = true;
      this.set(this.hint === hint ? { hint: null } : {});
    }, PATIENCE_MS);
    try {
      await this.connection.send({ ...command, ...as, id: newId(), rev });
    } catch (error) {
      const failure = /** @type {Failure} */ (error);
      if (failure.namesakes) {
        askAboutNamesakes(this, failure.namesakes, (namesakes) =>
          this.send({ ...attempt, namesakes }, accepted),
        );
        return false;
      }
      const run = () => this.send({ ...attempt, args: { ...attempt.args, ...failure.confirm } }, accepted);
      const message = this.live ? inFormWords(failure, attempt.offer, this.view) : failure.message;
      this.complain({ ...failure, message }, failure.confirm && { label: t("Offer.Confirm"), run });
      return false;
    } finally {
      this.sending.delete(same);
      if (waited) this.redraw();
    }
    if (this.drafts.delete(draftName(attempt.offer))) this.redraw();
    await accepted?.();
    return true;
  }
}
