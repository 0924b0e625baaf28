"""Reactions sent as actions, by volunteers and scripts, and the GM's hold on reactions."""

from collections.abc import Iterator
from functools import lru_cache

from turnline import PRONE, Action, Field, Move, Offer, assigned, because, invalid, offer, t, who
from turnline.orders.parts import gm_actions
from turnline.orders.timeline import order

from . import acting, action_stack, action_table, attack, engagement, exposure, forms, reaction_windows, tags
from .state import Attempt, GameScene, on_timeline

DROP, GROUP = "move.drop", t("Reactions")
WORDS = {id: word for word, id in reaction_windows.IDS.items()}


def _window(scene: GameScene, *stages: str) -> Attempt | None:
    """The newest action under way, if it is waiting for reactions at one of these stages."""
    stack = scene.game.stack
    if stack and stack[-1].stage in stages and reaction_windows.prompts(scene, stack[-1]):
        return stack[-1]
    return None


def defend(scene: GameScene, move: Move) -> None:
    attack.choose(scene, scene.game.stack[-1], move.by, WORDS[move.action])


def exploit(scene: GameScene, move: Move) -> None:
    if attempt := _window(scene, "exploits"):
        exposure.choose(scene, attempt, move.by, move["kind"])
    else:
        exposure.start(scene, move.by, move["kind"], scene.game.exposed or "")


def drop_prone(scene: GameScene, move: Move) -> None:
    game, id, kind = scene.game, move.by, action_table.REACTIONS[DROP]
    if trigger := _window(scene, "guard", "react", "exploits"):
        trigger.reactions[id] = DROP
        reaction_windows.stop_asking(scene, trigger, id)
    else:
        game.exploited = []
    paid = reaction_windows.pay(scene, id, action_table.reaction_slots(scene, id, DROP))
    scene.say(t("{name} reacts{paid}.", name=who(id), paid=paid))
    game.stack.append(Attempt(scene.new_key(), DROP, kind, id, reaction=True))


def _defences(scene: GameScene) -> Iterator[Offer]:
    if not (attempt := _window(scene, "guard", "react")):
        return
    asked = {prompt.actor: prompt for prompt in reaction_windows.prompts(scene, attempt)}
    for answer in asked[attempt.aim].answers if attempt.aim in asked else ():
        if answer.choice in ("dodge", "dive"):
            yield offer(
                reaction_windows.IDS[answer.choice],
                answer.label,
                actor=attempt.aim,
                place="none",
                order=answer.order,
            )
    unasked, melee = not scene.option("ask_protectors"), engagement.foes(scene, attempt.actor)
    for id in attack.protectors(scene, attempt):
        mapped = scene.distance(id, attempt.aim) is not None
        likely = (unasked and attack.is_near(scene, id, attempt)) or id in melee
        place = _place(scene, id, id in asked, mapped, likely)
        too_late = mapped and attempt.stage == "react" and not unasked
        for word in ("defend",) if too_late else ("sacrifice", "defend"):
            answer = reaction_windows.answer_for(scene, id, word)
            yield offer(
                reaction_windows.IDS[word],
                t("Sacrifice for {name}", name=who(attempt.aim))
                if word == "sacrifice"
                else t("Defend {name}", name=who(attempt.aim)),
                actor=id,
                place=place,
                group=GROUP,
                detail=answer.detail,
                order=word,
                help=action_table.REACTIONS[reaction_windows.IDS[word]].help,
            )


def _exploits(scene: GameScene) -> Iterator[Offer]:
    game, attempt = scene.game, _window(scene, "exploits")
    if game.stack and not attempt:
        return
    exposed = attempt.actor if attempt else game.exposed
    if not (exposed and on_timeline(scene, exposed)):
        return
    asked = {prompt.actor for prompt in reaction_windows.prompts(scene, attempt)} if attempt else set()
    for id in exposure.enemies(scene, exposed):
        if (ways := exposure.usable_actions(scene, id)) and not (attempt and id in attempt.reactions):
            usual, mapped = next(iter(ways)), scene.distance(id, exposed) is not None
            yield offer(
                "exploit",
                t("Exploit {name}: {label}", name=who(exposed), label=ways[usual].label),
                exposure.field(ways, folded=True),
                actor=id,
                place=_place(scene, id, id in asked, mapped, id in game.left_behind),
                group=GROUP,
                detail=exposure.price(scene, id, usual),
            )


def _place(scene: GameScene, id: str, asked: bool, mapped: bool, likely: bool) -> str:
    """A player sees every chance that no map rules out. The GM is cued to an NPC's only if it is likely."""
    if asked:
        return "none"
    return "main" if likely or (scene[id].side == "pc" and not mapped) else "card"


_DROP_PRONE = [offer(DROP, t("Drop Prone"), place="card", group=GROUP)]


