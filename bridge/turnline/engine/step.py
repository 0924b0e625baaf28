"""One step: check a command, play it on a copy, then let play run on until someone has to decide.

These always hold:

1. The snapshot that goes in is never changed. A step gives a new one, or raises a `Refusal`.
2. Play goes in units: the command's action, then each standing order, arrival and call of `advance`.
   A unit happens whole or not at all.
3. A unit that needs real dice or a missing stat is rolled back and `held`, together with the rolls made
   so far. It runs again once it has what it needs, and no die is rolled twice.
4. At most one unit is held, and while it is, no other unit of automatic play runs.
5. When a step returns, play is at rest: nothing more can happen without a command.

For example, Ana Strikes the orc, and she rolls real dice:

    step 1, her Strike     The action asks for her roll, so it is rolled back. The new state differs
                           from the old only by `held` (the Strike) and a prompt for the roll.
    step 2, her answer     The answer puts "4 hits" into `held`. The Strike is checked again, and runs
                           with those hits. `advance` then runs until the orc has to decide on a Dodge.

Each step stores a whole state, so an undo or a restart between the two needs no code of its own.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import msgspec

from . import actions, grouping, impacts, limits
from .actions import prompts, roster
from .creature import Recruit
from .dice import Chance, Cup, Roll
from .errors import Refusal, Restless, invalid
from .identity import record_changes
from .legality import Since, check_command
from .model import GM, Clock, Command, Grid, Held, Line, Move, Position, State, Underway, Viewer
from .naming import close_gaps
from .offers import Offer
from .ruleset import Ruleset
from .scene import EVERYONE, Needed, Scene, concentration
from .snapshot import Snapshot
from .text import plural, secret, t, who
from .views.visibility import Visibility


@dataclass
class StepResult:
    snapshot: Snapshot
    changed: bool
    """Whether the state changed. If not, there is nothing to undo, though someone's identity may be new."""
    lines: list[Line]
    label: str
    acted: list[str]
    ended: list[str]
    rolled: bool
    binding: bool
    """Whether a rule says that a player may not take the step back."""
    arrivals: dict[str, Recruit]
    mover: tuple[str, Position] | None = None


def create(
    rules: Ruleset[Any],
    options: Mapping[str, Any],
    recruits: list[Recruit],
    catalog: Mapping[str, Ruleset[Any]],
    chance: Chance,
    board: Grid | None = None,
) -> StepResult:
    state: State[Any] = State(rules.id, rules.version, options=actions.flow.read_options(rules, options))
    state.board = board
    scene = Scene(rules, state, {}, catalog, Cup(chance, {}))
    roster.enlist_all(scene, recruits)
    close_gaps(scene)
    actions.board.give_places(scene)
    first = Snapshot(rules, state, record_changes(scene.cast, state, 0), 0, catalog)
    return StepResult(first, True, [], "", [], [], False, False, scene.arrivals)


def step(
    snapshot: Snapshot, command: Command, sender: Viewer, chance: Chance, since: Since | None = None
) -> StepResult:
    """Plays a command. A `Refusal` from here is already in words that the sender may read."""
    visibility = Visibility(sender, snapshot.known)
    with worded_for(visibility):
        offer, move = check_command(snapshot, command, visibility, since or Since())
        chance.rest()
        scene = open_scene(snapshot, command, visibility, chance)
        result = play(snapshot, scene, offer, move)
        return _repeat(snapshot, result, command, chance) if command.repeat and offer.repeats else result


def reroll(base: Snapshot, command: Command, chance: Chance) -> StepResult:
    """Plays again, from `base`, a command that rolled. A result that was typed in is asked for afresh."""
    if command.action == "answer" and base.state.held and command.args["choice"] != "roll":
        if not command.rolls:
            return conclude(base, base.working_copy(Cup(chance, {}), GM), [])
        command = Command(
            "answer", command.actor, {"prompt": command.args["prompt"], "choice": "roll"}, command.rolls
        )
    return step(base, command, GM, chance)


@contextmanager
def worded_for(visibility: Visibility) -> Iterator[None]:
    """Fills in the names of a refusal. One that names someone hidden gives way to a neutral sentence."""
    try:
        yield
    except Refusal as refusal:
        reason = visibility.settle(refusal.text)
        refusal.reword(reason or actions.WAIT, refusal.field if reason else ())
        raise


