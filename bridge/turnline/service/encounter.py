"""One live encounter. A command goes: check and play (the engine), commit (the store), notify watchers."""

import dataclasses
import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import msgspec
from gevent.lock import Semaphore
from msgspec.structs import replace

from ..catalog import Catalog
from ..engine.dice import Chance, Cup
from ..engine.errors import Refusal, invalid
from ..engine.forecast import forecast
from ..engine.identity import cast_for, record_changes
from ..engine.legality import is_stalled
from ..engine.model import GM, SCREEN, Cast, Command, Line, Token, Viewer
from ..engine.snapshot import Snapshot
from ..engine.step import StepResult, reroll, step
from ..engine.tabletop import overlay, sync
from ..engine.take_back import play_and_judge
from ..engine.text import secret, t
from ..engine.views.build import Builder, Context, build_view
from ..engine.views.cache import ViewCache
from ..engine.views.model import LineView, View
from ..engine.views.visibility import Visibility
from ..store import Store
from ..store.database import Statement
from ..store.encounters import Cursor, Entry, Record
from . import history, journal
from .access import not_found
from .campaign import sheets
from .campaign.joining import KEEP, standing, to_keep
from .campaign.lease import caught_up, news_of
from .campaign.party import Characters, Party
from .campaign.settling import Change, is_due, settle
from .options import after_change_of_game
from .pacing import pacer
from .records import read_snapshot, summarised
from .uninstalled import Uninstalled
from .view_json import OutgoingView


