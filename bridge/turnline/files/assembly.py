"""Makes the encounter document of a draft: the picks, their copies and rolls, and a trial of the result."""

import itertools
from collections import Counter
from collections.abc import Iterable
from random import Random
from typing import Any

from msgspec.structs import replace

from ..catalog import Catalog
from ..engine import limits, step
from ..engine.actions import roster
from ..engine.creature import Recruit, facts_of
from ..engine.dice import Chance, Cup
from ..engine.errors import Refusal
from ..engine.namesakes import compare
from ..engine.naming import close_gaps
from ..engine.presets import starting_options
from ..engine.ruleset import Ruleset
from ..engine.scene import Scene
from ..engine.text import t
from ..engine.validation import load, printable
from ..schemas import DOCUMENT, Document
from .draft import Candidate, Context, Draft, Joined
from .previews import Doubt, Entry, Preview, quoted

_LONG_LIST = 40
"""A list of more rows than this is something to pick from, rather than one fight."""


def assemble(preview: Preview, draft: Draft, context: Context) -> None:
    """Fills in the preview's entries and doubts, and its document unless a doubt blocks."""
    candidates = draft.candidates
    preview.doubts += draft.doubts
    preview.rollable = any(one.health and one.health.has_average for one in candidates)
    picked = _picked(preview, candidates)
    pc_names = _pc_names(context)
    already_here = []
    for index, one in enumerate(candidates):
        entry = Entry(printable(one.name or one.place), printable(one.detail), index in picked, copies=0)
        preview.entries.append(entry)
        if entry.picked:
            # A secret namesake is the PC's double, and not the PC.
            if one.name.casefold() in pc_names and not one.is_secret:
                already_here.append(one)
                text = t(
                    "{place}: {text} is here already, and is not added again.",
                    place=one.place,
                    text=quoted(one.name),
                )
                preview.doubts.append(Doubt(text, entry=index))
            else:
                entry.copies = one.count
            preview.doubts += [replace(doubt, entry=index) for doubt in one.doubts]
        elif one.why_left_out and preview.choices.picks is None:
            preview.doubts.append(Doubt(f"{one.place}: {one.why_left_out}", entry=index))
    # For each new combatant, this is the index of the entry that it is a copy of.
    every_copy = (index for index, entry in enumerate(preview.entries) for _ in range(entry.copies))
    origins = list(itertools.islice(every_copy, limits.COMBATANTS + 1))
    if len(origins) > limits.COMBATANTS:
        text = t(
            "{place}: An encounter holds at most {most} combatants.",
            place=candidates[origins[-1]].place,
            most=limits.COMBATANTS,
        )
        preview.doubts.append(Doubt(text, blocks=True, code="too_large"))
    if any(doubt.blocks for doubt in preview.doubts):
        return
    try:
        party = _party(context, already_here, draft)
        preview.document = _document(preview, draft, origins, party, context)
        _meet_characters(preview, preview.document, context, draft.rules)
    except Refusal as refusal:
        preview.doubts.append(draft.doubt_for(refusal))


def _picked(preview: Preview, candidates: list[Candidate]) -> set[int]:
    if preview.choices.picks is not None:
        return {index for index in preview.choices.picks if index < len(candidates)}
    if preview.choices.browse and preview.kind == "roster" and len(candidates) > _LONG_LIST:
        return set()
    return {index for index, one in enumerate(candidates) if not one.why_left_out}


def _pc_names(context: Context) -> set[str]:
    names = [one.name for one in context.party] + (context.into.pc_names if context.into else [])
    return {name.casefold() for name in names}


