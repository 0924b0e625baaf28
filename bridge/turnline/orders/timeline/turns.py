"""How a turn on a timeline begins and ends. A game extends these where more starts or stops with a turn."""

from typing import Generic

from ...engine.scene import Scene
from ...engine.text import phrase, plural, t, who
from . import order
from .state import T, Turn


class Turns(Generic[T]):
    skip_cost = 1
    """What a skipped turn costs in all."""

    def when(self, scene: Scene[T], at: int) -> str:
        """Says when a marker on `at` gets its turn, as in "slot 4"."""
        return scene.game.name_of(at)

    def begin(self, scene: Scene[T], id: str, *, interrupts: bool = False) -> Turn:
        """With `interrupts`, the turns in progress wait until this one has ended."""
        return order.begin(scene, id, interrupts=interrupts)

    def end(self, scene: Scene[T], turn: Turn) -> None:
        """Ends a turn in the ordinary way: the marker moves by what was spent."""
        game, id = scene.game, turn.actor
        at = order.landing(game, id)
        spent = plural(turn.spent, game.unit) if turn.spent else t("nothing")
        now = game.name_of(game.now)
        why = t("Spent {spent} in {when}", spent=turn.spent, when=now)
        message, last = phrase("{name} spends {spent}: next in {when}."), phrase("{name} spends {spent}.")
        if turn.back is not None:
            why = t("Back from an extra turn")
            message = phrase("{name} ends the extra turn: next in {when}.")
            last = phrase("{name} ends the extra turn.")
        elif turn.owed:
            why = t(
                "Spent {spent} in {when}, and {owed} on reactions", spent=turn.spent, when=now, owed=turn.owed
            )
            message = phrase("{name} spends {spent}, and {owed} on reactions: next in {when}.")
            last = phrase("{name} spends {spent}, and {owed} on reactions.")
        values = {"name": who(id), "spent": spent, "owed": turn.owed, "when": self.when(scene, at)}
        scene.say(t(last if scene[id].falling else message, **values))
        self.close(scene, turn, at, why)

    def close(self, scene: Scene[T], turn: Turn, at: int, why: str) -> None:
        """Ends a turn with its marker on `at`, and wakes the turns that it had interrupted."""
        order.close(scene, turn, at, why)
