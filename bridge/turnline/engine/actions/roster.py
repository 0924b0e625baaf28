"""The GM's actions on combatants: who is in the encounter, who they are, and who is seen."""

from collections.abc import Container, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from .. import limits
from ..action import Action, because
from ..carrying import describe, equip
from ..creature import Recruit, as_typed
from ..errors import Refusal, inside, invalid
from ..fields import Field, Scalar
from ..identity import identity_of
from ..model import Combatant, Identity, Move
from ..naming import tell_apart
from ..offers import SETUP_GROUP, Offer, offer
from ..scene import Scene
from ..text import listing, names, plural, secret, who
from . import summons


def enlist(scene: Scene[Any], recruit: Recruit) -> str:
    """Puts someone in the encounter. They get their place on the track once they have the stats for it."""
    return _enlist_each(scene, [recruit])[0]


def enlist_all(scene: Scene[Any], recruits: Iterable[Recruit], skip: Container[Recruit] = ()) -> list[str]:
    """Enlists a document's or a command's list of `combatants`, with each character only once."""
    ids, scene.cast = [], dict(scene.cast)
    here = {scene.cast[id].character for id in scene.state.combatants}
    for number, recruit in enumerate(recruits):
        if recruit not in skip and not (recruit.character and recruit.character in here):
            here.add(recruit.character)
            with inside("combatants", number):
                ids.append(_add_combatant(scene, recruit))
    tell_apart(scene, ids)
    for number, id in enumerate(ids):
        with inside("combatants", number):
            _bind(scene, id)
    return ids


def _bind(scene: Scene[Any], id: str) -> None:
    """It comes last, since a summoner may stand later in the same list."""
    recruit = scene.arrivals[id]
    if recruit.summoner or recruit.tied_to:
        summons.bind(scene, id, recruit.summoner, recruit.tied_to)


def _enlist_each(scene: Scene[Any], recruits: list[Recruit]) -> list[str]:
    scene.cast = dict(scene.cast)
    ids = [_add_combatant(scene, recruit) for recruit in recruits]
    tell_apart(scene, ids)
    for id in ids:
        _bind(scene, id)
    return ids


def _add_combatant(scene: Scene[Any], recruit: Recruit) -> str:
    """It writes into the scene's cast, so the caller copies that first, once for any number of recruits."""
    id = recruit.id or scene.new_key()
    if id in scene:
        raise invalid(f"There is already a combatant with the id “{id}”.", "id")
    if len(scene.state.combatants) >= limits.COMBATANTS or len(scene.cast) >= 2 * limits.COMBATANTS:
        raise Refusal(f"An encounter holds at most {limits.COMBATANTS} combatants.", code="too_large")
    scene.cast[id] = identity_of(recruit, scene.cast.get(id))
    scene.state.combatants[id] = Combatant(id, recruit.side, wave=recruit.wave)
    equip(scene, id, recruit)
    scene[id].summoner = recruit.summoner if recruit.summoner in scene and recruit.summoner != id else ""
    with inside("stats"):
        _enter_stats(scene, id, (as_typed(recruit) if recruit.wounds else recruit).stats)
    scene.arrivals[id] = recruit
    return id


def write_stats(scene: Scene[Any], id: str, stats: Mapping[str, Scalar | None]) -> None:
    """Health and being out agree afterwards, if the stats changed either health or its maximum."""
    before, old = _health(scene[id]), dict(scene[id].stats)
    if "max_health" in stats:
        scene[id].max_follows = False
    for name, value in stats.items():
        scene[id].set_stat(name, None if value is None else scene.rules.read_stat(name, value))
    if scene[id].seated and scene[id].stats != old:
        scene.rules.stats_changed(scene, id, old)
    health, most = _health(scene[id])
    # A sheet that keeps no health gives 0 of 0, which takes nobody out.
    if health is not None and most and (health, most) != before:
        scene[id].counters["health"] = scene.health_after(id, 0) or 0
        scene.follow_health(id, before[0])
    if len(scene[id].stats) > limits.STATS:
        raise Refusal(f"A combatant has at most {limits.STATS} stats.", code="too_large")


