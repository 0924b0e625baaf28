import assert from "node:assert/strict";
import { test } from "node:test";
import { findGames } from "../../vtt_module/ui/prep/game-list.js";

const GAMES = [
  { id: "echelon", title: "Echelon", summary: "Seven turns.", group: "Main games" },
  { id: "dnd-5e", title: "D&D 5e", summary: "A d20 each.", group: "A sorted list" },
  { id: "savage-worlds", title: "Savage Worlds", summary: "Jokers and Hold.", group: "Cards" },
  { id: "dragonbane", title: "Dragonbane", summary: "Lowest first.", group: "Cards" },
];

const found = (search) => findGames(GAMES, search).map(([group, games]) => [group, games.length]);

test("games keep their order under their headings", () => {
  assert.deepEqual(found(""), [
    ["Main games", 1],
    ["A sorted list", 1],
    ["Cards", 2],
  ]);
});

test("a game is found by its title, id, heading or summary, however it is spelled", () => {
  for (const search of ["d&d", " DnD 5E ", "sorted", "d20"]) {
    assert.deepEqual(found(search), [["A sorted list", 1]], search);
  }
  assert.deepEqual(found("échelon"), [["Main games", 1]]);
  assert.deepEqual(found("cards d20"), []);
});
