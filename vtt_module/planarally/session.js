// A Session is one person's visit to one campaign: their link, the encounter on show, and the dock's
// contents.

import { PairingPage, savedPairing } from "../tabletop/pairing-page.js";
import { h, render } from "../ui/core/dom.js";
import { newId } from "../ui/core/ids.js";
import { dismiss } from "../ui/core/popups.js";
import { remember, remembered } from "../ui/core/storage.js";
import { t } from "../ui/core/words.js";
import { apiFor } from "../ui/net/bridge-api.js";
import { LinksPage } from "../ui/prep/links-page.js";
import { Dock } from "./dock.js";
import { chooseEncounter, EncountersPage, sourceOf } from "./encounters.js";
import { Fight } from "./fight.js";
import { say } from "./words.js";

/** @import { Host } from "../ui/host.js" */
/** @import { Link } from "../ui/net/http.js" */
/** @import { Board } from "./board.js" */
/** @import { TokenMenu } from "./menu.js" */
/** @import { Visitor } from "../ui/core/page.js" */
/** @typedef {"Encounters" | "Links" | "Pairing"} PageName */

const POLL_MS = 200;
const RETRY_MS = 2_000;

export class Session {
  /** @type {Visitor | undefined} */
  pairing;
  /** @type {Fight | undefined} */
  fight;
  /** @type {string[]} These tokens were added before there was an encounter to take them. */
  waiting = [];
  #menu;
  #words;
  #life = new AbortController();
  /** @type {Dock | undefined} */
  #dock;
  /** @type {PageName | undefined} */
  #page;
  /** @type {number | undefined} */
  #location;
  #visit = 0;
  #retry = Infinity;
  #problem = "";
  /** @type {"full" | "slim"} */
  #size = remembered("planarally.size") === "full" ? "full" : "slim";
  #folded = false;

  /** @param {Board} board @param {TokenMenu} menu @param {Host["words"]} words */
  constructor(board, menu, words) {
    this.board = board;
    this.#menu = menu;
    this.#words = words;
  }

