// This module draws the encounter's menu.

import { setSound, wantsSound } from "./alerts.js";
import { entry } from "./bar/controls.js";
import { canSetUpBoard, setUpBoard } from "./board/set-up.js";
import { h } from "./core/dom.js";
import { viewAs } from "./core/history.js";
import { openKeys } from "./core/keys.js";
import { offersAt, unaimed } from "./core/offers.js";
import { SCREEN } from "./core/viewers.js";
import { t } from "./core/words.js";
import { groups, item } from "./menu-parts.js";
import { openRecap } from "./prep/recap.js";
import { journal } from "./track/journal.js";

/** @import { PanelState, Popup } from "./core/state.js" */

/** @param {PanelState} state @returns {Popup} */
export function encounterMenu(state) {
  const closing = (/** @type {() => unknown} */ run) => () => {
    state.close();
    run();
  };
  const draw = () => {
    const attempts = offersAt(state.view, "menu").map((offer) => unaimed(state, offer));
    return [
      state.host.shape === "slim" && headerItems(state),
      ...groups(state, attempts),
      h(
        ".tl-menu-group",
        { key: "panel" },
        canSetUpBoard(state) &&
          item(t(state.view.board ? "Board.Change" : "Board.Add"), () => setUpBoard(state)),
        item(t("Recap.Open"), () => openRecap(state)),
        state.host.menu?.().map(({ label, run }) => item(label, closing(run))),
        !state.host.sound &&
          item(
            t(wantsSound(state) ? "Menu.Mute" : "Menu.Unmute"),
            closing(() => setSound(!wantsSound(state))),
          ),
        item(t("Keys.Title"), () => openKeys(state)),
      ),
    ];
  };
  return { title: t("Menu.Title"), wide: state.isGm, draw };
}

/** Draws what a full panel has in its header and under its bar. @param {PanelState} state */
function headerItems(state) {
  const tools = offersAt(state.view, "header").filter(({ action }) => action !== "undo" && action !== "redo");
  const instead = (/** @type {Popup} */ popup) => () => state.open({ ...popup, anchor: state.popup?.anchor });
  return h(
    ".tl-menu-group",
    { key: "header" },
    h("h3", null, `${state.view.name} · ${state.view.game}`),
    tools.map((offer) => entry(state, { offer, args: {} })),
    state.view.journal.length > 0 &&
      item(
        t("History.Journal"),
        instead({ title: t("History.Journal"), wide: true, draw: () => journal(state) }),
      ),
    state.live?.viewer.role === "gm" && item(t("ViewAs.Open"), instead(viewAsMenu(state))),
  );
}

/** @param {PanelState} state @returns {Popup} */
export function viewAsMenu(state) {
  const draw = () => {
    const users = new Map(state.live?.combatants.flatMap(({ owners = [] }) => owners.map((id) => [id, id])));
    for (const { id, name } of state.host.users?.() ?? []) users.set(id, name);
    return h(
      ".tl-menu-group",
      null,
      [...users].map(([id, name]) => item(name, () => viewAs(state, id))),
      item(t("ViewAs.Screen"), () => viewAs(state, SCREEN)),
    );
  };
  return { title: t("ViewAs.Open"), draw };
}
