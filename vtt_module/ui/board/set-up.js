// In this form the GM adds a board, sizes it, gives it a picture or puts it away.

import { h } from "../core/dom.js";
import { field, submitting } from "../core/page.js";
import { t } from "../core/words.js";
import { choosePicture, uploadMap } from "../prep/portraits.js";

/** @import { PanelState } from "../core/state.js" */

/** @param {PanelState} state */
export const canSetUpBoard = (state) => Boolean(state.host.openEncounter && state.offer("set_board"));

/** Without a board, one click adds one. @param {PanelState} state */
export function setUpBoard(state) {
  const send = (/** @type {string} */ action, args = {}) => {
    const offer = state.offer(action);
    return offer && state.send({ offer, args }, () => state.close());
  };
  if (!state.view.board) return send("set_board");
  const { columns, rows } = state.view.board;
  const limits = (/** @type {string} */ name) =>
    state.offer("set_board")?.fields.find((one) => one.name === name);
  const size = (/** @type {string} */ name, /** @type {number} */ value) => {
    const { label = "", min, max } = limits(name) ?? {};
    const mounted = (/** @type {HTMLInputElement} */ input) => input.setAttribute("value", `${value}`);
    return field(label, h("input.tl-input", { name, type: "number", required: true, min, max, mounted }));
  };
  /** The picture keeps its shape, so the rows follow from the columns. @param {File} file */
  const usePicture = async (file) => {
    const map = await state.tryOrShow(() => uploadMap(state.api, file));
    const { min, max } = limits("rows") ?? {};
    const fitting = map && Math.min(Math.max(Math.round(columns / map.aspect), min ?? 0), max ?? Infinity);
    if (map) send("set_board", { picture: map.address, rows: fitting });
  };
  const button = (/** @type {string} */ key, /** @type {() => unknown} */ onclick) =>
    h("button.tl-button", { key, onclick }, t(key));
  const onsubmit = submitting((typed) =>
    send("set_board", { columns: Number(typed.columns), rows: Number(typed.rows) }),
  );
  const draw = () =>
    h(
      "form.tl-board-form",
      { onsubmit },
      size("columns", columns),
      size("rows", rows),
      h(
        ".tl-actions",
        null,
        h("button.tl-button.tl-primary", { type: "submit" }, t("Board.Save")),
        button("Board.Picture", () => choosePicture(usePicture)),
        state.view.board?.picture && button("Board.NoPicture", () => send("set_board", { picture: "" })),
        button("Board.Remove", () => send("remove_board")),
      ),
    );
  state.open({ title: t("Board.Title"), draw });
}
