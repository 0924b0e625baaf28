"""What the order asks of a game. The manifest gives each answer, and a plug-in may override any of them."""

from typing import cast

from ...engine import limits
from ...engine.dice import Dice
from .manifest import Gives, Manifest
from .state import GameScene

MOST_TURNS = 20
"""Nobody has more in a round, whatever their stats say."""


class Hooks:
    spec: Manifest

    def bonus(self, scene: GameScene, id: str) -> int:
        """What someone's stats add to their score. It changes nothing, and reads stats with `peek`."""
        return sum(stat.adds * int(scene.peek(id, stat.field.name) or 0) for stat in self.spec.adding)

    def dice_of(self, scene: GameScene, id: str) -> Dice:
        """What someone rolls for their score, without their bonus."""
        dice = Dice.parse(scene.game.order.dice)
        count = self.amount(scene, id, "dice")
        return Dice(min(count, limits.DICE), dice.sides, dice.plus) if count > 0 else dice

    def turns_of(self, scene: GameScene, id: str) -> int:
        """How many turns someone has in a round, where a stat decides that. It changes nothing."""
        counts = [scene.peek(id, stat.field.name) for stat in self.spec.giving("turns")]
        return max((int(count) for count in counts if count is not None), default=1)

    def round_begins(self, scene: GameScene) -> None:
        """Called as each round after the first begins, before anything is rolled or dealt for it."""

    def amount(self, scene: GameScene, id: str, what: Gives) -> int:
        """The most that any stat of theirs which `gives` this comes to."""
        found = (stat.amount * int(scene.peek(id, stat.field.name) or 0) for stat in self.spec.giving(what))
        return max(found, default=0)


def hooks(scene: GameScene) -> Hooks:
    return cast(Hooks, scene.rules)
