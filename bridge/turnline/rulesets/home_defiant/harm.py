"""What an attack, a spell or a weapon does to a target: damage, healing and a Status (RT22, RT26)."""

from turnline import t, who

from . import tags
from .state import Attempt, GameScene, on_timeline


def wound(scene: GameScene, attempt: Attempt, id: str) -> None:
    """An attack has got through to someone."""
    damage = attempt.net + attempt.kind.damage
    attempt.amounts[id] = attempt.amounts.get(id, 0) - damage
    if scene.option("track_damage"):
        scene.hurt(id, damage)
    else:
        scene.say(t("{name} takes {damage} damage.", name=who(id), damage=damage))
    _afflict(scene, attempt, id)
    if attempt.kind.heal:
        _heal(scene, attempt.actor, attempt.kind.heal)


def affect(scene: GameScene, attempt: Attempt) -> None:
    """Anything but an attack works with one net hit, or with no check at all."""
    kind = attempt.kind
    if not (kind.heal or kind.status):
        return
    if kind.check and not attempt.net:
        scene.say(t("It has no effect on {name}.", name=who(attempt.aim)))
        attempt.amounts[attempt.aim] = 0
        return
    if kind.heal:
        attempt.amounts[attempt.aim] = kind.heal + attempt.net
        _heal(scene, attempt.aim, kind.heal + attempt.net)
    _afflict(scene, attempt, attempt.aim)


def _heal(scene: GameScene, id: str, amount: int) -> None:
    if scene.option("track_damage"):
        scene.heal(id, amount)
    else:
        scene.say(t("{name} heals {amount}.", name=who(id), amount=amount))


def _afflict(scene: GameScene, attempt: Attempt, id: str) -> None:
    """A Status does not add up: the higher Severity stands."""
    if attempt.kind.status and on_timeline(scene, id):
        status = tags.status_of(scene, id, attempt.kind.status)
        tags.set_severity(scene, status, max(attempt.kind.severity, int(status.data.get("severity", 0))))
        attempt.afflicted.append(id)
