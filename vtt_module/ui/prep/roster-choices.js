// These parts of a file's preview say what is doubtful, and let the GM change how the file is read.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";

/** @import { Choice } from "../net/protocol.js" */
/** @import { Choices, Doubt, Preview } from "../net/previews.js" */
/** @typedef {{choices: Choices, choose(changes: Choices): void}} Chooser */

const LAYOUTS = ["rows", "columns", "bare"];
const SHARED = ["notes", "skip", "other", "hidden", "visible"];
/** With more columns than this, their meanings are folded away unless one is in doubt. */
const UNFOLDED = 12;

/** Gives the classes that mark whatever these doubts are about. @param {Doubt[]} doubts */
export const marks = (doubts) => ({
  doubted: doubts.length > 0,
  blocked: doubts.some(({ blocks }) => blocks),
});

/** @param {Preview} preview */
export function doubtsOf({ doubts }) {
  /** @param {boolean} blocking @param {object} props */
  const list = (blocking, props) => {
    const some = doubts.filter(({ blocks = false }) => blocks === blocking);
    const lines = some.map(({ text }) => h("p", null, text));
    return some.length > 0 && h(".tl-doubts", { ...props, tabindex: 0, class: marks(some) }, lines);
  };
  return [list(true, { key: "blocks", role: "alert" }), list(false, { role: "status" })];
}

/** @param {Chooser} reader @param {Preview} preview */
export function choicesOf(reader, preview) {
  const { sheets, code_pages, rollable, columns } = preview;
  const { sheet, layout, code_page, roll = false } = { ...preview.choices, ...reader.choices };
  // Another sheet or layout has other columns and rows, so what was chosen of the old ones is dropped.
  const afresh = (/** @type {Choices} */ changes) =>
    reader.choose({ columns: {}, picks: undefined, ...changes });
  const lists = sheets.map((value) => ({ value, label: value }));
  const layouts = LAYOUTS.map((value) => ({ value, label: t(`Roster.${value}`) }));
  const rolls = ["Average", "Rolled"].map((value) => ({ value, label: t(`Roster.${value}`) }));
  const fields = [
    lists.length > 0 && select(t("Roster.Sheet"), lists, sheet, (sheet) => afresh({ sheet, layout: "" })),
    preview.choices.layout &&
      select(t("Roster.Layout"), layouts, layout || preview.choices.layout, (layout) => afresh({ layout })),
    code_pages.length > 0 &&
      select(t("Roster.Alphabet"), code_pages, code_page, (code_page) => afresh({ code_page })),
    rollable &&
      select(t("Roster.Health"), rolls, roll ? "Rolled" : "Average", (how) =>
        reader.choose({ roll: how === "Rolled" }),
      ),
  ].filter(Boolean);
  return [
    fields.length > 0 && h(".tl-readings", null, fields),
    columns.length > 0 && meanings(reader, preview),
  ];
}

/** @param {Chooser} reader @param {Preview} preview */
function meanings(reader, { columns, meanings, doubts }) {
  const chosen = reader.choices.columns ?? {};
  const column = (/** @type {Preview["columns"][number]} */ { title, meaning, sample }) => {
    const choose = (/** @type {string} */ value) => {
      // A meaning passes from one column to another, but several may hold notes or be left out.
      const others = Object.entries(chosen).filter(([, old]) => old !== value || SHARED.includes(old));
      reader.choose({ columns: { ...Object.fromEntries(others), [title]: value } });
    };
    const now = Object.hasOwn(chosen, title) ? chosen[title] : meaning;
    const options = now ? meanings : [{ value: "", label: t("Roster.Choose") }, ...meanings];
    return h(
      ".tl-meaning",
      { key: title, class: marks(doubts.filter((doubt) => doubt.column === title)) },
      select(title, options, now, choose),
      h("span.tl-help", { title: sample }, sample || t("Roster.Blank")),
    );
  };
  const doubted = doubts.some(({ column, blocks }) => column || blocks);
  const open = columns.length <= UNFOLDED || doubted || Object.keys(chosen).length > 0;
  return h(
    "details",
    { open },
    h("summary", null, t("Roster.Columns", { count: columns.length })),
    h(".tl-meanings", null, columns.map(column)),
  );
}

/**
 * @param {string} label @param {Choice[]} options @param {string | undefined} value
 * @param {(value: string) => void} choose
 */
function select(label, options, value, choose) {
  const onchange = (/** @type {any} */ event) => choose(event.target.value);
  const all = options.map((one) => h("option", { key: one.value, value: one.value }, one.label));
  return h(
    ".tl-field",
    { key: label },
    h(
      "label",
      null,
      h("span.tl-field-label", { title: label }, label),
      h("select.tl-input", { "aria-label": label, value, onchange }, all),
    ),
  );
}
