// This module hands out free keys to the action bar's offers that come without one.

import { allOffers, asked, isMain } from "../core/offers.js";

/** @import { Offer, View } from "../net/protocol.js" */

/** These letters mean one thing in every game, even while their button is away. */
const KEPT = "ADEJYZ";
/** A wave gives away an ambush, so it keeps clear of letters that mean something else on another turn. */
const WAVES = "WVXQ";
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";

/** @param {Offer} offer */
const hasDigits = (offer) => asked({ offer, args: {} }).some((field) => field.quick?.length);

/** What moves the whole table on, such as ending the combat, is never left to a letter picked by chance. */
const isTableWide = (/** @type {Offer} */ offer) => !offer.actor && !Object.keys(offer.args).length;

/**
 * Each offer gets the first free letter of its label. Like offers in the short rows share one.
 * @param {View} view @param {Offer[]} leading @param {Offer[]} others
 * @param {Map<string, string>} meanings It keeps each letter's action from view to view.
 * @returns {Map<Offer, string | undefined>}
 */
export function lettersFor(view, leading, others, meanings) {
  const own = (/** @type {Offer} */ offer) => offer.hotkey?.toUpperCase();
  for (const offer of allOffers(view)) meanings.set(own(offer) ?? "", offer.action);
  const taken = new Set([...KEPT, ...allOffers(view).map(own)]);
  const led = new Set(leading.map(own));
  /** @param {Offer} offer */
  const free = ({ action, label }) => {
    const known = [...meanings.keys()].filter((one) => meanings.get(one) === action);
    const liked = action === "release_wave" ? WAVES : label.toUpperCase();
    const letter = [...known, ...liked, ...ALPHABET].find(
      (one) => /[A-Z]/.test(one) && !taken.has(one) && (meanings.get(one) ?? action) === action,
    );
    taken.add(letter);
    if (letter) meanings.set(letter, action);
    return letter;
  };
  const bare = leading.filter((one) => isMain(one) && !one.hotkey && !hasDigits(one) && !isTableWide(one));
  const letters = new Map(bare.map((offer) => [offer, free(offer)]));
  /** @type {Map<string, string | undefined>} */
  const shared = new Map();
  for (const offer of others.filter(isMain)) {
    const usable = offer.hotkey && !led.has(own(offer));
    if (!shared.has(offer.action)) shared.set(offer.action, usable ? own(offer) : free(offer));
    letters.set(offer, shared.get(offer.action));
  }
  return letters;
}
