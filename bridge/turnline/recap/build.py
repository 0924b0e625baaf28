"""Builds a recap from an encounter's history. Every name, line and number passes through a `Visibility`."""

import bisect
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..engine.actions import timing
from ..engine.model import LineKind, Viewer
from ..engine.snapshot import Snapshot
from ..engine.text import clock, listing, t
from ..engine.views.build import Builder
from ..engine.views.model import View
from ..engine.views.visibility import Visibility
from ..service import Encounter
from ..service.pacing import give_way
from ..store.encounters import Entry
from .model import Chapter, Highlight, LogLine, Member, Recap, RunningEffect, Standing

SAMPLES = 60
"""At most this many past states are read for the chart, however long the fight."""
_ENTRIES_AT_ONCE = 200
_NEXT_UP = 5


def build_recap(encounter: Encounter, viewer: Viewer) -> Recap:
    view, now = encounter.view(viewer), encounter.snapshot
    visibility = _visibility(now, viewer)
    entries = _since_the_start(encounter, _entries_in_force(encounter, now.rev))
    log = _Log(visibility)
    for number, entry in enumerate(entries):
        log.add(entry)
        if number % _ENTRIES_AT_ONCE == 0:
            give_way()
    chapters = log.chapters
    opening = _standing(encounter.snapshot_at(entries[0].rev), viewer) if entries else {}
    stride = len(chapters) // SAMPLES + 1
    for index in range(stride - 1, len(chapters) - 1, stride):
        chapters[index].after = _standing(encounter.snapshot_at(log.last_revs[index]), viewer)
        give_way()
    if chapters:
        chapters[-1].after = _standing(now, viewer)
    return Recap(
        name=view.name,
        lang=viewer.lang,
        ruleset=view.ruleset,
        game=view.game,
        audience="gm" if visibility.gm else "players",
        status=view.status,
        seconds=view.seconds,
        where=visibility.language.say(_where(view)),
        combatants=_members(view, visibility, chapters),
        falls=_highlights(chapters, "fall"),
        events=_highlights(chapters, "event"),
        overrides=_highlights(chapters, "override"),
        effects=list(_effects(view, now, visibility)),
        opening=opening,
        chapters=chapters,
    )


def _visibility(snapshot: Snapshot, viewer: Viewer) -> Visibility:
    return Visibility(viewer, snapshot.known, snapshot.rev)


def _entries_in_force(encounter: Encounter, last: int) -> list[Entry]:
    """What happened and was neither undone nor rolled again. Play may go on while it is read."""
    kept: dict[int, Entry] = {}
    for entry in encounter.entries():
        if entry.rev > last:
            break
        if entry.kind == "step" and not entry.undone:
            if entry.was and any(line.kind == "undo" for line in entry.lines):
                kept.pop(entry.was.head, None)
                # A reroll also cuts off the turns that the first roll had led to, which never happened.
                cut_off = encounter.snapshot_at(entry.was.head).state.acting
                entry.ended = list((Counter(entry.ended) - Counter(cut_off)).elements())
            kept[entry.rev] = entry
        elif entry.kind == "note" and entry.lines:
            kept[entry.rev] = entry
        if entry.rev % _ENTRIES_AT_ONCE == 0:
            give_way()
    return list(kept.values())


def _since_the_start(encounter: Encounter, entries: list[Entry]) -> list[Entry]:
    """The entries from the start of the fight on, since preparation is no part of the story."""
    steps = [entry.rev for entry in entries if entry.kind == "step"]

    def has_started(rev: int) -> bool:
        return encounter.snapshot_at(rev).state.status != "setup"

    first = bisect.bisect_left(steps, True, key=has_started)
    if first == len(steps):
        return []
    return [entry for entry in entries if entry.rev >= steps[first]]


