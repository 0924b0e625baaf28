// The bridge names a viewer by a user's id, or by one of the two values below.

/** @typedef {string | null} ViewerId */

/** The GM sees everything, and is the viewer of a GM's key unless a message names another. */
export const GM = null;

/** The shared screen sees only what every player may see. */
export const SCREEN = "";
