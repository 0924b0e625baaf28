// A field is saved when the focus leaves it. What could not be saved stays in it, marked, and is tried again.

import { h } from "../ui/core/dom.js";
import { t } from "../ui/core/words.js";
import { input, read } from "../ui/forms/inputs.js";

/** @import { Page } from "../ui/core/page.js" */
/** @import { Failure } from "../ui/host.js" */
/** @import { Field } from "../ui/net/protocol.js" */
/** @typedef {{field: Field, typed: any, sent: boolean, problem?: string}} Draft */

const RETRY_MS = 3_000;
const PASSING = ["offline", "unavailable", "too_fast"];

export class Autosave {
  /** @type {Map<string, Draft>} They are kept by their field's path, such as "stats.focus". */
  #drafts = new Map();
  /** @type {{path: string, shown: unknown} | null} No save changes what this field shows. */
  #focused = null;
  #page;
  #store;

  /** @param {Page} page @param {(path: string, value: unknown) => Promise<unknown>} store */
  constructor(page, store) {
    this.#page = page;
    this.#store = store;
  }

  save() {
    for (const [path, draft] of this.#drafts) {
      if (draft.sent) continue;
      draft.sent = true;
      this.#page.run(() => this.#send(path, draft));
    }
  }

  /** @param {string} path @param {Draft} draft */
  async #send(path, draft) {
    // A later draft of the same field has taken this one's place, or will.
    const isLatest = () => this.#drafts.get(path) === draft;
    try {
      await this.#store(path, read(draft.field, draft.typed));
    } catch (error) {
      const failure = /** @type {Failure} */ (error);
      const passes = PASSING.includes(failure.code);
      draft.problem = passes ? t("Party.Unsaved") : (failure.reason ?? failure.message);
      draft.sent = !passes;
      if (passes && isLatest()) setTimeout(() => this.save(), RETRY_MS);
      throw {
        ...failure,
        field: undefined,
        message: `${draft.field.label}: ${failure.reason ?? failure.message}`,
      };
    }
    await this.#page.load();
    if (isLatest()) this.#drafts.delete(path);
  }

  /** @param {string} path @param {Field} field @param {unknown} stored @param {boolean} [disabled] */
  draw(path, field, stored, disabled) {
    const draft = this.#drafts.get(path);
    const shown = this.#focused?.path === path ? this.#focused.shown : (draft?.typed ?? stored);
    const control = input(null, field, shown, {
      disabled,
      placeholder: field.default,
      "aria-invalid": draft?.problem ? true : undefined,
      change: (typed) => {
        this.#drafts.set(path, { field, typed, sent: false });
        if (this.#focused?.path === path) this.#focused.shown = typed;
      },
      onfocus: () => {
        this.#focused = { path, shown: this.#drafts.get(path)?.typed ?? stored };
      },
      onblur: () => {
        this.#focused = null;
        this.save();
        this.#page.redraw();
      },
    });
    return h(
      ".tl-field",
      { key: path, "data-kind": field.kind, title: field.help, onchange: () => this.save() },
      h("label", null, h("span.tl-field-label", null, field.label), control),
      draft?.problem && h("p.tl-unsaved", null, draft.problem),
    );
  }
}
