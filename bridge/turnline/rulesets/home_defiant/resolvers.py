"""What each action does once it is paid for and rolled (A1 to A30). Attacks are in attack.py.

Each resolver returns the sentence that heads the action's outcome.
"""

from collections.abc import Callable

from turnline import PRONE, Scalar, names, numbers, plural, secret, someone, who

from . import checks, engagement, forms, moving, reach, tags
from .state import Attempt, GameScene, npc_secret


def _noted(scene: GameScene, attempt: Attempt) -> str:
    return npc_secret(scene, attempt.actor, f": {attempt.args['note']}") if attempt.args.get("note") else ""


def _on(scene: GameScene, attempt: Attempt) -> str:
    if len(attempt.aims) > 1:
        text = f" on {names(attempt.aims)}"
        return secret(text, " on something") if all(map(scene.is_hidden, attempt.aims)) else text
    return f" on {someone(attempt.target)}" if attempt.target else ""


def _hits(scene: GameScene, attempt: Attempt) -> str:
    hits = attempt.net if len(attempt.aims) < 2 else attempt.hits or 0
    return scene.result(attempt.actor, f", with {plural(hits, 'hit')}") if attempt.kind.check else ""


def note(scene: GameScene, attempt: Attempt) -> str:
    did = {"other": "acts", "interact.use": "uses an item"}.get(attempt.action, f"uses {attempt.kind.label}")
    return f"{who(attempt.actor)} {did}{_on(scene, attempt)}{_hits(scene, attempt)}{_noted(scene, attempt)}."


def help(scene: GameScene, attempt: Attempt) -> str:
    check = forms.CHECKS[str(attempt.args["check"])]
    _assist(scene, attempt, checks.HELP, f"Helped: {check}")
    return f"{who(attempt.actor)} helps {who(attempt.aim)}: {check}."


def share(scene: GameScene, attempt: Attempt) -> str:
    attribute = str(attempt.args["attribute"])
    label = f"Lent {attribute.capitalize()}: {forms.CHECKS[str(attempt.args['check'])]}"
    _assist(
        scene, attempt, checks.SHARE, label, attribute=attribute, value=scene.stat(attempt.actor, attribute)
    )
    return f"{who(attempt.actor)} lends {who(attempt.aim)} their {attribute.capitalize()}."


def _assist(scene: GameScene, attempt: Attempt, kind: str, label: str, **data: Scalar) -> None:
    id, data["check"] = attempt.actor, attempt.args["check"]
    until = scene.until_turn_starts(id)
    scene.add_effect(
        label, attempt.aim, until, kind=kind, icon="🤝", source=id, data=data, secret=scene.is_hidden(id)
    )


def hide(scene: GameScene, attempt: Attempt) -> str:
    return f"{scene.go_unseen(attempt.actor)} hides."


def conceal(scene: GameScene, attempt: Attempt) -> str:
    id, item = attempt.actor, str(attempt.args.get("note") or "an item")
    scene.add_effect(npc_secret(scene, id, f"Conceals {item}"), id, kind=tags.CONCEALED, data={"item": item})
    return npc_secret(scene, id, f"{who(id)} conceals {item}.", f"{who(id)} acts.")


def draw(scene: GameScene, attempt: Attempt) -> str:
    item = str(attempt.args.get("note", "")).casefold()
    concealed = scene.effects(attempt.actor, tags.CONCEALED)
    scene.remove_effects(effect for effect in concealed if str(effect.data["item"]).casefold() == item)
    return f"{who(attempt.actor)} draws or stows an item{_noted(scene, attempt)}."


