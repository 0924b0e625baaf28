// The map is drawn as plain elements. A click selects, right-click opens the HUD, T targets, and tokens drag.

import { element, Hooks, strict, world } from "./basics.js";

const board = document.getElementById("board");
const placed = new Map();

/** This records where the camera has been sent. */
export const pans = [];

/** Text is the one kind of display object that the double draws. */
export const PIXI = strict("PIXI", {
  Text: class {
    destroyed = false;
    parent = null;
    element = element("span", { className: "drawn-text" });
    anchor = { set() {} };
    position = { set() {} };
    constructor(text) {
      this.text = text;
    }
    get text() {
      return this.element.textContent;
    }
    set text(text) {
      this.element.textContent = text;
    }
    destroy() {
      this.destroyed = true;
      this.element.remove();
    }
  },
});

class Token {
  hover = false;
  controlled = false;
  destroyed = false;

  constructor(document) {
    this.document = document;
    this.element = element("div", {
      className: "token",
      onpointerenter: (event) => this._onHoverIn(event),
      onpointerleave: (event) => this._onHoverOut(event),
      onpointerdown: (event) => event.button === 0 && grab(this, event),
      oncontextmenu: (event) => {
        event.preventDefault();
        if (document.isOwner) hud.bind(this);
      },
    });
    this.element.dataset.token = document.id;
    this.nameplate = this.element.appendChild(element("span", { className: "nameplate" }));
    this.renderFlags = strict("Token.renderFlags", { set: () => this.refresh() });
  }

  get id() {
    return this.document.id;
  }
  get visible() {
    return !this.document.hidden || game.user.isGM;
  }
  get w() {
    return canvas.scene.grid.size * this.document.width;
  }
  get turnMarker() {
    return game.combat?._marked === this.document ? {} : null;
  }
  get center() {
    const half = (canvas.scene.grid.size * this.document.width) / 2;
    return { x: this.document.x + half, y: this.document.y + half };
  }

  addChild(child) {
    child.parent = this;
    this.element.append(child.element);
    return child;
  }
  control({ releaseOthers = true } = {}) {
    if (!this.document.isOwner) return false;
    for (const other of placed.values()) other.controlled &&= !releaseOthers;
    this.controlled = true;
    Hooks.callAll("controlToken", this, true);
    canvas._refresh();
    return true;
  }
  setTarget(targeted = true, { releaseOthers = true } = {}) {
    if (releaseOthers) game.user.targets.clear();
    if (targeted) game.user.targets.add(this);
    else game.user.targets.delete(this);
    Hooks.callAll("targetToken", game.user, this, targeted);
    canvas._refresh();
  }
  checkCollision(to, { origin }) {
    return world.switches.wallsCanBeTested ? this.document.parent._isWalled(origin, to) : [];
  }
  _onHoverIn() {
    this.hover = true;
    this.refresh();
    Hooks.callAll("hoverToken", this, true);
  }
  _onHoverOut() {
    this.hover = false;
    this.refresh();
    Hooks.callAll("hoverToken", this, false);
  }
  refresh() {
    const { x, y, width, name, hidden, actor, disposition, displayName } = this.document;
    const size = `${canvas.scene.grid.size * width}px`;
    Object.assign(this.element.style, { left: `${x}px`, top: `${y}px`, width: size, height: size });
    const statuses = [...(actor?.statuses ?? [])];
    this.nameplate.textContent = game.user.isGM || [30, 50].includes(displayName) ? name : "";
    this.element.dataset.statuses = statuses.sort().join(" ");
    this.element.hidden = !this.visible;
    const looks = {
      friendly: disposition === 1,
      faded: hidden,
      hover: this.hover,
      controlled: this.controlled,
      targeted: game.user.targets.has(this),
      marked: Boolean(this.turnMarker),
      prone: Boolean(actor?.statuses.has("prone")),
      dead: Boolean(actor?.statuses.has("dead")),
    };
    for (const [look, on] of Object.entries(looks)) this.element.classList.toggle(look, on);
    if (world.switches.tokensAnnounceRefresh) Hooks.callAll("refreshToken", placed.get(this.id), {});
  }
}

function grab(token, down) {
  hud.close();
  if (!token.control({ releaseOthers: !down.shiftKey })) return;
  const drop = (up) => {
    const { size } = canvas.scene.grid;
    const { x, y } = token.document;
    const [across, along] = [up.x - down.x, up.y - down.y].map((pixels) => Math.round(pixels / size));
    const steps = Math.max(Math.abs(across), Math.abs(along));
    const point = (_, i) => ({
      x: x + Math.round((across * (i + 1)) / steps) * size,
      y: y + Math.round((along * (i + 1)) / steps) * size,
    });
    if (steps) token.document._drag(Array.from({ length: steps }, point));
  };
  addEventListener("pointerup", drop, { once: true });
}

const hud = strict("TokenHUD", {
  object: undefined,
  element: null,
  get rendered() {
    return hud.element !== null;
  },
  bind(token) {
    hud.object = token;
    hud.render();
  },
  render() {
    const token = hud.object;
    if (!token) return;
    const onclick = () => TokenDocument.createCombatants(layer.controlled.map(({ document }) => document));
    const join = element("button", { type: "button", ariaLabel: "Toggle Combat State", onclick }, "⚔");
    const column = (side, ...buttons) =>
      element(
        "div",
        { className: world.switches.hudHasColumns ? `col ${side}` : `side-${side}` },
        ...buttons,
      );
    hud.element = element("form", { id: "token-hud" }, column("left"), column("right", join));
    hud.element.onsubmit = () => reportError(new Error("The token HUD's form was submitted"));
    hud.element.style.cssText = token.element.style.cssText;
    document.getElementById("hud").replaceChildren(hud.element);
    Hooks.callAll(
      "renderTokenHUD",
      hud,
      world.switches.hudHookGivesElement ? hud.element : [hud.element],
      {},
      {},
    );
  },
  async close() {
    hud.element?.remove();
    hud.object = undefined;
    hud.element = null;
  },
});

const layer = strict("canvas.tokens", {
  hud,
  get: (id) => placed.get(id),
  get placeables() {
    return [...placed.values()];
  },
  get controlled() {
    return layer.placeables.filter((token) => token.controlled);
  },
});

export const canvas = strict("canvas", {
  ready: false,
  scene: null,
  tokens: undefined,
  async animatePan(to) {
    pans.push(to);
  },
  _draw(scene) {
    Object.assign(canvas, { ready: true, scene, tokens: layer });
    board.style.backgroundSize = `${scene.grid.size}px ${scene.grid.size}px`;
    canvas._refresh();
    ui.combat.render();
    Hooks.callAll("canvasReady", canvas);
  },
  _refresh() {
    const tokens = canvas.scene?.tokens ?? new Map();
    for (const [id, token] of placed) {
      if (tokens.get(id) === token.document) continue;
      token.element.remove();
      token.destroyed = true;
      placed.delete(id);
    }
    for (const document of tokens.values()) {
      if (!placed.has(document.id)) {
        placed.set(document.id, strict("Token", new Token(document)));
        board.append(placed.get(document.id).element);
      }
      placed.get(document.id).refresh();
    }
  },
});

board.addEventListener("pointerdown", (event) => event.target === board && hud.close());
