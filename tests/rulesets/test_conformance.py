"""Every game passes the conformance check, and each of its checks catches the fault that it is for."""

from typing import ClassVar

import pytest
from msgspec import Struct

from driver import games
from turnline import Action, Card, Lane, Refusal, Ruleset, Track, languages, offer, t, who
from turnline.catalog import Catalog
from turnline.engine import limits
from turnline.testing import ConformanceError, check_conformance, pseudo
from words.update import read


@pytest.fixture(scope="module")
def translated():
    return {one.id[0] if one.pluralizable else one.id for one in read(languages.FOLDER / "de.po")}


@pytest.mark.parametrize("game", games())
def test_every_game_conforms(game, translated):
    pseudo.BLANK.asked.clear()
    pseudo.PSEUDO.__init__("pseudo", pseudo.BLANK)
    accepted = check_conformance(game, seeds=range(2), steps=110)
    assert set() < pseudo.BLANK.asked <= translated
    assert len(set(accepted) & set(Catalog()[game].actions)) >= 4


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("echelon", {"damage_first": True, "early_turn_zero": True, "open_numbers": True, "automatic": True}),
        ("apex", {"count_from_top": True, "default_slots": 1, "initialization": False, "show_wounds": True}),
        ("fluid", {"lock_on_declaration": True, "action_limit": 2, "round_seconds": 3, "secret_rolls": True}),
    ],
)
def test_a_game_conforms_with_its_options_changed(game, options):
    assert check_conformance(game, options=options, seeds=[10, 11], steps=100).total() > 100


class Queue(Struct):
    ids: list[str]
    turns: int = 0


def end_turn(scene, move):
    scene.rules.pass_on(scene)


class Circle(Ruleset[Queue]):
    """A sound game, for the others to spoil: everyone in turn."""

    id = title = "circle"
    state = Queue
    actions: ClassVar = {"end_turn": Action(end_turn)}
    ended = 0

    def start(self, scene, move):
        return Queue(scene.present)

    def advance(self, scene):
        return False

    def join(self, scene, id):
        scene.game.ids.append(id)

    def leave(self, scene, id):
        scene.game.ids.remove(id)

    def pass_on(self, scene):
        scene.game.ids.append(scene.game.ids.pop(0))
        scene.game.turns += 1

    def offers(self, scene):
        return [offer("end_turn", "End turn", actor=id, primary=True) for id in scene.game.ids[:1]]

    def card(self, scene, id):
        return Card(id, id, who(id), "waiting")

    def track(self, scene):
        cards = [self.card(scene, id) for id in scene.game.ids]
        return Track([Lane(0, f"{scene.game.turns} turns, {self.ended}", cards)])


class Crashes(Circle):
    def leave(self, scene, id):
        raise KeyError(id)


class Stalls(Circle):
    def offers(self, scene):
        return super().offers(scene) if scene.game.turns < 3 else []


class Spins(Circle):
    def advance(self, scene):
        return scene.game.turns > 1


class SavesTheWrongType(Circle):
    def pass_on(self, scene):
        scene.game.turns += 0.5


class SavesWhatComesBackChanged(Circle):
    def start(self, scene, move):
        return Queue(tuple(scene.present))


class CountsOutsideTheState(Circle):
    def pass_on(self, scene):
        super().pass_on(scene)
        self.ended += bool(scene.cup.chance.face)


class CountsForecasts(Circle):
    def outlook(self, scene, actor):
        self.ended += 1


class CountsRefusals(Circle):
    def pass_on(self, scene):
        self.ended += 1
        raise Refusal("No.")


class ChangesAsItDraws(Circle):
    def track(self, scene):
        scene.game.turns += 1
        return super().track(scene)


class SharesKeys(Circle):
    def card(self, scene, id):
        return Card("key", id, who(id), "waiting")


