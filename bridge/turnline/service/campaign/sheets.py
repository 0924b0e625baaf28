"""What is remembered of a tabletop's actor, so that its next token needs nothing typed again."""

from collections.abc import Iterable, Iterator

import msgspec

from ...engine.carrying import facts_in_fight, held_by_tabletop
from ...engine.creature import BUILD, Creature, Facts, changes, only, with_changes, with_wounds, without
from ...engine.snapshot import Snapshot
from ...store import Store
from ...store.database import Statement

SHEET = "sheet"


def remembered(store: Store, table: str, sheets: Iterable[str]) -> dict[str, Creature]:
    entries = {sheet: store.library.get(table, SHEET, sheet) for sheet in sheets}
    return {sheet: with_wounds(msgspec.convert(entry, Creature)) for sheet, entry in entries.items() if entry}


def remembering(store: Store, table: str, before: Snapshot, after: Snapshot) -> Iterator[Statement]:
    """The statements that keep what a command has changed of any actor. A character keeps its own."""
    changed: dict[str, Facts] = {}
    same_rules = before.state.options == after.state.options and before.state.effects == after.state.effects
    for id, one in after.state.combatants.items():
        identity, was = after.cast[id], before.state.combatants.get(id)
        if not (was and identity.token and identity.token.sheet) or identity.character:
            continue
        same_build = (was.stats, was.own_counters) == (one.stats, one.own_counters)
        if not (same_rules and same_build and identity.notes == before.cast[id].notes):
            changed.setdefault(identity.token.sheet, {}).update(_news(before, after, id))
    kept = remembered(store, table, changed)
    for sheet, facts in changed.items():
        if facts and before.rules.id == after.rules.id:
            yield store.library.putting(
                table, SHEET, sheet, with_changes(kept.get(sheet, Creature("")), facts)
            )


def _news(before: Snapshot, after: Snapshot, id: str) -> Facts:
    then, now = facts_in_fight(before.scene, id), facts_in_fight(after.scene, id)
    news = only(changes(then, now), (*BUILD, "notes"))
    for key, effect in only(changes(then, now), ("conditions",)).items():
        # What befalls one goblin in a fight is not in the nature of goblins, unless it heals.
        is_nature = effect and (after.state.status == "setup" or effect.get("impact", {}).get("heals"))
        news[key] = effect if is_nature and "until" not in effect else None
    news = without(news, held_by_tabletop(after.cast[id], then | now))
    # The next token's sheet may have no health, even if this one's has.
    return news and {"stats.max_health": now.get("stats.max_health")} | news
