"""Takes a file from its bytes to its preview."""

import secrets
from functools import partial

import msgspec
from msgspec.structs import replace

from ..decoding import CODE_PAGES, decode
from ..engine import limits
from ..engine.errors import Refusal, invalid
from ..engine.fields import Choice
from ..engine.text import plural, t
from ..schemas import Document
from . import child, documents, rosters
from .assembly import assemble
from .cell_values import tidy
from .columns import Columns, every_title
from .draft import Context, Draft
from .formats import (
    delimited,
    detection,
    foundry_actors,
    improved_initiative,
    notes,
    pathbuilder,
    stat_blocks,
    workbooks,
)
from .formats.structured import message_with_line, parse, parse_toml, parse_yaml
from .matching import find_game
from .previews import Choices, Doubt, Preview
from .tables import Table, choose_table, find_tables

_PROGRAM_READERS = (improved_initiative.read, foundry_actors.read, pathbuilder.read)
"""Each takes parsed data and the chosen game, and returns tables, or None if the file is not its own."""
_MOST_DOUBTS = 50


def preview_in_child(
    data: bytes, file_name: str, context: Context, choices: Choices, asker: str = ""
) -> Preview:
    try:
        answer = child.run(_encoded_preview, data, file_name, context, choices, asker=asker)
    except Refusal as refusal:
        return Preview("roster", doubts=[Doubt.of(refusal)], choices=choices)
    return msgspec.json.decode(answer, type=Preview)


def _encoded_preview(data: bytes, file_name: str, context: Context, choices: Choices) -> bytes:
    return msgspec.json.encode(build_preview(data, file_name, context, choices))


def build_preview(data: bytes, file_name: str, context: Context, choices: Choices) -> Preview:
    """A fault in the file is never raised. It becomes a doubt that blocks."""
    context.catalog.refresh()
    seed = secrets.randbelow(limits.NUMBER) if choices.seed is None else choices.seed
    preview = Preview("roster", choices=replace(choices, seed=seed))
    try:
        if workbooks.is_workbook(data):
            draft = _read_workbook(data, context, preview)
        else:
            draft = _read_text(_decode(data, context, preview), file_name, context, preview)
        preview.stats = [Choice(stat.name, stat.label) for stat in draft.rules.stat_fields.values()]
        assemble(preview, draft, context)
    except Refusal as refusal:
        preview.doubts.append(Doubt.of(refusal))
    preview.doubts.sort(key=lambda doubt: not doubt.blocks)
    if unlisted := preview.doubts[_MOST_DOUBTS:]:
        preview.doubts[_MOST_DOUBTS:] = [
            Doubt(t("Doubts that are not listed: {count}.", count=len(unlisted)))
        ]
    return preview


def require_document(preview: Preview) -> Document:
    """Returns the preview's document, or raises the first doubt that blocks it."""
    if preview.document is None:
        doubt = next(doubt for doubt in preview.doubts if doubt.blocks)
        raise Refusal(doubt.text, code=doubt.code)
    return preview.document


def is_export(data: bytes) -> bool:
    return detection.turnline_kind(_text_unless_workbook(data)) == "export"


def export_in(data: bytes) -> bytes:
    """Returns an export in UTF-8, however a shell saved it, and refuses any other file."""
    text = _text_unless_workbook(data)
    match detection.turnline_kind(text):
        case "export":
            return text.encode()
        case "recap":
            raise invalid(detection.WRONG_KIND["recap"])
    raise invalid(
        t("This is not an export. A roster or an encounter file starts a new encounter."), "turnline"
    )


def _text_unless_workbook(data: bytes) -> str:
    return "" if workbooks.is_workbook(data) else decode(data).text


def _decode(data: bytes, context: Context, preview: Preview) -> str:
    chosen_page = preview.choices.code_page or context.remembered.get("code_page")
    text, encoding = decode(data, chosen_page or "")
    if encoding in CODE_PAGES and not text.isascii():
        preview.code_pages = [Choice(*pair) for pair in CODE_PAGES.items()]
        preview.choices.code_page = encoding
        if not chosen_page:
            guess = t("The file is not in Unicode, and is read as {alphabet}.", alphabet=CODE_PAGES[encoding])
            advice = t("If a name looks wrong, choose another alphabet.")
            preview.doubts.append(Doubt(f"{guess} {advice}"))
    if "\ufffd" in text:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        preview.doubts.append(Doubt(t("Line {line}: A character cannot be read.", line=line)))
    return tidy(text)


def _read_workbook(data: bytes, context: Context, preview: Preview) -> Draft:
    book = workbooks.read(data)
    if book.errors:
        cells = plural(book.errors, "cell")
        preview.doubts.append(
            Doubt(t("The workbook has an error, or a formula with no saved result, in {cells}.", cells=cells))
        )
    tables = find_tables(book.sheets, every_title(context.catalog), preview)
    return _read_roster(tables, context, preview)


def _read_text(text: str, file_name: str, context: Context, preview: Preview) -> Draft:
    catalog, titles = context.catalog, every_title(context.catalog)
    if not text.strip():
        raise invalid(t("The file is empty."))
    if kind := detection.turnline_kind(text):
        preview.kind = kind
        raise invalid(detection.WRONG_KIND[kind])
    parser = detection.parser_for(text, file_name)
    # A TOML or JSON file's own texts may hold a table or a fence.
    note = (
        notes.read(text) if parser in (None, parse_yaml) or text.lstrip().startswith("```") else notes.Note()
    )
    if note.sheets or note.encounters or note.blocks:
        typed = find_tables(note.sheets, titles, preview) if note.sheets else {}
        return _read_roster(typed | note.tables(), context, preview)
    if note.fenced:
        return _read_text(note.fenced, file_name.removesuffix(".md"), context, preview)
    if parser is None:
        tables = find_tables({"": delimited.read(text, titles)}, titles, preview)
        return _read_roster(tables, context, preview)

    data = parse(text, parser)
    if parser is parse_toml and detection.is_game(data):
        preview.kind = "game"
        raise invalid(
            t(
                "This is a game’s rules, not a roster. Put it in {folder}.",
                folder=catalog.folder or "rulesets",
            )
        )
    rules = find_game(context.ruleset, catalog) if context.ruleset else None
    for read in _PROGRAM_READERS:
        if exported := read(data, rules):
            return _read_roster(exported, context, preview)
    if not documents.is_document(data, list(catalog.values())):
        return _read_roster(stat_blocks.read(data), context, preview)
    preview.kind = "encounter"
    return documents.read(data, partial(message_with_line, text, parser), context.ruleset, catalog)


def _read_roster(tables: dict[str, Table], context: Context, preview: Preview) -> Draft:
    table, catalog = choose_table(tables, preview), context.catalog
    rules = find_game(context.ruleset, catalog) if context.ruleset else rosters.guess_game(table, catalog)
    stat_blocks.add_initiative(table, rules)
    columns = Columns(table, rules, catalog)
    columns.assign_meanings(preview.choices.columns, context.remembered.get("columns", {}))
    columns.show_in(preview)
    return rosters.read(columns, rules)
