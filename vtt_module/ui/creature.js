// The creature panel shows one combatant, with the common overrides on it and the rest folded away. A wide page
// has it beside the play, and elsewhere it opens from a card.

import { control, trigger } from "./bar/controls.js";
import { h } from "./core/dom.js";
import { face } from "./core/face.js";
import { notes } from "./core/notes.js";
import { about, allOffers, placeOf } from "./core/offers.js";
import { labelOf, t } from "./core/words.js";
import { openStats } from "./forms/stat-grid.js";
import { groups, item } from "./menu-parts.js";
import { openSave } from "./prep/library.js";
import { choosePicture, setPortrait, takesPortraits } from "./prep/portraits.js";
import { differences } from "./track/differences.js";
import { isDragged } from "./track/drag.js";
import { HealthBox, healthBar, healthOffer, healthTargets } from "./track/health.js";
import { pools } from "./track/pools.js";

/** @import { Content } from "./core/dom.js" */
/** @import { Card, CombatantView, EffectView } from "./net/protocol.js" */
/** @import { Attempt, PanelState } from "./core/state.js" */

/** The health bar shows the first three, and a name with a dot is the price of an action. */
const UNLISTED = /^(health|max_health|temp)$|\./;
/** The card says these in words. */
const TALLIES = ["dead", "stable", "dying", "successes", "failures"];
const COMMON = ["add_effect", "hide", "reveal", "drop", "revive", "edit"];
const MORE = "creature";

/** @type {WeakMap<PanelState, HealthBox>} What is typed stays while the same creatures are meant. */
const boxes = new WeakMap();

/** @param {PanelState} state @param {Card} opened @param {DOMRect} anchor */
export function openCreature(state, opened, anchor) {
  state.unfolded.add(MORE);
  if (state.hasSide && opened.combatant) {
    state.set({ looking: opened.combatant });
    return queueMicrotask(() =>
      /** @type {HTMLElement | null} */ (state.root.querySelector(".tl-creature"))?.focus(),
    );
  }
  boxes.delete(state);
  const draw = () => {
    const card = state.cards.find(({ key }) => key === opened.key) ?? opened;
    return creature(state, card, state.combatant(card.combatant));
  };
  state.open({ title: state.name(opened.combatant) || opened.label, anchor, wide: state.isGm, draw });
}

/** Draws whoever was clicked, or else is up. @param {PanelState} state */
export function subjectPanel(state) {
  const who = state.subject;
  if (!who) return null;
  const own = state.cards.filter(({ combatant }) => combatant === who.id);
  const chosen = own.find(({ key }) => state.selected.some(({ card }) => card === key));
  /** @type {Card} */
  const benched = { key: `off ${who.id}`, combatant: who.id, label: who.name, state: "waiting" };
  const card = chosen ?? own.find((one) => one.state !== "done") ?? own[0] ?? benched;
  const props = { key: who.id, "aria-label": t("Creature.Title"), "data-creature": who.id, tabindex: 0 };
  return h("section.tl-creature", props, creature(state, card, who));
}

/** @param {PanelState} state @param {Card} card @param {CombatantView | undefined} who */
function creature(state, card, who) {
  const typed = who?.health && healthOffer(state);
  const attempts = cardOffers(state, card, who).filter(({ offer }) => offer !== typed);
  const those = (/** @type {string[]} */ actions) =>
    actions.flatMap((action) => attempts.filter(({ offer }) => offer.action === action));
  const [common, gear] = [those(COMMON), those(["add_gear"])];
  const rest = attempts.filter((one) => !common.includes(one) && !gear.includes(one));
  const buttons = (/** @type {Attempt[]} */ some) =>
    some.length > 0 &&
    h(
      ".tl-actions",
      null,
      some.map((one) => control(state, one, { plain: true })),
    );
  return [
    head(state, card, who),
    who && differences(state, who),
    typed && who && healthBox(state, who.id).draw(),
    state.host.shape === "slim" && pools(state, who),
    effects(state, who?.effects ?? (who ? [] : [{ id: card.key, label: card.label }])),
    refills(state, who),
    buttons(common),
    who && stats(state, who),
    part("Creature.Gear", who?.gear && carried(state, who), buttons(gear)),
    part("Creature.Notes", who?.notes && h(".tl-private", null, notes(who.notes))),
    more(state, rest, who),
  ];
}