def _enter_stats(scene: Scene[Any], id: str, stats: Mapping[str, Scalar | None]) -> None:
    """Stats as someone typed them. A maximum that was only inferred from health is corrected with it."""
    one = scene[id]
    health, most = _health(one)
    is_inferred = most is None or (one.max_follows and health == most)
    infer_again = is_inferred and "health" in stats and "max_health" not in stats
    if infer_again:
        one.stats.pop("max_health", None)
    write_stats(scene, id, stats)
    if infer_again:
        one.max_follows = True


def _health(one: Combatant) -> tuple[int | None, Scalar | None]:
    return one.counters.get("health"), one.stats.get("max_health")


def stats_of(one: Combatant) -> dict[str, Scalar]:
    """Stats as they are entered, health included."""
    return one.stats | {"health": one.counters["health"]} if "health" in one.counters else one.stats


def announce(scene: Scene[Any], ids: list[str]) -> None:
    # Each gets a line of their own, so that a player cannot count the hidden ones.
    for id in ids:
        scene.say(f"The GM adds {who(id)}.", "override")
    scene.label = f"adding {names(ids) if len(ids) <= 3 else plural(len(ids), 'combatant')}"


def add(scene: Scene[Any], move: Move) -> None:
    recruit, count = move["combatant"], move["count"]
    if count > 1:
        recruit = replace(recruit, id="", character="")
    if recruit.character in {scene.cast[id].character for id in scene.state.combatants} - {""}:
        raise Refusal("That character is here already.")
    with inside("combatant"):
        ids = _enlist_each(scene, [recruit] * count)
    announce(scene, ids)


def add_many(scene: Scene[Any], move: Move) -> None:
    """A PC who is here already is left out, so that adding the party twice doubles nobody."""
    party = {scene.cast[id].name.casefold() for id, one in scene.state.combatants.items() if one.side == "pc"}
    pcs = [one for one in move["combatants"] if one.side == "pc" and not one.id]
    here_already = [one for one in pcs if one.name.casefold() in party]
    ids = enlist_all(scene, move["combatants"], skip=here_already)
    if not ids:
        raise Refusal("They are all here already.")
    announce(scene, ids)


def duplicate(scene: Scene[Any], move: Move) -> None:
    id = move["target"]
    copy = replace(describe(scene, id), id="", tied_to=scene[id].tied_to)
    with inside("combatant"):
        copies = _enlist_each(scene, [copy] * move["count"])
    announce(scene, copies)


def remove(scene: Scene[Any], move: Move) -> None:
    scene.say(f"The GM removes {who(move['target'])}.", "override")
    scene.dismiss(move["target"])
    if move["target"] not in scene.state.removed:
        scene.state.removed.append(move["target"])
    scene.label = f"removing {who(move['target'])}"


def drop(scene: Scene[Any], move: Move) -> None:
    id = move["target"]
    scene.drop(id)
    scene.label = f"dropping {who(id)}"


def revive(scene: Scene[Any], move: Move) -> None:
    id = move["target"]
    scene.say(f"The GM revives {who(id)}.", "override")
    scene.revive(id)
    scene.label = f"reviving {who(id)}"


def hide(scene: Scene[Any], move: Move) -> None:
    scene.change_identity(move["target"], hidden=True, fogged=False, noticed=None)
    scene.say(secret(f"The GM hides {who(move['target'])}."), "override")


def reveal(scene: Scene[Any], move: Move) -> None:
    """Reveals one thing: someone hidden is shown, under any alias, and someone shown loses their alias."""
    id = move["target"]
    if scene.cast[id].hidden or scene[id].unseen:
        way_back = "hide" if scene.cast[id].hidden else None
        scene.change_identity(id, hidden=False, fogged=False, noticed=None)
        scene[id].unseen = False
    else:
        way_back = "restore_alias"
        scene.change_identity(id, alias="", lifted=scene.cast[id].alias)
    scene.say(f"{who(id)} is revealed.", "override")
    if way_back and way_back not in scene.rules.actions:
        scene.lines[-1] = replace(scene.lines[-1], way_back=Move(way_back, args={"target": id}))
    scene.label = f"revealing {who(id)}"


