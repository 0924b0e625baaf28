// A write fires its pre-hook in the writer's tab and, after a round trip, its hook in every tab.

import {
  Collection,
  diffObject,
  expandObject,
  getProperty,
  Hooks,
  merge,
  randomID,
  strict,
  world,
} from "./basics.js";
import { request } from "./link.js";

const byUuid = new Map();

export const fromUuidSync = (uuid) => byUuid.get(uuid) ?? null;

/** Gives the documents of one kind under a parent, or at the top of the world. */
export function children(kind, parent = null) {
  const found = [...byUuid.values()].filter((each) => each.documentName === kind && each.parent === parent);
  return new Collection(found.map((each) => [each.id, each]));
}

export class Document {
  static fields = {};
  static embedded = {};

  constructor(data, { parent = null } = {}) {
    this.parent = parent;
    this._adopt(merge(structuredClone({ _id: null, flags: {}, ...this.constructor.fields }), data));
    for (const field of Object.keys(this._source)) {
      if (!(field in this)) Object.defineProperty(this, field, { get: () => this._source[field] });
    }
    // biome-ignore lint/correctness/noConstructorReturn: a document, subclassed or not, must be strict
    return strict(this.constructor.documentName, this);
  }

  static async create(data, { parent = null, ...options } = {}) {
    // biome-ignore lint/complexity/noThisInStatic: each subclass creates its own kind
    return (await create(this.documentName, parent, [data], options))[0];
  }

  get documentName() {
    return this.constructor.documentName;
  }
  get id() {
    return this._source._id;
  }
  get uuid() {
    return `${this.parent ? `${this.parent.uuid}.` : ""}${this.documentName}.${this.id}`;
  }
  get isOwner() {
    return this.testUserPermission(game.user, "OWNER");
  }

  toObject() {
    return structuredClone(this._source);
  }
  testUserPermission(user) {
    return user.isGM;
  }
  getFlag(scope, key) {
    return getProperty(this.flags, `${scope}.${key}`);
  }
  setFlag(scope, key, value) {
    return this.update({ flags: { [scope]: { [key]: value } } });
  }
  async update(data, options = {}) {
    return (await update([[this, data]], options))[0];
  }
  async delete(options = {}) {
    return (await remove([this], options))[0];
  }
  createEmbeddedDocuments(kind, list, options = {}) {
    return create(kind, this, list, options);
  }
  updateEmbeddedDocuments(kind, list, options = {}) {
    return update(
      list.map(({ _id, ...data }) => [this._child(kind, _id), data]),
      options,
    );
  }
  deleteEmbeddedDocuments(kind, ids, options = {}) {
    return remove(
      ids.map((id) => this._child(kind, id)),
      options,
    );
  }

  _child(kind, id) {
    const child = fromUuidSync(`${this.uuid}.${kind}.${id}`);
    if (!child) throw new Error(`${kind} "${id}" does not exist!`);
    return child;
  }
  _adopt(data) {
    this._source = data;
  }
  _apply(changes) {
    merge(this._source, changes);
  }
  _onLoad() {}
  _onWrite() {}
  _preChildWrite() {}
  _onChildWrite() {}
}

const allowed = (hook, options, ...args) =>
  options.noHook || Hooks.call(hook, ...args, options, game.user.id) || !world.switches.hooksVeto;

function write(action, changes, options) {
  if (!changes.length) return [];
  changes[0][0].parent?._preChildWrite(action, changes, options);
  return request(action, Object.fromEntries(changes.map(([doc, data]) => [doc.uuid, data])), options);
}

async function create(kind, parent, list, { ...options }) {
  const drafts = list.map((data) => {
    const _id = options.keepId && (kind !== "Combatant" || world.switches.idsAreKept) ? data._id : randomID();
    return new CONFIG[kind].documentClass({ ...expandObject(data), _id }, { parent });
  });
  const kept = drafts.filter((draft) => allowed(`preCreate${kind}`, options, draft, draft._source));
  return write("create", kept.flatMap(withChildren), options);
}

function withChildren(draft) {
  const inner = Object.entries(draft.constructor.embedded).flatMap(([field, kind]) => {
    const list = draft._source[field] ?? [];
    delete draft._source[field];
    return list.map(
      (data) => new CONFIG[kind].documentClass({ _id: randomID(), ...data }, { parent: draft }),
    );
  });
  return [draft, ...inner].map((each) => [each, each._source]);
}

async function update(changes, { ...options }) {
  const kept = changes
    .map(([doc, data]) => [doc, options.diff === false ? data : diffObject(doc._source, expandObject(data))])
    .filter(([, changed]) => Object.keys(changed).length)
    .filter(([doc, changed]) => allowed(`preUpdate${doc.documentName}`, options, doc, changed));
  return write("update", kept, options);
}

async function remove(documents, { ...options }) {
  const kept = documents.filter((doc) => allowed(`preDelete${doc.documentName}`, options, doc));
  return write(
    "delete",
    kept.map((doc) => [doc, {}]),
    options,
  );
}

/** Makes this tab's copy of a stored document. */
export function load(uuid, data) {
  const parts = uuid.split(".");
  const parent = fromUuidSync(parts.slice(0, -2).join("."));
  if (byUuid.has(uuid)) byUuid.get(uuid)._apply(data);
  else byUuid.set(uuid, new CONFIG[parts.at(-2)].documentClass(data, { parent }));
  byUuid.get(uuid)._onLoad();
  return byUuid.get(uuid);
}

/** Applies a write that the server has accepted, from whichever tab. */
export function receive({ action, documents, options, user }) {
  const all = Object.entries(documents).map(([uuid, data]) => {
    if (action !== "delete") return [load(uuid, data), data];
    const gone = byUuid.get(uuid);
    byUuid.delete(uuid);
    return [gone, data];
  });
  if (!world.switches.optionsTravel) delete options.turnline;
  // Children that are created with their parent get no hooks of their own.
  const written = all.filter(([doc]) => doc.documentName === all[0][0].documentName);
  written[0][0].parent?._onChildWrite(action, options, user);
  for (const [doc, data] of written) {
    doc._onWrite(action, data, options, user);
    const changed = action === "update" ? [{ ...data, _id: doc.id }] : [];
    Hooks.callAll(`${action}${doc.documentName}`, doc, ...changed, options, user);
  }
  return written.map(([doc]) => doc);
}
