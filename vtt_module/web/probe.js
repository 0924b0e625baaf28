// A probe finds out, from the GM's own browser, whether an address leads to this bridge.

import { probeAddresses } from "../ui/net/bridge-api.js";

/** @typedef {"NoPage" | "Stranger" | "NoSocket"} Fault */

/**
 * @param {string} address @param {string} instance
 * @returns {Promise<Fault | null>}
 */
export function probe(address, instance) {
  const worker = new Worker("static/web/probe-worker.js");
  worker.postMessage({ ...probeAddresses(address), instance });
  return new Promise((resolve) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => resolve("NoPage");
  }).finally(() => worker.terminate());
}

/**
 * Reads an address as people paste it: without a scheme, or with a path or a stray space after it.
 * @param {string} text
 */
export function originOf(text) {
  const given = text.trim();
  try {
    const url = new URL(given.includes("://") ? given : `https://${given}`);
    return /^https?:$/.test(url.protocol) ? url.origin : null;
  } catch {
    return null;
  }
}
