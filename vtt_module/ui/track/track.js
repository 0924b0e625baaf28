// The track shows the order as lanes on a ruler, side by side or as a list, with whoever is off it below.

import { boardOf } from "../board/board.js";
import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { cardItem, ghostItem, lookOf, stackItem } from "./card.js";
import { droppable } from "./drag.js";
import { emptyLane, ruler } from "./ruler.js";

/** @import { Content } from "../core/dom.js" */
/** @import { Card, CombatantView, Lane, View } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */
/** @typedef {{who: CombatantView, lane: Lane, position: number, direction: number}} Landing */

/** Up to this many cards, each monster keeps its own. */
const CROWD = 12;
const DENSE = 18;
/** Under a ruler, cards stand two deep while that takes no more columns than this. */
const COLUMNS = 8;
/** Up to this many combatants, the dock has room for notes beside the cards. */
const ROOMY = 5;
/** In a strip, a card with its lane's sign takes about so many pixels, and the tools beside the cards so many. */
const [STRIP_CARD, STRIP_TOOLS] = [84, 190];
const FOLDED = "folded";

/** @param {PanelState} state */
export function track(state) {
  const { view } = state;
  const layout = layoutOf(state);
  const landing = landingOf(state);
  const crowded = view.lanes.reduce((sum, lane) => sum + lane.cards.length, 0) > CROWD;
  const all = new Map(view.lanes.map((lane) => [lane, pilesOf(state, lane.cards, crowded)]));
  const folds = layout === "strip" && !state.unfolded.has(FOLDED);
  const piles = folds ? worthTheRoom(state, all) : all;
  const folded = [...all.values()].flat(2).length - [...piles.values()].flat(2).length;
  const sizes = [...piles.values()].map((list) => list.length);
  const dense = sizes.reduce((sum, size) => sum + size, 0) > DENSE;
  const wide = sizes.reduce((sum, size) => sum + Math.ceil(size / 2), 0) > COLUMNS;
  const rows = Math.min(Math.max(...sizes, 2), dense ? 8 : wide ? 3 : 2);
  const lanes = withLanding(layout === "scale" ? ruler(view.lanes, view.unit) : [...piles.keys()], landing);
  const stop = tabStop(state, [...piles.values()].flat());
  return h(
    "section.tl-track",
    {
      "aria-label": t("Track.Title"),
      "data-layout": layout,
      class: {
        dense,
        roomy: view.combatants.length <= ROOMY,
        lying: layout === "list" || (dense && layout === "scale"),
      },
      onkeydown: walk,
      onwheel: layout === "strip" && scrollSideways,
    },
    lanes.length > 0 &&
      h(
        "ol.tl-lanes",
        { style: { "--rows": rows }, "data-scrolls": true, tabindex: stop ? undefined : 0 },
        lanes.map((lane) => {
          const items = (piles.get(lane) ?? []).map((pile) => pileAt(state, pile, lane, pile === stop));
          if (landing?.lane.at === lane.at) {
            const ahead = new Set(landing.lane.cards.slice(0, landing.position).map(({ key }) => key));
            const last = piles.get(lane)?.findLastIndex(([card]) => ahead.has(card.key)) ?? -1;
            items.splice(landing.position < 0 ? items.length : last + 1, 0, ghostItem(landing.who, lane));
          }
          return laneOf(state, lane, items);
        }),
      ),
    (!folds || !view.lanes.length) && bench(state, !view.lanes.length),
    layout === "strip" && view.lanes.length > 0 && unfolder(state, folded + offTrack(view).length),
    regroup(state),
  );
}

/**
 * A strip leaves out those who have gone. For a player it also leaves out whoever would push her own out of sight.
 * @param {PanelState} state @param {Map<Lane, Card[][]>} all
 */
