// The GM runs one encounter at a location. A browser knows only the tokens of the location that it shows,
// so an encounter belongs to one, and is left alone while the GM is elsewhere.

import { createForSource, findBySource } from "../tabletop/encounters.js";
import { h } from "../ui/core/dom.js";
import { field, Page } from "../ui/core/page.js";
import { remember, remembered } from "../ui/core/storage.js";
import { t } from "../ui/core/words.js";
import { GameList } from "../ui/prep/game-list.js";
import { say } from "./words.js";

/** @import { BridgeApi, EncounterSummary } from "../ui/net/bridge-api.js" */
/** @import { Visitor } from "../ui/core/page.js" */
/** @import { Board } from "./board.js" */

/** @param {Board} board */
export const sourceOf = ({ campaign, location }) => `planarally:${campaign}:${location}`;

/** @param {BridgeApi} api */
const listEncounters = async (api) => (await api.encounters()).filter(({ archived }) => !archived);

/**
 * Prefers the encounter last opened here, then the newest here, then one running elsewhere.
 * @param {BridgeApi} api @param {Board} board
 */
export async function chooseEncounter(api, board) {
  const here = sourceOf(board);
  const all = await listEncounters(api);
  return findBySource(all, here, remembered(here)) ?? all.find(({ status }) => status === "running");
}

export class EncountersPage extends Page {
  /** @type {import("../ui/net/bridge-api.js").Game[]} */
  #games = [];
  #gameList = new GameList(this.redraw);
  /** @type {EncounterSummary[]} */
  #listed = [];
  #name = "";
  #session;

  /**
   * @param {HTMLElement} element
   * @param {Visitor} visitor
   * @param {{board: Board, waiting: string[], connect(): unknown}} session
   */
  constructor(element, visitor, session) {
    super(element, visitor);
    this.#session = session;
  }

  /** @override */
  async load() {
    const usable = ["", sourceOf(this.#session.board)];
    this.#listed = (await listEncounters(this.api)).filter(({ source }) => usable.includes(source));
    this.#games = (await this.api.games()).games;
  }

  /** @override */
  draw() {
    return [this.#games.length > 0 && this.#maker(), this.#listed.length > 0 && this.#list()];
  }

  #maker() {
    const oninput = (/** @type {any} */ event) => {
      this.#name = event.target.value;
    };
    const game = (/** @type {{id: string, title: string, summary: string}} */ { id, title, summary }) =>
      h(
        "button.tl-button",
        { key: id, title: summary, onclick: () => this.run(() => this.#create(id)) },
        title,
      );
    const count = this.#session.waiting.length;
    return h(
      "section.tl-box",
      { key: "new", "aria-label": t("Web.New") },
      h("h2", null, t("Web.New")),
      field(say("Encounters.Name"), h("input.tl-input", { placeholder: t("Web.NameExample"), oninput })),
      h("p", null, say(count ? "Encounters.PickForTokens" : "Encounters.Pick")),
      this.#gameList.draw(this.#games, game),
    );
  }

  #list() {
    const row = (/** @type {EncounterSummary} */ { id, name, game, status }) =>
      h(
        "li",
        { key: id },
        h(
          ".tl-list-name",
          null,
          h("strong", null, name),
          h("p.tl-muted", null, `${game} · ${t(`Web.${status}`)}`),
        ),
        this.button("PlanarAlly.Encounters.Open", name, () => this.#adopt(id)),
      );
    return h(
      "section.tl-box",
      { key: "listed", "aria-label": t("Web.Yours") },
      h("h2", null, t("Web.Yours")),
      h("ul.tl-list", null, this.#listed.map(row)),
    );
  }

  /** @param {string} ruleset */
  async #create(ruleset) {
    const name = this.#name.trim() || say("Encounters.Unnamed");
    const { id } = await createForSource(this.api, { name, ruleset, source: sourceOf(this.#session.board) });
    await this.#open(id);
  }

  /** @param {string} id */
  async #adopt(id) {
    await this.api.encounter(id).update({ source: sourceOf(this.#session.board) });
    await this.#open(id);
  }

  /** @param {string} id */
  async #open(id) {
    remember(sourceOf(this.#session.board), id);
    await this.#session.connect();
  }
}
