// TokenList keeps an encounter's tokens in step from the tab that holds the lease. PlanarAlly stores no list
// of them: they are those that the GM's view names, and those just added from the map.

import { Lease } from "../tabletop/lease.js";
import { TokenSync } from "../tabletop/token-sync.js";
import { applyResult, canWrite, describeTokens } from "./tokens.js";

/** @import { View } from "../ui/net/protocol.js" */
/** @import { BridgeSocket } from "../ui/net/socket.js" */
/** @import { Board } from "./board.js" */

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
  /** @type {Set<string>} */
  #joining = new Set();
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

  /** @param {string[]} ids */
  add(ids) {
    for (const id of ids) if (!tokensIn(this.#view).includes(id)) this.#joining.add(id);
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
      takes: canWrite,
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
    return view ? describeTokens(this.#board, [...tokensIn(view), ...this.#joining], view) : [];
  }

  /** A token that is missing from the list is removed, so a list is made only from the whole, live map. */
  #ready() {
    const [board, view] = [this.#board, this.#view];
    const live = board.ready && board.hasEveryToken && board.state.game.raw.isConnected;
    if (!view || !live || board.location !== this.#location) return false;
    // Clearing the map after a fight must not rewrite its record.
    if (view.status === "ended" && !view.writes?.some(({ field }) => canWrite(field))) return false;
    const { floors } = board.state.floors.raw;
    if (this.#load.floors !== floors) this.#load = { floors, began: Date.now(), complete: false };
    if (this.#load.complete) return true;
    const pieces = board.pieces();
    this.#load.complete =
      tokensIn(view).every((id) => pieces.has(id)) || Date.now() - this.#load.began > LOADING_MS;
    return this.#load.complete;
  }
}
