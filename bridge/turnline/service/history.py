"""Where an encounter stands in its own history, and the moves through it: undo, redo, rewind, reroll.

Invariants:

1. History only grows. Each accepted command appends one entry, whose rev is the last rev plus one.
2. Only a "step" entry holds a state. A "note" changes only what is outside undo, such as a name. An "undo"
   or a "redo" points at an earlier step, so nothing is replayed and no die is rolled again.
3. Each entry has the cursor from before it (`was`) and the one after it (`cursor`). In a cursor, `head` is
   the step whose state is current, and `redo` is the undo that a redo would reverse.
4. An undo moves the head to where it was before the head's own step. A redo restores the cursor that its
   undo found, so several undos are redone in reverse order. A new step clears `redo`, and a note keeps it.
5. A step is `undone` exactly when following `was.head` back from the head does not reach it.
6. A `History` changes only in `append`, after the store has committed, so a failed write leaves it as it was.

An example, with each cursor written as (head, redo):

    rev  command     kind  was     cursor  steps that are undone
    0    (created)   step          (0, -)
    1    start       step  (0, -)  (1, -)
    2    Ana spends  step  (1, -)  (2, -)
    3    undo        undo  (2, -)  (1, 3)  2
    4    rename Bo   note  (1, 3)  (1, 3)  2
    5    redo        redo  (1, 3)  (2, -)
    6    undo        undo  (2, -)  (1, 6)  2
    7    Ana waits   step  (1, 6)  (7, -)  2, which no redo can bring back now

A rewind is one undo over several steps. A reroll is a new step, played on the state from before the roll.
"""

from collections import deque
from collections.abc import Callable, Iterator

from ..engine.errors import Refusal, forbidden, invalid
from ..engine.fields import Field
from ..engine.legality import Since, stale
from ..engine.model import Command, Line, Viewer
from ..engine.offers import Offer, offer
from ..engine.text import phrase, secret, t, who
from ..engine.validation import read_values
from ..schemas import LARGEST_REV
from ..store.encounters import Cursor, Encounters, Entry, damaged
from .pacing import pacer

FREE_MOVE = "free_move"
"""It undoes a Move, and leaves the token where the Move led."""
ACTIONS = ("undo", "redo", "rewind", "reroll", FREE_MOVE)
RECENT = 48
"""This many entries stay in memory: enough for the journal's last lines and nearly any late command."""
OLDEST_VIEW = 2000
"""A command that answers a view more entries ago than this is refused as stale without being checked."""

_NOTHING_TO = {
    "undo": t("There is nothing to undo."),
    "redo": t("There is nothing to redo."),
    "reroll": t("There is nothing to reroll."),
    "rewind": t("There is nothing to rewind."),
    FREE_MOVE: t("The last step was no Move."),
}
_TO = Field.number("to", t("Journal line"), 0, LARGEST_REV)
_REWIND = offer("rewind", t("Rewind to here"), _TO, place="none")
_FREE_MOVE = offer(
    FREE_MOVE, t("Free placing"), place="header", help=t("The token stays, and the Move is undone.")
)


