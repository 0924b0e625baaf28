"""The definition of what a viewer gets of an encounter: `build_view`.

A view is built up from what the viewer may have. Nothing is copied and then blanked, so a field that is added
to the state later cannot slip through. All text passes through `Visibility.render`.

To add a field, declare it in `model.py` and fill it in here:

- A field of the whole view goes in `Builder.view`, or in `Builder._add_gm_fields`.
- A field of a combatant goes in `Builder.combatant`. If it needs more than their `Combatant` and their
  `Identity`, such as an option or an answer from the ruleset, `subjects.py` gathers that into the `Subject`.
- A field of a card or a journal line goes in `Builder.card` or `page`, and one of an offer in `offers.py`.

A builder holds nothing but a `Visibility`, so what a method returns depends on that and its arguments alone.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal, Protocol

from msgspec import Struct
from msgspec.structs import replace

from .. import actions
from ..actions import prompts, roster
from ..fields import Field
from ..language import Language
from ..legality import is_stalled
from ..model import Clock, Line, Prompt, Viewer
from ..naming import family
from ..offers import Offer
from ..ruleset import Ruleset
from ..snapshot import Snapshot
from ..tabletop.writes import writes
from ..text import listing, t
from ..track import Board, Card, Lane, Outlook, Section
from . import outcomes
from .model import CombatantView, EffectView, LineView, OutcomeView, PromptView, TurnView, View
from .offers import OfferBuilder
from .subjects import Subject, subjects_of, wounds_of
from .visibility import Visibility

JOURNAL_LINES = 12
NEUTRAL_WAIT = t("Waiting for the GM.")
_NAMED_IN_WAIT = 5


class Page(Protocol):
    """The journal lines that one command wrote. Only `undone` ever changes."""

    rev: int
    lines: list[Line]
    undone: bool


class Standing(Struct, frozen=True):
    """How an encounter's PCs stand to the table's characters. Only the GM is told."""

    apart: dict[str, Literal["copy", "guest"]] = {}
    notices: list[str] = []
    offers: list[Offer] = []


class Context(Struct, frozen=True):
    """What a view needs that the snapshot does not hold."""

    id: str
    name: str
    pages: Sequence[Page] = ()
    """The end of the journal, oldest first."""
    history_offers: Callable[[Viewer], Iterable[Offer]] | None = None
    """Gives the offers to undo, redo and the like that a viewer has."""
    step: int = 0
    """The rev of the step that the state comes from."""
    at: int | None = None
    """The rev of a view of the past. Such a view has no offers, and whoever was hidden then stays hidden."""
    unplayable: str = ""
    """Why the encounter cannot be played, if that is so. The GM gets this notice, and nobody gets offers."""
    standing: Standing = Standing()
    mover: str = ""
    """Whose Move along a path the last step was."""


class Overview(Struct):
    """The track, the journal and whose turn it is.

    Its text comes from the track and the journal alone, and it never depends on who owns a PC in plain sight.
    """

    lanes: list[Lane]
    boards: list[Board]
    journal: list[LineView]
    clock: Clock
    waiting: str
    awaited: list[str]
    turns: list[TurnView]
    next: TurnView | None
    game: str
    unit: str
    hidden_cards: set[str]
    """The keys of the cards that were left out."""
    outcome: OutcomeView | None


def build_view(snapshot: Snapshot, viewer: Viewer, context: Context) -> View:
    builder = Builder(Visibility(viewer, snapshot.known, context.at))
    return builder.view(snapshot, subjects_of(snapshot), context)


def first_rev(page: Page) -> int:
    """The rev at which the earliest action on a page began."""
    first = page.rev
    for line in page.lines:
        if 0 < line.began < first:
            first = line.began
    return first


class Builder(OfferBuilder):
    """Builds a view, and each part of one, for one viewer."""

    def view(self, snapshot: Snapshot, subjects: list[Subject], context: Context) -> View:
        visibility, state = self.visibility, snapshot.state
        overview = self.overview(snapshot, context.pages)
        hidden = visibility.hidden if visibility.gm else visibility.hidden | overview.hidden_cards
        offers, blocked = self.offers_and_blocked(self._offers_for_viewer(snapshot, context), hidden)
        view = View(
            rev=snapshot.rev,
            id=context.id,
            name=context.name,
            ruleset=state.ruleset,
            status=state.status,
            round=overview.clock.round,
            seconds=overview.clock.seconds,
            combatants=list(filter(None, self.combatants(subjects))),
            lanes=overview.lanes,
            prompts=[
                self._prompt(one)
                for one in prompts.open_prompts(snapshot.scene)
                if visibility.gm or one.actor in visibility.mine
            ],
            offers=offers,
            journal=overview.journal,
            viewer=visibility.viewer,
            game=overview.game,
            heading=overview.clock.heading,
            layout=snapshot.rules.layout,
            blocked=blocked,
            waiting=overview.waiting,
            awaited=overview.awaited,
            turns=overview.turns,
            next=overview.next,
            boards=overview.boards,
            unit=overview.unit,
            timer=snapshot.rules.common_option(state, "timer"),
            outcome=overview.outcome,
            board=state.board_in_use,
            mover=context.mover if visibility.owns(context.mover) else "",
            past=context.at is not None,
            labels=_labels_in(snapshot.rules, visibility.language),
        )
        if visibility.gm:
            self._add_gm_fields(view, snapshot, context)
        return view

    def _add_gm_fields(self, view: View, snapshot: Snapshot, context: Context) -> None:
        scene, rules, state = snapshot.scene, snapshot.rules, snapshot.state
        notices = [context.unplayable] if context.unplayable else snapshot.track.notices
        view.notices = tuple(map(self.visibility.render, [*notices, *context.standing.notices]))
        view.apart = context.standing.apart or None
        view.step, view.paused, view.options = context.step, state.paused, state.options
        view.stats = _stats_in(rules, self.visibility.language)
        view.writes = writes(scene) if context.at is None else ()
        wanted = {id: rules.needs(scene, id) for id, c in state.combatants.items() if not (c.seated or c.out)}
        if state.held:
            wanted |= state.held.stats
        view.missing = scene.missing(wanted) or None

    def _prompt(self, prompt: Prompt) -> PromptView:
        text = self.visibility.render(prompt.text) or self.visibility.render(t("The GM asks:"))
        dice = prompt.dice
        involved = tuple(filter(self.visibility.sees, prompt.involved))
        span = [dice.possible[0], dice.possible[-1]] if dice else None
        return PromptView(prompt.id, prompt.actor, text, prompt.kind, dice, span, involved)

    def outlook(self, outlook: Outlook) -> Outlook | None:
        text = self.visibility.render(outlook.text)
        if not text or outlook.combatant in self.visibility.hidden:
            return None
        return replace(outlook, text=text)

    # Combatants

    def combatants(self, subjects: list[Subject]) -> list[CombatantView | None]:
        return [self.combatant(subject) for subject in subjects]

    def combatant(self, subject: Subject) -> CombatantView | None:
        visibility, one = self.visibility, subject.combatant
        if one.id in visibility.hidden:
            return None
        identity, name = visibility.cast[one.id], visibility.name(one.id)
        knows_numbers = visibility.knows_numbers(one.id)
        counters = one.counters if knows_numbers else {}
        seen = CombatantView(one.id, name, one.side, one.id in visibility.mine, one.out, counters)
        seen.falling = one.falling
        seen.standing = visibility.render(subject.standing) if knows_numbers else ""
        if knows_numbers and subject.health:
            seen.health = subject.health
        if knows_numbers and subject.pools:
            seen.pools = tuple([replace(pool, label=visibility.render(pool.label)) for pool in subject.pools])
        if (knows_numbers or subject.shows_wounds) and (wounds := wounds_of(subject.health)):
            seen.wounds = wounds
        if one.side == "npc":
            seen.group = family(name)
        else:
            seen.away = identity.away
        seen.position = subject.position
        if identity.token:
            seen.token = identity.token.id
        # A portrait's address may well spell out the true name.
        if not identity.alias or visibility.owns(one.id):
            seen.portrait = identity.portrait
        if subject.effects:
            seen.effects = tuple(filter(None, map(self._effect, subject.effects)))
        if visibility.owns(one.id):
            seen.stats, seen.hidden, seen.unseen = roster.stats_of(one), identity.hidden, one.unseen
            seen.away, seen.dice, seen.orders = identity.away, identity.dice, identity.orders or None
            seen.gear = {label: visibility.render(detail) for label, detail in subject.gear} or None
        if visibility.gm:
            seen.owners, seen.alias, seen.notes = identity.owners, identity.alias, identity.notes
            seen.wave, seen.character, seen.summoner = one.wave, identity.character, one.summoner
            seen.token_gone, seen.read_only = subject.token_gone, subject.read_only
            seen.differences = subject.differences and visibility.language.say_all(subject.differences)
        return seen

    def _effect(self, effect: EffectView) -> EffectView | None:
        render = self.visibility.render
        label = render(effect.label)
        if not label:
            return None
        return replace(effect, label=label, until=render(effect.until), does=render(effect.does))

    # The track and the journal

    def overview(self, snapshot: Snapshot, pages: Sequence[Page]) -> Overview:
        track, state = snapshot.track, snapshot.state
        lanes, hidden_cards = self._lanes(snapshot)
        cards = [card for lane in lanes for card in lane.cards]
        up = list({card.combatant: None for card in cards if card.combatant and card.state == "active"})
        to_come = [card.combatant for card in cards if card.combatant and card.state == "waiting"]
        has_next = to_come and state.status == "running" and not track.open_order
        run = len(snapshot.run) if self.visibility.gm and len(up) == 1 else 0
        awaited = self._awaited(snapshot, up)
        lines = self._journal(pages)
        return Overview(
            lanes=lanes,
            boards=[board for board in map(self._board, track.boards) if board.sections],
            journal=lines[-JOURNAL_LINES:],
            clock=self._clock(snapshot, lanes),
            waiting=self.visibility.language.say(self._waiting(snapshot, awaited)),
            awaited=awaited,
            turns=[TurnView(id, f"{id}:{state.combatants[id].turns}", run if run > 1 else 0) for id in up],
            next=_next_turn(snapshot, to_come[0], up) if has_next else None,
            game=self.visibility.render(snapshot.rules.title),
            unit=self.visibility.render(track.unit),
            hidden_cards=hidden_cards,
            outcome=outcomes.latest(lines, str(state.underway.rev) if state.underway else ""),
        )

    def _clock(self, snapshot: Snapshot, lanes: list[Lane]) -> Clock:
        """A clock that stood where the viewer sees nobody would give away whoever is there."""
        track, state = snapshot.track, snapshot.state
        clock = Clock(track.heading, track.round, state.seconds)
        if state.last_seen and not self.visibility.gm and not any(lane.now for lane in lanes):
            clock = state.last_seen
        return replace(clock, heading=self.visibility.render(clock.heading))

    def _lanes(self, snapshot: Snapshot) -> tuple[list[Lane], set[str]]:
        # A pause has to look like a hidden combatant's turn, or that turn would be a giveaway.
        stopped = snapshot.state.status == "ended" or (snapshot.state.paused and not self.visibility.gm)
        lanes, hidden_cards = [], set()
        for lane in snapshot.track.lanes:
            cards = []
            for card in lane.cards:
                if stopped and card.state == "active":
                    card = replace(card, state="waiting")
                if seen := self.card(card):
                    cards.append(seen)
                else:
                    hidden_cards.add(card.key)
            if cards:
                lanes.append(Lane(lane.at, self.visibility.render(lane.label), cards, lane.now))
        return lanes, hidden_cards

    def card(self, card: Card) -> Card | None:
        visibility, render, meter = self.visibility, self.visibility.render, card.meter
        if card.combatant in visibility.hidden or not (label := render(card.label)):
            return None
        if meter and meter.private and not visibility.knows_numbers(card.combatant or ""):
            meter = None
        notes = card.notes and tuple(filter(None, map(render, card.notes)))
        why, score = render(card.why), render(card.score)
        return Card(card.key, card.combatant, label, card.state, notes, why, meter, card.link, score)

    def _board(self, board: Board) -> Board:
        render = self.visibility.render
        seen = (Section(render(one.title), [*filter(None, map(render, one.lines))]) for one in board.sections)
        return Board(render(board.title), [section for section in seen if section.title and section.lines])

    def _journal(self, pages: Sequence[Page]) -> list[LineView]:
        """The last lines, back to where the actions that they belong to began."""
        lines: list[LineView] = []
        first = 0
        for page in reversed(pages):
            if len(lines) < JOURNAL_LINES:
                first = min(first or page.rev, first_rev(page))
            elif page.rev < first:
                break
            lines[:0] = self.page(page)
        return lines

    def page(self, page: Page) -> list[LineView]:
        return outcomes.read_page(page.rev, page.lines, page.undone, self.visibility.at(page.rev))

    def _awaited(self, snapshot: Snapshot, up: list[str]) -> list[str]:
        visibility, state = self.visibility, snapshot.state
        if state.paused:
            return []
        if not (open_prompts := prompts.open_prompts(snapshot.scene)):
            return up
        asked = dict.fromkeys(one.actor for one in open_prompts if one.actor and visibility.sees(one.actor))
        # Only the GM and its owners may know that an NPC has a choice to make.
        return [id for id in asked if state.combatants[id].side == "pc" or visibility.owns(id)]

    def _waiting(self, snapshot: Snapshot, awaited: list[str]) -> str:
        visibility, state = self.visibility, snapshot.state
        if state.status != "running":
            return ""
        if awaited:
            shown = [visibility.name(id) for id in awaited[:_NAMED_IN_WAIT]]
            count = len(awaited) - len(shown)
            more = [t("{count} more", count=count)] if count else []
            return t("Waiting for {items}.", items=listing(shown + more))
        if state.paused and visibility.gm:
            return t("Play is paused.")
        if state.paused or state.prompts or any(card.state == "active" for card in snapshot.queue):
            return NEUTRAL_WAIT
        return visibility.settle(snapshot.track.waiting) or NEUTRAL_WAIT

    # Offers

    def _offers_for_viewer(self, snapshot: Snapshot, context: Context) -> list[Offer]:
        viewer = self.visibility.viewer
        if viewer.role == "screen" or context.at is not None or context.unplayable:
            return []
        history = context.history_offers(viewer) if context.history_offers else ()
        if viewer.role == "gm":
            return [*snapshot.offers, *history, *context.standing.offers]
        own = snapshot.offers_of(self.visibility.mine)
        if is_stalled(snapshot, self.visibility):
            # Even closed, the offers of their own turn would tell a pause from a hidden turn.
            own, history = [actions.waiting(one) for one in own if one.action == "answer"], ()
        return [*own, *self.shared_offers(snapshot.shared_offers), *history]


@lru_cache(maxsize=128)
def _stats_in(rules: Ruleset[Any], language: Language) -> tuple[Field, ...]:
    return language.say_all(rules.shown_stats)


@lru_cache(maxsize=128)
def _labels_in(rules: Ruleset[Any], language: Language) -> dict[str, str]:
    labels = language.say_all(rules.labels).items()
    return {name: label for name, label in labels if label != name.replace("_", " ").capitalize()}


def _next_turn(snapshot: Snapshot, id: str, up: list[str]) -> TurnView:
    """A turn that is suspended or paused has begun already, and keeps its key."""
    turn = snapshot.state.combatants[id].turns
    if id in up or not snapshot.scene.in_turn(id):
        turn += 1
    return TurnView(id, f"{id}:{turn}")
