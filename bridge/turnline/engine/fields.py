"""Fields: the blanks in an offer, a stat or an option. Forms and validation both come from them."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

from . import limits
from .text import t

Scalar = bool | int | str

Kind = Literal[
    "number",
    "numbers",
    "text",
    "note",
    "image",
    "names",
    "flag",
    "choice",
    "dice",
    "target",
    "targets",
    "card",
    "cards",
    "path",
    "position",
    "combatant",
    "combatants",
    "stats",
    "data",
]


class Choice(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    value: str
    label: str
    values: dict[str, Scalar | list[str]] | None = None
    """Where the choice is a thing to edit: what the form's other fields hold for it now."""


class Field(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """One value to fill in. It must be given unless it has a `default` or is `optional`."""

    name: str
    kind: Kind
    label: str
    default: Scalar | None = None
    optional: bool = False
    min: int | None = None
    max: int | None = None
    choices: tuple[Choice, ...] = ()
    among: tuple[str, ...] | None = None
    """The combatants or cards that may be picked; None means any that the viewer sees."""
    why: str = ""
    """The rules' reason for `max` or `among`. With one, going past them is refused rather than invalid."""
    warnings: dict[str, str] | None = None
    """What to tell someone who picks a given combatant, such as "Out of range"."""
    quick: tuple[int, ...] = ()
    """Values that get a button each, so that the whole command is one click."""
    folded: bool = False
    """Rarely wanted: a panel does not stop to ask for it."""
    current: str = ""
    """The attribute of the target, as a view shows it, that a form starts from."""
    help: str = ""
    aka: tuple[str, ...] = ()
    """Other names that a stat goes by on character sheets and in spreadsheets."""
    gm: bool = False
    """Only the GM may fill it in, so a panel shows it to nobody else."""
    spares: tuple[str, ...] = ()
    """The stats that nobody is asked for while this one has a value."""

    @property
    def required(self) -> bool:
        return self.default is None and not self.optional

    @classmethod
    def number(cls, name: str, label: str, min: int = 0, max: int = limits.NUMBER, **more: Any) -> "Field":
        return cls(name, "number", label, min=min, max=max, **more)

    @classmethod
    def flag(cls, name: str, label: str, default: bool = False, **more: Any) -> "Field":
        return cls(name, "flag", label, default=default, **more)

    @classmethod
    def choice(cls, name: str, label: str, choices: Iterable[tuple[str, str]], **more: Any) -> "Field":
        return cls(name, "choice", label, choices=tuple(Choice(*pair) for pair in choices), **more)

    @classmethod
    def target(cls, label: str = t("Who"), among: Iterable[str] | None = None, **more: Any) -> "Field":
        return cls("target", "target", label, among=None if among is None else tuple(among), **more)
