"""What a GM is shown of a file before anything is made of it, and what they may choose about it."""

from typing import Any, Literal

from marshmallow import Schema, ValidationError, fields, post_load, validate
from msgspec import MsgspecError, Struct, convert, field

from ..decoding import CODE_PAGES
from ..engine import limits
from ..engine.errors import Code, Refusal
from ..engine.fields import Choice
from ..engine.namesakes import Namesake
from ..engine.text import t
from ..engine.validation import CombatantSchema, Flag, OneOf, Text, printable, several, whole
from ..schemas import Document

FILE_BYTES = 8 * 1024 * 1024
ROWS = 5000
COLUMNS = 500
LAYOUTS = ("rows", "columns", "bare")
"""A combatant in each row under a header, in each column, or in each row with no header."""

Kind = Literal["roster", "encounter", "export", "recap", "game"]


class Choices(Struct, omit_defaults=True):
    """Whatever is left out is guessed."""

    columns: dict[str, str] = {}
    """Meanings, by the columns' titles."""
    code_page: str = ""
    sheet: str = ""
    layout: str = ""
    picks: list[int] | None = None
    """The entries to take, by their index."""
    browse: bool = False
    """Whether a long list starts with nothing picked."""
    roll: bool = False
    """Whether health is rolled even where an average stands beside the dice."""
    seed: int | None = None
    """With the same seed the dice fall the same, so that one choice does not change the rest."""
    guests: bool = False
    """Whether the PCs who would be new to the party stay out of it."""


class Doubt(Struct, omit_defaults=True):
    text: str
    blocks: bool = False
    """Whether nothing can be made of the file until the GM has dealt with it."""
    column: str = ""
    entry: int | None = None
    code: Code = "invalid"

    @classmethod
    def of(cls, refusal: Refusal) -> "Doubt":
        return cls(refusal.whole_text, blocks=True, code=refusal.code)


class Column(Struct):
    title: str
    meaning: str
    """It is empty until the GM chooses one, if it could not be guessed."""
    sample: str


class Entry(Struct):
    """A row of a roster, or a combatant of an encounter file."""

    name: str
    detail: str
    picked: bool
    copies: int
    """How many of the document's combatants it gives."""


class Preview(Struct):
    kind: Kind
    document: Document | None = None
    """Exactly what will be created. There is none while a doubt blocks."""
    doubts: list[Doubt] = []
    entries: list[Entry] = []
    columns: list[Column] = []
    meanings: list[Choice] = []
    sheets: list[str] = []
    code_pages: list[Choice] = []
    """They are listed only for a file that is not in Unicode."""
    stats: list[Choice] = []
    """The labels of the game's stats."""
    rollable: bool = False
    """Whether some health is given both as an average and as dice."""
    choices: Choices = field(default_factory=Choices)
    """The sheet, layout, code page and seed that were used."""
    namesakes: list[Namesake] = []
    """The PCs who differ from the table's character of that name. The GM has to choose for each."""
    newcomers: list[str] = []
    """The names of the PCs who would be new to the party."""


def shortened(text: str) -> str:
    return printable(text[:40]) + ("…" if len(text) > 40 else "")


def quoted(text: str) -> str:
    """A piece of the file as a doubt quotes it."""
    return f"“{shortened(text)}”"


class ChoicesSchema(Schema):
    columns = fields.Dict(Text(), Text(), validate=validate.Length(max=COLUMNS))
    code_page = OneOf("", *CODE_PAGES)
    sheet = fields.String()
    layout = OneOf("", *LAYOUTS)
    picks = several(whole(), ROWS + 1, allow_none=True)
    browse = Flag()
    roll = Flag()
    guests = Flag()
    seed = whole(allow_none=True)

    @post_load
    def build(self, data: dict[str, Any], **_: Any) -> Choices:
        return Choices(**data)


class _File(fields.Field[bytes]):
    def _deserialize(self, value: Any, attr: Any, data: Any, **kwargs: Any) -> bytes:
        try:
            content = convert(value, bytes)
        except MsgspecError:
            raise ValidationError(t("Must be the file in base64.")) from None
        if len(content) > FILE_BYTES:
            raise Refusal(
                t("A file may be at most {number} MB.", number=FILE_BYTES // 2**20), code="too_large"
            )
        return content


class RequestSchema(Schema):
    file = _File(required=True)
    name = Text(limits.TEXT, empty=True)
    ruleset = Text(empty=True, allow_none=True)
    encounter = Text(allow_none=True)
    party = several(fields.Nested(CombatantSchema), limits.COMBATANTS)
    choices = fields.Nested(ChoicesSchema)
    recall = Flag()
    remember = Flag()


REQUEST = RequestSchema()
