// This module models ApplicationV2, the one dialog that core needs, and notifications.

import { element, Hooks, merge, strict, world } from "./basics.js";

/** These applications are open. */
export const instances = new Set();

export class ApplicationV2 {
  static DEFAULT_OPTIONS = {
    id: "app",
    tag: "div",
    classes: [],
    window: { frame: true, positioned: true, title: "" },
    position: {},
  };
  #element = null;
  #content = null;
  #queue = Promise.resolve();

  constructor(options = {}) {
    const chain = [];
    for (let type = this.constructor; type.DEFAULT_OPTIONS; type = Object.getPrototypeOf(type)) {
      chain.unshift(type.DEFAULT_OPTIONS);
    }
    this.options = [...chain, options].reduce(merge, {});
    this.position = { ...this.options.position };
  }

  get element() {
    return this.#element;
  }
  get rendered() {
    return this.#element !== null;
  }
  get hasFrame() {
    return this.options.window.frame;
  }
  get title() {
    return game.i18n.localize(this.options.window.title);
  }

  render(options = {}) {
    this.#queue = this.#queue.then(() => this.#render(options === true ? { force: true } : options));
    return this.#queue;
  }
  close(options = {}) {
    this.#queue = this.#queue.then(() => this.#close(options));
    return this.#queue;
  }

  async #render(options) {
    const first = !this.rendered;
    if (first && !options.force) return this;
    const context = await this._prepareContext(options);
    const result = await this._renderHTML(context, options);
    if (first) this.#frame();
    this._replaceHTML(result, this.#content, options);
    if (first && world.generation < 14) this._insertElement(this.#element);
    else if (first) await this._insertElement(this.#element, options);
    instances.add(this);
    if (first) await this._onFirstRender(context, options);
    await this._onRender(context, options);
    if (first) this.#place();
    return this;
  }
  setPosition(position = {}) {
    Object.assign(this.position, position);
    if (world.switches.windowsRefit || Object.keys(position).length) this.#place();
  }
  /** A window opens centred, and is brought back on screen only when it is positioned again. */
  #place() {
    if (!this.options.window.positioned) return;
    const { offsetWidth, offsetHeight, style } = this.#element;
    for (const [side, room] of Object.entries({
      left: innerWidth - offsetWidth,
      top: innerHeight - offsetHeight,
    })) {
      this.position[side] = Math.max(0, Math.min(this.position[side] ?? room / 2, room));
      style[side] = `${this.position[side]}px`;
    }
  }
  #close(options) {
    if (!this.rendered) return this;
    instances.delete(this);
    this.#element.remove();
    this.#element = null;
    this._onClose(options);
    return this;
  }
  #frame() {
    const { id, tag, classes, position } = this.options;
    this.#element = this.#content = element(tag, { id, className: classes.join(" ") });
    if (!this.hasFrame) return;
    const header = element("header", { className: "window-header" }, element("h1", {}, this.title));
    if (world.generation >= 14) {
      header.append(element("button", { ariaLabel: "Detach", onclick: () => this.#detach() }, "↗"));
    }
    header.append(element("button", { ariaLabel: "Close Window", onclick: () => this.close() }, "✕"));
    this.#content = element("section", { className: "window-content" });
    this.#element.classList.add("application");
    this.#element.append(header, this.#content);
    for (const side of ["width", "height"]) {
      if (typeof position[side] === "number") this.#element.style[side] = `${position[side]}px`;
    }
  }
  /** v14 moves the element into another window's document, with the stylesheets. */
  #detach() {
    const { document: other } = window.open("", "_blank", "width=1000,height=600");
    const styles = [...document.querySelectorAll("link[rel=stylesheet], style")];
    other.head.append(
      element("base", { href: location.href }),
      ...styles.map((each) => each.cloneNode(true)),
    );
    other.body.className = document.body.className;
    other.body.append(this.#element);
    this._onDetach(document, other);
  }

  async _prepareContext() {
    return {};
  }
  /** In v14 this is asynchronous, and reads the render options. */
  _insertElement(made, options) {
    if (world.generation < 14) return document.body.append(made);
    if (!options) throw new TypeError("_insertElement needs the render options");
    return new Promise((resolve) => setTimeout(resolve)).then(() => document.body.append(made));
  }
  async _onFirstRender() {}
  async _onRender() {}
  _onClose() {}
  _onDetach() {}
}

export const DialogV2 = strict("DialogV2", {
  confirm({ window, content, yes, no }) {
    return new Promise((resolve) => {
      const answer = (value) => () => {
        dialog.remove();
        resolve(value);
      };
      const dialog = element(
        "dialog",
        { className: "application dialog", open: true },
        element(
          "header",
          { className: "window-header" },
          element("h1", {}, game.i18n.localize(window.title)),
        ),
        element("section", { className: "window-content", innerHTML: content }),
        element("button", { onclick: answer(true) }, yes?.label ?? "Yes"),
        element("button", { onclick: answer(false) }, no?.label ?? "No"),
        element("button", { ariaLabel: "Close Window", onclick: answer(null) }, "✕"),
      );
      document.body.append(dialog);
    });
  },
});

/** Every notification that this tab has shown is kept here. */
export const notices = [];

// Messages are markup to Foundry, so one that is not escaped shows up here as it would there.
const notify = (level) => (message) => {
  const notice = element("li", { className: `notification ${level}`, innerHTML: message });
  notices.push(notice.textContent);
  document.getElementById("notifications").append(notice);
  setTimeout(() => notice.remove(), 5000);
};

export const notifications = strict("ui.notifications", {
  info: notify("info"),
  warn: notify("warning"),
  error: notify("error"),
});

export function drawSceneControls() {
  const controls = { tokens: { tools: {} } };
  Hooks.callAll("getSceneControlButtons", controls);
  const buttons = Object.values(controls.tokens.tools)
    .filter((tool) => tool.visible !== false)
    .map((tool) => {
      const onclick = (event) => tool.onChange(event, true);
      return element("button", { ariaLabel: game.i18n.localize(tool.title), onclick }, "◷");
    });
  document.getElementById("scene-controls").replaceChildren(...buttons);
}
