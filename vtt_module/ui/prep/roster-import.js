// A RosterReader takes a file or pasted cells, and keeps the bridge's preview in step with the GM's choices.

import { bringIntoView, h } from "../core/dom.js";
import { tryOrShow } from "../core/failures.js";
import { t } from "../core/words.js";
import { allChosen, namesakeBoxes } from "./namesakes.js";
import { choicesOf, doubtsOf } from "./roster-choices.js";
import { RosterList } from "./roster-list.js";

/** @import { BridgeApi } from "../net/bridge-api.js" */
/** @import { Choices, Company, Preview, PreviewRequest } from "../net/previews.js" */

const TYPING_MS = 250;
const LARGEST_MB = 8;
const ACCEPTED = ".xlsx,.xlsm,.xls,.ods,.csv,.tsv,.txt,.md,.json,.toml,.yaml,.yml";

export class RosterReader {
  /** @type {Preview | null} */
  preview = null;
  problem = "";
  /** @type {Blob | null} */
  source = null;
  /** @type {Choices} */
  choices = {};
  onSaved = () => {};
  /** @type {import("./namesakes.js").Chosen} */
  #namesakes = {};
  #list = new RosterList(this);
  #content = Promise.resolve("");
  #pasted = "";
  /** @type {Company & {ruleset: string}} */
  #setting = { ruleset: "" };
  #reading = Promise.resolve();
  /** @type {PreviewRequest | undefined} */
  #asked;
  #latest = 0;
  #busy = false;

  /**
   * @param {BridgeApi} api @param {() => void} redraw
   * @param {(exported: Blob) => unknown} [onExport] It gets a file that turns out to be an export.
   */
  constructor(api, redraw, onExport) {
    this.api = api;
    this.redraw = redraw;
    this.onExport = onExport;
  }

  /** This is exactly what the preview shows, any party included. */
  get document() {
    return this.preview?.document ?? null;
  }

