// This module draws the menus of a card and of the encounter.

import { setSound, wantsSound } from "./alerts.js";
import { entry, trigger } from "./bar/controls.js";
import { h } from "./core/dom.js";
import { face } from "./core/face.js";
import { viewAs } from "./core/history.js";
import { openKeys } from "./core/keys.js";
import { about, allOffers, grouped, offersAt, placeOf, unaimed } from "./core/offers.js";
import { SCREEN } from "./core/viewers.js";
import { t } from "./core/words.js";
import { openStats } from "./forms/stat-grid.js";
import { openSave } from "./prep/library.js";
import { choosePicture, setPortrait, takesPortraits } from "./prep/portraits.js";
import { openRecap } from "./prep/recap.js";
import { differences } from "./track/differences.js";
import { isDragged } from "./track/drag.js";
import { HealthBox, healthOffer, healthTargets, healthWords } from "./track/health.js";
import { journal } from "./track/journal.js";
import { pools } from "./track/pools.js";

/** @import { Card, CombatantView, EffectView } from "./net/protocol.js" */
/** @import { Attempt, PanelState, Popup } from "./core/state.js" */

/** @param {string} label @param {() => unknown} onclick */
const item = (label, onclick) => h(".tl-entry", { key: label }, h("button.tl-button", { onclick }, label));

/** The health bar shows the first three, and a name with a dot is the price of an action. */
const UNLISTED = /^(health|max_health|temp)$|\./;
/** The card says these in words. */
const TALLIES = ["dead", "stable", "dying", "successes", "failures"];

/** These actions, which every game has, follow the game's own in this order. */
const GENERAL = [
  ...[
    "hide",
    "reveal",
    "drop",
    "revive",
    "add_effect",
    "set_counter",
    "edit",
    "prefer",
    "duplicate",
    "remove",
  ],
  ...[
    "schedule",
    "set_clock",
    "edit_effect",
    "remove_effect",
    "set_stats",
    "set_options",
    "set_game",
    "pause",
    "end",
  ],
];

/**
 * Offers without a group come first, and the others follow under their headings.
 * @param {PanelState} state @param {Attempt[]} attempts @param {boolean} [stressed] The first are drawn boldly.
 */
function groups(state, attempts, stressed) {
  const rank = (/** @type {Attempt} */ { offer }) => GENERAL.indexOf(offer.action);
  const sets = grouped(
    attempts.toSorted((a, b) => rank(a) - rank(b)),
    ({ offer }) => offer.group ?? "",
  );
  return sets
    .sort(([a], [b]) => Number(Boolean(a)) - Number(Boolean(b)))
    .map(([group, members]) =>
      h(
        ".tl-menu-group",
        {
          key: group,
          class: { common: stressed && !group },
          role: "group",
          "aria-label": group || undefined,
        },
        group && h("h3", null, group),
        members.map((attempt) => entry(state, attempt, { plain: true })),
      ),
    );
}

/** @param {PanelState} state @param {Card} opened @param {DOMRect} anchor */
export function openCardMenu(state, opened, anchor) {
  const health = new HealthBox(state, healthTargets(state, opened.combatant ?? undefined));
  const draw = () => {
    const card =
      state.view.lanes.flatMap((lane) => lane.cards).find(({ key }) => key === opened.key) ?? opened;
    const who = state.combatant(card.combatant);
    const typed = who?.health && healthOffer(state);
    const attempts = cardOffers(state, card, who).filter(({ offer }) => offer !== typed);
    return [
      h(
        ".tl-about",
        null,
        who && face(who),
        h("div", null, h("h2", null, who?.name ?? card.label), facts(state, card, who)),
      ),
      who && differences(state, who),
      state.host.shape === "slim" && pools(state, who),
      typed && health.draw(),
      effects(state, who?.effects ?? (who ? [] : [{ id: card.key, label: card.label }])),
      gear(state, who),
      refills(state, who),
      ...groups(state, attempts, state.isGm),
      who &&
        state.offer("set_stats") &&
        h(
          ".tl-menu-group",
          { key: "panel" },
          item(t("Stats.Edit"), () => openStats(state, who.id)),
          takesPortraits(state) &&
            item(t("Portrait.Choose"), () => choosePicture((file) => setPortrait(state, who.id, file))),
          item(t("Library.SaveTemplate"), () => openSave(state, who)),
        ),
    ];
  };
  state.open({ title: state.name(opened.combatant) || opened.label, anchor, wide: state.isGm, draw });
}

