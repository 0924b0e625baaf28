"""Says what each column of a roster means: a field, a stat, `NOTES`, `SKIP` or `OTHER_GAME`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from ..catalog import Catalog
from ..engine.fields import Choice, Field
from ..engine.ruleset import Ruleset
from ..engine.text import t
from . import previews
from .cell_values import fits, is_blank, is_flag, is_measure
from .matching import closest_field, index_fields, index_titles, lowercase_words, match_key
from .previews import Doubt, Preview, quoted, shortened
from .tables import KnownTitles, Table, is_untitled
from .vocabulary import COMBATANT_FIELDS, COUNT, HIDING_WORDS, POSSIBLE_FIELDS, SHOWING_WORDS, might_hide

NOTES, SKIP, OTHER_GAME = "notes", "skip", "other"
ASK = ""
"""Stands for the meaning of a column about which the GM is asked."""
_EXTRA_FIELDS = (
    Field.flag("is_pc", t("Is a player character")),
    Field.flag("is_npc", t("Is an NPC")),
    Field("health_dice", "text", t("Dice for health")),
    Field.number("temp", t("Temporary points")),
)
_POSSIBLE_MEANINGS = [(match_key(title), field.name) for field in POSSIBLE_FIELDS for title in field.aka]
_BRACKETS_AT_END = re.compile(r" ?[(\[][^()\[\]]*[)\]]$")


def every_title(catalog: Catalog) -> KnownTitles:
    """The titles that mark a row as a header, in whatever game."""
    return index_fields(POSSIBLE_FIELDS) | index_titles(COMBATANT_FIELDS, _every_stat(catalog))


def _every_stat(catalog: Catalog) -> list[Field]:
    return [field for rules in catalog.values() for field in rules.stat_fields.values()]


def _possible_meanings(title: str) -> list[str]:
    wanted = match_key(title)
    return [meaning for known, meaning in _POSSIBLE_MEANINGS if known == wanted]


def _numbers_the_rows(cells: list[str]) -> bool:
    """Row numbers only ever rise, though a deleted row leaves a gap."""
    numbers = [int(cell) for cell in cells if cell.isascii() and cell.isdecimal() and len(cell) < 9]
    is_rising = len(numbers) == len(cells) > 1 and numbers == sorted(set(numbers))
    return is_rising and (len(numbers) > 3 or numbers[-1] == len(numbers))


@dataclass
class Column:
    title: str
    cells: list[str]
    """The cells that are not blank."""
    meaning: str = ASK
    field: Field | None = None
    is_guessed: bool = True


class Columns:
    """Meanings are given out from the surest to the least sure, and each field goes to one column."""

    def __init__(self, table: Table, rules: Ruleset[Any], catalog: Catalog) -> None:
        self.table = table
        common = {field.name: field for field in COMBATANT_FIELDS}
        stats = {field.name: field for field in (*rules.stat_fields.values(), *_EXTRA_FIELDS)}
        self.fields = common | {name: field for name, field in stats.items() if name not in common}
        self.fields_by_title = index_titles(COMBATANT_FIELDS, rules.stat_fields.values())
        self.stats_of_any_game = {match_key(stat.name): stat for stat in _every_stat(catalog)}
        self.taken: dict[str, Column] = {}
        self.doubts: list[Doubt] = []
        self.all = [
            Column(title, [row.cells[n] for row in table.rows if not is_blank(row.cells[n])])
            for n, title in enumerate(table.header.cells)
        ]

    def assign_meanings(self, chosen: Mapping[str, str], remembered: Mapping[str, str]) -> None:
        self._check_choices(chosen)
        chosen = {title.casefold(): meaning for title, meaning in chosen.items()}
        remembered = {title.casefold(): meaning for title, meaning in remembered.items()}
        # Each of these returns a meaning, or None to leave the column to the next.
        ways: tuple[Callable[[Column], str | None], ...] = (
            lambda column: self._by_choice(column, chosen.get(column.title.casefold())),
            lambda column: self._by_hint(column, remembered.get(column.title.casefold())),
            lambda column: self._by_hint(column, self.table.hints.get(column.title)),
            self._by_title,
            self._by_possible_title,
            self._by_cells,
            self._as_last_resort,
        )
        undecided = self.all
        for way in ways:
            columns, undecided = undecided, []
            for column in columns:
                meaning = way(column)
                if meaning is None:
                    undecided.append(column)
                elif meaning != ASK:
                    self._assign(column, meaning)
        # A list of players has no other names than theirs.
        if "name" not in self.taken and (players := self.taken.get("owners")) and players.is_guessed:
            self._doubt(players, t("No column is called Name, so the names are taken from this one."))
            self._assign(self.taken.pop("owners"), "name")
        if "name" not in self.taken:
            advice = t("The first row names the columns, such as Name, Side and the stats.")
            text = t(
                "{place}: There is no column called Name. {advice}",
                place=self.table.header.place,
                advice=advice,
            )
            self.doubts.insert(0, Doubt(text, blocks=True))
        elif not self.taken.keys() & {"health", "max_health", "health_dice"}:
            self.doubts.append(Doubt(t("No column is taken as Health, so nobody’s is kept.")))
        if (counts := self.taken.get("count")) and counts.is_guessed and _numbers_the_rows(counts.cells):
            self._doubt(counts, t("It may number the rows, but is taken as the number of copies."))
        for name, column in self.taken.items():
            measure = next(filter(is_measure, column.cells), None)
            if measure and self.fields[name].kind == "number" and name not in ("health", "max_health"):
                self._doubt(
                    column, t("Only the first number of {text} is taken, unconverted.", text=quoted(measure))
                )

    def show_in(self, preview: Preview) -> None:
        preview.meanings = [Choice(name, field.label) for name, field in self.fields.items()]
        preview.meanings += [Choice(OTHER_GAME, t("Another game’s stat")), Choice(SKIP, t("Leave out"))]
        for column in self.all:
            if column.cells or not is_untitled(column.title):
                sample = shortened(", ".join(column.cells[:3]))
                preview.columns.append(previews.Column(column.title, column.meaning, sample))

    def _check_choices(self, chosen: Mapping[str, str]) -> None:
        titles = {column.title.casefold() for column in self.all}
        for title, meaning in chosen.items():
            if title.casefold() not in titles:
                text = t("There is no column {text} to give a meaning to.", text=quoted(title))
                self.doubts.append(Doubt(text, blocks=True))
            elif meaning not in (*self.fields, SKIP, OTHER_GAME):
                text = t(
                    "{text} is not one of: {items}.",
                    text=quoted(meaning),
                    items=", ".join((*self.fields, SKIP)),
                )
                self.doubts.append(Doubt(text, blocks=True, column=title))

    def _doubt(self, column: Column, text: str, blocks: bool = False) -> None:
        place = t("{place}, column {text}", place=self.table.header.place, text=quoted(column.title))
        self.doubts.append(Doubt(f"{place}: {text}", blocks, column.title))

    def _assign(self, column: Column, meaning: str) -> None:
        rival = self.taken.get(meaning)
        if not rival:
            column.meaning, column.field = meaning, self.fields.get(meaning)
            if meaning == OTHER_GAME:
                column.field = self.stats_of_any_game.get(match_key(column.title))
            # Any number of columns may have one of these meanings.
            if meaning not in (NOTES, SKIP, OTHER_GAME, "hidden", "visible"):
                self.taken[meaning] = column
        elif rival.cells == column.cells or not column.cells:
            self._assign(column, SKIP)
        elif column.is_guessed and not rival.is_guessed:
            label = self.fields[meaning].label
            self._doubt(
                column,
                t("It is kept in the notes, since {text} is {label}.", text=quoted(rival.title), label=label),
            )
            self._assign(column, NOTES)
        else:
            label, place = self.fields[meaning].label, self.table.header.place
            text = t(
                "{place}: The columns {text} and {other} are both {label}. Only one can count.",
                place=place,
                text=quoted(rival.title),
                other=quoted(column.title),
                label=label,
            )
            self.doubts.append(Doubt(text, blocks=True, column=column.title))

    def _by_choice(self, column: Column, meaning: str | None) -> str | None:
        if meaning not in (*self.fields, SKIP, OTHER_GAME):
            return None
        column.is_guessed = False
        return meaning

    def _by_hint(self, column: Column, meaning: str | None) -> str | None:
        """A hint comes from an earlier file or from the format, so it must not give away an ambush."""
        if meaning in self.taken or (self._might_hide(column) and meaning not in ("hidden", "visible")):
            return None
        return self._by_choice(column, meaning)

    def _might_hide(self, column: Column) -> bool:
        cells = column.cells
        if not cells or not might_hide(column.title):
            return False
        # A bonus to Stealth hides nobody, though it may happen to be 1.
        if all(fits(COUNT, cell) for cell in cells) and not set(cells) <= {"0", "1"}:
            return False
        says_yes_or_no = any(is_flag(one) or match_key(one) in HIDING_WORDS + SHOWING_WORDS for one in cells)
        return says_yes_or_no or len(lowercase_words(column.title).split()) == 1

    def _by_title(self, column: Column) -> str | None:
        field, cells = self.fields_by_title.get(match_key(column.title)), column.cells
        if not field:
            return None
        if field.name == "owners" and cells and all(map(is_flag, cells)):
            return "is_pc"
        if field.name == "owners" and self._can_mean(column, "side"):
            return "side"
        if field.name == "health" and self._health_is_the_maximum():
            return "max_health"
        mostly_words = sum(cell[:2].isalpha() or cell[0] == "<" for cell in cells) > len(cells) / 2
        # In a row or two that someone typed, a word is more likely a slip. A sentence is not.
        may_be_slip = self.table.is_typed and len(cells) <= 2 and all(cell.count(" ") < 3 for cell in cells)
        if field.kind == "number" and mostly_words and not may_be_slip:
            self._doubt(
                column, t("It holds words, so it is kept in the notes and not as {label}.", label=field.label)
            )
            return NOTES
        return field.name

    def _health_is_the_maximum(self) -> bool:
        """Beside "Current HP", plain "HP" is the maximum, unless that has a column too."""
        sure = {field.name for one in self.all if (field := self.fields_by_title.get(match_key(one.title)))}
        possible = {meaning for one in self.all for meaning in _possible_meanings(one.title)}
        return "health" in possible and "max_health" not in {*sure, *possible, *self.taken}

    def _by_possible_title(self, column: Column) -> str | None:
        meanings = _possible_meanings(column.title)
        if "count" in meanings and "name" in meanings and self._can_mean(column, "count"):
            meanings = ["count"]
        if column.title == "#" or meanings == ["count"]:
            return self._as_count(column)
        for meaning in meanings:
            if meaning in ("health", "max_health") or self._can_mean(column, meaning):
                return meaning
        # The title may be a known one with a remark, as in "Speed (ft)", or a repeat, as in "HP (2)".
        bare_title = _BRACKETS_AT_END.sub("", column.title)
        field = self.fields_by_title.get(match_key(bare_title))
        if bare_title == column.title or not field or field.name == NOTES:
            return None
        if field.name not in self.taken:
            self._doubt(column, t("It is taken as {label}.", label=field.label))
            return field.name
        return field.name if column.title == f"{bare_title} (2)" else None

    def _can_mean(self, column: Column, meaning: str) -> bool:
        if meaning in self.taken or meaning not in self.fields:
            return False
        if meaning == "name":
            return not all(map(is_flag, column.cells))
        if meaning == "portrait":
            return all(cell.startswith(("http://", "https://")) for cell in column.cells)
        if meaning in ("hidden", "visible"):
            # A cell that is neither yes nor no is reported on its row, rather than lost with its column.
            return True
        return bool(column.cells) and all(fits(self.fields[meaning], cell) for cell in column.cells)

    def _as_count(self, column: Column) -> str | None:
        if not self._can_mean(column, "count"):
            return None
        if column.cells == ["1"] or _numbers_the_rows(column.cells):
            if len(column.cells) > 1:
                self._doubt(column, t("It seems to number the rows, so it is not taken as Count."))
            return SKIP
        self._doubt(column, t("It is taken as Count, the number of copies."))
        return "count"

    def _by_cells(self, column: Column) -> str | None:
        cells, untitled = column.cells, is_untitled(column.title)
        is_index = column is self.all[0] and all(map(str.isdecimal, cells))
        if untitled and (not cells or is_index):
            return SKIP
        if self._might_hide(column):
            advice = t("Say whether it means Hidden, Visible or something else.")
            self._doubt(
                column,
                t("It may be meant to hide someone from the players. {advice}", advice=advice),
                blocks=True,
            )
            return ASK
        if not untitled and self._can_mean(column, "side") and not self.taken.keys() & {"is_pc", "is_npc"}:
            self._doubt(column, t("It is taken as Side, because of what it holds."))
            return "side"
        # Without one known column, the file may well be prose rather than a roster.
        is_roster = self.taken or self.table.layout == "bare"
        if is_roster and "name" not in self.taken and cells and not any(fits(COUNT, cell) for cell in cells):
            self._doubt(column, t("No column is called Name, so the names are taken from this one."))
            return "name"
        if untitled and self.table.layout != "bare":
            index = self.all.index(column)
            row = next(row for row in self.table.rows if not is_blank(row.cells[index]))
            stray = t(
                "{place}: {text} is in column {number}, which has no title.",
                place=row.place,
                text=quoted(row.cells[index]),
                number=index + 1,
            )
            advice = t("Name the column, or put quotes round a value that holds the separator.")
            self.doubts.append(Doubt(f"{stray} {advice}", blocks=True, column=column.title))
            return ASK
        return None

    def _as_last_resort(self, column: Column) -> str:
        if self.table.is_typed and match_key(column.title) in self.stats_of_any_game:
            return OTHER_GAME
        closest = closest_field(column.title, self.fields_by_title)
        # A short title such as Int is a word of its own, however like another it is.
        if column.cells and len(match_key(column.title)) > 3 and closest and closest.name not in self.taken:
            self._doubt(
                column, t("It is kept in the notes. If it means {label}, say so.", label=closest.label)
            )
        elif column.cells and self.table.is_typed and might_hide(column.title):
            self._doubt(column, t("It is kept in the notes, and hides nobody."))
        return NOTES
