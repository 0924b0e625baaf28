"""Reads our own encounter document, whose names and values may be written as freely as a roster's."""

from collections.abc import Callable, Mapping
from typing import Any

from ..catalog import Catalog
from ..engine import limits
from ..engine.errors import FieldPath, Refusal, invalid
from ..engine.fields import Field
from ..engine.language import english
from ..engine.ruleset import Ruleset
from ..engine.text import t
from ..engine.validation import CombatantSchema
from ..schemas import DOCUMENT
from .cell_values import parse_value
from .draft import Candidate, Draft
from .formats.structured import as_document
from .health import Health, read_health
from .matching import closest_field, find_game, index_fields, index_titles, match_key, matches
from .previews import Doubt, shortened
from .vocabulary import COMBATANT_FIELDS, might_hide

_DOCUMENT_FIELDS = index_fields(
    [Field(name, "text", name) for name in ("name", "table", "source", "preset")],
    [Field("ruleset", "text", "game"), Field("combatants", "data", "combatant")],
    [Field(name, "data", "") for name in DOCUMENT.fields],
)
_COMBATANT_KEYS = (*COMBATANT_FIELDS, *(Field(name, "data", "") for name in CombatantSchema().fields))
_ONLY_OURS = ("ruleset", "options", "combatants")


def is_document(data: Any, games: list[Ruleset[Any]]) -> bool:
    """Whether it is ours, or a bare list of our combatants, and not another program's file."""
    if isinstance(data, dict):
        fields = [_DOCUMENT_FIELDS.get(match_key(name)) for name in data]
        return None not in fields or any(field.name in _ONLY_OURS for field in fields if field)
    entries = [one for one in data if isinstance(one, dict)] if isinstance(data, list) else []
    if any(isinstance(one.get("stats"), dict) or "position" in one for one in entries):
        return True
    known = index_titles(_COMBATANT_KEYS, *(game.stat_fields.values() for game in games))
    pairs = (pair for one in entries for pair in one.items())
    return all(match_key(name) in known and not isinstance(value, dict) for name, value in pairs)


def read(data: Any, with_line: Callable[[Refusal], str], ruleset: str | None, catalog: Catalog) -> Draft:
    """`with_line` gives a refusal's message with the line of the file that it is about."""
    try:
        return _Reader(with_line).read(as_document(data), ruleset, catalog)
    except Refusal as refusal:
        raise Refusal(with_line(refusal), code=refusal.code) from None


