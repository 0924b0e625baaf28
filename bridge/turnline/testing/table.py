"""A table for tests: the real service on a store in memory, played and read as a client would."""

import random
from collections.abc import Iterable
from functools import cache
from typing import Any

import msgspec

from ..catalog import Catalog
from ..engine.dice import Chance
from ..engine.errors import Refusal
from ..engine.model import Command
from ..engine.ruleset import Ruleset
from ..engine.validation import load
from ..schemas import DOCUMENT, read_command
from ..service import Caller, Encounter, Service
from ..service.token_reports import TokenReports
from ..store import Store

Json = dict[str, Any]
_FLAGS = ("id", "rev", "rolls", "real_dice", "repeat", "force", "namesakes")
_FACTS = ("name", "hidden", "alias", "portrait", "notes", "wave", "position")


def combatant(id: str, side: str = "npc", owner: str | None = None, **more: Any) -> Json:
    """A combatant for a document. Keywords that are not its own fields, such as `hidden`, are stats."""
    facts = {name: more.pop(name) for name in _FACTS if name in more}
    return {
        "id": id,
        "name": id.title(),
        "side": side,
        "owners": [owner] if owner else [],
        "stats": more,
    } | facts


@cache
def _installed() -> Catalog:
    return Catalog()


class Table:
    """Views are plain JSON values. `by` is the player who acts or looks; None is the GM, "" the screen."""

    def __init__(
        self,
        rules: str | Ruleset[Any],
        *combatants: Json,
        options: Json | None = None,
        seed: int = 0,
        catalog: Catalog | None = None,
    ) -> None:
        self.catalog = catalog or (_installed() if isinstance(rules, str) else Catalog(also=[rules]))
        self.faces: list[int] = []
        """What the next digital dice will show. After these they are random, by `seed`."""
        dice, keys = random.Random(seed), random.Random(0)
        self._chance = Chance(
            lambda sides: self.faces.pop(0) if self.faces else dice.randint(1, sides),
            lambda: f"{keys.getrandbits(40):010x}",
        )
        self._store, self._reports = Store(None), TokenReports()
        self.restart()
        ruleset = rules if isinstance(rules, str) else rules.id
        document = {"ruleset": ruleset, "options": options or {}, "combatants": list(combatants)}
        self.id = self.service.create(self._caller(None), load(DOCUMENT, document))

    def restart(self) -> None:
        """Forgets all that is not in the store, as a restart of the bridge does."""
        self.service = Service(self._store, self.catalog, "key", self._chance)

    @property
    def encounter(self) -> Encounter:
        return self.service.encounter(self._caller(None), self.id)

    def _caller(self, by: str | None) -> Caller:
        return self.service.access.caller("key").acting_as(by)

    def command(self, action: str, actor: str | None = None, **args: Any) -> Command:
        """A command as the bridge would read it, from the arguments of `do`."""
        flags = {name: args.pop(name) for name in _FLAGS if name in args}
        sent = {"action": action, "actor": actor, "args": args.pop("args", {}) | args} | flags
        return read_command(_plain(sent))[0]

    def do(self, action: str, actor: str | None = None, *, by: str | None = None, **args: Any) -> Json:
        """Sends a command and gives the sender's new view.

        Keywords are its arguments, but for a command's own fields such as `rolls` and `rev`. An argument
        whose name is taken goes in `args={...}`.
        """
        self.encounter.command(self.command(action, actor, **args), self._caller(by).viewer)
        return self.view(by)

    def refusal(
        self, action: str, actor: str | None = None, *, by: str | None = None, **args: Any
    ) -> Refusal:
        """Sends a command that has to be refused, and to change nothing."""
        before = self.view()
        try:
            self.do(action, actor, by=by, **args)
        except Refusal as refusal:
            assert self.view() == before, f"refusing {action} changed the view"
            return refusal
        raise AssertionError(f"{action} was accepted")

    def forecast(self, action: str, actor: str | None = None, *, by: str | None = None, **args: Any) -> Json:
        return _plain(self.encounter.forecast(self.command(action, actor, **args), self._caller(by).viewer))

    def sync(self, tokens: Iterable[Json]) -> Json:
        """Sends a tabletop's whole list of tokens."""
        self.report(tokens)
        return self.view()

    def report(self, tokens: Iterable[Json]) -> None:
        """Does the same as `sync`, without building a view."""
        self.encounter.sync(self._reports.read({"encounter": self.id, "tokens": list(tokens)})["tokens"])

    def view(self, by: str | None = None) -> Json:
        view: Json = msgspec.json.decode(self.encounter.encoded_view(self._caller(by).viewer).whole())
        return view

    def cards(self, view: Json | None = None) -> list[Json]:
        """Every card in order, each with its lane's `at`."""
        return [
            card | {"at": lane["at"]} for lane in (view or self.view())["lanes"] for card in lane["cards"]
        ]

    def queue(self, view: Json | None = None) -> list[tuple[str | None, int | None]]:
        """(combatant, lane) of every card that is not done."""
        return [(card["combatant"], card["at"]) for card in self.cards(view) if card["state"] != "done"]

    def active(self, view: Json | None = None) -> list[str | None]:
        return [card["combatant"] for card in self.cards(view) if card["state"] == "active"]

    def combatant(self, id: str, view: Json | None = None) -> Json:
        found: Json = next(one for one in (view or self.view())["combatants"] if one["id"] == id)
        return found

    def counters(self, name: str, view: Json | None = None) -> dict[str, int | None]:
        return {one["id"]: one["counters"].get(name) for one in (view or self.view())["combatants"]}

    def effects(self, id: str, view: Json | None = None) -> list[str]:
        return [effect["label"] for effect in self.combatant(id, view).get("effects", [])]

    def choices(self, actor: str | None) -> list[str]:
        """The ways in which someone can answer their open prompt."""
        return [one["args"]["choice"] for one in self._answers(actor)]

    def answer(self, actor: str | None, choice: str, **more: Any) -> Json:
        """Answers someone's open prompt."""
        answers = self._answers(actor)
        assert answers, f"{actor} has no prompt"
        return self.do("answer", actor, prompt=answers[0]["args"]["prompt"], choice=choice, **more)

    def _answers(self, actor: str | None) -> list[Json]:
        return [one for one in self.view()["offers"] if (one["action"], one["actor"]) == ("answer", actor)]

    def journal(self, by: str | None = None) -> list[str]:
        """The text of every line that has not been undone."""
        viewer, before, lines = self._caller(by).viewer, None, list[str]()
        while True:
            page, before = self.encounter.journal(viewer, before)
            lines[:0] = [line.text for line in page if not line.undone]
            if before is None:
                return lines


def _plain(value: Any) -> Json:
    plain: Json = msgspec.json.decode(msgspec.json.encode(value))
    return plain
