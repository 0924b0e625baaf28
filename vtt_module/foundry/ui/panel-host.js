// PanelHost decides which encounter this tab shows, and where. The panel stays mounted while it is out of
// sight, so that alerts, key bindings and the token HUD go on working.

import { h, render } from "../../ui/core/dom.js";
import { mount } from "../../ui/panel.js";
import { rollFaces } from "../dice.js";
import { combatOf, encounterOf, linkedEncounters, SCRATCH } from "../sync/combats.js";
import { nextCombat, reopen } from "../sync/reopen.js";
import { Frame } from "./frame.js";
import {
  clearTargets,
  focusToken,
  giveToken,
  hoverToken,
  lightTokens,
  openSheet,
  selection,
  targets,
} from "./map.js";
import { inform, report, say, words } from "./notices.js";

/** @import { Host, Panel } from "../../ui/host.js" */
/** @import { View } from "../../ui/net/protocol.js" */
/** @import { Uplink } from "../link/uplink.js" */
/** @import { ViewStore } from "../link/view-store.js" */

/**
 * @typedef {object} Choices These are what a GM can do about a Combat.
 * @property {() => unknown} openSetup
 * @property {(combat: Combat.Implementation) => unknown} run
 * @property {(combat: Combat.Implementation) => unknown} handBack
 */
/** @typedef {{label: string, run(): unknown}} Entry */

const FRAMES = {
  dock: { id: "turnline-dock", window: { frame: false, positioned: false } },
  window: {
    id: "turnline-window",
    window: { title: "TURNLINE.Foundry.Title", icon: "fa-solid fa-timeline", resizable: true },
    position: { width: 960 },
  },
};

export class PanelHost {
  /** @type {Panel | undefined} */
  panel;
  /** @type {string | undefined} */
  encounter;
  #store;
  #uplink;
  #choices;
  #root = document.createElement("div");
  #note = this.#root.appendChild(document.createElement("div"));
  #mount = this.#root.appendChild(document.createElement("div"));
  /** @type {keyof typeof FRAMES} */
  #placement = "dock";
  /** @type {Frame | undefined} */
  #frame;
  #dismissed = false;
  /** @type {View | undefined} This fight has just ended, and its Combat with it. */
  #ended;

  /** @param {ViewStore} store @param {Uplink} uplink @param {Choices} choices */
  constructor(store, uplink, choices) {
    this.#store = store;
    this.#uplink = uplink;
    this.#choices = choices;
    this.#root.className = "turnline-panel-host";
  }

