// The fragment of the page's address says where the user is, and brings their key the first time.

import { remember, remembered } from "../ui/core/storage.js";

/** @typedef {{page?: string, encounter?: string, table?: string, overlay?: string}} Route */

const fragment = () => new URLSearchParams(location.hash.slice(1));

/** Gives the bridge's address, also behind a proxy that serves it under a path. */
export const bridgeAddress = () => location.origin + location.pathname.replace(/\/[^/]*$/, "");

/** @returns {Route} */
export const here = () => Object.fromEntries(fragment());

/** Makes a link to a route at the same table. @param {Route} route */
export function linkTo(route) {
  const given = Object.entries({ table: here().table, ...route }).filter(([, value]) => value);
  return `#${new URLSearchParams(/** @type {string[][]} */ (given))}`;
}

/** Gives the key and removes it from the address bar at once, because screens get shared and streamed. */
export function takeKey() {
  const parts = fragment();
  const given = parts.get("key");
  if (given) {
    remember("key", given, "sessionStorage");
    parts.delete("key");
    history.replaceState(null, "", `#${parts}`);
  }
  return given ?? remembered("key", "sessionStorage") ?? remembered("key");
}

/** Keeps a key for new tabs. A GM who tries out a player's link stays the GM there. */
export function keepKey(/** @type {string} */ key, /** @type {string} */ role) {
  if (role !== "gm" && remembered("role") === "gm") return;
  remember("key", key);
  remember("role", role);
}

export function forgetKey() {
  remember("key", "", "sessionStorage");
  remember("key", "");
  remember("role", "");
}