/** @param {PanelState} state @param {Card} card @param {CombatantView | undefined} who */
function cardOffers(state, card, who) {
  const isUp = state.view.turns.some(({ actor }) => actor === who?.id);

  const pick = { card: card.key.startsWith("off ") ? "" : card.key, combatant: card.combatant };
  return allOffers(state.view).flatMap((offer) => {
    const place = placeOf(offer);
    const own = offer.actor && !isUp && place === "more";
    if (own) return offer.actor === who?.id ? { offer, args: {} } : [];
    if (place !== "card" && !isDragged(offer)) return [];
    return about(offer, pick) ?? [];
  });
}

/** @param {PanelState} state @param {Card} card @param {CombatantView | undefined} who */
function facts(state, card, who) {
  const title = (/** @type {string} */ name) => name[0].toUpperCase() + name.slice(1).replaceAll("_", " ");
  const label = (/** @type {string} */ name) =>
    state.view.stats?.find((stat) => stat.name === name)?.label ?? title(name);
  const counters = Object.entries(who?.counters ?? {}).filter(([name]) => !TALLIES.includes(name));
  const numbers = Object.entries({ ...who?.stats, ...Object.fromEntries(counters) })
    .filter(([name, value]) => value !== false && !UNLISTED.test(name))
    .map(([name, value]) => (value === true ? label(name) : `${label(name)}\u00a0${value}`));
  const users = new Map(state.host.users?.().map(({ id, name }) => [id, name]));
  const owners = who?.owners?.map((id) => users.get(id) ?? id).join(", ");
  return [
    card.why && h("p", { "data-why": true }, card.why),
    card.notes?.map((note) => h("p.tl-muted", null, note)),
    who?.health && h("p", null, healthWords(who.health), who.standing && `, ${who.standing}`),
    numbers.length > 0 && h("p.tl-muted", null, numbers.join(" · ")),
    owners && h("p.tl-muted", null, t("Card.Owners", { owners })),
    who?.notes && h("p.tl-private", null, who.notes),
  ];
}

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

/** A finger has no right button to give one back with. @param {PanelState} state @param {CombatantView | undefined} who */
function refills(state, who) {
  const offer = (state.isGm || who?.mine) && state.offer("spend_counter");
  if (!offer || !who) return null;
  return who.pools
    ?.filter(({ value, max, grows }) => value < max || grows)
    .map(({ name, label, value }) => {
      const props = { class: { quiet: true }, "aria-label": `${t("Card.GiveOne")}: ${label}` };
      const attempt = { offer, args: { targets: [who.id], counter: name, amount: -1 } };
      return h(
        ".tl-effect",
        { key: `pool ${name}` },
        h("p", null, h("strong", null, label), ` ${value}`),
        trigger(state, attempt, undefined, props, t("Card.GiveOne")),
      );
    });
}

/** @param {PanelState} state @param {CombatantView | undefined} who */
function gear(state, who) {
  const offer = state.offer("remove_gear");
  return who?.gear?.map((label) => {
    const props = { class: { quiet: true }, "aria-label": `${t("Card.Remove")}: ${label}` };
    const attempt = offer && { offer, args: { targets: [who.id], label } };
    return h(
      ".tl-effect",
      { key: `gear ${label}` },
      h("p", null, h("strong", null, label)),
      attempt && trigger(state, attempt, undefined, props, t("Card.Remove")),
    );
  });
}

/**
 * Draws effects, or the event that a card stands for, with what can be done to each.
 * @param {PanelState} state
 */
function effects(state, /** @type {readonly EffectView[]} */ all) {
  /** @param {EffectView} effect @param {string} action @param {string} words */
  const tool = ({ id, label }, action, words) => {
    const offer = state.offer(action);
    const known = offer?.fields.some(({ choices }) => choices?.some(({ value }) => value === id));
    const props = { key: action, class: { quiet: true }, "aria-label": `${t(words)}: ${label}` };
    return offer && known && trigger(state, { offer, args: { effect: id } }, undefined, props, t(words));
  };
  return all.map((effect) =>
    h(
      ".tl-effect",
      { key: effect.id },
      h(
        "p",
        null,
        effect.icon && `${effect.icon} `,
        h("strong", null, effect.label),
        ` ${effect.until ?? ""}`,
        effect.does && h("span.tl-muted", null, ` ${effect.does}`),
      ),
      tool(effect, "edit_effect", "Card.Change"),
      tool(effect, "remove_effect", "Card.End"),
    ),
  );
}
