"""What each action does once it is paid for and rolled (A1 to A30). Attacks are in attack.py.

Each resolver returns the sentence that heads the action's outcome.
"""

from collections.abc import Callable

from turnline import PRONE, Scalar, english, names, numbers, phrase, plural, secret, someone, t, who

from . import checks, engagement, forms, moving, reach, tags
from .state import Attempt, GameScene, npc_secret


def _noted(scene: GameScene, attempt: Attempt) -> str:
    return npc_secret(scene, attempt.actor, f": {attempt.args['note']}") if attempt.args.get("note") else ""


def _in_full(scene: GameScene, attempt: Attempt, plain: str, aimed: str, **values: str) -> str:
    """Tells what someone did, by the message `aimed` if it has a target, with its hits and its note."""
    aim = someone(attempt.target) if attempt.target else ""
    if len(attempt.aims) > 1:
        aim = names(attempt.aims)
        aim = secret(aim, t("something")) if all(map(scene.is_hidden, attempt.aims)) else aim
    did = t(aimed if aim else plain, name=who(attempt.actor), aim=aim, **values)
    if attempt.kind.check:
        hits = attempt.net if len(attempt.aims) < 2 else attempt.hits or 0
        did = scene.result(attempt.actor, t("{did}, with {amount}", did=did, amount=plural(hits, "hit")), did)
    return f"{did}{_noted(scene, attempt)}."


def note(scene: GameScene, attempt: Attempt) -> str:
    if attempt.action == "other":
        messages = phrase("{name} acts"), phrase("{name} acts on {aim}")
    elif attempt.action == "interact.use":
        messages = phrase("{name} uses an item"), phrase("{name} uses an item on {aim}")
    else:
        messages = phrase("{name} uses {label}"), phrase("{name} uses {label} on {aim}")
    return _in_full(scene, attempt, *messages, label=attempt.kind.label)


def help(scene: GameScene, attempt: Attempt) -> str:
    check = forms.CHECKS[str(attempt.args["check"])]
    _assist(scene, attempt, checks.HELP, t("Helped: {check}", check=check))
    return t("{name} helps {other}: {check}.", name=who(attempt.actor), other=who(attempt.aim), check=check)


def share(scene: GameScene, attempt: Attempt) -> str:
    attribute = str(attempt.args["attribute"])
    stat, check = t(attribute.capitalize()), forms.CHECKS[str(attempt.args["check"])]
    label = t("Lent {stat}: {check}", stat=stat, check=check)
    _assist(
        scene, attempt, checks.SHARE, label, attribute=attribute, value=scene.stat(attempt.actor, attribute)
    )
    return t("{name} lends {other} their {stat}.", name=who(attempt.actor), other=who(attempt.aim), stat=stat)


def _assist(scene: GameScene, attempt: Attempt, kind: str, label: str, **data: Scalar) -> None:
    id, data["check"] = attempt.actor, attempt.args["check"]
    until = scene.until_turn_starts(id)
    scene.add_effect(
        label, attempt.aim, until, kind=kind, icon="🤝", source=id, data=data, secret=scene.is_hidden(id)
    )


def hide(scene: GameScene, attempt: Attempt) -> str:
    return t("{name} hides.", name=scene.go_unseen(attempt.actor))


def conceal(scene: GameScene, attempt: Attempt) -> str:
    id, item = attempt.actor, str(attempt.args.get("note") or t("an item"))
    scene.add_effect(
        npc_secret(scene, id, t("Conceals {item}", item=item)), id, kind=tags.CONCEALED, data={"item": item}
    )
    return npc_secret(
        scene, id, t("{name} conceals {item}.", name=who(id), item=item), t("{name} acts.", name=who(id))
    )


def draw(scene: GameScene, attempt: Attempt) -> str:
    item = str(attempt.args.get("note", "")).casefold()
    concealed = scene.effects(attempt.actor, tags.CONCEALED)
    scene.remove_effects(effect for effect in concealed if str(effect.data["item"]).casefold() == item)
    return t("{name} draws or stows an item{noted}.", name=who(attempt.actor), noted=_noted(scene, attempt))


