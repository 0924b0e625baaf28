"""Gives places to those who arrive, and keeps each score true to its stats and to the tabletop."""

import math
from collections.abc import Iterable
from itertools import groupby, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from ...engine import limits
from ...engine.dice import Dice
from ...engine.fields import Field
from ...engine.text import decimal, listing, numbers, t, who
from . import dealing, opening, places
from .choices import NUMBERED, ROLLED, Order
from .hooks import MOST_TURNS, hooks
from .manifest import Manifest
from .queue import FAST, SLOW, group_key
from .state import GameScene, Place

Group = list[str]
"""Those who share a score. The first rolls or draws for them all."""

TOTAL = "total"
"""The stat for a total that someone has called out. It is cleared as it is used."""
_MOST_ROLL_OFFS = 10


class Score(NamedTuple):
    value: float
    why: str = ""
    from_tabletop: bool = False


def total_field(spec: Manifest) -> Field:
    help = t("The number that they call out, bonus and all. It takes the place of the roll.")
    bonuses = tuple(stat.field.name for stat in spec.adding)
    return Field.number(TOTAL, t("Called total"), -1000, 1000, optional=True, help=help, spares=bonuses)


def needs(scene: GameScene, order: Order, id: str, *, is_given: bool) -> list[str]:
    """The stats that the order cannot do without. A score that is given makes those behind it needless."""
    is_called = order.score == "roll_plus" and (scene.cup.has(id) or scene.rolls_real_dice(id))
    scored = order.score in ("stat", "roll_plus") and not (is_given or is_called)
    stats = hooks(scene).spec.stats
    return [one.field.name for one in stats if one.field.required and (scored or one.gives == "turns")]


def forget_typed_numbers(scene: GameScene) -> None:
    """Where a typed number is taken afresh each round, everyone is asked for a new one."""
    for stat in hooks(scene).spec.adding:
        for id in scene.present if stat.fleeting and stat.field.required else ():
            scene[id].stats.pop(stat.field.name, None)


def _called(scene: GameScene, id: str) -> int | None:
    total = scene[id].stats.get(TOTAL)
    if total is None or TOTAL not in scene.rules.fleeting_stats or scene.game.order.score not in NUMBERED:
        return None
    return int(total)


def place_arrivals(scene: GameScene) -> bool:
    """Says whether it is done, which it is not while real cards are awaited."""
    game, order = scene.game, scene.game.order
    _share_called_totals(scene)
    given = _unused_initiatives(scene, game.arriving)
    scene.need({id: needs(scene, order, id, is_given=id in given) for id in game.arriving})
    groups = _groups(scene, _join_their_sides(scene, game.arriving))
    counts = {group[0]: _places_wanted(scene, group[0]) for group in groups}
    if order.score == "card" and dealing.ask_for_real_cards(scene, counts):
        return False
    draws = [(group, number) for group in groups for number in range(counts[group[0]])]
    made = [
        [place for id in group for place in _new_places(scene, id, score)]
        for (group, _), score in zip(draws, _scores(scene, draws), strict=True)
    ]
    born = max((place.born for place in game.places), default=0)
    for number, place in enumerate((place for shared in made for place in shared), born + 1):
        place.born = number
    for id in game.arriving:
        _use_called_total(scene, id)
    if order.ties == "roll" and order.score in NUMBERED:
        roll_off(scene, made)
    new = sorted((place for shared in made for place in shared), key=lambda one: one.rank, reverse=True)
    places.insert(scene, new, late=True)
    game.arriving, game.typed = [], {}
    return True


def _use_called_total(scene: GameScene, id: str) -> None:
    if _called(scene, id) is not None:
        del scene[id].stats[TOTAL]


def _share_called_totals(scene: GameScene) -> None:
    """A total that is called for one of a group of like monsters is the group's."""
    arriving = scene.game.arriving
    called = {
        group_key(scene, id): total for id in reversed(arriving) if (total := _called(scene, id)) is not None
    }
    for id in arriving if called else ():
        if (total := called.get(group_key(scene, id))) is not None:
            scene[id].stats.setdefault(TOTAL, total)


