import assert from "node:assert/strict";
import { test } from "node:test";
import { Drags } from "../../vtt_module/tabletop/drags.js";
import { findBySource, plainName } from "../../vtt_module/tabletop/encounters.js";
import { Lease } from "../../vtt_module/tabletop/lease.js";
import { serial } from "../../vtt_module/tabletop/serial.js";
import { TokenSync } from "../../vtt_module/tabletop/token-sync.js";

function fakeSocket() {
  const listeners = new Map();
  const sent = [];
  return {
    sent,
    post: (message) => sent.push(message),
    ask: async (message) => sent.push(message),
    receive: (type, message) => listeners.get(type)?.(message),
    on(type, listener) {
      listeners.set(type, listener);
      return () => listeners.delete(type);
    },
  };
}

test("a lease is asked for on every connection, and is lost with the socket", () => {
  const [socket, changes] = [fakeSocket(), []];
  const lease = new Lease(socket, (held) => changes.push(held));
  socket.receive("status", { state: "online" });
  socket.receive("lease", { held: true });
  socket.receive("lease", { held: true });
  assert.deepEqual(changes, [false, true]);
  socket.receive("status", { state: "offline" });
  assert.deepEqual([lease.held, changes.at(-1)], [false, false]);
  socket.receive("status", { state: "online" });
  socket.receive("lease", { held: false });
  assert.ok(lease.refused);
  lease.stop();
  socket.receive("status", { state: "online" });
  assert.deepEqual(socket.sent, [{ type: "lease" }, { type: "lease" }]);
});

test("a source gives its preferred encounter, or else its newest", () => {
  const listed = [
    { id: "other", source: "cave" },
    { id: "new", source: "mill" },
    { id: "old", source: "mill" },
  ];
  assert.equal(findBySource(listed, "mill").id, "new");
  assert.equal(findBySource(listed, "mill", "old").id, "old");
  assert.equal(findBySource(listed, "mill", "other").id, "new");
  assert.equal(findBySource(listed, "tower"), undefined);
});

test("a map's name loses control characters, and is cut between whole characters", () => {
  assert.equal(plainName(" The\r\nmill "), "The mill");
  assert.equal(plainName("🐺".repeat(200)), "🐺".repeat(120));
});

test("the legs of a drag make one move, and a repeated leg counts once", () => {
  const moves = [];
  const drags = new Drags((...move) => moves.push(move));
  const [a, b, c] = [0, 1, 3].map((x) => [x, 0]);
  const first = { token: "t", drag: "d", id: "1", distance: 1.0000001, path: [a, b], last: false };
  for (const leg of [first, first, { ...first, id: "2", distance: 2, path: [b, c], last: true }])
    drags.add(leg);
  assert.deepEqual(moves, [["t", [a, b, c], 3]]);
});

test("requests during a run are met by one more run, even after a failure", async () => {
  const failures = [];
  let runs = 0;
  let followUps = [];
  const request = serial(
    async () => {
      runs += 1;
      if (runs > 1) return;
      followUps = [request(), request()];
      throw "failed";
    },
    (error) => failures.push(error),
  );
  await request();
  await Promise.all(followUps);
  assert.deepEqual([runs, failures], [2, ["failed"]]);
});

async function syncDamage(health) {
  const socket = fakeSocket();
  const token = { id: "wolf", name: "Wolf", stats: { health } };
  const sync = new TokenSync(socket, "fight", {
    tokens: () => [structuredClone(token)],
    write: async (write) => Object.assign(token.stats, { health: write.new }),
    failed: assert.ifError,
  });
  await sync.follow({ writes: [{ token: "wolf", field: "health", old: 10, new: 7 }] });
  await sync.refresh();
  return socket.sent.map(({ tokens: [{ stats, written }] }) => [stats.health, written]);
}

test("a result is written to its token and reported once, as written", async () => {
  assert.deepEqual(await syncDamage(10), [[7, ["health"]]]);
});

test("a result does not overwrite an edit by hand", async () => {
  assert.deepEqual(await syncDamage(4), [[4, []]]);
});
