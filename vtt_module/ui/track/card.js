// This module draws the track's cards. Shape and words repeat what colour says: a PC is round, hidden is
// dotted.

import { pick } from "../bar/acting.js";
import { h } from "../core/dom.js";
import { face } from "../core/face.js";
import { picked, takesSeveral } from "../core/offers.js";
import { t } from "../core/words.js";
import { openCreature } from "../creature.js";
import { draggable } from "./drag.js";
import { endsLongPress, foresee, hinting } from "./forecast.js";
import { healthBar, healthOffer, healthTargets, healthWords, openHealth } from "./health.js";
import { pools, scoreBadge } from "./pools.js";

/** @import { Card, CombatantView, Lane, Meter } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */

/** More pips than this cannot be counted at a glance. */
const PIPS = 10;
const SYMBOLS = 3;

/** @param {Meter} shown */
export function meter({ value, max, style }) {
  const props = { role: "img", "aria-label": t("Card.Meter", { value, max }) };
  if (style === "bar" || Math.max(max, value) > PIPS) {
    const width = `${Math.min(100, (100 * value) / Math.max(max, 1))}%`;
    return h("span.tl-progress", props, h("span", { style: { width } }));
  }
  const pips = Array.from({ length: Math.max(max, value) }, (_, at) =>
    h("span", { class: { full: at < value } }),
  );
  return h("span.tl-pips", props, pips);
}

/** Lists what the engine knows about someone, whatever the game. @param {CombatantView} who */
function tags(who) {
  return [
    who.hidden && t("Card.Hidden"),
    who.alias && !who.hidden && t("Card.Alias", { alias: who.alias }),
    who.standing || (who.falling && t("Card.Falling")),
    who.away && t("Card.Away"),
    who.differences && t("Card.Differs"),
    who.token_gone && t("Card.NoToken"),
    ...(who.effects ?? []).map(({ label }) => label),
  ].filter(Boolean);
}

/** @param {CombatantView} who */
export const portrait = (who) => h("span.tl-portrait", { "aria-hidden": true }, face(who), symbols(who));

/** The card's notes say the same in words. @param {CombatantView} who */
function symbols({ effects = [], falling, differences, token_gone }) {
  const own = [...(differences || token_gone ? ["≠"] : []), ...(falling ? ["💀"] : [])];
  const icons = [...new Set([...own, ...effects.map(({ icon }) => icon || "✦")])];
  const shown = icons.length > SYMBOLS ? [...icons.slice(0, SYMBOLS - 1), "…"] : icons;
  return (
    shown.length > 0 &&
    h(
      "span.tl-symbols",
      null,
      shown.map((icon) => h("span", null, icon)),
    )
  );
}

/** Cards with the same look can be shown as one. @param {PanelState} state @param {Card} card */
export function lookOf(state, card) {
  const who = state.combatant(card.combatant);
  const isUpAlone = card.state === "active" && state.view.turns.length < 2;
  if (!who?.group || isUpAlone || card.label !== who.name) return card.key;
  return JSON.stringify([
    who.group,
    who.side,
    card.state,
    card.score,
    card.notes,
    card.meter,
    card.link,
    who.wounds,
    tags(who),
  ]);
}

/** @param {PanelState} state @param {Card} card @param {Lane} lane @param {boolean} inTabOrder */
export function cardItem(state, card, lane, inTabOrder) {
  const who = state.combatant(card.combatant);
  const chosen = { card: card.key, combatant: card.combatant };
  const selected = state.selected.some((one) => one.card === card.key);
  const wanted = state.picking && picked(state.picking.field, chosen);
  const token = who?.token;
  const tabindex = inTabOrder ? 0 : -1;
  const editable = who?.health && !state.picking && healthOffer(state);
  const openMenu = (/** @type {any} */ event) => {
    event.preventDefault();
    openCreature(state, card, event.currentTarget.getBoundingClientRect());
  };
  return h(
    "li.tl-item",
    {
      key: card.key,
      "data-glide": card.key,
      class: {
        [card.state]: true,
        event: !who,
        selected,
        editable,
        wanted,
        unwanted: state.picking && !wanted,
        lit: who && [state.map.lit, ...state.map.targeted].includes(token ?? who.id),
        linked: card.link,
        own: who?.mine && !state.isGm,
      },
      onpointerenter: token && (() => state.host.hoverToken?.(token)),
      onpointerleave: token && (() => state.host.hoverToken?.(null)),
      ...draggable(state, card, lane),
    },
    h(
      "button.tl-card",
      {
        "data-card": card.key,
        "data-focus": `card ${card.key}`,
        "data-combatant": card.combatant,
        "data-state": card.state,
        "aria-current": card.state === "active" ? "step" : undefined,
        "aria-pressed": selected,
        tabindex,
        ...hinting(state, () => explain(state, card, wanted)),
        oncontextmenu: openMenu,
        onclick(/** @type {MouseEvent} */ event) {
          if (endsLongPress()) return;
          const adding = event.shiftKey || event.ctrlKey || event.metaKey;
          const bar = /** @type {Element} */ (event.target).closest(".tl-health");
          const anchor = editable && !adding && bar?.closest(".tl-card")?.getBoundingClientRect();
          if (anchor) return openHealth(state, healthTargets(state, who.id), anchor);
          if (token && !state.picking) state.host.focusToken?.(token);
          if (who && !state.picking) state.looking = who.id;
          pick(state, chosen, adding);
        },
      },
      who ? portrait(who) : h("span.tl-marker", { "aria-hidden": true }),
      words(state, card, who),
      h("span.tl-when", null, state.view.lanes.length > 1 && lane.label),
    ),
    pools(state, who, tabindex),
    state.host.shape !== "screen" &&
      h(
        "button.tl-card-menu",
        {
          "aria-label": t("Card.Menu", { name: who?.name ?? card.label }),
          "aria-haspopup": state.hasSide && who ? undefined : "dialog",
          "data-focus": `menu ${card.key}`,
          tabindex,
          onclick: openMenu,
        },
        "⋯",
      ),
  );
}

