"""Games that count ticks: the shipped manifests, each key of a manifest, and a GM's own folder."""

import pytest

from turnline import Refusal, english
from turnline.bundled import ROOT, samples
from turnline.catalog import Catalog
from turnline.orders.ticks import Ticks
from turnline.testing import Table, check_conformance, combatant

HEAD = 'id = "ours"\ntitle = "Ours"\n[stats.start]\nlabel = "Start"\n'
BY_VALUE = HEAD + '[opening]\nplace = "value"\nstats = ["start"]\n'


def started(rules, catalog=None, **starts):
    table = Table(rules, *(combatant(id, start=start) for id, start in starts.items()), catalog=catalog)
    table.do("start")
    return table


def test_a_newcomer_queues_behind_those_on_a_tick():
    """From the tests of github.com/k3ltis/splittermond-tickleiste."""
    table = started("ticks", a=3, b=4, c=9)
    assert table.queue(table.do("spend", "a", slots=6)) == [("b", 4), ("c", 9), ("a", 9)]
    table.do("undo")
    assert table.queue(table.do("react", "b", slots=6)) == [("a", 3), ("c", 9), ("b", 10)]


def test_reactions_push_the_next_turn_back():
    """From forum.splittermond.de/index.php?topic=166.60, with an enemy who acts on tick 12."""
    table = started("ticks", a=8, b=3, enemy=12)
    table.do("spend", "b", slots=10)
    assert table.queue(table.do("spend", "a", slots=7)) == [("enemy", 12), ("b", 13), ("a", 15)]
    table.do("react", "a", slots=4)
    table.do("react", "b", slots=4)
    assert table.queue(table.do("spend", "enemy", slots=20)) == [("b", 17), ("a", 19), ("enemy", 32)]
    assert table.queue(table.do("spend", "b", slots=1))[0] == ("b", 18)


def test_a_countdown_at_ten_an_action():
    """From forums.dumpshock.com/lofiversion/index.php/t14059.html, with the B7 that the post leaves out."""
    rules = Ticks(BY_VALUE + '[timeline]\ncounts = "down"\n[sequence]\nlast = 1\n')
    table, turns = started(rules, a=32, b=27, c=13, d=9), []
    while table.view()["round"] == 1:
        id, at = table.queue()[0]
        turns.append(f"{id.upper()}{at}")
        table.do("spend", id, slots=10)
    assert " ".join(turns) == "A32 B27 A22 B17 C13 A12 D9 B7 C3 A2"


def test_splittermond_starts_at_initiative_less_a_d6_and_ties_go_by_intuition():
    a, b = combatant("a", initiative=4, intuition=2), combatant("b", "pc", "bea", initiative=3, intuition=4)
    table = Table("splittermond", a, b)
    assert table.queue(table.do("start", rolls={"a": [6], "b": [5]})) == [("b", -2), ("a", -2)]
    table.do("act", "b", kind="sprint")
    table.do("react", "b", kind="defence", by="bea")
    view = table.do("act", "a", kind="attack", slots=12)
    assert (table.queue(), view["seconds"]) == ([("a", 10), ("b", 11)], 7)
    table.do("add", combatant=combatant("c", initiative=8, intuition=1), rolls={"c": [3]})
    assert table.queue()[-1] == ("c", 15)


def test_exalted_places_by_difference_up_to_six_and_a_move_is_free():
    table = Table("exalted-2e", *(combatant(id, wits=4, awareness=4) for id in "abc"))
    table.do("start", rolls={"a": [8], "b": [6], "c": [0]})
    assert table.queue(table.do("act", "a", kind="move")) == [("a", 0), ("b", 2), ("c", 6)]
    assert table.queue(table.do("act", "a", kind="dash")) == [("b", 2), ("a", 3), ("c", 6)]
    table.do("add", combatant=combatant("d", wits=4, awareness=4), rolls={"d": [6]})
    assert ("d", 4) in table.queue()
    table.refusal("react", "c", slots=1)


def test_exalted_counts_a_ten_twice():
    table = Table("exalted-2e", combatant("a", wits=2, awareness=1))
    table.faces = [6, 7, 10]
    table.do("start")
    assert "A rolls for a place: 3 hits (3d10: 6 7 10)." in table.journal()


def test_feng_shui_counts_down_and_rolls_each_sequence_afresh():
    table = Table("feng-shui", combatant("a", speed=3), combatant("b", speed=1))
    assert table.queue(table.do("start", rolls={"a": [1], "b": [2]})) == [("a", 4), ("b", 3)]
    table.do("add_effect", target="a", label="Stunned", until="rounds", rounds=1)
    table.do("act", "a", kind="action")
    assert (
        table.forecast("act", "b", kind="action")["outlook"]["text"] == "B acts again in the next sequence."
    )
    assert table.queue(table.do("act", "b", kind="action")) == [("a", 1), ("b", None)]
    view = table.do("act", "a", kind="simple", rolls={"a": [1], "b": [6]})
    assert (table.queue(), view["round"], view["seconds"]) == ([("b", 7), ("a", 4)], 2, 3)
    assert table.effects("a") == []


def test_placing_by_rank_counts_distinct_results():
    table = started(Ticks(BY_VALUE.replace('"value"', '"rank"')), a=1, b=9, c=9, d=5)
    assert table.queue() == [("b", 0), ("c", 0), ("d", 1), ("a", 2)]


def test_with_a_cap_a_turn_holds_several_actions():
    table = started(
        Ticks(BY_VALUE + '[timeline]\ncap = 4\n[actions.jab]\nlabel = "Jab"\ncost = 2\n'), a=0, b=1
    )
    assert table.active(table.do("act", "a", kind="jab")) == ["a"]
    assert table.refusal("spend", "a", slots=3).message == "slots: This turn has 2 left."
    assert table.queue(table.do("act", "a", kind="jab")) == [("b", 1), ("a", 4)]


