"""A round of the fluid order: what is declared, what is known to come first, and the order that follows.

Linked declarations are one block. The requirements between blocks (results, and each character's own
actions as listed) never form a loop: whatever adds one asks `chain` first.
"""

import heapq
from collections import defaultdict, deque
from typing import Literal, TypeAlias

from msgspec import Struct, field

from turnline import Scene, phrase, read_manifest, secret, t, who

MANIFEST = read_manifest("fluid")

Resolution = Literal["normal", "disadvantaged", "foiled"]


OUTCOMES = {"normal": t("normal"), "disadvantaged": t("disadvantaged"), "foiled": t("foiled")}
UNNAMED = phrase("Acts")


class Declaration(Struct, omit_defaults=True):
    key: str
    actor: str
    text: str
    target: str | None = None
    movement: int = 0
    secret: bool = False
    locked: bool = False
    link: str = ""
    outcome: Resolution = "normal"

    @property
    def block(self) -> str:
        return self.link or self.key

    @property
    def words(self) -> str:
        return t(UNNAMED) if self.text == UNNAMED else self.text

    @property
    def label(self) -> str:
        return secret(self.words, t("A secret action"), of=self.actor) if self.secret else self.words

    @property
    def title(self) -> str:
        """As a sentence names it: whose it is, and its text in quotes."""
        exact = t("{name}’s “{words}”", name=who(self.actor), words=self.words)
        if self.secret:
            return secret(exact, t("{name}’s secret action", name=who(self.actor)), of=self.actor)
        return exact


class Result(Struct, omit_defaults=True):
    """One declaration goes before another, for this round (RF2). A struck one only bars a second roll."""

    key: str
    first: str
    second: str
    reason: str
    struck: bool = False

    def wording(self, known: dict[str, Declaration]) -> str:
        return t("{title} before {other}", title=known[self.first].title, other=known[self.second].title)


class Dispute(Struct, omit_defaults=True):
    """A roll that has been called. `tiers` ranks its declarations, and those in one tier are tied."""

    tiers: list[list[str]] = field(name="places")
    rolls: dict[str, list[int]] = {}
    ties: int = 0


class FluidState(Struct, omit_defaults=True):
    number: int = 1
    listed: list[Declaration] = []
    """The GM's list of what is unresolved."""
    resolved: list[Declaration] = []
    results: list[Result] = []
    dispute: Dispute | None = None
    handed: str = ""
    """The declaration to whose actor the GM has handed the turn. Nobody is up otherwise."""
    granted: dict[str, int] = {}

    def by_key(self) -> dict[str, Declaration]:
        return {one.key: one for one in (*self.resolved, *self.listed)}


GameScene: TypeAlias = Scene[FluidState]
Requirement = tuple[Declaration, Declaration]


def blocks(game: FluidState) -> dict[str, list[Declaration]]:
    found: dict[str, list[Declaration]] = {}
    for one in game.listed:
        found.setdefault(one.block, []).append(one)
    return found


def requirements(game: FluidState) -> dict[str, list[Requirement]]:
    """For each block, the pairs in which one of its declarations has to precede another block's."""
    listed = {one.key: one for one in game.listed}
    standing = (one for one in game.results if not one.struck)
    steps = [
        (listed[r.first], listed[r.second]) for r in standing if r.first in listed and r.second in listed
    ]
    latest: dict[str, Declaration] = {}
    for one in game.listed:
        if one.actor in latest:
            steps.append((latest[one.actor], one))
        latest[one.actor] = one
    leaving: dict[str, list[Requirement]] = defaultdict(list)
    for first, second in steps:
        if first.block != second.block:
            leaving[first.block].append((first, second))
    return leaving


def order(game: FluidState) -> list[list[Declaration]]:
    """Again and again, the first listed block that waits for no other (RF3)."""
    members, leaving = blocks(game), requirements(game)
    names = list(members)
    index = {block: number for number, block in enumerate(names)}
    waits = dict.fromkeys(names, 0)
    for steps in leaving.values():
        for _, second in steps:
            waits[second.block] += 1
    free = [index[block] for block in names if not waits[block]]
    built = []
    while free:
        block = names[heapq.heappop(free)]
        built.append(members[block])
        for _, second in leaving[block]:
            waits[second.block] -= 1
            if not waits[second.block]:
                heapq.heappush(free, index[second.block])
    return built


def chain(leaving: dict[str, list[Requirement]], start: str, goal: str) -> list[Requirement]:
    """The shortest run of requirements from one block to another, if there is one."""
    routes: dict[str, list[Requirement]] = {start: []}
    frontier = deque([start])
    while frontier:
        block = frontier.popleft()
        for step in leaving[block]:
            reached = step[1].block
            if reached == goal:
                return [*routes[block], step]
            if reached not in routes:
                routes[reached] = [*routes[block], step]
                frontier.append(reached)
    return []


def describe_chain(steps: list[Requirement]) -> str:
    return "; ".join(
        t("{title} is before {other}", title=first.title, other=second.title) for first, second in steps
    )


def discard(game: FluidState, keys: set[str]) -> None:
    """Takes declarations away, with the results about them. The rest stay in the order that they were in."""
    if not keys:
        return
    standing = [one for block in order(game) for one in block]
    game.listed = [one for one in game.listed if one.key not in keys]
    game.resolved = [one for one in game.resolved if one.key not in keys]
    game.results = [one for one in game.results if keys.isdisjoint((one.first, one.second))]
    rest = [one for one in standing if one.key not in keys]
    if rest != [one for block in order(game) for one in block]:
        game.listed = rest
    for members in blocks(game).values():
        if len(members) == 1:
            members[0].link = ""
    if game.dispute:
        tiers = ([key for key in tier if key not in keys] for tier in game.dispute.tiers)
        game.dispute.tiers = [tier for tier in tiers if tier]
