"""A Move along a path on the map, and where a Dive ends (A31, RT18)."""

from turnline import Answer, Move, Position, Refusal, t, who
from turnline.orders.timeline import Turn

from . import action_table, reach, reaction_windows, tags
from .state import TURN, Attempt, GameScene, is_charged

_DIRECTIONS = {
    "n": (t("↑ North"), 0, -1),
    "ne": (t("↗ North-east"), 1, -1),
    "e": (t("→ East"), 1, 0),
    "se": (t("↘ South-east"), 1, 1),
    "s": (t("↓ South"), 0, 1),
    "sw": (t("↙ South-west"), -1, 1),
    "w": (t("← West"), -1, 0),
    "nw": (t("↖ North-west"), -1, -1),
}


def set_out(scene: GameScene, move: Move, attempt: Attempt) -> None:
    """Measures a run's path. The mover stands at its start until the run resolves."""
    id, path = attempt.actor, attempt.path
    here, creature = scene.position(id), scene.game.creatures[id]
    if len(path) < 2:
        return
    # A tabletop measures by its own grid and terrain, but nothing checks what a player says of the board.
    is_unchecked = here is not None and scene.sender.role != "gm" and not scene.cast[id].token
    if here and is_unchecked and not any(here.is_at(here.at(*point)) for point in (path[0], path[-1])):
        raise Refusal(t("The path has to start where {name} stands.", name=who(id)))
    if here and not scene.has_room_for(id, here.at(*path[-1])):
        raise Refusal(t("That is off the board."))
    if "distance" not in move.args or is_unchecked:
        attempt.args["distance"] = max(reach.length(path), move.get("distance", 0))
    if creature.sidestep and is_charged(scene, id):
        attempt.args["free"], creature.sidestep = 1, False
    scene.set_out(id, path)


def arrive(scene: GameScene, attempt: Attempt) -> None:
    if len(attempt.path) > 1:
        scene.carry(attempt.actor, *attempt.path[-1])
        for held in tags.held_by(scene, attempt.actor):
            reach.carry(scene, held, attempt.path)


def is_sidestep(attempt: Attempt) -> bool:
    """Whether a run is no more than the space that a Disengage has paid for."""
    return bool(attempt.args.get("free")) and int(attempt.args["distance"]) <= 1


def exposed_in(scene: GameScene, attempt: Attempt) -> list[Position]:
    spaces = reach.spaces_left(scene, attempt.actor, attempt.path)
    return spaces[1:] if attempt.args.get("free") else spaces


def stop(scene: GameScene, run: Attempt, exploit: Attempt) -> None:
    """Brings a mover back to the first space in which an Exploit could reach them."""
    there = scene.position(exploit.actor)
    for space in exposed_in(scene, run) if there and run.path else ():
        is_in_reach = there and (space.distance(there) or 0) <= (exploit.kind.range or 1)
        if is_in_reach and reach.is_free(scene, run.actor, space):
            scene.carry(run.actor, space.x, space.y)
            return


def ask_where_to_dive(scene: GameScene, attempt: Attempt) -> None:
    """The free spaces are offered with the furthest from the attacker first, which is the default."""
    id = attempt.aim
    own, other = scene.position(id), scene.position(attempt.actor)
    if not (own and other and own.map == other.map):
        return
    x, y = reach.away(own, other)
    spaces = {name: own.moved(dx, dy) for name, (_, dx, dy) in _DIRECTIONS.items()}
    free = [name for name, space in spaces.items() if reach.is_free(scene, id, space)]
    if not scene.is_hidden(attempt.actor):
        free.sort(key=lambda name: -(_DIRECTIONS[name][1] * x + _DIRECTIONS[name][2] * y))
    if len(free) == 1:
        dive_to(scene, id, free[0])
    elif free:
        answers = [Answer(name, _DIRECTIONS[name][0]) for name in free]
        reaction_windows.ask(scene, attempt, id, t("Where does {name} dive?", name=who(id)), answers, free[0])


def dive_to(scene: GameScene, id: str, direction: str) -> None:
    scene.push(id, *_DIRECTIONS[direction][1:])


def reach_of(scene: GameScene, turn: Turn) -> dict[int, str]:
    """How many spaces each further Move of this turn would cover in all, and at what cost."""
    id, creature = turn.actor, scene.game.creatures[turn.actor]
    free, speed = creature.movement + creature.sidestep, int(scene.peek(id, "speed") or 0)
    slots = action_table.slots(scene, id, "move.run")
    most = (TURN - turn.spent) // slots if slots and speed and not scene.game.together else 0
    counts = range(0 if free else 1, most + 1)
    return {free + count * speed: action_table.time_text(scene, count * slots) for count in counts}