def test_an_effect_and_an_event_are_counted_in_ticks():
    table = started("ticks", a=0)
    table.do("add_effect", target="a", label="Slow", until="rounds", rounds=5)
    assert table.queue(table.do("schedule", label="Flood", rounds=7)) == [("a", 0), (None, 7)]
    assert table.effects("a", table.do("spend", "a", slots=4)) == ["Slow"]
    assert table.effects("a", table.do("spend", "a", slots=1)) == []


def test_a_sequence_that_opens_already_run_out_still_gives_a_turn():
    table = started(Ticks(BY_VALUE + '[timeline]\ncounts = "down"\n[sequence]\nlast = 1\n'), a=0)
    assert table.active() == ["a"]


def test_the_sample_is_ready_to_start():
    sample = next(one for one in samples() if one["ruleset"] == "ticks")
    table = Table("ticks", *sample["combatants"])
    assert table.active(table.do("start")) == ["ilka"]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("id = ", "It is not TOML"),
        (HEAD, "opening: Missing"),
        (BY_VALUE.replace('"value"', '"best"'), "opening.place: Must be one of: value, rank, difference."),
        (BY_VALUE.replace('["start"]', '["speed"]'), "opening.stats: There is no [stats.speed]."),
        (BY_VALUE + 'dice = "six"', "opening.dice: Write dice such as"),
        (BY_VALUE + "subtract = true", "opening.subtract: There are no dice"),
        (BY_VALUE + "[timeline]\ncap = 0", "timeline.cap: Must be from 1 to 1000."),
        (BY_VALUE + "[timeline]\ncaps = 6", "timeline.caps: Unknown field."),
        (BY_VALUE + '[actions.run]\nlabel = "Run"\ncost = 2.5', "actions.run.cost: Must be a whole number."),
        (BY_VALUE + '[actions.run]\nlabel = "\\u0001"', "actions.run.label: Contains a control character."),
        (BY_VALUE + "[timeline]\nreactions = 2", "timeline.reactions: Must be true or false."),
    ],
)
def test_a_wrong_manifest_gets_its_file_key_and_cause(tmp_path, text, problem):
    (tmp_path / "ours.toml").write_text(text, "utf-8")
    catalog = Catalog(tmp_path)
    assert [line for line in catalog.problems if english(line).startswith(f"ours.toml: {problem}")]
    assert "ours" not in catalog
    assert english(catalog["ticks"].title) == "Ticks"


def test_a_manifests_flag_may_be_written_as_a_number():
    assert Ticks(BY_VALUE + "[timeline]\nreactions = 0").timeline.reactions is False
    assert Ticks(BY_VALUE + "[timeline]\nreactions = 1").timeline.reactions is True


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_manifest_dropped_in_the_folder_appears_without_a_restart(tmp_path, encoding):
    catalog = Catalog(tmp_path)
    (tmp_path / "ours.toml").write_text(BY_VALUE.replace("Ours", "Würfel"), encoding)
    assert english(catalog.find("ours").title) == "Würfel"
    (tmp_path / "ours.toml").unlink()
    with pytest.raises(Refusal, match="no game"):
        catalog.find("ours")


def test_an_encounter_keeps_the_manifest_that_it_started_with(tmp_path):
    path = tmp_path / "ours.toml"
    path.write_text(BY_VALUE)
    table = started("ours", Catalog(tmp_path), a=0)
    path.write_text(BY_VALUE + "[timeline]\ncap = 2")
    table.catalog = Catalog(tmp_path)
    table.restart()
    assert table.queue(table.do("spend", "a", slots=9)) == [("a", 9)]
    started("ours", table.catalog, a=0).refusal("spend", "a", slots=9)
    path.unlink()
    table.catalog = Catalog(tmp_path)
    table.restart()
    assert table.queue(table.do("undo")) == [("a", 0)]


def documented():
    page = (ROOT / "docs/rules/ticks.md").read_text("utf-8")
    return page.split("```toml")[1].split("```")[0]


def test_the_manifest_in_the_docs_plays():
    table = Table(Ticks(documented()), combatant("a", nerve=1), combatant("b", nerve=3))
    assert table.queue(table.do("start", rolls={"a": [9], "b": [7]})) == [("b", 0), ("a", 0)]
    table.do("act", "b", kind="lunge")
    table.do("react", "a", kind="parry")
    assert table.queue(table.do("end_turn", "b")) == [("a", 1), ("b", 3)]


def test_random_play_finds_no_fault_with_a_cap_and_sequences():
    check_conformance(Ticks(documented() + "[sequence]\nlast = 5\n"), seeds=range(2), steps=100)


def test_players_cannot_work_out_an_npcs_stat_from_its_opening_die():
    table = Table("feng-shui", combatant("ana", "pc", "ann", speed=7), combatant("thug", speed=5))
    table.do("start", rolls={"ana": [3], "thug": [2]})
    assert [line.split()[0] for line in table.journal() if " rolls " in line] == ["Ana", "Thug"]
    assert [line.split()[0] for line in table.journal("ann") if " rolls " in line] == ["Ana"]


def test_the_journal_names_no_shot_that_will_never_come():
    table = Table("feng-shui", combatant("ana", speed=1), combatant("thug", speed=1))
    table.do("start", rolls={"ana": [1], "thug": [1]})
    table.do("spend", "ana", slots=3)
    assert table.journal()[-1] == "Ana spends 3 shots: next in sequence 2."
