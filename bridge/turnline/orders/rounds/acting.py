"""What a combatant can do to the order: take a turn, end it, wait, step in and interrupt."""

from collections.abc import Container

from ...engine.actions import counters
from ...engine.errors import Refusal, invalid
from ...engine.model import Move
from ...engine.scene import TURN_END
from ...engine.text import numbers, t, who
from . import places, queue, turns
from .hooks import hooks
from .manifest import Interrupt
from .state import GameScene, Place, Turn


def _up(scene: GameScene) -> Turn:
    turn = scene.game.up
    assert turn is not None
    return turn


def take_turn(scene: GameScene, move: Move) -> None:
    scene.say(t("{name} takes the turn.", name=who(move.by)))
    scene.label = t("the start of {name}’s turn", name=who(move.by))
    turns.begin(scene, move.by, queue.choices(scene, scene.game)[move.by])


def end_turn(scene: GameScene, move: Move) -> None:
    """With `next`, or the GM's `target`, it also says who follows."""
    turn, following = _up(scene), move.get("next") or move.get("target")
    if turn.reacts:
        scene.say(t("{name} is done.", name=who(turn.actor)))
    else:
        scene.say(t("{name} ends the turn.", name=who(turn.actor)))
    if following:
        scene.game.named = following
        scene.label = t("the turn’s passing to {name}", name=who(following))
    turns.close(scene, turn)


def block_reaction(scene: GameScene, id: str) -> None:
    bar(scene, id, [hooks(scene).spec.reaction])


def bar(scene: GameScene, id: str, names: Container[str]) -> None:
    """Empties these counters, if they have them."""
    for pool in counters.pools(scene, id):
        if pool.name in names:
            scene[id].spent[pool.name] = pool.max


def yield_opening(scene: GameScene, _: Move) -> None:
    scene.game.first = scene.game.due = "pc"
    scene.say(t("The GM has the PCs go first."))


def hold(scene: GameScene, move: Move) -> None:
    game, id = scene.game, move.by
    if game.order.score == "declared":
        go_slow(scene, id)
    elif game.order.wait == "swap":
        _swap(scene, _up(scene), move["target"])
    elif game.order.wait == "ready":
        scene.say(t("{name} readies an action.", name=who(id)))
        game.readied.append(id)
        turns.close(scene, _up(scene))
    else:
        _set_aside(scene, _up(scene), move)


def _set_aside(scene: GameScene, turn: Turn, move: Move) -> None:
    game, id = scene.game, turn.actor
    has_time = move.args.keys() & {"segment", "score"}
    scene.say(_hold_until(scene, id, move) if has_time else t("{name} holds their turn.", name=who(id)))
    turn.state, game.reminders = "held", []
    scene.suspend_turn(id)
    if game.order.wait == "delay":
        block_reaction(scene, id)
        # Moving in the order must not put off what was due as this turn ends.
        scene.bring_forward(id, TURN_END)


def _hold_until(scene: GameScene, id: str, move: Move) -> str:
    """Gives a held turn a place of its own in a later segment, or lower down in this one."""
    game, segment = scene.game, move.get("segment", scene.game.part)
    own = game.places_of(id)
    score = move.get("score", own[0].value if own else 0)
    place = Place(scene.new_key(), id, [], score, t("Held for here"))
    places.rank(scene, place)
    is_ahead = segment > game.part or (segment == game.part and place.rank < (game.count or []))
    place.only = (game.round if is_ahead else game.round + 1, segment)
    places.insert(scene, [place])
    exact = t(
        "{name} holds their turn until segment {segment}, on {score}.",
        name=who(id),
        segment=segment,
        score=score,
    )
    return numbers(
        id, exact, t("{name} holds their turn until segment {segment}.", name=who(id), segment=segment)
    )


def step_in(scene: GameScene, move: Move) -> None:
    game, id = scene.game, move.by
    held, up = game.turn_of(id, "held"), game.up
    if held is None:
        _react(scene, id)
        return
    if game.order.wait == "delay":
        _move_for_good(scene, id, after=bool(up and move["after"]))
    if up and move["after"]:
        scene.say(t("{name} will step in after this turn.", name=who(id)))
        held.state = "following"
        game.turns.remove(held)
        game.turns.append(held)
    else:
        scene.say(t("{name} steps in.", name=who(id)))
        turns.interrupt(scene)
        turns.make_current(scene, held)


def _react(scene: GameScene, id: str) -> None:
    game = scene.game
    if any(pool.name == hooks(scene).spec.reaction for pool in counters.pools(scene, id)):
        counters.spend(scene, id, hooks(scene).spec.reaction)
    scene.say(t("{name} takes their readied action.", name=who(id)))
    game.readied.remove(id)
    turns.interrupt(scene)
    game.turns.append(Turn(id, "up", part=game.part, reacts=True))
    # It is not a new turn, so it must not signal the start of one.
    scene.resume_turn(id)


