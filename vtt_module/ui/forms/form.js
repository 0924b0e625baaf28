// An offer's form is generated from its fields, and filled in with what is known.

import { h } from "../core/dom.js";
import { canForce, editedField, obstacle, shownFields } from "../core/offers.js";
import { t } from "../core/words.js";
import { formFrame } from "./form-frame.js";
import { labelled, read } from "./inputs.js";
import { statGrid } from "./stat-grid.js";
import { statChanges } from "./typed-stats.js";

/** @import { Field } from "../net/protocol.js" */
/** @import { Attempt, PanelState } from "../core/state.js" */

/** Offers in these places are play, which may roll dice. */
const PLAY = new Set([undefined, "main", "more", "prompt"]);

/**
 * @type {Record<string, string[]>} Each of these fields is asked for only when an effect ends in one of the
 *   listed ways.
 */
const ENDS = { of: ["turn_start", "turn_end"], rounds: ["rounds"], seconds: ["clock"] };

/**
 * @param {PanelState} state
 * @param {Attempt} attempt
 * @param {boolean} whole Folded fields start open in a whole form.
 */
export function openForm(state, attempt, whole) {
  const { offer, args } = attempt;
  const subject = state.name(offer.place === "card" ? (args.target ?? args.targets?.[0]) : offer.actor);
  const form = new OfferForm(state, attempt, whole);
  state.open({
    title: subject ? `${subject}: ${offer.label}` : offer.label,
    wide: offer.fields.some(({ kind }) => kind === "stats"),
    draw: () => form.draw(),
  });
}

class OfferForm {
  /** @type {Record<string, any>} The user's changes are kept by field. */
  edits = {};
  realDice = false;
  asDefaults = false;

  /** @param {PanelState} state @param {Attempt} attempt @param {boolean} whole */
  constructor(state, attempt, whole) {
    this.state = state;
    // The form answers the view that it was opened on, however long it stays open.
    this.attempt = { ...attempt, rev: state.live?.rev };
    this.whole = whole;
    this.isOptions = attempt.offer.action === "set_options";
  }

  get fields() {
    const { offer } = this.attempt;
    const isEffect = offer.action === "add_effect" || offer.action === "edit_effect";
    const useful = (/** @type {Field} */ { name }) =>
      !isEffect || (ENDS[name]?.includes(this.edits.until ?? this.edited.until) ?? true);
    return shownFields(this.state, offer).filter(useful);
  }

  /** Gives the values of the entry, effect or event that the form changes. @returns {Record<string, any>} */
  get edited() {
    const list = editedField(this.attempt.offer);
    const id = list && (this.edits[list.name] ?? this.start(list));
    /** @type {any} */
    const choice = list?.choices?.find(({ value }) => value === id);
    return choice?.values ?? {};
  }

  draw() {
    const { offer, args } = this.attempt;
    const settled = (/** @type {Field} */ field) =>
      offer.place === "card" && field.name === "target" && "target" in args;
    const shown = this.fields.filter((field) => !settled(field));
    const early = shown.filter((field) => this.whole || !field.folded);
    const mayRoll = PLAY.has(offer.place) || offer.action === "start" || offer.action === "reroll";
    const dice = mayRoll ? [this.tick("realDice", "Form.RealDice")] : [];
    const late = shown.filter((field) => !early.includes(field)).map((field) => this.field(field));
    return formFrame(this.state, {
      fields: [
        offer.help && h("p.tl-help.tl-across", null, offer.help),
        ...early.map((field) => this.field(field)),
        ...(this.whole ? dice : []),
        this.isOptions && this.tick("asDefaults", "Form.AsDefaults"),
      ],
      folded: this.whole ? [] : [...late, ...dice],
      label: this.isOptions ? t("Save") : offer.label,
      submit: () => this.submit(),
    });
  }

