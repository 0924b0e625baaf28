// The pages around the panel share this class, which runs requests, redraws, and says what went wrong.

import { apiFor } from "../net/bridge-api.js";
import { countDoubleClicksOnce } from "./clicks.js";
import { batched, bringIntoView, h, render } from "./dom.js";
import { tryOrShow } from "./failures.js";
import { t } from "./words.js";

/** @import { Content } from "./dom.js" */
/** @import { Failure } from "../host.js" */
/** @import { Link } from "../net/http.js" */
/** @import { Me } from "../net/bridge-api.js" */
/** @typedef {{link: Link, me: Me}} Visitor */

export class Page {
  problem = "";
  /** This names the open question, such as "Delete it?", if there is one. */
  asking = "";
  #running = Promise.resolve();
  /** @type {Set<HTMLFormElement>} */
  #submitted = new Set();
  #element;

  /** @param {HTMLElement} element @param {Visitor} visitor */
  constructor(element, { link, me }) {
    this.me = me;
    countDoubleClicksOnce(element);
    this.api = apiFor(link);
    this.#element = element;
    this.redraw = batched(() => render(element, h(".tl-page", null, this.drawProblem(), this.draw())));
  }

  /** @returns {Content} */
  drawProblem() {
    const props = { key: this.problem, role: "alert", mounted: bringIntoView };
    return this.problem && h("p.tl-message.tl-problem", props, this.problem);
  }

  /** @returns {Content} */
  draw() {
    return null;
  }

  async load() {}

  /** It is called as the page is left, to save what is half typed. */
  leave() {}

  /** Does `work` after whatever came before it, and then reloads. @param {() => unknown} [work] */
  run(work) {
    this.#running = this.#running.then(() => this.#do(work));
    return this.#running;
  }

  /** @param {() => unknown} [work] */
  async #do(work) {
    this.problem = "";
    this.asking = "";
    const workAndLoad = async () => {
      await work?.();
      await this.load();
    };
    await tryOrShow(workAndLoad, (failure) => {
      this.problem = this.#inPageWords(failure);
    });
    this.redraw();
  }

  /** A refusal names its field as a script would, and the page has a label for it. @param {Failure} failure */
  #inPageWords({ message, field, reason }) {
    if (!field || !reason) return message;
    const control = this.#element.querySelector(`[name="${CSS.escape(String(field.at(-1)))}"]`);
    const label = control?.closest("label")?.querySelector(".tl-field-label")?.textContent;
    return label ? `${label}: ${reason}` : reason;
  }

  /**
   * Makes a submit handler that runs `work` once, however often Enter is pressed meanwhile.
   * @param {(values: any, form: HTMLFormElement) => unknown} work
   */
  submitting(work) {
    return submitting(async (values, form) => {
      if (this.#submitted.has(form)) return;
      this.#submitted.add(form);
      await this.run(() => work(values, form));
      this.#submitted.delete(form);
    });
  }

  /** Draws the blank for a row's new name. @param {string} name @param {(name: string) => unknown} rename */
  renaming(name, rename) {
    const mounted = (/** @type {HTMLInputElement} */ input) => Object.assign(input, { value: name }).select();
    return h(
      "form.tl-actions",
      { onsubmit: this.submitting((values) => rename(values.name)) },
      h("input.tl-input", { name: "name", "aria-label": t("Web.NewName"), required: true, mounted }),
      h("button.tl-button.tl-primary", { type: "submit" }, t("Save")),
      h("button.tl-button", { key: "cancel", onclick: () => this.ask("") }, t("Cancel")),
    );
  }

  /** @param {string} name */
  ask(name) {
    this.asking = name;
    this.redraw();
  }

  /**
   * Draws a button for one row of a list.
   * @param {string} words @param {string} name @param {() => unknown} work
   */
  button(words, name, work) {
    const onclick = () => this.run(work);
    return h("button.tl-button", { key: words, "aria-label": `${t(words)}: ${name}`, onclick }, t(words));
  }

  /**
   * Draws the question that comes before something that cannot be undone.
   * @param {string} question @param {string} words
   */
  confirmation(question, words, /** @type {() => unknown} */ work) {
    const mounted = (/** @type {HTMLElement} */ button) => button.focus();
    return h(
      ".tl-actions",
      { key: "sure", role: "group", "aria-label": question },
      h("span", null, question),
      h("button.tl-button.tl-danger", { onclick: () => this.run(work) }, t(words)),
      h("button.tl-button", { key: "cancel", mounted, onclick: () => this.ask("") }, t("Cancel")),
    );
  }
}

/** @param {string} label @param {Content} input */
export const field = (label, input) =>
  h(".tl-field", null, h("label", null, h("span.tl-field-label", null, label), input));

/**
 * Makes a submit handler that gets the form's values.
 * @param {(values: any, form: HTMLFormElement) => void} use
 */
export const submitting = (use) => (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  use(Object.fromEntries(new FormData(form)), form);
};

/** Draws an address to pass on, with a button that copies it. @param {string} label @param {string} text */
export function copyable(label, text) {
  const onclick = async (/** @type {any} */ { currentTarget: button }) => {
    button.previousElementSibling.select();
    // navigator.clipboard is missing on plain-http pages. If both fail, the text is at least selected.
    const copied = await navigator.clipboard?.writeText(text).then(
      () => true,
      () => false,
    );
    button.toggleAttribute("data-copied", copied || document.execCommand("copy"));
  };
  const onfocus = (/** @type {any} */ event) => event.target.select();
  return h(
    ".tl-copyable",
    { key: text },
    h("input.tl-input", { readonly: true, "aria-label": label, value: text, onfocus }),
    h("button.tl-button", { "aria-label": `${t("Web.Copy")}: ${label}`, onclick }, t("Web.Copy")),
  );
}
