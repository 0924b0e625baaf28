// A diagnosis finds why a tabletop's page cannot use a bridge. A browser gives every blocked request the same
// error, so most causes have to be told from the page's own circumstances.

import { t } from "../ui/core/words.js";
import { acceptsKey, health } from "../ui/net/bridge-api.js";

/** @import { Link } from "../ui/net/http.js" */
/**
 * @typedef {"NotRunning" | "Silent" | "NotABridge" | "Versions" | "WrongKey" | "Permission" | "Https" |
 *   "Safari" | "PublicHttp"} Cause
 */

const PROTOCOL = 1;
const PATIENCE_MS = 8_000;
const LOOPBACK = /^(localhost|.+\.localhost|127(\.\d+){3}|\[::1\])$/;
const HOME = /^((10(\.\d+)|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2}|[^.]+|.+\.local)$/;

/**
 * Fetching first is also what makes a browser ask for its local-network permission.
 * @param {Link} link
 * @returns {Promise<{cause?: Cause, version?: string}>} There is no cause if the bridge is there and takes
 *   the key.
 */
export async function diagnose(link) {
  const bridge = new URL(link.address);
  const mixed = location.protocol === "https:" && bridge.protocol === "http:";
  if (mixed && !LOOPBACK.test(bridge.hostname)) return { cause: "Https" };
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const { protocol, version } = await health(link, signal);
    if (!protocol) return { cause: "NotABridge" };
    if (protocol !== PROTOCOL) return { cause: "Versions", version };
    return (await acceptsKey(link, signal)) ? { version } : { cause: "WrongKey", version };
  } catch (error) {
    const late = error instanceof DOMException && error.name === "TimeoutError";
    return { cause: (await blocked(bridge, mixed)) ?? (late ? "Silent" : "NotRunning") };
  }
}

/**
 * Gives the cause and what to do about it.
 * @param {Cause} cause @param {Link} link @param {string} [version]
 */
export const explain = (cause, { address }, version = "") =>
  t(`Tabletop.Cause.${cause}`, { address, version });

/** @param {URL} bridge @param {boolean} mixed @returns {Promise<Cause | undefined>} */
async function blocked(bridge, mixed) {
  if (mixed && navigator.vendor.startsWith("Apple")) return "Safari";
  const near = (/** @type {string} */ host) => LOOPBACK.test(host) || HOME.test(host);
  if (!near(bridge.hostname) || LOOPBACK.test(location.hostname)) return;
  // A page that is not secure is always "denied", even on the home network, where nothing is blocked.
  if (!isSecureContext) return near(location.hostname) ? undefined : "PublicHttp";
  return (await denied(LOOPBACK.test(bridge.hostname))) ? "Permission" : undefined;
}

/**
 * The permission has been split and renamed, and a browser throws for a name it lacks.
 * @param {boolean} loopback
 */
async function denied(loopback) {
  for (const name of [loopback ? "loopback-network" : "local-network", "local-network-access"]) {
    const permission = await navigator.permissions
      .query({ name: /** @type {PermissionName} */ (name) })
      .catch(() => null);
    if (permission) return permission.state === "denied";
  }
  return false;
}
