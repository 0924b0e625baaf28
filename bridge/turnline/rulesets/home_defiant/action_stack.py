"""Runs the stack of actions under way, one stage at a time, the newest first."""

from collections.abc import Callable

from turnline import Answer, Move, Prompt, phrase, secret, t, who

from . import attack, checks, delays, exposure, harm, instincts, moving, outcomes, reach, reaction_windows
from .resolvers import EXPOSING, MANEUVERS, RESOLVERS
from .state import Attempt, GameScene, can_be_target, on_timeline


def advance(scene: GameScene) -> bool:
    """False while the newest waits for an answer."""
    attempt = scene.game.stack[-1]
    if not on_timeline(scene, attempt.actor):
        finish(scene, attempt)
    elif attempt.target and not can_be_target(scene, attempt.kind, attempt.target):
        if attempt.stage != "hold":
            _lose_target(scene, attempt)
        _next_target(scene, attempt)
    elif delays.cut_in(scene, attempt):
        finish(scene, attempt)
    elif prompts := reaction_windows.prompts(scene, attempt):
        return _follow_instinct(scene, attempt, prompts)
    elif following := STAGES[attempt.stage](scene, attempt):
        attempt.stage = following
    else:
        _next_target(scene, attempt)
    return True


def _lose_target(scene: GameScene, attempt: Attempt) -> None:
    if len(attempt.aims) > 1:
        attempt.told.append(t("{name} is gone.", name=who(attempt.aim)))
    else:
        attempt.title = t("{name}’s target is gone, and the time stays paid.", name=who(attempt.actor))


def _follow_instinct(scene: GameScene, attempt: Attempt, prompts: list[Prompt]) -> bool:
    for prompt in prompts:
        if prompt.actor and instincts.decides(scene, prompt.actor):
            choice = instincts.choice(scene, prompt)
            fields = next(one.fields for one in prompt.answers if one.choice == choice)
            scene.withdraw([prompt])
            args = {field.name: field.default for field in fields} | {"choice": choice}
            _settle(scene, attempt, Move("answer", prompt.actor, args))
            return True
    return False


def _next_target(scene: GameScene, attempt: Attempt) -> None:
    if not attempt.rest:
        outcomes.report(scene, attempt)
        finish(scene, attempt)
        return
    scene.withdraw(reaction_windows.prompts(scene, attempt))
    attempt.target, attempt.stage, attempt.reactions = attempt.rest.pop(0), "begin", {}
    attempt.sacrificed = attempt.consent = attempt.watched = False
    attempt.dodged = 0


def finish(scene: GameScene, attempt: Attempt) -> None:
    scene.withdraw(reaction_windows.prompts(scene, attempt))
    scene.game.stack.remove(attempt)


def begin(scene: GameScene, attempt: Attempt) -> str | None:
    # A mover's token has already gone past whoever Exploits it.
    target = None if attempt.reaction else attempt.target
    if target and reach.beyond(scene, attempt.actor, target, attempt.kind.range):
        with outcomes.telling(scene, attempt):
            scene.say(
                t(
                    "{name} is out of {other}’s range: the GM rules whether it counts.",
                    name=who(target),
                    other=who(attempt.actor),
                )
            )
    if attempt.kind.effect == "attack":
        return attack.declare(scene, attempt)
    if attempt.kind.effect in MANEUVERS:
        _ask_footing(scene, attempt)
    return "check"


def _footings(scene: GameScene, id: str) -> list[str]:
    """Might and Dexterity, the higher first."""
    scene.need({id: ("might", "dexterity")})
    return sorted(("might", "dexterity"), key=lambda name: -scene.stat(id, name))


def _ask_footing(scene: GameScene, attempt: Attempt) -> None:
    id = attempt.aim
    higher, lower = _footings(scene, id)
    if scene.option("reactions") and scene.stat(id, higher) != scene.stat(id, lower):
        answers = (
            Answer(higher, t(higher.capitalize()), t("higher"), order="footing"),
            Answer(lower, t(lower.capitalize())),
        )
        reaction_windows.ask(
            scene,
            attempt,
            id,
            f"{outcomes.headline(scene, attempt)}. " + t("Resist with Martial and:"),
            answers,
            higher,
        )


def check(scene: GameScene, attempt: Attempt) -> str | None:
    if attempt.kind.check:
        against = attempt.kind.against
        if attempt.kind.effect in MANEUVERS:
            against = ("martial", attempt.reactions.get(attempt.aim) or _footings(scene, attempt.aim)[0])
        checks.contest(scene, attempt, against, phrase("{pool} to resist"))
    with outcomes.telling(scene, attempt):
        attempt.title = RESOLVERS[attempt.kind.effect](scene, attempt)
        harm.affect(scene, attempt)
    if attempt.kind.effect not in EXPOSING or moving.is_sidestep(attempt):
        return None
    # Each Exploit has an outcome of its own.
    outcomes.report(scene, attempt)
    return "expose"


def answer(scene: GameScene, prompt: Prompt, move: Move) -> None:
    attempt, choice = next(one for one in scene.game.stack if one.key == prompt.data["deed"]), move["choice"]
    if prompt.actor is None:
        scene.label = t("going on")
        return
    label = next(one.label for one in prompt.answers if one.choice == choice)
    scene.label = t("{name}’s answer ({label})", name=who(prompt.actor), label=label)
    _settle(scene, attempt, move)


def _settle(scene: GameScene, attempt: Attempt, move: Move) -> None:
    id, choice = move.by, move["choice"]
    if attempt.stage == "check":
        attempt.reactions[id] = choice
    elif attempt.stage == "dived":
        moving.dive_to(scene, id, choice)
    elif attempt.stage != "exploits":
        attack.choose(scene, attempt, id, choice)
    elif choice != reaction_windows.PASS:
        exposure.choose(scene, attempt, id, move["kind"])
    else:
        # That an NPC had the chance is for the GM to know.
        text = t("{name} passes.", name=who(id))
        scene.say(secret(text) if scene[id].side == "npc" else text)


STAGES: dict[str, Callable[[GameScene, Attempt], str | None]] = {
    "declared": delays.watch,
    "begin": begin,
    "check": check,
    "expose": exposure.expose,
    "exploits": exposure.exploits,
    **attack.STAGES,
}
