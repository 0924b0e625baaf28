// The pages around the panel share this class, which runs requests, redraws, and says what went wrong.

import { apiFor } from "../net/bridge-api.js";
import { countDoubleClicksOnce } from "./clicks.js";
import { batched, bringIntoView, h, render } from "./dom.js";
import { tryOrShow } from "./failures.js";
import { t } from "./words.js";

/** @import { Content } from "./dom.js" */
/** @import { Link } from "../net/http.js" */
/** @import { Me } from "../net/bridge-api.js" */
/** @typedef {{link: Link, me: Me}} Visitor */

export class Page {
  problem = "";
  /** This names the open question, such as "Delete it?", if there is one. */
  asking = "";
  #running = Promise.resolve();

  /** @param {HTMLElement} element @param {Visitor} visitor */
  constructor(element, { link, me }) {
    this.me = me;
    countDoubleClicksOnce(element);
    this.api = apiFor(link);
    this.redraw = batched(() => {
      const props = { key: this.problem, role: "alert", mounted: bringIntoView };
      const problem = this.problem && h("p.tl-message.tl-problem", props, this.problem);
      render(element, h(".tl-page", null, problem, this.draw()));
    });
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
    await tryOrShow(workAndLoad, ({ message }) => {
      this.problem = message;
    });
    this.redraw();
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