def _party(context: Context, rows: list[Candidate], draft: Draft) -> list[Recruit]:
    """A row takes the place of a character from whom it differs. Anyone else has their gaps filled."""
    if not context.party:
        return []
    copies = [one.make_copy(0, Random(0), roll=False) for one in rows]
    read = load(DOCUMENT, {"ruleset": draft.rules.id, "combatants": copies}).combatants
    in_file = {one.name.casefold(): one for one in read}
    characters = {one.id: one for one in context.characters or ()}
    party = []
    for member in context.party:
        row, character = in_file.get(member.name.casefold()), characters.get(member.character)
        if row and character and compare(character, facts_of(row), draft.rules):
            party.append(replace(row, side="pc"))
        else:
            party.append(replace(member, stats=(row.stats if row else {}) | member.stats))
    return party


def _meet_characters(preview: Preview, document: Document, context: Context, rules: Ruleset[Any]) -> None:
    if context.characters is None:
        return
    characters = {one.name.casefold(): one for one in context.characters}
    for one in document.combatants:
        if one.side != "pc" or one.character or one.guest:
            continue
        if one.name.casefold() not in characters:
            preview.newcomers.append(one.name)
            one.guest = preview.choices.guests
        elif namesake := compare(characters[one.name.casefold()], facts_of(one), rules):
            preview.namesakes.append(namesake)


def _document(
    preview: Preview, draft: Draft, origins: list[int], party: list[Recruit], context: Context
) -> Document:
    rules, choices, candidates = draft.rules, preview.choices, draft.candidates
    # Each entry has dice of its own, so that ticking one does not change another's health.
    dice = {index: Random(f"{choices.seed} {index}") for index in set(origins)}
    to_number = {candidates[index].name.casefold() for index in origins if candidates[index].count > 1}
    numbers, copies = Counter[str](), {}
    # Those in sight are numbered first, so that their numbers have no gap.
    for place, index in sorted(enumerate(origins), key=lambda pair: candidates[pair[1]].is_secret):
        name = candidates[index].name.casefold()
        if name in to_number:
            numbers[name] += 1
        copies[place] = candidates[index].make_copy(numbers[name], dice[index], choices.roll)
    recruits = [copies[place] for place in range(len(origins))]
    # Once the party has been put in front, it shifts the index in any refusal.
    shift = 0
    try:
        document: Document = load(DOCUMENT, draft.document | {"ruleset": rules.id, "combatants": recruits})
        document.combatants = [*party, *document.combatants]
        shift = len(party)
        _try_out(document, context.catalog, context.into)
    except Refusal as refusal:
        match refusal.field:
            case ("combatants", int(index), *rest) if index >= shift:
                refusal.reword(refusal.text, ("combatants", origins[index - shift], *rest))
            case ("combatants", int(index), *_):
                refusal.reword(f"{party[index].name}: {refusal.text}", ())
        raise
    document.options = _in_games_order(document.options, rules.option_fields)
    for one in document.combatants:
        one.stats = _in_games_order(one.stats, rules.stat_fields)
    return document


def _try_out(document: Document, catalog: Catalog, into: Joined | None) -> None:
    """Adds everyone to a copy of the encounter, to find what it would refuse and what it would call them."""
    keys = (f"\0{number}" for number in itertools.count())
    chance = Chance(None, lambda: next(keys))
    rules = catalog[document.ruleset]
    options = starting_options(rules, {}, document.preset, document.options)
    if into:
        rules = catalog.restore(rules.id, into.pin) or rules
        stored, cast = into.state, into.cast
    else:
        start = step.create(rules, options, [], catalog, chance).snapshot
        stored, cast = start.stored, start.cast
    scene: Scene[Any] = Scene(rules, rules.decoder.decode(stored), cast, catalog, Cup(chance, {}))
    ids = roster.enlist_all(scene, document.combatants)
    if scene.state.status == "setup":
        close_gaps(scene)
    if len(ids) == len(document.combatants):
        for one, id in zip(document.combatants, ids, strict=True):
            one.name, one.alias = scene.cast[id].name, scene.cast[id].alias


def _in_games_order(values: dict[str, Any], order: Iterable[str]) -> dict[str, Any]:
    """Stats and options come in the game's own order, whatever order the file has."""
    return {name: values[name] for name in (*order, *sorted(values)) if name in values}
