"""Says what each column of a roster means, and what is doubtful about that."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..engine.fields import Choice, Field
from ..engine.ruleset import Ruleset
from . import names
from .names import COUNT, VISIBLE, key, quoted
from .previews import Doubt
from .tables import Table, is_untitled
from .values import fits, is_blank, is_flag, is_measure

NOTES, SKIP, OTHER = "notes", "skip", "other"
OWN = (*names.FACTS, COUNT, VISIBLE)
_EXTRA = (
    Field.flag("is_pc", "Is a player character"),
    Field.flag("is_npc", "Is an NPC"),
    Field("health_dice", "text", "Dice for health"),
)
_LIKELY = {
    "name": "monster, monsters, monster name, creature name, creatures, npc, npcs, npc name, enemy, enemies,"
    " foe, hero, pc, pc name, characters, combatants, char, full name, unit, who, nom, nombre, nome, naam,"
    " namn, navn, imię, имя",
    "hidden": "invisible, unseen, concealed, hiding, hidden from players, hide from players, starts hidden,"
    " start hidden, is invisible, not visible, gm only, dm only",
    "visible": "visibility, is visible, visible to players, shown to players, show to players, show, seen",
    "count": "number, amount, num, copies, number appearing, no, nr, n, x, anzahl",
    "side": "type, team, faction, kind, role, group, allegiance, alignment, category",
    "is_pc": "pc, is pc, is player, player character",
    "is_npc": "npc, is npc, enemy, is enemy, monster",
    "health": "current hp, hp current, cur hp, curr hp, hp now, hp left, remaining hp, current health,"
    " health current, current hit points, hit points current, hps",
    "max_health": "maximum hp, hp maximum, max hit points, hit points max, maximum hit points, total hp,"
    " hit point maximum, hp total",
    "health_dice": "hit points roll, hp roll, hp dice, hp formula",
    "portrait": "img, img url, image url, portrait url, avatar",
}
"""Titles that have a meaning only if their cells fit it and no other column has it."""
_REMARK = re.compile(r" ?[(\[][^()\[\]]*[)\]]$")


def likely_titles() -> list[Field]:
    return [Field(name, "text", "", aka=tuple(titles.split(", "))) for name, titles in _LIKELY.items()]


@dataclass
class Reading:
    """One column, as it is understood."""

    title: str
    cells: list[str]
    """Those that are not blank."""
    meaning: str = ""
    field: Field | None = None
    told: bool = False
    """Whether its meaning was given, rather than guessed."""


def meanings(rules: Ruleset[Any]) -> list[Choice]:
    fields = [Choice(name, field.label) for name, field in _fields(rules).items()]
    return [*fields, Choice(OTHER, "Another game’s stat"), Choice(SKIP, "Leave out")]


def _fields(rules: Ruleset[Any]) -> dict[str, Field]:
    own = {field.name: field for field in OWN}
    return own | {field.name: field for field in (*rules.stat_fields.values(), *_EXTRA)} | own


class Columns:
    """Meanings are given out from the surest to the least sure, and each field goes to one column."""

    def __init__(self, table: Table, rules: Ruleset[Any], others: Mapping[str, Field]) -> None:
        self.table, self.others = table, others
        self.fields = _fields(rules)
        self.known = names.index(OWN, rules.stat_fields.values())
        self.taken: dict[str, Reading] = {}
        self.doubts: list[Doubt] = []
        self.all = [
            Reading(title, [row.cells[n] for row in table.rows if not is_blank(row.cells[n])])
            for n, title in enumerate(table.header.cells)
        ]

    def settle(self, chosen: Mapping[str, str], remembered: Mapping[str, str]) -> None:
        self._check(chosen)
        chosen = {title.casefold(): meaning for title, meaning in chosen.items()}
        remembered = {title.casefold(): meaning for title, meaning in remembered.items()}
        waiting = self.all
        rules: tuple[Callable[[Reading], bool], ...] = (
            lambda column: self._as_told(column, chosen.get(column.title.casefold(), "")),
            lambda column: self._as_before(column, remembered.get(column.title.casefold(), "")),
            lambda column: self._as_before(column, self.table.hints.get(column.title, "")),
            self._by_title,
            self._by_likely_title,
            self._by_cells,
            self._as_notes,
        )
        for rule in rules:
            waiting = [column for column in waiting if not rule(column)]
        if "name" not in self.taken:
            advice = "The first row names the columns, such as Name, Side and the stats"
            said = f"{self.table.header.place}: There is no column called Name. {advice}."
            self.doubts.insert(0, Doubt(said, True))
        for name, column in self.taken.items():
            measured = next(filter(is_measure, column.cells), None)
            if measured and self.fields[name].kind == "number" and name not in ("health", "max_health"):
                self._doubt(column, f"Only the first number of {quoted(measured)} is taken, unconverted.")

    def _check(self, chosen: Mapping[str, str]) -> None:
        titles = {column.title.casefold() for column in self.all}
        for title, meaning in chosen.items():
            if title.casefold() not in titles:
                self.doubts.append(Doubt(f"There is no column {quoted(title)} to give a meaning to.", True))
            elif meaning not in (*self.fields, SKIP, OTHER):
                choices = ", ".join((*self.fields, SKIP))
                self.doubts.append(Doubt(f"{quoted(meaning)} is not one of: {choices}.", True, title))

    def _doubt(self, column: Reading, text: str, blocks: bool = False) -> None:
        said = f"{self.table.header.place}, column {quoted(column.title)}: {text}"
        self.doubts.append(Doubt(said, blocks, column.title))

    def _give(self, column: Reading, meaning: str) -> bool:
        if rival := self.taken.get(meaning):
            if rival.cells == column.cells or not column.cells:
                return self._give(column, SKIP)
            if rival.told and not column.told:
                taken = f"{quoted(rival.title)} is {self.fields[meaning].label}"
                self._doubt(column, f"It is kept in the notes, since {taken}.")
                return self._give(column, NOTES)
            both = f"{quoted(rival.title)} and {quoted(column.title)} are both {self.fields[meaning].label}"
            said = f"{self.table.header.place}: The columns {both}. Only one can count."
            self.doubts.append(Doubt(said, True, column.title))
            return True
        column.meaning = meaning
        column.field = self.others.get(key(column.title)) if meaning == OTHER else self.fields.get(meaning)
        if meaning not in (NOTES, SKIP, OTHER, "hidden", "visible"):
            self.taken[meaning] = column
        return True

    def _as_told(self, column: Reading, meaning: str) -> bool:
        column.told = meaning in (*self.fields, SKIP, OTHER)
        return column.told and self._give(column, meaning)

    def _as_before(self, column: Reading, meaning: str) -> bool:
        """What held for another file cannot let a column go unasked that might hide someone in this one."""
        if self._might_hide(column) and meaning not in ("hidden", "visible"):
            return False
        return meaning not in self.taken and self._as_told(column, meaning)

    def _might_hide(self, column: Reading) -> bool:
        telling = (is_flag(cell) or key(cell) in (*names.HIDING, *names.SHOWING) for cell in column.cells)
        if not column.cells or not names.might_hide(column.title):
            return False
        # A bonus to Stealth hides nobody, though it may happen to be 1.
        is_score = all(fits(COUNT, cell) for cell in column.cells) and not set(column.cells) <= {"0", "1"}
        return not is_score and (any(telling) or len(names.words(column.title).split()) == 1)

    def _by_title(self, column: Reading) -> bool:
        field = self.known.get(key(column.title))
        if not field:
            return False
        cells = column.cells
        if field.name == "owners" and cells and all(map(is_flag, cells)):
            return self._give(column, "is_pc")
        if field.name == "health" and self._health_is_the_maximum():
            return self._give(column, "max_health")
        wordy = sum(cell[:2].isalpha() for cell in cells) > len(cells) / 2
        # In a row or two that someone typed, a word is more likely a slip.
        if field.kind == "number" and wordy and (len(cells) > 2 or not self.table.layout):
            self._doubt(column, f"It holds words, so it is kept in the notes and not as {field.label}.")
            return self._give(column, NOTES)
        return self._give(column, field.name)

    def _health_is_the_maximum(self) -> bool:
        """Beside "Current HP", plain "HP" is the maximum, unless that has a column too."""
        titled = {field.name for one in self.all if (field := self.known.get(key(one.title)))}
        likely = {name for one in self.all for name in _likely(one.title)}
        return "health" in likely and "max_health" not in {*titled, *likely, *self.taken}

    def _by_likely_title(self, column: Reading) -> bool:
        bare = _REMARK.sub("", column.title)
        if column.title == "#" or _likely(column.title) == ["count"]:
            return self._as_count(column)
        for meaning in _likely(column.title):
            if self._suits(column, meaning):
                return self._give(column, meaning)
            if meaning in ("health", "max_health"):
                return self._give(column, meaning)
        if bare != column.title and (field := self.known.get(key(bare))) and field.name != NOTES:
            if column.title == f"{bare} (2)" and field.name in self.taken:
                return self._give(column, field.name)
            if field.name not in self.taken:
                self._doubt(column, f"It is taken as {field.label}.")
                return self._give(column, field.name)
        return False

    def _suits(self, column: Reading, meaning: str) -> bool:
        if meaning in self.taken:
            return False
        if meaning == "name":
            return not all(map(is_flag, column.cells))
        if meaning == "portrait":
            return all(cell.startswith(("http://", "https://")) for cell in column.cells)
        # A cell that is neither yes nor no is reported on its row, rather than lost with its column.
        return meaning in ("hidden", "visible") or (
            bool(column.cells) and all(fits(self.fields[meaning], cell) for cell in column.cells)
        )

    def _as_count(self, column: Reading) -> bool:
        if "count" in self.taken or not self._suits(column, "count"):
            return False
        if column.cells == [str(n + 1) for n in range(len(column.cells))]:
            if len(column.cells) > 1:
                self._doubt(column, "It seems to number the rows, so it is not taken as Count.")
            return self._give(column, SKIP)
        self._doubt(column, "It is taken as Count, the number of copies.")
        return self._give(column, "count")

    def _by_cells(self, column: Reading) -> bool:
        cells, untitled = column.cells, is_untitled(column.title)
        if untitled and (not cells or (column is self.all[0] and all(map(str.isdecimal, cells)))):
            return self._give(column, SKIP)
        if self._might_hide(column):
            advice = "Say whether it means Hidden, Visible or something else"
            self._doubt(column, f"It may be meant to hide someone from the players. {advice}.", True)
            return True
        if self._suits(column, "side") and not self.taken.keys() & {"is_pc", "is_npc"} and not untitled:
            self._doubt(column, "It is taken as Side, because of what it holds.")
            return self._give(column, "side")
        is_table = self.taken or self.table.layout == "bare"
        if is_table and "name" not in self.taken and cells and not any(fits(COUNT, cell) for cell in cells):
            self._doubt(column, "No column is called Name, so the names are taken from this one.")
            return self._give(column, "name")
        if untitled and self.table.layout != "bare":
            at = self.all.index(column)
            row = next(row for row in self.table.rows if not is_blank(row.cells[at]))
            stray = f"{row.place}: {quoted(row.cells[at])} is in column {at + 1}, which has no title"
            advice = "Name the column, or put quotes round a value that holds the separator"
            self.doubts.append(Doubt(f"{stray}. {advice}.", True, column.title))
            return True
        return False

    def _as_notes(self, column: Reading) -> bool:
        if key(column.title) in self.others and self.table.layout:
            return self._give(column, OTHER)
        # A short title such as Int is a word of its own, however like another it is.
        meant = names.meant(column.title, self.known) if len(key(column.title)) > 3 else None
        if column.cells and meant and meant.name not in self.taken:
            self._doubt(column, f"It is kept in the notes. If it means {meant.label}, say so.")
        elif column.cells and names.might_hide(column.title) and self.table.layout:
            self._doubt(column, "It is kept in the notes, and hides nobody.")
        return self._give(column, NOTES)


_BY_LIKELY_TITLE = [(key(title), name) for name, titles in _LIKELY.items() for title in titles.split(", ")]


def _likely(title: str) -> list[str]:
    wanted = key(title)
    return [name for known, name in _BY_LIKELY_TITLE if known == wanted]
