"""A tick game's opening roll, and the three ways in which a result becomes a place."""

from msgspec.structs import replace

from ...engine.dice import Dice
from ...engine.text import numbers, plural, t, who
from ..timeline import order
from .manifest import Manifest, Opening
from .state import GameScene, TicksState


def add_markers(scene: GameScene, manifest: Manifest) -> None:
    """Places all who are arriving: the whole cast at an opening, or else latecomers."""
    game, rule = scene.game, manifest.opening
    results = dict(zip(game.arriving, _roll(scene, rule, game.arriving), strict=True))
    late, botched = bool(game.results), _botched(scene, rule, results)
    if not late:
        game.results, game.now = order.opening_results(scene, results), 0
    if not late and rule.place == "value":
        game.now = order.earlier(game, *results.values())
        # The clock starts with the first whom the players see.
        game.elapsed -= abs(order.earlier(game, *game.results) - game.now)
    for id, result in results.items():
        at = order.later(game, game.now, _starting_tick(game, rule, result, late))
        if id in botched:
            at = game.now + rule.most
        shown = plural(result, "hit") if rule.pool else t("Opening result {result}", result=result)
        order.put_marker(scene, id, at, numbers(id, shown, t("Opening result")))
        when = game.name_of(at)
        if late:
            scene.say(t("{name} joins in {when}.", name=who(id), when=when))
        else:
            scene.say(t("{name} starts in {when}.", name=who(id), when=when))
    if not late:
        order.put_unranked_ahead(scene, {id: result for id, result in results.items() if id not in botched})


def _botched(scene: GameScene, rule: Opening, results: dict[str, int]) -> set[str]:
    """Those with no hit and a 1. Where only the hits were typed in, the GM moves the marker."""
    rolls = scene.cup.drawn[-len(results) :] if rule.botch and rule.pool else []
    return {id for id, roll in rolls if roll.value == 0 and 1 in roll.faces}


def _roll(scene: GameScene, rule: Opening, ids: list[str]) -> list[int]:
    scene.need({id: scene.rules.needs(scene, id) for id in ids})
    totals = [sum(scene.stat(id, name) for name in rule.stats) for id in ids]
    if rule.pool:
        pools = (Dice.pool(total, **rule.pool) for total in totals)
        return scene.roll_all([(id, pool, t("for a place")) for id, pool in zip(ids, pools, strict=True)])
    if rule.dice is None:
        return totals
    rolled = scene.roll_all([(id, rule.dice, t("for a place")) for id in ids])
    if rule.stats:
        _hide_dice(scene, ids)
    return [total - die if rule.subtract else total + die for total, die in zip(totals, rolled, strict=True)]


def _hide_dice(scene: GameScene, ids: list[str]) -> None:
    """Everyone sees where an NPC lands, so its die would give away its stat."""
    first = len(scene.lines) - len(ids)
    lines = zip(ids, scene.lines[first:], strict=True)
    scene.lines[first:] = [replace(line, text=numbers(id, line.text)) for id, line in lines]


def _starting_tick(game: TicksState, rule: Opening, result: int, late: bool) -> int:
    if rule.place == "value":
        return game.now + game.step * result if late and rule.late == "from_now" else result
    behind = sum(one > result for one in game.results) if rule.place == "rank" else game.results[0] - result
    return game.now + min(behind, rule.most)
