"""The course of an engagement: Instigation, Initialization, and the cycle of phases."""

from collections import deque
from collections.abc import Container, Iterator

from turnline import ROUND, Gist, Move, Refusal, clock, numbers, plural, secret, t, who

from .listed import follow_stats
from .state import (
    RECYCLE,
    ROUND_SECONDS,
    ApexState,
    GameScene,
    Spot,
    cycle_order,
    is_held,
    most_slots,
    refill,
    slots,
)


def canon_moment(scene: GameScene, move: Move) -> None:
    """Something happens with no Instigate action, so nobody can get in ahead of it (P6)."""
    scene.say(t("A canon moment: {text}", text=move["text"]), "event")
    involved = [move[name] for name in ("source", "target") if name in move.args]
    if any(scene[id].side == "pc" for id in involved):
        scene.say(secret(t("A PC is involved, so this would normally take an Instigate action.")), "override")
    scene.label = t("the canon moment")


def instigate(scene: GameScene, move: Move) -> None:
    """Fixes the order. The act that shows the intent is only noted (P2, RP3)."""
    game, id = scene.game, move["instigator"]
    if id not in scene.present:
        raise Refusal(t("{name} is not on the track, so cannot be the Instigator.", name=who(id)), "P1")
    game.stage, game.intent = "initialization", move.get("text", "")
    game.order = sorted((_new_spot(scene, one) for one in scene.present), key=lambda p: p.rank, reverse=True)
    game.marker = next(spot.key for spot in game.order if spot.holder == id)
    if game.intent:
        scene.say(t("{name} instigates: {intent}", name=who(id), intent=game.intent))
    else:
        scene.say(t("{name} instigates.", name=who(id)))
    scene.label = t("{name}’s Instigation", name=who(id))
    if not scene.option("initialization"):
        end_initialization(scene)


def _new_spot(scene: GameScene, id: str) -> Spot:
    """Also takes up the bonds and the re:Cycle Effect that their stats list."""
    one = scene[id]
    one.counters["slots"] = 0
    follow_stats(scene, id, {})
    return Spot(scene.new_key(), id, scene.stat(id, "awareness"), scene.stat(id, "agility"), one.side == "pc")


def join_all(scene: GameScene, ids: list[str]) -> None:
    """By Reaction Time, with no Initialization Action, to act when that place next comes up (RP10)."""
    game = scene.game
    placed = {spot.holder for spot in game.order if not spot.gone}
    new = [_new_spot(scene, id) for id in ids if id not in placed and game.stage != "canon"]
    if not new:
        return
    coming, order = deque(sorted(new, key=lambda spot: spot.rank, reverse=True)), []
    for other in game.order:
        while coming and not other.moved and other.rank < coming[0].rank:
            order.append(coming.popleft())
        order.append(other)
    game.order = [*order, *coming]
    place = {spot.key: number for number, spot in enumerate(cycle_order(game))}
    for spot in new:
        if game.stage == "initialization" or (game.active and place[spot.key] < place[game.active[0]]):
            game.passed.append(spot.key)
        if game.stage == "cycle":
            refill(scene, spot.holder)


def advance(scene: GameScene) -> bool:
    game = scene.game
    if game.stage == "canon":
        return False
    if game.stage == "cycle" and game.from_top != scene.option("count_from_top"):
        game.from_top = not game.from_top
        recount(game)
        return True
    if id := game.up:
        return _resume(scene, id) or _pass_if_away(scene, id)
    if game.stage == "cycle" and not any(slots(scene, id) or most_slots(scene, id) for id in scene.present):
        return False
    passed = set(game.passed)
    for spot in cycle_order(game):
        if spot.key not in passed and reach(scene, spot):
            return True
    if game.stage == "cycle":
        _open_cycle(scene)
    else:
        end_initialization(scene)
    return True


def hand_on(scene: GameScene, mob: Container[str]) -> Iterator[str]:
    game, passed = scene.game, set(scene.game.passed)
    for spot in cycle_order(game):
        id = spot.holder
        if spot.key in passed:
            continue
        if game.active or id not in mob or scene.is_away(id) or not reach(scene, spot):
            return
        yield id


def _resume(scene: GameScene, id: str) -> bool:
    if id in scene.state.acting:
        return False
    scene.resume_turn(id)
    return True


def _pass_if_away(scene: GameScene, id: str) -> bool:
    if scene.game.stage != "initialization" or not scene.is_away(id):
        return False
    end_phase(scene)
    return True


def reach(scene: GameScene, spot: Spot) -> bool:
    """Play comes to a place. Says whether someone is up there: the downed are skipped (RP10)."""
    game, id = scene.game, spot.holder
    if spot.key not in game.passed:
        game.passed.append(spot.key)
        if game.stage == "cycle":
            scene.signal(ROUND, spot.key)
    if not is_held(scene, spot):
        return False
    game.active.append(spot.key)
    scene.begin_turn(id)
    if game.stage == "cycle" and not slots(scene, id):
        scene.say(
            t("{name} has no Action Slots, so their phase ends at once.", name=who(id)),
            gist=Gist(involved=(id,)),
        )
        end_phase(scene)
        return False
    return True


def end_phase(scene: GameScene) -> None:
    """Dormancy begins: re:Cycle Effects first, then the refill (P15, RP6)."""
    game = scene.game
    id = game.spot(game.active[-1]).holder
    game.done.append(game.active.pop())
    game.actions = []
    scene.end_turn(id)
    if game.stage == "cycle":
        for effect in scene.effects(id, RECYCLE):
            scene.say(effect.told(t("{name} carries out {label}", name=who(id), label=effect.label)), "event")
            if effect.impact:
                scene.set_off(effect)
        refill(scene, id)
        exact = t("{name} goes dormant with {amount}.", name=who(id), amount=plural(slots(scene, id), "slot"))
        scene.say(numbers(id, exact, t("{name} goes dormant.", name=who(id))))


def end_initialization(scene: GameScene) -> None:
    """All gain their slots (P9). Those who are faster than the Instigator then lead in (P5, RP1)."""
    game = scene.game
    for id in [*scene.state.acting, *scene.state.suspended]:
        scene.end_turn(id)
    for id in scene.present:
        refill(scene, id)
    scene.say(t("Initialization ends, and everyone gains their Action Slots."))
    keys = [spot.key for spot in game.order]
    game.stage, game.from_top, game.active, game.done = "cycle", scene.option("count_from_top"), [], []
    game.passed = keys if game.from_top else keys[keys.index(game.marker) :]


def _open_cycle(scene: GameScene) -> None:
    """The lead-in takes no time, and each later cycle does (RP2)."""
    game = scene.game
    timing = {until.of for until in scene.ends()} | {game.marker}
    game.order = [spot for spot in game.order if not spot.gone or spot.key in timing]
    game.cycle, game.passed, game.done = game.cycle + 1, [], []
    if game.cycle > 1:
        scene.pass_time(ROUND_SECONDS)
        scene.signal(ROUND)
    scene.say(t("Cycle {cycle} opens at {time}.", cycle=game.cycle, time=clock(scene.state.seconds)))


def recount(game: ApexState) -> None:
    """The cycle now opens elsewhere, and the phases go on in the same order as before."""
    if game.stage == "cycle" and game.active:
        keys = [spot.key for spot in cycle_order(game)]
        game.passed = list(dict.fromkeys(keys[: keys.index(game.active[0])] + game.active))
        passed = set(game.passed)
        game.done = [key for key in game.done if key in passed]
