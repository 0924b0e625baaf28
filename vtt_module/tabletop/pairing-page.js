// Where every person needs a link of their own, each pastes it once on this page. The link stays in their
// browser, because other people can read what a tabletop stores for an add-on.

import { h } from "../ui/core/dom.js";
import { Page } from "../ui/core/page.js";
import { remember, remembered } from "../ui/core/storage.js";
import { t } from "../ui/core/words.js";
import { pairingForm, pairLink } from "./pairing.js";

/** @import { Visitor } from "../ui/core/page.js" */

/**
 * @typedef {object} Account An account is one user of one campaign on a tabletop.
 * @property {string} tabletop This is the tabletop's name, as users know it.
 * @property {string} storageKey The account's link is stored under this name.
 * @property {string} table
 * @property {string} user
 * @property {boolean} runsGame The tabletop counts this user as a GM, which gives no rights in Turnline.
 */

/** @type {Map<string, string>} A browser that stores nothing still keeps its links until it reloads. */
const unstored = new Map();

/** @param {Account} account @returns {Visitor | undefined} */
export function savedPairing({ storageKey }) {
  const saved = unstored.get(storageKey) ?? remembered(storageKey);
  return saved ? JSON.parse(saved) : undefined;
}

/** @param {Account} account @param {Visitor} [pairing] */
function savePairing({ storageKey }, pairing) {
  const saved = pairing ? JSON.stringify(pairing) : "";
  unstored.set(storageKey, saved);
  remember(storageKey, saved);
}

export class PairingPage extends Page {
  #account;
  #changed;

  /**
   * @param {HTMLElement} element
   * @param {Account} account
   * @param {() => unknown} changed It follows each new or forgotten link.
   */
  constructor(element, account, changed) {
    super(element, /** @type {Visitor} */ (savedPairing(account) ?? {}));
    this.#account = account;
    this.#changed = changed;
  }

  /** @override */
  draw() {
    const pairing = savedPairing(this.#account);
    const intro = pairing
      ? t(`Tabletop.Pairing.As.${pairing.me.role}`, { address: pairing.link.address, user: pairing.me.user })
      : t(this.#account.runsGame ? "Tabletop.Pairing.ForGm" : "Tabletop.Pairing.ForPlayer");
    const label = t(pairing ? "Tabletop.Pairing.Another" : "Tabletop.Pairing.Link");
    const forget = { key: "forget", onclick: () => this.#use() };
    return h(
      ".tl-box",
      null,
      h("p", null, intro),
      pairingForm(
        { label, pair: (pasted) => this.run(() => this.#pair(pasted)) },
        pairing && h("button.tl-button", forget, t("Tabletop.Pairing.Forget")),
      ),
    );
  }

  /** @param {string} pasted */
  async #pair(pasted) {
    const { tabletop, table, user } = this.#account;
    const { link, me } = await pairLink(pasted, { table, user });
    // Another player's link would connect, but could act for none of this person's tokens.
    if (me.role === "player" && me.user !== user) {
      throw {
        code: "forbidden",
        message: t("Tabletop.Pairing.NotYours", { owner: me.user, user, tabletop }),
      };
    }
    await this.#use({ link, me });
  }

  /** @param {Visitor} [pairing] */
  #use(pairing) {
    savePairing(this.#account, pairing);
    return this.#changed();
  }
}
