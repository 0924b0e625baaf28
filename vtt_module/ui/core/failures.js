// Work that a user set off goes through `tryOrShow`, so that no click fails in silence.

/** @import { Failure } from "../host.js" */

/**
 * Gives the result of `work`. If it fails, this hands the failure to `show` and gives undefined.
 * @template T
 * @param {() => T | Promise<T>} work
 * @param {(failure: Failure) => void} show
 * @returns {Promise<T | undefined>}
 */
export async function tryOrShow(work, show) {
  try {
    return await work();
  } catch (failure) {
    // A refusal is a plain object. An Error is a fault in the program, and the console gets its stack.
    if (failure instanceof Error) reportError(failure);
    show(/** @type {Failure} */ (failure));
  }
}
