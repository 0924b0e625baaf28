// `h` describes DOM, and `render` patches it into place by key.
// Text is only ever set as text. Elements are kept, so focus, carets and scroll positions survive a redraw.

/** @typedef {Record<string, any>} Props */
/** @typedef {{tag: string, key: string, props: Props, children: (Shape | string)[]}} Shape */
/** @typedef {Shape | string | number | false | null | undefined} Leaf */
/** @typedef {Leaf | readonly (Leaf | readonly (Leaf | readonly Leaf[])[])[]} Content */

/** @type {WeakMap<Node, {key: string, props: Props}>} */
const drawn = new WeakMap();
const TEXT = { key: "#", props: {} };
const LIVE = new Set(["value", "checked", "selected"]);

/**
 * @param {string} selector It holds a tag and its classes, as in "button.tl-chip".
 * @param {Props | null} [props] Props are attributes, plus `key`, `class` (flags), `style` (properties),
 *   `onclick`
 *   and the like, and `mounted`, which is called once the element is in the page.
 * @param {Content[]} children
 * @returns {Shape}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const key = `${tag} ${props?.key ?? classes[0]}`;
  for (const name in props?.class) if (props?.class[name]) classes.push(`tl-${name}`);
  return {
    tag: tag || "div",
    key,
    props: { ...props, class: classes.join(" ") || undefined },
    children: flatten(children, []),
  };
}

/** @param {readonly any[]} content @param {(Shape | string)[]} into */
function flatten(content, into) {
  for (const item of content) {
    if (Array.isArray(item)) flatten(item, into);
    else if (item || item === 0) into.push(typeof item === "object" ? item : String(item));
  }
  return into;
}

/** Makes `parent` hold exactly `content`. @param {Element} parent @param {Content[]} content */
export function render(parent, ...content) {
  const page = parent.ownerDocument;
  const focused = /** @type {HTMLElement | null} */ (page.activeElement);
  const hadFocus = parent.contains(focused);
  /** @type {(() => void)[]} */
  const afterwards = [];
  patchChildren(parent, flatten(content, []), afterwards);
  if (hadFocus && focused && page.activeElement !== focused) refocus(parent, focused);
  for (const run of afterwards) run();
}

/**
 * Finds the focus a home after its element moved or went.
 * @param {Element} parent @param {HTMLElement} lost
 */
function refocus(parent, lost) {
  const twin = lost.dataset.focus && parent.querySelector(`[data-focus="${CSS.escape(lost.dataset.focus)}"]`);
  const heir = lost.isConnected ? lost : twin || parent.closest("[tabindex]");
  /** @type {HTMLElement | null} */ (heir)?.focus({ preventScroll: true });
}

/** @param {Element} parent @param {(Shape | string)[]} shapes @param {(() => void)[]} afterwards */
function patchChildren(parent, shapes, afterwards) {
  let next = parent.firstChild;
  let index = 0;
  // Most children are where they were, and need no looking up.
  for (; next && index < shapes.length && drawn.get(next)?.key === keyOf(shapes[index]); index++) {
    update(next, shapes[index], afterwards);
    next = next.nextSibling;
  }
  if (!next && index === shapes.length) return;
  const rest = shapes.slice(index);
  const nodes = reuse([...parent.childNodes].slice(index), rest);
  next = parent.childNodes[index] ?? null;
  rest.forEach((shape, at) => {
    const node = nodes[at] ?? create(parent.ownerDocument, shape, afterwards);
    update(node, shape, afterwards);
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  });
}

/** Gives the node that each shape keeps, if any, and removes the other nodes. @param {ChildNode[]} nodes */
function reuse(nodes, /** @type {(Shape | string)[]} */ shapes) {
  /** @type {Map<string | undefined, ChildNode[]>} */
  const spare = new Map();
  for (const node of nodes) {
    const key = drawn.get(node)?.key;
    if (!spare.get(key)?.push(node)) spare.set(key, [node]);
  }
  const kept = shapes.map((shape) => spare.get(keyOf(shape))?.shift());
  for (const node of [...spare.values()].flat()) node.remove();
  return kept;
}

/** @param {Shape | string} shape */
const keyOf = (shape) => (typeof shape === "string" ? "#" : shape.key);

/** @param {ChildNode} node @param {Shape | string} shape @param {(() => void)[]} afterwards */
function update(node, shape, afterwards) {
  if (drawn.get(node) === shape) return;
  if (typeof shape !== "string") patch(/** @type {HTMLElement} */ (node), shape, afterwards);
  else if (node.nodeValue !== shape) node.nodeValue = shape;
  drawn.set(node, typeof shape === "string" ? TEXT : shape);
}

/** @param {Document} page @param {Shape | string} shape @param {(() => void)[]} afterwards */
function create(page, shape, afterwards) {
  if (typeof shape === "string") return page.createTextNode(shape);
  const element = page.createElement(shape.tag);
  if (shape.tag === "button") element.setAttribute("type", "button");
  if (shape.props.mounted) afterwards.push(() => shape.props.mounted(element));
  return element;
}

/** @param {HTMLElement} element @param {Shape} shape @param {(() => void)[]} afterwards */
function patch(element, { props, children }, afterwards) {
  const before = drawn.get(element)?.props ?? {};
  patchChildren(element, children, afterwards);
  for (const name in before) if (!(name in props)) set(element, name, undefined, before[name]);
  for (const name in props) {
    if (props[name] !== before[name] || LIVE.has(name)) set(element, name, props[name], before[name]);
  }
}

/** @param {any} element @param {string} name @param {any} value @param {any} before */
function set(element, name, value, before) {
  if (name === "key" || name === "mounted") return;
  if (name.startsWith("on")) {
    if (value && !before) element.addEventListener(name.slice(2), dispatch);
  } else if (LIVE.has(name)) {
    if (element[name] !== (value ?? "")) element[name] = value ?? "";
  } else if (name === "style") {
    for (const property in { ...before, ...value }) {
      const now = value?.[property];
      if (now !== before?.[property]) element.style.setProperty(property, now ?? "");
    }
  } else if (value === undefined || value === null || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else {
    element.setAttribute(name, value === true && !name.startsWith("aria-") ? "" : value);
  }
}

/** @param {Event} event */
function dispatch(event) {
  const handle = drawn.get(/** @type {Node} */ (event.currentTarget))?.props[`on${event.type}`];
  if (handle) handle(event);
}

/** Runs `draw` once, after however many calls in the same task. @param {() => void} draw */
export function batched(draw) {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    queueMicrotask(() => {
      due = false;
      draw();
    });
  };
}

/** This suits `mounted`, for a message that could appear out of sight. @param {Element} element */
export const bringIntoView = (element) => element.scrollIntoView({ block: "nearest" });
