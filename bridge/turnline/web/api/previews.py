"""Routes that read a GM's files. Neither creates anything."""

from typing import Any

from flask import Blueprint, Response, request

from ...engine.validation import load
from ...files import child, reading, tables
from ...files.draft import Context, Joined
from ...files.previews import COLUMNS, FILE_BYTES, REQUEST, Choices, Preview
from ...service import Caller
from .. import limits
from .common import done, find_gm, json, read_body, read_bytes, read_query, service

routes = Blueprint("previews", __name__)
_REMEMBERED = "columns"
"""The kind of library entry that holds a table's choices, under the game's id."""


@routes.post("/files")
def read_file() -> Response:
    find_gm()
    request.max_content_length, query = FILE_BYTES, read_query()
    context = Context(service().catalog, query.get("ruleset") or None)
    preview = reading.preview_in_child(read_bytes(), query.get("name", ""), context, Choices())
    answer = json(reading.require_document(preview))
    answer.headers["Turnline-Doubts"] = str(len(preview.doubts))
    return answer


@routes.post("/previews")
def preview_file() -> Response:
    caller = find_gm()
    request.max_content_length = FILE_BYTES * 4 // 3 + limits.GM_BYTES
    asked = load(REQUEST, read_body())
    context = Context(service().catalog, asked.get("ruleset") or None, party=asked.get("party", ()))
    table = caller.table if "party" in asked else None
    if asked.get("encounter"):
        encounter = service().encounter(caller, asked["encounter"])
        context.into, context.ruleset = Joined.of(encounter.snapshot), encounter.snapshot.rules.id
        table = encounter.record.table if encounter.record.party else None
    if table:
        context.characters = list(service().party.characters(table).values())
    if game := (asked.get("remember") or asked.get("recall")) and context.ruleset:
        context.remembered = service().store.library.get(caller.table, _REMEMBERED, game)
    choices = asked.get("choices", Choices())
    preview = reading.preview_in_child(asked["file"], asked.get("name", ""), context, choices, _asker(caller))
    if game and asked.get("remember"):
        _remember(caller, game, dict(context.remembered), choices, preview)
    return json(preview)


@routes.delete("/previews")
def cancel_previews() -> Response:
    child.cancel(_asker(find_gm()))
    return done()


def _asker(caller: Caller) -> str:
    return f"{caller.table} {caller.viewer.user}"


def _remember(caller: Caller, game: str, before: dict[str, Any], choices: Choices, preview: Preview) -> None:
    """A column without a title is known by its place alone, which says nothing of the next file."""
    chosen = {
        one.title.casefold(): one.meaning
        for one in preview.columns
        if choices.columns.get(one.title) == one.meaning and not tables.is_untitled(one.title)
    }
    # A column whose meaning has just passed to another must not claim it back in the next file.
    lost = {one.title.casefold() for one in preview.columns if one.meaning not in chosen.values()}
    earlier = before.get("columns", {}).items()
    kept = {
        title: meaning for title, meaning in earlier if title not in lost or meaning not in chosen.values()
    }
    latest = list((kept | chosen).items())[-4 * COLUMNS :]
    after = {"columns": dict(latest), "code_page": choices.code_page or before.get("code_page", "")}
    if (chosen or choices.code_page) and after != before:
        service().store.library.put(caller.table, _REMEMBERED, game, after)