def brace(scene: GameScene, attempt: Attempt) -> str:
    id, basis = attempt.actor, attempt.args.get("basis")
    bases = [str(basis)] if basis else ["might", "presence"]
    scene.need({id: bases})
    poise = max(scene.stat(id, name) // (2 if name == "presence" else 1) for name in bases)
    counters = scene[id].counters
    counters[tags.POISE] = max(counters.get(tags.POISE, 0), poise * (2 if attempt.args.get("double") else 1))
    return f"{who(id)} braces{numbers(id, f': Poise {counters[tags.POISE]}')}."


def resist(scene: GameScene, attempt: Attempt) -> str:
    statuses = scene.effects(attempt.actor, tags.STATUS)
    status = next((one for one in statuses if one.id == attempt.args.get("status", one.id)), None)
    if status is None:
        return f"{who(attempt.actor)} resists a Status."
    severity = int(status.data["severity"]) - 1
    tags.set_severity(scene, status, severity)
    now = f"Severity {severity}" if severity else "it ends"
    return f"{who(attempt.actor)} resists {status.data['name']}: {now}."


def cast(scene: GameScene, attempt: Attempt) -> str:
    id = attempt.actor
    spell = "a spell" if attempt.action == "invoke.cast" else attempt.kind.label
    if gathered := int(attempt.args.get("gathered", 0)):
        scene[id].counters[tags.SPELLCASTING] = scene[id].counters.get(tags.SPELLCASTING, 0) + gathered
    if attempt.args.get("sustained"):
        _keep_up(scene, id, str(attempt.args.get("note") or "a spell"))
    return f"{who(id)} casts {spell}{_on(scene, attempt)}{_hits(scene, attempt)}{_noted(scene, attempt)}."


def sustain(scene: GameScene, attempt: Attempt) -> str:
    """Unless a spell is named, it is the one that would end first."""
    spells = sorted(
        scene.effects(attempt.actor, tags.SPELL), key=lambda one: one.until.count if one.until else 0
    )
    name = str(attempt.args.get("note") or (spells[0].data["name"] if spells else "a spell"))
    _keep_up(scene, attempt.actor, name)
    return f"{who(attempt.actor)} sustains {npc_secret(scene, attempt.actor, name, 'a spell')}."


def _keep_up(scene: GameScene, id: str, name: str) -> None:
    spells = scene.effects(id, tags.SPELL)
    scene.remove_effects(one for one in spells if str(one.data["name"]).casefold() == name.casefold())
    label = f"Sustaining {npc_secret(scene, id, name, 'a spell')}"
    scene.add_effect(
        label, id, scene.until_turn_ends(id), kind=tags.SPELL, condition="concentrating", data={"name": name}
    )


def retain(scene: GameScene, attempt: Attempt) -> str:
    id = attempt.actor
    scene.game.creatures[id].retained = magic = max(scene.stat(id, "magic"), 0)
    return f"{who(id)} retains{numbers(id, f' up to {magic}')} Spellcasting Potential."


def disengage(scene: GameScene, attempt: Attempt) -> str:
    for id, creature in scene.game.creatures.items():
        if attempt.actor in (id, creature.beside):
            creature.beside = None
    engagement.leave(scene, attempt.actor)
    scene.game.creatures[attempt.actor].sidestep = scene.position(attempt.actor) is not None
    return f"{who(attempt.actor)} disengages by one space."


def shove(scene: GameScene, attempt: Attempt) -> str:
    far = reach.push_away(scene, attempt.aim, attempt.actor, attempt.net)
    did = f"shoves {who(attempt.aim)} {far} m" + (
        ", until someone is in the way" if far < attempt.net else ""
    )
    text = _maneuver(scene, attempt, did)
    if attempt.net:
        engagement.leave(scene, attempt.aim)
    return text


def trip(scene: GameScene, attempt: Attempt) -> str:
    if attempt.net:
        tags.knock_prone(scene, attempt.aim)
        _halt(scene, attempt)
    return _maneuver(scene, attempt, f"trips {who(attempt.aim)}, who falls Prone")


def grab(scene: GameScene, attempt: Attempt) -> str:
    if attempt.net:
        tags.grab(scene, attempt.actor, attempt.aim)
        _halt(scene, attempt)
    return _maneuver(scene, attempt, f"grabs {who(attempt.aim)}")


def _maneuver(scene: GameScene, attempt: Attempt, success: str) -> str:
    scene[attempt.actor].unseen = False
    engagement.engage(scene, attempt)
    did = success if attempt.net else f"fails to {attempt.kind.effect} {who(attempt.aim)}"
    return f"{someone(attempt.actor)} {did}."


def _halt(scene: GameScene, attempt: Attempt) -> None:
    if attempt.reaction and scene.game.exposed == attempt.aim:
        scene.game.creatures[attempt.aim].movement = 0
        for run in (one for one in scene.game.stack if one.actor == attempt.aim and one.stage == "exploits"):
            run.args["stopped"] = True
            moving.stop(scene, run, attempt)
        scene.say(f"{who(attempt.aim)} is stopped there, and the Move stays paid.")


def run(scene: GameScene, attempt: Attempt) -> str:
    scene.game.creatures[attempt.actor].movement = int(attempt.args["left"])
    moving.arrive(scene, attempt)
    far = f" {attempt.args['distance']} m" if "distance" in attempt.args else ""
    if "up_to" in attempt.args:
        far = numbers(attempt.actor, f" up to {attempt.args['up_to']} m")
    return f"{who(attempt.actor)} moves{far}{'' if moving.is_sidestep(attempt) else _exposed(scene)}."


def prone(scene: GameScene, attempt: Attempt) -> str:
    scene.game.creatures[attempt.actor].movement = 0
    tags.knock_prone(scene, attempt.actor)
    return f"{who(attempt.actor)} drops Prone{_exposed(scene)}."


def stand(scene: GameScene, attempt: Attempt) -> str:
    scene.game.creatures[attempt.actor].movement = 0
    scene.remove_effects(scene.effects(attempt.target or attempt.actor, PRONE))
    did = f"helps {someone(attempt.target)} up" if attempt.target else "stands up"
    return f"{who(attempt.actor)} {did}{_exposed(scene)}."


def _exposed(scene: GameScene) -> str:
    return " and is Exposed" if scene.option("reactions") else ""


def analyze(scene: GameScene, attempt: Attempt) -> str:
    return _learn(scene, attempt, "physical")


def read(scene: GameScene, attempt: Attempt) -> str:
    return _learn(scene, attempt, "mental")


def _learn(scene: GameScene, attempt: Attempt, type: str) -> str:
    id, about, wanted = who(attempt.actor), who(attempt.aim), attempt.args.get("learn", "weakpoint")
    if not attempt.net:
        return f"{id} learns nothing about {about}."
    if wanted == "weakpoint":
        unseen = scene.is_hidden(attempt.actor)
        tags.note_weakpoint(scene, attempt.aim, type, str(attempt.args.get("note", "")), secret=unseen)
        return f"{id} learns a {type} Weakpoint of {about}."
    return f"{id} learns {about}’s {wanted}."


def find(scene: GameScene, attempt: Attempt) -> str:
    """Finds only those who used the Conceal family. Whom the GM has hidden is the GM's to reveal."""
    finder, found = attempt.actor, False
    if attempt.net >= int(attempt.args.get("needed", 1)):
        for id in (id for id in scene.present if scene[id].side != scene[finder].side):
            hiding, scene[id].unseen = scene[id].unseen, False
            if scene.is_hidden(id):
                scene.say(secret(f"{who(finder)} might notice {who(id)}: that is up to you."))
                continue
            items = scene.effects(id, tags.CONCEALED)
            scene.remove_effects(items)
            finds = [who(id)] if hiding else []
            finds += [f"{item.data['item']} on {who(id)}" for item in items]
            for what in finds:
                scene.say(f"{someone(finder)} finds {what}.")
                found = True
    return f"{someone(finder)} searches." if found else f"{who(finder)} finds nothing."


RESOLVERS: dict[str, Callable[[GameScene, Attempt], str]] = {
    resolver.__name__: resolver
    for resolver in (
        *(note, help, share, hide, conceal, draw, brace, resist, cast, sustain, retain),
        *(disengage, shove, trip, grab, run, prone, stand, analyze, read, find),
    )
}
EXPOSING = ("run", "prone", "stand")
MANEUVERS = ("shove", "trip", "grab")
