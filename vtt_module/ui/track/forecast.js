// A hint explains whatever has the pointer or the focus, and the bridge adds a forecast to it.

import { asked, obstacle, warning } from "../core/offers.js";

/** @import { Props } from "../core/dom.js" */
/** @import { View } from "../net/protocol.js" */
/** @import { Attempt, PanelState } from "../core/state.js" */

/** A pointer that only passes over a button asks the bridge nothing. */
const LINGER_MS = 90;
const LONG_PRESS_MS = 450;

/** @type {WeakMap<View, Map<string, Promise<View>>>} */
const forecasts = new WeakMap();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let pressTimer;
let longPressed = false;

/** Says whether the touch that ends in this click was a long press, which only looks. */
export function endsLongPress() {
  const was = longPressed;
  longPressed = false;
  return was;
}

/**
 * Makes handlers that call `show` on hover, keyboard focus or a long press.
 * @param {PanelState} state
 * @param {() => void} show
 * @returns {Props}
 */
export function hinting(state, show) {
  const hide = () => state.hint && state.set({ hint: null });
  const release = () => clearTimeout(pressTimer);
  return {
    onpointerenter: (/** @type {PointerEvent} */ event) => event.pointerType !== "touch" && show(),
    onpointerleave: (/** @type {PointerEvent} */ event) => event.pointerType !== "touch" && hide(),
    onfocus: (/** @type {any} */ event) => event.target.matches(":focus-visible") && show(),
    onblur: hide,
    onpointerdown(/** @type {PointerEvent} */ event) {
      release();
      longPressed = false;
      if (event.pointerType !== "touch") return;
      pressTimer = setTimeout(() => {
        longPressed = true;
        show();
      }, LONG_PRESS_MS);
    },
    onkeydown: endsLongPress,
    onpointerup: release,
    onpointercancel: release,
  };
}

/**
 * Says what the offer would do, or why it cannot be done.
 * @param {PanelState} state @param {Attempt} attempt
 */
export function foresee(state, attempt) {
  const why = obstacle(attempt);
  const caution = warning(attempt);
  const hint = { text: why || caution || attempt.offer.help || "" };
  state.set({ hint });
  const whole = !why && !state.view.past && completed(state, attempt);
  if (!whole) return;
  setTimeout(async () => {
    if (state.hint !== hint) return;
    const forecast = await forecastOf(state, whole);
    if (state.hint !== hint || !forecast?.outlook) return;
    state.set({ hint: { text: [caution, forecast.outlook.text].filter(Boolean).join(" "), forecast } });
  }, LINGER_MS);
}

/**
 * A forecast is a courtesy. If the command is refused this gives nothing, and the click will say why.
 * @param {PanelState} state @param {Attempt} attempt
 */
export function forecastOf(state, attempt) {
  const known = forecasts.get(state.view) ?? new Map();
  forecasts.set(state.view, known);
  const command = state.command(attempt);
  const key = JSON.stringify(command);
  if (!known.has(key)) {
    const forecast = state.encounter.forecast(command);
    forecast.catch(() => known.delete(key));
    known.set(key, forecast);
  }
  return /** @type {Promise<View>} */ (known.get(key)).catch(() => undefined);
}

/**
 * Fills the blanks that do not change where the actor lands: a note, or a target yet to be chosen.
 * @param {PanelState} state @param {Attempt} attempt
 */
function completed(state, attempt) {
  const args = { ...attempt.args };
  const actor = state.combatant(attempt.offer.actor);
  for (const field of asked(attempt)) {
    if (field.optional || (field.default ?? null) !== null) continue;
    if (field.kind === "text") args[field.name] = "…";
    else if (field.kind.startsWith("target") && actor) {
      const able = state.view.combatants.filter(
        ({ id, out, wave }) => field.among?.includes(id) ?? !(out || wave || id === actor.id),
      );
      const id = (able.find(({ side }) => side !== actor.side) ?? able[0])?.id;
      args[field.name] = id && field.kind === "targets" ? [id] : id;
    }
    if (args[field.name] === undefined) return undefined;
  }
  return { ...attempt, args };
}