def restore_alias(scene: Scene[Any], move: Move) -> None:
    id = move["target"]
    scene.change_identity(id, alias=scene.cast[id].lifted or scene.cast[id].alias, lifted="")
    scene.say(secret(f"The GM puts {who(id)} back under their alias."), "override")


def edit(scene: Scene[Any], move: Move) -> None:
    id, changes = move["target"], dict(move.args)
    one, before = scene[id], scene.cast[id]
    del changes["target"]
    if changes.get("name") == "":
        raise invalid("Must not be empty.", "name")
    if changes.get("wave") and one.seated:
        raise Refusal(f"{who(id)} is on the track already, so cannot wait in a wave.")
    placed = (one.side, one.wave)
    one.side, one.wave = changes.pop("side", one.side), changes.pop("wave", one.wave)
    scene.change_identity(id, **changes | {"owners": tuple(changes.get("owners", before.owners))})
    if (scene.cast[id].name, scene.cast[id].alias) != (before.name, before.alias):
        tell_apart(scene, [id], arriving=False)
    if scene.cast[id] != before or (one.side, one.wave) != placed:
        scene.say(secret(f"The GM edits {who(id)}."), "override")
    scene.label = f"the edit of {who(id)}"


def set_stats(scene: Scene[Any], move: Move) -> None:
    for id, stats in move["stats"].items():
        scene.cup.chance.rest()
        if id not in scene:
            raise invalid("There is no such combatant.", "stats")
        before = dict(stats_of(scene[id]))
        with inside("stats", id):
            _enter_stats(scene, id, stats)
        if scene[id].seated and (lost := scene.missing({id: scene.rules.needs(scene, id)})):
            raise invalid("The order depends on it, so it cannot be left empty.", "stats", id, lost[id][0])
        changed = [_stat_words(scene, name, new) for name, new in stats.items() if new != before.get(name)]
        if changed:
            scene.say(secret(f"The GM gives {who(id)} {listing(changed)}.", of=id), "override")
    _share_with_sheets(scene, move["stats"])
    scene.label = "the change of stats"


def _share_with_sheets(scene: Scene[Any], typed: Mapping[str, Mapping[str, Scalar | None]]) -> None:
    """A stat typed for one token fills the same gap for the others of its character sheet."""
    tokens = ((id, scene.cast[id].token) for id in scene.state.combatants)
    sheets = {id: token.sheet for id, token in tokens if token and token.sheet}
    by_sheet = {sheet: typed[id] for id, sheet in sheets.items() if id in typed}
    for id, sheet in sheets.items():
        known = stats_of(scene[id]).keys() | typed.get(id, {}).keys()
        write_stats(scene, id, {k: v for k, v in by_sheet.get(sheet, {}).items() if k not in known})


def _stat_words(scene: Scene[Any], name: str, value: Scalar | None) -> str:
    field = scene.rules.stat_fields.get(name)
    if value is None or isinstance(value, bool):
        value = {None: "(none)", True: "(yes)", False: "(no)"}[value]
    return f"{field.label if field else name} {value}"


def set_counter(scene: Scene[Any], move: Move) -> None:
    id, counter, value = move["target"], move["counter"], move["value"]
    scene.say(secret(f"The GM sets {who(id)}’s {counter} to {value}.", of=id), "override")
    if counter == "health":
        write_stats(scene, id, {counter: value})
    else:
        scene[id].counters[counter] = value
    scene.label = f"setting {who(id)}’s {counter}"


def release_wave(scene: Scene[Any], move: Move) -> None:
    arriving = [one for one in scene.state.combatants.values() if one.wave == move["wave"]]
    scene.cast = scene.cast | {one.id: replace(scene.cast[one.id], hidden=False) for one in arriving}
    for one in arriving:
        one.wave = ""
        scene.say(f"{who(one.id)} arrives.", "event")
    scene.label = f"bringing in {move['wave']}"


def _about(name: str, kind: Any, label: str, **more: Any) -> Field:
    return Field(name, kind, label, optional=True, current=name, **more)