class Encounter:
    def __init__(
        self,
        record: Record,
        store: Store,
        catalog: Catalog,
        chance: Chance,
        party: Party,
        notify: Callable[[Record], None],
    ) -> None:
        self.record = record
        self.lock = Semaphore()
        self.deleted = False
        self._store, self._catalog, self._chance, self._notify = store, catalog, chance, notify
        self.history = history.History(store.encounters, record.id)
        self._party = party
        self._characters: Characters | None = None
        """The table's characters as they were when it last caught up with them."""
        self._stored_cast = cast = store.encounters.cast(record.id)
        self.snapshot = self._restore(self.history.cursor.head, cast, self.history.last.rev)[0]
        self.views = ViewCache(self.snapshot, self._context())

    # Changing it

    def command(self, command: Command, sender: Viewer, stored: Callable[[], None] = lambda: None) -> None:
        """Returns once the command is on disk. A resend of one that is there already does nothing.

        `stored` is called at that moment, so that the sender can hear before the rest of the table.
        """
        with self.lock:
            self._check_open(sender)
            self._catch_up()
            # Holding the old views puts off the work of freeing them until the new ones are out.
            _old_views = self.views
            entry = self._next_entry(sender)
            if not self._is_resend(command, entry):
                self._carry_out(command, sender, entry)
            try:
                stored()
            finally:
                self._notify(self.record)

    def _carry_out(self, command: Command, sender: Viewer, entry: Entry) -> None:
        if command.action in history.ACTIONS:
            self._check_travel(command, sender)
        if command.action == KEEP:
            self._keep_characters(command, sender, entry)
            return
        if command.action == "reroll":
            played, stepped = self._reroll(command, entry)
        elif command.action in history.ACTIONS:
            after = self._travel(command, entry)
            self._commit(entry, Change(after, passed=self._passed(entry), is_fresh=False), command.id)
            return
        else:
            played, stepped = command, self._play(command, sender, entry)
        if stepped.snapshot.rules.id != self.snapshot.rules.id:
            stepped.snapshot = after_change_of_game(self._store, self.record, stepped.snapshot)
        _fill_entry(entry, stepped)
        if stepped.rolled:
            entry.rolled = Command(played.action, played.actor, played.args, force=played.force)
        self._commit(entry, Change(stepped.snapshot, stepped.arrivals, command.namesakes), command.id)

    def _keep_characters(self, command: Command, sender: Viewer, entry: Entry) -> None:
        ids = to_keep(command, sender, self.snapshot, self.record, self._party.characters(self.record.table))
        after = dataclasses.replace(self.snapshot, rev=entry.rev)
        self._commit(entry, Change(after, namesakes=command.namesakes, kept=ids), command.id)

    def sync(self, tokens: list[Token]) -> None:
        """Takes in a tabletop's whole list of tokens."""
        with self.lock:
            self._check_open(GM)
            # A tabletop clears its own list when a fight is over, and ours should stay as it ended.
            if self.snapshot.state.status == "ended":
                return
            self._catch_up()
            known = {one.token.id for one in self.snapshot.cast.values() if one.token and not one.token.gone}
            new = {token.sheet for token in tokens if token.sheet and token.id not in known}
            actors = sheets.remembered(self._store, self.record.table, new)
            stepped = sync.sync(self.snapshot, tokens, actors, self._paced_chance())
            after = stepped.snapshot
            if not stepped.changed and after.state != self.snapshot.state:
                # An edit needs no step of its own, unless a restart could not lay it over the last one.
                again = self._restore(self.history.head.rev, after.cast, after.rev)[0]
                stepped.changed = again.state != after.state
            if stepped.changed or after.cast != self.snapshot.cast:
                entry = self._next_entry(GM)
                _fill_entry(entry, stepped)
                self._commit(entry, Change(after, stepped.arrivals), None)
                self._notify(self.record)

    def follow_party(self) -> None:
        """Catches up for a reader, who should get a view even if the disk is full."""
        if self._party.characters(self.record.table) is not self._characters:
            with self.lock, suppress(Refusal):
                self._catch_up()

    def _catch_up(self) -> None:
        """Takes in what has been changed of its characters elsewhere."""
        characters, before = self._party.characters(self.record.table), self.snapshot
        if characters is self._characters:
            return
        follows = before.characters and type(before.rules) is not Uninstalled
        cast = caught_up(before, self.record.id, characters) if follows else before.cast
        if cast is not before.cast and before.state.status == "running":
            entry = self._next_entry(GM)
            after = self._restore(self.history.head.rev, cast, entry.rev)[0]
            entry.lines = news_of(before, after)
            entry.ended = [id for id in before.state.acting if id not in after.state.acting]
            self._store_change(entry, Change(after, is_fresh=False), None)
            self._characters = characters
            self._notify(self.record)
            return
        # A prepared encounter stores nothing now, or each blow of a fight would add to the history of all.
        self._characters = characters
        self._set_snapshot(
            before if cast is before.cast else self._restore(self.history.head.rev, cast, before.rev)[0]
        )

    def follow_manifest(self) -> None:
        """Takes up a correction to the table's own game, until the encounter has first been started."""
        record, old = self.record, self.snapshot
        if record.status != "setup" or record.started or not old.rules.manifest:
            return
        self._catalog.refresh()
        rules = self._catalog.get(record.ruleset)
        if not rules or rules.manifest in ("", old.rules.manifest) or self._catalog.is_ours(rules.id):
            return
        record = replace(record, manifests=record.manifests | {rules.id: rules.manifest})
        with self.lock, suppress(Refusal):
            corrected = read_snapshot(old.stored, old.cast, old.rev, record, self._catalog)
            self._store.encounters.relabel(record)
            self.record, self.snapshot = record, corrected
            self.views = ViewCache(corrected, self._context())
            self._notify(record)

    def relabel(self, **changes: Any) -> None:
        with self.lock:
            if self.deleted:
                raise not_found()
            record = replace(self.record, **changes)
            self._store.encounters.relabel(record)
            self.record = record
            self._set_snapshot(self.snapshot)
            self._notify(record)

    def _check_open(self, viewer: Viewer) -> None:
        self.check_visible(viewer)
        if type(self.snapshot.rules) is Uninstalled:
            raise self.snapshot.rules.refusal()

    def _next_entry(self, sender: Viewer) -> Entry:
        cursor = self.history.cursor
        return Entry(self.snapshot.rev + 1, "note", round(time.time(), 1), cursor, cursor, sender.user)

    def _is_resend(self, command: Command, entry: Entry) -> bool:
        if command.id is None:
            return False
        entry.digest = _digest(command)
        earlier = self._store.encounters.entry_of_command(self.record.id, entry.user, command.id)
        if earlier and earlier.digest != entry.digest:
            raise invalid(t("That id was used for a different command."), "id")
        return earlier is not None

    def _play(self, command: Command, sender: Viewer, entry: Entry) -> StepResult:
        chance, since = self._paced_chance(), self.history.since(command.rev)
        if sender.role == "player":
            stepped, entry.fair = play_and_judge(self.snapshot, command, sender, chance, since)
        else:
            stepped = step(self.snapshot, command, sender, chance, since)
        if stepped.rolled:
            entry.base = self.history.head.rev
        return stepped

    def _reroll(self, command: Command, entry: Entry) -> tuple[Command, StepResult]:
        """Plays the last step's command again, on the state from before it, and gives that command too."""
        head = self.history.head
        assert head.rolled is not None
        again = replace(head.rolled, rolls=command.rolls, real_dice=command.real_dice)
        base = self._restore(head.base, self.snapshot.cast, self.snapshot.rev)[0]
        stepped = reroll(base, again, self._paced_chance())
        text = t("The GM has the last roll made again.")
        stepped.lines.insert(0, Line(text if self._was_seen(head) else secret(text), "undo"))
        entry.base = head.base
        ended = [*stepped.ended, *self.snapshot.state.acting]
        return again, dataclasses.replace(stepped, changed=True, label=t("the reroll"), ended=ended)

    def _paced_chance(self) -> Chance:
        return Chance(self._chance.face, self._chance.key, pacer())

    def _check_travel(self, command: Command, viewer: Viewer) -> None:
        stalled = is_stalled(self.snapshot, Visibility(viewer, self.snapshot.known))
        self.history.check(command, viewer, self._allows_take_back and not stalled)

    def _was_seen(self, entry: Entry) -> bool:
        """Whether the whole table could read any of an entry's lines."""
        return bool(Builder(Visibility(SCREEN, self.snapshot.known)).page(entry))

    def _travel(self, command: Command, entry: Entry) -> Snapshot:
        self.history.travel(command, entry, self._was_seen)
        restored, edit_lines = self._restore(entry.cursor.head, self.snapshot.cast, entry.rev)
        if type(restored.rules) is Uninstalled:
            raise Refusal(
                t("That moment was in the game “{id}”, which is not installed.", id=restored.rules.id)
            )
        entry.lines += edit_lines
        entry.ended = list({*self.snapshot.state.acting, *restored.state.acting})
        cast = restored.cast
        if command.action == history.FREE_MOVE and (mover := self.history.head.mover) in restored.scene:
            scene = restored.working_copy(Cup(self._chance, {}), GM)
            scene.rev = entry.rev
            scene.put(mover, self.history.head.destination)
            cast = scene.cast
        return dataclasses.replace(restored, cast=record_changes(cast, restored.state, entry.rev))

    def _passed(self, entry: Entry) -> Iterator[Snapshot]:
        """The states that a move through history passes on its way."""
        for rev in self.history.between(self.history.head.rev, entry.cursor.head):
            yield self._restore(rev, self.snapshot.cast, entry.rev)[0]

    def _commit(self, entry: Entry, change: Change, command_id: str | None) -> None:
        before = self.record, self.snapshot.state.options
        self._store_change(entry, change, command_id)
        # Each of these can bring in a combatant who is behind their character.
        has_changed = (self.record, self.snapshot.state.options) != before
        if entry.kind in ("undo", "redo") or change.kept or has_changed:
            self._characters = None
        # The command is on disk by now, and its sender must hear so.
        with suppress(Refusal):
            self._catch_up()

    def _store_change(self, entry: Entry, change: Change, command_id: str | None) -> None:
        before, record = self.snapshot, summarised(self.record, change.after)
        if entry.kind == "step" and before.state.status == "setup" and change.after.state.status != "setup":
            entry.prepared = {id: before.cast[id] for id in before.state.combatants}
        also = list(sheets.remembering(self._store, record.table, before, change.after))
        if not is_due(record, before, change):
            self._save(record, entry, change.after, command_id, also)
            return
        record = replace(record, party=record.party or bool(change.kept))
        with self._party.drafting(record.table) as draft:
            after = settle(draft, record, entry, before, change, self._chance)
            self._save(record, entry, after, command_id, [*also, *draft.statements])

    def _save(
        self, record: Record, entry: Entry, after: Snapshot, command_id: str | None, also: list[Statement]
    ) -> None:
        # The track and the offers come first, so that a state that its ruleset cannot show is never saved.
        after.track, after.offers  # noqa: B018
        self._store.encounters.append(
            record.id,
            entry,
            after.stored if entry.kind == "step" else None,
            command_id,
            None if record == self.record else record,
            None if after.cast is self._stored_cast else after.cast,
            also,
        )
        self._stored_cast = after.cast
        self.record = record
        self.history.append(entry)
        self._set_snapshot(after)

    # Looking at it

    def check_visible(self, viewer: Viewer) -> None:
        private = self.record.rehearsal or self.snapshot.state.status == "setup"
        if self.deleted or (private and viewer.role != "gm"):
            raise not_found()

    def view(self, viewer: Viewer) -> View:
        self.check_visible(viewer)
        return self.views.view(viewer)

    def encoded_view(self, viewer: Viewer) -> OutgoingView:
        return OutgoingView(self.view(viewer), self.views)

    def forecast(self, command: Command, viewer: Viewer) -> View:
        self._check_open(viewer)
        # A long forecast gives way, and play may move on meanwhile.
        entry, pages = self._next_entry(viewer), list(self.history.recent)
        if command.action == KEEP:
            raise Refusal(t("That is no step of play, so it has no forecast."))
        if command.action in history.ACTIONS:
            self._check_travel(replace(command, rev=None), viewer)
            uncertain = command.action == "reroll"
            ahead = self.snapshot if uncertain else self._travel(command, entry)
            outlook = None
        else:
            result = forecast(self.snapshot, command, viewer, self._paced_chance())
            ahead, outlook, uncertain = result.snapshot, result.outlook, result.uncertain
            entry.lines = result.lines
        context = Context(self.record.id, self.record.name, [*pages, entry])
        view = ViewCache(ahead, context).view(viewer)
        outlook = outlook and Builder(Visibility(viewer, ahead.known)).outlook(outlook)
        return replace(view, rev=entry.rev - 1, uncertain=uncertain, writes=(), outlook=outlook)

    def past(self, rev: int, viewer: Viewer) -> View:
        """The view as it was, and no more than this viewer could see then or can see now."""
        self.check_visible(viewer)
        if rev > self.snapshot.rev:
            raise not_found("moment")
        then = self.snapshot_at(rev)
        if viewer.role != "gm" and then.state.status == "setup":
            raise not_found("moment")
        pages = self._store.encounters.before(self.record.id, rev + 1, history.RECENT)
        return build_view(then, viewer, Context(self.record.id, self.record.name, pages, at=rev))

    def snapshot_at(self, rev: int) -> Snapshot:
        return self._read(self.history.entry(rev).cursor.head, self.snapshot.cast, rev)

    def entries(self) -> Iterator[Entry]:
        return journal.entries(self._store.encounters, self.record.id)

    def journal(
        self, viewer: Viewer, before: int | None = None, after: int | None = None
    ) -> tuple[list[LineView], int | None]:
        self.check_visible(viewer)
        store, id = self._store.encounters, self.record.id
        visibility = Visibility(viewer, self.snapshot.known)
        if after is not None:
            return journal.page_after(store, id, visibility, after)
        return journal.page_before(store, id, visibility, self.snapshot.rev + 1 if before is None else before)

    @property
    def _allows_take_back(self) -> bool:
        return bool(self.snapshot.scene.option("take_back"))

    def _set_snapshot(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.views = ViewCache(snapshot, self._context(), self.views)

    def _context(self) -> Context:
        rules = self.snapshot.rules
        return Context(
            self.record.id,
            self.record.name,
            self.history.recent,
            partial(self.history.offers, take_back=self._allows_take_back),
            self.history.head.rev,
            unplayable=rules.notice if type(rules) is Uninstalled else "",
            standing=standing(self.snapshot, self.record, self._party.characters(self.record.table)),
            mover=self.history.head.mover,
        )

    def _restore(self, step: int, cast: Cast, rev: int) -> tuple[Snapshot, list[Line]]:
        """A step's state, in which each id means whom it meant then, with later hand edits laid over it."""
        restored = self._read(step, cast, rev)
        if type(restored.rules) is Uninstalled:
            return restored, []
        cast_then = cast_for(cast, restored.state, step)
        return overlay.lay_over(dataclasses.replace(restored, cast=cast_then), step)

    def _read(self, step: int, cast: Cast, rev: int) -> Snapshot:
        stored = self._store.encounters.state(self.record.id, step)
        return read_snapshot(stored, cast, rev, self.record, self._catalog)


def _fill_entry(entry: Entry, stepped: StepResult) -> None:
    entry.lines = stepped.lines
    if stepped.changed:
        entry.kind, entry.cursor = "step", Cursor(entry.rev)
        entry.label, entry.acted, entry.ended = stepped.label, stepped.acted, stepped.ended
        if stepped.mover:
            entry.mover, entry.destination = stepped.mover


def _digest(command: Command) -> str:
    meaning = msgspec.json.encode(replace(command, rev=None), order="sorted")
    return hashlib.blake2s(meaning, digest_size=8).hexdigest()
