"""Reads our own encounter document, whose names and values may be written as freely as a roster's."""

from collections.abc import Callable, Mapping
from typing import Any

from ..catalog import Catalog
from ..engine import limits
from ..engine.errors import FieldPath, Refusal, invalid
from ..engine.fields import Field
from ..engine.ruleset import Ruleset
from ..engine.validation import CombatantSchema
from ..schemas import DOCUMENT
from . import names, syntax
from .draft import Candidate, Draft
from .health import Health, read_health
from .names import COUNT, VISIBLE, key
from .previews import Doubt
from .values import understand

_TOP = names.index(
    [Field(name, "text", name) for name in ("name", "table", "source", "preset")],
    [Field("ruleset", "text", "game"), Field("combatants", "data", "combatant")],
    [Field(name, "data", "") for name in DOCUMENT.fields],
)
_OWN = (*names.FACTS, COUNT, VISIBLE, *(Field(name, "data", "") for name in CombatantSchema().fields))
_ONLY_OURS = ("ruleset", "options", "combatants")


def is_document(data: Any, rules: list[Ruleset[Any]]) -> bool:
    """Whether it is ours, or a bare list of our combatants, and not another program's file."""
    if isinstance(data, dict):
        found = {field.name for name in data if (field := _TOP.get(key(name)))}
        return bool(found.intersection(_ONLY_OURS)) or all(key(name) in _TOP for name in data)
    entries = [one for one in data if isinstance(one, dict)] if isinstance(data, list) else []
    if any(isinstance(one.get("stats"), dict) or "position" in one for one in entries):
        return True
    known = names.index(_OWN, *(game.stat_fields.values() for game in rules))
    pairs = (pair for one in entries for pair in one.items())
    return all(key(name) in known and not isinstance(value, dict) for name, value in pairs)


def read(data: Any, locate: Callable[[Refusal], str], ruleset: str | None, catalog: Catalog) -> Draft:
    try:
        return _Reader(locate).read(syntax.rooted(data), ruleset, catalog)
    except Refusal as refusal:
        raise Refusal(locate(refusal), code=refusal.code) from None


class _Reader:
    def __init__(self, locate: Callable[[Refusal], str]) -> None:
        self.locate = locate
        self.unknown: dict[str, Doubt] = {}

    def read(self, data: dict[str, Any], ruleset: str | None, catalog: Catalog) -> Draft:
        heading = _fields({name: value for name, value in data.items() if name != "$schema"}, _TOP, ())
        self._take_unknown(heading, _TOP, (), "It is left out.")
        game = heading.get("ruleset") or ruleset
        if not isinstance(game, str):
            raise invalid(f"Name the game. There are: {', '.join(catalog)}.", "ruleset")
        rules = names.game(game, catalog)
        if isinstance(preset := heading.get("preset"), str):
            heading["preset"] = _preset_id(preset, rules)
        if isinstance(options := heading.get("options"), dict):
            heading["options"] = _fields(options, names.index(rules.option_fields.values()), ("options",))
        combatants = heading.pop("combatants", [])
        if not isinstance(combatants, list):
            raise invalid("Not a valid list.", "combatants")
        if len(combatants) > limits.COMBATANTS:
            problem = f"An encounter holds at most {limits.COMBATANTS}."
            raise Refusal(problem, code="too_large", field=["combatants"])
        stats = names.index(rules.stat_fields.values())
        known = names.index(_OWN, rules.stat_fields.values())
        candidates = [self._candidate(one, known, stats, n) for n, one in enumerate(combatants)]
        return Draft(rules, heading, candidates, self._doubt, list(self.unknown.values()))

    def _doubt(self, refusal: Refusal) -> Doubt:
        return Doubt(self.locate(refusal), True, code=refusal.code)

    def _candidate(
        self, data: Any, known: Mapping[str, Field], stats: Mapping[str, Field], at: int
    ) -> Candidate:
        """A combatant's stats may stand beside its name as well as under `stats`."""
        path, one = ("combatants", at), Candidate(f"Combatant {at + 1}", data)
        if not isinstance(data, dict):
            return one
        facts = one.facts = _fields(data, known, path)
        extra = self._take_unknown(facts, known, path, "It is kept in the notes.")
        if extra and isinstance(notes := facts.get("notes", ""), str):
            lines = (notes, *(f"{name}: {value}" for name, value in extra.items()))
            facts["notes"] = "\n".join(filter(None, lines))[: limits.NOTE]
        if facts.pop("visible", None) is False:
            facts["hidden"] = True
        one.count = facts.pop("count", 1)
        if type(one.count) is not int or not 1 <= one.count <= limits.COMBATANTS:
            raise invalid(f"Must be from 1 to {limits.COMBATANTS}.", *path, "count")
        if isinstance(under := facts.get("stats", {}), dict):
            beside = [name for name in facts if name in {field.name for field in stats.values()}]
            given = _fields(under, stats, (*path, "stats"), {name: facts.pop(name) for name in beside})
            for name in (name for name, value in given.items() if value is True and names.might_hide(name)):
                if key(name) not in stats:
                    raise invalid("To hide someone, put “hidden” beside the name.", *path, "stats", name)
            one.health = given.pop("health") if isinstance(given.get("health"), Health) else None
            facts["stats"] = given
        return one

    def _take_unknown(
        self, fields: dict[str, Any], known: Mapping[str, Field], path: FieldPath, fate: str
    ) -> dict[str, Any]:
        """Removes the unknown fields. One that may be a slip, or be meant to hide someone, is refused."""
        unknown = {name: fields.pop(name) for name in list(fields) if key(name) not in known}
        for name in unknown:
            place = (*path, names.shortened(name))
            if names.might_hide(name):
                raise invalid("Unknown field. To keep someone from the players, call it “hidden”.", *place)
            if len(key(name)) > 3 and (meant := names.meant(name, known)):
                raise invalid(f"Unknown field. Call it “{meant.name}” if that is meant.", *place)
            # Finding a line parses the whole file again.
            if name not in self.unknown and len(self.unknown) < 10:
                self.unknown[name] = Doubt(self.locate(invalid(f"Unknown field. {fate}", *place)))
        return unknown


def _preset_id(written: str, rules: Ruleset[Any]) -> str:
    """A file may name a preset by its title. An unknown name is left as it is, to be refused later."""
    alike = [one.id for one in rules.presets if key(written) in (key(one.id), key(one.title))]
    return alike[0] if len(alike) == 1 else written


def _fields(
    data: dict[str, Any], known: Mapping[str, Field], path: FieldPath, given: dict[str, Any] | None = None
) -> dict[str, Any]:
    """Known fields get their true names and values. The rest are left as they are."""
    tidy = given or {}
    for name, value in data.items():
        field = known.get(key(name))
        name = field.name if field else name.strip()
        if name in tidy:
            raise invalid("Given twice.", *path, names.shortened(name))
        try:
            if field and name == "health" and isinstance(value, str):
                tidy[name] = read_health(value)
            else:
                tidy[name] = understand(field, value) if field else value
        except ValueError as error:
            raise invalid(str(error), *path, name) from None
    return {name: value for name, value in tidy.items() if value is not None}
