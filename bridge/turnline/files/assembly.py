"""Makes the encounter document of a draft: the picks, their copies and rolls, and a trial of the result."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

from msgspec.structs import replace

from ..catalog import Catalog
from ..engine import limits, step
from ..engine.actions import roster
from ..engine.dice import Chance, Cup
from ..engine.errors import Refusal
from ..engine.model import Recruit
from ..engine.presets import starting_options
from ..engine.scene import Scene
from ..engine.snapshot import Snapshot
from ..engine.validation import load, printable
from ..schemas import DOCUMENT, Document
from .draft import Candidate, Draft
from .names import quoted
from .previews import Doubt, Entry, Preview

_BROWSED = 40
"""A list of more rows than this is something to pick from, rather than one fight."""


def assemble(
    preview: Preview, draft: Draft, catalog: Catalog, party: Sequence[Recruit], into: Snapshot | None
) -> None:
    """Fills in the preview's entries and doubts, and its document unless a doubt blocks."""
    choices, candidates = preview.choices, draft.candidates
    picked = _picked(preview, candidates)
    preview.doubts += draft.doubts
    preview.rollable = any(one.health and one.health.has_average for one in candidates)
    present = _player_characters(party, into)
    twins = {at for at in picked if candidates[at].name.casefold() in present and not candidates[at].hides}
    for at, one in enumerate(candidates):
        copies = one.count if at in picked and at not in twins else 0
        preview.entries.append(
            Entry(printable(one.name or one.place), printable(one.detail), at in picked, copies)
        )
        if at in twins:
            text = f"{one.place}: {quoted(one.name)} is here already, and is not added again."
            preview.doubts.append(Doubt(text, entry=at))
        if at in picked:
            preview.doubts += [replace(doubt, entry=at) for doubt in one.doubts]
        elif one.left_out and choices.picks is None:
            preview.doubts.append(Doubt(f"{one.place}: {one.left_out}", entry=at))
    origins = list(itertools.islice(_origins(preview.entries), limits.COMBATANTS + 1))
    if len(origins) > limits.COMBATANTS:
        crowd = f"{candidates[origins[-1]].place}: An encounter holds at most {limits.COMBATANTS} combatants."
        preview.doubts.append(Doubt(crowd, True, code="too_large"))
    if any(doubt.blocks for doubt in preview.doubts):
        return
    party = _filled(party, draft, twins)
    try:
        preview.document = _document(preview, draft, origins, catalog, party, into)
    except Refusal as refusal:
        preview.doubts.append(draft.locate(refusal))


def _picked(preview: Preview, candidates: list[Candidate]) -> set[int]:
    if preview.choices.picks is not None:
        return {at for at in preview.choices.picks if at < len(candidates)}
    if preview.choices.browse and preview.kind == "roster" and len(candidates) > _BROWSED:
        return set()
    return {at for at, one in enumerate(candidates) if not one.left_out}


def _origins(entries: list[Entry]) -> Iterable[int]:
    return (at for at, entry in enumerate(entries) for _ in range(entry.copies))


def _player_characters(party: Sequence[Recruit], into: Snapshot | None) -> set[str]:
    here = (
        [into.cast[id].name for id, one in into.state.combatants.items() if one.side == "pc"] if into else []
    )
    return {name.casefold() for name in (*here, *(one.name for one in party))}


def _filled(party: Sequence[Recruit], draft: Draft, twins: set[int]) -> list[Recruit]:
    """The party as it is saved. The file gives only the stats that a member lacks."""
    rows = [draft.candidates[at].copy(0, Random(0), roll=False) for at in twins]
    twice = load(DOCUMENT, {"ruleset": draft.rules.id, "combatants": rows}).combatants if party else []
    given = {one.name.casefold(): one.stats for one in twice}
    return [replace(one, stats=given.get(one.name.casefold(), {}) | one.stats) for one in party]


def _document(
    preview: Preview,
    draft: Draft,
    origins: list[int],
    catalog: Catalog,
    party: list[Recruit],
    into: Snapshot | None,
) -> Document:
    rules, choices, candidates = draft.rules, preview.choices, draft.candidates
    dice = {at: Random(f"{choices.seed} {at}") for at in set(origins)}
    counted = {candidates[at].name.casefold() for at in origins if candidates[at].count > 1}
    numbers, recruits = Counter[str](), []
    for at in origins:
        kind = candidates[at].name.casefold()
        numbers[kind] += kind in counted
        recruits.append(candidates[at].copy(numbers[kind], dice[at], choices.roll))
    first = 0
    try:
        document: Document = load(DOCUMENT, draft.heading | {"ruleset": rules.id, "combatants": recruits})
        document.combatants, first = [*party, *document.combatants], len(party)
        _try_out(document, catalog, into)
    except Refusal as refusal:
        match refusal.field:
            case ("combatants", int(at), *rest) if at >= first:
                refusal.reword(refusal.reason, ("combatants", origins[at - first], *rest))
            case ("combatants", int(at), *_):
                refusal.reword(f"{party[at].name}: {refusal.reason}", ())
        raise
    document.options = _ordered(document.options, rules.option_fields)
    for one in document.combatants:
        one.stats = _ordered(one.stats, rules.stat_fields)
    return document


def _try_out(document: Document, catalog: Catalog, into: Snapshot | None) -> None:
    """Enlists everyone on a copy, so that what passes can be imported, under the names that they get."""
    keys = (f"\0{number}" for number in itertools.count())
    chance = Chance(None, lambda: next(keys))
    rules = catalog[document.ruleset]
    options = starting_options(rules, {}, document.preset, document.options)
    start = into or step.create(rules, options, [], catalog, chance)
    scene: Scene[Any] = Scene(
        start.rules, start.rules.decoder.decode(start.stored), start.cast, catalog, Cup(chance, {})
    )
    ids = roster.enlist_all(scene, document.combatants)
    if len(ids) == len(document.combatants):
        for one, id in zip(document.combatants, ids, strict=True):
            one.name, one.alias = scene.cast[id].name, scene.cast[id].alias


def _ordered(values: dict[str, Any], order: Iterable[str]) -> dict[str, Any]:
    """Stats and options come in the game's own order, whatever order the file has."""
    return {name: values[name] for name in (*order, *sorted(values)) if name in values}
