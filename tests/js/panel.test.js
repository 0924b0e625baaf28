import assert from "node:assert/strict";
import { test } from "node:test";
import { leadOf } from "../../vtt_module/ui/bar/lead.js";
import { lettersFor } from "../../vtt_module/ui/bar/letters.js";
import { readRoll } from "../../vtt_module/ui/bar/typed-roll.js";
import { chord } from "../../vtt_module/ui/core/chord.js";
import { allOffers, canForce, fromPicks } from "../../vtt_module/ui/core/offers.js";
import { wordsFrom } from "../../vtt_module/ui/core/words.js";
import { read } from "../../vtt_module/ui/forms/inputs.js";
import { inFormWords } from "../../vtt_module/ui/forms/refusals.js";
import { Forms } from "../../vtt_module/ui/net/compact.js";
import { readAmount } from "../../vtt_module/ui/track/health.js";
import { entriesOf } from "../../vtt_module/ui/track/journal.js";
import { ruler } from "../../vtt_module/ui/track/ruler.js";

const offer = (action, more) => ({ action, actor: "ana", label: action, args: {}, fields: [], ...more });
const letters = (offers, meanings = new Map()) => [
  ...lettersFor({ offers, blocked: [] }, offers, [], meanings).values(),
];

test("a refusal's field is named as the form names it", () => {
  const view = { stats: [{ name: "focus", label: "Focus" }], combatants: [{ id: "r.1", name: "Rat" }] };
  const form = offer("set", { fields: [{ name: "slots", label: "Slots" }] });
  const worded = (...field) =>
    inFormWords({ code: "invalid", message: "unused", field, reason: "Too big." }, form, view);
  assert.equal(worded("slots"), "Slots: Too big.");
  assert.equal(worded("stats", "r.1", "focus"), "Rat, Focus: Too big.");
  assert.equal(worded("combatants", 2, "max_health"), "Max health: Too big.");
});

test("a refusal without a field is shown as it came, whatever it looks like", () => {
  const message = "rat: It is not your turn.";
  assert.equal(inFormWords({ code: "invalid", message }, offer("act"), { combatants: [] }), message);
});

test("the ruler fills in seven ticks from now, and cuts a longer gap short", () => {
  const lane = (at, now) => ({ at, now, label: `Lane ${at}`, cards: [] });
  const labels = (lanes, unit) =>
    ruler(lanes, unit)
      .map(({ label }) => label)
      .join();
  assert.equal(
    labels([lane(1, true), lane(3), lane(40)], "Slot"),
    "Lane 1,Slot 2,Lane 3,Slot 4,Slot 5,Slot 6,Slot 7,Slot 8,…,Lane 40",
  );
  assert.equal(labels([lane(-2, true)]), "Lane -2,-1,0,1,2,3,4,5");
});

test("blocked offers keep their place among the open ones", () => {
  const blocked = [offer("a", { after: 0 }), offer("c", { after: 1 }), offer("d", { after: 1 })];
  const all = allOffers({ offers: [offer("b"), offer("e")], blocked });
  assert.equal(all.map(({ action }) => action).join(""), "abcde");
});

test("the rules can be overruled, but a wait cannot", () => {
  assert.ok(canForce(offer("act", { why_code: "rules" })));
  assert.ok(!canForce(offer("act", { why_code: "waiting" })));
});

test("picked cards fill a field only with enough allowed combatants", () => {
  const picks = (...ids) => ids.map((combatant) => ({ card: `${combatant} card`, combatant }));
  const field = { kind: "targets", min: 2, among: ["ana", "bo"] };
  assert.equal(fromPicks(field, picks("ana", "ana", "cy")), undefined);
  assert.deepEqual(fromPicks(field, picks("bo", "cy", "ana")), ["bo", "ana"]);
  assert.equal(fromPicks({ kind: "card" }, picks("ana", "bo")), "bo card");
});

test("an offer gets the first letter of its label that is neither reserved nor taken", () => {
  const offers = [offer("defend"), offer("feint"), offer("run", { hotkey: "i" })];
  assert.deepEqual(letters(offers), ["F", "N"]);
});

test("a letter keeps its meaning from view to view, and nothing table-wide is given one", () => {
  const meanings = new Map();
  assert.deepEqual(letters([offer("feint"), offer("run", { hotkey: "i" })], meanings), ["F"]);
  assert.deepEqual(letters([offer("fire"), offer("end_combat", { actor: null })], meanings), ["R"]);
  assert.deepEqual(letters([offer("fire"), offer("feint")], meanings), ["R", "F"]);
});

