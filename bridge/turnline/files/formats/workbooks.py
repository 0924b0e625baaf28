"""Reads the sheets of an Excel or OpenDocument workbook as rows of text."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...engine.errors import Refusal, invalid
from ..cell_values import tidy
from ..tables import Row

UNPACKED_BYTES = 16 * 1024 * 1024
CELLS = 1_000_000
"""The most that all sheets together may span, from A1 to the last row and column that hold a value."""
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ADDRESS = re.compile(r"([A-Za-z]+)(\d+)")

Span = tuple[tuple[int, int], tuple[int, int]]
"""The first and the last cell of a merged range, each as a row and a column from 0."""


@dataclass
class Workbook:
    sheets: dict[str, list[Row]]
    """The sheets that are visible and not empty."""
    errors: int
    """How many formulas gave an error, which the library reads as a blank."""


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def read(data: bytes) -> Workbook:
    measurer = _Measurer()
    try:
        file = _unpacked(data, measurer) if data.startswith(_ZIP) else io.BytesIO(data)
        book = CalamineWorkbook.from_filelike(file)
        sheets = {
            about.name: list(_rows(book.get_sheet_by_name(about.name), measurer.merged.get(about.name, [])))
            for about in book.sheets_metadata
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible
        }
    except (Refusal, KeyboardInterrupt, SystemExit):
        raise
    except BaseException:
        # A damaged file fails in many ways, and a panic in the library is not even an Exception.
        raise invalid(
            "This file cannot be opened as a workbook. It is damaged, has a password, or is another kind of"
            " document. Save it as .xlsx, .xls or .ods, or copy its cells and paste them."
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
                    raise _too_large(f"Unpacked, a workbook may be at most {UNPACKED_BYTES // 2**20} MB.")
                if part.filename.endswith(".xml") and content:
                    measurer.measure(content)
                plain.writestr(part.filename, content)
    copy.seek(0)
    return copy


def _too_large(limit: str) -> Refusal:
    return Refusal(f"{limit} Copy the roster into a new workbook, or paste its cells.", code="too_large")


def _check_cells(count: int) -> None:
    if count > CELLS:
        raise _too_large(f"A workbook may span at most {CELLS:,} cells, and this one has values beyond.")


@dataclass
class _Measurer:
    """Measures the sheets first, as the library sets memory aside for every cell up to the farthest value."""

    errors: int = 0
    merged: dict[str, list[Span]] = field(default_factory=dict)
    """The merged cells of an OpenDocument file by sheet, which the library does not report."""
    sheet: str = ""
    earlier_cells: int = 0
    row: int = 0
    column: int = 0
    height: int = 0
    width: int = 0

    def measure(self, part: bytes) -> None:
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._element
        parser.Parse(part, True)

    def _element(self, tag: str, prefixed: dict[str, str]) -> None:
        attributes = {name.rpartition(":")[2]: value for name, value in prefixed.items()}
        match tag.rpartition(":")[2]:
            case "sheetData" | "table":
                self.earlier_cells += self.height * self.width
                self.sheet = attributes.get("name", "")
                self.row = self.height = self.width = 0
            case "row" | "table-row":
                next_row = self.row + int(attributes.get("number-rows-repeated", 1))
                self.row = int(attributes.get("r") or next_row)
                self.column = 0
            case "c":
                self._excel_cell(attributes)
            case "table-cell" | "covered-table-cell":
                self._open_document_cell(attributes)
            case "v" | "is":
                self._count_filled_cell()

    def _excel_cell(self, attributes: dict[str, str]) -> None:
        if attributes.get("t") == "e":
            self.errors += 1
        self.column += 1
        if found := _ADDRESS.fullmatch(attributes.get("r", "")):
            self.row, self.column = int(found[2]), 0
            for letter in found[1][:8].upper():
                self.column = self.column * 26 + ord(letter) - ord("A") + 1

    def _open_document_cell(self, attributes: dict[str, str]) -> None:
        if attributes.get("value-type") == "error":
            self.errors += 1
        if (rows := int(attributes.get("number-rows-spanned", 1))) > 1:
            span = (self.row - 1, self.column), (self.row + rows - 2, self.column)
            self.merged.setdefault(self.sheet, []).append(span)
        self.column += int(attributes.get("number-columns-repeated", 1))
        if "formula" in attributes or any("value" in name for name in attributes):
            self._count_filled_cell()

    def _count_filled_cell(self) -> None:
        self.height, self.width = max(self.height, self.row), max(self.width, self.column)
        _check_cells(self.earlier_cells + self.height * self.width)


def _rows(sheet: CalamineSheet, merged: list[Span]) -> Iterator[Row]:
    last_row, last_column = sheet.end or (0, 0)
    _check_cells((last_row + 1) * (last_column + 1))
    grid = sheet.to_python(skip_empty_area=False)
    # A cell that is merged downwards speaks for each of its rows, as "Hidden" may for a whole ambush.
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or merged:
        if left <= last_column:
            for values in grid[top + 1 : bottom + 1]:
                values[left] = grid[top][left]
    for number, values in enumerate(grid, 1):
        if any(cells := [_text(value) for value in values]):
            yield Row(f"Row {number}", cells)


def _text(value: object) -> str:
    if isinstance(value, float):
        # A spreadsheet shows 15 digits, which hides the rounding in a formula's result.
        return f"{value:.15g}"
    return tidy(str(value)).strip() if value != "" else ""
