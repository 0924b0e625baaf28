// A phone or a TV that shows a running fight stays awake, where the browser allows it.

/** Gives a function that says whether the screen should stay on. */
export function wakeLock() {
  /** @type {Promise<WakeLockSentinel | undefined> | undefined} */
  let held;
  let wanted = false;
  const update = () => {
    if (wanted && !document.hidden) {
      // Plain-http pages have no wake lock. Safari grants the first only during a click, so each click asks again.
      const forget = () => {
        held = undefined;
        return undefined;
      };
      held ??= navigator.wakeLock
        ?.request("screen")
        .then((lock) => Object.assign(lock, { onrelease: forget }), forget);
    } else {
      held?.then((lock) => lock?.release());
      held = undefined;
    }
  };
  return (/** @type {boolean} */ awake) => {
    wanted = awake;
    // The browser lets go of the lock whenever the page is out of sight.
    for (const type of ["visibilitychange", "click"])
      document[awake ? "addEventListener" : "removeEventListener"](type, update);
    update();
  };
}
