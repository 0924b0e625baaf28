// TokenList keeps an encounter's tokens in step from the tab that holds the lease. PlanarAlly stores no list
// of them: they are those that the GM's view names, and those just added from the map.

import { Lease } from "../tabletop/lease.js";
import { TokenSync } from "../tabletop/token-sync.js";
import { applyResult, describeTokens } from "./tokens.js";

/** @import { Token } from "../tabletop/token-sync.js" */
/** @import { View } from "../ui/net/protocol.js" */
/** @import { BridgeSocket } from "../ui/net/socket.js" */
/** @import { Board, Piece } from "./board.js" */

/** Floors arrive one by one after the board calls itself ready, and no sure signal follows the last. */
const LOADING_MS = 10_000;

/** @param {View | null} view */
const tokensIn = (view) => view?.combatants.flatMap(({ token }) => token ?? []) ?? [];

export class TokenList {
  #board;
  #socket;
  #failed;
  #location;
  /** @type {View | null} */
  #view = null;
  /** @type {TokenSync | undefined} */
  #sync;
  /** @type {Map<string, string | undefined>} Tokens on their way in, each with the card that it is for, if any. */
  #joining = new Map();
  /** @type {Map<string, Token>} Each token is kept as it last was, so that it is known if it comes back. */
  #lastSeen = new Map();
  /** PlanarAlly makes a new array of floors for each load. */
  #load = { floors: /** @type {unknown} */ (null), began: 0, complete: false };

  /** @param {Board} board @param {BridgeSocket} socket @param {(error: unknown) => void} failed */
  constructor(board, socket, failed) {
    this.#board = board;
    this.#socket = socket;
    this.#failed = failed;
    this.#location = board.location;
    this.lease = new Lease(socket, (held) => {
      if (held) return this.#follow(this.#view);
      this.#sync?.stop();
      this.#sync = undefined;
    });
    socket.on("view", ({ view }) => this.#follow(view));
  }

  /** @param {string[]} ids @param {string} [combatant] The card that has been without this token. */
  add(ids, combatant) {
    for (const id of ids) if (!tokensIn(this.#view).includes(id)) this.#joining.set(id, combatant);
    this.refresh();
  }

  refresh() {
    this.#sync?.refresh();
  }

  /** @param {View | null} view */
  #follow(view) {
    this.#view = view;
    for (const id of tokensIn(view)) this.#joining.delete(id);
    if (!view || !this.lease.held) return;
    this.#sync ??= new TokenSync(this.#socket, view.id, {
      ready: () => this.#ready(),
      tokens: () => this.#tokens(),
      write: async (write) => {
        const piece = this.#board.pieces().get(write.token);
        if (piece && this.#view) applyResult(this.#board, piece, this.#view, write);
      },
      failed: (error) => {
        this.#joining.clear();
        this.#failed(error);
      },
    });
    this.#sync.follow(view);
  }

  #tokens() {
    const view = this.#view;
    if (!view) return [];
    for (const { id, token = "", token_gone } of view.combatants) {
      const restored = token_gone && this.#restored(this.#lastSeen.get(token), view);
      if (restored) this.#joining.set(restored.id, id);
    }
    const tokens = describeTokens(this.#board, [...tokensIn(view), ...this.#joining.keys()], view);
    for (const token of tokens) this.#lastSeen.set(token.id, token);
    return tokens.map((token) => ({ ...token, combatant: this.#joining.get(token.id) }));
  }

  /** PlanarAlly's undo brings a deleted token back under a new id. @param {Token | undefined} lost @param {View} view */
  #restored(lost, view) {
    const isInItsPlace = (/** @type {Piece} */ piece) =>
      JSON.stringify(this.#board.position(piece)) === JSON.stringify(lost?.position);
    const ids = [...this.#board.pieces().values()].filter(isInItsPlace).map(({ id }) => id);
    const strangers = describeTokens(this.#board, ids, view).filter(({ id }) => !this.#lastSeen.has(id));
    return strangers.find(({ name }) => name === lost?.name);
  }

  /** A token that is missing from the list is removed, so a list is made only from the whole, live map. */
  #ready() {
    const [board, view] = [this.#board, this.#view];
    const live = board.ready && board.hasEveryToken && board.state.game.raw.isConnected;
    if (!view || !live || board.location !== this.#location) return false;
    // Clearing the map after a fight must not rewrite its record.
    if (view.status === "ended" && !view.writes?.length) return false;
    const { floors } = board.state.floors.raw;
    if (this.#load.floors !== floors) this.#load = { floors, began: Date.now(), complete: false };
    if (this.#load.complete) return true;
    const pieces = board.pieces();
    this.#load.complete =
      tokensIn(view).every((id) => pieces.has(id)) || Date.now() - this.#load.began > LOADING_MS;
    return this.#load.complete;
  }
}