function worthTheRoom(state, all) {
  const isOwn = (/** @type {Card[]} */ [card]) =>
    !state.isGm && Boolean(state.combatant(card.combatant)?.mine);
  const wanted = (/** @type {Card[]} */ pile) => pile[0].state !== "done" || isOwn(pile) || state.picking;
  const coming = [...all.values()].flat().filter(wanted);
  const own = coming.filter(isOwn);
  const room = own.length && !state.picking ? Math.floor((state.width - STRIP_TOOLS) / STRIP_CARD) : Infinity;
  const others = coming.filter((pile) => !isOwn(pile)).slice(0, Math.max(room - own.length, 2));
  const kept = new Set([...own, ...others]);
  const left = [...all].map(
    ([lane, piles]) => /** @type {const} */ ([lane, piles.filter((pile) => kept.has(pile))]),
  );
  return new Map(left.filter(([, piles]) => piles.length));
}

/** @param {PanelState} state @param {number} count */
function unfolder(state, count) {
  const isOpen = state.unfolded.has(FOLDED);
  const props = { "aria-expanded": isOpen, "data-folded": count, onclick: () => state.toggle(FOLDED) };
  return (
    (isOpen || count > 0) &&
    h(
      "button.tl-link.tl-regroup",
      { key: "fold", ...props },
      isOpen ? t("Track.Fewer") : t("Track.More", { count }),
    )
  );
}

/** @param {View} view */
function offTrack({ combatants, lanes }) {
  const onTrack = new Set(lanes.flatMap((lane) => lane.cards.map(({ combatant }) => combatant)));
  return combatants.filter(({ id }) => !onTrack.has(id));
}

/** @param {PanelState} state */
function layoutOf(state) {
  const { view, host, narrow } = state;
  if (host.shape === "slim") return "strip";
  if (narrow || host.shape === "screen") return "list";
  if (boardOf(state)) return "strip";
  return view.layout === "scale" && view.lanes.every(({ at }) => at === null) ? "lanes" : view.layout;
}

/** @param {PanelState} state @param {Card[]} pile @param {Lane} lane @param {boolean} inTabOrder */
const pileAt = (state, pile, lane, inTabOrder) =>
  pile.length > 1 ? stackItem(state, pile, lane, inTabOrder) : cardItem(state, pile[0], lane, inTabOrder);

/** @param {PanelState} state @param {Lane} lane @param {import("../core/dom.js").Shape[]} items */
function laneOf(state, lane, items) {
  return h(
    "li.tl-lane",
    {
      key: lane.at ?? lane.label,
      "data-lane": lane.at,
      "aria-hidden": lane.cards.length ? undefined : true,
      class: { now: lane.now },
      ...droppable(state, lane),
    },
    h("span.tl-lane-label", null, lane.label, lane.now && h("span.tl-now", null, ` · ${t("Track.Now")}`)),
    layoutOf(state) === "strip" &&
      h(
        "span.tl-lane-sign",
        { "aria-hidden": true, title: lane.label },
        (state.view.layout === "scale" ? lane.at : null) ?? lane.label,
      ),
    h("ol.tl-items", null, items),
  );
}

/** @param {PanelState} state @returns {Landing | undefined} */
function landingOf(state) {
  const forecast = state.hint?.forecast;
  const who = state.combatant(forecast?.outlook?.combatant);
  const at = forecast?.outlook?.at ?? null;
  const there = state.view.lanes.find((one) => one.at === at)?.cards ?? [];
  const stays = there.some((card) => card.combatant === who?.id && card.state !== "done");
  if (!forecast || !who || at === null || stays) return undefined;
  const lane = forecast.lanes.find((one) => one.at === at) ?? emptyLane(at, state.view.unit);
  // Some games count down.
  const numbers = [state.view.lanes[0], forecast.lanes.findLast((one) => one.at !== null)].map(
    (one) => one?.at ?? at,
  );
  const direction = numbers[1] < numbers[0] ? -1 : 1;
  return {
    who,
    lane,
    direction,
    position: lane.cards.findLastIndex(({ combatant }) => combatant === who.id),
  };
}

/** @param {Lane[]} lanes @param {Landing | undefined} landing */
function withLanding(lanes, landing) {
  if (!landing || lanes.some(({ at }) => at === landing.lane.at)) return lanes;
  const later = lanes.findIndex(
    ({ at }) => at !== null && (at - Number(landing.lane.at)) * landing.direction > 0,
  );
  // Lanes without a number, such as the next round's, stay at the end.
  const end = lanes.findLastIndex(({ at }) => at !== null) + 1 || lanes.length;
  return lanes.toSpliced(later < 0 ? end : later, 0, { ...landing.lane, cards: [], now: false });
}

