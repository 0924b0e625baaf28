// A long list is narrowed by typing any words of an entry, in any order and with or without accents.

import { h } from "./dom.js";

/** @param {string} text */
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** @param {string} typed */
export function matcher(typed) {
  const words = plain(typed).split(/\s+/).filter(Boolean);
  return (/** @type {string} */ text) => {
    const searched = words.length > 0 ? plain(text) : "";
    return words.every((word) => searched.includes(word));
  };
}

/**
 * @param {string} label @param {string} value @param {(typed: string) => void} change
 * @param {(box: EventTarget | null) => void} [entered] It is called on Enter.
 */
export function searchBox(label, value, change, entered) {
  const oninput = (/** @type {any} */ event) => change(event.target.value);
  const onkeydown = (/** @type {KeyboardEvent} */ event) => {
    if (event.key !== "Enter") return;
    // Enter would submit the form around it.
    event.preventDefault();
    entered?.(event.target);
  };
  const props = { type: "search", "aria-label": label, placeholder: label, value, oninput, onkeydown };
  return h("input.tl-input.tl-search", props);
}
