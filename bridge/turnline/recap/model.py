"""A recap, which is also its JSON format. It holds no revs, as their gaps would reveal hidden turns."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import Literal

from msgspec import Struct

from ..engine.language import SPOKEN
from ..engine.model import LineKind, Side, Status
from ..engine.text import clock, t


class LogLine(Struct):
    text: str
    kind: LineKind
    action: int = 0
    """The lines of one action have the same number."""
    tells: bool = False
    """Whether it says what its action did."""


class Standing(Struct):
    out: bool
    health: int | None
    """Health is None where it is not tracked, or is not this viewer's to know."""


class Chapter(Struct, omit_defaults=True):
    """One slot, round, sequence or cycle."""

    at: str
    lines: list[LogLine]
    turns: list[str]
    """The ids of those who took a turn, in order."""
    after: dict[str, Standing] | None = None
    """How everyone stood at its end. In a long fight, only every so many chapters have it."""

    def entries(self) -> Iterator[tuple[LogLine, list[LogLine]]]:
        """Each line to show, with the lines to fold under it, such as the dice of an outcome."""
        for _, run in groupby(self.lines, attrgetter("action")):
            lines = list(run)
            summary = [one for one in lines if one.kind == "outcome"] or [one for one in lines if one.tells]
            if not summary:
                yield from ((line, []) for line in lines)
                continue
            falls = [line for line in lines if line.kind == "fall"]
            text = " ".join(line.text for line in summary)
            yield (
                LogLine(text, "outcome"),
                [line for line in lines if line not in summary and line not in falls],
            )
            yield from ((line, []) for line in falls)


class Highlight(Struct):
    at: str
    text: str


class Member(Struct):
    id: str
    name: str
    side: Side | None
    """The side is None once the combatant has been removed."""
    status: Literal["standing", "out", "removed", "waiting"]
    turns: int
    health: int | None


class RunningEffect(Struct):
    """An effect `on` someone, by name, or (with None) an event that is still to come."""

    on: str | None
    label: str
    until: str


class Recap(Struct, kw_only=True):
    turnline: Literal["recap"] = "recap"
    format: int = 1
    name: str
    lang: str
    ruleset: str
    game: str
    audience: Literal["gm", "players"]
    status: Status
    seconds: int
    where: str
    """Where we were, in a sentence or two."""
    combatants: list[Member]
    falls: list[Highlight]
    events: list[Highlight]
    overrides: list[Highlight]
    effects: list[RunningEffect]
    opening: dict[str, Standing]
    chapters: list[Chapter]

    def say(self, text: str) -> str:
        return SPOKEN[self.lang].say(text)

    def status_of(self, member: Member) -> str:
        words = {"standing": t("standing"), "out": t("out"), "removed": t("removed"), "waiting": t("waiting")}
        return self.say(words[member.status])

    def highlights(self) -> dict[str, list[Highlight]]:
        """The lists of highlights by their titles, without those that are empty."""
        running = [
            Highlight(one.on or self.say(t("To come")), ", ".join(filter(None, (one.label, one.until))))
            for one in self.effects
        ]
        titled = {
            t("Who fell"): self.falls,
            t("Events"): self.events,
            t("Still running"): running,
            t("The GM’s overrides"): self.overrides,
        }
        return {self.say(title): items for title, items in titled.items() if items}

    def byline(self) -> list[str]:
        audience = t("the GM’s recap, with secrets") if self.audience == "gm" else t("the players’ recap")
        return [self.game, self.say(t("{time} of game time", time=clock(self.seconds))), self.say(audience)]