/** @param {PanelState} state @param {Card} card @param {CombatantView | undefined} who */
function words(state, card, who) {
  const health = who && healthBar(who);
  const notes = [...(card.notes ?? []), ...(who ? tags(who) : [])];
  return h(
    "span.tl-words",
    null,
    h(
      "span.tl-name",
      null,
      nameOf(who?.name ?? card.label),
      card.state === "done" &&
        !who?.out &&
        h("span.tl-aside", { role: "img", "aria-label": t("Card.Done") }, "\u00a0✓"),
      who?.mine && !state.isGm && h("span.tl-aside", null, ` ${t("Card.You")}`),
      who && card.label !== who.name && h("span.tl-says", null, ` ${card.label}`),
    ),
    (card.score || card.meter || health) &&
      h("span.tl-numbers", null, scoreBadge(card), health, card.meter && meter(card.meter)),
    notes.length > 0 &&
      h(
        "span.tl-notes",
        null,
        [...new Set(notes)].map((note) => h("span", null, note)),
      ),
  );
}

/** @param {PanelState} state @param {Card} card @param {string | null | undefined} wanted */
function explain(state, card, wanted) {
  if (state.picking && wanted && !takesSeveral(state.picking.field)) {
    const { attempt, field } = state.picking;
    return foresee(state, { ...attempt, args: { ...attempt.args, [field.name]: wanted } });
  }
  const who = state.combatant(card.combatant);
  const effects = who?.effects?.map(({ label, until }) => `${label} ${until ?? ""}`.trim()) ?? [];
  // The dock's cards have no room for their numbers and notes.
  const facts =
    state.host.shape === "slim"
      ? [
          who?.health && healthWords(who.health),
          card.label !== who?.name && card.label,
          ...(card.notes ?? []),
          ...(who ? tags({ ...who, effects: [] }) : []),
        ]
      : [];
  const reasons = [...facts, card.why, ...effects].filter(Boolean).join(" · ");
  state.set({ hint: reasons ? { text: `${who?.name ?? card.label}: ${reasons}` } : null });
}

/** Draws like monsters that stand together as one card. @param {PanelState} state @param {Card[]} cards */
export function stackItem(state, cards, /** @type {Lane} */ lane, /** @type {boolean} */ inTabOrder) {
  const who = /** @type {CombatantView} */ (state.combatant(cards[0].combatant));
  const name = `${who.group} ×${cards.length}`;
  const lit = cards.some(
    ({ combatant }) => state.map.lit && state.combatant(combatant)?.token === state.map.lit,
  );
  return h(
    "li.tl-item.tl-stack",
    { key: `stack ${cards[0].key}`, "data-glide": cards[0].key, class: { [cards[0].state]: true, lit } },
    h(
      "button.tl-card",
      {
        "data-stack": cards.length,
        "data-focus": `card ${cards[0].key}`,
        "aria-expanded": false,
        title: t("Card.Unstack"),
        tabindex: inTabOrder ? 0 : -1,
        onclick: () => state.toggle(`group ${who.group}`),
      },
      portrait({ ...who, name: who.group ?? "" }),
      words(state, { ...cards[0], label: name }, { ...who, name, health: null }),
      h("span.tl-when", null, lane.label),
    ),
  );
}

/**
 * Draws a faint card where a forecast says that someone would land.
 * @param {CombatantView} who @param {Lane} lane
 */
export function ghostItem(who, lane) {
  return h(
    "li.tl-item.tl-ghost",
    { key: "ghost", "data-ghost": lane.at, "aria-hidden": true },
    h(
      ".tl-card",
      null,
      face({ ...who, portrait: "" }),
      h(
        "span.tl-words",
        null,
        h("span.tl-name", null, nameOf(who.name)),
        h("span.tl-notes", null, t("Card.Ghost")),
      ),
      h("span.tl-when", null, lane.label),
    ),
  );
}

/** The number of a copy, or the size of a stack, stands apart so that it need not be cut. @param {string} name */
function nameOf(name) {
  const stem = name.replace(/ ×?\d+$/, "");
  return h("strong", null, h("span.tl-stem", null, stem), name.slice(stem.length));
}
