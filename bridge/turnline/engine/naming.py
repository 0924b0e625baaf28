"""Names by which everyone can be told apart, by the GM and by the players.

1. No two names or aliases in an encounter are equal, in any letter case. A number sets them apart.
2. A name that players see is never changed for a newcomer's sake, and its number is not given out again.
3. What players see is numbered as if nothing were kept from them, since a gap would give an ambush away.
   So a name that they do not see moves on when a newcomer in plain sight needs its number.
   Before the start, hiding someone numbers their family afresh.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from . import limits
from .scene import Scene
from .text import secret, t, who

# "T-800", "R2D2" and "HAL 9000" are whole names, and none of them is a numbered copy.
_NUMBERED = re.compile(r"(.*?[^\s#(])(\s+#?|\s*\(#?|#|(?<=[^\W\d_]{3}))([1-9]\d{0,2}|1000)(\)?)")


class _Parts(NamedTuple):
    stem: str
    before: str = " "
    number: int = 0
    after: str = ""


class _Label(NamedTuple):
    """Someone's name or alias."""

    id: str
    field: str
    text: str


@lru_cache(maxsize=4096)
def _parts(name: str) -> _Parts:
    found = _NUMBERED.fullmatch(name)
    if not found or ("(" in found[2]) != bool(found[4]):
        return _Parts(name)
    return _Parts(found[1], found[2], int(found[3]), found[4])


def family(name: str) -> str:
    """What "Goblin 1" and "Goblin (2)" have in common."""
    return _parts(name).stem


def id_gives_away(combatant: Any) -> bool:
    """Players are sent ids, so one that spells the name behind an alias would lift it."""
    if not isinstance(combatant, dict):
        return False
    id, name, alias = (str(combatant.get(field) or "").casefold() for field in ("id", "name", "alias"))
    return bool(alias) and any(word in id and word not in alias for word in re.findall(r"[^\W\d_]{3,}", name))


def _key(name: str) -> str:
    return family(name).casefold()


class _Register:
    """The names that are in use, and the highest number of each family."""

    def __init__(self) -> None:
        self.taken: set[str] = set()
        self.highest: Counter[str] = Counter()

    def count(self, name: str) -> None:
        self.highest[_key(name)] = max(self.highest[_key(name)], _parts(name).number or 1)

    def add(self, name: str) -> None:
        self.taken.add(name.casefold())
        self.count(name)

    def settle(self, labels: list[_Label], numbered: set[str] | None = None) -> dict[_Label, str]:
        """Adds the labels, and gives a new text to each that clashes or lacks a number that it should have.

        A bare name should have one if it comes twice, or if its family is among the `numbered`.
        """
        times, clashing = Counter(label.text.casefold() for label in labels), []
        for label in labels:
            text = label.text.casefold()
            is_bare = not _parts(label.text).number
            needs_number = numbered is not None and is_bare and (times[text] > 1 or text in numbered)
            if text in self.taken or needs_number:
                clashing.append(label)
            else:
                self.add(label.text)
        return {label: self._next(label.text) for label in clashing}

    def _next(self, name: str) -> str:
        stem, before, _, after = _parts(name)
        while True:
            self.highest[_key(name)] += 1
            end = f"{before}{self.highest[_key(name)]}{after}"
            free = stem[: limits.NAME - len(end)] + end
            if free.casefold() not in self.taken:
                self.taken.add(free.casefold())
                return free


def tell_apart(scene: Scene[Any], ids: Iterable[str], *, arriving: bool = True) -> None:
    """Numbers newcomers where needed. Without `arriving` they were renamed, and only a clash counts."""
    fresh, register = set(ids), _Register()
    seen, unseen = _labels(scene)
    old_seen = [label for label in seen if label.id not in fresh]
    old_unseen = [label for label in unseen if label.id not in fresh]
    seen_families = {_key(label.text) for label in old_seen}
    all_families = seen_families | {_key(label.text) for label in old_unseen}

    # What players see is settled first, so that nothing kept from them has a say in it.
    for label in old_seen:
        register.add(label.text)
    _count_removed(scene, register, seen_families, secrets_too=False)
    new_seen = [label for label in seen if label.id in fresh]
    renamed = register.settle(new_seen, seen_families if arriving else None)

    moved = register.settle(old_unseen)
    _count_removed(scene, register, all_families, secrets_too=True)
    new_unseen = [label for label in unseen if label.id in fresh]
    renamed |= moved | register.settle(new_unseen, all_families if arriving else None)

    if renamed:
        scene.cast = dict(scene.cast)
    for (id, field, _), text in renamed.items():
        changes = {field: text}
        if scene.cast[id].alias == scene.cast[id].name:
            changes["alias"] = text
        scene.cast[id] = replace(scene.cast[id], **changes)
    for label in moved:
        if label.field == "name":
            scene.say(
                secret(t("{text} is now called {name}.", text=label.text, name=who(label.id))), "override"
            )


def close_gaps(scene: Scene[Any]) -> None:
    """Gives the lowest numbers of each family to those in sight, and none to one who is in sight alone."""
    combatants = scene.state.combatants
    unseen = {id for id, one in combatants.items() if one.wave or scene.cast[id].hidden}
    families: dict[str, list[str]] = {_key(scene.cast[id].name): [] for id in unseen}
    for id in combatants if families else ():
        one = scene.cast[id]
        # A number that is part of a token's own name is on the map for all to see.
        is_ours = not (one.alias or one.character or (one.token and one.token.name == one.name))
        if is_ours and _parts(one.name).number:
            families.get(_key(one.name), []).append(id)
    for ids in families.values():
        ids.sort(key=lambda id: _parts(scene.cast[id].name).number)
        names = [scene.cast[id].name for id in ids]
        in_order = sorted(ids, key=unseen.__contains__)
        taken = {scene.cast[id].name.casefold() for id in combatants}
        if len(set(ids) - unseen) == 1 < len(ids) and _key(names[0]) not in taken:
            names[0] = family(names[0])
        for id, name in zip(in_order, names, strict=True):
            if name != scene.cast[id].name:
                scene.change_identity(id, name=name)


def _labels(scene: Scene[Any]) -> tuple[list[_Label], list[_Label]]:
    """The labels that players know, and those that they do not."""
    seen: list[_Label] = []
    unseen: list[_Label] = []
    party = {scene.cast[id].name for id, one in scene.state.combatants.items() if one.side == "pc"}
    for id, one in scene.state.combatants.items():
        name, alias = scene.cast[id].name, scene.cast[id].alias
        # Whoever a rule hides was seen before, and keeps the name that they were seen under.
        shown = unseen if scene.cast[id].hidden or one.wave else seen
        if alias in ("", name):
            shown.append(_Label(id, "name", name))
            continue
        unseen.append(_Label(id, "name", name))
        # An alias that is a PC's name is a double, whom a number would give away.
        if alias not in party:
            shown.append(_Label(id, "alias", alias))
    return seen, unseen


def _count_removed(scene: Scene[Any], register: _Register, families: set[str], *, secrets_too: bool) -> None:
    """Before the start, a family with nobody left begins again at 1."""
    for id in scene.state.removed:
        identity = scene.cast[id]
        shown = identity.alias or identity.name
        if secrets_too:
            names = [shown, identity.name]
        elif scene.is_hidden(id):
            names = []
        else:
            names = [shown]
        for name in names:
            if _key(name) in families or scene.state.status != "setup":
                register.count(name)
