// This module reads a pasted link, and sends HTTP requests to the bridge that the link names.

import { language, t } from "../core/words.js";

/** @typedef {{address: string, key: string, encounter?: string, table?: string, as?: string, lang?: string}} Link */

const TIMEOUT_MS = 60_000;

/**
 * Reads a pasted link such as http://127.0.0.1:8770/#key=KEY. Any other text gives null.
 * @param {string} text
 * @returns {Link | null}
 */
export function parseLink(text) {
  try {
    const url = new URL(text.trim());
    const { key, encounter, table } = Object.fromEntries(new URLSearchParams(url.hash.slice(1)));
    if (!key || !/^https?:$/.test(url.protocol)) return null;
    return { address: url.origin + url.pathname.replace(/\/$/, ""), key, encounter, table };
  } catch {
    return null;
  }
}

/**
 * Calls a route with the link's key, table and `as`, in the reader's language, and rejects with a Failure.
 * @param {Link} link
 * @param {string} method
 * @param {string} path
 * @param {unknown} [body]
 * @returns {Promise<any>} A JSON answer is parsed, and any other comes as text.
 */
export async function request(link, method, path, body) {
  const url = new URL(link.address + path);
  if (link.table && !url.searchParams.has("table")) url.searchParams.set("table", link.table);
  if (link.as !== undefined) url.searchParams.set("as", link.as);
  const lang = link.lang ?? language();
  if (lang !== "en") url.searchParams.set("lang", lang);
  const headers = authorization(link);
  if (body !== undefined) {
    headers["Content-Type"] =
      body instanceof Blob ? body.type || "application/octet-stream" : "application/json";
  }
  let response;
  let answer;
  try {
    response = await fetch(url, {
      method,
      headers,
      body: body instanceof Blob ? body : JSON.stringify(body),
      // A field is saved as its page closes.
      keepalive: method === "PATCH",
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const text = await response.text();
    answer = text && response.headers.get("Content-Type")?.includes("json") ? JSON.parse(text) : text;
  } catch {
    throw { code: "offline", message: t("Connection.Unreachable", { address: link.address }) };
  }
  if (response.ok) return answer;
  throw answer.error ?? { code: "unavailable", message: t("Connection.Odd", { status: response.status }) };
}

/** @param {Link} link @returns {Record<string, string>} */
export const authorization = ({ key }) => ({ Authorization: `Bearer ${encodeURI(key)}` });