def open_scene(snapshot: Snapshot, command: Command, visibility: Visibility, chance: Chance) -> Scene[Any]:
    given = {
        id: [Roll(n, "typed", by_gm=visibility.gm) for n in rolls] for id, rolls in command.rolls.items()
    }
    scene = snapshot.working_copy(Cup(chance, given), visibility.viewer)
    if command.real_dice:
        scene.real_dice = [EVERYONE] if visibility.gm else sorted(visibility.mine)
    return scene


def play(before: Snapshot, scene: Scene[Any], offer: Offer, move: Move) -> StepResult:
    action = grouping.action_of(scene, before.state, offer, move, before.rev + 1)
    _attempt(scene, lambda: _run(scene, move), move)
    if action.notable:
        grouping.mark_gist(scene, 0, move.actor)
    if not scene.label:
        scene.label = _label_of(offer, move)
    return conclude(before, scene, [move.actor] if move.actor else [], action)


def _label_of(offer: Offer, move: Move) -> str:
    if move.actor:
        return t("{name}’s {label}", name=who(move.actor), label=offer.label)
    return f"{offer.label} ({who(move['target'])})" if "target" in move.args else offer.label


def conclude(
    before: Snapshot, scene: Scene[Any], acted: list[str], action: Underway | None = None
) -> StepResult:
    label = scene.label
    # A prompt that an undo has brought back waits, though its answer became a standing order.
    for prompt in prompts.open_prompts(before.scene):
        if prompt.actor and scene.cast[prompt.actor].orders == before.cast[prompt.actor].orders:
            scene.waiting.add(prompt.id)
    _settle(scene)
    _hold_the_clock(before, scene)
    actions.board.give_places(scene)
    if before.state.status == "setup":
        close_gaps(scene)
    if before.state.held and before.state.held.move and not scene.state.held:
        # The move that was waiting has now been played, and is what the step will be remembered for.
        label = scene.label
    _refuse_spare_rolls(scene)
    rev = before.rev + 1
    grouping.tie_lines(scene, before.state, action or Underway(rev), rev)
    cast = record_changes(scene.cast, scene.state, rev)
    rolled = bool(scene.cup.drawn)
    after = Snapshot.of(scene, rev, cast)
    changed = after.state != before.state
    arrivals = {id: one for id, one in scene.arrivals.items() if id in scene}
    return StepResult(
        after, changed, scene.lines, label, acted, scene.ended, rolled, scene.binding, arrivals, scene.mover
    )


def _refuse_spare_rolls(scene: Scene[Any]) -> None:
    for roller, left in scene.cup.given.items():
        if not left:
            continue
        result = left[0].value
        if roller not in scene.cast:
            raise invalid(t("The result {result} was not needed by this command.", result=result), "rolls")
        why = t(
            "The result {result} for {name} was not needed by this command.", result=result, name=who(roller)
        )
        raise invalid(why, "rolls")


def _hold_the_clock(before: Snapshot, scene: Scene[Any]) -> None:
    state = scene.state
    if not state.acting or not all(map(scene.is_hidden, state.acting)):
        state.last_seen = None
    elif state.last_seen is None:
        state.last_seen = Clock(before.track.heading, before.track.round, before.state.seconds)


def _run(scene: Scene[Any], move: Move) -> bool:
    action = actions.find_action(scene, move.action)
    assert action is not None
    id, aims = move.actor, {move.get("target"), *move.get("targets", ())} - {None, move.actor}
    if id and aims and scene.cast[id].hidden:
        scene.change_identity(id, noticed=scene[id].turns)
    action.run(scene, move)
    return True


def _attempt(scene: Scene[Any], unit: Callable[[], bool], move: Move | None = None) -> bool:
    """Plays one unit whole, or else puts everything back and holds play until its needs are met."""
    stored, cast, mover = msgspec.json.encode(scene.state), scene.cast, scene.mover
    line_count, ended_count, drawn_count = len(scene.lines), len(scene.ended), len(scene.cup.drawn)
    try:
        return unit()
    except (Needed, Refusal) as stop:
        scene.state, scene.cast, scene.mover = scene.rules.decoder.decode(stored), cast, mover
        del scene.lines[line_count:], scene.ended[ended_count:]
        if isinstance(stop, Refusal):
            raise
        if scene.state.held:
            raise Refusal(actions.WAIT) from None
        scene.state.held = Held(move, scene.cup.put_back(drawn_count), stop.stats, scene.real_dice)
        prompts.ask_for(scene, stop)
        return True


