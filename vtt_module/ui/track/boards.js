// A board is a game's own table of facts, such as pending damage.

import { h } from "../core/dom.js";

/** @import { Board, View } from "../net/protocol.js" */

/** @param {View} view */
export const boards = (view) => view.boards.length > 0 && h(".tl-boards", null, view.boards.map(board));

/** @param {Board} board */
function board({ title, sections }) {
  return h(
    "section.tl-board",
    { key: title, "aria-label": title },
    h("h2", null, title),
    h(
      ".tl-sections",
      null,
      sections.map((section) =>
        h(
          "div",
          null,
          section.title && h("h3", null, section.title),
          section.lines.map((line) => h("p", null, line)),
        ),
      ),
    ),
  );
}
