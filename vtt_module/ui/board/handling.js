// This module turns pointers and keys on the board into commands, and pans and zooms it.

import { aimAt, moveOffer } from "../bar/moving.js";
import { remember } from "../core/storage.js";
import { t } from "../core/words.js";
import { forecastOf } from "../track/forecast.js";
import { emptyLane } from "../track/ruler.js";

/** @import { Props } from "../core/dom.js" */
/** @import { CombatantView, Position } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */

/** A press that strays less far than this, in pixels, is a click. */
const CLICK = 6;
const LINGER_MS = 90;
const MOST_ZOOM = 8;
/** @type {Record<string, [number, number] | undefined>} */
const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/** @type {{x: number, y: number, strayed: boolean} | undefined} Where the pointer went down. */
let press;

/** @param {Position} from @param {Position} to */
export const spacesBetween = (from, to) =>
  Math.round(Math.max(Math.abs(to.x - from.x), Math.abs(to.y - from.y)));

/** @param {PanelState} state @param {CombatantView} who */
export const mayMove = (state, who) =>
  (state.isGm || who.mine) && !who.token && Boolean(state.offer("place"));

/** @param {PanelState} state @param {CombatantView} who @returns {Props} */
export function carrying(state, who) {
  const onclick = () => {
    if (press?.strayed) return;
    state.looking = who.id;
    aimAt(state, who);
    state.redraw();
  };
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    press = undefined;
    if (!useKey(state, who, event)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const onpointerdown = (/** @type {any} */ event) => {
    press = { x: event.clientX, y: event.clientY, strayed: false };
    if (!event.button && mayMove(state, who)) event.currentTarget.setPointerCapture(event.pointerId);
  };
  const onpointermove = (/** @type {any} */ { currentTarget, pointerId, clientX, clientY }) => {
    if (!press || !who.position || !currentTarget.hasPointerCapture(pointerId)) return;
    const [across, down] = [clientX - press.x, clientY - press.y];
    press.strayed ||= Math.hypot(across, down) > CLICK;
    const cell = currentTarget.parentElement.clientWidth / (state.view.board?.columns ?? 1);
    if (press.strayed) carry(state, who, who.position, Math.round(across / cell), Math.round(down / cell));
  };
  const letGo = () => state.board.carried && state.setBoard({ carried: null });
  return {
    onclick,
    onkeydown,
    onpointerdown,
    onpointermove,
    onpointerup: () => drop(state, who),
    onpointercancel: letGo,
    onblur: letGo,
  };
}

/** Arrows carry a token and Enter puts it down. Page Up and Page Down go to another. @param {PanelState} state @param {CombatantView} who @param {any} event */
function useKey(state, who, { key, currentTarget }) {
  const [step, { carried }] = [STEPS[key], state.board];
  if (step && who.position && mayMove(state, who)) carry(state, who, carried?.to ?? who.position, ...step);
  else if (key === "Enter" && carried) drop(state, who);
  else if (key === "Escape" && carried) state.setBoard({ carried: null });
  else if (key === "PageDown" || key === "PageUp") {
    const all = [...currentTarget.parentElement.querySelectorAll("[data-token]")];
    all.at((all.indexOf(currentTarget) + (key === "PageUp" ? -1 : 1)) % all.length).focus();
  } else return false;
  return true;
}

/** @param {PanelState} state @param {CombatantView} who @param {Position} from @param {number} across @param {number} down */
function carry(state, who, from, across, down) {
  const { columns = 1, rows = 1 } = state.view.board ?? {};
  const within = (/** @type {number} */ at, /** @type {number} */ most) =>
    Math.min(Math.max(at, 0), most - 1);
  const to = { ...from, x: within(from.x + across, columns), y: within(from.y + down, rows) };
  const { carried: before } = state.board;
  if (before && spacesBetween(before.to, to) === 0) return;
  const carried = { id: who.id, to, lands: "" };
  state.setBoard({ carried });
  const attempt = moveAttempt(state, who, to);
  setTimeout(async () => {
    const forecast = attempt && state.board.carried === carried && (await forecastOf(state, attempt));
    if (!forecast || state.board.carried !== carried) return;
    const { text = "", at } = forecast.outlook ?? {};
    carried.lands = typeof at === "number" ? emptyLane(at, forecast.unit).label : "";
    state.set({ hint: { text, forecast } });
  }, LINGER_MS);
}

/** Where moving costs the one who is up nothing, there is no Move. @param {PanelState} state @param {CombatantView} who @param {Position} to */
function moveAttempt(state, { id, position: from }, to) {
  const offer = moveOffer(state, id);
  return offer && from && { offer, args: { path: [from, to].map(({ x, y }) => [x, y]) } };
}

/** The token waits where it was put until the bridge has answered. @param {PanelState} state @param {CombatantView} who */
async function drop(state, who) {
  const { carried } = state.board;
  if (!carried) return;
  state.set({ hint: null, board: { ...state.board, carried: null } });
  const { to } = carried;
  const there = state.view.combatants.find(
    (one) => !one.out && !one.hidden && !one.wave && one.position && spacesBetween(one.position, to) === 0,
  );
  if (there) return there.id === who.id || state.inform(t("Board.Taken", { name: there.name }));
  const place = state.offer("place");
  const attempt =
    moveAttempt(state, who, to) ?? (place && { offer: place, args: { target: who.id, position: to } });
  if (!attempt) return;
  remember("board", "known");
  state.setBoard({ sent: { id: who.id, to } });
  if (!(await state.send(attempt))) state.setBoard({ sent: null });
}

/** The middle of what is in view stays where it is. @param {PanelState} state @param {number} factor */
export function zoomBy(state, factor) {
  const window = /** @type {HTMLElement} */ (state.root.querySelector(".tl-map-window"));
  const middle = [
    (window.scrollLeft + window.clientWidth / 2) / window.scrollWidth,
    (window.scrollTop + window.clientHeight / 2) / window.scrollHeight,
  ];
  state.setBoard({ zoom: Math.min(Math.max(state.board.zoom * factor, 1), MOST_ZOOM) });
  queueMicrotask(() =>
    window.scrollTo(
      middle[0] * window.scrollWidth - window.clientWidth / 2,
      middle[1] * window.scrollHeight - window.clientHeight / 2,
    ),
  );
}

/** A finger scrolls the board by itself. A mouse drags it, and its wheel zooms with Ctrl. @param {PanelState} state @returns {Props} */
export const panning = (state) => ({
  onpointermove(/** @type {any} */ { pointerType, buttons, target, currentTarget, movementX, movementY }) {
    if (pointerType === "mouse" && buttons && !target.closest(".tl-token"))
      currentTarget.scrollBy(-movementX, -movementY);
  },
  onwheel(/** @type {WheelEvent} */ event) {
    if (!event.ctrlKey) return;
    event.preventDefault();
    zoomBy(state, event.deltaY < 0 ? 1.1 : 1 / 1.1);
  },
});

/** Scrolls the board, and not the page, until whoever is up is in view. @param {HTMLElement} root */
export function followTurn(root) {
  const [window, token] = [root.querySelector(".tl-map-window"), root.querySelector(".tl-token.tl-up")];
  if (!window || !token) return;
  const [frame, box] = [window.getBoundingClientRect(), token.getBoundingClientRect()];
  const isInView =
    box.left >= frame.left && box.right <= frame.right && box.top >= frame.top && box.bottom <= frame.bottom;
  if (!isInView) window.scrollBy(box.x - frame.x - frame.width / 2, box.y - frame.y - frame.height / 2);
}
