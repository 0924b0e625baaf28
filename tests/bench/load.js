// The clients of the benchmark. Reads a plan as JSON on standard input, and prints timings in milliseconds.
// A move is timed from its sending until all six clients of its table hold their own new view, whole.

import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { io } from "socket.io-client";
import WebSocket from "ws";
import { Forms } from "../../vtt_module/ui/net/compact.js";

const CLIENTS = 6;

/** Counts six arrivals, or fails on the first error. */
class Round {
  next() {
    this.left = CLIENTS;
    return new Promise((resolve, reject) => {
      Object.assign(this, { resolve, reject });
    });
  }

  arrived() {
    if (--this.left === 0) this.resolve();
  }
}

async function turnlineTable({ port, compact, byPlayers }, { encounter, keys }) {
  const round = new Round();
  const greeted = round.next();
  let view;
  const sockets = keys.map((key, index) => {
    const socket = new WebSocket(`ws://127.0.0.1:${port}/ws`);
    const forms = new Forms();
    const hello = { type: "hello", protocol: 1, key, encounter, compact };
    socket.on("open", () => socket.send(JSON.stringify(hello)));
    socket.on("message", (data) => {
      const message = JSON.parse(data);
      if (message.type === "error") round.reject(new Error(message.error.message));
      if (message.type !== "view") return;
      forms.fill(message);
      if (index === 0) view = message.view;
      round.arrived();
    });
    return socket;
  });
  await greeted;
  return (slots) => {
    const command = { action: "spend", actor: view.turns[0].actor, args: { slots } };
    // The PCs come first in the roster, in the order of their players' sockets.
    const owner = view.combatants.findIndex(({ id, side }) => id === command.actor && side === "pc") + 1;
    const message = { type: "command", id: crypto.randomUUID(), rev: view.rev, ...command };
    sockets[byPlayers ? owner : 0].send(JSON.stringify(message));
    return round.next().then(() => !byPlayers || owner > 0);
  };
}

async function peerTable({ port }, { match }) {
  const round = new Round();
  const synced = round.next();
  let stateID;
  const heard = (state) => {
    stateID = state._stateID;
    round.arrived();
  };
  const sockets = Array.from({ length: CLIENTS }, (_, player) => {
    const socket = io(`http://127.0.0.1:${port}/track`, { transports: ["websocket"], forceNew: true });
    socket.on("sync", (_match, { state }) => heard(state));
    socket.on("update", (_match, state) => heard(state));
    socket.emit("sync", match, String(player), undefined, CLIENTS);
    return socket;
  });
  await synced;
  return (slots) => {
    const move = { type: "MAKE_MOVE", payload: { type: "spend", args: [slots], playerID: "0" } };
    sockets[0].emit("update", move, stateID, match, "0");
    return round.next();
  };
}

const join = (target, table) => (target.kind === "peer" ? peerTable : turnlineTable)(target, table);

/** One move in flight, in short blocks that alternate between the targets, so that all meet the same noise. */
async function latency({ targets, blocks, block, pause }) {
  const tables = await Promise.all(targets.map((target) => join(target, target.tables[0])));
  const timings = targets.map(() => []);
  for (let number = 0; number < blocks; number++) {
    for (const [index, move] of tables.entries()) {
      for (let count = 0; count < block; count++) {
        const began = performance.now();
        const counts = (await move((count % 6) + 1)) ?? true;
        if (counts) timings[index].push(performance.now() - began);
      }
    }
    await sleep(pause);
  }
  return timings;
}

/** A move a second at every table. Time spent behind schedule counts. */
async function spell(tables, seconds, timings) {
  // Left to itself, this process would collect in mid-spell, and its pause would be most of the p99.
  globalThis.gc();
  const start = performance.now() + 500;
  const play = async (move, index) => {
    for (let second = 0; second < seconds; second++) {
      const due = start + 1000 * (second + index / tables.length);
      await sleep(due - performance.now());
      await move((second % 6) + 1);
      timings.push(performance.now() - due);
    }
  };
  await Promise.all(tables.map(play));
}

/** All stay connected, and the targets take turns at being played. */
async function scale({ targets, spells, seconds }) {
  const joined = targets.map(() => []);
  for (const [index, target] of targets.entries()) {
    for (const table of target.tables) joined[index].push(await join(target, table));
  }
  const timings = targets.map(() => []);
  for (let number = 0; number < spells; number++) {
    for (const [index, tables] of joined.entries()) await spell(tables, seconds, timings[index]);
  }
  return timings;
}

/** More and more tables are played, until the p99 is too slow or the ladder ends. */
async function climb({ targets: [target], ladder, seconds, slow }) {
  const [joined, steps] = [[], []];
  for (const size of ladder) {
    while (joined.length < size) joined.push(await join(target, target.tables[joined.length]));
    const timings = [];
    await spell(joined, seconds, timings);
    steps.push(timings);
    if (timings.filter((ms) => ms > slow).length > timings.length / 100) break;
  }
  return steps;
}

const plan = JSON.parse(await text(process.stdin));
const timings = await (plan.ladder ? climb : plan.seconds ? scale : latency)(plan);
// The sockets stay open until the caller has measured the server's memory and ends this process.
console.log(JSON.stringify(timings));
await sleep(60_000);
process.exit(0);
