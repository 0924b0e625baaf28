"""What comes of a death roll, a recovery check or a save to keep concentrating."""

from typing import Any

from .dice import Dice
from .model import Move, Prompt
from .scene import Scene, concentration, dying
from .scene.questions import CONCENTRATION, DEATH
from .text import MAY_OPEN, t, who
from .zero import DYING, SUCCESSES, Zero

KINDS = (DEATH, CONCENTRATION)
_TARGET = 10
"""A tally's roll has to reach this, and a recovery check this plus the dying value."""


def is_unseen(scene: Scene[Any], prompt: Prompt) -> bool:
    assert prompt.actor
    kept_up = concentration.effects_of(scene, prompt.actor) if prompt.kind == CONCENTRATION else []
    is_secret = bool(kept_up) and all(effect.secret for effect in kept_up)
    return is_secret or (scene.is_hidden(prompt.actor) and scene[prompt.actor].side == "npc")


def settle(scene: Scene[Any], prompt: Prompt, move: Move) -> None:
    """Any result that was typed in is in the scene's cup by now."""
    id, choice = move.by, move["choice"]
    scene.binding = True
    if prompt.kind == CONCENTRATION:
        _concentrate(scene, id, prompt)
        return
    rule = scene.at_zero(id)
    scene.label = t("{name}’s roll against death", name=who(id))
    if choice == "skip" or not dying.is_dying(scene, id):
        return
    if prompt.dice is None:
        passes = _tally(scene, id, rule, 1 if choice == "success" else -1)
    elif rule.death_roll == "recovery":
        passes = _recovery(scene, id, scene.roll(id, prompt.dice, rule.label))
    else:
        passes = _death_roll(scene, id, rule, scene.roll(id, prompt.dice, rule.label))
    standing = dying.standing(scene, id) if dying.is_dying(scene, id) else ""
    if passes:
        title = t("{name} passes {label}", name=who(id), label=rule.label)
    else:
        title = t("{name} fails {label}", name=who(id), label=rule.label)
    scene.outcome(title, standing and f"{MAY_OPEN}{standing}.", involved=[id])


def _concentrate(scene: Scene[Any], id: str, prompt: Prompt) -> None:
    assert prompt.dice
    unseen = is_unseen(scene, prompt)
    (total,) = scene.roll_all(
        [(id, prompt.dice, t("to keep concentrating"))], ask=not unseen, secretly=unseen
    )
    fails = total < int(prompt.data["difficulty"])
    if fails:
        concentration.lose(scene, id)
    if not unseen:
        scene.label = t("{name}’s concentration save", name=who(id))
        if fails:
            title = t("{name} loses concentration", name=who(id))
        else:
            title = t("{name} keeps concentration", name=who(id))
        scene.outcome(title, involved=[id])


def _death_roll(scene: Scene[Any], id: str, rule: Zero, face: int) -> bool:
    best, worst = (1, rule.sides) if rule.under else (rule.sides, 1)
    passes = face <= scene.stat(id, rule.under) if rule.under else face >= _TARGET
    if face == best and rule.best == "wakes":
        scene.heal(id, 1)
        return True
    if face in (best, worst) and rule.best != "plain":
        return _tally(scene, id, rule, 2 if face == best else -2)
    return _tally(scene, id, rule, 1 if passes else -1)


def _tally(scene: Scene[Any], id: str, rule: Zero, marks: int) -> bool:
    counters = scene[id].counters
    if marks < 0:
        dying.worsen(scene, id, -marks)
        return False
    if rule.successes:
        counters[SUCCESSES] = counters.get(SUCCESSES, 0) + marks
        if counters[SUCCESSES] >= rule.successes and rule.recovers:
            scene.heal(id, scene.roll(id, Dice(1, rule.recovers), t("for health"), ask=False))
        elif counters[SUCCESSES] >= rule.successes:
            dying.stabilise(scene, id)
    return True


def _recovery(scene: Scene[Any], id: str, face: int) -> bool:
    counters = scene[id].counters
    margin = face - _TARGET - counters.get(DYING, 0)
    # The four degrees of success, from the worst. A 20 is one better, and a 1 is one worse.
    degree = (margin > -10) + (margin >= 0) + (margin >= 10) + (face == 20) - (face == 1)
    change = (2, 1, -1, -2)[min(max(degree, 0), 3)]
    if change > 0:
        dying.worsen(scene, id, change)
        return False
    if counters.get(DYING, 0) + change > 0:
        counters[DYING] += change
    else:
        dying.stabilise(scene, id)
    return True
