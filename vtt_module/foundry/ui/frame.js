// A Frame shows an element of ours in a Foundry window, or docked above the map. It owns nothing but the
// frame.

/** @typedef {foundry.applications.api.ApplicationV2} Application */

const SEEN = { opacityProperty: true, visibilityProperty: true };

/** The id "ui-top" is not public API, so the dock can also stand on its own. */
const uiTop = () => document.getElementById("ui-top");

export class Frame extends foundry.applications.api.ApplicationV2 {
  #content;
  #closed;
  #resized = new ResizeObserver(() => requestAnimationFrame(() => this.fit()));

  /**
   * @param {HTMLElement} content
   * @param {ConstructorParameters<typeof foundry.applications.api.ApplicationV2>[0]} options
   * @param {() => void} [closed] A frame that has this is closed only on purpose, and not by Escape.
   */
  constructor(content, options, closed) {
    super(options);
    this.#content = content;
    this.#closed = closed;
  }

  /** Foundry positions a window only as it renders, and our content changes its size after that. */
  fit() {
    if (!this.rendered || this.element.ownerDocument !== document) return;
    if (this.hasFrame) return void this.setPosition();
    // A carousel tracker hides whatever else is at the top, so the dock then stands below it.
    const top = uiTop();
    if (this.element.parentElement === top && !this.element.checkVisibility(SEEN)) {
      document.body.append(this.element);
    }
    const below = top?.contains(this.element) ? 0 : (top?.getBoundingClientRect().bottom ?? 0);
    this.element.style.setProperty("--turnline-below", `${Math.min(below, innerHeight / 3)}px`);
  }

  /**
   * v14 calls this. A place that suited the main window may be outside the smaller, detached one.
   * @param {Document[]} documents
   */
  _onDetach(...documents) {
    // @ts-expect-error The published types are those of v13.
    super._onDetach(...documents);
    this.setPosition({ top: 0, left: 0 });
  }

  /** @override @param {Parameters<Application["close"]>[0]} [options] */
  async close(options) {
    return options?.closeKey && this.#closed ? this : super.close(options);
  }

  /** @override */
  async _renderHTML() {
    return this.#content;
  }

  /** @override @param {unknown} _result @param {HTMLElement} content */
  _replaceHTML(_result, content) {
    if (this.#content.parentElement !== content) content.replaceChildren(this.#content);
  }

  /** In v14 this takes options and is asynchronous. @override @param {[HTMLElement]} args */
  _insertElement(...args) {
    const top = this.hasFrame ? null : uiTop();
    return top ? top.prepend(args[0]) : super._insertElement(...args);
  }

  /** @override @param {Parameters<Application["_onFirstRender"]>} args */
  async _onFirstRender(...args) {
    await super._onFirstRender(...args);
    for (const watched of [this.#content, uiTop()]) if (watched) this.#resized.observe(watched);
  }

  /** @override @param {Parameters<Application["_onClose"]>[0]} options */
  _onClose(options) {
    super._onClose(options);
    this.#resized.disconnect();
    this.#closed?.();
  }
}
