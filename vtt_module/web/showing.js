// Every page of the GM's says which fight the players see. It listens as a shared screen does, so it cannot be wrong.

import { h, render } from "../ui/core/dom.js";
import { tryOrShow } from "../ui/core/failures.js";
import { SCREEN } from "../ui/core/viewers.js";
import { t } from "../ui/core/words.js";
import { apiFor } from "../ui/net/bridge-api.js";
import { connect } from "../ui/net/socket.js";
import { linkTo } from "./address.js";

/** @import { EncounterSummary } from "../ui/net/bridge-api.js" */
/** @import { Visitor } from "../ui/core/page.js" */

/**
 * Keeps the notice drawn in `element`, and returns a function that ends this.
 * @param {HTMLElement} element @param {Visitor} visitor @param {string} [open] The encounter on this page.
 */
export function showWhatPlayersSee(element, { link }, open) {
  const api = apiFor(link);
  const connection = connect({ ...link, as: SCREEN });
  /** @type {{id?: string, name?: string} | undefined} */
  let shown;
  /** @type {EncounterSummary | undefined} */
  let here;
  let problem = "";
  let left = false;
  const complain = (/** @type {{message: string}} */ { message }) => {
    problem = message;
    draw();
  };
  const draw = () => {
    if (left) return;
    const onclick = () => tryOrShow(() => api.encounter(open ?? "").show(), complain);
    const canShow = here && here.id !== shown?.id && here.status !== "setup" && !here.rehearsal;
    render(
      element,
      here?.rehearsal &&
        h("span.tl-badge", { key: "rehearsal", title: t("Showing.RehearsalHelp") }, t("Web.Rehearsal")),
      sentence(shown ?? {}, open),
      canShow && h("button.tl-button", { onclick }, t("Showing.Show")),
      problem && h("span.tl-problem", { role: "alert" }, problem),
    );
  };
  const unsubscribe = connection.subscribe(async (view, { state }) => {
    if (state !== "online" || (shown && shown.id === view?.id && shown.name === view?.name)) return;
    shown = { id: view?.id, name: view?.name };
    problem = "";
    draw();
    if (!open) return;
    here = (await api.encounters().catch(() => [])).find(({ id }) => id === open);
    draw();
  });
  return () => {
    left = true;
    unsubscribe();
    connection.close();
  };
}

/** @param {{id?: string, name?: string}} shown @param {string} [open] */
function sentence({ id, name = "" }, open) {
  if (!id) return h("span.tl-muted", null, t("Showing.Nothing"));
  if (id === open) return h("span.tl-seen", null, t("Showing.This"));
  return h("a", { href: linkTo({ encounter: id }) }, t("Showing.Other", { name }));
}