  /** @param {Field} field */
  field(field) {
    const { state, edits } = this;
    if (field.kind === "stats") {
      edits[field.name] ??= {};
      const typed = edits[field.name];
      return statGrid(state, state.view.combatants, state.view.stats ?? [], {
        value: (id, stat) => typed[id]?.[stat] ?? state.combatant(id)?.stats?.[stat] ?? "",
        type(id, stat, value) {
          typed[id] = { ...typed[id], [stat]: value };
          state.redraw();
        },
      });
    }
    return labelled(state, field, edits[field.name] ?? this.start(field), (value) => {
      // What was typed for one entry is not meant for the next.
      if (field === editedField(this.attempt.offer)) this.edits = {};
      this.edits[field.name] = value;
      state.redraw();
    });
  }

  /** @param {"realDice" | "asDefaults"} name @param {string} words */
  tick(name, words) {
    const field = /** @type {Field} */ ({ name, kind: "flag", label: t(words), help: t(`${words}Help`) });
    return labelled(this.state, field, this[name], (value) => {
      this[name] = value;
    });
  }

  /** Gives what a field shows until it is touched. @param {Field} field @returns {any} */
  start(field) {
    const { name, current, choices, default: usual } = field;
    const { offer, args } = this.attempt;
    if (args[name] !== undefined) return args[name];
    if (this.isOptions) return this.state.view.options?.[name] ?? usual;
    if (field === editedField(offer)) return usual ?? choices?.at(-1)?.value;
    if (!current) return this.edited[name] ?? usual;
    const all = { ...offer.args, ...args, ...this.edits };
    /** @param {any} subject A view leaves out a setting that is at its first choice. */
    const held = (subject) =>
      current.split(".").reduce((within, part) => within?.[part], subject) ?? usual ?? choices?.[0]?.value;
    const ids = /** @type {string[]} */ (all.targets ?? [all.target ?? offer.actor]);
    const [first, ...others] = ids.map((id) => held(this.state.combatant(id)));
    return others.every((other) => other === first) ? first : undefined;
  }

  /** An optional field that was not touched stays out, so that it changes nothing. @param {Field} field */
  value(field) {
    const { name, kind, optional } = field;
    if (kind === "stats") return statChanges(this.state.view.stats ?? [], this.edits[name] ?? {});
    if (!(name in this.edits)) {
      const untouched = optional && (field.default ?? null) === null && !(name in this.attempt.args);
      return untouched ? undefined : (this.start(field) ?? (kind === "flag" ? false : undefined));
    }
    const emptied = kind === "names" ? [] : ["text", "note", "image"].includes(kind) ? "" : undefined;
    return read(field, this.edits[name]) ?? emptied;
  }

  submit() {
    const { state } = this;
    const values = Object.fromEntries(this.fields.map((field) => [field.name, this.value(field)]));
    const attempt = { ...this.attempt, args: { ...this.attempt.args, ...values } };
    if (this.realDice) attempt.real_dice = true;
    const { popup } = state;
    const accepted = async () => {
      if (this.asDefaults && !(await this.saveDefaults(values))) return;
      if (state.popup === popup) state.close();
    };
    const why = state.isGm && !attempt.force && canForce(attempt.offer) && obstacle(attempt);
    const send = async (/** @type {Attempt} */ sent) => {
      // Once the user has been told that play has moved on, a second try is meant for the present.
      if (!(await state.send(sent, accepted)) && state.message?.code === "stale")
        this.attempt.rev = state.live?.rev;
    };
    if (!why) return send(attempt);
    const run = () => send({ ...attempt, force: true });
    state.complain({ message: why }, { label: t("Offer.Force"), run });
  }

  /** @param {Record<string, unknown>} values */
  saveDefaults(values) {
    const { view, api } = this.state;
    const given = Object.entries(values).filter(([, value]) => value !== undefined);
    /** @type {Record<string, unknown>} */
    const options = { ...view.options, ...Object.fromEntries(given) };
    return this.state.tryOrShow(async () => {
      /** @type {any} */
      const saved = (await api.library("options"))[view.ruleset];
      // The table's lists, such as its own weapons, only grow: this encounter may be older than they are.
      for (const [name, list] of Object.entries(saved?.options ?? {})) {
        if (typeof list === "object" && !Array.isArray(list))
          options[name] = { ...list, ...Object(options[name]) };
      }
      await api.saveToLibrary("options", view.ruleset, { options });
      return true;
    });
  }
}
