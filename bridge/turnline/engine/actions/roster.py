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
from ..ruleset import Ruleset
from ..scene import Scene
from ..text import in_a_word, listing, names, plural, secret, t, who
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
        raise invalid(t("There is already a combatant with the id “{id}”.", id=id), "id")
    if len(scene.state.combatants) >= limits.COMBATANTS or len(scene.cast) >= 2 * limits.COMBATANTS:
        raise Refusal(
            t("An encounter holds at most {most} combatants.", most=limits.COMBATANTS), code="too_large"
        )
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
        raise Refusal(t("A combatant has at most {most} stats.", most=limits.STATS), code="too_large")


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
        scene.say(t("The GM adds {name}.", name=who(id)), "override")
    scene.label = t("adding {label}", label=names(ids) if len(ids) <= 3 else plural(len(ids), "combatant"))


def add(scene: Scene[Any], move: Move) -> None:
    recruit, count = move["combatant"], move["count"]
    if count > 1:
        recruit = replace(recruit, id="", character="")
    if recruit.character in {scene.cast[id].character for id in scene.state.combatants} - {""}:
        raise Refusal(t("That character is here already."))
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
        raise Refusal(t("They are all here already."))
    announce(scene, ids)


def duplicate(scene: Scene[Any], move: Move) -> None:
    id = move["target"]
    copy = replace(describe(scene, id), id="", tied_to=scene[id].tied_to)
    with inside("combatant"):
        copies = _enlist_each(scene, [copy] * move["count"])
    announce(scene, copies)


def remove(scene: Scene[Any], move: Move) -> None:
    scene.say(t("The GM removes {name}.", name=who(move["target"])), "override")
    scene.dismiss(move["target"])
    if move["target"] not in scene.state.removed:
        scene.state.removed.append(move["target"])
    scene.label = t("removing {name}", name=who(move["target"]))


def drop(scene: Scene[Any], move: Move) -> None:
    id = move["target"]
    scene.drop(id)
    scene.label = t("dropping {name}", name=who(id))


def revive(scene: Scene[Any], move: Move) -> None:
    id = move["target"]
    scene.say(t("The GM revives {name}.", name=who(id)), "override")
    scene.revive(id)
    scene.label = t("reviving {name}", name=who(id))


def hide(scene: Scene[Any], move: Move) -> None:
    scene.change_identity(move["target"], hidden=True, fogged=False, noticed=None)
    scene.say(secret(t("The GM hides {name}.", name=who(move["target"]))), "override")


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
    scene.say(t("{name} is revealed.", name=who(id)), "override")
    if way_back and way_back not in scene.rules.actions:
        scene.lines[-1] = replace(scene.lines[-1], way_back=Move(way_back, args={"target": id}))
    scene.label = t("revealing {name}", name=who(id))


def restore_alias(scene: Scene[Any], move: Move) -> None:
    id = move["target"]
    scene.change_identity(id, alias=scene.cast[id].lifted or scene.cast[id].alias, lifted="")
    scene.say(secret(t("The GM puts {name} back under their alias.", name=who(id))), "override")


def edit(scene: Scene[Any], move: Move) -> None:
    id, changes = move["target"], dict(move.args)
    one, before = scene[id], scene.cast[id]
    del changes["target"]
    if changes.get("name") == "":
        raise invalid(t("Must not be empty."), "name")
    if changes.get("wave") and one.seated:
        raise Refusal(t("{name} is on the track already, so cannot wait in a wave.", name=who(id)))
    placed = (one.side, one.wave)
    one.side, one.wave = changes.pop("side", one.side), changes.pop("wave", one.wave)
    scene.change_identity(id, **changes | {"owners": tuple(changes.get("owners", before.owners))})
    if (scene.cast[id].name, scene.cast[id].alias) != (before.name, before.alias):
        tell_apart(scene, [id], arriving=False)
    if scene.cast[id] != before or (one.side, one.wave) != placed:
        scene.say(secret(t("The GM edits {name}.", name=who(id))), "override")
    scene.label = t("the edit of {name}", name=who(id))


def set_stats(scene: Scene[Any], move: Move) -> None:
    for id, stats in move["stats"].items():
        scene.cup.chance.rest()
        if id not in scene:
            raise invalid(t("There is no such combatant."), "stats")
        before = dict(stats_of(scene[id]))
        with inside("stats", id):
            _enter_stats(scene, id, stats)
        if scene[id].seated and (lost := scene.missing({id: scene.rules.needs(scene, id)})):
            raise invalid(t("The order depends on it, so it cannot be left empty."), "stats", id, lost[id][0])
        changed = [_stat_words(scene, name, new) for name, new in stats.items() if new != before.get(name)]
        if changed:
            scene.say(
                secret(t("The GM gives {name} {items}.", name=who(id), items=listing(changed)), of=id),
                "override",
            )
    _share_with_sheets(scene, move["stats"])
    scene.label = t("the change of stats")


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
        value = f"({in_a_word(value)})"
    return f"{field.label if field else name} {value}"