def _settle(scene: Scene[Any]) -> None:
    for _ in range(limits.AUTOMATIC_STEPS):
        if scene.state.status == "ended":
            return
        scene.cup.chance.rest()
        moved = _resume(scene) if scene.state.held else _attempt(scene, lambda: _play_automatic_unit(scene))
        if not moved:
            return
    raise Restless(t("{title} did not come to rest after that, so it was not done.", title=scene.rules.title))


def _play_automatic_unit(scene: Scene[Any]) -> bool:
    """Does one thing that needs nobody's decision."""
    if scene.state.status != "running":
        return False
    return (
        concentration.let_go(scene)
        or prompts.follow_orders(scene)
        or impacts.play_next(scene)
        or _seat_newcomers(scene)
        or scene.rules.advance(scene)
    )


def _seat_newcomers(scene: Scene[Any]) -> bool:
    rules = scene.rules
    waiting = [id for id, one in scene.state.combatants.items() if not (one.seated or one.wave or one.out)]
    ready = [id for id in waiting if not scene.missing({id: rules.needs(scene, id)})]
    for id in ready:
        scene[id].seated = True
    if ready:
        rules.join_all(scene, ready)
    return bool(ready)


def _resume(scene: Scene[Any]) -> bool:
    held = scene.state.held
    assert held is not None
    if scene.cup.chance.face and prompts.follow_orders(scene):
        return True
    if scene.prompts(prompts.ROLL) or scene.missing(held.stats):
        return False
    scene.withdraw(scene.prompts(prompts.STATS))
    scene.state.held, scene.cup.kept, scene.real_dice = None, held.rolls, held.real_dice
    if move := held.move:
        try:
            _attempt(scene, lambda: _run_again(scene, move), move)
        except Refusal as refusal:
            scene.say(
                secret(t("The action that was waiting is called off.") + f" {refusal.whole_text}"), "override"
            )
    return True


def _run_again(scene: Scene[Any], move: Move) -> bool:
    """The GM may have changed things during the wait, so the move has to be on offer still."""
    now = Snapshot.of(scene, 0)
    command = Command(move.action, move.actor, move.args, force=move.forced)
    offer, checked = check_command(now, command, Visibility(GM, now.known), Since())
    written = len(scene.lines)
    _run(scene, checked)
    if grouping.is_notable(scene, offer):
        grouping.mark_gist(scene, written, move.actor)
    return True


def _repeat(before: Snapshot, result: StepResult, command: Command, chance: Chance) -> StepResult:
    """Has each like monster that comes up next do the same, all as one step."""
    left = set(before.run) - {command.actor}
    lines, acted, ended, rolled = result.lines, result.acted, result.ended, result.rolled
    while (up := next((card.combatant for card in result.snapshot.queue), None)) in left:
        now, again = result.snapshot, Command(command.action, up, command.args)
        try:
            offer, move = check_command(now, again, Visibility(GM, now.known), Since())
            result = _play_mob(replace(now, rev=before.rev), offer, move, left, chance)
        except Refusal:
            break
        left.difference_update(result.acted)
        lines += result.lines
        acted += result.acted
        ended += result.ended
        rolled |= result.rolled
        result.label = plural(len(acted), "turn")
    return replace(result, lines=lines, acted=acted, ended=ended, rolled=rolled)


def _play_mob(before: Snapshot, offer: Offer, move: Move, mob: set[str], chance: Chance) -> StepResult:
    """Plays a move, and the same for as many of a mob as the game hands the turn straight on to."""
    scene = before.working_copy(Cup(chance, {}), GM)
    acted: list[str] = []
    left = set(mob)

    def nothing_else_happened() -> bool:
        state = scene.state
        same_effects = len(state.effects) == len(before.state.effects)
        return same_effects and state.status == "running" and not state.prompts and not state.due

    try:
        for id in chain([move.by], scene.rules.hand_on(scene, left)):
            if acted and not nothing_else_happened():
                break
            _run(scene, Move(move.action, id, move.args))
            acted.append(id)
            left.discard(id)
            chance.rest()
            if not nothing_else_happened():
                break
    except (Needed, Refusal):
        return play(before, before.working_copy(Cup(chance, {}), GM), offer, move)
    return conclude(before, scene, acted)
