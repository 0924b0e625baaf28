// This module draws a health bar, and the box in which a GM types damage or healing for one card or several.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";
import { forecastOf } from "./forecast.js";

/** @import { CombatantView, HealthView, Offer, View } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */

/** @type {WeakMap<View, Offer | undefined>} Every card asks for the offer, on every redraw. */
const offers = new WeakMap();

/** A plug-in may have an action of this name that means something else. @param {Offer} offer */
const isAdjustment = ({ action, fields }) =>
  action === "adjust_health" &&
  /^targets,amount,temp(,critical)?$/.test(fields.map(({ name }) => name).join());

/** @param {PanelState} state */
export function healthOffer({ view }) {
  if (!offers.has(view)) offers.set(view, view.offers.find(isAdjustment));
  return offers.get(view);
}

/** @param {HealthView} health */
export const healthWords = ({ value, max, temp }) =>
  t(temp ? "Health.WithTemp" : "Health.Of", { value, max, temp });

/** Without the numbers, a viewer may still be told in a word how someone looks. @param {CombatantView} who */
export function healthBar({ health, wounds, out }) {
  const look = { [wounds || "unhurt"]: true };
  if (!health) return wounds && !out && h("span.tl-wounds", { class: look }, t(`Health.${wounds}`));
  const { value, max, temp } = health;
  const share = (/** @type {number} */ points) => ({
    width: `${(100 * Math.max(points, 0)) / Math.max(max, value + temp, 1)}%`,
  });
  return h(
    "span.tl-health",
    { role: "img", "aria-label": healthWords(health), class: look },
    h("span.tl-gauge", null, h("span", { style: share(value) }), h("span.tl-temp", { style: share(temp) })),
    h("span.tl-points", null, `${value}/${max}`, temp > 0 && h("span.tl-extra", null, ` +${temp}`)),
  );
}

/** A number without a sign is damage, which is what a GM types most. @param {string} text */
export function readAmount(text) {
  const [, sign, digits] = /^\s*([-−+]?)\s*(\d+)\s*$/.exec(text) ?? [];
  return Number(digits ?? 0) * (sign === "+" ? 1 : -1) || undefined;
}

/**
 * What is typed for one of the selected cards or tokens goes to all of them.
 * @param {PanelState} state @param {string} [id] Without one, it is for the selection alone.
 */
export function healthTargets(state, id) {
  const cards = [...new Set(state.selected.flatMap(({ combatant }) => combatant ?? []))];
  const onMap = state.view.combatants.filter(({ token }) => token && state.map.selected.includes(token));
  const groups = [cards, onMap.map((one) => one.id)].filter((ids) => (id ? ids.includes(id) : ids.length));
  return groups.sort((a, b) => b.length - a.length)[0] ?? (id ? [id] : []);
}

/** @param {PanelState} state @param {string[]} targets @param {DOMRect} anchor @param {string} [typed] */
export function openHealth(state, targets, anchor, typed) {
  const { read_only, token } = state.combatant(targets[0]) ?? {};
  if (read_only && token && state.host.openSheet) return state.host.openSheet(token);
  const box = new HealthBox(state, targets, typed);
  const draw = () => [
    h("h2.tl-menu-title", null, box.targets.map((id) => state.name(id)).join(", ")),
    box.draw(),
  ];
  state.open({ title: t("Health.Title"), anchor, draw, typing: true });
}

export class HealthBox {
  /** @type {{of: string, view?: View} | undefined} The forecast is kept with the question that it answers. */
  #forecast;
  /** The forecast follows the button that has the pointer or the focus, and else the typed sign. */
  #meaning = "";

  /** @param {PanelState} state @param {string[]} targets @param {string} [typed] */
  constructor(state, targets, typed = "") {
    this.state = state;
    this.targets = targets;
    this.typed = typed;
  }

