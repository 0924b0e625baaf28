// Every form in a dialog has the same frame: its fields, those that are folded away, and its buttons.

import { h } from "../core/dom.js";
import { t } from "../core/words.js";

/** @import { Content } from "../core/dom.js" */
/** @import { PanelState } from "../core/state.js" */

/**
 * @param {PanelState} state
 * @param {{fields: Content, folded?: Content[], open?: boolean, label: string, submit(): unknown}} form
 */
export function formFrame(state, { fields, folded = [], open, label, submit }) {
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    submit();
  };
  return h(
    "form.tl-form",
    { onsubmit },
    h(".tl-fields", null, fields),
    folded.length > 0 &&
      h("details", { open }, h("summary", null, t("Form.More")), h(".tl-fields", null, ...folded)),
    h(
      ".tl-form-buttons",
      null,
      h("button.tl-button", { key: "cancel", onclick: () => state.close() }, t("Cancel")),
      h("button.tl-button.tl-primary", { type: "submit" }, label),
    ),
  );
}
