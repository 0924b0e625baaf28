"""The bonds and the re:Cycle Effect that someone's stats list. They follow those stats as they are edited."""

from collections.abc import Mapping

from turnline import Effect, Impact, Scalar, english, t

from .state import RECYCLE, GameScene

Stats = Mapping[str, Scalar]


def add_recycle(scene: GameScene, id: str, label: str, impact: Impact | None, *, is_secret: bool) -> Effect:
    return scene.add_effect(_label(label), id, kind=RECYCLE, secret=is_secret, icon="♻️", impact=impact)


def follow_stats(scene: GameScene, id: str, before: Stats) -> None:
    """Adds what the stats have gained and removes what they have lost. What the GM added stays."""
    now, bonds = scene[id].stats, scene.game.bonds.pop(id, {})
    was, listed = _bonds(before), _bonds(now)
    bonds = {name: ready for name, ready in bonds.items() if name in listed or name not in was}
    ready = scene.game.stage == "cycle"
    if bonds := bonds | {name: ready for name in listed if name not in was and name not in bonds}:
        scene.game.bonds[id] = bonds
    (old, _), (label, health) = _recycle(before), _recycle(now)
    if _recycle(before) != (label, health):
        # A fight that was stored in format 2 has its labels in plain English.
        listed_before = [
            one for one in scene.effects(id, RECYCLE) if english(one.label) == english(_label(old))
        ]
        scene.remove_effects(listed_before[:1])
        if label:
            impact = Impact(abs(health), health > 0) if health else None
            add_recycle(scene, id, label, impact, is_secret=scene[id].side == "npc")


def _label(text: str) -> str:
    return t("re:Cycle: {text}", text=text)


def _bonds(stats: Stats) -> list[str]:
    return [name for part in str(stats.get("bonds", "")).split(",") if (name := part.strip())]


def _recycle(stats: Stats) -> tuple[str, int]:
    health = int(stats.get("recycle_health", 0))
    return str(stats.get("recycle") or (t("{amount} health", amount=f"{health:+}") if health else "")), health
