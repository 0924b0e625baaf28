"""The GM's four overrides of any order: `skip`, `act_now`, `grant` and `reorder`.

Their offers, checks, journal lines and undo labels are here. A game says only what each does to its order.
"""

from abc import ABC, abstractmethod
from typing import Generic, Literal

from ..engine.action import Action, because
from ..engine.errors import Refusal
from ..engine.fields import Field
from ..engine.model import Game, Move
from ..engine.offers import TURN_GROUP, offer
from ..engine.scene import Scene
from ..engine.text import names, phrase, secret, t, who


class Overrides(ABC, Generic[Game]):
    """A game adds `actions` to its own, and yields each of the four offers while it makes sense."""

    skip_offer = offer("skip", t("Skip"), place="more")
    act_now_offer = offer("act_now", t("Act now"), Field.target(), place="card", group=TURN_GROUP)
    grant_offer = offer("grant", t("Grant an extra action"), Field.target(), place="card", group=TURN_GROUP)
    reorder_offer = offer(
        "reorder",
        t("Move in the order"),
        Field("card", "card", t("Who")),
        Field("before", "card", t("Before"), optional=True, help=t("Leave it empty for last.")),
        place="card",
        group=TURN_GROUP,
        gesture="drag_before",
    )

    act_now_line = phrase("The GM has {name} act now.")
    grant_line = phrase("The GM grants {name} an extra action.")
    grant_is_secret = False
    """Whether only the GM and the combatant's owners read of a grant, because it changes their numbers."""
    closed = staticmethod(because("That cannot be done now."))
    """Says why `act_now`, `grant` or `reorder` is not on offer."""
    skip_answers: Literal["turn", "latest"] = "latest"

    def end_turn(self, scene: Scene[Game], id: str) -> None:
        """Ends the turn of someone who is skipped. A game that notes who is up has to override it."""
        scene.end_turn(id)

    @abstractmethod
    def interrupt(self, scene: Scene[Game], id: str, move: Move) -> None:
        """Gives someone the turn at once. Whoever was up goes on afterwards."""

    @abstractmethod
    def add_action(self, scene: Scene[Game], id: str) -> None:
        """Gives someone one more turn or action, whichever the game counts."""

    @abstractmethod
    def move_before(self, scene: Scene[Game], key: str, before: str | None, move: Move) -> str:
        """Moves a card in front of another, or last, and returns the sentence for the journal."""

    def skipped(self, scene: Scene[Game], move: Move) -> list[str]:
        """Whose turns a `skip` ends: its `target`'s if the game's offer asks for one, or else all."""
        return [id for id in scene.state.acting if move.get("target", id) == id]

    def check_present(self, scene: Scene[Game], id: str) -> str:
        if id not in scene.present:
            raise Refusal(t("{name} is not on the track.", name=who(id)))
        return id

    def check_waiting(self, scene: Scene[Game], id: str) -> str:
        if self.check_present(scene, id) in scene.state.acting:
            raise Refusal(t("{name} is up already.", name=who(id)))
        return id

    @property
    def actions(self) -> dict[str, Action]:
        anytime = (self.act_now, self.grant, self.reorder)
        skip = Action(self.skip, "gm", self.skip_answers, because("Nobody is up."))
        return {"skip": skip} | {run.__name__: Action(run, "gm", "nothing", self.closed) for run in anytime}

    def skip(self, scene: Scene[Game], move: Move) -> None:
        ids = self.skipped(scene, move)
        for id in ids:
            scene.say(t("The GM skips {name}.", name=who(id)), "override")
            self.end_turn(scene, id)
        scene.label = t("skipping {names}", names=names(ids))

    def act_now(self, scene: Scene[Game], move: Move) -> None:
        id = self.check_waiting(scene, move["target"])
        scene.say(t(self.act_now_line, name=who(id)), "override")
        self.interrupt(scene, id, move)
        scene.label = t("making {name} act now", name=who(id))

    def grant(self, scene: Scene[Game], move: Move) -> None:
        id = self.check_present(scene, move["target"])
        line = t(self.grant_line, name=who(id))
        scene.say(secret(line, of=id) if self.grant_is_secret else line, "override")
        self.add_action(scene, id)
        scene.label = t("the grant to {name}", name=who(id))

    def reorder(self, scene: Scene[Game], move: Move) -> None:
        # A game whose cards are its combatants may ask for a `target` instead of a `card`.
        key, before = move.get("card") or move["target"], move.get("before")
        if key == before:
            raise Refusal(t("Nobody can go before themselves."))
        scene.say(self.move_before(scene, key, before, move), "override")
        scene.label = t("the change of order")