def _join_their_sides(scene: GameScene, ids: list[str]) -> list[str]:
    """Gives latecomers the score that their side has already, and returns the others."""
    game = scene.game
    if game.order.place != "side" or game.order.score not in (*NUMBERED, "card"):
        return ids
    known = {scene[one.actor].side: one for one in game.places if one.is_regular}
    for id in ids:
        if ally := known.get(scene[id].side):
            place = replace(ally, key=scene.new_key(), actor=id, paid=0, moved=False)
            place.basis = places.basis(scene, id)
            place.rank = [int(not place.basis[1]), *ally.rank[1:]]
            places.insert(scene, [place], late=True)
    return [id for id in ids if scene[id].side not in known]


def _groups(scene: GameScene, ids: list[str]) -> list[Group]:
    order, rules, cup = scene.game.order, hooks(scene), scene.cup
    found: dict[object, Group] = {}
    for id in ids:
        key: object = id
        if order.place == "side" and order.score in (*NUMBERED, "card"):
            key = scene[id].side
        elif (total := _called(scene, id)) is not None:
            key = (group_key(scene, id), total)
        elif order.score in (*ROLLED, "card") and _unused_initiative(scene, id) is None:
            dice, redraw = rules.amount(scene, id, "dice"), rules.amount(scene, id, "redraw")
            odds = (rules.bonus(scene, id), _advantage(scene, id), _places_wanted(scene, id), dice, redraw)
            key = (group_key(scene, id), odds)
            # Two who were each given a roll keep their own.
            if id in cup.given and any(one in cup.given for one in found.get(key, ())):
                key = id
        found.setdefault(key, []).append(id)

    def claim_to_lead(id: str) -> tuple[bool, ...]:
        # A hidden roller's line would be kept from the players, who would miss it.
        given = id in cup.given or id in cup.kept or id in scene.game.typed
        return _unused_initiative(scene, id) is not None, given, not scene.is_hidden(id)

    leaders = ((max(group, key=claim_to_lead), group) for group in found.values())
    return [[leader, *(id for id in group if id != leader)] for leader, group in leaders]


def _places_wanted(scene: GameScene, id: str) -> int:
    if scene.game.order.turns != "places":
        return 1
    return max(min(hooks(scene).turns_of(scene, id), MOST_TURNS), 0)


def _advantage(scene: GameScene, id: str) -> int:
    """How many more dice or cards someone chooses from. Below 0, they get the worst."""
    game, rules = scene.game, hooks(scene)
    better, worse = rules.amount(scene, id, "better"), rules.amount(scene, id, "worse")
    if game.order.surprise == "worse" and id in game.surprised:
        worse = max(worse, 1)
    return 0 if better and worse else better - worse


def _unused_initiative(scene: GameScene, id: str) -> float | None:
    """The total that someone has called or that a tabletop has for them, unless it has been used already."""
    if (total := _called(scene, id)) is not None:
        return total
    token, game = scene.cast[id].token, scene.game
    if token is None or game.order.score not in NUMBERED or token.initiative == game.from_tabletop.get(id):
        return None
    # Such a system takes wounds off the number of the first round, which is not a new roll.
    is_worn = any(system.get("wears_initiative") for system in scene.rules.system_rules.values())
    return None if is_worn and game.round > 1 else token.initiative


def _unused_initiatives(scene: GameScene, ids: Iterable[str]) -> dict[str, float]:
    return {id: value for id in ids if (value := _unused_initiative(scene, id)) is not None}


