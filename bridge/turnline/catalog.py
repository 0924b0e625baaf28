"""The games that this bridge can run. One that fails to load is reported, and stops no other."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from .bundled import FIRST, MANIFESTS
from .engine.errors import Refusal, invalid
from .engine.ruleset import Ruleset
from .files.decoding import decode
from .orders.manifest import parse_manifest
from .orders.rounds import RoundRules
from .orders.ticks import Ticks

ENTRY_POINTS = "turnline.rulesets"
FAMILIES: dict[str, Callable[[str], Ruleset[Any]]] = {"timeline": Ticks, "rounds": RoundRules}
"""What makes a game of a manifest's text, by the `family` that it names."""
RELEASED = ("ticks", "splittermond", "exalted-2e", "feng-shui")
"""The manifests of the first release, whose ids nobody else may take. The list never grows: where we ship a
game under an id that a plug-in or a GM's file has already, theirs keeps it."""
SHIPPED = (
    *("initiative", "dnd-5e", "pathfinder-2e", "call-of-cthulhu", "old-school", "demon-lord"),
    *("savage-worlds", "dragonbane", "lancer", "draw-steel", "popcorn", "genesys", "hero", "shadowrun-5e"),
    *RELEASED,
)
"""The games that come with Turnline as manifests, in the order of the list of games."""
LARGEST_MANIFEST = 100_000
"""In bytes."""


@lru_cache(maxsize=64)
def from_manifest(text: str) -> Ruleset[Any]:
    family = parse_manifest(text)["family"]
    if not isinstance(family, str) or family not in FAMILIES:
        raise invalid(f"Must be one of: {', '.join(FAMILIES)}.", "family")
    return FAMILIES[family](text)


class Catalog(Mapping[str, Ruleset[Any]]):
    def __init__(self, folder: Path | None = None, also: Iterable[Ruleset[Any]] = ()) -> None:
        """`folder` is where the GM keeps manifests of their own."""
        self.folder = folder
        if folder:
            # It is made only so that the GM can find it.
            with suppress(OSError):
                folder.mkdir(exist_ok=True)
        self._installed: dict[str, Ruleset[Any]] = {}
        self._broken: list[str] = []
        self._main: set[str] = set()
        for entry in sorted(entry_points(group=ENTRY_POINTS), key=_precedence):
            try:
                rules = entry.load()()
                if not isinstance(rules, Ruleset):
                    raise TypeError(f"{entry.value} is not a Ruleset")
                if rules.id in self._installed or rules.id in RELEASED:
                    raise ValueError(f"another game has the id “{rules.id}”")
                self._installed[rules.id] = rules
                if entry.value.startswith("turnline."):
                    self._main.add(rules.id)
            except Exception as error:
                self._broken.append(f"The ruleset “{entry.name}” could not be loaded: {error!r}")
        self._installed |= {rules.id: rules for rules in also}
        free = (id for id in SHIPPED if id not in self._installed)
        ours = MANIFESTS / "rulesets"
        self._shipped = {id: from_manifest((ours / f"{id}.toml").read_text("utf-8")) for id in free}
        self._installed |= self._shipped
        self.refresh()

    def refresh(self) -> None:
        """Looks again at the GM's folder. A manifest is parsed only when its text is new."""
        games, problems = dict(self._installed), list(self._broken)
        yielding = self._shipped.keys() - RELEASED
        for path in sorted(self.folder.glob("*.[tT][oO][mM][lL]")) if self.folder else ():
            try:
                rules = from_manifest(_read(path))
                if rules.id in yielding:
                    yielding.remove(rules.id)
                    del games[rules.id]
                if rules.id in games:
                    raise invalid(
                        f"Another game is called “{rules.id}”. Give this one an id of its own.", "id"
                    )
                games[rules.id] = rules
            except Refusal as refusal:
                problems.append(f"{path.name}: {refusal.message}")
        self._games, self.problems = games, problems

    def find(self, id: str) -> Ruleset[Any]:
        self.refresh()
        if id not in self._games:
            raise invalid(f"There is no game “{id}”. There are: {', '.join(self._games)}.", "ruleset")
        return self._games[id]

    def group_of(self, id: str) -> str:
        """The heading that a game stands under in the list of games."""
        if id in self._main:
            return "Main games"
        return self._games[id].game_group if self.is_ours(id) else "Your own"

    def is_ours(self, id: str) -> bool:
        """Whether that id stands for the game that comes with Turnline."""
        return id in self._main or (id in self._shipped and self._games[id] is self._shipped[id])

    def restore(self, id: str, manifest: str) -> Ruleset[Any] | None:
        """The rules that a stored encounter began with, or None if they are no longer installed."""
        installed = self._installed.get(id)
        if not manifest and id in self._shipped and id not in RELEASED:
            # It was played under a plug-in of this id, which has been removed.
            return None
        if not manifest or (installed and not installed.manifest):
            return installed
        try:
            rules = from_manifest(manifest)
        except Refusal:
            return None
        return rules if rules.id == id else None

    def __getitem__(self, id: str) -> Ruleset[Any]:
        return self._games[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._games)

    def __len__(self) -> int:
        return len(self._games)


def _precedence(entry: EntryPoint) -> tuple[bool, bool]:
    """Ours come first, so that a plug-in cannot take an id that saved encounters rely on."""
    return not entry.value.startswith("turnline."), entry.name != FIRST


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_MANIFEST + 1)
    except OSError as error:
        raise invalid(f"It could not be read: {error.strerror}.") from None
    if len(data) > LARGEST_MANIFEST:
        raise invalid(f"It is larger than {LARGEST_MANIFEST // 1000} kB.")
    return decode(data).text