def set_counter(scene: Scene[Any], move: Move) -> None:
    id, counter, value = move["target"], move["counter"], move["value"]
    label = scene.rules.label_of(counter)
    scene.say(
        secret(
            t("The GM sets {name}’s {counter} to {value}.", name=who(id), counter=label, value=value), of=id
        ),
        "override",
    )
    if counter == "health":
        write_stats(scene, id, {counter: value})
    else:
        scene[id].counters[counter] = value
    scene.label = t("setting {name}’s {counter}", name=who(id), counter=label)


def release_wave(scene: Scene[Any], move: Move) -> None:
    arriving = [one for one in scene.state.combatants.values() if one.wave == move["wave"]]
    scene.cast = scene.cast | {one.id: replace(scene.cast[one.id], hidden=False) for one in arriving}
    for one in arriving:
        one.wave = ""
        scene.say(t("{name} arrives.", name=who(one.id)), "event")
    scene.label = t("bringing in {wave}", wave=move["wave"])


def _about(name: str, kind: Any, label: str, **more: Any) -> Field:
    return Field(name, kind, label, optional=True, current=name, **more)


_ANYONE = Field.target()
_COUNT = Field.number("count", t("How many"), 1, 100, default=1)
_ALWAYS_OFFERED = (
    offer(
        "add", t("Add"), Field("combatant", "combatant", t("Combatant")), _COUNT, place="header", hotkey="a"
    ),
    offer("add_many", t("Add several"), Field("combatants", "combatants", t("Combatants")), place="none"),
    offer("set_stats", t("Edit stats"), Field("stats", "stats", t("Stats")), place="menu"),
    offer(
        "edit",
        t("Edit"),
        _ANYONE,
        _about("name", "text", t("Name"), max=limits.NAME),
        _about("alias", "text", t("Alias"), max=limits.NAME, help=t("Players see this instead of the name.")),
        Field.choice("side", t("Side"), (("pc", t("PC")), ("npc", t("NPC"))), optional=True, current="side"),
        _about("owners", "names", t("Played by")),
        _about("portrait", "image", t("Portrait address")),
        _about(
            "wave", "text", t("Wave"), max=limits.NAME, help=t("Waits unseen until you bring in this wave.")
        ),
        _about("notes", "note", t("GM’s notes")),
        place="card",
        group=SETUP_GROUP,
    ),
    offer(
        "duplicate", t("Duplicate"), _ANYONE, replace(_COUNT, folded=True), place="card", group=SETUP_GROUP
    ),
)
_REMOVE = offer("remove", t("Remove"), _ANYONE, place="card", group=SETUP_GROUP)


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
            yield offer("reveal", t("Reveal {name}", name=who(id)), args={"target": id})
        if identity.hidden or one.unseen or identity.alias:
            concealed.append(id)
        if identity.lifted and not identity.alias:
            unmasked.append(id)
        if not one.out:
            standing.append(id)
        if one.out or one.falling:
            fallen.append(id)
    for wave, where in waves.items():
        yield offer("release_wave", t("Bring in {wave}", wave=wave), args={"wave": wave}, place=where)
    yield from _ALWAYS_OFFERED
    yield _set_counter(scene.rules, *counters)
    for action, label, among, why in (
        ("hide", t("Hide from players"), shown, t("They are hidden already.")),
        ("reveal", t("Reveal"), concealed, t("Players see them already.")),
        ("drop", t("Take out"), standing, t("They are out already.")),
        ("revive", t("Revive"), fallen, t("They are not out.")),
    ):
        yield _on_card(action, label, None if len(among) == len(everyone) else tuple(among), why)
    if unmasked:
        yield _on_card(
            "restore_alias", t("Put the alias back"), tuple(unmasked), t("No alias of theirs was lifted.")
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
def _set_counter(rules: Ruleset[Any], *counters: str) -> Offer:
    choices = ((name, rules.labels.get(name) or name.capitalize()) for name in counters)
    counter = Field.choice("counter", t("Counter"), choices, default="health")
    return offer(
        "set_counter",
        t("Set a counter"),
        _ANYONE,
        counter,
        Field.number("value", t("Value")),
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
