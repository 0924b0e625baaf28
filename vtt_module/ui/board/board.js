// The board draws the view's positions on a grid. It has no rules: the bridge says how far a Move reaches.

import { moveOffer } from "../bar/moving.js";
import { promptedTokens } from "../bar/prompts.js";
import { h } from "../core/dom.js";
import { face } from "../core/face.js";
import { picked } from "../core/offers.js";
import { dismiss } from "../core/popups.js";
import { remember, remembered } from "../core/storage.js";
import { t } from "../core/words.js";
import { portrait } from "../track/card.js";
import { healthBar } from "../track/health.js";
import { carrying, mayMove, panning, spacesBetween, zoomBy } from "./handling.js";

/** @import { CombatantView, Grid, Position } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */

/** A tabletop has a map of its own. @param {PanelState} state */
export const boardOf = ({ view, host }) =>
  (host.openEncounter && host.shape !== "slim" && view.board) || null;

/** @param {Position} at */
const spot = ({ x, y, size = 1 }) => ({ "--x": x, "--y": y, "--size": size });

/** @param {PanelState} state @param {Grid} grid */
export function board(state, grid) {
  const { view } = state;
  const up = new Set(view.turns.map(({ actor }) => actor));
  const named = new Set(promptedTokens(state));
  const placed = view.combatants.filter(({ position }) => position);
  const stop = placed.find(({ id }) => id === state.subject?.id) ?? placed[0];
  const style = { "--columns": grid.columns, "--rows": grid.rows, "--zoom": state.board.zoom };
  const isPlayed = state.host.shape !== "screen";
  return h(
    "section.tl-map",
    { "aria-label": t("Board.Title") },
    h(
      ".tl-map-window",
      {
        style,
        tabindex: isPlayed && stop ? undefined : 0,
        role: "group",
        "aria-label": t("Board.Tokens"),
        ...panning(state),
      },
      h(
        ".tl-ground",
        null,
        grid.picture && h("img", { key: grid.picture, src: grid.picture, alt: "", draggable: "false" }),
        h(".tl-squares"),
        reach(state),
        placed.map((who) =>
          token(state, who, { up: up.has(who.id), named: named.has(who.id) }, who === stop),
        ),
        landing(state),
      ),
    ),
    isPlayed && zoomer(state),
  );
}

/** @param {PanelState} state @param {CombatantView} who @param {object} looks @param {boolean} inTabOrder */
function token(state, who, looks, inTabOrder) {
  const { picking, board, map } = state;
  const wanted = picking && picked(picking.field, { card: "", combatant: who.id });
  const warning = picking?.field.warnings?.[who.id];
  const at = /** @type {Position} */ (board.sent?.id === who.id ? board.sent.to : who.position);
  const facts = [who.name, t("Board.At", { column: at.x + 1, row: at.y + 1 }), warning];
  const flags = {
    ...looks,
    wanted,
    unwanted: picking && (!wanted || warning),
    aimed: map.targeted.includes(who.id),
    done: who.out,
    waiting: who.wave,
    movable: mayMove(state, who),
    carried: board.carried?.id === who.id,
  };
  const looksNow = JSON.stringify([who, at, flags, facts, inTabOrder]);
  const last = board.drawn.get(who.id);
  if (last?.looks === looksNow) return last.shape;
  const shape = h(
    "button.tl-token",
    {
      key: who.id,
      "data-token": who.id,
      "data-focus": `token ${who.id}`,
      "aria-label": facts.filter(Boolean).join(", "),
      title: warning || undefined,
      tabindex: inTabOrder && state.host.shape !== "screen" ? 0 : -1,
      class: flags,
      style: spot(at),
      ...carrying(state, who),
    },
    portrait(who),
    h("span", { "aria-hidden": true }, who.health && healthBar(who)),
    h("span.tl-token-name", { "aria-hidden": true }, who.name),
  );
  board.drawn.set(who.id, { looks: looksNow, shape });
  return shape;
}

/** Draws how far each further Move would take whoever is being carried. @param {PanelState} state */
function reach(state) {
  const who = state.combatant(state.board.carried?.id);
  const from = who?.position;
  const bands = Object.keys((from && moveOffer(state, who.id)?.reach) ?? {}).map(Number);
  return bands.map((spaces, key) =>
    h(".tl-reach", { key, style: from && spot({ ...from, size: 2 * spaces + (from.size ?? 1) }) }),
  );
}

/** @param {PanelState} state */
function landing(state) {
  const { carried } = state.board;
  const who = state.combatant(carried?.id);
  if (!carried || !who?.position) return null;
  const [from, { to }] = [who.position, carried];
  const count = spacesBetween(from, to);
  const bands = moveOffer(state, who.id)?.reach;
  const cost =
    bands && (Object.entries(bands).find(([spaces]) => count <= Number(spaces))?.[1] ?? t("Board.TooFar"));
  const [length, turn] = [Math.hypot(to.x - from.x, to.y - from.y), Math.atan2(to.y - from.y, to.x - from.x)];
  const side = { west: to.x > (state.view.board?.columns ?? 0) / 2 };
  return [
    h(".tl-way", { style: { ...spot(from), "--length": length, rotate: `${turn}rad` } }),
    h(".tl-token.tl-ghost", { style: spot(to), "data-landing": true }, face({ ...who, portrait: "" })),
    count > 0 &&
      h(
        "p.tl-cost",
        { role: "status", style: spot(to), class: side },
        h("strong", null, [t("Board.Spaces", { count }), cost].filter(Boolean).join(" · ")),
        carried.lands && ` ${t("Board.Lands", { when: carried.lands })}`,
      ),
  ];
}

/** @param {PanelState} state */
function zoomer(state) {
  const button = (/** @type {string} */ key, /** @type {string} */ sign, /** @type {number} */ factor) =>
    h(
      "button.tl-button",
      { key, "aria-label": t(key), title: t(key), onclick: () => zoomBy(state, factor) },
      sign,
    );
  return h(".tl-zoom", null, button("Board.In", "+", 1.4), button("Board.Out", "−", 1 / 1.4));
}

/** One line says what to try, until it is closed or a token has been moved. @param {PanelState} state */
export function tip(state) {
  if (remembered("board") || state.view.status === "ended") return null;
  const close = () => {
    remember("board", "known");
    state.redraw();
  };
  const key = state.isGm ? (state.view.status === "setup" ? "Board.TryStart" : "Board.Try") : "Board.TryOwn";
  return h(".tl-tip", null, h("p", null, t(key)), dismiss(close));
}
