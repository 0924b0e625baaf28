"""An attack, stage by stage: Sacrifice, the rolls, Dodge or Dive, Defend, damage, the check (RT17, RT18).

Each stage returns the name of the next. Bystanders are asked before the roll, and the target after it.
"""

from msgspec.structs import replace

from turnline import Answer, listing, numbers, phrase, secret, someone, t, who

from . import (
    action_table,
    checks,
    engagement,
    harm,
    long_actions,
    moving,
    outcomes,
    reach,
    reaction_windows,
    tags,
)
from .reaction_windows import PASS
from .state import Attempt, GameScene

CONSENT, DODGE_AND_CONSENT = "consent", "dodge_consent"


def _attacks(scene: GameScene, attempt: Attempt) -> str:
    vague = t("{name} attacks {other}", name=someone(attempt.actor), other=who(attempt.aim))
    exact = f"{vague} ({attempt.args.get('note') or attempt.kind.label})"
    return secret(exact, vague, of=attempt.actor) if scene.is_hidden(attempt.actor) else exact


def declare(scene: GameScene, attempt: Attempt) -> str:
    scene[attempt.actor].unseen = False
    scene.say(f"{_attacks(scene, attempt)}.")
    attempt.title = attempt.title or outcomes.headline(scene, attempt)
    if attempt.action == "attack.provoke" and attempt.aim not in tags.with_weakpoint(scene, "mental"):
        scene.say(
            t(
                "No mental Weakpoint is recorded on {name}: the GM rules whether it works.",
                name=who(attempt.aim),
            )
        )
    for id in protectors(scene, attempt):
        wanted = scene.option("ask_protectors") or reaction_windows.always(scene, id, "sacrifice", "defend")
        if wanted and is_near(scene, id, attempt):
            answers = (
                reaction_windows.answer_for(scene, id, "sacrifice", t("and you are the target")),
                reaction_windows.answer_for(scene, id, "defend", t("only if there is damage to take")),
                Answer(PASS, t("Stay out of it")),
            )
            reaction_windows.ask(
                scene,
                attempt,
                id,
                f"{_threat(scene, attempt)}{_most(scene, attempt)}. " + t("Step in?"),
                answers,
            )
    return "guard"


def _threat(scene: GameScene, attempt: Attempt) -> str:
    """The attack, as it bears on the present target alone."""
    return outcomes.headline(scene, replace(attempt, aims=[]))


def is_near(scene: GameScene, id: str, attempt: Attempt) -> bool:
    """Whether someone is known to be close enough to protect the target."""
    return reach.within(scene, id, attempt.aim, action_table.REACTIONS["defend.sacrifice"].range or 0)


def _most(scene: GameScene, attempt: Attempt) -> str:
    """The damage at stake before the roll, for those who may know the attacker's pool."""
    pool = checks.size(scene, checks.of_actor(attempt)) if attempt.hits is None else attempt.hits
    most = pool + attempt.kind.damage
    return numbers(attempt.actor, ": " + t("up to {most} damage", most=most)) if pool else ""


def _stake(scene: GameScene, attempt: Attempt) -> str:
    damage, status = attempt.net + attempt.kind.damage, attempt.kind.status
    poise = min(scene[attempt.aim].counters.get(tags.POISE, 0), damage)
    stake = t("{amount} damage", amount=damage)
    if poise and scene.option("track_damage"):
        stake += numbers(attempt.aim, f" ({t('Poise soaks {soaked}', soaked=poise)})")
    return listing([stake, f"{status} {attempt.kind.severity}"]) if status else stake


def protectors(scene: GameScene, attempt: Attempt) -> list[str]:
    if not scene.option("reactions") or attempt.sacrificed:
        return []
    side, taken = scene[attempt.aim].side, {attempt.actor, attempt.aim, *attempt.reactions}
    allies = (id for id in scene.present if scene[id].side == side and id not in taken)
    return [
        id
        for id in allies
        if reaction_windows.can_react(scene, id) and reaction_windows.may_know(scene, id, attempt.aim)
    ]


def _volunteer(scene: GameScene, attempt: Attempt, word: str) -> str | None:
    return reaction_windows.first(scene, (id for id, chosen in attempt.reactions.items() if chosen == word))


def guard(scene: GameScene, attempt: Attempt) -> str:
    if protector := _volunteer(scene, attempt, "sacrifice"):
        paid = reaction_windows.pay(scene, protector, reaction_windows.price(scene, protector, "sacrifice"))
        with outcomes.telling(scene, attempt):
            scene.say(
                t(
                    "{name} steps in front of {other}{paid}.",
                    name=someone(protector),
                    other=who(attempt.aim),
                    paid=paid,
                )
            )
        attempt.target, attempt.sacrificed = protector, True
    return "roll"


def roll(scene: GameScene, attempt: Attempt) -> str:
    engagement.engage(scene, attempt)
    checks.contest(scene, attempt, checks.defence(scene, attempt), phrase("{pool} to defend"))
    if attempt.net and scene.option("reactions") and not attempt.sacrificed:
        ask_target(scene, attempt)
    return "react"


