"""A recap as Markdown, in which whatever a user typed stays text."""

import html
import re
from collections.abc import Iterator

from ..engine.text import t
from .model import Chapter, Recap

_MARKUP = re.compile(r"[\\`*_\[\]#|~$]|^[-+=]|(?<=\w):(?=//)|(?<=www)\.")
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
_STRONG = ("fall", "event")


def write(recap: Recap) -> Iterator[str]:
    for number, block in enumerate(_blocks(recap)):
        yield f"\n{block}\n" if number else f"{block}\n"


def _blocks(recap: Recap) -> Iterator[str]:
    yield f"# {_plain(recap.name)}"
    yield _plain(" · ".join(recap.byline()))
    heading = recap.say(t("Where we were"))
    yield f"**{heading}:** {_plain(recap.where)}"
    if recap.combatants:
        yield "\n".join(_roster(recap))
    for title, items in recap.highlights().items():
        yield f"## {title}"
        yield "\n".join(f"- {_plain(f'{one.at}: {one.text}' if one.at else one.text)}" for one in items)
    if recap.chapters:
        yield "## " + recap.say(t("The log"))
    for chapter in (chapter for chapter in recap.chapters if chapter.lines):
        if chapter.at:
            yield f"### {_plain(chapter.at)}"
        yield "\n".join(_log(chapter))


def _log(chapter: Chapter) -> Iterator[str]:
    for line, folded in chapter.entries():
        yield f"- **{_plain(line.text)}**" if line.kind in _STRONG else f"- {_plain(line.text)}"
        yield from (f"  - {_plain(one.text)}" for one in folded)


def _roster(recap: Recap) -> Iterator[str]:
    columns = 4 if any(one.health is not None for one in recap.combatants) else 3
    rows = [
        (
            _plain(one.name),
            recap.status_of(one),
            str(one.turns),
            "" if one.health is None else str(one.health),
        )
        for one in recap.combatants
    ]
    titles = tuple(map(recap.say, (t("Who"), t("Now"), t("Turns"), t("Health"))))
    for row in (titles, ("---", "---", "---:", "---:"), *rows):
        yield f"| {' | '.join(row[:columns])} |"


def _plain(text: str) -> str:
    # Not every reader of Markdown honours a backslash before "<", but all know entities.
    line = html.escape(" ".join(text.split()), quote=False)
    return _LIST_NUMBER.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", line))
