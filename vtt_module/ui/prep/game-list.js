// The list of games, under the bridge's headings and with a search box. Each page draws its own entries.

import { h } from "../core/dom.js";
import { grouped } from "../core/offers.js";
import { matcher, searchBox } from "../core/search.js";
import { t } from "../core/words.js";

/** @import { Content } from "../core/dom.js" */
/** @typedef {{id: string, title: string, summary: string, group: string}} Listed */

/** Punctuation does not count, so that "d&d", "DnD" and "dnd 5e" all find something. */
const unpunctuated = (/** @type {string} */ text) => text.replace(/[^\p{L}\p{N}\s]/gu, "");

/**
 * Gives the games that have every word of the search, under their headings.
 * @template {Listed} Game
 * @param {Game[]} games @param {string} search
 */
export function findGames(games, search) {
  const matches = matcher(unpunctuated(search));
  const found = games.filter(({ id, title, summary, group }) =>
    matches(unpunctuated([id, title, summary, group].join(" "))),
  );
  return grouped(found, ({ group }) => group);
}

/** The game that the table played last may be far down the list. @param {HTMLElement} list */
function showChosen(list) {
  const chosen = list.querySelector(":checked")?.getBoundingClientRect();
  const { top, bottom } = list.getBoundingClientRect();
  if (chosen && chosen.bottom > bottom) list.scrollTop = chosen.top - (top + bottom) / 2;
}

export class GameList {
  #search = "";
  #redraw;

  /** @param {() => void} redraw */
  constructor(redraw) {
    this.#redraw = redraw;
  }

  /**
   * @template {Listed} Game
   * @param {Game[]} games @param {(game: Game) => Content} entry
   */
  draw(games, entry) {
    const groups = findGames(games, this.#search);
    const search = (/** @type {string} */ typed) => {
      this.#search = typed;
      this.#redraw();
    };
    const takeFirst = (/** @type {any} */ box) =>
      box.parentElement.querySelector(".tl-game-groups :is(input, button)")?.click();
    return h(
      ".tl-game-list",
      null,
      searchBox(t("Games.Search"), this.#search, search, takeFirst),
      h(
        ".tl-game-groups",
        { mounted: showChosen },
        groups.map(([group, members]) =>
          h(
            ".tl-game-group",
            { key: group, role: "group", "aria-label": group },
            h("h3", null, group),
            ...members.map(entry),
          ),
        ),
        !groups.length && h("p.tl-muted", { role: "status" }, t("Games.NoneFound")),
      ),
    );
  }
}
