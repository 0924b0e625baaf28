"""Roll-offs among those whom Focus and Dexterity leave tied (T7, RT8, RT9).

Nothing records that a roll-off is under way: the ties are read off the markers afresh at each step, so that
moving or removing someone in the middle of one needs no code of its own.
"""

from itertools import groupby
from operator import attrgetter

from turnline import Answer, Dice, Move, Prompt, names, secret, t, who
from turnline.orders.timeline import order

from . import checks
from .state import GameScene, on_timeline

CALL = "call"
AHEAD, RIGHT, WRONG, BEHIND, LATE = -1, 1, 2, 3, 4
"""Entries of `Marker.tie`. The hidden go AHEAD of the whole tie or BEHIND it, so as not to disturb it."""

EVEN = Dice.pool(1, 6, 4)
"""A call made at random is right half the time, whatever the table's dice."""
ANSWERS = (Answer("hit", t("Hit")), Answer("miss", t("Miss")), Answer("random", t("Call for me"), order=CALL))


def ties(scene: GameScene, ids: list[str]) -> list[list[str]]:
    """The runs of creatures in that order whom nothing separates yet."""
    if len(ids) < 2:
        return []
    runs = (list(run) for _, run in groupby(ids, lambda id: order.standing(scene, id).but_for_arrival))
    return [run for run in runs if len(run) > 1]


def settle(scene: GameScene, slot: list[str]) -> bool:
    """Takes the current slot's roll-offs as far as they go without a player. Says if anything changed."""
    game = scene.game
    tied = ties(scene, slot)
    asked = [id for tie in tied for id in _uncalled(scene, tie)]
    changed = _ask(scene, tied, asked)
    for tie in tied:
        if not _uncalled(scene, tie):
            _roll_off(scene, tie)
            changed = True
    if tied and not ties(scene, slot := order.queue(scene, game.now)):
        _announce(scene, slot)
    return changed


def call_off(scene: GameScene) -> None:
    scene.withdraw(scene.prompts(CALL))


def answer(scene: GameScene, prompt: Prompt, move: Move) -> None:
    scene.game.creatures[move.by].call = move["choice"]
    scene.label = t("{name}’s call", name=who(move.by))


def queue_latecomers(scene: GameScene) -> bool:
    """Whoever comes into a tie that has been rolled goes last in it (RT9)."""
    game = scene.game
    if not any(map(attrgetter("tie"), game.markers.values())):
        return False
    slot = {
        id: marker for id, marker in game.markers.items() if marker.at == game.now and on_timeline(scene, id)
    }
    rolled = {order.rank(scene, id) for id, one in slot.items() if one.tie[:1] in ([RIGHT], [WRONG], [LATE])}
    late = [one for id, one in slot.items() if rolled and not one.tie and order.rank(scene, id) in rolled]
    for marker in late:
        marker.tie = [LATE, marker.arrival]
    return bool(late)


def _callers(scene: GameScene, tie: list[str]) -> list[str]:
    hidden = [id for id in tie if scene.is_hidden(id)]
    if 0 < len(hidden) < len(tie):
        return hidden
    return [min(tie, key=lambda id: scene[id].side != "pc")] if len(tie) == 2 else tie


def _uncalled(scene: GameScene, tie: list[str]) -> list[str]:
    if scene.option("auto_call") or any(map(scene.is_hidden, tie)):
        return []
    return [id for id in _callers(scene, tie) if scene[id].side == "pc" and not scene.game.creatures[id].call]


def _ask(scene: GameScene, tied: list[list[str]], asked: list[str]) -> bool:
    open_ = scene.prompts(CALL)
    scene.withdraw(prompt for prompt in open_ if prompt.actor not in asked)
    new = set(asked) - {prompt.actor for prompt in open_}
    for tie in tied:
        for id in filter(new.__contains__, tie):
            rivals = [other for other in tie if other != id]
            against = names(rivals) if len(rivals) <= 4 else t("several others")
            scene.ask(
                CALL,
                id,
                t("{name} is tied with {against}. Call the roll-off.", name=who(id), against=against),
                ANSWERS,
                "random",
            )
    return bool(new)


def _roll_off(scene: GameScene, tie: list[str]) -> None:
    game, callers = scene.game, _callers(scene, tie)
    calls = {id: game.creatures[id].call for id in callers if game.creatures[id].call in ("hit", "miss")}
    blind = [id for id in callers if id not in calls]
    rolled = scene.roll_all([(id, checks.dice(scene, 1), t("the roll-off die")) for id in calls])
    right = {id: (hits > 0) == (calls[id] == "hit") for id, hits in zip(calls, rolled, strict=True)}
    for id, call in calls.items():
        word = t(call.capitalize())
        if right[id]:
            scene.say(t("{name} called {word}: right.", name=who(id), word=word))
        else:
            scene.say(t("{name} called {word}: wrong.", name=who(id), word=word))
    rolled = scene.roll_all([(id, EVEN, t("the roll-off die")) for id in blind], ask=False, quiet=True)
    right |= {id: hits > 0 for id, hits in zip(blind, rolled, strict=True)}
    silent = any(map(scene.is_hidden, tie)) and not all(map(scene.is_hidden, tie))
    for id in tie:
        game.creatures[id].call = ""
        if id in right:
            won, lost = (AHEAD, BEHIND) if silent else (RIGHT, WRONG)
            game.markers[id].tie.append(won if right[id] else lost)
        elif not silent:
            game.markers[id].tie.append(WRONG if right[callers[0]] else RIGHT)


def _announce(scene: GameScene, slot: list[str]) -> None:
    for _, run in groupby(slot, lambda id: order.rank(scene, id)):
        level = list(run)
        if len(level) > 1 and any(scene.game.markers[id].tie for id in level):
            text = t("The roll-off puts {names} in that order.", names=names(level))
            scene.say(text if sum(not scene.is_hidden(id) for id in level) > 1 else secret(text))
