// A Fight holds the encounter on show: its socket, its panel, and the ties between the panel and the map.

import { connect } from "../ui/net/socket.js";
import { mount } from "../ui/panel.js";
import { Moves } from "./moves.js";
import { isInView } from "./sight.js";
import { Tags } from "./tags.js";
import { TokenList } from "./token-list.js";

/** @import { View } from "../ui/net/protocol.js" */
/** @import { Host } from "../ui/host.js" */
/** @import { Link } from "../ui/net/http.js" */
/** @import { Board } from "./board.js" */

export class Fight {
  /** @type {View | null} */
  view = null;
  /** @type {TokenList | undefined} */
  tokens;
  #board;
  #element;
  /** @type {Host} */
  #host;
  #moves;
  #tags;
  #life = new AbortController();
  /** @type {string | null} */
  #hovered = null;
  /** @type {string[]} The open prompts name these tokens. */
  #named = [];
  #selected = "";

  /** @param {Board} board @param {Link} link @param {HTMLElement} element @param {Host} host */
  constructor(board, link, element, host) {
    this.#board = board;
    this.#tags = new Tags(board);
    this.connection = connect(link);
    this.connection.subscribe((view) => {
      this.view = view;
      this.#mark();
    });
    this.#element = element;
    this.#host = {
      ...host,
      users: () => board.players.map((name) => ({ id: name, name })),
      focusToken: (token) => {
        const piece = board.pieces().get(token);
        if (piece && isInView(board, piece)) board.find(piece, element.getBoundingClientRect().bottom);
      },
      hoverToken: (token) => {
        this.#hovered = token;
        this.#mark();
      },
      highlight: (tokens) => {
        this.#named = tokens;
        this.#mark();
      },
    };
    this.panel = mount(element, this.connection, this.#host);
    this.#moves = new Moves(board, () => this.panel, this.#life.signal);
  }

  /** A fight is idle when it is connected but has no encounter to show. */
  get idle() {
    return !this.view && this.connection.socket.status.state === "online";
  }

  /** Makes this tab the one that tells the bridge about tokens. @param {(error: unknown) => void} failed */
  lead(failed) {
    this.tokens = new TokenList(this.#board, this.connection.socket, failed);
  }

  /** @param {Host["shape"]} shape */
  reshape(shape) {
    this.panel.destroy();
    this.#selected = "";
    this.panel = mount(this.#element, this.connection, { ...this.#host, shape });
  }

  /** PlanarAlly announces no changes, so the session calls this method on a timer. */
  poll() {
    this.#moves.settle();
    this.tokens?.refresh();
    this.#mark();
    const selected = this.#board.selection().map(({ id }) => id);
    if (selected.join() === this.#selected) return;
    this.#selected = selected.join();
    this.panel.highlight(selected[0] ?? null);
    this.panel.setSelected(selected);
  }

  /** @param {string} token */
  combatant(token) {
    return this.view?.combatants.find((each) => each.token === token);
  }

  close() {
    this.#life.abort();
    this.panel.destroy();
    this.connection.close();
    this.#board.mark([]);
    this.#tags.show(null);
  }

  #mark() {
    this.#tags.show(this.view);
    const { turns = [], combatants = [] } = this.view ?? {};
    const up = combatants.filter(({ id }) => turns.some(({ actor }) => actor === id));
    this.#board.mark(
      [...up.map(({ token }) => token), ...this.#named, this.#hovered].flatMap((token) => token ?? []),
    );
  }
}
