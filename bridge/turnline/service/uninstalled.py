"""A stand-in for a game that is no longer installed, so that its encounters can still be read."""

from collections.abc import Iterable
from typing import Any

from ..engine.errors import Refusal
from ..engine.model import Move
from ..engine.offers import Offer
from ..engine.ruleset import Ruleset
from ..engine.scene import Scene
from ..engine.text import t
from ..engine.track import Track


class Uninstalled(Ruleset[dict[str, Any]]):
    state = dict[str, Any]

    def __init__(self, id: str, version: int) -> None:
        self.id, self.title, self.version, self.actions = id, id, version, {}
        self.notice = t(
            "The game “{id}” is not installed, or failed to load. This encounter can be read, and can go on"
            " once the game is back.",
            id=id,
        )

    def refusal(self) -> Refusal:
        return Refusal(self.notice, code="unavailable")

    def start(self, scene: Scene[Any], move: Move) -> dict[str, Any]:
        raise self.refusal()

    def advance(self, scene: Scene[Any]) -> bool:
        raise self.refusal()

    def join(self, scene: Scene[Any], id: str) -> None:
        raise self.refusal()

    def leave(self, scene: Scene[Any], id: str) -> None:
        raise self.refusal()

    def offers(self, scene: Scene[Any]) -> Iterable[Offer]:
        return ()

    def track(self, scene: Scene[Any]) -> Track:
        return Track([], notices=[self.notice])
