import json


def test_an_effect_ends_as_the_named_turn_starts(table):
    table.do("add_effect", target="ana", label="Blessed", until="turn_start", of="wolf")
    assert table.combatant("ana")["effects"][0]["until"] == "until Wolf’s next turn starts"
    table.do("spend", "ana", slots=6)
    assert table.effects("ana") == ["Blessed"]
    table.do("spend", "bo", slots=6)
    assert table.effects("ana") == []
    assert "Blessed ends for Ana." in table.journal("bob")
    table.do("undo")
    assert table.effects("ana") == ["Blessed"]


def test_through_the_next_turn_means_the_next_whether_or_not_one_is_running(table):
    table.do("add_effect", target="ana", label="Haste", until="turn_end")
    table.do("add_effect", target="bo", label="Haste", until="turn_end")
    table.do("spend", "ana", slots=2)
    assert (table.effects("ana"), table.effects("bo")) == (["Haste"], ["Haste"])
    table.do("spend", "bo", slots=6)
    assert (table.active(), table.effects("ana"), table.effects("bo")) == (["ana"], ["Haste"], [])
    table.do("end_turn", "ana")
    assert table.effects("ana") == []


def test_an_effect_that_waits_for_someone_who_leaves_ends_when_their_turn_would_have_come(table):
    table.do("add_effect", target="ana", label="Marked", until="turn_end", of="wolf")
    table.do("remove", target="wolf")
    table.do("spend", "ana", slots=3)
    assert table.effects("ana") == ["Marked"]
    table.do("spend", "bo", slots=3)
    assert table.effects("ana") == []


def test_an_effect_ends_by_the_clock(table):
    table.do("add_effect", target="bo", label="Burning", until="clock", seconds=2)
    table.do("spend", "ana", slots=6)
    assert table.effects("bo") == ["Burning"]
    table.do("spend", "bo", slots=6)
    assert table.effects("bo") == []
    assert table.refusal("add_effect", target="bo", label="Late", until="clock", seconds=2).code == "invalid"


def test_an_event_stands_on_the_track_until_it_happens(table):
    table.do("schedule", label="The roof falls", seconds=4)
    assert table.queue(table.view("ann")) == [("ana", 0), ("bo", 1), ("wolf", 2), (None, 4)]
    for actor in ("ana", "bo", "wolf"):
        table.do("spend", actor, slots=6)
    assert table.queue() == [("ana", 6), ("bo", 7), ("wolf", 8)]
    assert [line["text"] for line in table.view("ann")["journal"] if line["kind"] == "event"] == [
        "The roof falls"
    ]


def test_a_secret_event_is_the_gms_until_it_happens(table):
    table.do("schedule", label="The roof falls", seconds=1, secret=True)
    table.do("undo")
    table.do("redo")
    assert "roof" not in json.dumps([table.view("ann"), table.forecast("spend", "ana", slots=6, by="ann")])
    table.do("spend", "ana", slots=6)
    assert "The roof falls" in table.journal("ann")


def test_the_gm_changes_and_ends_effects(table):
    table.do("add_effect", target="bo", label="Dazed")
    effect = table.combatant("bo")["effects"][0]["id"]
    table.do("edit_effect", effect=effect, label="Stunned", until="clock", seconds=55)
    assert table.combatant("bo")["effects"] == [
        {"id": effect, "label": "Stunned", "until": "until 0:55", "condition": "stunned", "icon": "💫"}
    ]
    table.do("remove_effect", effect=effect)
    assert table.effects("bo") == []


def test_a_corrected_clock_runs_on_from_there(table):
    table.do("set_clock", seconds=60)
    assert table.do("spend", "ana", slots=6)["seconds"] == 61