def _prone_offers(scene: GameScene) -> Iterator[Offer]:
    """Open to whoever is being asked for a reaction, and between actions to the PCs who are not up."""
    game = scene.game
    if attempt := _window(scene, "guard", "react", "exploits"):
        asked = (prompt.actor for prompt in reaction_windows.prompts(scene, attempt))
        ids = [id for id in asked if id and id not in attempt.reactions]
    else:
        idle = () if game.stack else scene.state.combatants.values()
        ids = [one.id for one in idle if one.side == "pc" and one.id not in scene.state.acting]
    prone = {effect.target for effect in scene.state.effects if effect.kind == PRONE}
    for id in ids:
        if id not in prone and reaction_windows.can_react(scene, id):
            yield from assigned(_DROP_PRONE, id)


# The GM's overrides


def expose(scene: GameScene, move: Move) -> None:
    id = order.check_on_timeline(scene, move["target"])
    if not scene.game.stack:
        scene.game.exploited = []
    scene.say(t("The GM marks {name} as Exposed.", name=who(id)), "override")
    scene.game.stack.append(
        Attempt(scene.new_key(), "other", action_table.ACTIONS["other"], id, stage="expose")
    )


def grant_reaction(scene: GameScene, move: Move) -> None:
    """Any action, at once and out of turn, paid for as a reaction."""
    id, action = order.check_on_timeline(scene, move["target"]), move["kind"]
    args = {"target": move["against"]} if "against" in move.args else {}
    if action_table.everything(scene)[action].target and not args:
        raise invalid(t("That action needs someone to use it on."), "against")
    attempt = acting.declare(scene, Move(action, id, args, forced=True), action)
    attempt.stage, attempt.reaction = "begin", True
    paid = reaction_windows.pay(scene, id, move.get("slots", action_table.reaction_slots(scene, id, action)))
    scene.say(t("The GM grants {name} a reaction{paid}.", name=who(id), paid=paid), "override")
    tags.spend_potential(scene, id, attempt.kind.potential)
    scene.game.stack.append(attempt)


def cancel_reaction(scene: GameScene, move: Move) -> None:
    """Stops a reaction that has not resolved, and gives back the time of the last one that was paid for."""
    game, id = scene.game, order.check_on_timeline(scene, move["target"])
    chosen = [
        attempt
        for attempt in game.stack
        if id in attempt.reactions and attempt.stage in ("guard", "react", "exploits")
    ]
    started = [attempt for attempt in game.stack if attempt.reaction and attempt.actor == id]
    for attempt in chosen:
        del attempt.reactions[id]
        if attempt.stage == "react" and attempt.aim != id:
            attack.ask_target(scene, attempt)
    for attempt in started:
        action_stack.finish(scene, attempt)
    if started or not chosen:
        reaction_windows.pay(scene, id, -game.creatures[id].reacted)
    scene.say(t("The GM cancels {name}’s reaction.", name=who(id)), "override")


_GRANTABLE = {
    id: kind
    for id, kind in (action_table.ACTIONS | {DROP: action_table.REACTIONS[DROP]}).items()
    if kind.effect not in ("help", "share", "run")
}
_EXPOSE = offer("expose", t("Mark as Exposed"), Field.target(), place="card", group=GROUP)
_AGAINST = Field("against", "target", t("On whom"), optional=True)


@lru_cache(maxsize=64)
def _grant(cost_key: action_table.CostKey) -> Offer:
    choices = ((id, kind.label) for id, kind in (_GRANTABLE | action_table.custom(cost_key)).items())
    fields = (
        Field.target(),
        Field.choice("kind", t("Action"), choices, default="other"),
        _AGAINST,
        forms.PRICE,
    )
    return offer("grant_reaction", t("Grant a reaction"), *fields, place="card", group=GROUP)


def offers(scene: GameScene) -> Iterator[Offer]:
    game = scene.game
    if scene.option("reactions"):
        yield from _defences(scene)
        yield from _exploits(scene)
        yield from _prone_offers(scene)
        yield _EXPOSE
    yield _grant(action_table.cost_key(scene))
    pending = {id for attempt in game.stack for id in attempt.reactions}
    pending |= {attempt.actor for attempt in game.stack if attempt.reaction}
    reacted = [id for id, one in game.creatures.items() if one.reacted or id in pending]
    if reacted := [id for id in reacted if on_timeline(scene, id)]:
        whose = Field.target(among=reacted, why=t("They have no reaction to cancel."))
        yield offer("cancel_reaction", t("Cancel the last reaction"), whose, place="card", group=GROUP)


_NO_ATTACK = because("There is no attack that {actor} can answer that way now.", "RT17")
ACTIONS = (
    dict.fromkeys(WORDS, Action(defend, closed=_NO_ATTACK))
    | {
        "exploit": Action(exploit, closed=because("Nobody is Exposed to {actor} now.", "A14")),
        DROP: Action(drop_prone, closed=because("{actor} cannot drop Prone as a reaction now.", "A25")),
    }
    | gm_actions(expose, grant_reaction, cancel_reaction, closed=because("There is no reaction for that."))
)
