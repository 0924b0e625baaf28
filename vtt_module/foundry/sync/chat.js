// This module posts an encounter's outcomes and recaps to chat. Any player's browser can read a whisper,
// so chat gets only what the bridge would show on a shared screen.

import { serial } from "../../tabletop/serial.js";
import { SCREEN } from "../../ui/core/viewers.js";
import { report, say } from "../ui/notices.js";
import { cardsOf, markup } from "./chat-cards.js";

/** @import { LineView } from "../../ui/net/protocol.js" */
/** @import { BridgeApi } from "../../ui/net/bridge-api.js" */

export class ChatPoster {
  #api;
  #combat;
  #encounter;
  /** Lines up to this rev are in chat as they stand. An undo lowers the rev. */
  #settled = 0;
  /** @type {LineView[]} Earlier lines are kept, because an action can span several steps. */
  #lines = [];
  #stopped = false;
  refresh = serial(() => this.#post(), report);

  /** @param {BridgeApi} api @param {Combat.Stored} combat @param {string} encounter */
  constructor(api, combat, encounter) {
    this.#api = api;
    this.#combat = combat;
    this.#encounter = encounter;
  }

  /** @param {number} step */
  rewindTo(step) {
    this.#settled = Math.min(this.#settled, step);
  }

  stop() {
    this.#stopped = true;
  }

  async #post() {
    const since = await this.#read();
    const postedUpTo = this.#combat.getFlag("turnline", "told") ?? 0;
    let last = postedUpTo;
    for (const [action, lines] of cardsOf(this.#lines)) {
      const rev = Math.max(...lines.map((line) => line.rev));
      if (this.#stopped) return;
      if (rev <= since) continue;
      last = Math.max(last, rev);
      const content = markup(lines);
      const posted = game.messages.find(
        (each) =>
          each.getFlag("turnline", "action") === action &&
          each.getFlag("turnline", "encounter") === this.#encounter,
      );
      if (posted) await posted.update({ content });
      else if (rev > postedUpTo && game.settings.get("turnline", "chat")) {
        const flags = { turnline: { encounter: this.#encounter, action } };
        await ChatMessage.create({ content, speaker: { alias: say("Title") }, flags });
      }
    }
    // The Combat stores how far chat has got, so that clearing the log does not bring old lines back.
    if (last > postedUpTo && game.combats.has(this.#combat.id))
      await this.#combat.setFlag("turnline", "told", last);
  }

  /**
   * Reads the lines after the settled rev, and gives that rev. They come from the journal, because a view
   * holds only the last few and one step can make more.
   */
  async #read() {
    const since = this.#settled;
    // An undo that arrives while we read lowers the settled rev again.
    this.#settled = Infinity;
    /** @type {LineView[]} */
    let lines = [];
    try {
      /** @type {number | null} */
      let before = null;
      do {
        const page = await this.#api.encounter(this.#encounter, SCREEN).journal(before);
        lines = [...page.lines, ...lines];
        before = page.before;
      } while (before !== null && !(lines[0]?.rev <= since));
    } finally {
      this.#settled = Math.min(this.#settled, lines.at(-1)?.rev ?? since);
    }
    this.#lines = [
      ...this.#lines.filter(({ rev }) => rev <= since),
      ...lines.filter(({ rev }) => rev > since),
    ];
    return since;
  }
}
