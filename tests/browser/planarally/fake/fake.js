// This fake of PlanarAlly's mod API has tokens to select, drag and right-click in one browser, and no server.

import { changes } from "vue";

const CELL = 50;
const LAYERS = ["tokens", "dm", "fow"];
const idMap = new Map();
const menus = [];
const pan = { zoom: 1, panX: 0, panY: 0 };
/** Each wall runs from top to bottom, along the left edge of this column. */
const walls = [];
const undos = [];
const selected = new Set();
const state = {
  floors: { raw: { floors: [], floorIndex: 0 } },
  game: { raw: { isConnected: true, roomCreator: "gm" } },
  locationSettings: {
    raw: { gridType: { value: "SQUARE" }, unitSize: { value: 5 }, fullFow: {}, fowLos: {} },
  },
  playerSettings: { raw: { invertAlt: { value: false } } },
  players: {
    raw: { players: new Map(["gm", "ann", "bob"].map((name, id) => [id, { name, role: id ? 0 : 1 }])) },
  },
  position: { readonly: pan },
  properties: { readonly: { data: idMap } },
  selected: { raw: { selected } },
};
let user;
let lastId = 0;

const g2l = ({ x, y }) => ({ x: x + pan.panX, y: y + pan.panY });
const shapesOn = (floor, layer) =>
  [...idMap.values()].filter((one) => one.floor === floor && one.layer === layer);

const systems = {
  access: {
    getOwnersFull: (id) => Object.entries(idMap.get(id).access).map(([user, access]) => ({ user, access })),
    hasAccessTo: (id, level) => Boolean(idMap.get(id).access[user]?.[level]),
  },
  auras: { getAll: (id) => idMap.get(id).auras },
  customData: { export: (id) => idMap.get(id).custom },
  floors: {
    getLayers: ({ id }) => LAYERS.map((name) => ({ name, getShapes: () => shapesOn(id, name) })),
    selectFloor: ({ id }) => Object.assign(state.floors.raw, { floorIndex: id }),
    invalidateAllFloors() {},
  },
  groups: { getBadgeCharacters: (id) => idMap.get(id).badge },
  players: { getCurrentPlayer: () => ({ name: user }) },
  position: {
    get screenCenter() {
      return { x: innerWidth / 2 - pan.panX, y: innerHeight / 2 - pan.panY };
    },
    increasePan: (x, y) => Object.assign(pan, { panX: pan.panX + x, panY: pan.panY + y }),
  },
  properties: {
    setIsDefeated: (id, isDefeated) => Object.assign(idMap.get(id), { isDefeated }),
    setIsInvisible: (id, isInvisible) => Object.assign(idMap.get(id), { isInvisible }),
  },
  selected: {
    set(...ids) {
      selected.clear();
      for (const id of ids) selected.add(id);
    },
  },
  trackers: {
    getAll: (id) => idMap.get(id).trackers,
    update: (id, uuid, change) =>
      Object.assign(
        idMap.get(id).trackers.find((one) => one.uuid === uuid),
        change,
      ),
  },
};

/** Gives the stretch between the walls on either side of a point. */
function room({ x }) {
  const edges = walls.map((column) => column * CELL);
  return [Math.max(-1e4, ...edges.filter((at) => at < x)), Math.min(1e4, ...edges.filter((at) => at > x))];
}

const common = {
  snapToGrid() {
    const snap = (pixels) => (Math.floor(pixels / CELL) + 0.5) * CELL;
    this.center = { x: snap(this.center.x), y: snap(this.center.y) };
  },
  get visionPolygon() {
    const [[left, right], polygon] = [room(this.center), new Path2D()];
    polygon.rect(left + pan.panX, -1e4, right - left, 2e4);
    return polygon;
  },
  addDependentShape(added) {
    this.dependentShapes.push(added);
  },
  removeDependentShape(id) {
    this.dependentShapes = this.dependentShapes.filter(({ shape }) => shape.id !== id);
  },
};

/** A fake shape is its own properties. Its numeric id is new on every load. */
function put({ column = 0, row = 0, trackers = {}, ...given }) {
  const shape = {
    __proto__: common,
    id: ++lastId,
    uuid: `uuid-${given.name}`,
    floor: 0,
    layer: "tokens",
    center: { x: (column + 0.5) * CELL, y: (row + 0.5) * CELL },
    nameVisible: true,
    isInvisible: false,
    isDefeated: false,
    showHighlight: false,
    access: { gm: { edit: true } },
    custom: [],
    auras: [],
    options: {},
    globalCompositeOperation: "source-over",
    dependentShapes: [],
    trackers: Object.entries(trackers).map(([name, value]) => ({ uuid: name, name, value, maxvalue: value })),
    getSize: () => ({ x: 1, y: 1 }),
    contains: ({ x, y }) => Math.hypot(x - shape.center.x, y - shape.center.y) < CELL / 2,
    invalidate() {},
    ...given,
  };
  idMap.set(shape.id, shape);
  return shape;
}

