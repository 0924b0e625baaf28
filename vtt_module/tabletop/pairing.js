// Pairing turns a link that someone pastes into one that a tabletop's page may keep.

import { h } from "../ui/core/dom.js";
import { field, submitting } from "../ui/core/page.js";
import { t } from "../ui/core/words.js";
import { apiFor } from "../ui/net/bridge-api.js";
import { parseLink } from "../ui/net/http.js";
import { diagnose, explain } from "./diagnosis.js";

/** @import { Me } from "../ui/net/bridge-api.js" */
/** @import { Content } from "../ui/core/dom.js" */
/** @import { Link } from "../ui/net/http.js" */

/**
 * Checks a pasted link, and rejects with a Failure that names the cause and what to do about it.
 * Other code on a tabletop's page can read what is kept there, so the owner's key is traded for a GM's key
 * to one table.
 * @param {string} pasted
 * @param {{table: string, user: string}} holder A traded key is made out to this table and user.
 * @returns {Promise<{link: Link, me: Me, version: string}>}
 */
export async function pairLink(pasted, holder) {
  const parsed = parseLink(pasted);
  if (!parsed) throw { code: "invalid", message: t("Tabletop.Cause.NotALink") };
  const link = { address: parsed.address, key: parsed.key };
  const { cause, version = "" } = await diagnose(link);
  if (cause) throw { code: "unavailable", message: explain(cause, link, version) };
  const me = await apiFor(link).me();
  if (!me.owner) return { link, me, version };
  const { key } = await apiFor(link).createKey({ ...holder, role: "gm" });
  const traded = { ...link, key };
  return { link: traded, me: await apiFor(traded).me(), version };
}

/**
 * Draws the form into which a link is pasted. It masks the link, because screens get shared and streamed.
 * @param {{label: string, busy?: boolean, pair(pasted: string, form: HTMLFormElement): unknown}} form
 * @param {Content} [more] These controls follow the Connect button.
 */
export function pairingForm({ label, busy, pair }, more) {
  const input = h("input.tl-input", {
    type: "password",
    name: "pasted",
    required: true,
    autocomplete: "off",
    placeholder: "http://127.0.0.1:8770/#key=…",
  });
  const words = busy ? "Tabletop.Pairing.Connecting" : "Tabletop.Pairing.Connect";
  return h(
    "form.tl-pair",
    { onsubmit: submitting(({ pasted }, form) => pair(pasted, form)) },
    field(label, input),
    h("button.tl-button.tl-primary", { type: "submit" }, t(words)),
    more,
  );
}
