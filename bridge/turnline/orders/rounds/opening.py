"""What the start of a turn did, kept so that a corrected order can take it back exactly.

Only what may change is noted, and only what did change is kept. Each part is restored if it is still as the
start of the turn left it, so nothing that anyone has done since is lost.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from ...engine.model import Effect, Prompt
from .state import GameScene, Opening, Place, Turn

_OF_THE_GAME = ("went", "count", "reminders", "readied", "mates", "named", "due", "first")
_OF_A_COMBATANT = ("counters", "spent", "out", "falling", "turns")


def _parts(scene: GameScene, ids: list[str]) -> dict[str, Any]:
    game, state = scene.game, scene.state
    parts: dict[str, Any] = {f"game {name}": getattr(game, name) for name in _OF_THE_GAME}
    parts |= {f"forfeit {id}": why for id, why in game.forfeits.items()}
    parts |= {f"effect {effect.id}": effect for effect in state.effects}
    parts |= {f"prompt {prompt.id}": prompt for prompt in state.prompts}
    return _plain(parts) | _of_combatants(scene, ids)


def _of_combatants(scene: GameScene, ids: list[str]) -> dict[str, Any]:
    present = [id for id in ids if id in scene]
    return _plain({f"{name} {id}": getattr(scene[id], name) for id in present for name in _OF_A_COMBATANT})


def _plain(parts: dict[str, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(parts))
    return plain


def note(scene: GameScene, id: str) -> None:
    """Called before the order moves on to `id`'s turn, lost turn or event."""
    game = scene.game
    if game.opening is None or game.opening.after is not None:
        struck = (
            one for e in scene.state.effects for one in (e.target, *(e.impact.targets if e.impact else ()))
        )
        ids = [one for one in dict.fromkeys(struck) if one]
        turns = len(game.turns)
        is_first = all(turn.state == "held" for turn in game.turns) and not game.went
        game.opening = Opening(ids, _parts(scene, ids), turns, is_first, [*scene.state.suspended])
    if id not in game.opening.ids:
        game.opening.ids.append(id)
        game.opening.before |= _of_combatants(scene, [id])


def close(scene: GameScene) -> None:
    """Called once play has come to rest."""
    opening = scene.game.opening
    if opening and opening.after is None:
        before, after = opening.before, _parts(scene, opening.ids)
        changed = [key for key in before | after if before.get(key) != after.get(key)]
        opening.before = {key: before[key] for key in changed if key in before}
        opening.after = {key: after[key] for key in changed if key in after}


def _plain_turn(scene: GameScene) -> Turn | None:
    """The turn that is up, if the order has done nothing but begin it."""
    game = scene.game
    opening, turn = game.opening, game.up
    if not opening or opening.after is None or not turn:
        return None
    is_only_new_turn = turn is game.turns[-1] and len(game.turns) == opening.turns + 1
    if is_only_new_turn and game.place(turn.place) and scene.state.suspended == opening.suspended:
        return turn
    return None


@contextmanager
def correcting(scene: GameScene, places: list[Place], *, own_turn_too: bool = True) -> Iterator[bool]:
    """Takes back the turn that is up, if what happens inside shows that it should not have begun.

    That goes for a round's first turn, and for the turn of a fresh score that is itself put right. It yields
    whether the turn may be taken back.
    """
    game, turn = scene.game, _plain_turn(scene)
    opening = game.opening
    if turn is None or opening is None:
        yield False
        return
    is_fresh = game.round == 1 or not game.order.kept
    is_own = own_turn_too and any(one.key == turn.place and (is_fresh or one.joined) for one in places)
    is_open = opening.is_first and not any(one.joined for one in places)
    ahead = _ahead_of(scene, turn)
    yield is_open
    if (is_open or (is_own and game.went.count(turn.actor) == 1)) and _ahead_of(scene, turn) != ahead:
        _take_back(scene, opening, turn)


def _ahead_of(scene: GameScene, turn: Turn) -> list[str]:
    keys = [place.key for place in scene.game.places]
    return keys[: keys.index(turn.place)] if turn.place in keys else [turn.place]


def _take_back(scene: GameScene, opening: Opening, turn: Turn) -> None:
    game, now, after = scene.game, _parts(scene, opening.ids), opening.after or {}
    game.turns.remove(turn)
    scene.state.acting.remove(turn.actor)
    scene.ended.append(turn.actor)
    for key in opening.passed:
        game.gone.pop(key, None)
    for key in opening.before | after:
        if now.get(key) == after.get(key):
            _restore(scene, key, opening.before.get(key))
    game.opening = None


def _restore(scene: GameScene, key: str, value: Any) -> None:
    game, state = scene.game, scene.state
    kind, _, name = key.partition(" ")
    if kind == "game":
        setattr(game, name, value)
    elif kind == "forfeit":
        game.forfeits.pop(name, None)
        if value and name in scene:
            game.forfeits[name] = value
    elif kind == "effect":
        at = next((n for n, one in enumerate(state.effects) if one.id == name), len(state.effects))
        fits = value and (value.get("target") is None or value["target"] in scene)
        state.effects[at : at + 1] = [msgspec.convert(value, Effect)] if fits else []
    elif kind == "prompt":
        state.prompts = [one for one in state.prompts if one.id != name]
        if value and (value["actor"] is None or value["actor"] in scene):
            state.prompts.append(msgspec.convert(value, Prompt))
    elif name in scene and value is not None:
        setattr(scene[name], kind, value)
