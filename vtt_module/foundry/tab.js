// A Tab puts the module's parts together in one browser tab, and ties them to Foundry's hooks.

import { Api } from "./api.js";
import { openChannel } from "./link/channel.js";
import { Uplink } from "./link/uplink.js";
import { ViewStore } from "./link/view-store.js";
import { answerProbes } from "./self-test/socket-checks.js";
import { pairing } from "./settings.js";
import { forgetGuess } from "./sheets/sheets.js";
import { askWhoRuns, choose, handBack } from "./sync/choice.js";
import { encounterOf, isNew, runnerOf } from "./sync/combats.js";
import { sortAgain } from "./sync/tracker.js";
import { watchBadges } from "./ui/badges.js";
import { watchMap } from "./ui/map.js";
import { messageOf, report, say, warn } from "./ui/notices.js";
import { PanelHost } from "./ui/panel-host.js";
import { Setup } from "./ui/setup.js";
import { decorateTracker } from "./ui/sidebar.js";

const ADOPTION_MS = 5_000;

export class Tab {
  store = new ViewStore();
  uplink = new Uplink(this.store);
  setup = new Setup(this.store, this.uplink);
  /** @type {import("./ui/panel-host.js").Choices} */
  #choices = {
    openSetup: () => this.setup.open(),
    run: (combat) => this.#run(combat).catch(report),
    handBack: (combat) => handBack(combat, this.api.view(combat)).catch(report),
  };
  panelHost = new PanelHost(this.store, this.uplink, this.#choices);
  api = new Api(this.store, this.uplink, this.panelHost);
  #listed = "";

  constructor() {
    openChannel();
    answerProbes();
    watchMap(this.panelHost);
    watchBadges(this.store);
    const refresh = () => this.panelHost.refresh();
    this.store.onChange(refresh);
    this.store.onChange(() => this.#redrawTracker());
    Hooks.on("updateActor", forgetGuess);
    Hooks.on("renderCombatTracker", (tracker, element) => {
      decorateTracker(element, tracker.viewed, this.store, this.#choices);
      refresh();
    });
    Hooks.on("canvasReady", refresh);
    Hooks.on("deleteCombat", refresh);
    Hooks.on("updateCombat", (_combat, changed) => {
      if (foundry.utils.hasProperty(changed, "flags.turnline.encounter")) sortAgain();
      this.store.changed();
    });
    // Closing also gives up the lease, which a tab that cannot reach Foundry has no use for.
    game.socket.on("disconnect", () => this.uplink.disconnect(say("Relay.NoFoundry")));
    game.socket.on("connect", () => this.uplink.reconnect());
    refresh();
    ui.combat?.render();
    if (game.user.isGM && !pairing() && !game.settings.get("turnline", "game")) this.setup.open();
  }

  settingsChanged() {
    this.uplink.settingsChanged();
    sortAgain();
    this.panelHost.refresh();
  }

  /**
   * Answers a button of Foundry's tracker, or a key binding.
   * @param {Combat.Implementation | null | undefined} combat @param {string} name
   */
  press(combat, name) {
    const { state, reason = "" } = this.store.status;
    if (state === "offline") return warn(game.user.isGM ? say("Choice.Offline", { reason }) : reason);
    // Starting may ask for stats or rolls, so the panel has to be in sight.
    if (name === "start") this.panelHost.reveal();
    if (encounterOf(combat) === this.panelHost.encounter && this.api.press(name)) return;
    const offers = combat ? this.api.view(combat)?.offers : [];
    const offer = offers?.find(({ gesture, action }) => gesture === name || action === name);
    if (!combat || !offer) return warn(this.store.status.reason ?? say("Tracker.NothingToPress"));
    const { action, actor, args } = offer;
    this.api.send({ action, actor, args }, combat).catch((error) => warn(messageOf(error)));
  }

  /**
   * Asks who runs a Combat, if that is still open, and gives false if the GM closes the question.
   * @param {Combat.Implementation} combat
   */
  async mayBegin(combat) {
    if (this.#canAdopt && !encounterOf(combat) && runnerOf(combat) === "ask" && combat.combatants.size > 0) {
      const answer = await askWhoRuns();
      if (answer === null) return false;
      await choose(combat, answer ? "turnline" : "foundry");
    }
    // Begin Combat can be clicked sooner than the leader links a new Combat.
    if (this.#canAdopt && (isNew(combat) || encounterOf(combat))) {
      await this.store.until(() => this.api.view(combat)?.combatants.length, ADOPTION_MS);
    }
    // Foundry is about to begin it, and a link that came later would start it over.
    if (isNew(combat)) await choose(combat, "foundry").then(() => warn(say("Choice.Without")));
    return true;
  }

  get #canAdopt() {
    return this.store.status.state === "online" && Boolean(game.settings.get("turnline", "game"));
  }

  /** @param {Combat.Implementation} combat */
  async #run(combat) {
    await (this.#canAdopt ? choose(combat, "turnline") : this.setup.open());
  }

  /**
   * Says whether this user's view leaves a combatant out, or gives undefined while there is no view.
   * @param {Combatant.Implementation} combatant
   */
  conceals(combatant) {
    const view = this.store.views.get(encounterOf(combatant.parent) ?? "");
    return view ? !this.store.find(combatant) : undefined;
  }

  /** Foundry's tracker lists only those who are in this user's views, by their names there. */
  #redrawTracker() {
    const listed = [...this.store.views.values()]
      .map((view) => view?.combatants.map(({ token, name }) => [token, name]))
      .join();
    if (listed === this.#listed) return;
    this.#listed = listed;
    ui.combat?.render();
  }
}
