"""Decides whether a player may take a move back: only if it taught them nothing.

A player's forecast is played on what they know. So a move taught them nothing exactly when it leaves them
seeing what its forecast would have shown. The answer depends on nothing that they cannot see, and so it gives
nothing away itself.
"""

import re
from dataclasses import dataclass
from itertools import count

import msgspec
from msgspec.structs import replace

from .actions import prompts
from .dice import Chance
from .forecast import foresee, has_secrets_in_play
from .legality import Since
from .model import Command, Line, Viewer
from .snapshot import Snapshot
from .step import StepResult, step
from .views.build import Builder
from .views.subjects import subjects_of
from .views.visibility import Visibility

_STAND_IN = re.compile(rb"<key \d+>")


@dataclass
class Page:
    """The lines of a step that is not in the journal."""

    rev: int
    lines: list[Line]
    undone: bool = False


def play_and_judge(
    snapshot: Snapshot, command: Command, player: Viewer, chance: Chance, since: Since
) -> tuple[StepResult, bool]:
    """Plays a player's command, and says whether they may take it back."""
    keys: list[str] = []

    def key() -> str:
        keys.append(chance.key())
        return keys[-1]

    played = step(snapshot, command, player, replace(chance, key=key), since)
    if played.binding or not played.changed or not snapshot.rules.common_option(snapshot.state, "take_back"):
        return played, False
    visibility = Visibility(player, snapshot.known)
    if played.rolled and any(line.kind == "roll" and visibility.render(line.text) for line in played.lines):
        return played, False
    if not (played.rolled or _touches_unknown(snapshot, played, visibility)):
        return played, True
    stand_ins = (f"<key {number}>" for number in count())
    try:
        # Its keys are stand-ins, so that judging a move has no effect on what comes after it.
        foreseen = foresee(snapshot, command, visibility, replace(chance, key=stand_ins.__next__))
    except Exception:
        # A game may refuse, or even fail, without the secrets. The move itself stands.
        return played, False
    if foreseen is None or foreseen.rolled or foreseen.binding:
        return played, False
    seen = _seen_after(played, player)
    for one in keys:
        seen = seen.replace(one.encode(), b"<key>")
    return played, seen == _STAND_IN.sub(b"<key>", _seen_after(foreseen, player))


def _touches_unknown(before: Snapshot, played: StepResult, visibility: Visibility) -> bool:
    """If a step met nothing that a forecast leaves out, the two are the same, and need not be compared."""
    after = played.snapshot
    for id, one in before.state.combatants.items():
        now = after.state.combatants.get(id)
        if (now is None or now.counters != one.counters) and not visibility.knows_numbers(id):
            return True
    return after.cast is not before.cast or has_secrets_in_play(before, visibility)


def _seen_after(result: StepResult, player: Viewer) -> bytes:
    """What a player sees after a step."""
    after = result.snapshot
    builder = Builder(Visibility(player, after.known))
    overview = replace(builder.overview(after, [Page(after.rev, result.lines)]), hidden_cards=set())
    combatants = list(filter(None, builder.combatants(subjects_of(after))))
    asked = [one for one in prompts.open_prompts(after.scene) if one.actor in builder.visibility.mine]
    questions = [builder.visibility.render(one.text) for one in asked]
    return msgspec.json.encode([overview, combatants, questions, after.state.seconds, after.state.status])
