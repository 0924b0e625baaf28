"""Makes up combatants and commands for any game, from nothing but its stats and the offers in a view."""

import random
from collections.abc import Callable
from itertools import count
from typing import Any

import msgspec

from ..engine.ruleset import Ruleset
from .table import Json

PLAYERS = ("ann", "bob")
NAME, ID = "Zq", "zq"
"""Every made-up name and id starts so, and is in no other text: a leak is then a plain search."""


class Improviser:
    def __init__(self, rules: Ruleset[Any], seed: int) -> None:
        self.random = random.Random(seed)
        self._stats: list[Json] = msgspec.json.decode(msgspec.json.encode(list(rules.stat_fields.values())))
        self._serial = count()

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def cast(self) -> list[Json]:
        """Two PCs, and NPCs who are plain, hidden, under an alias, and in a wave."""
        kinds: list[Json] = [{"side": "pc", "owners": [player]} for player in PLAYERS]
        kinds += [{}, {"hidden": True}, {"alias": "Stranger"}, {"wave": "Reserves"}]
        return [self.recruit(complete=True) | kind for kind in kinds]

    def recruit(self, *, complete: bool = False) -> Json:
        one: Json = {"id": self._word(ID), "name": self._word(NAME), "stats": self.stats(complete=complete)}
        if self.chance(0.5):
            one["position"] = self._position()
        if not complete and self.chance(0.4):
            return one | {"side": "pc", "owners": [self.random.choice(PLAYERS)]}
        return one | {"hidden": not complete and self.chance(0.4)}

    def stats(self, *, complete: bool, health: bool = True) -> Json:
        fields = (field for field in self._stats if health or field["name"] not in ("health", "max_health"))
        given = (f for f in fields if self.chance(0.7) or (complete and _is_required(f)))
        return {field["name"]: self.value(field, {}) for field in given}

    def missing_stats(self, view: Json) -> Json:
        fields = {field["name"]: field for field in self._stats}
        lacking = view["missing"].items()
        stats = {id: {name: self.value(fields[name], view) for name in names} for id, names in lacking}
        return {"action": "set_stats", "actor": None, "args": {"stats": stats}}

    def command(self, offer: Json, view: Json, *, plain: bool = False, force: bool = False) -> Json:
        """Takes up an offer. A `plain` command fills in only what it must; `force` ignores the limits."""
        args = dict(offer["args"])
        for field in offer["fields"]:
            wanted = _is_required(field) or (not plain and self.chance(0.2 if field.get("folded") else 0.4))
            if wanted and field["kind"] != "data":
                args[field["name"]] = self.value(
                    field | {"among": None, "max": None} if force else field, view
                )
        command = {"action": offer["action"], "actor": offer["actor"], "args": args}
        return command | {"force": True} if force else command

    def short_and_long(self, offer: Json, view: Json) -> list[Json]:
        """Takes up an offer twice, with other words, and with numbers that are large and larger."""
        command = self.command(offer, view, plain=True)
        command["args"] |= {f["name"]: self.chance(0.7) for f in offer["fields"] if f["kind"] == "flag"}
        words = [
            field["name"]
            for field in offer["fields"]
            if field["kind"] == "text" and field["name"] != "amount"
        ]
        numbers = {
            f["name"]: f.get("max") for f in offer["fields"] if f["kind"] == "number" and _is_required(f)
        }
        commands = []
        for size in 7, 30:
            texts = dict.fromkeys(words, self._word("Text"))
            amounts = {name: size if most is None else min(size, most) for name, most in numbers.items()}
            commands.append(command | {"args": command["args"] | texts | amounts})
        return commands

    def value(self, field: Json, view: Json) -> Any:
        pick = self.random.choice
        makers: dict[str, Callable[[], Any]] = {
            "number": lambda: self._number(field),
            "numbers": lambda: [self.random.randint(1, 6) for _ in range(self.random.randint(1, 4))],
            "flag": lambda: self.chance(0.35),
            "choice": lambda: pick(field.get("choices") or [{"value": ""}])["value"],
            "dice": lambda: pick(("d1", "d4", "d6", "2d6", "d8+1")),
            "image": lambda: "portrait.png",
            "names": lambda: self.random.sample(PLAYERS, self.random.randint(0, 1)),
            "target": lambda: pick(self._pickable(field, view)),
            "card": lambda: pick(self._pickable(field, view)),
            "targets": lambda: self._several(field, view),
            "cards": lambda: self._several(field, view),
            "path": lambda: [[self.random.randint(0, 3), self.random.randint(0, 3)] for _ in range(2)],
            "position": self._position,
            "combatant": self.recruit,
            "combatants": lambda: [self.recruit(), self.recruit()],
            "stats": lambda: {pick(self._pickable(field, view)): self.stats(complete=False)},
        }
        if (field["kind"], field["name"]) == ("text", "amount"):
            return pick(("1", "3", "d4"))
        return makers.get(field["kind"], lambda: self._word("Text"))()

    def _number(self, field: Json) -> int:
        """Small, so that ties are common, and now and then at an end of its range."""
        low = field.get("min") or 0
        high = low + 200 if field.get("max") is None else field["max"]
        usual = self.random.choice((0, 1, 1, 2, 2, 2, 3, 3, 4, 4, 5, 7, 8))
        wanted = self.random.choice((low, min(high, 14))) if self.chance(0.1) else usual
        return int(min(max(wanted, low), high))

    def _pickable(self, field: Json, view: Json) -> list[str]:
        cards = [card["key"] for lane in view["lanes"] for card in lane["cards"]]
        seen = cards if field["kind"].startswith("card") else [one["id"] for one in view["combatants"]]
        return field.get("among") or seen or ["nobody"]

    def _several(self, field: Json, view: Json) -> list[str]:
        pickable = self._pickable(field, view)
        wanted = max(field.get("min") or 1, self.random.randint(1, 3))
        return self.random.sample(pickable, min(wanted, len(pickable)))

    def _position(self) -> Json:
        return {"x": self.random.randint(0, 3), "y": self.random.randint(0, 3)}

    def _word(self, start: str) -> str:
        return f"{start}{next(self._serial)}x"


def leads_on(offer: Json) -> bool:
    marked = offer.get("primary") or offer.get("repeats") or offer.get("gesture") == "next"
    return bool(marked) or offer["action"] == "answer"


def _is_required(field: Json) -> bool:
    return field.get("default") is None and not field.get("optional")
