"""The GM's actions on time: effects with an exact end, scheduled events, and the clock."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from msgspec.structs import replace

from .. import limits
from ..action import Action, because
from ..conditions import CONDITIONS, condition_named, condition_of, name_of
from ..errors import invalid
from ..fields import Choice, Field
from ..language import SPOKEN
from ..model import PRONE, Effect, Move, Repeat, Until
from ..offers import Offer, offer
from ..ruleset import Ruleset
from ..scene import CLOCK, ROUND, TURN_END, TURN_START, Scene, concentration
from ..scene.concentration import CONCENTRATING
from ..text import clock, if_seen, phrase, plural, t, tn, who
from ..track import Card, Lane, Track
from .impact_forms import impact_fields, impact_values, impact_words, read_impact

Args = Mapping[str, Any]
_END_ARGS = ("until", "of", "rounds", "seconds")
_PERIODS, _SAVE = "rounds", "save"
SECOND = phrase("second")


def _moment(effect: Effect) -> Until | None:
    """When an effect ends, or when an event next happens."""
    return effect.repeat.next if effect.repeat and effect.target is None else effect.until


def describe(scene: Scene[Any], effect: Effect, lead: str = "") -> str:
    """When an effect ends ("until 0:20") or an event happens ("at 0:20"). `lead` goes in front of it."""
    until = _moment(effect)
    text = _when(scene, effect, until)
    if until and until.of and until.on in (TURN_START, TURN_END):
        return if_seen(until.of, lead + text)
    return text and lead + text


def _when(scene: Scene[Any], effect: Effect, until: Until | None) -> str:
    if until is None:
        return ""
    if until.text:
        return until.text
    is_event, name = effect.target is None, who(until.of or "")
    if until.on == CLOCK:
        time = clock(until.count)
        return t("at {time}", time=time) if is_event else t("until {time}", time=time)
    if until.on == TURN_START:
        return t("until {name}’s next turn starts", name=name)
    if until.on == TURN_END and until.count == 1 and until.of in scene.state.acting:
        return t("until {name}’s turn ends", name=name)
    if until.on == TURN_END:
        return t("until {name}’s next turn ends", name=name)
    periods = plural(until.count, scene.rules.period)
    return t("in {periods}", periods=periods) if is_event else t("for {periods}", periods=periods)


def does(scene: Scene[Any], effect: Effect) -> str:
    """What an effect or an event does and how often, such as "d6 damage, every round"."""
    words = impact_words(scene, effect.impact)
    if effect.counts_down:
        words.append(t("counts down"))
    if repeat := effect.repeat:
        words.append(_how_often(scene, repeat))
        if repeat.times:
            words.append(tn("{count} time in all", "{count} times in all", repeat.times))
    return ", ".join(words)


def _how_often(scene: Scene[Any], repeat: Repeat) -> str:
    if repeat.next.on == TURN_START:
        return t("as each turn starts")
    if repeat.next.on == TURN_END:
        return t("as each turn ends")
    unit = SECOND if repeat.next.on == CLOCK else scene.rules.period
    if repeat.every == 1:
        return t("every {period}", period=t(unit))
    return t("every {periods}", periods=plural(repeat.every, unit))


def _with_end(scene: Scene[Any], effect: Effect) -> str:
    return ", ".join(filter(None, (effect.name + describe(scene, effect, ", "), does(scene, effect))))


def _until(scene: Scene[Any], args: Args, kind: str, target: str | None) -> Until | None:
    if kind in (TURN_START, TURN_END):
        of = args.get("of", target)
        if of not in scene.state.combatants or scene[of].out:
            raise invalid(t("Pick someone who still has turns to take."), "of")
        return scene.until_turn_starts(of) if kind == TURN_START else scene.until_turn_ends(of)
    if kind == _PERIODS:
        return scene.rules.after(scene, args.get("rounds", 1))
    if kind == CLOCK:
        if args.get("seconds", 0) <= scene.state.seconds:
            raise invalid(
                t("Give a time later than now, which is {seconds} seconds.", seconds=scene.state.seconds),
                "seconds",
            )
        return Until(CLOCK, count=args["seconds"])
    return None


def _outlasts_a_fight(scene: Scene[Any], until: Until | None) -> bool:
    """We rule that up to a minute, or ten rounds, runs out as the party catches its breath."""
    if until is None:
        return True
    if until.on == CLOCK:
        return until.count - scene.state.seconds > 60
    return until.on == ROUND and until.count > 10


def repeating(scene: Scene[Any], periods: int) -> Repeat:
    """Repeats after so many of the game's periods, whether it counts them by a signal or on the clock."""
    first = scene.rules.after(scene, periods)
    return Repeat(first, max(first.count - scene.state.seconds, 1) if first.on == CLOCK else periods)


