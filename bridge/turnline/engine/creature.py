"""A creature: the one record of someone outside a fight. `carrying.py` takes it into a fight and out again.

A character, a template, a document's combatant and what is remembered of a tabletop's actor are all
creatures. To compare two, each is flattened into `Facts`, such as {"name": "Ana", "stats.focus": 3}. A fact
that is left out has its default, and None in a set of changes takes a fact away.
"""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from .fields import Scalar
from .model import Counter, Effect, Position, Side

Facts = dict[str, Any]

IDENTITY = ("name", "alias", "hidden", "owners", "portrait", "notes", "dice", "orders")
"""Who they are. In a fight, these parts are outside undo."""
BUILD = ("stats", "gear", "pools")
"""What they can do."""
CONDITION = ("wounds", "conditions", "counters", "spent")
"""How they are. A rest clears these parts."""


class Gear(Struct, frozen=True, omit_defaults=True):
    """A weapon, a spell or the like, as its game describes it."""

    label: str
    detail: str = ""
    """A few words for the party page, such as its cost."""
    data: dict[str, Any] = {}
    """All that the game needs to give it again, as plain JSON values."""
    stat: str = ""
    """The stat that ties it to its bearer in this fight, if there is one. It is not kept as a stat."""


class Creature(Struct, omit_defaults=True):
    name: str
    alias: str = ""
    hidden: bool = False
    owners: list[str] = []
    portrait: str = ""
    notes: str = ""
    dice: Literal["digital", "real", "tabletop"] = "digital"
    orders: dict[str, str] = {}
    stats: dict[str, Scalar] = {}
    """People type `health` as a stat. It is kept as `max_health` and `wounds`: see `with_wounds`."""
    gear: dict[str, Gear] = {}
    pools: dict[str, Counter] = {}
    wounds: int = 0
    """How far health is below its maximum."""
    conditions: dict[str, Effect] = {}
    counters: dict[str, int] = {}
    spent: dict[str, int] = {}

    @property
    def health(self) -> int | None:
        most = self.stats.get("max_health")
        return most - self.wounds if isinstance(most, int) else None


class Recruit(Creature, omit_defaults=True):
    """A creature with its part in one encounter, as a document or a template gives it."""

    id: str = ""
    side: Side = "npc"
    wave: str = ""
    position: Position | None = None
    character: str = ""
    """The id of the table's character that they are."""
    summoner: str = ""
    tied_to: str = ""
    guest: bool = False
    """Whether they stay out of the party, in an encounter whose other PCs join it."""


class Character(Creature, omit_defaults=True):
    """A creature that is one of a table's party."""

    id: str = ""
    game: str = ""
    """The game that they last played."""
    played: float = 0
    """When their latest fight started."""
    benched: bool = False
    """Whether a page leaves them out of a new encounter, unless the GM picks them."""
    sheet: str = ""
    """Their character sheet on a tabletop."""
    on_sheet: tuple[str, ...] = ()
    """The facts that this sheet holds, which are only a copy here."""
    fights: tuple[str, ...] = ()
    """The fights that have taken them. Only the last may write to them: see `service/campaign/lease.py`."""
    released: bool = False
    """Whether that last fight has ended, or has removed them."""

    @property
    def open_fights(self) -> tuple[str, ...]:
        """A fight that has released them has no claim left once anything else happens to them."""
        return () if self.released else self.fights


AnyCreature = TypeVar("AnyCreature", bound=Creature)


def with_wounds(creature: AnyCreature) -> AnyCreature:
    """Turns a typed `health` into wounds, under a maximum that is raised to fit it."""
    stats = dict(creature.stats)
    health, most = stats.pop("health", None), stats.get("max_health")
    if not isinstance(health, int):
        return creature
    most = max(health, most if isinstance(most, int) else 0)
    return replace(creature, stats=stats | {"max_health": most}, wounds=most - health)


def as_typed(creature: AnyCreature) -> AnyCreature:
    """The reverse of `with_wounds`."""
    if creature.health is None:
        return creature
    return replace(creature, stats=creature.stats | {"health": creature.health}, wounds=0)


def part_of(key: str) -> str:
    return key.partition(".")[0]


def only(facts: Mapping[str, Any], parts: tuple[str, ...]) -> Facts:
    return {key: value for key, value in facts.items() if part_of(key) in parts}


def without(facts: Mapping[str, Any], keys: set[str]) -> Facts:
    return {key: value for key, value in facts.items() if key not in keys}


def facts_of(creature: Creature) -> Facts:
    facts: Facts = {}
    for part, value in only(_plain(with_wounds(creature)), IDENTITY + BUILD + CONDITION).items():
        if isinstance(value, dict):
            facts |= {f"{part}.{name}": inner for name, inner in value.items()}
        else:
            facts[part] = value
    return facts


def changes(before: Mapping[str, Any], after: Mapping[str, Any]) -> Facts:
    return {key: after.get(key) for key in {**before, **after} if before.get(key) != after.get(key)}


def with_changes(creature: AnyCreature, changed: Mapping[str, Any]) -> AnyCreature:
    plain = _plain(creature)
    for key, value in changed.items():
        part, dotted, name = key.partition(".")
        holder, at = (plain.setdefault(part, {}), name) if dotted else (plain, part)
        if value is None:
            holder.pop(at, None)
        else:
            holder[at] = value
    return msgspec.json.decode(msgspec.json.encode(plain), type=type(creature))


def _plain(creature: Creature) -> dict[str, Any]:
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(creature))
    return plain
