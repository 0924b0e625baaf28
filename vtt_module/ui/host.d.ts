// These types are all that the panel and its host know of each other. They meet in `mount`, in panel.js.

import type { Command, View } from "./net/protocol.js";

/**
 * A Failure is the bridge's refusal, or one made on its behalf: "offline" and "timeout" mean that it did not
 * answer.
 */
export interface Failure {
  code: string;
  message: string;
  /** These keys and indexes lead to the value at fault. */
  field?: (string | number)[];
  /** The reason is the message without the field's path in front. */
  reason?: string;
  rule?: string;
  confirm?: Record<string, unknown>;
  namesakes?: Namesake[];
}

/** A PC who differs from the table's character of that name. */
export interface Namesake {
  name: string;
  differences: { label: string; kept: string; given: string }[];
}

export interface Status {
  /** The state is "online" only once the bridge has answered the greeting. */
  state: "connecting" | "online" | "offline";
  /** The reason gives the cause and what to do about it, in words for the user. */
  reason?: string;
}

/** A Connection joins one viewer to one encounter, through a socket of its own or a relay. */
export interface Connection {
  /** Calls `listener` at once and after each change. Returns a function that stops the calls. */
  subscribe(listener: (view: View | null, status: Status) => void): () => void;
  /** Settles once the command is on disk, or rejects with a Failure. The panel sets `id` and `rev`. */
  send(command: Command): Promise<void>;
  /**
   * Carries a call of bridge-api.js to the bridge, with this viewer's rights.
   * Gives parsed JSON, or text for other types; a Blob body is sent as it is. Rejects with a Failure.
   */
  request(method: string, path: string, body?: unknown): Promise<unknown>;
}

/** A Host is what the panel asks of its surroundings. A host leaves out what it cannot do. */
export interface Host {
  /** Translates a key of lang/en.json, filling in its {placeholders}. */
  words(key: string, values?: Record<string, string | number>): string;
  /** "slim" is a strip docked above a map; "screen" reads across a room. */
  shape?: "full" | "slim" | "screen";
  /**
   * This says whether the panel listens for its hotkeys on the whole page, or only while it has the focus.
   * In the second case, keys pressed in it go no further, except an Escape or a chord that it does not use.
   */
  pageKeys?: boolean;
  /** Shows "you are next" and "your turn" in the host's own way, instead of the panel's. */
  notify?(text: string): void;
  /** Says whether an alert also makes a sound; without this the panel keeps the setting itself. */
  sound?(): boolean;
  /** Lists the table's users, to pick owners and "view as" from. */
  users?(): { id: string; name: string }[];
  focusToken?(token: string): void;
  /** A target lasts for one turn. */
  clearTargets?(): void;
  /** Opens the sheet behind a token, whose health can be changed only there. */
  openSheet?(token: string): void;
  /** Makes the token that the user has selected that of a combatant who has none. */
  giveToken?(combatant: string): void;
  hoverToken?(token: string | null): void;
  /** Lights up the tokens that the open prompts name, in place of those before. An empty list clears. */
  highlight?(tokens: string[]): void;
  /** Rolls with the tabletop's own dice for someone who has chosen them, and gives the faces. */
  roll?(count: number, sides: number, reason: string, token?: string): Promise<number[]>;
  /** Gives ways to play on without the bridge, which the offline banner shows as buttons. */
  offlineActions?(): { label: string; run(): void }[];
  /** Goes to another encounter. A host that can also gets the party, portraits and the next fight. */
  openEncounter?(id: string): void;
  /** Gives more entries for the encounter's menu. */
  menu?(): { label: string; run(): void }[];
}

export interface Panel {
  /** Names the tokens that the user targets on the map, which then fill in `target` or `targets`. */
  setTargets(tokens: string[]): void;
  /** Names the tokens that the user has selected. Damage or healing typed for one of them goes to all. */
  setSelected(tokens: string[]): void;
  /** Lights up a token's cards. */
  highlight(token: string | null): void;
  /** Says that the user has clicked a token, which aims at it or answers whom to pick. */
  aim(token: string): void;
  /** Says that this user has dragged a token, which may be its Move. The path is of centres, in grid spaces. */
  moved(token: string, path: [number, number][], distance: number): void;
  /** Says that the tabletop's own undo has taken a token back along this path. */
  movedBack(token: string, path: [number, number][]): void;
  /**
   * Keeps that token's current offers drawn in `element`, as on a token's HUD. Returns a function that ends
   * this.
   */
  mountOffers(element: HTMLElement, token: string): () => void;
  /**
   * Does what a click on the viewer's offer with this gesture or action would, and returns whether there was
   * one.
   */
  press(gestureOrAction: string): boolean;
  destroy(): void;
}