/** Three or more like cards in a row make one pile. @param {PanelState} state @param {Card[]} cards */
function pilesOf(state, cards, /** @type {boolean} */ crowded) {
  if (!crowded) return cards.map((card) => [card]);
  /** @type {Card[][]} */
  const runs = [];
  let last;
  for (const card of cards) {
    const apart = state.unfolded.has(`group ${state.combatant(card.combatant)?.group}`);
    const look = apart ? card.key : lookOf(state, card);
    if (look === last) runs.at(-1)?.push(card);
    else runs.push([card]);
    last = look;
  }
  return runs.flatMap((run) => (run.length >= 3 ? [run] : run.map((card) => [card])));
}

/** @param {PanelState} state */
function regroup(state) {
  const apart = [...state.unfolded].filter((name) => name.startsWith("group "));
  const onclick = () => {
    for (const name of apart) state.toggle(name);
  };
  return apart.length > 0 && h("button.tl-link.tl-regroup", { onclick }, t("Track.Regroup"));
}

/** The track is one stop for the Tab key; arrows move within it. @param {PanelState} state */
function tabStop(state, /** @type {Card[][]} */ piles) {
  const focused = state.root.ownerDocument.activeElement?.closest("[data-glide]")?.getAttribute("data-glide");
  return (
    piles.find(([card]) => card.key === focused) ??
    piles.find(([card]) => card.state === "active") ??
    piles[0]
  );
}

/** The dock's track has no scroll bar, and most mice have no sideways wheel. @param {WheelEvent} event */
function scrollSideways(event) {
  /** @type {Element} */ (event.target).closest(".tl-lanes, .tl-bench")?.scrollBy(event.deltaY, 0);
}

/** @param {KeyboardEvent} event */
function walk(event) {
  const cards = [.../** @type {Element} */ (event.currentTarget).querySelectorAll("button.tl-card")];
  const own = /** @type {Element} */ (event.target).closest(".tl-item")?.querySelector(".tl-card");
  const at = own ? cards.indexOf(own) : -1;
  /** @type {Record<string, number>} */
  const moves = { ArrowRight: at + 1, ArrowDown: at + 1, ArrowLeft: at - 1, ArrowUp: at - 1, Home: 0 };
  const to = event.key === "End" ? cards.length - 1 : moves[event.key];
  if (to === undefined || at < 0) return;
  event.preventDefault();
  event.stopPropagation();
  /** @type {HTMLElement | undefined} */ (cards[to])?.focus();
}

/**
 * Before the start the bench holds everyone, and after it those who are out or yet to come.
 * @param {PanelState} state
 */
function bench(state, /** @type {boolean} */ alone) {
  const rest = offTrack(state.view);
  if (!state.isGm && layoutOf(state) === "strip") rest.sort((a, b) => Number(b.mine) - Number(a.mine));
  if (!rest.length)
    return alone && h("p.tl-empty", null, t(state.isGm ? "Track.AddSomeone" : "Track.Nobody"));
  /** @type {Card[]} */
  const cards = rest.map(({ id, name, out, wave }) => ({
    key: `off ${id}`,
    combatant: id,
    label: name,
    state: out ? "done" : "waiting",
    notes: out ? [t("Card.Out")] : wave ? [t("Card.Wave", { wave })] : [],
  }));
  const lane = { at: null, label: "", cards };
  const piles = pilesOf(state, cards, cards.length > (alone ? CROWD : 4));
  const stop = tabStop(state, piles);
  return h(
    ".tl-bench",
    { class: { alone, lying: !alone && layoutOf(state) !== "strip" } },
    !alone && h("span.tl-muted", null, t("Track.Off")),
    h(
      "ol.tl-items",
      null,
      piles.map((pile) => pileAt(state, pile, lane, pile === stop)),
    ),
  );
}
