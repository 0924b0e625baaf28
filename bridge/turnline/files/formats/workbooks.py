"""Reads the sheets of an Excel or OpenDocument workbook as rows of text."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from ...engine.errors import Refusal, invalid
from ...engine.text import t
from ..cell_values import tidy
from ..tables import Row

UNPACKED_BYTES = 16 * 1024 * 1024
CELLS = 1_000_000
"""The most that all sheets together may span, from A1 to the last row and column that hold a value."""
UNKNOWN = "#N/A"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ADDRESS = re.compile(r"([A-Za-z]+)(\d+)")

Span = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell of a merged range, each as a row and a column from 0."""


@dataclass
class Workbook:
    sheets: dict[str, list[Row]]
    """The sheets that are visible and not empty."""
    errors: int
    """How many formulas gave an error, or have no saved result."""


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read(data: bytes) -> Workbook:
    measurer = _Measurer()
    try:
        file = _unpacked(data, measurer) if data.startswith(_ZIP) else io.BytesIO(data)
        book = CalamineWorkbook.from_filelike(file)
        sheets = {
            about.name: list(_rows(book, about.name, measurer))
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        }
    except (Refusal, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException:
        # A damaged file fails in many ways, and a panic in the library is not even an Exception.
        raise invalid(
            t(
                "This file cannot be opened as a workbook. It is damaged, has a password, or is another"
                " kind of document. Save it as .xlsx, .xls or .ods, or copy its cells and paste them."
            )
        ) from None
    return Workbook({name: rows for name, rows in sheets.items() if rows}, measurer.errors)


def _unpacked(data: bytes, measurer: "_Measurer") -> io.BytesIO:
    """A copy without pictures or compression, so that the library gets only what has been measured."""
    copy, size = io.BytesIO(), 0
    with zipfile.ZipFile(io.BytesIO(data)) as packed, zipfile.ZipFile(copy, "w") as plain:
        # Of several parts with one name, only the last is kept.
        for part in {part.filename: part for part in packed.infolist()}.values():
            if part.filename.endswith((".xml", ".rels", "mimetype")):
                with packed.open(part) as opened:
                    content = opened.read(UNPACKED_BYTES + 1 - size)
                size += len(content)
                if size > UNPACKED_BYTES:
                    raise _too_large(
                        t("Unpacked, a workbook may be at most {number} MB.", number=UNPACKED_BYTES // 2**20)
                    )
                if not part.filename.endswith("mimetype") and content:
                    measurer.measure(part.filename, content)
                plain.writestr(part.filename, content)
    copy.seek(0)
    return copy


def _too_large(limit: str) -> Refusal:
    advice = t("Copy the roster into a new workbook, or paste its cells.")
    return Refusal(f"{limit} {advice}", code="too_large")


def _check_cells(count: int) -> None:
    if count > CELLS:
        raise _too_large(t("A workbook may span at most 1,000,000 cells, and this one has values beyond."))


@dataclass
class _Marks:
    """What the library does not report of a sheet. Rows and columns count from 1."""

    merged: list[Span] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    unknown: set[tuple[int, int]] = field(default_factory=set)
    """The cells whose formula gave an error, or has no saved result."""


@dataclass
class _Measurer:
    """Measures the sheets first, as the library sets memory aside for every cell up to the farthest value."""

    marks: defaultdict[str, _Marks] = field(default_factory=lambda: defaultdict(_Marks))
    """An OpenDocument sheet's are kept by its name, and an Excel sheet's by its file's."""
    links: dict[str, str] = field(default_factory=dict)
    """In an Excel workbook, a sheet's name leads to an id, and the id to its file's name."""
    part: str = ""
    sheet: str = ""
    earlier_cells: int = 0
    row: int = 0
    column: int = 0
    height: int = 0
    width: int = 0
    kind: str = ""
    """The type of the Excel cell that is being read."""
    in_result: bool = False
    is_open_document: bool = False

    @property
    def errors(self) -> int:
        return sum(len(marks.unknown) for marks in self.marks.values())

    def marks_on(self, sheet: str) -> _Marks:
        return self.marks[self.links.get(self.links.get(f"sheet {sheet}", ""), sheet)]

    def measure(self, name: str, content: bytes) -> None:
        self.part = name.rpartition("/")[2]
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._element
        parser.CharacterDataHandler = self._text
        parser.Parse(content, True)

    def _text(self, _: str) -> None:
        if self.in_result:
            self.marks[self.sheet].unknown.discard((self.row, self.column))

    def _element(self, tag: str, prefixed: dict[str, str]) -> None:
        attributes = {name.rpartition(":")[2]: value for name, value in prefixed.items()}
        tag = tag.rpartition(":")[2]
        self.in_result = tag == "v"
        match tag:
            case "spreadsheet":
                self.is_open_document = True
            case "sheet":
                self.links[f"sheet {attributes.get('name')}"] = attributes.get("id", "")
            case "Relationship" if self.part == "workbook.xml.rels":
                self.links[attributes.get("Id", "")] = attributes.get("Target", "").rpartition("/")[2]
            # A formula that gives text may give none.
            case "f" if self.kind != "str":
                self.marks[self.sheet].unknown.add((self.row, self.column))
            case "sheetData" | "table":
                self.earlier_cells += self.height * self.width
                self.sheet = attributes.get("name", self.part)
                self.row = self.height = self.width = 0
            case "row" | "table-row":
                next_row = self.row + int(attributes.get("number-rows-repeated", 1))
                self.row = int(attributes.get("r") or next_row)
                self.column = 0
                is_hidden = attributes.get("hidden") in ("1", "true")
                if is_hidden or attributes.get("visibility") in ("collapse", "filter"):
                    self.marks[self.sheet].hidden_rows.add(self.row)
            case "c":
                self._excel_cell(attributes)
            case "table-cell" | "covered-table-cell":
                self._open_document_cell(attributes)
            case "v" | "is":
                self._count_filled_cell()

    def _excel_cell(self, attributes: dict[str, str]) -> None:
        self.column, self.kind = self.column + 1, attributes.get("t", "")
        if found := _ADDRESS.fullmatch(attributes.get("r", "")):
            self.row, self.column = int(found[2]), 0
            for letter in found[1][:8].upper():
                self.column = self.column * 26 + ord(letter) - ord("A") + 1

    def _open_document_cell(self, attributes: dict[str, str]) -> None:
        if attributes.get("value-type", "error" if "formula" in attributes else "") == "error":
            self.marks[self.sheet].unknown.add((self.row, self.column + 1))
        if (rows := int(attributes.get("number-rows-spanned", 1))) > 1:
            span = (self.row - 1, self.column), (self.row + rows - 2, self.column)
            self.marks[self.sheet].merged.append(span)
        self.column += int(attributes.get("number-columns-repeated", 1))
        if "formula" in attributes or any("value" in name for name in attributes):
            self._count_filled_cell()

    def _count_filled_cell(self) -> None:
        self.height, self.width = max(self.height, self.row), max(self.width, self.column)
        _check_cells(self.earlier_cells + self.height * self.width)


def _rows(book: CalamineWorkbook, name: str, measurer: _Measurer) -> Iterator[Row]:
    # The library refuses to load an OpenDocument sheet's merged cells.
    sheet = book.get_sheet_by_name(name, load_merged_cells=not measurer.is_open_document)
    marks = measurer.marks_on(name)
    last_row, last_column = sheet.end or (0, 0)
    _check_cells((last_row + 1) * (last_column + 1))
    grid = [list[object](row) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True)]
    for row, values in enumerate(grid, 1):
        marks.unknown.update((row, at) for at, value in enumerate(values, 1) if isinstance(value, CellError))
    for row, column in marks.unknown:
        if row <= len(grid) and column <= last_column + 1:
            grid[row - 1][column - 1] = UNKNOWN
    # A cell that is merged downwards speaks for each of its rows, as "Hidden" may for a whole ambush.
    for (top, left), (bottom, _) in marks.merged if measurer.is_open_document else sheet.merged_cell_ranges:
        if left <= last_column:
            for values in grid[top + 1 : bottom + 1]:
                values[left] = grid[top][left]
    for number, values in enumerate(grid, 1):
        if any(cells := [_text(value) for value in values]):
            yield Row(t("Row {number}", number=number), cells, is_hidden=number in marks.hidden_rows)


def _text(value: object) -> str:
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, which hides the rounding in a formula's result.
        return f"{value:.15g}"
    return tidy(str(value)).strip() if value != "" else ""