function load(location, tokens) {
  idMap.clear();
  selected.clear();
  state.floors.raw.floors = [0, 1].map((id) => ({ id, playerVisible: false }));
  state.locationSettings.raw.activeLocation = location;
  for (const token of tokens) put(token);
  state.game.raw.boardInitialized = true;
}

let kept = { key: "", entries: [] };

/** PlanarAlly builds its menu again only when the selection or a ref has changed. */
function showMenu(shape) {
  const key = [changes, shape.id, ...selected].join();
  if (kept.key !== key) kept = { key, entries: menus.flatMap((entries) => entries(shape.id)) };
  const list = document.querySelector(".ContextMenu");
  for (const { title, action } of [{ title: "Show properties", action: () => true }, ...kept.entries]) {
    const item = list.appendChild(document.createElement("li"));
    item.appendChild(document.createElement("span")).textContent = title;
    item.onclick = () => action() && list.replaceChildren();
  }
}

function press(event) {
  document.querySelector(".ContextMenu").replaceChildren();
  const at = ({ clientX, clientY }) => ({ x: clientX - pan.panX, y: clientY - pan.panY });
  const shape = [...idMap.values()].find((one) => one.layer !== "fow" && one.contains(at(event)));
  if (!event.shiftKey && !selected.has(shape?.id)) selected.clear();
  if (!shape) return;
  selected.add(shape.id);
  if (event.button === 2) return showMenu(shape);
  const from = shape.center;
  window.onmousemove = (move) => Object.assign(shape, { center: at(move) });
  window.onmouseup = () => {
    window.onmousemove = window.onmouseup = null;
    shape.snapToGrid();
    if (shape.center.x !== from.x || shape.center.y !== from.y)
      undos.push(() => Object.assign(shape, { center: from }));
  };
}

/** Walls stop a step, unless a DM holds Shift. */
function step(shape, digit, { shiftKey, altKey }) {
  const from = shape.center;
  const [left, right] = shiftKey && state.game.raw.isDm ? [-Infinity, Infinity] : room(from);
  const x = Math.min(Math.max(from.x + (((digit - 1) % 3) - 1) * CELL, left + CELL / 2), right - CELL / 2);
  const y = from.y + (1 - Math.floor((digit - 1) / 3)) * CELL;
  if (x === from.x && y === from.y) return;
  shape.center = { x, y };
  if (!altKey) shape.snapToGrid();
  undos.push(() => Object.assign(shape, { center: from }));
}

/** A token that an undo brings back has new ids. */
function remove(shape) {
  idMap.delete(shape.id);
  selected.delete(shape.id);
  undos.push(() => {
    Object.assign(shape, { id: ++lastId, uuid: `${shape.uuid}-again`, dependentShapes: [] });
    idMap.set(shape.id, shape);
  });
}

addEventListener("keydown", (event) => {
  const digit = Number(event.code.replace("ArrowRight", "6").replace("Numpad", ""));
  if (digit) for (const id of selected) step(idMap.get(id), digit, event);
  if (event.key === "z" && event.ctrlKey) undos.pop()?.();
});
addEventListener("keyup", ({ key }) => {
  if (key === "Backspace") for (const id of selected) remove(idMap.get(id));
});

const api = {
  systems,
  systemsState: state,
  getShape: (id) => idMap.get(id),
  getGlobalId: (id) => idMap.get(id).uuid,
  ui: { shape: { registerContextMenuEntry: (entries) => menus.push(entries) } },
};

/** Opens a campaign. As in PlanarAlly, only the first one of a page's life is sure to call `initGame`. */
async function enter(name, roomName, tokens) {
  const first = !user;
  user = name;
  Object.assign(state.game.raw, { roomName, isDm: name === "gm", boardInitialized: false });
  document.body.innerHTML = `<link rel="stylesheet" href="/mod/index.css">
    <div id="main"><div id="board"><div id="layers"></div></div><ul class="ContextMenu"></ul></div>`;
  Object.assign(document.getElementById("layers"), { onmousedown: press, oncontextmenu: () => false });
  const { events } = await import("/mod/index.js");
  await events.init();
  if (first) await events.initGame(api);
  load(1, tokens);
}

Object.assign(window, { idMap, state, systems, g2l, fake: { enter, load, put, walls } });