  draw() {
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.#send("");
    };
    const oninput = (/** @type {any} */ event) => {
      this.typed = event.target.value;
      this.#mean("");
    };
    return h(
      "form.tl-health-box",
      { onsubmit },
      h("input.tl-input", {
        "aria-label": t("Health.Title"),
        placeholder: t("Health.Example"),
        inputmode: "numeric",
        autocomplete: "off",
        value: this.typed,
        oninput,
      }),
      ["Damage", ...(this.#countsCriticals() ? ["Critical"] : []), "Heal", "Temp"].map((one) =>
        this.#button(one),
      ),
      h("p.tl-help", { role: "status", "data-result": true }, this.#result()),
      this.#others(),
    );
  }

  /** A critical hit matters only to those who can be dying. */
  #countsCriticals() {
    const forPc = this.targets.some((id) => this.state.combatant(id)?.side === "pc");
    return forPc && healthOffer(this.state)?.fields.some(({ name }) => name === "critical");
  }

  /** @param {string} meaning */
  #button(meaning) {
    const [enter, leave] = [() => this.#mean(meaning), () => this.#mean("")];
    const hover = { onpointerenter: enter, onfocus: enter, onpointerleave: leave, onblur: leave };
    const props = { key: meaning, title: t(`Health.${meaning}Help`), onclick: () => this.#send(meaning) };
    return h("button.tl-button", { ...props, ...hover }, t(`Health.${meaning}`));
  }

  /** @param {string} meaning */
  #mean(meaning) {
    this.#meaning = meaning;
    this.state.redraw();
  }

  /** A finger has no Shift key to select several cards with. */
  #others() {
    const all = this.state.view.combatants.filter(({ health, wave }) => health && !wave);
    const chip = (/** @type {CombatantView} */ { id, name }) => {
      const chosen = this.targets.includes(id);
      const onclick = () => {
        this.targets = chosen ? this.targets.filter((one) => one !== id) : [...this.targets, id];
        this.state.redraw();
      };
      return h("button.tl-chip", { key: id, "aria-pressed": chosen, onclick }, name);
    };
    const summary = h("summary", null, t("Health.Others"));
    return all.length > 1 && h("details", null, summary, h(".tl-chooser", null, all.map(chip)));
  }

  /** @param {string} meaning */
  #attempt(meaning) {
    const [offer, typed] = [healthOffer(this.state), readAmount(this.typed)];
    if (!offer || !typed || !this.targets.length) return undefined;
    const size = Math.abs(typed);
    const amount =
      { Damage: -size, Critical: -size, Heal: size, Temp: /^\s*[-−]/.test(this.typed) ? -size : size }[
        meaning
      ] ?? typed;
    const critical = meaning === "Critical" || undefined;
    return { offer, args: { targets: this.targets, amount, temp: meaning === "Temp", critical } };
  }

  /** @param {string} meaning */
  #send(meaning) {
    const { state } = this;
    const { popup } = state;
    const attempt = this.#attempt(meaning);
    if (!attempt) return state.complain({ message: t(this.targets.length ? "Health.How" : "Health.Nobody") });
    state.send(attempt, () => {
      if (this.targets.length > 1) state.set({ selected: [] });
      this.typed = "";
      if (popup && state.popup === popup) state.close();
      state.redraw();
    });
  }

  /** The bridge works the result out, since only it knows the game's armour and its rules for falling. */
  #result() {
    const { state } = this;
    const attempt = this.#attempt(this.#meaning);
    if (!attempt) return t("Health.How");
    const of = JSON.stringify([state.view.rev, attempt.args]);
    if (this.#forecast?.of !== of) {
      const asked = { of };
      this.#forecast = asked;
      forecastOf(state, attempt).then((view) => {
        Object.assign(asked, { view });
        state.redraw();
      });
    }
    const { view } = this.#forecast;
    const after = view?.combatants.filter(({ id }) => this.targets.includes(id)) ?? [];
    return view?.uncertain ? t("Bar.Uncertain") : after.map((who) => change(state.combatant(who.id), who));
  }
}

/** @param {CombatantView | undefined} before @param {CombatantView} after */
function change(before, after) {
  if (!before?.health || !after.health) return null;
  const points = (/** @type {HealthView} */ { value, temp }) => (temp ? `${value} +${temp}` : `${value}`);
  const state = after.standing || (after.out ? t("Card.Out") : after.falling && t("Card.Falling"));
  const words = state ? "Health.Falls" : "Health.Changes";
  return h(
    "span",
    null,
    t(words, { name: after.name, from: points(before.health), to: points(after.health), state: state || "" }),
  );
}
