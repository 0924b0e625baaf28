"""How turns begin and end, and how play runs on from one to the next and from round to round."""

from collections.abc import Container, Iterator, Mapping

from ...engine.dice import Dice
from ...engine.fields import Scalar
from ...engine.scene import ROUND
from ...engine.text import phrase, t, who
from . import dealing, opening, places, queue, scoring, summons
from .choices import Order
from .hooks import hooks
from .manifest import SEGMENTS
from .state import GameScene, Place, Turn

SURPRISED = phrase("surprised")
PLAYERS_CHOOSE_FROM = 6
"""On the opening d10, this or more lets the players say which side opens."""


def advance(scene: GameScene, order: Order) -> bool:
    """Takes one step that needs no decision. `order` is what the options say, for the next round."""
    game = scene.game
    summons.sort_out(scene)
    if game.arriving:
        return scoring.place_arrivals(scene)
    scoring.follow_given(scene)
    scoring.follow_stats(scene)
    scoring.follow_events(scene)
    if game.up or not scene.present:
        opening.close(scene)
        return False
    if turns := lined_up(scene):
        make_current(scene, turns[0])
        return True
    spot = next(queue.waiting(scene, game), None)
    if spot is None:
        # A round in which nobody has a turn waits for the GM, or rounds would follow one another for ever.
        if is_idle(scene):
            return False
        begin_round(scene, order)
        return True
    part, place = spot
    if part != game.part:
        _begin_part(scene, part)
    elif place.event:
        opening.note(scene, place.actor)
        places.reach(scene, place)
        if game.forfeits.get(place.actor) != SURPRISED:
            _remind(scene, f"{event_label(scene, place)}.")
    else:
        return _begin_next(scene)
    return True


def is_idle(scene: GameScene) -> bool:
    game = scene.game
    began_late = game.round == 1 and game.order.turns == "chart"
    return not (game.went or began_late or next(queue.waiting(scene, game), None))


def lined_up(scene: GameScene) -> list[Turn]:
    """The turns that come before any place does: those interrupted, latest first, then those promised."""
    turns = scene.game.turns
    aside = [turn for turn in reversed(turns) if turn.state == "aside"]
    return aside + [turn for turn in turns if turn.state in ("following", "granted")]


def event_label(scene: GameScene, place: Place) -> str:
    return f"{who(place.actor)}: {scene.rules.stat_fields[place.event].label}"


def _remind(scene: GameScene, text: str) -> None:
    """Announces something that takes no click, and keeps it before the GM until the next turn has ended."""
    scene.say(text, "event")
    scene.game.reminders.append(text)


def _begin_next(scene: GameScene) -> bool:
    game = scene.game
    found = queue.choices(scene, game)
    if game.order.has_opener and game.first is None and not game.opening_roll:
        roller = min(scene.present, key=lambda id: (scene.is_hidden(id), scene[id].side != "pc"))
        game.opening_roll = scene.roll(roller, Dice(1, 10), t("for who chooses the opening side"))
    elif loser := next((id for id in found if id in game.forfeits and not found[id].only), None):
        _lose_turn(scene, loser, found[loser])
    elif game.named in found or not queue.is_a_choice(scene, found):
        id = game.named if game.named in found else next(iter(found))
        begin(scene, id, found[id])
    else:
        return False
    return True


def _lose_turn(scene: GameScene, id: str, place: Place) -> None:
    """The turn still begins and ends, so that effects run out and counters refill."""
    game = scene.game
    opening.note(scene, id)
    places.reach(scene, place)
    game.went.append(id)
    why = t(game.forfeits.pop(id))
    scene.say(t("{name} loses this turn: {why}.", name=who(id), why=why))
    _lose_held_actions(scene, id)
    _start(scene, id)
    scene.end_turn(id)


