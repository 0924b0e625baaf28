// This page leads the owner from a tunnel's address to links that work anywhere.

import { h } from "../ui/core/dom.js";
import { copyable, field, Page, submitting } from "../ui/core/page.js";
import { t } from "../ui/core/words.js";
import { here, linkTo } from "./address.js";
import { originOf, probe } from "./probe.js";

/** @import { Content } from "../ui/core/dom.js" */
/** @import { Hosting } from "../ui/net/bridge-api.js" */

export class FriendsPage extends Page {
  /** @type {Hosting | null} */
  hosting = null;
  /** @type {{state: "Checking" | "Works" | "NotAnAddress" | import("./probe.js").Fault, address: string} | null} */
  check = null;

  /** @override */
  async load() {
    const first = !this.hosting;
    this.hosting = await this.api.owner.status();
    // A quick tunnel's address dies with it, so last week's is tried again.
    const saved = this.hosting.public_address;
    if (first && saved) await this.works(saved);
  }

  /** @param {string} address */
  async works(address) {
    this.check = { state: "Checking", address };
    this.redraw();
    const fault = await probe(address, this.hosting?.instance ?? "");
    this.check = { state: fault ?? "Works", address };
    return !fault;
  }

  /** @param {string} typed */
  async use(typed) {
    const address = originOf(typed);
    if (!address) this.check = { state: "NotAnAddress", address: typed };
    else if (await this.works(address)) await this.api.owner.setAddress(address);
  }

  async forget() {
    await this.api.owner.setAddress(null);
    this.check = null;
  }

  /** @override */
  draw() {
    if (!this.hosting) return null;
    const { port, public_address: saved, weak_key } = this.hosting;
    const step = (/** @type {string} */ words, /** @type {Content[]} */ ...content) =>
      h("li.tl-box", null, h("h2", null, t(`Friends.${words}`)), ...content);
    const tunnel = (/** @type {string} */ name, /** @type {string} */ command) => [
      h("p", null, h("strong", null, t(`Friends.${name}`)), " ", t(`Friends.${name}Help`)),
      copyable(t(`Friends.${name}`), command),
    ];
    const links = linkTo({ page: "links", encounter: here().encounter });
    return h(
      "ol.tl-steps",
      null,
      step(
        "Open",
        h("p", null, t("Friends.OpenHelp")),
        weak_key && h("p.tl-message.tl-problem", null, t("Computer.WeakKey")),
        tunnel("Tailscale", `tailscale funnel --https=8443 ${port}`),
        tunnel("Cloudflare", `cloudflared tunnel --url http://127.0.0.1:${port}`),
      ),
      step("Check", this.form(saved), this.verdict()),
      step(
        "Links",
        saved
          ? [
              h("p", null, t("Friends.LinksHelp", { address: saved })),
              h(
                ".tl-actions",
                null,
                h("a.tl-button.tl-primary", { href: links }, t("Friends.MakeLinks")),
                this.button("Friends.Forget", saved, () => this.forget()),
              ),
            ]
          : h("p.tl-muted", null, t("Friends.NotYet")),
      ),
    );
  }

  /** @param {string | null} saved */
  form(saved) {
    const input = h("input.tl-input", {
      name: "address",
      required: true,
      autocomplete: "off",
      inputmode: "url",
      mounted: (/** @type {HTMLInputElement} */ blank) => {
        blank.value = saved ?? "";
      },
    });
    return h(
      "form.tl-pair",
      { onsubmit: submitting(({ address }) => this.run(() => this.use(address))) },
      field(t("Friends.Address"), input),
      h("button.tl-button.tl-primary", { type: "submit" }, t("Friends.Use")),
    );
  }

  verdict() {
    const { state, address } = this.check ?? {};
    const failed = state && state !== "Checking" && state !== "Works";
    const words = state && t(`Friends.${state}`, { address: address ?? "" });
    return h(failed ? "p.tl-message.tl-problem" : "p", { key: state, role: "status" }, words);
  }
}
