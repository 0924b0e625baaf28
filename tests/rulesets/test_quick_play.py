"""Presets, damage on an action, and late or mid-fight changes in Echelon, Apex, fluid and the tick games."""

import pytest

from turnline import Refusal
from turnline.catalog import Catalog, from_manifest
from turnline.engine.actions.flow import read_options
from turnline.testing import Table, combatant

TICKS = (
    'id = "own"\ntitle = "Own"\n[opening]\nplace = "value"\ndice = "d6"\n[[presets]]\nid = "a"\ntitle = "A"\n'
)


def offered(view, action):
    return [one for one in view["offers"] if one["action"] == action]


def echelon(opening="start", **options):
    cast = (combatant("kai", "pc", "ann", spd=5, health=6), combatant("orc", spd=2, health=6))
    table = Table("echelon", *cast, options=options)
    table.do(opening)
    return table


def apex(**stats):
    rook = combatant("rook", "pc", "ann", awareness=3, agility=3, health=9, **stats)
    table = Table(
        "apex", rook, combatant("orc", awareness=2, agility=2, health=9), options={"initialization": False}
    )
    table.do("start", instigator="rook")
    return table


def test_every_preset_holds_options_that_its_game_takes():
    presets = [(rules, preset) for rules in Catalog().values() for preset in rules.presets]
    assert {rules.id for rules, _ in presets} >= {"echelon", "apex", "fluid"}
    for rules, preset in presets:
        assert read_options(rules, preset.options) == preset.options


@pytest.mark.parametrize("game", Catalog())
def test_a_games_defaults_are_one_of_its_presets_if_it_has_any(game):
    rules = Catalog()[game]
    defaults = {name: field.default for name, field in rules.option_fields.items()}
    assert not rules.presets or defaults in [defaults | preset.options for preset in rules.presets]


def test_a_manifests_presets_are_checked():
    assert from_manifest(TICKS + "options = { timer = 30 }").presets[0].options == {"timer": 30}
    with pytest.raises(Refusal) as refused:
        from_manifest(TICKS + "options = { timer = -1 }")
    assert list(refused.value.field) == ["presets", 0, "options", "timer"]


def test_quick_echelon_ends_spent_turns_and_totals_by_itself():
    table = echelon(automatic=True)
    for _ in range(2):
        view = table.do("damage", "kai", by="ann", target="orc", amount=3)
    assert (view["outcome"]["text"], table.active()) == ("Pending for Orc: 3 damage from Kai.", ["orc"])
    table.do("end_turn", "orc")
    view = table.view("ann")
    assert (view["outcome"]["text"], view["seconds"]) == (
        "Combat Sequence 1 ends. Orc: 6 damage. Orc is out.",
        6,
    )


def test_an_echelon_sequence_cut_short_by_the_end_takes_its_seconds_once():
    table = echelon()
    table.do("act", "kai")
    assert table.do("end")["seconds"] == 6
    table.do("reopen")
    assert table.do("apply_totals", force=True)["seconds"] == 6


def test_narrative_damage_names_the_attacker():
    view = echelon("start_narrative").do("damage", "kai", by="ann", target="orc", amount=2)
    assert view["outcome"]["text"] == "Orc: 2 damage from Kai."


def test_the_form_for_a_pending_entry_has_its_values():
    [form] = offered(echelon().do("damage", "kai", target="orc", amount=2), "edit_pending")
    assert form["fields"][0]["choices"][0]["values"] == {"target": "orc", "amount": 2}


def test_echelon_offers_damage_where_nobody_has_health_and_skips_one_of_several():
    table = Table("echelon", combatant("a", "pc", spd=1), combatant("b", "pc", spd=1))
    assert offered(table.forecast("start"), "damage")[0].get("place", "main") == "main"
    table.do("start_narrative")
    assert table.active(table.do("skip", target="b")) == ["a"]


def test_an_apex_action_carries_its_damage():
    table = apex()
    view = table.do("act", "rook", by="ann", slots=2, text="Lunge.", target="orc", damage=9)
    assert view["outcome"]["text"] == "Rook acts for 2 slots: Lunge. Orc takes 9 damage. Orc is out."
    assert list(table.refusal("act", "rook", damage=1).field) == ["target"]


def test_a_trigger_is_stale_after_a_newer_action_but_not_after_a_rivals_answer():
    table = apex()
    table.do("add", combatant=combatant("imp", awareness=1, agility=1))
    rev = table.do("act", "rook")["rev"]
    table.do("react", "imp", rev=rev)
    rev = table.do("react", "orc", rev=rev)["rev"]
    table.do("act", "rook")
    assert table.refusal("react", "orc", rev=rev).code == "stale"


def test_bonds_and_recycle_follow_their_stats_and_the_recycle_runs_itself():
    table = apex(bonds="Hawk, Hound", recycle="Rest")
    table.do("add_bond", target="rook", bond="Drone")
    table.do("bond_act", "rook", bond="Hawk")
    table.do("set_stats", stats={"rook": {"bonds": "Hawk, Cat", "recycle": "Bleed", "recycle_health": -2}})
    assert table.cards()[0]["notes"][1:] == ["Hawk: spent", "Drone: ready", "Cat: ready"]
    assert table.effects("rook") == ["re:Cycle: Bleed"]
    assert table.counters("health", table.do("end_turn", "rook"))["rook"] == 7


def test_a_fluid_action_deals_its_damage_to_whom_it_was_aimed_at():
    table = Table("fluid", combatant("ana", "pc", "ann"), combatant("orc", health=5))
    table.do("start")
    table.do("declare", "ana", text="Stab", target="orc")
    table.do("resolve", damage=2)
    told = "Ana’s “Stab” resolves. It is aimed at Orc. Orc takes 2 damage."
    assert table.view("ann")["outcome"]["text"] == told


def test_a_defence_by_whoever_has_just_come_up_puts_their_turn_back():
    places = {"ork": 4, "ana": 5, "wolf": 6}
    cast = (
        combatant(id, "pc" if id == "ana" else "npc", initiative=at + 1, intuition=1)
        for id, at in places.items()
    )
    table = Table("splittermond", *cast)
    table.do("start", rolls={id: [1] for id in places})
    view = table.do("act", "ork", kind="attack", slots=8)
    assert [one["actor"] for one in offered(view, "react") if "place" not in one] == ["ana"]
    assert table.queue(table.do("react", "ana", kind="defence")) == [("wolf", 6), ("ana", 8), ("ork", 12)]
