// The browser keeps a few small settings. Where storage is switched off or full, they are simply not kept.

/** @typedef {"localStorage" | "sessionStorage"} Shelf */

/** @param {string} name @param {Shelf} [shelf] */
export function remembered(name, shelf = "localStorage") {
  try {
    return window[shelf].getItem(`turnline.${name}`);
  } catch {
    return null;
  }
}

/** @param {string} name @param {string} value @param {Shelf} [shelf] */
export function remember(name, value, shelf = "localStorage") {
  try {
    window[shelf].setItem(`turnline.${name}`, value);
  } catch {
    // The page works without stored settings.
  }
}
