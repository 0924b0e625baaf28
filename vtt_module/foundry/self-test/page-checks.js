// These checks try what the module does in Foundry's own interface.

import { markup } from "../sync/chat-cards.js";
import { Frame } from "../ui/frame.js";
import { say } from "../ui/notices.js";
import { nameCell } from "../ui/sidebar.js";
import { need, soon } from "./check.js";
import { scratchFlags } from "./scratch.js";

/** @import { Check } from "./check.js" */

/** No keyboard has this key, so nothing is bound to it. */
const KEY = { key: "F24", code: "F24", bubbles: true };

/** Says whether Foundry hears a key that is pressed in an element. @param {HTMLElement} element */
function hearsKey(element) {
  element.dispatchEvent(new KeyboardEvent("keydown", KEY));
  const heard = game.keyboard.downKeys.has(KEY.code);
  document.body.dispatchEvent(new KeyboardEvent("keyup", KEY));
  return heard;
}

/** @type {Record<string, Check>} */
export const PAGE_CHECKS = {
  bridge: ({ online }) => online,

  dock({ combat }) {
    need(game.combat === combat, "View");
    return soon(() => {
      const host = document.querySelector(".turnline-panel-host");
      const { top = -1, width = 0 } = host?.getBoundingClientRect() ?? {};
      return (
        host?.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && top >= 0 && width > 0
      );
    });
  },

  rows({ combat }) {
    need(game.combat === combat, "View");
    return soon(() => document.querySelector(".turnline-choice") && nameCell(document, combat.turns[0]));
  },

  async windows() {
    const content = document.createElement("div");
    const frame = new Frame(content, { window: { title: say("SelfTest.Name") }, position: { width: 240 } });
    await frame.render({ force: true });
    content.style.cssText = "flex: none; height: 70vh";
    const fits = await soon(() => frame.element.getBoundingClientRect().bottom <= innerHeight + 1);
    await frame.close({ animate: false });
    return fits;
  },

  keys() {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    const inside = document.body.appendChild(document.createElement("div"));
    const heardAtFirst = hearsKey(inside);
    inside.addEventListener("keydown", (event) => event.stopPropagation());
    const kept = !hearsKey(inside);
    inside.remove();
    return heardAtFirst && kept;
  },

  async chat() {
    const content = markup([{ rev: 0, key: "", kind: "roll", text: say("SelfTest.Name") }]);
    const message = await ChatMessage.create({ content, whisper: [game.user.id], flags: scratchFlags() });
    return Boolean(message?.content.includes("<details>"));
  },
};

/** @type {Record<string, Check>} */
export const PAGE_NOTES = {
  uiTop: () => Boolean(document.getElementById("ui-top")),
};
