// This module saves recaps and exports as files.

import { h } from "../core/dom.js";
import { GM, SCREEN } from "../core/viewers.js";
import { t } from "../core/words.js";
import { nextFight } from "./next-fight.js";

/** @import { PanelState } from "../core/state.js" */

const FORMATS = ["html", "md", "json"];

/**
 * @param {string} name
 * @param {string} extension
 * @param {unknown} content Anything but text is saved as JSON.
 */
export function download(name, extension, content) {
  const text = typeof content === "string" ? content : JSON.stringify(content);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = `${name.replace(/[\\/:*?"<>|]/g, "_")}.${extension}`;
  // The link stays off the page, where a tabletop would take the click for one on its own links.
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {PanelState} state */
export function openRecap(state) {
  /**
   * @param {string} label
   * @param {() => Promise<unknown>} load
   * @param {string} name
   * @param {string} extension
   */
  const saver = (label, load, name, extension) => {
    const onclick = () => state.tryOrShow(async () => download(name, extension, await load()));
    return h("button.tl-button", { key: extension, onclick }, label);
  };
  /** @param {string} words @param {import("../core/dom.js").Content} buttons */
  const section = (words, buttons) =>
    h(
      ".tl-offering",
      { role: "group", "aria-label": t(`Recap.${words}`) },
      h("h3", null, t(`Recap.${words}`)),
      h("p.tl-help", null, t(`Recap.${words}Help`)),
      h(".tl-actions", null, buttons),
    );
  /** @param {string} words @param {import("../core/viewers.js").ViewerId} as */
  const recap = (words, as) =>
    section(
      words,
      FORMATS.map((format) => {
        const name = `${state.view.name} (${t(`Recap.${words}`)})`;
        return saver(
          t(`Recap.${format}`),
          () => state.api.encounter(state.view.id, as).recap(format),
          name,
          format,
        );
      }),
    );
  const draw = () =>
    state.isGm
      ? [
          nextFight(state),
          // Until the start, the players have seen nothing.
          state.view.status !== "setup" && recap("Players", SCREEN),
          recap("Gm", GM),
          section(
            "Export",
            saver(t("Recap.Save"), () => state.encounter.export(), state.view.name, "turnline.json"),
          ),
        ]
      : recap("Players", state.viewpoint.as);
  state.open({ title: t("Recap.Title"), draw });
}
