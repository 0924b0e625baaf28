// The Board reads PlanarAlly's map as this browser has it: who is here, and which tokens there are.

/** @import { Account } from "../tabletop/pairing-page.js" */
/** @import { Position } from "../ui/net/protocol.js" */
/** @import { Api, Floor, Point, Shape } from "./planarally.js" */

/**
 * @typedef {object} Piece A piece is a token on the map.
 * @property {string} id The id is the same in every browser.
 * @property {number} base This shape holds the token's access rights.
 * @property {Shape} shape This shape is drawn.
 * @property {Floor} floor
 * @property {string} layer
 */

export const CELL = 50;
const DM_ROLE = 1;
export const EVERYTHING = { includeComposites: false, onlyInView: false };

export class Board {
  /** @type {Set<Shape>} */
  #marked = new Set();

  /** @param {Api} api */
  constructor(api) {
    this.api = api;
    this.systems = api.systems;
    this.state = api.systemsState;
  }

  get ready() {
    return this.state.game.raw.boardInitialized && Boolean(this.user);
  }

  get campaign() {
    return `${this.state.game.raw.roomCreator}/${this.state.game.raw.roomName}`;
  }

  get location() {
    return this.state.locationSettings.raw.activeLocation;
  }

  get user() {
    return this.systems.players.getCurrentPlayer()?.name ?? "";
  }

  /** Two people may share a browser, so a link is stored by campaign and user. @returns {Account} */
  get account() {
    const { campaign, user } = this;
    const storageKey = `planarally.link.${JSON.stringify([campaign, user])}`;
    return { tabletop: "PlanarAlly", storageKey, table: campaign, user, runsGame: this.hasEveryToken };
  }

  /**
   * Only a DM's browser gets every token. That says nothing about rights in Turnline, which come from a key.
   */
  get hasEveryToken() {
    return this.state.game.raw.isDm || this.state.game.raw.isFakePlayer;
  }

  /** Lists everyone in the campaign but its DMs. */
  get players() {
    const everyone = [...this.state.players.raw.players.values()];
    return everyone.filter(({ role }) => role !== DM_ROLE).map(({ name }) => name);
  }

  /** Gives the tokens of every floor, by id. */
  pieces() {
    /** @type {Map<string, Piece>} */
    const pieces = new Map();
    for (const floor of this.state.floors.raw.floors) {
      for (const layer of this.systems.floors.getLayers(floor)) {
        const shapes = layer.getShapes(EVERYTHING);
        const looks = new Set(shapes.flatMap(({ variants = [] }) => variants.map(({ id }) => id)));
        for (const { id: base, activeVariant } of shapes.filter(({ id }) => !looks.has(id))) {
          const [id, shape] = [this.api.getGlobalId(base), this.api.getShape(activeVariant ?? base)];
          if (shape) pieces.set(id, { id, base, shape, floor, layer: layer.name });
        }
      }
    }
    return pieces;
  }

  selection() {
    const { selected } = this.state.selected.raw;
    return selected.size ? [...this.pieces().values()].filter(({ shape }) => selected.has(shape.id)) : [];
  }

  /** @param {Piece} piece @returns {Position} */
  position({ shape, floor }) {
    const [x, y] = [shape.center.x, shape.center.y].map((at) => Math.round((100 * at) / CELL) / 100);
    const size = shape.getSize(this.state.locationSettings.raw.gridType.value);
    // A floor's id depends on the order in which this browser loaded the floors.
    const storey = this.state.floors.raw.floors.findIndex(({ id }) => id === floor.id);
    return { x, y, size: Math.max(size.x, size.y), map: `${this.location}/${storey}` };
  }

  /**
   * Outlines these tokens and no others. PlanarAlly draws the outline, so fog covers it.
   * @param {string[]} ids
   */
  mark(ids) {
    const pieces = ids.length ? this.pieces() : undefined;
    const wanted = new Set(ids.flatMap((id) => pieces?.get(id)?.shape ?? []));
    for (const shape of new Set([...this.#marked, ...wanted])) {
      if (shape.showHighlight === wanted.has(shape) || this.api.getShape(shape.id) !== shape) continue;
      shape.showHighlight = wanted.has(shape);
      shape.invalidate(true);
    }
    this.#marked = wanted;
  }

  /** @param {Point} point */
  toScreen({ x, y }) {
    const { panX, panY, zoom } = this.state.position.readonly;
    return { x: (x + panX) * zoom, y: (y + panY) * zoom };
  }

  /** Lists the tokens under a point of the window, the topmost last. @param {Point} point */
  under({ x, y }) {
    const { panX, panY, zoom } = this.state.position.readonly;
    const point = { x: x / zoom - panX, y: y / zoom - panY };
    return [...this.pieces().values()].filter(
      ({ shape, floor, layer }) =>
        ["tokens", "dm"].includes(layer) && this.shows(floor) && shape.contains(point),
    );
  }

  /** Brings a token to the middle of the window below `top`. @param {Piece} piece @param {number} top */
  find({ shape, floor }, top) {
    const { floors, position } = this.systems;
    if (!this.shows(floor)) floors.selectFloor({ id: floor.id }, true);
    const [from, to] = [position.screenCenter, shape.center];
    position.increasePan(from.x - to.x, from.y - to.y + top / 2 / this.state.position.readonly.zoom);
    floors.invalidateAllFloors();
  }

  /** @param {Floor} floor */
  shows({ id }) {
    const { floors, floorIndex } = this.state.floors.raw;
    return floors[floorIndex]?.id === id;
  }
}