def _scores(scene: GameScene, draws: list[tuple[Group, int]]) -> list[Score]:
    game, order = scene.game, scene.game.order
    if order.score == "none":
        return [Score(0)] * len(draws)
    if order.score == "declared":
        return [Score(SLOW if number else FAST) for _, number in draws]
    leaders = [group[0] for group, _ in draws]
    if order.score == "card":
        return [Score(*dealing.deal(scene, id, _advantage(scene, id))) for id in leaders]
    given = _unused_initiatives(scene, (id for group, _ in draws for id in group))
    game.from_tabletop |= {id: value for id, value in given.items() if _called(scene, id) is None}
    own = iter(_numbers(scene, [group for group, _ in draws if group[0] not in given]))
    return [_given(scene, id, given[id]) if id in given else next(own) for id in leaders]


def _given(scene: GameScene, id: str, value: float) -> Score:
    if _called(scene, id) is None:
        return Score(value, t("Rolled on the tabletop"), from_tabletop=True)
    return Score(value, t("Called {value}", value=decimal(value)))


def _numbers(scene: GameScene, groups: list[Group]) -> list[Score]:
    order, rules = scene.game.order, hooks(scene)
    bonuses = [0 if order.score == "roll" else max(rules.bonus(scene, id) for id in ids) for ids in groups]
    if order.score == "stat":
        return [Score(bonus) for bonus in bonuses]
    what = t("initiative for their side") if order.place == "side" else t("initiative")
    wanted = []
    for group, bonus in zip(groups, bonuses, strict=True):
        dice = rules.dice_of(scene, group[0])
        wanted.append((group[0], Dice(dice.count, dice.sides, dice.plus + bonus, called=True), what))
    totals = scene.roll_all(wanted)
    rolls = [roll for _, roll in scene.cup.drawn[len(scene.cup.drawn) - len(totals) :]]
    # A total from real dice has its advantage in it already.
    return [
        _rolled_score(scene, id, dice, total, _advantage(scene, id) if roll.how == "digital" else 0)
        for (id, dice, _), total, roll in zip(wanted, totals, rolls, strict=True)
    ]


def _rolled_score(scene: GameScene, id: str, dice: Dice, first: int, advantage: int) -> Score:
    """Rolls again for each point of advantage or disadvantage, and keeps the better or the worse."""
    order = scene.game.order
    more = scene.roll_all([(id, dice, t("initiative again"))] * min(abs(advantage), MOST_TURNS), ask=False)
    best, worst = (min, max) if order.lowest_first else (max, min)
    total = best([first, *more]) if advantage > 0 else worst([first, *more])
    if order.place == "side":
        why = t("The side rolled {total}", total=total)
    else:
        why = t("Rolled {total}", total=total)
    why = numbers(id, t("{why} on {dice}", why=why, dice=dice), why)
    if more:
        count = len(more) + 1
        if advantage > 0:
            why = t("{why}, the better of {count} rolls", why=why, count=count)
        else:
            why = t("{why}, the worse of {count} rolls", why=why, count=count)
    return Score(total, why)


def _new_places(scene: GameScene, id: str, score: Score) -> list[Place]:
    game, order = scene.game, scene.game.order
    value, fraction = _split(score.value)
    why = score.why
    is_surprised = order.surprise == "score" and id in game.surprised
    if is_surprised and order.score in NUMBERED and not score.from_tabletop:
        value -= order.step
        why = t("{why}, less {step} for surprise", why=why or t("Surprised"), step=order.step)
    values = range(value, 0, -order.step)[:MOST_TURNS] if order.turns == "countdown" else [value]
    made = [Place(scene.new_key(), id, [], one, why, given=score.from_tabletop) for one in values]
    for place in made:
        place.dice = hooks(scene).amount(scene, id, "dice")
        places.rank(scene, place, fraction)
    return made


def _split(score: float) -> tuple[int, int]:
    """A tabletop's 17.14 is a score of 17 that wins a tie against 17.12."""
    whole = math.floor(score)
    return whole, round((score - whole) * 10_000)


