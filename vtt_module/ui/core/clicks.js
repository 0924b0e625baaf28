// A double click counts once. The bridge answers faster than one ends, so its second half would otherwise
// land on the next turn's button, or on whatever a closing form uncovers.

const DOUBLE_CLICK_MS = 450;
let last = -Infinity;
/** @type {Element | undefined} */
let lastButton;

/** @param {HTMLElement} area */
export function countDoubleClicksOnce(area) {
  area.addEventListener("click", swallowSecond, { capture: true });
}

/** @param {MouseEvent} event */
function swallowSecond(event) {
  const button = /** @type {Element} */ (event.target).closest("button");
  if (!button) return;
  // A phone counts quick taps on neighbouring cards as a double click, but they choose several.
  const chooses =
    button !== lastButton && [button, lastButton].every((one) => one?.matches(".tl-wanted > *"));
  if (!chooses && event.detail > 1 && event.timeStamp - last < DOUBLE_CLICK_MS) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    last = event.timeStamp;
    lastButton = button;
  }
}
