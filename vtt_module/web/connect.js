// This page connects a tabletop. It says where to install the add-on from, and makes the link that pairs it.

import { h } from "../ui/core/dom.js";
import { copyable, field, Page } from "../ui/core/page.js";
import { t } from "../ui/core/words.js";
import { bridgeAddress, linkTo } from "./address.js";

/** @import { Group } from "../ui/net/bridge-api.js" */

const USER = "Foundry";

export class ConnectPage extends Page {
  link = "";
  /** @type {Group[] | null} Only the owner has a choice of them. */
  groups = null;
  /** The table to pair with. It is empty for a new group. */
  table = this.me.table;

  /** @override */
  async load() {
    if (!this.me.owner || this.groups) return;
    const [groups, keys] = await Promise.all([this.api.groups(), this.api.keys()]);
    // Two worlds that share a group would share its party.
    if (keys.some(({ user }) => user === USER)) this.table = "";
    this.groups = groups;
  }

  /** @param {string} [typed] The name of a new group. */
  async pair(typed) {
    const table = this.table || (await this.api.createGroup({ name: typed?.trim() || this.freeName() }));
    const { key } = await this.api.createKey({ table, user: USER, role: "gm" });
    // Foundry's tab is in this same browser, and an https page may reach plain http only on this computer.
    this.link = `${bridgeAddress()}/#key=${key}`;
  }

  freeName() {
    for (let number = 2; ; number++) {
      const name = t("Pairing.World", { number });
      if (!this.groups?.some(({ title }) => title === name)) return name;
    }
  }

  /** @param {Group[]} groups */
  chooser(groups) {
    const onchange = (/** @type {any} */ { target }) => {
      this.table = target.value;
      this.redraw();
    };
    const options = [...groups, { table: "", title: t("Pairing.NewGroup") }].map(({ table, title }) =>
      h("option", { value: table }, title),
    );
    return [
      field(t("Pairing.Table"), h("select.tl-input", { value: this.table, onchange }, options)),
      !this.table &&
        field(t("Groups.New"), h("input.tl-input", { name: "name", placeholder: this.freeName() })),
    ];
  }

  /** @override */
  draw() {
    const { owner } = this.me;
    /** @param {string} words @param {import("../ui/core/dom.js").Content[]} content */
    const step = (words, ...content) =>
      h(
        "li.tl-box",
        null,
        h("h2", null, t(`Pairing.${words}`)),
        h("p", null, t(`Pairing.${words}Help`)),
        ...content,
      );
    const onsubmit = this.submitting(({ name }) => this.pair(name));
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
              this.groups && this.chooser(this.groups),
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
