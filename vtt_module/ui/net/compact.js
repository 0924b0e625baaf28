// This module puts the offers back into compact views. docs/protocol.md describes them.

/** @import { Offer } from "./protocol.js" */
/** @typedef {Array<[string | null, number]>} Listed */

/** This class keeps the forms that one socket has been sent. Views share them, so no offer may be changed. */
export class Forms {
  /** @type {Offer[]} */
  #forms = [];

  /** Makes a message's view whole, in place. @param {Record<string, any>} message */
  fill({ view, compact }) {
    if (!compact) return;
    this.#forms.length = compact.kept;
    for (const form of compact.forms) this.#forms.push({ actor: null, ...form });
    view.offers = this.#offers(compact.offers);
    view.blocked = this.#offers(compact.blocked);
  }

  /** @param {Listed} listed */
  #offers(listed) {
    const forms = this.#forms;
    return listed.map(([actor, number]) => (actor === null ? forms[number] : { ...forms[number], actor }));
  }
}
