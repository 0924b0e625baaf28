"""What a Home Defiant action is said to have done, and the weapons, spells and effects that change health."""

import pytest

from rulesets.defiant_fight import QUICK, Fight, duel, npc, pc
from turnline.bundled import samples
from turnline.rulesets.home_defiant import HomeDefiant
from turnline.rulesets.home_defiant.action_table import ACTIONS


def party(**options):
    """Cy is up, and then Ana, the Orc and the Imp."""
    cast = pc("cy", health=9), pc("ana", health=9), npc("orc", health=9), npc("imp", health=2)
    return Fight(*zip(cast, (4, 3, 2, 1), strict=True), **QUICK | options)


def test_quick_is_first_and_the_samples_and_the_other_preset_undoes_it():
    quick, book = HomeDefiant.presets
    assert (quick.id, quick.options.keys()) == ("quick", book.options.keys())
    assert samples()[0]["preset"] == "quick"


@pytest.mark.parametrize("action", ACTIONS)
def test_every_action_has_one_outcome_that_names_who_did_it(action):
    fight = duel(reactions=False)
    fight.do("add_effect", label="Prone", target="ana")
    fight.do(action, "ana", force=True, **({"target": "orc"} if ACTIONS[action].target else {}))
    view = fight.view("ana")
    assert (view["outcome"]["rev"], view["outcome"]["title"][:4]) == (view["rev"], "Ana ")
    assert [line["kind"] for line in view["journal"]].count("outcome") == 1


def test_an_attack_tells_its_sum_its_damage_and_who_fell_with_all_its_dice():
    fight = party()
    fight.do("add_action", label="Axe", damage=1)
    fight.do("custom", "cy", kind="axe", target="imp", rolls={"cy": [4], "imp": [1]})
    outcome = fight.view("")["outcome"]
    assert outcome["text"] == "Cy attacks Imp (Axe). 4 hits, 1 Dodged, +1. Imp takes 4 damage. Imp is out."
    assert (outcome["amount"], len(outcome["dice"]), outcome["involved"]) == (-4, 2, ["cy", "imp"])


def test_an_outcome_spans_the_prompt_and_a_volunteer():
    fight = party()
    fight.do("act_now", target="orc")
    fight.strike("orc", "ana", 3)
    assert fight.view("ana")["prompts"][0]["text"] == "Orc strikes Ana: 3 damage at stake."
    assert fight.notes("ana", "cy") == ["3 damage at stake"]
    fight.do("dodge.defend", "cy", by="cy")
    assert fight.notes("cy", "") == ["Suspended", "Stepping in"]
    outcome = fight.answer("ana", "dodge_consent", rolls={"ana": [1]}, by="ana")["outcome"]
    assert "Cy swaps places with Ana" in outcome["detail"]
    assert (outcome["title"], outcome["amount"], len(outcome["dice"])) == ("Orc strikes Ana", -2, 2)


def test_secret_rolls_and_hidden_attackers_stay_out_of_an_outcome():
    fight = party(secret_rolls=True)
    fight.strike("cy", "orc", 4, 1)
    assert fight.told("cy") == "Cy strikes Orc. Orc takes 3 damage."
    fight = party(reactions=False)
    fight.do("hide", target="orc")
    fight.do("act_now", target="orc")
    fight.strike("orc", "ana", 2)
    assert fight.told("ana") == "Something attacks Ana. Ana takes 2 damage (7 health left)."


def test_the_prompt_for_a_defence_roll_names_the_attacker():
    fight = party(strike_defence="both")
    fight.do("prefer", targets=["ana"], dice="real")
    fight.do("act_now", target="orc")
    fight.do("attack.strike", "orc", target="ana")
    assert fight.view("ana")["prompts"][0]["text"].startswith("Orc strikes Ana. Ana rolls")


def test_the_gms_damage_goes_through_poise_which_is_on_the_card():
    fight = duel()
    fight.do("defend.brace", "ana")
    fight.do("set_points", target="orc", poise=4)
    assert ("Poise 2" in fight.notes("ana", ""), fight.notes("orc"), fight.notes("orc", "")) == (
        True,
        ["Poise 4"],
        [],
    )
    fight.do("adjust_health", targets=["ana", "orc"], amount=-3)
    assert (fight.health("ana"), fight.health("orc"), fight.notes("orc")) == (9, 10, ["Poise 1"])


