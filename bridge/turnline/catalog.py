"""The games that this bridge can run. One that fails to load is reported, and stops no other.

A table's own game, from a plug-in or a GM's file, wins over a shipped one of the same id. An encounter is not
affected by that, because it stores a `pin` of the rules that it began with.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, lru_cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from . import languages
from .bundled import FIRST, MANIFESTS
from .decoding import decode
from .engine.errors import Refusal, invalid
from .engine.ruleset import Ruleset
from .engine.text import t
from .orders.manifest import parse_manifest
from .orders.rounds import RoundRules
from .orders.ticks import Ticks

ENTRY_POINTS = "turnline.rulesets"
FAMILIES: dict[str, Callable[[str], Ruleset[Any]]] = {"timeline": Ticks, "rounds": RoundRules}
"""What makes a game of a manifest's text, by the `family` that it names."""
SHIPPED = (
    *("initiative", "dnd-5e", "pathfinder-2e", "call-of-cthulhu", "old-school", "demon-lord"),
    *("savage-worlds", "dragonbane", "lancer", "draw-steel", "popcorn", "genesys", "hero", "shadowrun-5e"),
    *("ticks", "splittermond", "exalted-2e", "feng-shui"),
)
"""The games that come with Turnline as manifests, in the order of the list of games."""
LARGEST_MANIFEST = 100_000
"""In bytes."""
_PLUG_IN = "plug-in"
"""The pin of a game whose code is not ours."""


@lru_cache(maxsize=64)
def from_manifest(text: str) -> Ruleset[Any]:
    family = parse_manifest(text)["family"]
    if not isinstance(family, str) or family not in FAMILIES:
        raise invalid(t("Must be one of: {items}.", items=", ".join(FAMILIES)), "family")
    return FAMILIES[family](text)


def pin(rules: Ruleset[Any]) -> str:
    """What an encounter stores so that `Catalog.restore` finds these rules again. Our own code needs none."""
    if rules.manifest:
        return rules.manifest
    return "" if type(rules).__module__.startswith("turnline.") else _PLUG_IN


class Catalog(Mapping[str, Ruleset[Any]]):
    def __init__(self, folder: Path | None = None, also: Iterable[Ruleset[Any]] = ()) -> None:
        """`folder` is where the GM keeps manifests of their own. Those in `also` count as plug-ins."""
        self.folder = folder
        if folder:
            # It is made only so that the GM can find it.
            with suppress(OSError):
                folder.mkdir(exist_ok=True)
        self._main: dict[str, Ruleset[Any]] = {}
        self._plug_ins: dict[str, Ruleset[Any]] = {}
        self._broken: list[str] = []
        for entry in sorted(entry_points(group=ENTRY_POINTS), key=lambda entry: entry.name != FIRST):
            try:
                self._install(entry)
            except Exception as error:
                self._broken.append(
                    t(
                        "The ruleset “{label}” could not be loaded: {error}",
                        label=entry.name,
                        error=f"{error!r}",
                    )
                )
        self._plug_ins |= {rules.id: rules for rules in also}
        for rules in self._plug_ins.values():
            if rules.translations:
                languages.add_folder(Path(rules.translations))
        self._shipped = self._main | {
            id: from_manifest((MANIFESTS / "rulesets" / f"{id}.toml").read_text("utf-8")) for id in SHIPPED
        }
        self.refresh()

    def _install(self, entry: EntryPoint) -> None:
        rules = entry.load()()
        if not isinstance(rules, Ruleset):
            raise TypeError(f"{entry.value} is not a Ruleset")
        games = self._main if entry.value.startswith("turnline.") else self._plug_ins
        if rules.id in games:
            raise ValueError(f"another game has the id “{rules.id}”")
        games[rules.id] = rules

    def refresh(self) -> None:
        """Looks again at the GM's folder. A manifest is parsed only when its text is new."""
        own, problems = dict(self._plug_ins), list(self._broken)
        for path in sorted(self.folder.glob("*.[tT][oO][mM][lL]")) if self.folder else ():
            try:
                rules = from_manifest(_read(path))
                if rules.id in own:
                    raise invalid(
                        t("Another game is called “{id}”. Give this one an id of its own.", id=rules.id), "id"
                    )
                own[rules.id] = rules
            except Refusal as refusal:
                problems.append(f"{path.name}: {refusal.whole_text}")
        self._ours = {id: rules for id, rules in self._shipped.items() if id not in own}
        self._games, self.problems = self._ours | own, problems

    def find(self, id: str) -> Ruleset[Any]:
        self.refresh()
        if id not in self._games:
            raise invalid(
                t("There is no game “{id}”. There are: {items}.", id=id, items=", ".join(self._games)),
                "ruleset",
            )
        return self._games[id]

    def group_of(self, id: str) -> str:
        """The heading that a game stands under in the list of games."""
        if not self.is_ours(id):
            return t("Your own")
        return t("Main games") if id in self._main else self._games[id].game_group

    def is_ours(self, id: str) -> bool:
        """Whether that id stands for the game that comes with Turnline."""
        return id in self._ours

    def restore(self, id: str, pinned: str) -> Ruleset[Any] | None:
        """The rules that a stored encounter began with, or None if they are no longer installed."""
        if pinned == _PLUG_IN:
            return self._plug_ins.get(id)
        if not pinned:
            # Formats 1 and 2 pinned only manifests, and no plug-in could then replace a main game.
            return self._main.get(id) or self._plug_ins.get(id)
        try:
            rules = from_manifest(pinned)
        except Refusal:
            return None
        return rules if rules.id == id else None

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process finds the same games for itself."""
        return _catalog_of, (self.folder,)

    def __getitem__(self, id: str) -> Ruleset[Any]:
        return self._games[id]

    def __iter__(self) -> Iterator[str]:
        return iter(self._games)

    def __len__(self) -> int:
        return len(self._games)


@cache
def _catalog_of(folder: Path | None) -> Catalog:
    return Catalog(folder)


def _read(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(LARGEST_MANIFEST + 1)
    except OSError as error:
        raise invalid(t("It could not be read: {cause}.", cause=error.strerror)) from None
    if len(data) > LARGEST_MANIFEST:
        raise invalid(t("It is larger than {number} kB.", number=LARGEST_MANIFEST // 1000))
    return decode(data).text