  refresh() {
    const encounter = this.#choose();
    const placement = game.settings.get("turnline", "placement") === "window" ? "window" : "dock";
    if (placement !== this.#placement) this.#show(false);
    if (encounter !== this.encounter) {
      const { view } = this;
      this.#ended = !encounter && game.user.isGM && view?.status === "ended" ? view : undefined;
    }
    if (encounter !== this.encounter || placement !== this.#placement) {
      this.encounter = encounter;
      this.#placement = placement;
      this.#remount();
    }
    const note = this.#explain();
    render(this.#note, note);
    this.#mount.hidden = !this.view;
    this.#show(!this.#dismissed && Boolean(this.view || note));
  }

  toggle() {
    if (!this.#frame && !this.#dismissed)
      return game.user.isGM ? this.#choices.openSetup() : inform(say("NoFight"));
    this.#dismissed = !this.#dismissed;
    this.refresh();
  }

  reveal() {
    this.#dismissed = false;
    this.refresh();
  }

  /** Moves the panel between the dock and a window. */
  move() {
    this.#dismissed = false;
    game.settings.set("turnline", "placement", this.#placement === "dock" ? "window" : "dock");
  }

  get view() {
    return this.#store.views.get(this.encounter ?? "");
  }

  /** Prefers the Combat in the sidebar, and then a fight elsewhere in which this player has someone. */
  #choose() {
    const viewed = encounterOf(game.combat);
    if (game.user.isGM || this.#store.views.get(viewed ?? "")) return viewed;
    const mine = (/** @type {string} */ id) =>
      this.#store.views.get(id)?.combatants.some((each) => each.mine);
    return linkedEncounters().find(mine) ?? viewed;
  }

  #remount() {
    this.panel?.destroy();
    this.panel = undefined;
    lightTokens([]);
    if (!this.encounter) return;
    this.#dismissed = false;
    this.panel = mount(this.#mount, this.#uplink.connection(this.encounter), this.#host());
    this.panel.setTargets(targets());
    this.panel.setSelected(selection());
  }

  /** @returns {Host} */
  #host() {
    const docked = this.#placement === "dock";
    return {
      words,
      shape: docked ? "slim" : "full",
      notify: inform,
      sound: () => game.settings.get("turnline", "sound"),
      users: () => game.users.filter((user) => !user.isGM).map(({ id, name }) => ({ id, name })),
      focusToken,
      hoverToken,
      clearTargets,
      openSheet,
      giveToken: (card) => giveToken(combatOf(this.encounter ?? ""), card).catch(report),
      highlight: lightTokens,
      offlineActions: () => this.#leaving(),
      roll: (count, sides, _reason, token) =>
        rollFaces(
          count,
          sides,
          token ? this.view?.combatants.find((each) => each.token === token) : undefined,
        ),
      menu: () => [
        { label: say(docked ? "Float" : "Dock"), run: () => this.move() },
        { label: say("Hide"), run: () => this.toggle() },
        ...(game.user.isGM ? [this.#settingUp(), ...this.#leaving()] : []),
      ],
    };
  }

  /** @returns {Entry} */
  #settingUp() {
    return { label: say("Setup.Open"), run: this.#choices.openSetup };
  }

  /** @returns {Entry[]} */
  #leaving() {
    const combat = game.user.isGM && this.encounter && combatOf(this.encounter);
    return combat ? [{ label: say("Choice.HandBack"), run: () => this.#choices.handBack(combat) }] : [];
  }

  /** Says why there is no track to show, where somebody would expect one. */
  #explain() {
    const { state, reason = "" } = this.#store.status;
    const combat = this.encounter ? combatOf(this.encounter) : game.combat;
    if (this.encounter === SCRATCH) return note(say("SelfTest.Running"));
    if (this.#ended && !combat) return this.#afterwards(this.#ended);
    if (this.view || !combat || state === "connecting") return null;
    if (!game.user.isGM) return state === "offline" && this.encounter ? note(reason) : null;
    const declined = combat.getFlag("turnline", "choice") === "foundry";
    if (!this.encounter && (declined || game.settings.get("turnline", "adoption") !== "always")) return null;
    if (state === "offline") return note(reason, this.#settingUp(), ...this.#leaving());
    if (!game.settings.get("turnline", "game")) return note(say("Setup.Unfinished"), this.#settingUp());
    const lost = this.view === null;
    if (!lost && (this.encounter || combat.round === 0)) return null;
    const restart = { label: say("Tracker.Restart"), run: () => this.#choices.run(combat) };
    return note(say(lost ? "Tracker.Lost" : "Tracker.Unlinked"), restart, ...this.#leaving());
  }

  /** @param {View} ended */
  #afterwards(ended) {
    const forget = () => {
      this.#ended = undefined;
      this.refresh();
    };
    return note(
      say("Ended.Text", { name: ended.name }),
      { label: say("Ended.Next"), run: () => nextCombat(ended).catch(report) },
      { label: say("Setup.Reopen"), run: () => reopen(this.#uplink, ended.id).catch(report) },
      { label: say("Ended.Close"), run: forget },
    );
  }

  /** @param {boolean} wanted */
  #show(wanted) {
    if (wanted === Boolean(this.#frame)) return;
    const old = this.#frame;
    this.#frame = undefined;
    old?.close({ animate: false });
    if (!wanted) return;
    const frame = new Frame(this.#root, FRAMES[this.#placement], () => {
      if (this.#frame !== frame) return;
      this.#frame = undefined;
      this.#dismissed = true;
    });
    this.#frame = frame;
    frame.render({ force: true });
  }
}

/** @param {string} text @param {Entry[]} entries */
function note(text, ...entries) {
  const buttons = entries.map(({ label, run }) => h("button", { key: label, onclick: () => run() }, label));
  return h("p.turnline-note", { role: "status" }, h("span", null, text), buttons);
}
