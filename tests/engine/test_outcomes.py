"""One outcome for each finished action, as each viewer may know it."""

from msgspec import Struct

from turnline import Action, Answer, Dice, Lane, Ruleset, Track, offer, someone, who
from turnline.engine.model import GM
from turnline.recap.build import build_recap
from turnline.testing import Table, combatant


class Nothing(Struct):
    pass


class Duel(Ruleset[Nothing]):
    """A blow is rolled, the target is asked, and the damage follows. Only `sums_up` writes an outcome."""

    id = title = "duel"
    state = Nothing

    def __init__(self, sums_up):
        self.sums_up, self.actions = sums_up, {"hit": Action(self.hit)}

    def hit(self, scene, move):
        scene.say(f"{who(move.by)} swings.")
        rolled = scene.roll(move.by, Dice(1, 6), "the blow")
        scene.ask("blow", "ana", "Take it?", [Answer("yes", "Yes")], "yes", by=move.by, damage=rolled)

    def answer(self, scene, prompt, move):
        damage = scene.hurt("ana", prompt.data["damage"])
        if self.sums_up:
            by = prompt.data["by"]
            detail = [f"{damage} damage.", f"{who(by)} grins."]
            scene.outcome(f"{someone(by)} hits {who('ana')}", detail, -damage, [by, "ana"])

    def start(self, scene, move):
        return Nothing()

    def advance(self, scene, *_):
        return False

    join = leave = advance

    def offers(self, scene):
        return [offer("hit", "Hit", actor="orc")]

    def track(self, scene):
        return Track([Lane(1, "Now", [])])


def duel(*, sums_up, hidden=False):
    table = Table(Duel(sums_up), combatant("ana", "pc", "ann", health=4), combatant("orc", hidden=hidden))
    table.do("start")
    table.faces = [4]
    assert "outcome" not in table.do("hit", "orc")
    table.restart()
    table.answer("ana", "yes")
    return table


def test_an_outcome_gathers_the_dice_and_the_fall_across_a_prompt():
    table = duel(sums_up=True)
    view = table.view()
    outcome = view["outcome"]
    assert outcome["text"] == "Orc hits Ana. 4 damage. Orc grins. Ana is out."
    assert (outcome["title"], outcome["amount"], outcome["involved"]) == ("Orc hits Ana", -4, ["orc", "ana"])
    assert outcome["dice"] == ["Orc rolls the blow: 4 (d6: 4)."]
    assert [line["action"] == outcome["action"] for line in view["journal"]] == [False, *[True] * 5]
    assert "outcome" not in table.do("undo")


def test_an_outcome_tells_a_player_nothing_of_someone_hidden():
    outcome = duel(sums_up=True, hidden=True).view("ann")["outcome"]
    assert outcome["text"] == "Something hits Ana. 4 damage. Ana is out."
    assert (outcome["involved"], "dice" in outcome) == (["ana"], False)


def test_a_game_that_writes_no_outcome_gets_one_from_its_lines():
    outcome = duel(sums_up=False).view("ann")["outcome"]
    assert outcome["text"] == "Orc swings. Ana takes 4 damage (0 health left). Ana is out."
    assert (outcome["amount"], outcome["dice"]) == (-4, ["Orc rolls the blow: 4."])


def test_the_recap_folds_an_action_under_its_outcome():
    [chapter] = build_recap(duel(sums_up=True).encounter, GM).chapters
    assert [(line.text, len(folded)) for line, folded in chapter.entries()] == [
        ("The encounter begins.", 0),
        ("Orc hits Ana. 4 damage. Orc grins.", 3),
        ("Ana is out.", 0),
    ]


def test_a_table_that_wants_only_the_order_meets_no_outcome():
    games = {
        "ticks": ({"start": 1}, {}, [("spend", "a", {"slots": 3}), ("end_turn", "b", {})]),
        "echelon": (
            {"spd": 3},
            {},
            [("end_turn", "a", {}), ("end_turn", "b", {}), ("apply_totals", None, {})],
        ),
        "apex": ({"awareness": 2, "agility": 2}, {"instigator": "a"}, [("end_turn", "a", {})]),
        "fluid": ({}, {}, [("declare", "a", {}), ("resolve", None, {}), ("end_round", None, {})]),
    }
    for game, (stats, opening, commands) in games.items():
        table = Table(game, combatant("a", **stats), combatant("b", **stats))
        views = [table.do("start", **opening), *(table.do(name, by, **args) for name, by, args in commands)]
        assert not any("outcome" in view for view in (*views, table.do("drop", target="a"))), game


def test_damage_to_several_shows_a_player_only_those_in_sight():
    cast = (combatant("a", start=1, health=9), combatant("b", start=1, health=2, hidden=True))
    table = Table("ticks", *cast)
    table.do("start")
    table.do("adjust_health", targets=["b"], amount=-1)
    assert "outcome" not in table.view("")
    table.do("adjust_health", targets=["b", "a"], amount=-3)
    assert table.view("")["outcome"]["text"] == "A takes 3 damage."


def test_damage_to_several_is_one_outcome_that_leaves_out_the_hidden():
    cast = (
        combatant("a", "pc", start=1, health=9),
        combatant("b", start=2, health=3),
        combatant("c", start=3, health=5, hidden=True),
    )
    table = Table("ticks", *cast)
    table.do("start")
    outcome = table.do("adjust_health", targets=["a", "b", "c"], amount=-3)["outcome"]
    assert outcome["text"] == (
        "3 damage to A, B and C. A goes from 9 to 6 health. C goes from 5 to 2 health. B is out."
    )
    assert table.view("")["outcome"]["text"] == "3 damage to A and B. A goes from 9 to 6 health. B is out."
    table.do("adjust_health", targets=["a", "b"], amount=2)
    assert table.view("")["outcome"]["text"] == "2 healing for A and B. A goes from 6 to 8 health."


def test_a_typed_roll_is_asked_for_again_by_a_reroll():
    table = Table(Duel(sums_up=True), combatant("ana", "pc", "ann", health=9), combatant("orc"))
    table.do("start")
    table.do("hit", "orc", real_dice=True)
    table.answer("orc", "typed", value=6)
    assert [prompt["kind"] for prompt in table.do("reroll")["prompts"]] == ["roll"]
    table.answer("orc", "typed", value=2)
    assert table.answer("ana", "yes")["outcome"]["amount"] == -2