def begin(scene: GameScene, id: str, place: Place) -> None:
    """Begins the turn that the order has come to."""
    game, order, side = scene.game, scene.game.order, scene[id].side
    opening.note(scene, id)
    places.reach(scene, place)
    if place.only and (held := game.turn_of(id, "held")):
        make_current(scene, held)
        return
    if order.picks and order.place != "slot" and id not in game.mates:
        mine = queue.group_key(scene, id)
        rest = (one.actor for _, one in queue.waiting(scene, game) if one.rank == place.rank)
        game.mates = [one for one in dict.fromkeys(rest) if queue.group_key(scene, one) == mine]
    game.mates = [one for one in game.mates if one != id]
    if order.has_opener:
        game.first = game.first or side
    # If a hidden turn used up the side's pick, players would go twice in a row and know why.
    game.due = (game.due or side) if scene.is_hidden(id) else queue.other(side)
    if id == game.named or not scene.is_hidden(id):
        game.named = ""
    begin_new_turn(scene, id, place)


def begin_new_turn(scene: GameScene, id: str, place: Place | None) -> None:
    """Begins a turn that uses up a place or, without one, an extra turn."""
    game = scene.game
    key = place.key if place else ""
    if place:
        game.went.append(id)
    game.turns.append(Turn(id, "granted", key, game.part))
    make_current(scene, game.turns[-1])


def hand_on(scene: GameScene, mob: Container[str]) -> Iterator[str]:
    """Begins one plain turn of a mob after another, in a single walk through the order."""
    game = scene.game
    has_exceptions = scene.state.suspended or game.forfeits or game.readied or game.named or game.summons
    if has_exceptions or lined_up(scene):
        return
    mates = dict.fromkeys(game.mates)
    for part, place in queue.waiting(scene, game):
        id = place.actor
        if game.order.picks and id not in mates:
            continue
        if part != game.part or not place.is_regular or id not in mob:
            return
        opening.note(scene, id)
        mates.pop(id, None)
        game.mates = list(mates)
        game.count = None if game.order.picks else place.rank
        places.mark_gone(scene, [place])
        game.went.append(id)
        game.turns.append(Turn(id, "up", place.key, part))
        scene.begin_turn(id)
        yield id


def make_current(scene: GameScene, turn: Turn) -> None:
    """Makes a turn the one that is up, whether it is new or was set aside."""
    game, id = scene.game, turn.actor
    if turn.state == "granted":
        _lose_held_actions(scene, id)
    elif turn.state != "aside":
        _stop_waiting(scene, id)
        # Acting on a held turn takes the place of a turn that is due in the same part of the round.
        if game.order.turns not in ("places", "countdown") and game.order.place != "slot":
            places.mark_gone(scene, game.places_of(id))
        if id not in game.went:
            game.went.append(id)
    game.turns.remove(turn)
    game.turns.append(turn)
    turn.state, turn.part = "up", game.part
    _start(scene, id)


def _start(scene: GameScene, id: str) -> None:
    if id in scene.state.suspended:
        scene.resume_turn(id)
    else:
        scene.begin_turn(id)


def _stop_waiting(scene: GameScene, id: str) -> None:
    places.remove_held(scene, id)
    if scene.game.order.wait == "delay":
        scene[id].spent.pop(hooks(scene).spec.reaction, None)


def _lose_held_actions(scene: GameScene, id: str) -> None:
    """Someone's next turn has come, so what they held or readied is lost."""
    game = scene.game
    game.readied = [one for one in game.readied if one != id]
    if held := game.turn_of(id, "held", "following"):
        scene.say(t("{name}’s held turn is lost, as their next has come.", name=who(id)))
        _stop_waiting(scene, id)
        game.turns.remove(held)
        scene.end_turn(id)


def interrupt(scene: GameScene) -> None:
    """Sets aside the turn that is up, if any, until the one that follows this call has ended."""
    if turn := scene.game.up:
        turn.state = "aside"
        scene.suspend_turn(turn.actor)


def close(scene: GameScene, turn: Turn) -> None:
    game, id = scene.game, turn.actor
    turn.state, game.reminders, game.opening = "done", [], None
    if not turn.reacts:
        # Someone who may not go twice running would give away a hidden turn by doing so.
        game.last = game.last if scene.is_hidden(id) and game.order.apart else id
        scene.end_turn(id)
        summons.line_up(scene, id)
        return
    game.turns.remove(turn)
    scene.end_reaction(id)