/** @param {string} title @param {Content[]} content */
const part = (title, ...content) =>
  content.some(Boolean) && h(".tl-part", { key: title }, h("h3", null, t(title)), ...content);

/** @param {PanelState} state @param {string} id */
function healthBox(state, id) {
  const [targets, box] = [healthTargets(state, id), boxes.get(state)];
  if (box?.targets.join() !== targets.join()) boxes.set(state, new HealthBox(state, targets));
  return /** @type {HealthBox} */ (boxes.get(state));
}

/** @param {PanelState} state @param {Card} card @param {CombatantView | undefined} who */
function head(state, card, who) {
  const users = new Map(state.host.users?.().map(({ id, name }) => [id, name]));
  const owners = who?.owners?.map((id) => users.get(id) ?? id).join(", ");
  const choose = { "aria-label": t("Portrait.Choose"), title: t("Portrait.Choose") };
  const onclick = () => who && choosePicture((file) => setPortrait(state, who.id, file));
  const facts = [who?.standing, ...(card.notes ?? []), owners && t("Card.Owners", { owners })].filter(
    Boolean,
  );
  return h(
    ".tl-about",
    null,
    who &&
      (takesPortraits(state) ? h("button.tl-choose-face", { ...choose, onclick }, face(who)) : face(who)),
    h(
      "div",
      null,
      h(
        "h2",
        null,
        who?.name ?? card.label,
        card.state === "active" && h("span.tl-aside", null, ` · ${t("Creature.Up")}`),
      ),
      who && healthBar(who),
      facts.length > 0 && h("p.tl-muted", null, facts.join(" · ")),
      card.why && h("p.tl-muted", { "data-why": true }, card.why),
    ),
  );
}

/** @param {PanelState} state @param {CombatantView} who */
function stats(state, who) {
  const label = (/** @type {string} */ name) => labelOf(name, state.view.labels);
  const counters = Object.entries(who.counters).filter(([name]) => !TALLIES.includes(name));
  const tiles = Object.entries({ ...who.stats, ...Object.fromEntries(counters) })
    .filter(([name, value]) => value !== false && !UNLISTED.test(name))
    .map(([name, value]) =>
      h("li", { key: name }, h("strong", null, value === true ? "✓" : `${value}`), " ", label(name)),
    );
  const onclick = () => openStats(state, who.id);
  return part(
    "Creature.Stats",
    state.offer("set_stats") && h("button.tl-link", { onclick }, t("Stats.Edit")),
    tiles.length > 0 && h("ul.tl-tiles", null, tiles),
  );
}

/** @param {PanelState} state @param {Attempt[]} attempts @param {CombatantView | undefined} who */
function more(state, attempts, who) {
  const saves = who && state.offer("set_stats");
  if (!attempts.length && !saves) return null;
  const isOpen = state.unfolded.has(MORE);
  const props = { key: "more", "aria-expanded": isOpen, onclick: () => state.toggle(MORE) };
  return [
    h("button.tl-button.tl-quiet.tl-fold", props, t("Creature.More")),
    isOpen && groups(state, attempts),
    isOpen &&
      saves &&
      h(
        ".tl-menu-group",
        { key: "panel" },
        item(t("Library.SaveTemplate"), () => openSave(state, who)),
      ),
  ];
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

/** @param {PanelState} state @param {CombatantView} who */
function carried(state, who) {
  const offer = state.offer("remove_gear");
  return Object.entries(who.gear ?? {}).map(([label, detail]) => {
    const props = { class: { quiet: true }, "aria-label": `${t("Card.Remove")}: ${label}` };
    const attempt = offer && { offer, args: { targets: [who.id], label } };
    return h(
      ".tl-effect",
      { key: `gear ${label}` },
      h("p", null, h("strong", null, label), " ", h("span.tl-muted", null, detail)),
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