def test_a_status_is_a_lasting_condition_with_an_icon():
    fight = duel()
    for label in ("Poison", "Hexed"):
        fight.do("add_status", target="orc", label=label, severity=2)
    poison, hexed = fight.combatant("orc", fight.view(""))["effects"]
    assert (poison["label"], poison["condition"], poison["lasting"]) == ("Poison 2", "poisoned", True)
    assert poison["icon"] != hexed["icon"]


def test_a_spell_heals_its_caster_and_revives_the_fallen():
    fight = party()
    fight.do("add_action", label="Mend", type="spell", heal=3, most_targets=2)
    fight.do("adjust_health", targets=["cy"], amount=-1)
    fight.do("adjust_health", targets=["ana"], amount=-9)
    fight.do("custom", "cy", kind="mend", targets=["cy", "ana"], by="cy")
    assert (fight.health("cy"), fight.health("ana"), fight.combatant("ana")["out"]) == (9, 3, False)
    assert fight.told().startswith("Cy casts Mend on Cy and Ana. Cy heals 1 (9 health). Ana heals 3")


def test_one_roll_meets_each_targets_own_defence_and_gives_a_status_where_it_gets_through():
    fight = party()
    fight.do(
        "add_action", label="Fire", type="spell", attack=True, status="Burning", severity=2, most_targets=2
    )
    assert fight.refusal("custom", "cy", kind="fire", targets=["orc", "imp", "ana"]).code == "invalid"
    fight.do("custom", "cy", kind="fire", targets=["imp", "orc"], rolls={"cy": [3], "imp": [3], "orc": [1]})
    assert (fight.health("imp"), fight.effects("imp")) == (2, [])
    assert (fight.health("orc"), fight.effects("orc")) == (7, ["Burning 2"])
    assert fight.told("").endswith("Imp takes no damage. Orc takes 2 damage. It gives Burning 2 to Orc.")
    outcome = fight.view()["outcome"]
    assert (outcome["title"], outcome.get("amount"), len(outcome["dice"])) == (
        "Cy attacks Imp and Orc (Fire)",
        None,
        3,
    )


def test_a_resisted_spell_and_a_draining_blade():
    fight = party(reactions=False)
    pools = {"first": "focus", "second": "magic", "against_first": "presence", "against_second": "intrigue"}
    fight.do("add_action", label="Hex", type="spell", status="Cursed", most_targets=2, seconds=2, **pools)
    fight.do("custom", "cy", kind="hex", targets=["orc", "imp"], rolls={"cy": [2], "orc": [2], "imp": [1]})
    assert (fight.effects("orc"), fight.effects("imp")) == ([], ["Cursed 1"])
    fight.do("add_action", label="Fang", heal=2)
    fight.do("adjust_health", targets=["cy"], amount=-5)
    fight.do("custom", "cy", kind="fang", target="orc", rolls={"cy": [1]})
    assert (fight.health("cy"), fight.health("orc")) == (6, 8)


def test_a_creatures_own_weapons_come_first_with_hotkeys():
    fight = party()
    fight.do("add_action", label="Torch")
    fight.do("add_action", label="Sling", users="pc")
    fight.do("add_action", label="Staff", targets=["cy"])
    fight.do("add_action", label="Claws", targets=["orc"])
    bar = [one for one in fight.view("cy")["offers"] if one["actor"] and one.get("place", "main") == "main"]
    shown = [(one["label"], one["hotkey"], one.get("own", False)) for one in bar[:3]]
    assert shown == [("Staff", "q", True), ("Sling", "w", True), ("Strike", "s", False)]
    keys = [one["hotkey"] for one in fight.view()["offers"] if one.get("hotkey")]
    assert len(keys) == len(set(keys))


@pytest.mark.parametrize(("hits", "health"), [(1, 7), (2, 10)])
def test_a_repeating_effect_calls_for_a_pool_of_two_attributes(hits, health):
    fight = duel(orc={"might": 3})
    fight.do("add_effect", target="orc", label="Venom", amount="3", check="might+survival", difficulty=2)
    fight.do("spend", "ana", slots=6, rolls={"orc": [hits]})
    assert (fight.pool("orc"), fight.health("orc")) == ("5d6", health)
