"""Takes a file to its reader, and gives the preview."""

import re
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from msgspec.structs import replace

from ..catalog import Catalog
from ..engine import limits
from ..engine.errors import Refusal, invalid
from ..engine.fields import Choice
from ..engine.model import Recruit
from ..engine.snapshot import Snapshot
from ..engine.text import plural
from ..schemas import Document
from . import (
    columns,
    delimited,
    documents,
    foundry_actors,
    improved_initiative,
    kinds,
    names,
    rosters,
    stat_blocks,
    syntax,
    workbooks,
)
from .assembly import assemble
from .decoding import CODE_PAGES, WESTERN, decode
from .draft import Draft
from .names import quoted
from .previews import Choices, Column, Doubt, Preview
from .tables import Row, Table, find_table, is_untitled
from .values import tidy

_FENCE = re.compile(r"^```\w* *$", re.MULTILINE)
_MOST_DOUBTS = 50


@dataclass
class Setting:
    """What a file is read for."""

    catalog: Catalog
    ruleset: str | None = None
    """The game, for a file that does not name its own."""
    remembered: Mapping[str, Any] = field(default_factory=dict)
    """The table's earlier choices of `columns` and `code_page`."""
    party: Sequence[Recruit] = ()
    """Those with whom a new encounter begins."""
    into: Snapshot | None = None
    """The encounter that the combatants are to join."""


def read(data: bytes, name: str, ruleset: str | None, catalog: Catalog) -> Document:
    """The file as understood without any choice made. `name` is the file's, if it has one."""
    return settled(preview(data, name, Setting(catalog, ruleset), Choices()))


def settled(seen: Preview) -> Document:
    """The preview's document, or else its first blocking doubt as a refusal."""
    if seen.document is None:
        doubt = next(doubt for doubt in seen.doubts if doubt.blocks)
        raise Refusal(doubt.text, code=doubt.code)
    return seen.document


def preview(data: bytes, name: str, setting: Setting, choices: Choices) -> Preview:
    """A fault in the file is a doubt that blocks, and never a refusal."""
    setting.catalog.refresh()
    seed = secrets.randbelow(limits.NUMBER) if choices.seed is None else choices.seed
    seen = Preview("roster", choices=replace(choices, seed=seed))
    try:
        draft = _draft(data, name, setting, seen)
        seen.stats = [Choice(stat.name, stat.label) for stat in draft.rules.stat_fields.values()]
        assemble(seen, draft, setting.catalog, setting.party, setting.into)
    except Refusal as refusal:
        seen.doubts.append(Doubt(refusal.message, True, code=refusal.code))
    seen.doubts.sort(key=lambda doubt: not doubt.blocks)
    if more := seen.doubts[_MOST_DOUBTS:]:
        seen.doubts[_MOST_DOUBTS:] = [Doubt(f"Doubts that are not listed: {len(more)}.")]
    return seen


def is_export(data: bytes) -> bool:
    return kinds.ours(_whole_text(data)) == "export"


def export_in(data: bytes) -> bytes:
    """An export in UTF-8, however a shell saved it. A refusal at `turnline` says that it is no export."""
    text = _whole_text(data)
    match kinds.ours(text):
        case "export":
            return text.encode()
        case "recap":
            raise invalid(kinds.RECAP)
    raise invalid("This is not an export. A roster or an encounter file starts a new encounter.", "turnline")


def _whole_text(data: bytes) -> str:
    return "" if workbooks.is_workbook(data) else decode(data).text