def roll_off(scene: GameScene, groups: Iterable[list[Place]], depth: int = 1) -> None:
    """Has those who tie roll until they no longer do, and adds the rolls to their ranks."""

    def standing(group: list[Place]) -> list[int]:
        return group[0].rank[1:]

    dice = Dice.parse(scene.game.order.dice)
    for _, run in groupby(sorted(filter(None, groups), key=standing), standing):
        tied = list(run)
        rollers = [group[0].actor for group in tied]
        if len(set(rollers)) < 2 or depth > _MOST_ROLL_OFFS:
            continue
        # Being asked to roll, or reading of it, would tell a player that someone hidden has their score.
        unseen = any(map(scene.is_hidden, rollers))
        wanted = [(id, dice, t("to break a tie")) for id in rollers]
        for group, roll in zip(tied, scene.roll_all(wanted, ask=not unseen, secretly=unseen), strict=True):
            for place in group:
                place.rank = [*place.rank, places.signed(scene, roll)]
        roll_off(scene, tied, depth + 1)


def roll_off_again(scene: GameScene, acting: list[Place]) -> None:
    """Settles ties afresh among those who act in a new segment. A place that was moved stays where it is."""
    # The rolls of a roll-off come after the fraction, the stats that break ties, and the favoured side.
    fixed = places.FRACTION + len(hooks(scene).spec.breaking_ties) + 2
    tied = [place for place in acting if len(place.rank) > fixed and not place.moved]
    for place in tied:
        place.rank = place.rank[:fixed]
    roll_off(scene, ([place] for place in tied))
    for place in tied:
        # It still has a tie to settle in the segments that it shares with others.
        if len(place.rank) == fixed:
            place.rank = [*place.rank, 0]
        scene.game.places.remove(place)
    places.insert(scene, tied)


def set_score(scene: GameScene, first: Place, score: Score) -> None:
    """Gives a place the score that it should have had, with all who share it and the rest of a countdown."""
    game, order = scene.game, scene.game.order
    value, fraction = _split(score.value)
    changed = [first] if score.from_tabletop and order.place != "side" else _sharing(scene, first)
    with opening.correcting(scene, changed):
        for place in changed:
            place.value, place.why, place.moved = value, score.why, False
            rest = [one for one in game.places_of(place.actor) if one is not place]
            place.given = score.from_tabletop or order.score == "stat"
            places.rank(scene, place, fraction)
            places.correct(scene, place)
            if order.turns == "countdown":
                _count_down_from(scene, place, rest)
        if order.ties == "roll" and order.score in NUMBERED:
            _roll_off_with(scene, changed)


def _sharing(scene: GameScene, first: Place) -> list[Place]:
    """The places that were given one score: a side's, or those of like monsters."""
    game, side = scene.game, scene[first.actor].side
    regular = [one for one in game.places if one.is_regular]
    if game.order.place == "side":
        return [one for one in regular if scene[one.actor].side == side]
    if game.order.turns == "countdown":
        first = max(game.places_of(first.actor), key=lambda one: one.value)
    key = group_key(scene, first.actor)
    alike = (
        one for one in regular if one.actor != first.actor and one.value == first.value and not one.moved
    )
    shares = game.order.score in (*ROLLED, "card")
    return sorted(
        [first, *(one for one in alike if shares and group_key(scene, one.actor) == key)],
        key=lambda one: one.born,
    )


def _count_down_from(scene: GameScene, first: Place, rest: list[Place]) -> None:
    game = scene.game
    values = range(first.value - game.order.step, 0, -game.order.step)[: MOST_TURNS - 1]
    rest.sort(key=lambda one: -one.value)
    places.remove(scene, [one for one in rest[len(values) :] if not (game.up and game.up.place == one.key)])
    for value, place in zip_longest(values, rest[: len(values)]):
        if place is None:
            place = replace(first, key=scene.new_key())
            game.places.append(place)
        place.value, place.why = value, first.why
        places.rank(scene, place, first.rank[places.FRACTION])
        places.correct(scene, place)