class _Reader:
    def __init__(self, with_line: Callable[[Refusal], str]) -> None:
        self.with_line = with_line
        self.doubts_by_name: dict[str, Doubt] = {}

    def read(self, data: dict[str, Any], ruleset: str | None, catalog: Catalog) -> Draft:
        data = {name: value for name, value in data.items() if name != "$schema"}
        document = _parse_fields(data, _DOCUMENT_FIELDS, ())
        self._pop_unknown(document, _DOCUMENT_FIELDS, (), t("It is left out."))
        game = document.get("ruleset") or ruleset
        if not isinstance(game, str):
            raise invalid(t("Name the game. There are: {items}.", items=", ".join(catalog)), "ruleset")
        rules = find_game(game, catalog)
        if isinstance(preset := document.get("preset"), str):
            document["preset"] = _preset_id(preset, rules)
        if isinstance(options := document.get("options"), dict):
            known = index_titles(rules.option_fields.values())
            document["options"] = _parse_fields(options, known, ("options",))
        combatants = document.pop("combatants", [])
        if not isinstance(combatants, list):
            raise invalid(t("Not a valid list."), "combatants")
        if len(combatants) > limits.COMBATANTS:
            problem = t("An encounter holds at most {most}.", most=limits.COMBATANTS)
            raise Refusal(problem, code="too_large", field=["combatants"])
        known = index_titles(_COMBATANT_KEYS, rules.stat_fields.values())
        known_stats = index_titles(rules.stat_fields.values())
        candidates = [self._candidate(one, rules, known, known_stats, n) for n, one in enumerate(combatants)]
        return Draft(rules, document, candidates, self._doubt_for, list(self.doubts_by_name.values()))

    def _doubt_for(self, refusal: Refusal) -> Doubt:
        return Doubt(self.with_line(refusal), blocks=True, code=refusal.code)

    def _candidate(
        self,
        data: Any,
        rules: Ruleset[Any],
        known: Mapping[str, Field],
        known_stats: Mapping[str, Field],
        index: int,
    ) -> Candidate:
        path = ("combatants", index)
        one = Candidate(t("Combatant {number}", number=index + 1), data)
        if not isinstance(data, dict):
            return one
        one.fields = fields = _parse_fields(data, known, path)
        unknown = self._pop_unknown(fields, known, path, t("It is kept in the notes."))
        if unknown and isinstance(notes := fields.get("notes", ""), str):
            lines = (notes, *(f"{name}: {value}" for name, value in unknown.items()))
            fields["notes"] = "\n".join(filter(None, lines))[: limits.NOTE]
        if fields.pop("visible", None) is False:
            fields["hidden"] = True
        one.keep_secrets()
        one.count = fields.pop("count", 1)
        if type(one.count) is not int or not 1 <= one.count <= limits.COMBATANTS:
            raise invalid(t("Must be from 1 to {most}.", most=limits.COMBATANTS), *path, "count")
        if isinstance(fields.get("stats", {}), dict):
            fields["stats"] = stats = _gather_stats(fields, rules, known_stats, (*path, "stats"))
            if isinstance(stats.get("health"), Health):
                one.health = stats.pop("health")
        return one

    def _pop_unknown(
        self, fields: dict[str, Any], known: Mapping[str, Field], path: FieldPath, outcome: str
    ) -> dict[str, Any]:
        """Removes the unknown fields. One that may be a slip, or be meant to hide someone, is refused."""
        unknown = {name: fields.pop(name) for name in list(fields) if match_key(name) not in known}
        for name in unknown:
            place = (*path, shortened(name))
            if might_hide(name):
                raise invalid(t("Unknown field. To keep someone from the players, call it “hidden”."), *place)
            if len(match_key(name)) > 3 and (meant := closest_field(name, known)):
                raise invalid(
                    t("Unknown field. Call it “{label}” if that is meant.", label=meant.name), *place
                )
            # Only a few get a doubt, since finding a line parses the whole file again.
            if name not in self.doubts_by_name and len(self.doubts_by_name) < 10:
                text = self.with_line(invalid(t("Unknown field.") + f" {outcome}", *place))
                self.doubts_by_name[name] = Doubt(text)
        return unknown


def _preset_id(written: str, rules: Ruleset[Any]) -> str:
    """A file may name a preset by its title. An unknown name is left as it is, to be refused later."""
    alike = [one.id for one in rules.presets if matches(written, one.id, english(one.title))]
    return alike[0] if len(alike) == 1 else written


def _gather_stats(
    fields: dict[str, Any], rules: Ruleset[Any], known: Mapping[str, Field], path: FieldPath
) -> dict[str, Any]:
    """A combatant's stats may stand beside its name as well as under `stats`."""
    beside_name = {name: fields.pop(name) for name in list(fields) if name in rules.stat_fields}
    stats = _parse_fields(fields.get("stats", {}), known, path, beside_name)
    for name, value in stats.items():
        if value is True and match_key(name) not in known and might_hide(name):
            raise invalid(t("To hide someone, put “hidden” beside the name."), *path, name)
    return stats


def _parse_fields(
    data: dict[str, Any], known: Mapping[str, Field], path: FieldPath, given: dict[str, Any] | None = None
) -> dict[str, Any]:
    """Known fields get their true names and values. The rest are left as they are."""
    parsed = given or {}
    for name, value in data.items():
        field = known.get(match_key(name))
        name = field.name if field else name.strip()
        if name in parsed:
            raise invalid(t("Given twice."), *path, shortened(name))
        try:
            if field and name == "health" and isinstance(value, str):
                parsed[name] = read_health(value)
            else:
                parsed[name] = parse_value(field, value) if field else value
        except ValueError as error:
            raise invalid(str(error), *path, name) from None
    return {name: value for name, value in parsed.items() if value is not None}
