"""Gathers what an action does over its stages and targets, and tells it as one outcome."""

from collections.abc import Iterator
from contextlib import contextmanager

from turnline import names, phrase, plural, secret, someone, t, who

from .state import Attempt, GameScene

_ATTACKS = {
    "attack.strike": phrase("{name} strikes {other}"),
    "attack.provoke": phrase("{name} provokes {other}"),
}


def _listed(scene: GameScene, ids: list[str]) -> str:
    """If players see none of them, they read none of the sentence."""
    return names(ids) if not all(map(scene.is_hidden, ids)) and len(ids) > 1 else ", ".join(map(who, ids))


def headline(scene: GameScene, attempt: Attempt) -> str:
    """Who does what to whom, such as "Ana strikes Orc"."""
    actor, targets = someone(attempt.actor), _listed(scene, attempt.aims or [attempt.aim])
    means = attempt.args.get("note") or attempt.kind.label
    if attempt.kind.effect != "attack":
        text = t("{actor} uses {label} on {targets}", actor=actor, label=attempt.kind.label, targets=targets)
        vague = t("{actor} acts on {targets}", actor=actor, targets=targets)
    else:
        vague, message = t("{name} attacks {other}", name=actor, other=targets), _ATTACKS.get(attempt.action)
        text = t(message, name=actor, other=targets) if message else f"{vague} ({means})"
    # The name of a hidden creature's weapon may say what it is.
    return secret(text, vague, of=attempt.actor) if scene.is_hidden(attempt.actor) else text


@contextmanager
def telling(scene: GameScene, attempt: Attempt) -> Iterator[None]:
    """Adds what is said meanwhile to the outcome. The engine adds the dice and who fell."""
    written = len(scene.lines)
    yield
    attempt.told += [line.text for line in scene.lines[written:] if line.kind in ("play", "event")]


def tally(scene: GameScene, attempt: Attempt) -> None:
    """Tells the sum behind the damage, such as "3 hits, 1 Dodged, +2.". Several sums would fill a phone."""
    if len(attempt.aims) > 1:
        return
    hits, extra = attempt.hits or 0, attempt.kind.damage if attempt.net else 0
    defended = hits - attempt.net - attempt.dodged
    parts = (
        (defended, t("{defended} defended", defended=defended)),
        (attempt.dodged, t("{dodged} Dodged", dodged=attempt.dodged)),
        (extra, f"+{extra}"),
    )
    text = ", ".join([plural(hits, "hit"), *(part for count, part in parts if count)]) + "."
    text = scene.result(attempt.actor, scene.result(attempt.aim, text) if hits > attempt.net else text)
    hidden = scene.is_hidden(attempt.actor) or scene.is_hidden(attempt.aim)
    attempt.told.append(secret(text) if hidden else text)


def report(scene: GameScene, attempt: Attempt) -> None:
    """Tells the outcome, once. It has a figure only if that is the same for all whom players see."""
    if not attempt.title:
        return
    if afflicted := [*dict.fromkeys(attempt.afflicted)]:
        status = f"{attempt.kind.status} {attempt.kind.severity}"
        attempt.told.append(
            t("It gives {status} to {listed}.", status=status, listed=_listed(scene, afflicted))
        )
    seen = {amount for id, amount in attempt.amounts.items() if id in scene and not scene.is_hidden(id)}
    involved = filter(None, (attempt.actor, *attempt.aims, attempt.target, *attempt.amounts))
    amount = (seen.pop() or None) if len(seen) == 1 else None
    scene.outcome(attempt.title, attempt.told, amount, involved, minor=attempt.kind.effect == "run")
    attempt.title, attempt.told = "", []