def brace(scene: GameScene, attempt: Attempt) -> str:
    id, basis = attempt.actor, attempt.args.get("basis")
    bases = [str(basis)] if basis else ["might", "presence"]
    scene.need({id: bases})
    poise = max(scene.stat(id, name) // (2 if name == "presence" else 1) for name in bases)
    counters = scene[id].counters
    counters[tags.POISE] = max(counters.get(tags.POISE, 0), poise * (2 if attempt.args.get("double") else 1))
    poise = counters[tags.POISE]
    return numbers(
        id, t("{name} braces: Poise {poise}.", name=who(id), poise=poise), t("{name} braces.", name=who(id))
    )


def resist(scene: GameScene, attempt: Attempt) -> str:
    statuses = scene.effects(attempt.actor, tags.STATUS)
    status = next((one for one in statuses if one.id == attempt.args.get("status", one.id)), None)
    if status is None:
        return t("{name} resists a Status.", name=who(attempt.actor))
    severity = int(status.data["severity"]) - 1
    tags.set_severity(scene, status, severity)
    now = t("Severity {severity}", severity=severity) if severity else t("it ends")
    return t("{name} resists {other}: {now}.", name=who(attempt.actor), other=status.data["name"], now=now)


def cast(scene: GameScene, attempt: Attempt) -> str:
    id = attempt.actor
    spell = t("a spell") if attempt.action == "invoke.cast" else attempt.kind.label
    if gathered := int(attempt.args.get("gathered", 0)):
        scene[id].counters[tags.SPELLCASTING] = scene[id].counters.get(tags.SPELLCASTING, 0) + gathered
    if attempt.args.get("sustained"):
        _keep_up(scene, id, str(attempt.args.get("note") or t("a spell")))
    messages = phrase("{name} casts {spell}"), phrase("{name} casts {spell} on {aim}")
    return _in_full(scene, attempt, *messages, spell=spell)


def sustain(scene: GameScene, attempt: Attempt) -> str:
    """Unless a spell is named, it is the one that would end first."""
    spells = sorted(
        scene.effects(attempt.actor, tags.SPELL), key=lambda one: one.until.count if one.until else 0
    )
    name = str(attempt.args.get("note") or (spells[0].data["name"] if spells else t("a spell")))
    _keep_up(scene, attempt.actor, name)
    spell = npc_secret(scene, attempt.actor, name, t("a spell"))
    return t("{name} sustains {spell}.", name=who(attempt.actor), spell=spell)


def _keep_up(scene: GameScene, id: str, name: str) -> None:
    spells = scene.effects(id, tags.SPELL)
    scene.remove_effects(
        one for one in spells if english(str(one.data["name"])).casefold() == english(name).casefold()
    )
    spell = npc_secret(scene, id, name, t("a spell"))
    label = t("Sustaining {spell}", spell=spell)
    scene.add_effect(
        label, id, scene.until_turn_ends(id), kind=tags.SPELL, condition="concentrating", data={"name": name}
    )


def retain(scene: GameScene, attempt: Attempt) -> str:
    id = attempt.actor
    scene.game.creatures[id].retained = magic = max(scene.stat(id, "magic"), 0)
    exact = t("{name} retains up to {magic} Spellcasting Potential.", name=who(id), magic=magic)
    return numbers(id, exact, t("{name} retains Spellcasting Potential.", name=who(id)))


def disengage(scene: GameScene, attempt: Attempt) -> str:
    for id, creature in scene.game.creatures.items():
        if attempt.actor in (id, creature.beside):
            creature.beside = None
    engagement.leave(scene, attempt.actor)
    scene.game.creatures[attempt.actor].sidestep = scene.position(attempt.actor) is not None
    return t("{name} disengages by one space.", name=who(attempt.actor))


def shove(scene: GameScene, attempt: Attempt) -> str:
    far = reach.push_away(scene, attempt.aim, attempt.actor, attempt.net)
    success = phrase("{name} shoves {other} {far} m.")
    if far < attempt.net:
        success = phrase("{name} shoves {other} {far} m, until someone is in the way.")
    text = _maneuver(scene, attempt, success, phrase("{name} fails to shove {other}."), far=far)
    if attempt.net:
        engagement.leave(scene, attempt.aim)
    return text


def trip(scene: GameScene, attempt: Attempt) -> str:
    if attempt.net:
        tags.knock_prone(scene, attempt.aim)
        _halt(scene, attempt)
    success = phrase("{name} trips {other}, who falls Prone.")
    return _maneuver(scene, attempt, success, phrase("{name} fails to trip {other}."))


def grab(scene: GameScene, attempt: Attempt) -> str:
    if attempt.net:
        tags.grab(scene, attempt.actor, attempt.aim)
        _halt(scene, attempt)
    return _maneuver(scene, attempt, phrase("{name} grabs {other}."), phrase("{name} fails to grab {other}."))


def _maneuver(scene: GameScene, attempt: Attempt, success: str, failure: str, **more: int) -> str:
    scene[attempt.actor].unseen = False
    engagement.engage(scene, attempt)
    return t(success if attempt.net else failure, name=someone(attempt.actor), other=who(attempt.aim), **more)


def _halt(scene: GameScene, attempt: Attempt) -> None:
    if attempt.reaction and scene.game.exposed == attempt.aim:
        scene.game.creatures[attempt.aim].movement = 0
        for run in (one for one in scene.game.stack if one.actor == attempt.aim and one.stage == "exploits"):
            run.args["stopped"] = True
            moving.stop(scene, run, attempt)
        scene.say(t("{name} is stopped there, and the Move stays paid.", name=who(attempt.aim)))


def run(scene: GameScene, attempt: Attempt) -> str:
    scene.game.creatures[attempt.actor].movement = int(attempt.args["left"])
    moving.arrive(scene, attempt)
    name, distance = who(attempt.actor), attempt.args.get("distance")
    if moving.is_sidestep(attempt):
        return t("{name} moves {distance} m.", name=name, distance=distance)
    if distance is not None:
        messages = phrase("{name} moves {distance} m."), phrase("{name} moves {distance} m and is Exposed.")
        return _exposed(scene, *messages, name=name, distance=distance)
    vague = _exposed(scene, phrase("{name} moves."), phrase("{name} moves and is Exposed."), name=name)
    if "up_to" not in attempt.args:
        return vague
    messages = phrase("{name} moves up to {most} m."), phrase("{name} moves up to {most} m and is Exposed.")
    return numbers(attempt.actor, _exposed(scene, *messages, name=name, most=attempt.args["up_to"]), vague)


def prone(scene: GameScene, attempt: Attempt) -> str:
    scene.game.creatures[attempt.actor].movement = 0
    tags.knock_prone(scene, attempt.actor)
    messages = phrase("{name} drops Prone."), phrase("{name} drops Prone and is Exposed.")
    return _exposed(scene, *messages, name=who(attempt.actor))


def stand(scene: GameScene, attempt: Attempt) -> str:
    scene.game.creatures[attempt.actor].movement = 0
    scene.remove_effects(scene.effects(attempt.target or attempt.actor, PRONE))
    if attempt.target:
        messages = phrase("{name} helps {other} up."), phrase("{name} helps {other} up and is Exposed.")
        return _exposed(scene, *messages, name=who(attempt.actor), other=someone(attempt.target))
    messages = phrase("{name} stands up."), phrase("{name} stands up and is Exposed.")
    return _exposed(scene, *messages, name=who(attempt.actor))


def _exposed(scene: GameScene, plain: str, exposed: str, **values: object) -> str:
    """A table that plays without reactions has no use for being Exposed."""
    return t(exposed if scene.option("reactions") else plain, **values)


def analyze(scene: GameScene, attempt: Attempt) -> str:
    return _learn(scene, attempt, "physical")


def read(scene: GameScene, attempt: Attempt) -> str:
    return _learn(scene, attempt, "mental")


def _learn(scene: GameScene, attempt: Attempt, type: str) -> str:
    name, about, wanted = who(attempt.actor), who(attempt.aim), attempt.args.get("learn", "weakpoint")
    if not attempt.net:
        return t("{name} learns nothing about {about}.", name=name, about=about)
    if wanted == "weakpoint":
        unseen = scene.is_hidden(attempt.actor)
        tags.note_weakpoint(scene, attempt.aim, type, str(attempt.args.get("note", "")), secret=unseen)
        if type == "mental":
            return t("{name} learns a mental Weakpoint of {about}.", name=name, about=about)
        return t("{name} learns a physical Weakpoint of {about}.", name=name, about=about)
    if wanted == "intent":
        return t("{name} learns {about}’s intent.", name=name, about=about)
    return t("{name} learns {about}’s emotions.", name=name, about=about)


def find(scene: GameScene, attempt: Attempt) -> str:
    """Finds only those who used the Conceal family. Whom the GM has hidden is the GM's to reveal."""
    finder, found = attempt.actor, False
    if attempt.net >= int(attempt.args.get("needed", 1)):
        for id in (id for id in scene.present if scene[id].side != scene[finder].side):
            hiding, scene[id].unseen = scene[id].unseen, False
            if scene.is_hidden(id):
                hint = t("{name} might notice {other}: that is up to you.", name=who(finder), other=who(id))
                scene.say(secret(hint))
                continue
            items = scene.effects(id, tags.CONCEALED)
            scene.remove_effects(items)
            finds = [t("{name} finds {other}.", name=someone(finder), other=who(id))] if hiding else []
            finds += [
                t(
                    "{name} finds {item} on {other}.",
                    name=someone(finder),
                    item=item.data["item"],
                    other=who(id),
                )
                for item in items
            ]
            for line in finds:
                scene.say(line)
                found = True
    return (
        t("{name} searches.", name=someone(finder)) if found else t("{name} finds nothing.", name=who(finder))
    )


RESOLVERS: dict[str, Callable[[GameScene, Attempt], str]] = {
    resolver.__name__: resolver
    for resolver in (
        *(note, help, share, hide, conceal, draw, brace, resist, cast, sustain, retain),
        *(disengage, shove, trip, grab, run, prone, stand, analyze, read, find),
    )
}
EXPOSING = ("run", "prone", "stand")
MANEUVERS = ("shove", "trip", "grab")