@dataclass
class _Log:
    """Files entries under chapters. A moment in which this viewer saw nothing gets no chapter."""

    visibility: Visibility
    chapters: list[Chapter] = field(default_factory=list)
    last_revs: list[int] = field(default_factory=list)
    """For each chapter, the last step that this viewer saw played in it."""
    _last_step: int = 0
    _moment: str = ""
    _action_numbers: dict[str, int] = field(default_factory=dict)

    def add(self, entry: Entry) -> None:
        if entry.kind == "step":
            self._last_step = entry.rev
        # A note from a moment that was later undone is filed under the moment that play went back to.
        moment_undone = entry.cursor.head != self._last_step
        began = entry.lines[0].at if entry.lines and not moment_undone else self._moment
        hidden_then = self.visibility.at(entry.rev).hidden
        if turns := [id for id in entry.ended if id not in hidden_then]:
            self._chapter(began).turns += turns
        for line in Builder(self.visibility).page(entry):
            if line.kind != "undo":
                action = self._action_numbers.setdefault(line.action, len(self._action_numbers) + 1)
                logged = LogLine(line.text, line.kind, action, bool(line.title))
                self._chapter(began if moment_undone else line.at).lines.append(logged)
        if entry.lines and not moment_undone:
            self._moment = entry.lines[-1].at

    def _chapter(self, at: str) -> Chapter:
        at = self.visibility.render(at)
        if not self.chapters or self.chapters[-1].at != at:
            self.chapters.append(Chapter(at, [], []))
            self.last_revs.append(0)
        self.last_revs[-1] = self._last_step
        return self.chapters[-1]


def _standing(snapshot: Snapshot, viewer: Viewer) -> dict[str, Standing]:
    visibility = _visibility(snapshot, viewer)
    return {
        id: Standing(one.out, one.counters.get("health") if visibility.knows_numbers(id) else None)
        for id, one in snapshot.state.combatants.items()
        if visibility.sees(id) and not one.wave
    }


def _members(view: View, visibility: Visibility, chapters: list[Chapter]) -> list[Member]:
    """Those who are here, then those who took a turn and were removed."""
    turns = Counter(id for chapter in chapters for id in chapter.turns)
    members = {}
    for one in view.combatants:
        member = Member(one.id, one.name, one.side, "standing", turns[one.id], one.counters.get("health"))
        if one.out:
            member.status = "out"
        elif one.wave:
            member.status = "waiting"
        members[one.id] = member
    for id in [id for id in turns if id not in members]:
        members[id] = Member(id, visibility.name(id), None, "removed", turns[id], None)
    return list(members.values())


def _highlights(chapters: list[Chapter], kind: LineKind) -> list[Highlight]:
    return [Highlight(one.at, line.text) for one in chapters for line in one.lines if line.kind == kind]


def _effects(view: View, now: Snapshot, visibility: Visibility) -> Iterator[RunningEffect]:
    for one in view.combatants:
        yield from (RunningEffect(one.name, effect.label, effect.until) for effect in one.effects)
    for event in now.state.effects:
        if event.target is None and (label := visibility.render(event.told(event.label))):
            yield RunningEffect(None, label, visibility.render(timing.describe(now.scene, event)))


def _where(view: View) -> str:
    if view.status == "setup":
        return t("The encounter has not started.")
    if view.status == "ended":
        return t("The encounter ended at {time}.", time=clock(view.seconds))
    up = {turn.actor for turn in view.turns}
    others = {one.id: one.name for one in view.combatants if one.id not in up}
    cards = (card for lane in view.lanes for card in lane.cards if card.state == "waiting")
    following = [others[id] for id in dict.fromkeys(card.combatant for card in cards) if id in others]
    lane = next((lane.label for lane in view.lanes if lane.now), "")
    # Some games use the current lane's label as their heading, and it should be said only once.
    moment = ", ".join(filter(None, dict.fromkeys((view.heading, lane))))
    sentences = [f"{moment}."] if moment else []
    if view.waiting:
        sentences.append(view.waiting)
    if following:
        sentences.append(t("Next: {items}.", items=listing(following[:_NEXT_UP])))
    return " ".join(sentences)
