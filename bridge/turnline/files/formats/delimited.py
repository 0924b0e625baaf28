"""Splits CSV, pasted cells or a Markdown table into rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ...engine.errors import Refusal, invalid
from ...engine.text import t
from ..cell_values import without_links, without_markup
from ..tables import HEADER_ROWS, KnownTitles, Row, header_score

_SEPARATORS = "\t;,|"
_SAMPLE = 50_000
"""The separator is told from this many characters."""
_SPACE_AFTER_QUOTE = re.compile(r'(?<=[^\s,;|"]") +(?=[\t;,|]|$)', re.MULTILINE)
_NICKNAME = re.compile(r'(?<![^\t;,\n])"([^"\t;,|\n]++)"( [^"\t;,|\n]++)(?!")')
"""Spreadsheets put a cell such as `"Lucky" Jack` on the clipboard without further quotes."""


def read(text: str, known: KnownTitles) -> Iterator[Row]:
    """The separator is the one that gives the best header."""
    text = _NICKNAME.sub(r'"""\1""\2"', _SPACE_AFTER_QUOTE.sub("", text))
    scores = dict.fromkeys(_SEPARATORS, 0.0)
    for separator in _SEPARATORS:
        # Under the wrong separator, quotes stand in the wrong places.
        with suppress(Refusal):
            for row in islice(_rows(text[:_SAMPLE], separator), HEADER_ROWS):
                scores[separator] = max(scores[separator], header_score(row, known))
    return _rows(text, max(scores, key=lambda separator: scores[separator]))


def _rows(text: str, separator: str) -> Iterator[Row]:
    # A wiki's link may have a bar of its own.
    text = without_links(text) if separator == "|" else text
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                yield Row(t("Line {number}", number=line), list(map(without_markup, stripped)), is_text=True)
            line = reader.line_num + 1
    except csv.Error as error:
        problem = t('A quote (") does not end with its cell.')
        if "limit" in str(error):
            problem = t("A cell is too long.")
        raise invalid(t("Line {line}: {problem}", line=line, problem=problem)) from None