class History:
    def __init__(self, store: Encounters, id: str) -> None:
        self._store, self._id = store, id
        self.recent: deque[Entry] = deque(maxlen=RECENT)
        entries = store.before(id, LARGEST_REV, RECENT)
        if not entries:
            raise damaged(LookupError("no entries"))
        self.last = entries[-1]
        # Tokens that merely moved may have written many entries since the last one with journal lines.
        while entries and len(self.recent) < RECENT and self.last.rev - entries[-1].rev < OLDEST_VIEW:
            for entry in reversed(entries):
                if _worth_keeping(entry) and len(self.recent) < RECENT:
                    self.recent.appendleft(entry)
            if len(self.recent) < RECENT:
                entries = store.before(id, entries[0].rev, RECENT)
        self._covered_from = self.recent[0].rev if self.recent else self.last.rev
        self.head = self.entry(self.cursor.head)

    @property
    def cursor(self) -> Cursor:
        return self.last.cursor

    def entry(self, rev: int) -> Entry:
        for entry in reversed(self.recent):
            if entry.rev == rev:
                return entry
        if stored := self._store.entry(self._id, rev):
            return stored
        raise damaged(LookupError(f"no entry {rev}"))

    def append(self, entry: Entry) -> None:
        """Follows an entry that the store has committed."""
        if entry.kind == "undo":
            for one in self.recent:
                if one.kind == "step" and one.rev > entry.cursor.head:
                    one.undone = True
        elif entry.kind == "redo":
            self._mark_redone(entry)
        self.last = entry
        if _worth_keeping(entry):
            self.recent.append(entry)
            self._covered_from = self.recent[0].rev
        if entry.cursor.head != self.head.rev:
            self.head = self.entry(entry.cursor.head)

    def _mark_redone(self, redo: Entry) -> None:
        """The steps that are current again are the chain from the new head back to the old."""
        steps, rev = {one.rev: one for one in self.recent}, redo.cursor.head
        while redo.was and rev > redo.was.head and (step := steps.get(rev)) and step.was:
            step.undone, rev = False, step.was.head

    def since(self, rev: int | None) -> Since:
        since = Since()
        if rev is None or rev == self.last.rev:
            return since
        if not 0 < self.last.rev - rev <= OLDEST_VIEW:
            raise stale()
        in_memory = rev + 1 >= self._covered_from
        entries = self.recent if in_memory else self._store.after(self._id, rev, OLDEST_VIEW)
        for entry in entries:
            if entry.rev > rev and entry.kind != "note":
                since.steps += 1
                since.acted.update(entry.acted)
                since.ended.update(entry.ended)
        return since

    def offers(self, viewer: Viewer, take_back: bool) -> Iterator[Offer]:
        if viewer.role == "gm" or (take_back and self._may_take_back(viewer)):
            why = "" if self.head.was else _NOTHING_TO["undo"]
            # Undo leaves a reveal alone, so right after one its key goes to the command that takes it back.
            lines = self.recent[-1].lines if viewer.role == "gm" and self.recent else ()
            back = lines[0].way_back if lines else None
            if back:
                yield offer(back.action, t("Take back the reveal"), args=back.args, hotkey="z")
            label = t("Undo {label}", label=self.head.label) if self.head.label else t("Undo")
            yield offer("undo", label, place="header", hotkey="" if back else "z", why=why)
        if viewer.role != "gm":
            return
        if self.cursor.redo is not None:
            yield offer(
                "redo",
                t("Redo {label}", label=self.entry(self.cursor.redo).label),
                place="header",
                hotkey="y",
            )
        if self.head.rolled:
            yield offer("reroll", t("Reroll {label}", label=self.head.label), place="menu")
        if self.head.mover:
            yield _FREE_MOVE
        yield _REWIND

    def _may_take_back(self, viewer: Viewer) -> bool:
        for latest in reversed(self.recent):
            if latest.kind != "note":
                return latest.fair and viewer.user != "" and latest.user == viewer.user
        return False

    def check(self, command: Command, viewer: Viewer, take_back: bool) -> None:
        """Refuses a move through history that this viewer may not make now."""
        player_undoes = viewer.role == "player" and command.action == "undo"
        if viewer.role != "gm" and not player_undoes:
            raise forbidden(t("Only the GM can do that."))
        if command.actor is not None:
            raise invalid(t("“{action}” takes none.", action=command.action), "actor")
        if command.rolls and command.action != "reroll":
            raise invalid(t("This command rolls nothing."), "rolls")
        read_values([_TO] if command.action == "rewind" else [], command.args)
        if self.since(command.rev).steps:
            raise stale()
        if not any(one.action == command.action and not one.why for one in self.offers(viewer, take_back)):
            if viewer.role != "gm":
                raise forbidden(t("Only your own last move, if it rolled and revealed nothing. Ask the GM."))
            raise Refusal(_NOTHING_TO[command.action])

    def travel(self, command: Command, entry: Entry, seen: Callable[[Entry], bool]) -> None:
        """Makes `entry` the undo, rewind or redo that the command asks for.

        Players hear of it only if they had `seen` something of what it takes back or brings back.
        """
        if command.action == "redo":
            undo = self.entry(self.cursor.redo or 0)
            assert undo.was is not None
            entry.kind, entry.cursor, entry.acted = "redo", undo.was, undo.acted
            entry.lines = [_line(phrase("Redone: {label}."), undo.label, undo.acted, seen(undo))]
        elif command.action in ("undo", FREE_MOVE):
            assert self.head.was is not None
            self._go_back(entry, self.head.was.head, self.head.label)
            label = t("{label}, with its rolls", label=entry.label) if self.head.rolled else entry.label
            entry.lines = [_line(phrase("Undone: {label}."), label, entry.acted, seen(self.head))]
        else:
            to = self._step_at(command.args["to"])
            self._go_back(entry, to, t("all the steps that were rewound"))
            text = t("The GM rewinds play, with any rolls made since.")
            was_seen = any(seen(step) for step in self._steps_back_to(to))
            entry.lines = [Line(text if was_seen else secret(text), "undo")]

    def _go_back(self, entry: Entry, to: int, label: str) -> None:
        entry.kind, entry.cursor = "undo", Cursor(to, entry.rev)
        entry.label, entry.acted = label, self.head.acted

    def _steps_back_to(self, to: int) -> Iterator[Entry]:
        step, pause = self.head, pacer()
        while step.rev > to and step.was:
            yield step
            pause()
            step = self.entry(step.was.head)

    def between(self, start: int, end: int) -> list[int]:
        """The steps that lie between two, of which one led to the other, in order from `start`."""
        revs, step, pause = [], self.entry(max(start, end)), pacer()
        while step.was and step.was.head > min(start, end):
            pause()
            step = self.entry(step.was.head)
            revs.append(step.rev)
        return revs if start > end else revs[::-1]

    def _step_at(self, rev: int) -> int:
        if rev > self.last.rev:
            raise invalid(t("The journal has no such line."), "to")
        step = self.entry(self.entry(rev).cursor.head)
        if step.undone:
            raise Refusal(t("That moment was undone."))
        if step.rev == self.head.rev:
            raise Refusal(t("Play stands there now."))
        return step.rev


def _line(message: str, label: str, acted: list[str], seen: bool) -> Line:
    """Only the GM reads a step's label, as it may hold secrets. Players learn only who acted, if seen."""
    public = t(message, label=t("{name}’s last step", name=who(acted[0]))) if acted and seen else ""
    return Line(secret(t(message, label=label), public), "undo")


def _worth_keeping(entry: Entry) -> bool:
    return entry.kind != "note" or bool(entry.lines)
