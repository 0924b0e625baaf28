// This module lays out the full panel and the shared screen. dock.js has the third shape.

import { bar } from "./bar/bar.js";
import { prompts } from "./bar/prompts.js";
import { board, boardOf, tip } from "./board/board.js";
import { h } from "./core/dom.js";
import { face } from "./core/face.js";
import { t } from "./core/words.js";
import { subjectPanel } from "./creature.js";
import { banners, header } from "./header.js";
import { nextFight } from "./prep/next-fight.js";
import { openRecap } from "./prep/recap.js";
import { boards } from "./track/boards.js";
import { journal } from "./track/journal.js";
import { outcome } from "./track/outcome.js";
import { track } from "./track/track.js";

/** @import { Alerts } from "./alerts.js" */
/** @import { PanelState } from "./core/state.js" */

const SPOTLIT = 4;

/** @param {PanelState} state @param {Alerts} alerts */
export function full(state, alerts) {
  const { view, narrow, hasSide } = state;
  const grid = boardOf(state);
  const acting = h(".tl-acting", null, prompts(state), bar(state, alerts.timer()));
  const recap = h("button.tl-button", { key: "recap", onclick: () => openRecap(state) }, t("Next.Recap"));
  const map = grid && [
    board(state, grid),
    h(".tl-caption", null, outcome(state), !view.outcome && tip(state)),
  ];
  // Above a board, the track runs across both columns. On a phone, what can be done comes before it.
  const split = !grid && view.layout === "list" && view.status !== "setup";
  const order = narrow ? [map, acting, track(state)] : [map || track(state), acting];
  const play = grid ? order : [outcome(state), h(".tl-order-and-acts", { class: { split } }, order)];
  const besideBoard = hasSide && grid;
  const record = [boards(view), journal(state)];
  return [
    header(state),
    h(".tl-banners", null, ...banners(state)),
    nextFight(state, recap),
    grid && !narrow && track(state),
    h(
      ".tl-columns-of-play",
      { class: { sided: hasSide } },
      h(".tl-play", null, play, !besideBoard && record),
      hasSide && h(".tl-side-panel", null, subjectPanel(state), besideBoard && record),
    ),
  ];
}

/** It says who is up, who follows and what has just happened, for a whole room. @param {PanelState} state */
export function screen(state) {
  const { view } = state;
  const grid = boardOf(state);
  const awaitsOthers =
    view.awaited.join() !== view.turns.map(({ actor }) => actor).join() || !view.turns.length;
  const words = view.status === "ended" ? t("Web.ended") : awaitsOthers && view.waiting;
  const waiting = words && h("h2.tl-awaited", null, words);
  return [
    header(state),
    h(".tl-banners", null, ...banners(state)),
    h(
      ".tl-stage",
      null,
      h(".tl-order", null, grid && waiting, track(state)),
      h(
        ".tl-scene",
        null,
        grid ? board(state, grid) : [waiting || spotlight(state), boards(view)],
        outcome(state),
      ),
    ),
  ];
}

/** Without a board, whoever is up has the room to themselves. @param {PanelState} state */
function spotlight(state) {
  const up = state.view.turns.flatMap(({ actor }) => state.combatant(actor) ?? []);
  const effects =
    up.length === 1 && up[0].effects?.map(({ icon = "", label }) => `${icon} ${label}`).join("  ");
  return h(
    ".tl-spotlight",
    { class: { several: up.length > 1 } },
    h("div", null, up.slice(0, SPOTLIT).map(face)),
    h("p", null, t("Track.Now")),
    h("h2", null, up.length > 1 ? state.view.waiting : up[0]?.name),
    effects && h("p.tl-muted", null, effects),
  );
}
