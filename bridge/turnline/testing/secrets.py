"""The part of the conformance check that follows who is a secret, and what players have been told."""

import re
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace

from ..engine.naming import family
from ..engine.views.model import LineView, View
from .demands import demand, demand_same
from .random_play import NAME
from .table import Json

SYNC = "(tokens)"
TRAVELS = ("undo", "redo", "rewind", "reroll")
_REVEAL_NOBODY = (SYNC, "add", "remove", *TRAVELS)
_MARK = re.compile(r"\\u00(0[1-7ef]|1[0-4ef])")


def _is_concealed(one: Json) -> bool:
    return bool(one.get("hidden") or one.get("wave") or (one.get("unseen") and one["side"] == "npc"))


class Secrets:
    def __init__(self) -> None:
        self.people: dict[tuple[str, str], Json] = {}
        """Everyone as the GM last saw them, by id and name: who has been removed is as secret as before."""
        self._holders: dict[str, Json] = {}
        self._once_seen: set[str] = set()
        self._copied: set[str] = set()

    def follow(self, action: str, view: Json, toggled: str = "") -> None:
        """Takes in the GM's view after a command. `toggled` is a token that the GM has hidden or revealed."""
        for one in view["combatants"]:
            key = one["id"], family(one["name"])
            was = self.people.get(key)
            if was and action in _REVEAL_NOBODY and one.get("token") != toggled:
                _check_identity(was, one, action)
            if action == "edit" and (renamed := self._holders.get(one["id"])):
                self.people.pop((one["id"], family(renamed["name"])), None)
            self.people[key] = self._holders[one["id"]] = one
            if not _is_concealed(one) and view["status"] != "setup":
                self._once_seen.add(one["id"])
            if family(one["name"]) != one["name"]:
                self._copied.add(family(one["name"]))

    def check_told(self, told: View | Json, by: str | None, what: str) -> None:
        text = msgspec.json.encode(told).decode()
        demand(
            not _MARK.search(text),
            f"Text: {what} has a name, a secret or a message where none can be filled in.",
        )
        if by is None:
            return
        for secret, may_be_remembered in self._kept_from(by):
            searched = text
            if may_be_remembered and secret in text and isinstance(told, View):
                searched = msgspec.json.encode(replace(told, journal=[], outcome=None)).decode()
            at = searched.find(secret)
            demand(
                at < 0, f"Leak: {what} for {by or 'the screen'} has …{searched[max(at - 80, 0) : at + 40]}…"
            )

    def _kept_from(self, player: str) -> Iterator[tuple[str, bool]]:
        """What a player must not be sent, and whether earlier lines of the journal may still have it."""
        for (id, _), one in self.people.items():
            if player in one.get("owners", ()) or player in self._holders[id].get("owners", ()):
                continue
            concealed, seen = _is_concealed(one), id in self._once_seen
            if concealed and one is self._holders[id]:
                yield id, seen
            unique = one["name"].startswith(NAME) and family(one["name"]) not in self._copied
            if unique and (concealed or one.get("alias")):
                yield one["name"], seen and not (one.get("hidden") or one.get("alias"))


def _check_identity(was: Json, now: Json, action: str) -> None:
    name = now["name"]
    # A wave and a rule's hiding are part of play, and go back with it.
    concealed = was.get("hidden") or (_is_concealed(was) and action not in TRAVELS)
    demand(_is_concealed(now) or not concealed, f"Identity: {action} revealed {name}.")
    kept = bool(now.get("alias")) >= bool(was.get("alias")) and now.get("notes") == was.get("notes")
    demand(kept, f"Identity: {action} lost the alias or the notes of {name}.")


def check_journal(before: list[LineView], after: list[LineView]) -> None:
    """Compares the screen's journal around one of the game's own actions."""
    now = {line.key: line.text for line in after}
    # Of the earlier lines, only the oldest may have gone, to make room.
    kept = [line for line in before if after and line.rev > after[0].rev]
    for line in kept:
        demand_same(now.get(line.key), line.text, "Journal: a line that the players have read has changed.")
