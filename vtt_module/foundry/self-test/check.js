// A check tries one thing that the module assumes of Foundry. These are the parts that all checks share.

import { say } from "../ui/notices.js";

/** @import { Scratch } from "./scratch.js" */
/** @typedef {(scratch: Scratch) => Promise<boolean> | boolean} Check It says whether the assumption holds. */

const PATIENCE_MS = 3_000;
const POLL_MS = 50;

/** A check throws this when the world gives it no way to find out. */
export class Skipped extends Error {}

/**
 * Gives a value that a check cannot do without, or skips the check.
 * @template T @param {T} value @param {string} reason @returns {NonNullable<T>}
 */
export function need(value, reason) {
  if (!value) throw new Skipped(say(`SelfTest.Needs.${reason}`));
  return value;
}

/** Resolves with whether `test` came true. Foundry draws on later frames, and says nothing when it has. @param {() => unknown} test */
export async function soon(test) {
  for (let waited = 0; !test() && waited < PATIENCE_MS; waited += POLL_MS) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
  return Boolean(test());
}

/**
 * Gives the arguments of each call of a hook during some work.
 * @param {string} name @param {(calls: any[][]) => unknown} work @param {boolean} [answer] The hook returns this.
 */
export async function hear(name, work, answer) {
  /** @type {any[][]} */
  const calls = [];
  const hook = /** @type {"updateCombat"} */ (name);
  /** @param {unknown[]} args */
  const listener = (...args) => {
    calls.push(args);
    return answer;
  };
  Hooks.on(hook, listener);
  try {
    await work(calls);
  } finally {
    Hooks.off(hook, listener);
  }
  return calls;
}