  start() {
    const timer = setInterval(() => this.#poll(), POLL_MS);
    this.#life.signal.addEventListener("abort", () => clearInterval(timer));
  }

  get isGm() {
    return this.pairing?.me.role === "gm";
  }

  /** Says whether this tab could put tokens on the track. */
  get canAddTokens() {
    return this.isGm && this.board.hasEveryToken;
  }

  /** @param {string[]} tokens */
  add(tokens) {
    const { tokens: list, view } = this.fight ?? {};
    this.#folded = false;
    if (!list || !view || view.status === "ended") {
      this.waiting = [...new Set([...this.waiting, ...tokens])];
      return this.open("Encounters");
    }
    if (list.lease.refused) this.#problem = say("Outranked");
    else list.add(tokens);
    this.open();
  }

  showTrack() {
    this.#folded = false;
    this.open();
  }

  /** @param {string} target This is a combatant's id. */
  remove(target) {
    const command = { id: newId(), action: "remove", args: { target } };
    this.fight?.connection.send(command).catch((error) => this.#report(error));
  }

  /** Shows one of our pages in place of the track, or the track again. @param {PageName} [page] */
  open(page) {
    if (!this.#dock) return;
    this.#page = page;
    const element = document.createElement("div");
    this.#dock.page.replaceChildren(...(page ? [element] : []));
    if (page) this.#makePage(page, element).run();
    else this.waiting = [];
    this.#draw();
  }

  /**
   * Starts afresh from the saved link and the chosen encounter.
   * @param {boolean} [justPaired] Otherwise the list of games would cover each map that has no fight.
   */
  async connect(justPaired = false) {
    this.#hangUp();
    const visit = this.#visit;
    this.pairing = savedPairing(this.board.account);
    if (!this.pairing) return this.open("Pairing");
    const { link } = this.pairing;
    try {
      const chosen = this.isGm ? await chooseEncounter(apiFor(link), this.board) : undefined;
      if (visit !== this.#visit) return;
      this.#problem = "";
      if (this.isGm && !chosen)
        return this.open(justPaired || this.waiting.length ? "Encounters" : undefined);
      const fight = this.#join({ ...link, encounter: chosen?.id });
      if (this.canAddTokens && chosen?.source === sourceOf(this.board))
        fight.lead((error) => this.#report(error));
      fight.tokens?.add(this.waiting);
      this.open();
    } catch (error) {
      if (visit !== this.#visit) return;
      this.#problem = /** @type {Error} */ (error).message;
      if (/** @type {{code?: string}} */ (error).code === "unauthorized") this.open("Pairing");
      else this.#retry = Date.now() + RETRY_MS;
    }
  }

  /** @param {PageName} name @param {HTMLElement} element */
  #makePage(name, element) {
    const { board, pairing } = this;
    if (name === "Pairing" || !pairing)
      return new PairingPage(element, board.account, () => this.connect(true));
    if (name === "Encounters") return new EncountersPage(element, pairing, this);
    return new LinksPage(element, pairing, {
      tabletop: { name: board.account.tabletop, players: () => board.players },
      warning: () => h("p.tl-message", null, t("Tabletop.Links.OnlyHere")),
    });
  }

  /** @param {Link} link */
  #join(link) {
    const element = document.createElement("div");
    this.#dock?.panel.replaceChildren(element);
    // The slim dock has no tabs above it, so its menu has them.
    const menu = () =>
      this.#entries()
        .filter(({ name }) => name !== "Track")
        .map(({ name, run }) => ({ label: say(`Tabs.${name}`), run }))
        .concat({ label: say("Tabs.Fold"), run: () => this.#fold() });
    const giveToken = this.canAddTokens ? this.#giveToken.bind(this) : undefined;
    const host = { words: this.#words, shape: this.#size, menu, giveToken };
    this.fight = new Fight(this.board, link, element, host);
    return this.fight;
  }

  /** @param {string} combatant */
  #giveToken(combatant) {
    const [piece, ...more] = this.board.selection();
    const list = this.fight?.tokens;
    if (!list || list.lease.refused) this.#problem = say(list ? "Outranked" : "Elsewhere");
    else if (!piece || more.length || this.fight?.combatant(piece.id)) this.#problem = say("SelectOne");
    else list.add([piece.id], combatant);
  }

  #hangUp() {
    this.#visit += 1;
    this.#retry = Infinity;
    this.#menu.close();
    this.fight?.close();
    this.fight = undefined;
    this.#dock?.panel.replaceChildren();
  }

  #poll() {
    if (this.#dock && !this.#dock.standing) return this.#leave();
    if (!this.board.ready) return;
    this.#dock ??= new Dock(this.#life.signal);
    this.#menu.session = this;
    if (this.#location !== this.board.location || Date.now() > this.#retry) {
      if (this.#location !== this.board.location) this.waiting = [];
      this.#location = this.board.location;
      this.connect();
    }
    this.fight?.poll();
    this.#draw();
  }

  #leave() {
    this.#hangUp();
    this.#life.abort();
    if (this.#menu.session === this) this.#menu.session = undefined;
  }

  /** A lost connection has the panel's own banner. @param {any} error A Failure or an Error. */
  #report(error) {
    if (error instanceof Error) console.error(error);
    if (error.code !== "offline") this.#problem = error.message;
  }

  #draw() {
    if (!this.#dock) return;
    this.#dock.show(!this.#folded);
    this.#dock.panel.hidden = Boolean(this.#page || this.fight?.idle);
    render(this.#dock.tabs, this.#tabs());
    render(this.#dock.notes, this.#notes());
  }

  /** Lists where this user can go from here. */
  #entries() {
    /** @param {string} name @param {PageName} [page] */
    const to = (name, page) => ({ name, pressed: this.#page === page, run: () => this.open(page) });
    const size = { name: this.#size === "full" ? "Smaller" : "Larger", run: () => this.#resize() };
    return [
      ...(this.fight ? [to("Track")] : []),
      ...(this.isGm ? [to("Encounters", "Encounters"), to("Links", "Links")] : []),
      ...(this.pairing ? [to("Pairing", "Pairing")] : []),
      ...(this.fight?.view && !this.#page ? [{ ...size, pressed: undefined }] : []),
    ];
  }

  #tabs() {
    const props = { key: "fold", "aria-expanded": !this.#folded, onclick: () => this.#fold() };
    const fold = h("button.tl-chip.tl-fold", props, say("Tabs.Turnline"));
    if (this.#folded) return [fold, h("span.tl-muted", null, this.fight?.view?.waiting)];
    return [
      fold,
      this.#entries().map(({ name, pressed, run }) =>
        h("button.tl-chip", { key: name, "aria-pressed": pressed, onclick: run }, say(`Tabs.${name}`)),
      ),
      this.fight?.idle && h("span.tl-muted", null, say("NoFight")),
    ];
  }

  #fold() {
    this.#folded = !this.#folded;
    this.#draw();
  }

  #resize() {
    this.#size = this.#size === "full" ? "slim" : "full";
    remember("planarally.size", this.#size);
    this.fight?.reshape(this.#size);
    this.#draw();
  }

  #notes() {
    const { fight } = this;
    const leading = this.canAddTokens && fight?.view && fight.view.status !== "ended" && !this.#page;
    const texts = [];
    if (leading && !fight.tokens) texts.push(say("Elsewhere"));
    else if (leading && fight.view?.combatants.length === 0) texts.push(say("Empty"));
    const ended = this.isGm && fight?.view?.status === "ended" && !this.#page;
    const next = h("button.tl-button.tl-primary", { onclick: () => this.open("Encounters") }, say("Next"));
    const forget = () => {
      this.#problem = "";
    };
    return [
      this.#problem &&
        h(".tl-message.tl-problem", { role: "alert" }, h("p", null, this.#problem), dismiss(forget)),
      texts.map((text) => h(".tl-message", { key: text, role: "status" }, h("p", null, text))),
      ended && h(".tl-message", { key: "ended" }, h("p", null, say("Ended")), next),
    ];
  }
}