class KeepsTheFallen(Circle):
    def leave(self, scene, id):
        pass

    def forget(self, scene, id):
        scene.game.ids = [other for other in scene.game.ids if other != id]


class MarksAKey(Circle):
    def card(self, scene, id):
        return Card(who(id), id, who(id), "waiting")


class TellsIds(Circle):
    def pass_on(self, scene):
        scene.say(f"{scene.game.ids[0]} is done.")
        super().pass_on(scene)


class TellsTheNameBehindAnAlias(Circle):
    def card(self, scene, id):
        return Card(id, id, scene.cast[id].name, "waiting")


class TellsInARefusal(Circle):
    def pass_on(self, scene):
        if scene.sender.role == "player":
            raise Refusal(f"Wait for {' and '.join(scene.game.ids)}.")
        super().pass_on(scene)


class Brackets(Circle):
    """It tells the engine of its turns, as a game has to."""

    def advance(self, scene):
        if not scene.game.ids or scene.game.ids[0] in scene.state.acting:
            return False
        scene.begin_turn(scene.game.ids[0])
        return True

    def pass_on(self, scene):
        scene.end_turn(scene.game.ids[0])
        super().pass_on(scene)

    def card(self, scene, id):
        return Card(id, id, who(id), "active" if id == scene.game.ids[0] else "waiting")


class NeverBegins(Brackets):
    def advance(self, scene):
        return False


class BeginsTwice(Brackets):
    def pass_on(self, scene):
        scene.begin_turn(scene.game.ids[0])


class ForgetsAHeldTurn(Brackets):
    def pass_on(self, scene):
        scene.suspend_turn(scene.game.ids[0])
        Circle.pass_on(self, scene)


class LeavesWordsUnmarked(Circle):
    translations = "languages"


class TranslatesAName(Circle):
    def card(self, scene, id):
        return Card(id, id, t(f"{id} waits") if scene[id].side == "pc" else who(id), "waiting")


class TakesAnEnginesName(Circle):
    actions: ClassVar = Circle.actions | {"undo": Action(end_turn), "answer": Action(end_turn)}


def test_a_game_that_brackets_its_turns_conforms():
    assert check_conformance(Brackets(), seeds=[0], steps=60)["end_turn"] > 5


def test_the_unspoilt_game_conforms():
    assert check_conformance(Circle(), seeds=[0])["end_turn"] > 20


@pytest.mark.parametrize(
    ("rules", "fault"),
    [
        (Crashes, "Crash: KeyError"),
        (LeavesWordsUnmarked, "Words: .* has “. turns, .” as a label"),
        (TranslatesAName, "Words: what a user typed"),
        (Stalls, "Dead end: no offer"),
        (Spins, "Dead end: `advance`"),
        (SavesTheWrongType, "Saving: the state cannot be read back"),
        (SavesWhatComesBackChanged, "Saving: the state is different"),
        (CountsOutsideTheState, "Undo: undo"),
        (CountsForecasts, "Forecast"),
        (CountsRefusals, "Refusal"),
        (ChangesAsItDraws, "Drawing"),
        (SharesKeys, "Track: two cards"),
        (KeepsTheFallen, "Track: someone who is out"),
        (NeverBegins, "Turns: a card is active"),
        (BeginsTwice, "Turns: a turn began"),
        (ForgetsAHeldTurn, "Turns: a turn has left"),
        (TakesAnEnginesName, "Names: no game can replace the engine's answer, undo"),
        (MarksAKey, "Text"),
        (TellsIds, "Leak: a view"),
        (TellsTheNameBehindAnAlias, "Leak: a view"),
        (TellsInARefusal, "Leak: a refusal"),
    ],
)
def test_a_faulty_game_is_caught(rules, fault, monkeypatch):
    monkeypatch.setattr(limits, "AUTOMATIC_STEPS", 50)
    with pytest.raises(ConformanceError, match=f"^{fault}(?s:.*)Seed"):
        check_conformance(rules())
