import assert from "node:assert/strict";
import { test } from "node:test";
import { guessPaths } from "../../vtt_module/foundry/sheets/sheet-guess.js";

const STATS = [
  { name: "health", label: "Health", aka: ["hp"] },
  { name: "max_health", label: "Maximum health", aka: ["max hp", "health max"] },
  { name: "damage", label: "Damage taken" },
  { name: "temp", label: "Temporary points", aka: ["temp hp"] },
].map((stat) => ({ ...stat, kind: "number" }));

const fields = (values) => new Map(Object.entries(values).map(([path, value]) => [`system.${path}`, value]));

/** Gives the paths of health, its maximum, damage and temporary points. */
function guess(stored, computed = {}, given = {}) {
  const paths = guessPaths(
    { stored: fields(stored), shown: fields({ ...stored, ...computed }) },
    STATS,
    given,
  );
  return STATS.map(({ name }) => paths[name].replace("system.", ""));
}

const STOCK = { "health.value": 10, "health.max": 10 };

test("in Simple Worldbuilding a GM's own attribute beats the stock pool, maximum and all", () => {
  assert.deepEqual(guess(STOCK), ["health.value", "health.max", "", ""]);
  const own = { ...STOCK, "attributes.hp.value": 7 };
  assert.deepEqual(guess(own), ["attributes.hp.value", "", "", ""]);
  assert.equal(guess({ ...own, "attributes.hp.max": 9 })[1], "attributes.hp.max");
});

test("a bar that works its value out is not taken for health", () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: this is how Custom System Builder writes a formula
  const stored = { "attributeBar.hp.value": "${total-lost}$", "props.total": 9, "props.lost": 2 };
  assert.equal(guess(stored, { "attributeBar.hp.value": 7 })[0], "");
});

test("temporary points are found while there are none", () => {
  assert.equal(guess({ "hp.value": 7, "hp.temp": null })[3], "hp.temp");
});

test("a field called health that is known to count up is not also read as health", () => {
  assert.deepEqual(guess(STOCK, {}, { damage: "system.health.value" }), [
    "",
    "health.max",
    "health.value",
    "",
  ]);
});

test("a weapon's damage is not taken for damage suffered", () => {
  assert.deepEqual(guess({ damage: 3, max_hp: 9 }).slice(0, 3), ["", "max_hp", ""]);
  assert.equal(guess({ damageTaken: 3 })[2], "damageTaken");
});