_ANYONE = Field.target()
_COUNT = Field.number("count", "How many", 1, 100, default=1)
_ALWAYS_OFFERED = (
    offer("add", "Add", Field("combatant", "combatant", "Combatant"), _COUNT, place="header", hotkey="a"),
    offer("add_many", "Add several", Field("combatants", "combatants", "Combatants"), place="none"),
    offer("set_stats", "Edit stats", Field("stats", "stats", "Stats"), place="menu"),
    offer(
        "edit",
        "Edit",
        _ANYONE,
        _about("name", "text", "Name", max=limits.NAME),
        _about("alias", "text", "Alias", max=limits.NAME, help="Players see this instead of the name."),
        Field.choice("side", "Side", (("pc", "PC"), ("npc", "NPC")), optional=True, current="side"),
        _about("owners", "names", "Played by"),
        _about("portrait", "image", "Portrait address"),
        _about("wave", "text", "Wave", max=limits.NAME, help="Waits unseen until you bring in this wave."),
        _about("notes", "note", "GM’s notes"),
        place="card",
        group=SETUP_GROUP,
    ),
    offer("duplicate", "Duplicate", _ANYONE, replace(_COUNT, folded=True), place="card", group=SETUP_GROUP),
)
_REMOVE = offer("remove", "Remove", _ANYONE, place="card", group=SETUP_GROUP)


def offers(scene: Scene[Any]) -> Iterator[Offer]:
    everyone, cast = scene.state.combatants, scene.cast
    waves, counters = {}, {"health": 0}
    shown, concealed, unmasked, standing, fallen = [], [], [], [], []
    for id, one in everyone.items():
        identity = cast[id]
        counters |= one.counters
        if one.wave:
            waves[one.wave] = "main" if scene.state.status == "running" else "none"
        if not identity.hidden:
            shown.append(id)
        elif not one.out and _is_noticed(identity, one):
            yield offer("reveal", f"Reveal {who(id)}", args={"target": id})
        if identity.hidden or one.unseen or identity.alias:
            concealed.append(id)
        if identity.lifted and not identity.alias:
            unmasked.append(id)
        if not one.out:
            standing.append(id)
        if one.out or one.falling:
            fallen.append(id)
    for wave, where in waves.items():
        yield offer("release_wave", f"Bring in {wave}", args={"wave": wave}, place=where)
    yield from _ALWAYS_OFFERED
    yield _set_counter(*counters)
    for action, label, among, why in (
        ("hide", "Hide from players", shown, "They are hidden already."),
        ("reveal", "Reveal", concealed, "Players see them already."),
        ("drop", "Take out", standing, "They are out already."),
        ("revive", "Revive", fallen, "They are not out."),
    ):
        yield _on_card(action, label, None if len(among) == len(everyone) else tuple(among), why)
    if unmasked:
        yield _on_card(
            "restore_alias", "Put the alias back", tuple(unmasked), "No alias of theirs was lifted."
        )
    yield _REMOVE


def _is_noticed(identity: Identity, one: Combatant) -> bool:
    """Whether someone hidden has just acted on another, or has come into a PC's sight from the fog."""
    in_sight = identity.fogged and identity.token is not None and identity.token.in_sight
    return bool(in_sight) or identity.noticed == one.turns


@lru_cache(maxsize=256)
def _on_card(action: str, label: str, among: tuple[str, ...] | None, why: str) -> Offer:
    return offer(
        action, label, _ANYONE if among is None else Field.target(among=among, why=why), place="card"
    )


@lru_cache(maxsize=64)
def _set_counter(*counters: str) -> Offer:
    counter = Field.choice("counter", "Counter", ((n, n.capitalize()) for n in counters), default="health")
    return offer(
        "set_counter",
        "Set a counter",
        _ANYONE,
        counter,
        Field.number("value", "Value"),
        place="card",
        group=SETUP_GROUP,
    )


ACTIONS = {
    run.__name__: Action(run, "gm", "nothing")
    for run in (
        add,
        add_many,
        duplicate,
        remove,
        drop,
        revive,
        hide,
        reveal,
        restore_alias,
        edit,
        set_stats,
        set_counter,
    )
} | {"release_wave": Action(release_wave, "gm", "nothing", because("No such wave is waiting."))}