def current_place(scene: GameScene) -> Place | None:
    """The place of the turn that is up or, if that is out of order, of the one that it interrupted."""
    game = scene.game
    open_turns = (turn for turn in reversed(game.turns) if turn.state in ("up", "aside"))
    return next(filter(None, (game.place(turn.place) for turn in open_turns)), None)


def _move_for_good(scene: GameScene, id: str, *, after: bool) -> None:
    game, here = scene.game, current_place(scene)
    held = game.turn_of(id, "held")
    place = game.place(held.place) if held else None
    if place and here:
        followers = [game.place(turn.place) for turn in game.turns if turn.state == "following" and after]
        here = next(filter(None, reversed(followers)), here)
        places.leave_effects_behind(scene, place)
        places.move_before(scene, place, here)
        if after:
            places.move_before(scene, here, place)
        place.moved, place.why = True, t("Waited, and stepped in here")


def swap_partners(scene: GameScene, turn: Turn) -> dict[str, Place]:
    """The later places that a turn may be swapped for. A monster with a stat for its turns never waits."""
    game, mine = scene.game, scene.game.place(turn.place)
    has_several = game.order.turns == "places" and hooks(scene).amount(scene, turn.actor, "turns")
    if mine is None or mine.moved or has_several:
        return {}
    later = [place for part, place in queue.waiting(scene, game) if part == game.part]
    return {place.actor: place for place in reversed(later) if not (place.event or place.moved)}


def _swap(scene: GameScene, turn: Turn, target: str) -> None:
    mine, theirs = scene.game.place(turn.place), swap_partners(scene, turn).get(target)
    if mine is None or theirs is None:
        raise invalid(t("{name} has no later place to swap.", name=who(target)), "target")
    scene.say(t("{name} waits, and swaps places with {other}.", name=who(turn.actor), other=who(target)))
    turns.put_back(scene, turn)
    mine.actor, theirs.actor = theirs.actor, mine.actor
    mine.basis, theirs.basis = theirs.basis, mine.basis
    mine.why, theirs.why, theirs.moved = t("Swapped by someone who waited"), t("Waited, and swapped"), True


def fast_place(scene: GameScene, id: str) -> Place | None:
    """The place of a fast turn that someone has yet to take, or is just beginning."""
    game = scene.game
    beginning = game.up.place if game.up else ""
    fast = (place for place in game.places_of(id) if place.value == queue.FAST)
    return next((place for place in fast if place.key == beginning or not game.has_gone(place)), None)


def go_slow(scene: GameScene, id: str) -> None:
    game, place = scene.game, fast_place(scene, id)
    assert place is not None
    scene.say(t("{name} will take a slow turn.", name=who(id)))
    if game.up and game.up.place == place.key:
        turns.put_back(scene, game.up)
    game.mates = [one for one in game.mates if one != id]
    place.value = queue.SLOW
    places.rank(scene, place)
    places.resort(scene, place)


def rest_go_slow(scene: GameScene, _: Move) -> None:
    game, found = scene.game, queue.choices(scene, scene.game)
    rank = next(iter(found.values())).rank
    for place in [place for _, place in queue.waiting(scene, game) if place.rank == rank and not place.event]:
        go_slow(scene, place.actor)
    scene.label = t("the slow turns")


def why_not_interrupt(scene: GameScene, id: str, kind: Interrupt) -> str:
    """The reason is empty if they can pay for it now."""
    game = scene.game
    if kind.cost:
        left = max((queue.score_in(game, place, game.part) for place in game.places_of(id)), default=0)
        if left >= kind.cost:
            return ""
        return t(
            "It costs {cost}, and {name} has {max} left.", cost=kind.cost, name=who(id), max=max(left, 0)
        )
    if game.turn_of(id, "held"):
        return ""
    if id in game.forfeits:
        return t("{name} has lost their next turn already.", name=who(id))
    acted = any(turn.actor == id and turn.part == game.part for turn in game.turns if turn.state != "granted")
    acted = acted or (id in game.went and not game.order.in_parts)
    spent = acted and all(map(game.has_gone, game.places_of(id)))
    return t("{name} has had a turn just now, so it is too soon.", name=who(id)) if spent else ""


def interrupt(scene: GameScene, move: Move) -> None:
    game, id = scene.game, move.by
    kind = hooks(scene).spec.interrupts[move["kind"]]
    if kind.cost:
        if not (own := game.places_of(id)):
            raise Refusal(t("{name} has no score to pay with.", name=who(id)))
        for place in own:
            place.paid += kind.cost
            places.rank(scene, place, place.rank[places.FRACTION])
            places.resort(scene, place)
        scene.say(
            t(
                "{name} interrupts ({label}), which costs {cost} of their score.",
                name=who(id),
                label=kind.label,
                cost=kind.cost,
            )
        )
    elif held := game.turn_of(id, "held"):
        scene.say(
            t("{name} interrupts ({label}), which costs their held turn.", name=who(id), label=kind.label)
        )
        places.remove_held(scene, id)
        turns.close(scene, held)
    else:
        scene.say(
            t("{name} interrupts ({label}), which costs their next turn.", name=who(id), label=kind.label)
        )
        game.forfeits[id] = kind.label