def put_back(scene: GameScene, turn: Turn) -> None:
    """Returns a turn that has only just begun to its place, where it goes on when the order comes to it."""
    game = scene.game
    game.turns.remove(turn)
    game.gone.pop(turn.place, None)
    if turn.actor in game.went:
        game.went.remove(turn.actor)
    scene.suspend_turn(turn.actor)


def change_speed(scene: GameScene, id: str, before: Mapping[str, Scalar]) -> None:
    """After a change in mid-round, nobody acts until both the old speed and the new would have."""
    game, spec = scene.game, hooks(scene).spec
    old, new = int(before.get(spec.givers["turns"], 0)), hooks(scene).turns_of(scene, id)
    if old != new and old > 0 and new > 0 and id in game.went:
        charts = (spec.chart[min(speed, len(spec.chart)) - 1] for speed in (old, new))
        coming = (next((part for part in chart if part > game.part), SEGMENTS + 1) for chart in charts)
        game.barred[id] = max(coming)


def segment_signal(part: int) -> str:
    return f"segment {part}"


def _pass_segments(scene: GameScene, first: int, last: int) -> None:
    for part in range(first, last + 1) if scene.game.order.turns == "chart" else ():
        scene.signal(ROUND, segment_signal(part))


def _begin_part(scene: GameScene, part: int) -> None:
    game, order = scene.game, scene.game.order
    if order.turns == "chart":
        scene.pass_time(_seconds_until(order, part) - _seconds_until(order, game.part))
    _pass_segments(scene, game.part + 1, part)
    game.part, game.count, game.opening = part, None, None
    for place in game.places:
        place.joined = None
    _settle_segment(scene)


def _settle_segment(scene: GameScene) -> None:
    game = scene.game
    if game.order.turns == "chart" and game.order.ties == "roll":
        acting = [place for part, place in queue.waiting(scene, game) if part == game.part and not place.only]
        scoring.roll_off_again(scene, acting)


def _seconds_until(order: Order, part: int) -> int:
    return order.seconds * (part - 1) // SEGMENTS if order.turns == "chart" else 0


def begin_round(scene: GameScene, order: Order) -> None:
    old, spec = scene.game, hooks(scene).spec
    old.opening = None
    places.mark_gone(scene, old.places)
    _pass_segments(scene, old.part + 1, SEGMENTS)
    for place in old.places:
        place.joined = None
    for id in [id for id in scene.state.suspended if not old.turn_of(id, "held")]:
        scene.end_turn(id)
    if spec.words.round_ends:
        _remind(scene, spec.words.round_ends)
    scene.pass_time(old.order.seconds - _seconds_until(old.order, old.part))
    scene.signal(ROUND)

    game = scene.state.game = queue.next_round(old)
    game.surprised = []
    scene.say(t("{round} {number} begins.", round=spec.words.round, number=game.round))
    _pass_segments(scene, 1, 1)
    hooks(scene).round_begins(scene)
    if order.kept and _scored_alike(order, old.order):
        game.order = order
        for place in [place for place in game.places if place.paid]:
            place.paid = 0
            places.rank(scene, place)
            places.resort(scene, place)
        _settle_segment(scene)
        return
    dealing.collect(scene)
    places.remove(scene, game.places)
    if order != old.order:
        game.first = game.due = (game.first or order.opening_side) if order.has_opener else None
        game.order = order
        if order.deck != old.order.deck:
            game.drawn = []
    if order.score == "stat" and order.again == "round":
        scoring.forget_typed_numbers(scene)
    keeps_holding = order.wait == "hold" and not order.kept
    game.arriving = [id for id in scene.present if not (keeps_holding and game.turn_of(id, "held"))]


def _scored_alike(one: Order, other: Order) -> bool:
    """Whether the places that one order gave still hold under the other."""
    names = ("place", "score", "dice", "deck", "next", "turns", "lowest_first", "again", "ties", "opens")
    return all(getattr(one, name) == getattr(other, name) for name in names)