  /** Resolves with the document once the latest choice has been applied, or says why there is none. */
  async finished(joining = true) {
    while (this.#busy) await this.#reading;
    const { preview, document } = this;
    const empty = preview?.kind === "roster" && document?.combatants.length === 0;
    if (!this.source) this.problem = t("Roster.Nothing");
    else if (empty) this.problem = t("Roster.NobodyPicked");
    else if (preview && !document) this.problem = t("Roster.Unsettled");
    const undecided = !allChosen(preview?.namesakes ?? [], this.#namesakes);
    if (undecided && joining) this.problem = t("Namesake.First");
    this.redraw();
    if (empty || !document || (undecided && joining)) return null;
    // Only the choices of a file that is taken hold for later ones.
    const { columns = {}, code_page } = this.choices;
    if (this.#asked && (code_page || Object.keys(columns).length))
      await tryOrShow(
        () => this.#asked && this.api.preview({ ...this.#asked, remember: true }),
        () => {},
      );
    return { ...document, namesakes: this.#namesakes };
  }

  /** Starts afresh on a file or on pasted text. @param {Blob | null} source */
  take(source) {
    const typing = source !== null && !(source instanceof File);
    // While cells are being corrected, the old preview stays, so that the page does not jump.
    if (!typing || this.source instanceof File) this.preview = null;
    if (!typing) this.#pasted = "";
    this.source = source;
    this.choices = { browse: true, guests: true };
    this.#namesakes = {};
    this.#list = new RosterList(this);
    if (source) this.#content = inBase64(source);
    this.#ask(typing ? TYPING_MS : 0);
  }

  /** @param {Choices} changes */
  choose(changes) {
    this.choices = { ...this.choices, ...changes };
    this.#ask(0);
  }

  /** @param {string} ruleset A roster that names no game is read as this one. @param {Company} [company] */
  draw(ruleset, company = {}) {
    const [before, setting] = [this.#setting, { ruleset, ...company }];
    this.#setting = setting;
    if (ruleset !== before.ruleset) this.choices = { ...this.choices, columns: {} };
    if (this.source && JSON.stringify(setting) !== JSON.stringify(before)) this.#ask(0);
    const { preview } = this;
    return h(
      ".tl-import.tl-across",
      { "aria-busy": this.#busy },
      this.#sources(),
      this.#busy && this.#progress(),
      preview &&
        h(
          ".tl-import-body",
          this.source instanceof File ? { mounted: bringIntoView } : null,
          h(".tl-import-part", null, doubtsOf(preview), choicesOf(this, preview)),
          h(".tl-import-part", { key: "list" }, this.#list.draw(preview, company.party?.length ?? 0)),
        ),
      preview && this.#party(preview),
      this.problem &&
        h(
          "p.tl-message.tl-problem",
          { key: this.problem, role: "alert", mounted: bringIntoView },
          this.problem,
        ),
    );
  }

  /** The style sheet keeps it out of sight for the first moments, which are all that most files take. */
  #progress() {
    const cancel = () => {
      this.take(null);
      tryOrShow(
        () => this.api.cancelPreviews(),
        () => {},
      );
    };
    return h(
      ".tl-import-progress",
      { key: "progress" },
      h("label", null, t("Roster.Reading"), h("progress")),
      h("button.tl-button", { type: "button", onclick: cancel }, t("Roster.Cancel")),
    );
  }

  /** A file's PCs change the party only when the GM says so. @param {Preview} preview */
  #party({ namesakes, newcomers }) {
    const choose = (/** @type {import("./namesakes.js").Chosen} */ chosen) => {
      this.#namesakes = chosen;
      this.problem = "";
      this.redraw();
    };
    const { guests } = this.choices;
    const tick = { type: "checkbox", checked: !guests, onchange: () => this.choose({ guests: !guests }) };
    const words = t("Roster.Join", { names: newcomers.join(", ") });
    return [
      namesakeBoxes(namesakes, this.#namesakes, choose),
      newcomers.length > 0 &&
        h(".tl-ticks", { key: "join" }, h("label", null, h("input.tl-tick", tick), words)),
    ];
  }

  #sources() {
    const onchange = (/** @type {any} */ { target }) => {
      if (target.files[0]) this.take(target.files[0]);
      // Otherwise a browser ignores the same file when it is chosen again after a correction.
      target.value = "";
    };
    const oninput = (/** @type {any} */ event) => {
      this.take(event.target.value.trim() ? new Blob([event.target.value]) : null);
      this.#pasted = event.target.value;
    };
    const onpaste = (/** @type {any} */ event) => {
      const text = unmerged(event.clipboardData.getData("text/html"));
      if (!text) return;
      event.preventDefault();
      event.target.setRangeText(text, event.target.selectionStart, event.target.selectionEnd, "end");
      oninput(event);
    };
    const file = this.source instanceof File ? this.source : null;
    const input = { type: "file", accept: ACCEPTED, "aria-label": t("Roster.File"), onchange };
    const cells = {
      rows: 3,
      wrap: "off",
      placeholder: t("Roster.Example"),
      value: this.#pasted,
      oninput,
      onpaste,
    };
    return [
      h(
        ".tl-import-file",
        null,
        h("label.tl-button", null, t("Roster.File"), h("input.tl-sr-only", input)),
        file
          ? h("strong", { key: file.name, mounted: bringIntoView }, file.name)
          : h("span.tl-help", null, t("Roster.Kinds")),
        file && h("button.tl-button.tl-quiet", { onclick: () => this.take(null) }, t("Roster.Clear")),
      ),
      !file &&
        h(
          ".tl-field",
          null,
          h("label", null, h("span.tl-field-label", null, t("Roster.Paste")), h("textarea.tl-input", cells)),
        ),
    ];
  }

  /** @param {number} delay */
  #ask(delay) {
    const turn = ++this.#latest;
    this.problem = "";
    this.#busy = this.source !== null;
    if (this.source) this.#reading = this.#read(this.source, delay, () => turn === this.#latest);
    this.redraw();
  }

  /** @param {Blob} source @param {number} delay @param {() => boolean} current */
  async #read(source, delay, current) {
    const read = async () => {
      const [file] = await Promise.all([this.#content, new Promise((done) => setTimeout(done, delay))]);
      if (!current()) return;
      const { choices } = this;
      this.#asked = {
        file,
        name: source instanceof File ? source.name : "pasted.csv",
        choices,
        ...this.#setting,
      };
      const preview = await this.api.preview({ ...this.#asked, recall: true });
      if (!current()) return;
      // The bridge leaves an empty list out.
      if (preview.document) preview.document.combatants ??= [];
      this.preview = preview;
      this.choices = { ...choices, seed: preview.choices.seed };
      if (preview.kind === "export" && this.onExport) {
        this.take(null);
        this.onExport(source);
      }
    };
    await tryOrShow(read, ({ message }) => {
      if (!current()) return;
      this.preview = null;
      this.problem = message;
    });
    if (!current()) return;
    this.#busy = false;
    this.redraw();
  }
}

/**
 * A clipboard's text keeps a merged cell for its first row only, and its HTML says which rows it spans. This
 * gives the cells with it repeated in each, or "" if none is merged.
 * @param {string} html
 */
function unmerged(html) {
  const table = new DOMParser().parseFromString(html, "text/html").querySelector("table:has([rowspan])");
  /** @type {string[][]} */
  const grid = [...(table?.querySelectorAll("tr") ?? [])].map(() => []);
  table?.querySelectorAll("tr").forEach((row, top) => {
    let left = 0;
    for (const { textContent, rowSpan, colSpan } of row.cells) {
      while (grid[top][left] !== undefined) left += 1;
      for (const cells of grid.slice(top, top + rowSpan))
        cells[left] = `"${textContent.trim().replaceAll('"', '""')}"`;
      left += colSpan;
    }
  });
  return grid.map((cells) => cells.join("\t")).join("\n");
}

/** Reads the file once, so that every choice applies to the same contents. @param {Blob} source */
function inBase64(source) {
  return new Promise((/** @type {(content: string) => void} */ resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(";base64,")[1] ?? "");
    reader.onerror = () => reject({ message: t("Roster.Unreadable") });
    if (source.size <= LARGEST_MB * 2 ** 20) reader.readAsDataURL(source);
    else reject({ message: t("Roster.TooLarge", { size: LARGEST_MB }) });
  });
}
