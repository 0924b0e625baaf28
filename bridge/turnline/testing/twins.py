"""Twin fights for the conformance check: two that differ in a secret have to look the same to a player.

Both branch off from the fight as it stands, get the same dice, and play on together until the secret shows in
a view. Until then, a player's forecasts and refusals are the same in both, and so is whether they may take a
move back. Nothing here is stored.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import msgspec

from ..engine.dice import Chance
from ..engine.errors import Refusal
from ..engine.forecast import forecast
from ..engine.legality import Since
from ..engine.model import GM, Command, Line, Viewer
from ..engine.snapshot import Snapshot
from ..engine.step import step
from ..engine.take_back import Page, play_and_judge
from ..engine.views.build import Builder, Context, build_view
from ..engine.views.model import View
from ..engine.views.visibility import Visibility
from .demands import demand_same
from .random_play import PLAYERS, Improviser, leads_on
from .table import Json

_Secret = tuple[str, list[Command], bool]
"""What it is, two commands of the GM's that differ in it, and whether no game could show the difference."""

_MOVES = 5
_NOTHING = Command("")


@dataclass(frozen=True)
class _Twin:
    snapshot: Snapshot
    pages: tuple[Page, ...] = ()
    can_take_back: bool = False

    def after(self, command: Command, sender: Viewer = GM) -> "_Twin":
        if command is _NOTHING:
            return _Twin(replace(self.snapshot, rev=self.snapshot.rev + 1), self.pages)
        given = (self.snapshot, command, sender, _chance(self.snapshot), Since())
        played, can_take_back = (step(*given), False) if sender is GM else play_and_judge(*given)
        return replace(self._at(played.snapshot, played.lines), can_take_back=can_take_back)

    def _at(self, snapshot: Snapshot, lines: list[Line]) -> "_Twin":
        return _Twin(snapshot, (*self.pages, Page(snapshot.rev, lines)))

    def view(self, viewer: Viewer) -> View:
        return build_view(self.snapshot, viewer, Context("", "", self.pages))

    def foresee(self, command: Command, player: Viewer) -> Any:
        """What a hover shows, or the refusal."""
        try:
            ahead = forecast(self.snapshot, command, player, _chance(self.snapshot))
        except Refusal as refusal:
            return refusal.as_dict()
        outlook = ahead.outlook and Builder(Visibility(player, ahead.snapshot.known)).outlook(ahead.outlook)
        return [ahead.uncertain, outlook, self._at(ahead.snapshot, ahead.lines).view(player)]


def _chance(snapshot: Snapshot) -> Chance:
    dice, keys = random.Random(snapshot.rev), random.Random(f"keys {snapshot.rev}")
    return Chance(lambda sides: dice.randint(1, sides), lambda: f"{keys.getrandbits(40):010x}")


def check_twins(
    snapshot: Snapshot, view: Json, improviser: Improviser, log: list[str], *, every: bool
) -> None:
    """Tries one secret, or `every` one, on a running fight of which `view` is the GM's."""
    turns = (card["combatant"] for lane in view["lanes"] for card in lane["cards"] if card["state"] != "done")
    owners = (user for id in turns if id for user in snapshot.cast[id].owners)
    player = Viewer(next(owners, PLAYERS[0]), "player")
    secrets = list(_secrets(view, player.user, improviser))
    if not every:
        secrets = secrets[-1:] if improviser.chance(0.5) else improviser.random.sample(secrets, 1)
    for secret in secrets:
        _play_twins(snapshot, player, secret, improviser, log)