def periods_of(scene: Scene[Any], repeat: Repeat) -> int:
    """How many of the game's periods lie between one time and the next."""
    return max(repeat.every // repeating(scene, 1).every, 1)


def _repeat_on(scene: Scene[Any], effect: Effect, args: Args) -> None:
    """An effect that does something does it as its target's turns start, unless the GM says otherwise."""
    when = args.get("repeats", TURN_START if effect.impact else None)
    if when in (TURN_START, TURN_END):
        effect.repeat = Repeat(Until(when, effect.target))
    else:
        effect.repeat = repeating(scene, 1) if when else None


def _repeat_event(scene: Scene[Any], event: Effect, args: Args, first: Until | None) -> None:
    event.until, event.repeat = first, None
    if args.get("every"):
        event.until, event.repeat = None, repeating(scene, args["every"])
        if first is None or first.on != event.repeat.next.on:
            periods = t(f"{scene.rules.period}s")
            raise invalid(t("An event that repeats has to be set in {periods}.", periods=periods), "every")
        event.repeat.next, event.repeat.times = first, args.get("times") or None


def _event_impact(event: Effect, args: Args) -> None:
    event.impact = read_impact(args)
    if event.impact and not event.impact.targets:
        raise invalid(t("Pick whom it strikes."), "targets")


def add_effect(scene: Scene[Any], move: Move) -> None:
    id, condition, args = move["target"], move.get("condition", ""), _with_save(scene, move.args)
    label = move.get("label") or condition.capitalize()
    if not label:
        raise invalid(t("Pick a condition, or name the effect."), "label")
    more = {name: move[name] for name in ("secret", "condition", "icon") if name in move.args}
    until = _until(scene, args, args["until"], id)
    effect = scene.add_effect(label, id, until, impact=read_impact(args), **more)
    effect.kind = PRONE if condition == PRONE else ""
    _repeat_on(scene, effect, args)
    _give_value(scene, effect, args)
    if keeper := move.get("kept_by"):
        effect.tied_to = _concentration_for(scene, keeper, effect).id
    elif condition_of(effect) == CONCENTRATING:
        _concentrate_anew(scene, id, effect)
    is_brief = effect.counts_down or effect.tied_to or move["until"] == _SAVE or condition_of(effect) == PRONE
    effect.lasting = move["lasting"] and _outlasts_a_fight(scene, until) and not is_brief
    scene.say(effect.told(f"{who(id)}: {_with_end(scene, effect)}."), "override")
    scene.label = t("{label} on {name}", label=effect.name, name=who(id))


def _with_save(scene: Scene[Any], args: Args) -> Args:
    """An effect that ends on a save is one whose check comes as each of its bearer's turns ends."""
    if args.get("until") != _SAVE:
        return args
    save = {
        "check": scene.rules.checks[0].value,
        "difficulty": scene.rules.save_difficulty,
        "repeats": TURN_END,
    }
    return save | {"passing": "outlasts"} | dict(args)


def _give_value(scene: Scene[Any], effect: Effect, args: Args) -> None:
    """The value may be typed with the name, as in "Frightened 2"."""
    name, _, number = effect.label.rpartition(" ")
    if number.isdecimal() and len(number) <= 3 and (named := condition_named(name)):
        effect.value, effect.condition = int(number), effect.condition or named
    elif not condition_of(effect):
        effect.condition = condition_named(effect.label)
    if "value" in args:
        effect.condition = condition_of(effect)
        effect.set_value(args["value"])
    by_the_rules = condition_of(effect) in scene.rules.counting_down and effect.until is None
    effect.counts_down = bool(args.get("counts_down", effect.counts_down or by_the_rules))
    if effect.counts_down and not effect.repeat:
        effect.repeat = Repeat(Until(TURN_END, effect.target))


def _concentration_for(scene: Scene[Any], keeper: str, spell: Effect) -> Effect:
    """One concentration keeps up one spell, however many it is cast on."""
    if scene[keeper].out:
        raise invalid(t("Pick someone who is in the fight."), "kept_by")
    for effect in concentration.effects_of(scene, keeper):
        if effect.data.setdefault("spell", spell.label) == spell.label:
            return effect
    until = spell.until and replace(spell.until)
    label, data = t("Concentrating on {label}", label=spell.name), {"spell": spell.label}
    effect = scene.add_effect(label, keeper, until, condition=CONCENTRATING, data=data, secret=spell.secret)
    _concentrate_anew(scene, keeper, effect)
    return effect


def _concentrate_anew(scene: Scene[Any], id: str, effect: Effect) -> None:
    for earlier in concentration.effects_of(scene, id) if concentration.rule_for(scene, id) else ():
        if earlier is not effect:
            scene.expire(earlier)


def schedule(scene: Scene[Any], move: Move) -> None:
    args = move.args
    if "every" in args and "seconds" not in args:
        args = {"rounds": args["every"] or 1} | args
    if ("rounds" in args) == ("seconds" in args):
        periods = t(f"{scene.rules.period}s")
        raise invalid(t("Give either a number of {periods} or a time in seconds.", periods=periods), "rounds")
    first = _until(scene, args, _PERIODS if "rounds" in args else CLOCK, None)
    event = scene.add_effect(move["label"], None, secret=move["secret"])
    _event_impact(event, args)
    _repeat_event(scene, event, args, first)
    scene.say(event.told(t("The GM schedules {event}.", event=_with_end(scene, event))), "override")
    scene.label = t("scheduling {label}", label=event.label)


def _chosen(scene: Scene[Any], move: Move) -> Effect:
    return next(effect for effect in scene.state.effects if effect.id == move["effect"])


def _values(scene: Scene[Any], effect: Effect) -> dict[str, Any]:
    """The arguments that describe an effect as it stands. An end of the game's own has none."""
    values = impact_values(scene, effect.impact)
    # A label with marks could not be typed back in, so it is left blank and stays as it is.
    if effect.label.isprintable():
        values["label"] = effect.name
    if effect.value:
        values["value"] = effect.value
    until, repeat = _moment(effect), effect.repeat
    if until is None:
        values["until"] = "removed"
    elif until.on in (TURN_START, TURN_END):
        values["until"] = until.on
        if until.of in scene.state.combatants:
            values["of"] = until.of
    elif until.on == CLOCK:
        values |= {"until": CLOCK, "seconds": until.count}
    elif until.on == ROUND:
        values |= {"until": _PERIODS, "rounds": until.count}
    if repeat and effect.target is None:
        values |= {"every": periods_of(scene, repeat), "times": repeat.times or 0}
    elif repeat:
        values["repeats"] = repeat.next.on if repeat.next.on in (TURN_START, TURN_END) else _PERIODS
    return values


def edit_effect(scene: Scene[Any], move: Move) -> None:
    """What the form sends back unchanged stays exactly as it was, such as a count in mid-turn."""
    effect = _chosen(scene, move)
    was, given = _values(scene, effect), dict(move.args)
    # A condition's name was shown in the sender's language, and stays one that is translated.
    if given.get("label") == SPOKEN[scene.sender.lang].say(was.pop("label", "")):
        del given["label"]
    args = _with_save(scene, was | given)
    changed = {name for name, value in given.items() if value != was.get(name)}
    until = ended_at = _moment(effect)
    had_impact = bool(effect.impact)
    effect.label = args.get("label") or effect.label
    if "until" in args and changed.intersection(_END_ARGS):
        until = _until(scene, args, args["until"], effect.target)
    if effect.target is None:
        _event_impact(effect, args)
        if changed.intersection((*_END_ARGS, "every", "times")):
            _repeat_event(scene, effect, args, until)
    else:
        effect.until, effect.impact = until, read_impact({**args, "targets": ()})
        if changed.intersection(_END_ARGS):
            is_kept_out = _outlasts_a_fight(scene, ended_at) and not effect.lasting
            effect.lasting = _outlasts_a_fight(scene, until) and not is_kept_out
        if "repeats" in changed or (effect.impact and not had_impact and not effect.repeat):
            _repeat_on(scene, effect, args)
        if changed & {"label", "value"}:
            _give_value(scene, effect, {name: args[name] for name in changed})
    now = _with_end(scene, effect)
    if effect.target:
        scene.say(
            effect.told(t("The GM changes an effect on {name}: {now}.", name=who(effect.target), now=now)),
            "override",
        )
    else:
        scene.say(effect.told(t("The GM changes an effect: {now}.", now=now)), "override")


def remove_effect(scene: Scene[Any], move: Move) -> None:
    effect = _chosen(scene, move)
    scene.remove_effects([effect])
    if effect.target:
        scene.say(
            effect.told(t("The GM ends {label} for {name}.", label=effect.name, name=who(effect.target))),
            "override",
        )
    else:
        scene.say(effect.told(t("The GM cancels {label}.", label=effect.name)), "override")
    scene.label = t("ending {label}", label=effect.name)


def set_clock(scene: Scene[Any], move: Move) -> None:
    scene.say(t("The GM sets the clock to {time}.", time=clock(move["seconds"])), "override")
    scene.pass_time(move["seconds"] - scene.state.seconds)
    scene.label = t("setting the clock")


def draw_events(scene: Scene[Any], track: Track) -> None:
    """Gives each scheduled event a card: first in the lane where it falls, or else after all lanes."""
    later = Lane(None, t("Later"), [])
    for event in scene.state.effects:
        if event.target is not None:
            continue
        notes = (describe(scene, event), *filter(None, [does(scene, event)]))
        card = Card(event.id, None, event.told(event.label), "waiting", notes)
        started, moment = scene.state.game is not None, _moment(event)
        lane = scene.rules.lane_for(scene, moment) if started and moment else None
        if lane is None:
            later.cards.append(card)
            continue
        if same := next((one for one in track.lanes if one.at == lane.at), None):
            lane = same
        else:
            earlier = [n for n, one in enumerate(track.lanes, 1) if _precedes(one, lane)]
            track.lanes.insert(max(earlier, default=0), lane)
        begun = [one for one in lane.cards if one.state != "waiting"]
        lane.cards.insert(len(begun), card)
    if later.cards:
        track.lanes.append(later)


def _precedes(lane: Lane, other: Lane) -> bool:
    if lane.at is None or other.at is None:
        return other.at is None
    return lane.at < other.at


_LABEL = Field("label", "text", t("What"), max=limits.NAME)
_SECRET = Field.flag("secret", t("Keep it from the players"))
_SECONDS = Field.number("seconds", t("Time on the clock, in seconds"), 0, limits.SECONDS)


_CONDITION = Field.choice(
    "condition", t("Condition"), ((id, name_of(id)) for id in CONDITIONS), optional=True
)
_LASTING = Field.flag(
    "lasting",
    t("It outlasts the fight"),
    True,
    folded=True,
    help=t("Unless it ends within a minute or ten rounds."),
)
_ICON = Field(
    "icon", "text", t("Symbol"), max=8, optional=True, folded=True, help=t("One emoji, for its card.")
)
_VALUE = Field.number("value", t("Value"), 0, 999, optional=True, help=t("As in Frightened 2."))
_COUNTS_DOWN = Field("counts_down", "flag", t("Its value falls by 1 each turn"), optional=True, folded=True)
_KEEPER = Field(
    "kept_by", "target", t("Kept up by"), optional=True, help=t("It ends with their concentration.")
)
_STRUCK = Field("targets", "targets", t("Whom it strikes"), optional=True, folded=True)


@lru_cache(maxsize=128)
def _forms(rules: Ruleset[Any]) -> tuple[Offer, ...]:
    """Three offers that are always open, and last the one to change an effect, without the list of them."""
    period, periods = t(rules.period), t(f"{rules.period}s")
    ends = (
        (TURN_START, t("Until a next turn starts")),
        (TURN_END, t("Until a next turn ends")),
        (_PERIODS, t("For some {periods}", periods=periods)),
        (CLOCK, t("Until a time on the clock")),
        (_SAVE, t("Until they make a save")),
        ("removed", t("Until you end it")),
    )
    until = Field.choice("until", t("Lasts"), ends, default="removed")
    of = Field("of", "target", t("Whose turn"), optional=True, help=t("Their own, unless you pick someone."))
    rounds = Field.number("rounds", t(f"{rules.period.capitalize()}s"), 1, 10_000, optional=True)
    seconds, label = replace(_SECONDS, optional=True), replace(_LABEL, optional=True)
    times = (
        (TURN_START, t("As each of their turns starts")),
        (TURN_END, t("As each of their turns ends")),
        (_PERIODS, t("Every {period}", period=period)),
    )
    repeats = Field.choice("repeats", t("It acts"), times, optional=True, folded=True)
    again = (
        Field.number(
            "every", t("Repeats every so many {periods}", periods=periods), 0, 10_000, optional=True
        ),
        Field.number(
            "times", t("How many times"), 0, 10_000, optional=True, folded=True, help=t("0 is no limit.")
        ),
    )
    amount, *impact = impact_fields(rules)
    named = (Field.target(), _CONDITION, replace(label, label=t("Or a name of your own")), _VALUE)
    doing = (replace(amount, label=t("Damage each turn")), *impact, repeats)
    when = (
        replace(rounds, label=t("In how many {periods}", periods=periods)),
        replace(seconds, label=t("Or at this second")),
    )
    event = (_LABEL, *when, *again, amount, replace(_STRUCK, folded=False), *impact, _SECRET)
    new_end = replace(until, default=None, optional=True)
    changes = (label, _VALUE, new_end, of, rounds, seconds, amount, *impact, repeats)
    rarely = (*(replace(one, folded=True) for one in again), _STRUCK)
    effect = (*named, until, of, rounds, seconds, _KEEPER, *doing, _COUNTS_DOWN, _ICON, _LASTING, _SECRET)
    return (
        offer("add_effect", t("Add an effect"), *effect, place="card"),
        offer("schedule", t("Schedule an event"), *event, place="menu"),
        offer("set_clock", t("Set the clock"), _SECONDS, place="menu"),
        offer("edit_effect", t("Change an effect"), *changes, *rarely, place="menu"),
    )


def offers(scene: Scene[Any]) -> Iterator[Offer]:
    *always_open, edit = _forms(scene.rules)
    yield from always_open
    if effects := scene.state.effects:
        labels = [(e.id, f"{who(e.target)}: {e.name}" if e.target else e.name) for e in effects]
        which = Field.choice("effect", t("Effect or event"), labels)
        filled = tuple(Choice(*pair, _values(scene, e)) for pair, e in zip(labels, effects, strict=True))
        yield replace(edit, fields=(replace(which, choices=filled), *edit.fields))
        yield offer("remove_effect", t("End an effect"), which, place="menu")


ACTIONS = {
    run.__name__: Action(run, "gm", "nothing", because("There is no effect or event."))
    for run in (add_effect, schedule, edit_effect, remove_effect, set_clock)
}
