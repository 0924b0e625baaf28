// The fragment of the page's address says where the user is, and brings their key the first time.

import { remember, remembered } from "../ui/core/storage.js";

/** @import { Me } from "../ui/net/bridge-api.js" */
/** @typedef {{table: string, title: string, role: string, key: string}} Kept */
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

/** @returns {Kept[]} Someone who plays in several groups has a key for each. */
export function keptGroups() {
  return JSON.parse(remembered("groups") || "[]");
}

/** Gives the key and removes it from the address bar at once, because screens get shared and streamed. */
export function takeKey() {
  const parts = fragment();
  const given = parts.get("key");
  if (given) {
    remember("key", given, "sessionStorage");
    remember("table", "", "sessionStorage");
    parts.delete("key");
    history.replaceState(null, "", `#${parts}`);
    return given;
  }
  const [tabKey, tabTable] = ["key", "table"].map((name) => remembered(name, "sessionStorage"));
  const table = parts.get("table");
  if (tabKey && (!tabTable || !table || tabTable === table)) return tabKey;
  return keptGroups().find((one) => one.table === table)?.key || tabKey || remembered("key");
}

/** Keeps a key for new tabs. A GM who tries out a player's link stays the GM there. @param {string} key */
export function keepKey(key, /** @type {Me} */ { table, title, role, owner }) {
  remember("key", key, "sessionStorage");
  remember("table", owner ? "" : table, "sessionStorage");
  // With its table in the address, a bookmark leads back to this group and to no other.
  if (!owner) history.replaceState(null, "", linkTo({ ...here(), table }));
  const kept = keptGroups();
  const isOwners = remembered("role") === "gm" && kept.length === 0;
  const runsIt = isOwners || kept.some((one) => one.table === table && one.role === "gm");
  if (role !== "gm" && runsIt) return;
  const others = kept.filter((one) => one.table !== table);
  remember("groups", JSON.stringify(owner ? [] : [...others, { table, title, role, key }]));
  if (role !== "gm" && remembered("role") === "gm") return;
  remember("key", key);
  remember("role", role);
}

export function forgetKeys() {
  for (const name of ["key", "table"]) remember(name, "", "sessionStorage");
  for (const name of ["key", "role", "groups"]) remember(name, "");
}
