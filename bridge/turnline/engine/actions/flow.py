"""The course of an encounter: its game and options, its start, pauses, its end and its reopening."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from ..action import Action, because
from ..errors import Refusal, inside
from ..fields import Field, Scalar
from ..model import Move
from ..offers import Offer, offer
from ..ruleset import COMMON_OPTIONS, Ruleset
from ..scene import CLOCK, ROUND, Scene
from ..text import clock, listing, secret, t
from ..validation import read_values
from . import timing


def start(scene: Scene[Any], move: Move) -> None:
    entering = [one for one in scene.state.combatants.values() if not one.wave and not one.out]
    if not entering:
        raise Refusal(t("Nobody is here to take a turn. Add a combatant first."))
    if move.action == "start_called" or move.get("called"):
        scene.real_dice += [one.id for one in entering if one.side == "pc" and one.id not in scene.real_dice]
    scene.need({one.id: scene.rules.needs(scene, one.id) for one in entering})
    for one in entering:
        one.seated, one.max_follows = True, False
    scene.state.status = "running"
    scene.say(t("The encounter begins."))
    scene.state.game = scene.rules.start(scene, move)
    scene.label = t("the start")


def end(scene: Scene[Any], move: Move) -> None:
    scene.rules.finish(scene, move)
    scene.state.status, scene.state.paused = "ended", False
    scene.ended += scene.state.acting
    scene.say(t("The encounter ends at {time}.", time=clock(scene.state.seconds)), "recap")
    scene.label = t("the end")


def reopen(scene: Scene[Any], _: Move) -> None:
    scene.state.status = "running"
    scene.say(t("The GM reopens the encounter."), "override")
    scene.label = t("the reopening")


def pause(scene: Scene[Any], move: Move) -> None:
    scene.state.paused = move.action == "pause"
    # To the players, a pause looks the same as a hidden combatant's turn.
    scene.say(secret(t("Play is paused.") if scene.state.paused else t("Play resumes.")), "override")


def set_game(scene: Scene[Any], move: Move) -> None:
    rules, state = scene.catalog[move["ruleset"]], scene.state
    if rules.id == state.ruleset:
        return
    periodic = [
        (effect, timing.periods_of(scene, effect.repeat), effect.repeat.times)
        for effect in state.effects
        if effect.target and effect.repeat and effect.repeat.next.on in (ROUND, CLOCK)
    ]
    old_fields = scene.rules.option_fields
    shared = [one.name for one in COMMON_OPTIONS if old_fields[one.name] == rules.option_fields[one.name]]
    scene.rules, state.ruleset, state.version = rules, rules.id, rules.version
    state.options = {name: state.options[name] for name in shared if name in state.options}
    state.held, state.prompts = None, []
    for one in state.combatants.values():
        one.stats = {name: value for name, value in one.stats.items() if _suits(rules, name, value)}
        if one.falling or one.counters.get("health", 0) < 0:
            one.falling = False
            if not scene.cast[one.id].token:
                one.counters["health"] = scene.health_after(one.id, 0) or 0
            scene.follow_health(one.id, None)
    for effect, periods, times in periodic:
        effect.repeat = replace(timing.repeating(scene, periods), times=times)
    scene.say(t("The game is now {title}.", title=rules.title), "override")
    scene.label = t("the change to {title}", title=rules.title)


def _suits(rules: Ruleset[Any], name: str, value: Any) -> bool:
    try:
        rules.read_stat(name, value)
    except Refusal:
        return False
    return True


def read_options(rules: Ruleset[Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """A document's options, checked. Defaults stay out, as they belong to the ruleset."""
    fields = (replace(field, optional=True, default=None) for field in rules.option_fields.values())
    with inside("options"):
        options = read_values(fields, given)
    rules.check_options(options)
    return options


def set_options(scene: Scene[Any], move: Move) -> None:
    changed = {name: value for name, value in move.args.items() if value != scene.option(name)}
    scene.state.options |= changed
    scene.rules.check_options(scene.state.options)
    if changed:
        labels = [scene.rules.option_fields[name].label for name in changed]
        scene.say(secret(t("The GM changes the options: {items}.", items=listing(labels))), "override")
    scene.label = t("the change of options")


def _options_offer(scene: Scene[Any]) -> Offer:
    fields = scene.rules.option_fields
    chosen = scene.state.options.items()
    return _options_form(
        scene.rules, tuple(pair for pair in chosen if pair[0] in fields and isinstance(pair[1], Scalar))
    )


@lru_cache(maxsize=256)
def _options_form(rules: Ruleset[Any], chosen: tuple[tuple[str, Any], ...]) -> Offer:
    fields = rules.option_fields | {name: replace(rules.option_fields[name], default=v) for name, v in chosen}
    return offer("set_options", t("Options"), *fields.values(), place="menu")


_PAUSE = offer("pause", t("Pause"), place="menu", help=t("Players cannot act until you resume."))
_RESUME = offer("resume", t("Resume"), primary=True)
_END = offer("end", t("End the encounter"), place="menu")
_REOPEN = offer("reopen", t("Reopen"), primary=True)


def _side_down(scene: Scene[Any]) -> str:
    """Says which side has nobody left, on the track or still to come."""
    everyone = [one for one in scene.state.combatants.values() if not one.summoner]
    fallen = {
        one.id for one in everyone if one.out or (one.falling and scene.at_zero(one.id).down == "turns")
    }
    down = {scene[id].side for id in fallen}
    if down:
        down -= {one.side for one in everyone if one.id not in fallen and scene.rules.fights(scene, one.id)}
    if "pc" in down:
        return t("The party is down")
    return t("The foes are down") if down else ""


def offers(scene: Scene[Any]) -> Iterator[Offer]:
    state = scene.state
    if state.status == "setup":
        games = {state.ruleset: scene.rules.title} | {id: rules.title for id, rules in scene.catalog.items()}
        game = Field.choice("ruleset", t("Game"), games.items(), default=state.ruleset)
        yield offer("set_game", t("Change the game"), game, place="menu")
    yield _options_offer(scene)
    if state.status == "running":
        yield _RESUME if state.paused else _PAUSE
        end = _END
        if down := _side_down(scene):
            end = replace(end, place="main", detail=down)
        if fields := tuple(scene.rules.ending(scene)):
            end = replace(end, fields=fields)
        yield end
    if state.status == "ended":
        yield _REOPEN


_STARTED = because("The encounter has started already.")
_NOT_RUNNING = because("The encounter is not running.")

ACTIONS = {
    "start": Action(start, "gm", "latest", _STARTED),
    "end": Action(end, "gm", "nothing", _NOT_RUNNING),
    "reopen": Action(reopen, "gm", "nothing", because("The encounter has not ended.")),
    "pause": Action(pause, "gm", "nothing", because("Play is not going on.")),
    "resume": Action(pause, "gm", "nothing", because("Play is not paused.")),
    "set_game": Action(set_game, "gm", "nothing", _STARTED),
    "set_options": Action(set_options, "gm", "nothing"),
}
