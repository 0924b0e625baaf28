// On this page the owner looks after the bridge: who can reach it, Foundry's module, backups, and stopping.

import { h } from "../ui/core/dom.js";
import { field, Page, submitting } from "../ui/core/page.js";
import { dateOf, t } from "../ui/core/words.js";
import { bridgeAddress, here, linkTo } from "./address.js";
import { probe } from "./probe.js";

/** @import { Content } from "../ui/core/dom.js" */
/** @import { Backup, GroupChange, Hosting, RestorePlan } from "../ui/net/bridge-api.js" */

const box = (/** @type {string} */ words, /** @type {Content[]} */ ...content) =>
  h("section.tl-box", { key: words, "aria-label": t(words) }, h("h2", null, t(words)), ...content);

const when = (/** @type {Backup} */ { time }) => dateOf(time, { dateStyle: "medium", timeStyle: "short" });

export class ComputerPage extends Page {
  /** @type {Hosting | null} */
  hosting = null;
  /** @type {boolean | undefined} */
  socketWorks;
  /** This says what the last press did, where the page would not show it. */
  done = "";
  stopped = false;
  /** @type {RestorePlan | undefined} */
  plan;

  /** @override */
  async load() {
    if (this.stopped) return;
    this.hosting = await this.api.owner.status();
    this.socketWorks ??= !(await probe(bridgeAddress(), this.hosting.instance));
  }

  /** @override */
  draw() {
    if (this.stopped) return h(".tl-sign-in", null, box("Computer.Stopped", t("Computer.StoppedHelp")));
    const { hosting } = this;
    return (
      hosting &&
      h(
        ".tl-columns",
        null,
        h("div", null, this.network(hosting), this.foundry(hosting), this.backups(hosting)),
        h("div", null, this.findings(hosting), this.stopper()),
      )
    );
  }

  /** @param {string} words @param {() => unknown} work @param {string} [style] */
  press(words, work, style = "") {
    return h(`button.tl-button${style}`, { onclick: () => this.run(work) }, t(words));
  }

  /** @param {Hosting} hosting */
  network({ home_network: open, home_address, public_address }) {
    const state = open ? (home_address ? "Open" : "Offline") : "Closed";
    const friends = linkTo({ page: "friends", encounter: here().encounter });
    return box(
      "Computer.Reach",
      h("p", { role: "status" }, t(`Computer.${state}`, { address: home_address ?? "" })),
      public_address && h("p", null, t("Computer.Public", { address: public_address })),
      h(
        ".tl-actions",
        null,
        this.press(open ? "Computer.Shut" : "Computer.LetIn", () => this.api.owner.setNetwork(!open)),
        h("a.tl-button", { href: friends }, t("Computer.Friends")),
      ),
      h("p.tl-help", null, t("Computer.Firewall")),
    );
  }

  /** @param {Hosting} hosting */
  foundry({ foundry: { state, folder } }) {
    const onsubmit = submitting((values) => this.run(() => this.api.owner.installModule(values.folder)));
    const blank = h("input.tl-input", { name: "folder", required: state === "unfound", autocomplete: "off" });
    return box(
      "Computer.Foundry",
      h("p", { role: "status" }, t(`Computer.Module.${state}`, { folder: folder ?? "" })),
      h(
        "form.tl-pair",
        { onsubmit },
        field(t(state === "unfound" ? "Computer.Folder" : "Computer.OtherFolder"), blank),
        h(
          "button.tl-button",
          { type: "submit" },
          t(state === "outdated" ? "Computer.Update" : "Computer.Install"),
        ),
      ),
    );
  }

  /** @param {Hosting} hosting */
  backups({ backups, backup_folder }) {
    const make = async () => {
      await this.api.owner.makeBackup();
      this.done = t("Computer.Saved");
    };
    return box(
      "Computer.Backups",
      h("p", null, t("Computer.BackupsHelp", { folder: backup_folder })),
      h(".tl-actions", null, this.press("Computer.BackUp", make), h("span", { role: "status" }, this.done)),
      h(
        "ul.tl-list",
        null,
        backups.map((backup) => this.backupRow(backup)),
      ),
    );
  }

  /** @param {Backup} backup */
  backupRow(backup) {
    const { name, kind } = backup;
    const ask = async () => {
      this.plan = await this.api.owner.planRestore(name);
      this.asking = name;
    };
    return h(
      "li",
      { key: name, "data-backup": kind },
      h(
        ".tl-list-name",
        { title: name },
        h("span", null, when(backup)),
        h("span.tl-badge.tl-quiet", null, t(`Computer.Kind.${kind}`)),
      ),
      this.asking === name && this.plan
        ? this.restoring(backup, this.plan)
        : this.button("Computer.Restore", when(backup), ask),
    );
  }

  /** Says what each group would lose and regain. @param {Backup} backup @param {RestorePlan} plan */
  restoring(backup, { groups, damaged }) {
    /** @param {GroupChange} [group] */
    const restore = async (group) => {
      await this.api.owner.restoreBackup(backup.name, group?.table);
      this.asking = "";
      this.done = t(group ? "Computer.RestoredOne" : "Computer.Restored", {
        when: when(backup),
        name: group?.title ?? "",
      });
    };
    const kinds = /** @type {const} */ (["lost", "set_back", "regained"]);
    const changed = groups.filter((group) => kinds.some((kind) => group[kind].length));
    const row = (/** @type {GroupChange} */ group) =>
      h(
        "li",
        { key: group.table },
        h("strong", null, group.title),
        kinds.map(
          (kind) =>
            group[kind].length > 0 &&
            h("p", null, t(`Computer.Would.${kind}`, { names: group[kind].join(", ") })),
        ),
        !damaged &&
          groups.length > 1 &&
          this.button("Computer.RestoreOne", group.title, () => restore(group)),
      );
    let warning = changed.length ? "Computer.SureRestore" : "Computer.NoChange";
    if (damaged) warning = "Computer.Damaged";
    return h(
      ".tl-restoring",
      null,
      h("ul", null, changed.map(row)),
      this.confirmation(t(warning), "Computer.RestoreAll", () => restore()),
    );
  }

  /** @param {Hosting} hosting */
  findings({ version, problems, weak_key, foundry }) {
    const line = (/** @type {boolean | undefined} */ fine, /** @type {string} */ text) =>
      h(fine ? "li" : "li.tl-message.tl-problem", { key: text }, `${fine ? "✓" : "✕"} ${text}`);
    return box(
      "Computer.Findings",
      h(
        "ul.tl-findings",
        null,
        line(true, t("Computer.Version", { version })),
        line(this.socketWorks, t(this.socketWorks ? "Computer.Socket" : "Computer.NoSocket")),
        problems.length ? problems.map((text) => line(false, text)) : line(true, t("Computer.Games")),
        foundry.state === "outdated" && line(false, t("Computer.Module.outdated")),
        weak_key && line(false, t("Computer.WeakKey")),
      ),
      h(
        "details",
        null,
        h("summary", null, t("Computer.Still")),
        h("p.tl-help", null, t("Computer.StillHelp")),
      ),
    );
  }

  stopper() {
    const stop = async () => {
      await this.api.owner.stop();
      this.stopped = true;
    };
    return box(
      "Computer.Stop",
      h("p", null, t("Computer.StopHelp")),
      this.asking === "stop"
        ? this.confirmation(t("Computer.SureStop"), "Computer.Stop", stop)
        : this.press("Computer.Stop", () => this.ask("stop")),
    );
  }
}
