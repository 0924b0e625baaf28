"""Getting a place: the opening roll (T3 to T5, RT5, RT25) and latecomers (RT20)."""

from turnline import plural, t, who
from turnline.orders.timeline import order

from . import checks
from .state import TURN, GameScene


def add_markers(scene: GameScene) -> bool:
    """Places all who are arriving."""
    game, ids = scene.game, scene.game.arriving
    if not ids:
        return False
    for id in ids:
        if (potential := scene.peek(id, "potential")) is not None:
            scene[id].counters.setdefault("potential", int(potential))
    if game.together:
        for id in ids:
            order.put_marker(scene, id, game.now, t("No roll is needed at this scale"))
    else:
        scene.need({id: scene.rules.needs(scene, id) for id in ids})
        for id, hits in zip(ids, roll_order(scene, ids), strict=True):
            game.creatures[id].opening = hits
        if game.results:
            _join_late(scene, ids)
        else:
            _open(scene, ids)
    game.arriving = []
    return True


def roll_order(scene: GameScene, ids: list[str]) -> list[int]:
    return checks.roll(scene, *(checks.Check(id, checks.OPENING, checks.OPENING_POOL) for id in ids))


def _hits(scene: GameScene, id: str) -> int:
    return scene.game.creatures[id].opening or 0


def _why(scene: GameScene, id: str) -> str:
    return scene.result(id, plural(_hits(scene, id), "hit"), t("Opening roll"))


def _open(scene: GameScene, ids: list[str]) -> None:
    game = scene.game
    results = {id: _hits(scene, id) for id in ids}
    game.results = order.opening_results(scene, results)
    for id, hits in results.items():
        order.put_marker(scene, id, game.now + sum(one > hits for one in game.results), _why(scene, id))
    order.put_unranked_ahead(scene, results)


def _join_late(scene: GameScene, ids: list[str]) -> None:
    game = scene.game
    for id in ids:
        better = sum(result > _hits(scene, id) for result in game.results)
        at = game.now + min(1 + better, TURN)
        order.put_marker(scene, id, at, t("{why}, joining late", why=_why(scene, id)))
        scene.say(t("{name} joins in slot {at}.", name=who(id), at=at))