def ask_target(scene: GameScene, attempt: Attempt) -> None:
    id = attempt.aim
    reaction_windows.stop_asking(scene, attempt, id)
    if not reaction_windows.can_react(scene, id):
        return
    text = t("{threat}: {stake} at stake.", threat=_threat(scene, attempt), stake=_stake(scene, attempt))
    if protector := _volunteer(scene, attempt, "sacrifice"):
        reaction_windows.ask(
            scene,
            attempt,
            id,
            f"{text} " + t("{name} steps in.", name=someone(protector)),
            [Answer(PASS, t("Go on"))],
        )
        return
    answers = []
    if id not in attempt.reactions:
        answers += [
            reaction_windows.answer_for(scene, id, "dodge"),
            reaction_windows.answer_for(scene, id, "dive", t("Prone")),
        ]
    if defender := _volunteer(scene, attempt, "defend"):
        if answers:
            label = t("Dodge, and let {name} take the rest", name=someone(defender))
            answers.append(Answer(DODGE_AND_CONSENT, label, answers[0].detail, order="dodge"))
        answers.append(Answer(CONSENT, t("Let {name} take it", name=someone(defender)), order=CONSENT))
    if answers:
        reaction_windows.ask(scene, attempt, id, text, [*answers, Answer(PASS, t("Take it"))])


def choose(scene: GameScene, attempt: Attempt, id: str, word: str) -> None:
    """Notes an answer or a volunteer. Nobody pays until all have spoken."""
    reaction_windows.stop_asking(scene, attempt, id)
    if word in (CONSENT, DODGE_AND_CONSENT):
        attempt.consent, word = True, "dodge" if word == DODGE_AND_CONSENT else PASS
    if word != PASS:
        attempt.reactions[id] = word
    if word in ("sacrifice", "defend") and attempt.stage == "react":
        ask_target(scene, attempt)


def react(scene: GameScene, attempt: Attempt) -> str:
    if attempt.sacrificed:
        return "harm"
    if _volunteer(scene, attempt, "sacrifice"):
        return "guard"
    id, word = attempt.aim, attempt.reactions.get(attempt.aim)
    if word not in ("dodge", "dive") or not reaction_windows.can_react(scene, id):
        return "harm"
    paid = reaction_windows.pay(scene, id, reaction_windows.price(scene, id, word))
    if word == "dodge":
        scene.say(t("{name} dodges{paid}.", name=who(id), paid=paid))
    else:
        scene.say(t("{name} dives{paid}.", name=who(id), paid=paid))
    return word


def dodge(scene: GameScene, attempt: Attempt) -> str:
    pool = action_table.REACTIONS["dodge.dodge"].check
    check = checks.Check(attempt.aim, "dodge.dodge", pool, phrase("{pool} to Dodge"))
    _cancel(attempt, checks.roll(scene, check, about=_threat(scene, attempt))[0])
    return "harm"


def _cancel(attempt: Attempt, hits: int) -> None:
    attempt.dodged = min(hits, attempt.net)
    attempt.net -= attempt.dodged


def dive(scene: GameScene, attempt: Attempt) -> str:
    moving.ask_where_to_dive(scene, attempt)
    return "dived"


def dived(scene: GameScene, attempt: Attempt) -> str:
    """Without a map, one space is taken to clear an attack that reaches only the next space, and no other."""
    id, spaces = attempt.aim, attempt.kind.range
    tags.knock_prone(scene, id)
    engagement.leave(scene, id)
    mapped = scene.distance(id, attempt.actor) is not None
    if reach.beyond(scene, id, attempt.actor, spaces) if mapped else spaces is not None and spaces <= 1:
        _cancel(attempt, scene.stat(id, "dexterity") // 2)
        scene.say(t("{name} lands Prone, out of range.", name=who(id)))
    else:
        scene.say(t("{name} lands Prone, still in range.", name=who(id)))
    attempt.told.append(t("{name} dives, and is Prone.", name=who(id)))
    return "harm"


def land(scene: GameScene, attempt: Attempt) -> str:
    outcomes.tally(scene, attempt)
    with outcomes.telling(scene, attempt):
        if attempt.net:
            harm.wound(scene, attempt, _victim(scene, attempt))
        else:
            attempt.amounts.setdefault(attempt.aim, 0)
            scene.say(t("{name} takes no damage.", name=who(attempt.aim)))
    return "hold"


def _victim(scene: GameScene, attempt: Attempt) -> str:
    """The target, unless someone Defends them."""
    defender = _volunteer(scene, attempt, "defend") if attempt.consent and not attempt.sacrificed else None
    if defender is None:
        return attempt.aim
    paid = reaction_windows.pay(scene, defender, reaction_windows.price(scene, defender, "defend"))
    scene.say(
        t(
            "{name} swaps places with {other} to take the blow{paid}.",
            name=someone(defender),
            other=who(attempt.aim),
            paid=paid,
        )
    )
    reach.swap(scene, defender, attempt.aim)
    return defender


def hold(scene: GameScene, attempt: Attempt) -> None:
    hits = attempt.net if scene.option("hold_against") == "net" else attempt.hits or 0
    with outcomes.telling(scene, attempt):
        long_actions.hold(scene, attempt.aim, hits, _threat(scene, attempt))


STAGES = {stage.__name__: stage for stage in (guard, roll, react, dodge, dive, dived, hold)} | {"harm": land}