def _play_twins(
    snapshot: Snapshot, player: Viewer, tried: _Secret, improviser: Improviser, log: list[str]
) -> None:
    secret, commands, surely_unseen = tried
    try:
        twins = [_Twin(snapshot).after(command) for command in commands]
    except Refusal:
        return
    fault = f"Secrecy: {secret} shows in {{}} for {player.user}."
    logged = len(log)
    log.append(f"In twin fights, GM: {' or '.join(msgspec.json.encode(one).decode() for one in commands)}")
    seen, other = (twin.view(player) for twin in twins)
    if surely_unseen:
        demand_same(seen, other, fault.format("the view"))
    for _ in range(_MOVES):
        sender, command = _next_move(twins[0], seen, player, improviser) if seen == other else (GM, None)
        if command is None:
            break
        log.append(f"In both, {sender.user or 'GM'}: {msgspec.json.encode(command).decode()}")
        if sender is player:
            ahead, other_ahead = (twin.foresee(command, player) for twin in twins)
            demand_same(ahead, other_ahead, fault.format("a forecast"))
        try:
            twins = [twin.after(command, sender) for twin in twins]
        except Refusal:
            continue
        seen, other = (twin.view(player) for twin in twins)
        if seen == other:
            demand_same(
                twins[0].can_take_back,
                twins[1].can_take_back,
                fault.format("whether a move can be taken back"),
            )
        else:
            demand_same(
                twins[0].can_take_back and twins[1].can_take_back,
                False,
                f"Take-back: a move that shows {secret} is not binding.",
            )
    del log[logged:]


def _secrets(view: Json, player: str, improviser: Improviser) -> Iterator[_Secret]:
    """The rarest comes last."""
    event = {"label": "The floor gives way", "rounds": 1, "secret": True}
    yield "a secret event", [Command("schedule", args=event), _NOTHING], True
    npcs = {one["id"]: one for one in view["combatants"] if one["side"] == "npc" and not one["out"]}
    npcs = {id: one for id, one in npcs.items() if player not in one.get("owners", ())}
    if npcs and not view.get("options", {}).get("open_numbers"):
        healths = ({id: {"health": n, "max_health": n} for id in npcs} for n in (1, 900))
        yield "an NPC’s health", [Command("set_stats", args={"stats": stats}) for stats in healths], True
    plans = [one for one in view["offers"] if one["actor"] in npcs and not leads_on(one) and one["fields"]]
    for offer in improviser.random.sample(plans, min(len(plans), 1)):
        yield "an NPC’s plan", [_command(one) for one in improviser.short_and_long(offer, view)], False
    up = [turn["actor"] for turn in view["turns"]]
    unseen = all(id in npcs and npcs[id].get("hidden") for id in up)
    if up and unseen and not (view["prompts"] or view.get("paused")):
        yield "a pause in a hidden turn", [Command("pause"), _NOTHING], True


def _next_move(
    twin: _Twin, seen: View, player: Viewer, improviser: Improviser
) -> tuple[Viewer, Command | None]:
    """The player makes a move if they have one, and otherwise the GM moves play on."""
    for sender in player, GM:
        view = msgspec.json.decode(msgspec.json.encode(seen if sender is player else twin.view(GM)))
        onward = [one for one in view["offers"] if leads_on(one)]
        if onward:
            own = [one for one in view["offers"] if one["actor"]]
            anything = sender is player and own and improviser.chance(0.4)
            offer = improviser.random.choice(own if anything else onward)
            return sender, _command(improviser.command(offer, view, plain=not anything))
    return GM, None


def _command(plain: Json) -> Command:
    return msgspec.convert(plain, Command)


def check_repeat(snapshot: Snapshot, command: Json) -> None:
    """A command with `repeat` has to leave the state that the same turns leave one by one."""
    first = _command(command)
    try:
        together = step(snapshot, first, GM, _chance(snapshot))
    except Refusal:
        return
    if len(together.acted) < 2:
        return
    chance, apart = _chance(snapshot), snapshot
    for number, actor in enumerate(together.acted):
        if number == 0:
            one = msgspec.structs.replace(first, repeat=False)
        else:
            one = Command(first.action, actor, first.args)
        try:
            apart = step(replace(apart, rev=snapshot.rev), one, GM, chance).snapshot
        except Refusal:
            break
    demand_same(
        together.snapshot.state, apart.state, "Repeat: a mob’s turns differ from the same turns one by one."
    )
