"""A scene's rolls, digital or with real dice, and their lines in the journal."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ..dice import Dice, Roll
from ..text import numbers, secret, t, who
from .needed import Needed

if TYPE_CHECKING:
    from . import Scene

EVERYONE = ""
"""In a scene's `real_dice`, it stands for every combatant."""


def roll(scene: Scene[Any], id: str, dice: Dice, what: str, *, ask: bool = True) -> int:
    """Rolls and logs. With `ask=False` nobody is prompted for real dice, though `rolls` still count."""
    return scene.roll_all([(id, dice, what)], ask=ask)[0]


def roll_all(
    scene: Scene[Any],
    wanted: Iterable[tuple[str, Dice, str]],
    *,
    ask: bool = True,
    quiet: bool = False,
    secretly: bool = False,
    about: str = "",
) -> list[int]:
    """Makes several rolls at once, so that all who roll real dice are asked together.

    `quiet` rolls are not logged at all, and those made `secretly` are logged only for the GM.
    `about` opens the prompts for real dice, as in "Orc strikes Ana".
    """
    results, owed = [], []
    for id, dice, what in wanted:
        digital = not (ask and dice.count and rolls_real_dice(scene, id))
        if roll := scene.cup.draw(id, dice, what, digital=digital):
            results.append(roll.value)
            if not quiet:
                line = _roll_line(scene, id, dice, roll)
                scene.say(secret(line) if secretly else line, "roll")
        else:
            owed.append((id, dice, what))
    if owed:
        raise Needed(rolls=owed, about=about or scene.about)
    return results


def result(scene: Scene[Any], id: str, text: str, otherwise: str = "") -> str:
    """Marks text that says how someone rolled. The table may keep the NPCs' rolls secret."""
    if scene[id].side == "npc" and scene.rules.common_option(scene.state, "secret_rolls"):
        return secret(text, otherwise, of=id)
    return text


def rolls_real_dice(scene: Scene[Any], id: str) -> bool:
    if scene.cast[id].away:
        return False
    return scene.cast[id].dice != "digital" or id in scene.real_dice or EVERYONE in scene.real_dice


def _roll_line(scene: Scene[Any], id: str, dice: Dice, roll: Roll) -> str:
    facts = [f"{dice}: {' '.join(map(str, roll.faces))}" if roll.faces else str(dice)]
    if roll.how == "tabletop":
        facts.append(t("on the tabletop"))
    elif roll.how == "typed":
        facts.append(t("typed in by the GM") if roll.by_gm else t("typed in by the player"))
    if roll.value not in dice.possible:
        facts.append(t("not a result that these dice can give"))
    detail = numbers(id, f" ({', '.join(facts)})")
    return scene.result(
        id,
        t(
            "{name} rolls {what}: {result}{detail}.",
            name=who(id),
            what=roll.what,
            result=dice.show(roll.value),
            detail=detail,
        ),
    )
