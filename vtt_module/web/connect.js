// This page connects a tabletop. It says where to install the add-on from, and makes the link that pairs it.

import { h } from "../ui/core/dom.js";
import { copyable, field, Page, submitting } from "../ui/core/page.js";
import { t } from "../ui/core/words.js";
import { bridgeAddress, linkTo } from "./address.js";

export class ConnectPage extends Page {
  link = "";

  /** @param {string} table */
  async pair(table) {
    const { key } = await this.api.createKey({ table, user: "Foundry", role: "gm" });
    // Foundry's tab is in this same browser, and an https page may reach plain http only on this computer.
    this.link = `${bridgeAddress()}/#key=${key}`;
  }

  /** @override */
  draw() {
    const { table, owner } = this.me;
    /** @param {string} words @param {import("../ui/core/dom.js").Content[]} content */
    const step = (words, ...content) =>
      h(
        "li.tl-box",
        null,
        h("h2", null, t(`Pairing.${words}`)),
        h("p", null, t(`Pairing.${words}Help`)),
        ...content,
      );
    const onsubmit = submitting((values) => this.run(() => this.pair(values.table?.trim() || table)));
    const steps = h(
      "ol.tl-steps",
      null,
      step(
        "Install",
        copyable(t("Pairing.Manifest"), `${bridgeAddress()}/foundry/module.json`),
        h("p.tl-help", null, t("Pairing.Elsewhere")),
        owner && h("a", { href: linkTo({ page: "computer" }) }, t("Computer.InstallHere")),
      ),
      step("Enable"),
      step(
        "Pair",
        this.link
          ? [copyable(t("Pairing.Link"), this.link), h("p.tl-help", null, t("Pairing.Secret"))]
          : h(
              "form.tl-pair",
              { onsubmit },
              owner && field(t("Pairing.Table"), h("input.tl-input", { name: "table", placeholder: table })),
              h("button.tl-button.tl-primary", { type: "submit" }, t("Pairing.Make")),
            ),
      ),
    );
    const mod = h(
      "a",
      { href: `${bridgeAddress()}/planarally/turnline.pam`, download: true },
      t("Pairing.Mod"),
    );
    return [steps, h("p.tl-steps.tl-muted", null, h("span", null, t("Pairing.PlanarAlly"), " ", mod))];
  }
}
