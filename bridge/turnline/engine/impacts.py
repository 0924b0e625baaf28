"""Plays what an effect or an event does when its time comes: a check, then damage or healing."""

from typing import Any

from msgspec.structs import replace

from .dice import Dice
from .model import Effect, Impact
from .scene import Scene
from .scene.effects import file_under
from .text import t, who


def in_this_game(scene: Scene[Any], impact: Impact) -> Impact:
    """An effect may come from another game, whose check is then left out."""
    is_known = not impact.check or any(one.value == impact.check for one in scene.rules.checks)
    return impact if is_known else replace(impact, check="")


def play_next(scene: Scene[Any]) -> bool:
    """Plays the first that is due, and says whether there was one."""
    if not scene.state.due:
        return False
    effect = scene.state.due.pop(0)
    impact = in_this_game(scene, effect.impact or Impact())
    named = [effect.target] if effect.target else impact.targets
    struck = [id for id in named if id in scene and scene[id].seated and not scene[id].out]
    if effect.target and impact.heals and not impact.check:
        struck = [id for id in struck if not _is_unhurt(scene, id)]
    if not scene.rules.takes_effect(scene, effect):
        return True
    scene.close_action()
    first = len(scene.lines)
    if effect.target is None:
        scene.say(effect.name, "event")
    # An event reads the same whether it strikes nobody or only someone hidden.
    if struck or impact.targets:
        scene.about = "" if effect.secret else effect.name
        try:
            _strike(scene, effect, impact, struck)
        finally:
            scene.about = ""
    file_under(scene, first, effect.until)
    return True


def _is_unhurt(scene: Scene[Any], id: str) -> bool:
    """Healing that is of no use is not worth an outcome on every turn."""
    return "health" in scene[id].counters and scene.health_after(id, 1) == scene[id].counters["health"]


def _strike(scene: Scene[Any], effect: Effect, impact: Impact, struck: list[str]) -> None:
    passed = scene.rules.check(scene, struck, impact.check, impact.difficulty) if impact.check else []
    sentences, amounts = [], []
    for id in struck:
        if impact.check:
            if id in passed:
                verdict = t("{name} passes the check.", name=who(id))
            else:
                verdict = t("{name} fails the check.", name=who(id))
            sentences.append(scene.result(id, verdict))
        written = len(scene.lines)
        amount = _amount(scene, effect, impact, id, id in passed)
        if amount:
            scene.rules.inflict(scene, effect, id, amount if impact.heals else -amount)
            sentences += [line.text for line in scene.lines[written:] if line.gist]
            amounts.append(amount if impact.heals else -amount)
        if id in passed and impact.passing in ("ends", "outlasts") and effect.target:
            sentences += _end(scene, effect)
    # The figure of an event with several targets could be that of someone hidden.
    shown = amounts[0] if amounts and effect.target else None
    title = effect.told(f"{who(effect.target)}: {effect.name}") if effect.target else effect.name
    scene.outcome(title, sentences, shown, struck)


def _amount(scene: Scene[Any], effect: Effect, impact: Impact, id: str, passed: bool) -> int:
    """A check guards against damage, and earns healing."""
    in_full = passed if impact.heals else not passed
    reduced = impact.check and not in_full and impact.passing != "outlasts"
    if reduced and impact.passing != "halves":
        return 0
    amount = impact.amount
    if isinstance(amount, Dice):
        secretly = effect.secret and effect.target is not None
        [amount] = scene.roll_all(
            [(id, amount, t("for {label}", label=effect.name))], ask=False, secretly=secretly
        )
    return max(amount // 2 if reduced else amount, 0)


def _end(scene: Scene[Any], effect: Effect) -> list[str]:
    scene.state.due = [one for one in scene.state.due if one.id != effect.id]
    if all(one.id != effect.id for one in scene.state.effects):
        return []
    scene.expire(effect)
    return [effect.told(t("{label} ends.", label=effect.name))]
