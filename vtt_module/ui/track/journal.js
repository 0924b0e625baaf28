// The journal has one entry for each action, latest first. An outcome heads its entry, with the rest folded.

import { h } from "../core/dom.js";
import { loadJournal, lookBack, toggleJournal } from "../core/history.js";
import { grouped } from "../core/offers.js";
import { GM } from "../core/viewers.js";
import { t } from "../core/words.js";

/** @import { LineView } from "../net/protocol.js" */
/** @import { PanelState } from "../core/state.js" */
/** @typedef {{head: LineView, rest: LineView[]}} Entry */

const RECENT = 4;

/** An action that has no outcome, or none yet, keeps an entry for each line. @param {LineView[]} lines */
export function entriesOf(lines) {
  const heads = new Map(lines.filter(({ kind }) => kind === "outcome").map((line) => [line.action, line]));
  const groups = grouped(lines, (line) => {
    const head = line.action ? heads.get(line.action) : undefined;
    // An undo may take back only the end of an action, and what stands is not folded under what does not.
    return head && line.kind !== "outcome" && head.undone === line.undone ? head.key : line.key;
  });
  const members = new Map(groups);
  return lines.flatMap((head) => {
    const rest = members.get(head.key)?.filter((line) => line !== head);
    if (!rest) return [];
    const told = [head, ...rest.filter(({ kind }) => kind === "fall")];
    return { head: { ...head, text: told.map(({ text }) => text).join(" ") }, rest };
  });
}

/** @param {PanelState} state */
export function journal(state) {
  const present = state.view.past && state.viewpoint.as === GM ? (state.live ?? state.view) : state.view;
  const open = state.unfolded.has("journal");
  const page = state.journal;
  const entries = page ? entriesOf(page.lines) : entriesOf(present.journal).slice(-RECENT);
  if (!entries.length) return null;
  return h(
    "section.tl-journal",
    { "aria-label": t("History.Journal"), class: { open } },
    state.host.shape !== "screen" &&
      h(
        "button.tl-link.tl-fold",
        { "aria-expanded": open, "aria-keyshortcuts": "J", onclick: () => toggleJournal(state) },
        t("History.Journal"),
      ),
    h(
      "ol",
      null,
      entries
        .toReversed()
        .map((entry, at, all) => entryOf(state, entry, entry.head.at === all[at - 1]?.head.at)),
      page?.before &&
        h(
          "li",
          null,
          h(
            "button.tl-link",
            { onclick: () => loadJournal(state, page) },
            h("span.tl-across", null, t("History.Earlier")),
          ),
        ),
    ),
  );
}

/** @param {PanelState} state @param {Entry} entry @param {boolean} sameTime */
function entryOf(state, { head, rest }, sameTime) {
  const name = `entry ${head.key}`;
  const open = state.unfolded.has(name);
  const label = t(rest.some(({ kind }) => kind === "roll") ? "Outcome.Dice" : "Outcome.Details");
  return h(
    "li",
    { key: head.key, "data-folds": rest.length > 0 },
    lineOf(state, head, sameTime),
    rest.length > 0 &&
      state.host.shape !== "screen" &&
      h("button.tl-link.tl-fold", { "aria-expanded": open, onclick: () => state.toggle(name) }, label),
    rest.map((line) => lineOf(state, line, true, { hidden: !open, "data-within": true })),
  );
}

/** @param {PanelState} state @param {LineView} line @param {boolean} sameTime */
function lineOf(state, { key, rev, at, text, kind, undone }, sameTime, props = {}) {
  return h(
    "button.tl-line",
    {
      key,
      "data-line": rev,
      "data-kind": kind,
      class: { undone },
      title: t("History.Show"),
      "aria-current": state.viewpoint.rev === rev ? true : undefined,
      onclick: () => lookBack(state, rev),
      ...props,
    },
    h("span.tl-at", null, !sameTime && at),
    h("span", null, h("span.tl-text", null, text), undone && ` ${t("History.Undone")}`),
  );
}