def _roll_off_with(scene: GameScene, changed: list[Place]) -> None:
    """A corrected score that ties is rolled off, as it would have been at first."""
    game, rank = scene.game, list(changed[0].rank)
    by_side = game.order.place == "side"
    tied: dict[object, list[Place]] = {}
    for place in sorted(game.places, key=lambda one: one.born):
        if place.is_regular and not place.moved and place.rank[1 : len(rank)] == rank[1:]:
            key = scene[place.actor].side if by_side else group_key(scene, place.actor)
            tied.setdefault(key, []).append(place)
    if len(tied) > 1:
        everyone = [place for group in tied.values() for place in group]
        for place in everyone:
            place.rank = place.rank[: len(rank)]
        roll_off(scene, tied.values())
        game.places = [place for place in game.places if place not in everyone]
        places.insert(scene, everyone)


def follow_given(scene: GameScene) -> None:
    """Takes in each total that has been called since, and each initiative that a tabletop has changed."""
    for id, value in _unused_initiatives(scene, scene.present).items():
        score = _given(scene, id, value)
        if score.from_tabletop:
            scene.game.from_tabletop[id] = value
        _use_called_total(scene, id)
        if own := scene.game.places_of(id):
            set_score(scene, own[0], score)
            if score.from_tabletop:
                line = t("{name} has initiative {value} from the tabletop.", name=who(id), value=own[0].value)
            else:
                line = t("{name} has initiative {value}.", name=who(id), value=own[0].value)
            scene.say(scene.result(id, line), "roll")


def follow_stats(scene: GameScene) -> None:
    """Moves each place whose stats have changed, where scores follow their stats."""
    order = scene.game.order
    if not order.live or order.place == "side":
        return
    for place in list(scene.game.places):
        if place.dice and not place.given and order.score in ROLLED:
            _follow_dice(scene, place)
        if not place.is_regular or (now := places.basis(scene, place.actor)) == place.basis:
            continue
        if order.score == "stat" and place.given and now[0] != place.basis[0]:
            place.value, place.why, place.given = now[0], "", False
        elif order.score in ("stat", "roll_plus") and not place.given:
            place.value += now[0] - place.basis[0]
        places.rank(scene, place, place.rank[places.FRACTION])
        places.resort(scene, place)


def _follow_dice(scene: GameScene, place: Place) -> None:
    """Dice that are gained or lost in mid-round are rolled at once, and added or taken off."""
    gained = hooks(scene).amount(scene, place.actor, "dice") - place.dice
    if gained:
        dice = Dice(min(abs(gained), limits.DICE), Dice.parse(scene.game.order.dice).sides)
        if gained > 0:
            what = t("for the initiative dice that they gain")
        else:
            what = t("for the initiative dice that they lose")
        total = scene.roll(place.actor, dice, what)
        place.value += total if gained > 0 else -total
        place.dice += gained
        places.rank(scene, place, place.rank[places.FRACTION])
        places.resort(scene, place)


def follow_events(scene: GameScene) -> None:
    """Gives a place to each event that a stat calls for, such as a lair's. It loses every tie."""
    game = scene.game
    for stat in hooks(scene).spec.giving("event"):
        name = stat.field.name
        have = {place.actor: place for place in game.places if place.event == name}
        places.remove(scene, [place for id, place in have.items() if not scene.peek(id, name)])
        rank = [1, places.signed(scene, stat.amount), -1]
        owners = [id for id in scene.present if id not in have and scene.peek(id, name)]
        why = t("On {amount}, after anyone who ties", amount=stat.amount)
        new = [Place(scene.new_key(), id, list(rank), stat.amount, why, event=name) for id in owners]
        places.insert(scene, new, late=True)


def stats_behind(scene: GameScene, id: str) -> str:
    """The stats that put someone where they are, for those who may know them."""
    spec = hooks(scene).spec
    counted = spec.adding if scene.game.order.score == "stat" else []
    values = ((stat.field, scene.peek(id, stat.field.name)) for stat in (*counted, *spec.breaking_ties))
    facts = [field.label if value is True else f"{field.label} {value}" for field, value in values if value]
    return numbers(id, f"{listing(facts)}. ") if facts else ""
