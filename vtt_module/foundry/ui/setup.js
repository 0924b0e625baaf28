// In the set-up window a GM pairs the browser, picks the game and its sheet fields, reopens encounters,
// and runs the self-test.

import { pairingForm } from "../../tabletop/pairing.js";
import { h, render } from "../../ui/core/dom.js";
import { pair } from "../link/pairing.js";
import { runSelfTest } from "../self-test/run.js";
import { pairing, setPairing } from "../settings.js";
import { loadGames } from "../sheets/games.js";
import { combatOf } from "../sync/combats.js";
import { reopen } from "../sync/reopen.js";
import { Frame } from "./frame.js";
import { GameForm } from "./game-form.js";
import { inform, messageOf, say } from "./notices.js";

/** @import { EncounterSummary } from "../../ui/net/bridge-api.js" */
/** @import { MappedGame } from "../sheets/games.js" */
/** @import { Uplink } from "../link/uplink.js" */
/** @import { ViewStore } from "../link/view-store.js" */

const OPTIONS = {
  id: "turnline-setup",
  window: { title: "TURNLINE.Foundry.Setup.Title", icon: "fa-solid fa-timeline" },
  position: { width: 560 },
};

export class Setup {
  #store;
  #uplink;
  #root = document.createElement("div");
  #frame = new Frame(this.#root, OPTIONS);
  #busy = false;
  #problem = "";
  /** @type {MappedGame[]} */
  #games = [];
  /** @type {EncounterSummary[]} */
  #encounters = [];
  #form = new GameForm(() => this.#draw());
  /** @type {{summary: string, report?: string} | undefined} */
  #tested;

  /** @param {ViewStore} store @param {Uplink} uplink */
  constructor(store, uplink) {
    this.#store = store;
    this.#uplink = uplink;
    this.#root.className = "turnline-setup";
    let { status } = store;
    store.onChange(() => {
      if (store.status !== status && this.#frame.rendered) this.#load();
      status = store.status;
    });
  }

  async open() {
    this.#form = new GameForm(() => this.#draw());
    this.#problem = "";
    this.#draw();
    await this.#frame.render({ force: true });
    await this.#load();
  }

  async #load() {
    this.#draw();
    if (this.#store.status.state !== "online") return;
    try {
      this.#games = await loadGames(this.#uplink.api);
      this.#encounters = await this.#uplink.api.encounters();
    } catch (error) {
      this.#problem = messageOf(error);
    }
    this.#draw();
  }

  /** @param {() => Promise<unknown>} work */
  async #attempt(work) {
    if (this.#busy) return;
    [this.#busy, this.#problem] = [true, ""];
    this.#draw();
    this.#problem = await work().then(() => "", messageOf);
    this.#busy = false;
    this.#draw();
  }

  #draw() {
    const online = this.#store.status.state === "online";
    render(
      this.#root,
      this.#bridge(),
      this.#problem && h("p.turnline-problem", { role: "alert" }, this.#problem),
      online &&
        this.#games.length > 0 && [
          this.#form.draw(this.#games, (save) => this.#attempt(() => this.#save(save))),
          this.#past(),
        ],
      this.#selfTest(),
    );
  }

  #bridge() {
    const link = pairing();
    const { state, reason } = this.#store.status;
    const online = say(link ? "Setup.Connected" : "Setup.Relayed", { address: link?.address ?? "" });
    const status = state === "online" ? online : link && (reason ?? say("Setup.Connecting"));
    /** @param {string} pasted @param {HTMLFormElement} form */
    const connect = (pasted, form) => this.#attempt(() => pair(pasted).then(() => form.reset()));
    return h(
      "section",
      { key: "bridge" },
      h("h2", null, say("Setup.Bridge")),
      status &&
        h(
          "p.turnline-row",
          null,
          h("span", { role: "status", "data-state": state }, status),
          link && h("button", { onclick: () => setPairing(undefined) }, say("Setup.Forget")),
        ),
      !(link && state === "online") && [
        h("p.turnline-hint", null, say("Setup.PasteHint")),
        pairingForm({ label: say("Setup.Link"), busy: this.#busy, pair: connect }),
      ],
    );
  }

  /** @param {() => Promise<string>} save It stores the form, and gives the game's id. */
  async #save(save) {
    await this.#switchUnstarted(await save());
    inform(say("Setup.Saved"));
    await this.#frame.close();
  }

  /** @param {string} ruleset */
  async #switchUnstarted(ruleset) {
    for (const [id, view] of this.#store.views) {
      const differs = view?.status === "setup" && view.ruleset !== ruleset && combatOf(id);
      if (differs) await this.#uplink.send(id, { action: "set_game", args: { ruleset } });
    }
  }

  #selfTest() {
    const { summary, report } = this.#tested ?? {};
    const run = async () => {
      this.#tested = { summary: say("SelfTest.Running") };
      this.#draw();
      const rules = this.#games.find(({ id }) => id === game.settings.get("turnline", "game"));
      this.#tested = await runSelfTest({ rules, online: this.#store.status.state === "online" });
    };
    const copy = () => game.clipboard.copyPlainText(report ?? "").then(() => inform(say("SelfTest.Copied")));
    const mounted = (/** @type {HTMLElement} */ box) => box.scrollIntoView({ block: "nearest" });
    return h(
      "section",
      { key: "self-test" },
      h("h2", null, say("SelfTest.Title")),
      h(
        "p.turnline-row",
        null,
        h("span", { "aria-live": "polite" }, summary ?? say("SelfTest.Hint")),
        report && h("button", { key: "copy", onclick: copy }, say("SelfTest.Copy")),
        h(
          "button",
          { key: "run", disabled: this.#busy, onclick: () => this.#attempt(run) },
          say("SelfTest.Run"),
        ),
      ),
      report &&
        h("textarea", {
          readonly: true,
          rows: 12,
          "aria-label": say("SelfTest.Report"),
          value: report,
          mounted,
        }),
    );
  }

  #past() {
    const past = this.#encounters.filter(({ id, archived }) => !archived && !combatOf(id));
    const row = (/** @type {EncounterSummary} */ { id, name, game: title }) => {
      const onclick = () => this.#attempt(() => reopen(this.#uplink, id).then(() => this.#frame.close()));
      const button = h(
        "button",
        { onclick, "aria-label": say("Setup.ReopenNamed", { name }) },
        say("Setup.Reopen"),
      );
      return h("p.turnline-row", { key: id }, h("span", null, `${name} · ${title}`), button);
    };
    return past.length > 0 && h("section", null, h("h2", null, say("Setup.Past")), past.map(row));
  }
}