test("hotkeys work on any layout, and an arrow on the number pad is an arrow", () => {
  const named = (key, code, more) => chord({ key, code, ...more });
  assert.equal(named("у", "KeyE"), "E");
  assert.equal(named("ε", "KeyE"), "E");
  assert.equal(named("я", "KeyZ", { ctrlKey: true }), "Control+Z");
  assert.equal(named("ю", "Period"), ".");
  assert.equal(named("z", "KeyY", { ctrlKey: true }), "Control+Z");
  assert.equal(named(".", "KeyE"), ".");
  assert.equal(named("Y", "KeyY", { ctrlKey: true }), "Control+Shift+Z");
  assert.equal(named("é", "Digit2"), "2");
  assert.equal(named("4", "Numpad4"), "4");
  assert.equal(named("ArrowLeft", "Numpad4"), "ARROWLEFT");
});

test("faces and hits cannot be taken for each other", () => {
  const pool = (count) => ({ count, sides: 6, hit_on: 4 });
  assert.deepEqual(readRoll("1", pool(1)), { faces: [1] });
  assert.deepEqual(readRoll("2", pool(3)), { value: 2 });
  assert.deepEqual(readRoll("651", pool(3)), { faces: [6, 5, 1] });
  assert.deepEqual(readRoll("6.5,1", pool(3)), { faces: [6, 5, 1] });
  assert.deepEqual(readRoll("11", { count: 2, sides: 6 }), { value: 11 });
  assert.equal(readRoll("six", pool(3)), undefined);
});

test("the bar moves on within a side, and comes last to those whose players are there", () => {
  const combatants = [
    { id: "ana", side: "pc", owners: ["ann"] },
    { id: "bo", side: "pc", owners: ["bob"], away: true },
    { id: "cy", side: "pc", owners: ["cat"], away: true },
    { id: "rat", side: "npc" },
    { id: "wolf", side: "npc" },
  ];
  const lead = (up, chosen) => {
    const offers = up.map((actor) => offer("end_turn", { actor }));
    const view = { combatants, offers, blocked: [], turns: offers };
    return leadOf(
      view,
      combatants.find(({ id }) => id === chosen),
    );
  };
  assert.equal(lead(["ana", "rat", "wolf"]), "rat");
  assert.equal(lead(["ana", "rat"], "ana"), "ana");
  assert.equal(lead(["ana", "bo", "wolf"], "rat"), "wolf");
  assert.equal(lead(["ana", "cy", "rat"], "bo"), "cy");
});

test("typed text is read by its field's kind, and what is no number goes as typed", () => {
  assert.equal(read({ kind: "number" }, " -3 "), -3);
  assert.equal(read({ kind: "number" }, "three"), "three");
  assert.equal(read({ kind: "number" }, " "), undefined);
  assert.deepEqual(read({ kind: "numbers" }, "1, 2 3"), [1, 2, 3]);
  assert.deepEqual(read({ kind: "names" }, "Ann Lee,, Bo"), ["Ann Lee", "Bo"]);
});

test("a compact view gets its offers back from forms that came earlier", () => {
  const forms = new Forms();
  forms.fill({ view: {}, compact: { kept: 0, forms: [{ action: "act" }], offers: [], blocked: [] } });
  const view = {};
  forms.fill({
    view,
    compact: { kept: 1, forms: [{ action: "end" }], offers: [["ana", 0]], blocked: [[null, 1]] },
  });
  assert.deepEqual(view, {
    offers: [{ action: "act", actor: "ana" }],
    blocked: [{ action: "end", actor: null }],
  });
});

test("a value that looks like a placeholder stays as it is", () => {
  const words = wordsFrom({ Bar: { Next: "{name} is {when}." } });
  assert.equal(words("Bar.Next", { name: "{when} $&", when: "next" }), "{when} $& is next.");
});

test("a typed amount heals only with a plus sign", () => {
  assert.deepEqual(["-3", "−3", " 3", "+ 2", "0", "2d6", ""].map(readAmount), [
    -3,
    -3,
    -3,
    2,
    undefined,
    undefined,
    undefined,
  ]);
});

test("an outcome folds the lines of its action, and a line that stands is not folded under an undone one", () => {
  const lines = [
    { key: "a", action: "1", kind: "roll" },
    { key: "b", kind: "override" },
    { key: "c", action: "1", kind: "outcome" },
    { key: "d", action: "2", kind: "roll" },
    { key: "e", action: "2", kind: "outcome", undone: true },
  ];
  const folded = entriesOf(lines).map(({ head, rest }) => [head, ...rest].map(({ key }) => key).join(""));
  assert.deepEqual(folded, ["b", "ca", "d", "e"]);
});
