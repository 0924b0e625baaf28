// On the track, cards glide to their new places, while the buttons under it stay where they are.

const GLIDE = { duration: 380, easing: "cubic-bezier(0.2, 0.8, 0.2, 1)" };

/** In a crowd only those who go furthest glide: each costs the browser a layer. */
const GLIDERS = 20;
/** More empty height than this, in pixels, is worse than buttons that move. */
const SLACK = 90;

/** Measures where each card is within the track, whatever moves above it. @param {HTMLElement} root */
function positions(root) {
  const origin = root.querySelector(".tl-track")?.getBoundingClientRect() ?? new DOMRect();
  return [...root.querySelectorAll("[data-glide]")].map((card) => {
    const { x, y } = card.getBoundingClientRect();
    return { card, key: card.getAttribute("data-glide"), x: x - origin.x, y: y - origin.y };
  });
}

/** @param {HTMLElement} root @param {() => void} draw */
export function gliding(root, draw) {
  if (root.ownerDocument.hidden || matchMedia("(prefers-reduced-motion: reduce)").matches) return draw();
  const before = new Map(positions(root).map((position) => [position.key, position]));
  for (const animation of root.getAnimations({ subtree: true }))
    if (animation.id === "glide") animation.cancel();
  draw();
  const moves = positions(root).flatMap(({ card, key, x, y }) => {
    const from = before.get(key) ?? { x, y };
    const far = Math.hypot(from.x - x, from.y - y);
    return far < 2 ? [] : { card, far, transform: [`translate(${from.x - x}px, ${from.y - y}px)`, "none"] };
  });
  for (const { card, transform } of moves.sort((a, b) => b.far - a.far).slice(0, GLIDERS)) {
    card.animate({ transform }, { ...GLIDE, id: "glide" });
  }
}

/** Scrolls the track, and never the page, to whoever is up. @param {HTMLElement} root */
export function showActive(root) {
  const lanes = root.querySelector("[data-scrolls]");
  const item = /** @type {HTMLElement | null | undefined} */ (lanes?.querySelector(".tl-active"));
  if (!lanes || !item) return;
  const lane = /** @type {HTMLElement} */ (item.closest(".tl-lane"));
  const left = lane.offsetLeft + item.offsetLeft - lanes.scrollLeft;
  if (left < 0 || left + item.offsetWidth > lanes.clientWidth) lanes.scrollLeft += left - item.offsetWidth;
  const [frame, box] = [lanes.getBoundingClientRect(), item.getBoundingClientRect()];
  if (box.top < frame.top || box.bottom > frame.bottom) lanes.scrollTop += box.top - frame.top;
}

/** Moves the focus, and so the view, to the first card that can be picked. @param {HTMLElement} root */
export function focusWanted(root) {
  const others = root.querySelector(".tl-wanted:not(.tl-active) > .tl-card");
  /** @type {HTMLElement | null} */ (others ?? root.querySelector(".tl-wanted > .tl-card"))?.focus();
}

/** @param {HTMLElement} root @returns {HTMLElement | null} */
const trackAboveButtons = (root) =>
  root.querySelector(".tl-track:not([data-layout=list], [data-layout=strip])");

/** A ghost must not make the track taller, or the button would slide from under the pointer. */
export function holdHeight(/** @type {HTMLElement} */ root, /** @type {boolean} */ hold) {
  const track = trackAboveButtons(root);
  if (track && hold !== Boolean(track.style.height))
    track.style.height = hold ? `${track.getBoundingClientRect().height}px` : "";
}

/** A turn must not make the track a little shorter, only for the next to make it taller again. */
export function keepHeight(/** @type {HTMLElement} */ root, /** @type {boolean} */ keep) {
  const track = trackAboveButtons(root);
  if (!track) return;
  const needed = [...track.children].reduce((sum, part) => sum + part.clientHeight, 0);
  const { height } = track.getBoundingClientRect();
  track.style.minHeight = keep && height - needed < SLACK ? `${height}px` : "";
}