def _draft(data: bytes, name: str, setting: Setting, seen: Preview) -> Draft:
    catalog, ruleset = setting.catalog, setting.ruleset
    if workbooks.is_workbook(data):
        book = workbooks.read(data)
        if book.errors:
            where = plural(book.errors, "cell")
            seen.doubts.append(Doubt(f"The workbook shows an error in {where}. An error is read as a blank."))
        return _roster(_tables(book.sheets, setting, seen), setting, seen)
    text = _text(data, setting, seen)
    if kind := kinds.ours(text):
        seen.kind = kind
        raise invalid(kinds.EXPORT if kind == "export" else kinds.RECAP)
    parse = kinds.parser_for(text, name)
    if parse is None:
        rows = delimited.split(text, rosters.every_title(catalog))
        return _roster(_tables({"": rows}, setting, seen), setting, seen)
    parsed = syntax.parsed(text, parse)
    if parse is syntax.parse_toml and kinds.is_game(parsed):
        seen.kind = "game"
        raise invalid(f"This is a game’s rules, not a roster. Put it in {catalog.folder or 'rulesets'}.")
    rules = names.game(ruleset, catalog) if ruleset else None
    foreign = improved_initiative.find(parsed) or foundry_actors.find(parsed, rules)
    if foreign or not documents.is_document(parsed, list(catalog.values())):
        return _roster(foreign or stat_blocks.find(parsed), setting, seen)
    seen.kind = "encounter"
    return documents.read(parsed, partial(syntax.locate, text, parse), ruleset, catalog)


def _text(data: bytes, setting: Setting, seen: Preview) -> str:
    earlier = setting.remembered.get("code_page")
    page = seen.choices.code_page or earlier or WESTERN
    text, encoding = decode(data, page)
    if encoding == page and not text.isascii():
        seen.code_pages = [Choice(*pair) for pair in CODE_PAGES.items()]
        if not (seen.choices.code_page or earlier):
            advice = "If a name looks wrong, choose another alphabet"
            seen.doubts.append(
                Doubt(f"The file is not in Unicode, and is read as {CODE_PAGES[page]}. {advice}.")
            )
        seen.choices.code_page = page
    if "\ufffd" in text:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        seen.doubts.append(Doubt(f"Line {line}: A character cannot be read."))
    # Text that was copied from a chat comes between fences.
    text = _FENCE.sub("", tidy(text))
    if not text.strip():
        raise invalid("The file is empty.")
    return text


def _tables(sheets: Mapping[str, Iterable[Row]], setting: Setting, seen: Preview) -> dict[str, Table]:
    """A sheet that cannot be read is passed over, unless it was chosen or there is no other."""
    known, tables, fault = rosters.every_title(setting.catalog), {}, invalid("The file is empty.")
    for name, rows in sheets.items():
        try:
            tables[name] = find_table(rows, known, seen.choices.layout)
        except Refusal as refusal:
            if name == seen.choices.sheet:
                raise
            fault = refusal
            seen.doubts.append(Doubt(f"The sheet {quoted(name)} cannot be read. {refusal.message}"))
    if not tables:
        seen.doubts.clear()
        raise fault
    return tables


def _choose_sheet(tables: dict[str, Table], seen: Preview) -> Table:
    choices = seen.choices
    seen.sheets = list(tables) if len(tables) > 1 else []
    if choices.sheet and choices.sheet not in tables:
        raise invalid(f"There is no sheet {quoted(choices.sheet)}. There are: {', '.join(tables)}.")
    if not choices.sheet:
        likely = [name for name, table in tables.items() if table.is_likely]
        choices.sheet = likely[0] if likely else max(tables, key=lambda name: tables[name].fit)
        if others := ", ".join(map(quoted, likely[1:11])):
            seen.doubts.append(Doubt(f"Only {quoted(choices.sheet)} is read. The file also has {others}."))
    choices.layout = tables[choices.sheet].layout
    return tables[choices.sheet]


def _roster(tables: dict[str, Table], setting: Setting, seen: Preview) -> Draft:
    table, catalog = _choose_sheet(tables, seen), setting.catalog
    rules = names.game(setting.ruleset, catalog) if setting.ruleset else rosters.only_game(table, catalog)
    stat_blocks.add_initiative(table, rules)
    others = {names.key(stat.name): stat for stat in rosters.every_stat(catalog)}
    found = columns.Columns(table, rules, others)
    found.settle(seen.choices.columns, setting.remembered.get("columns", {}))
    seen.meanings = columns.meanings(rules)
    seen.columns = [
        Column(one.title, one.meaning, names.shortened(", ".join(one.cells[:3])))
        for one in found.all
        if one.cells or not is_untitled(one.title)
    ]
    return rosters.read(found, rules)
