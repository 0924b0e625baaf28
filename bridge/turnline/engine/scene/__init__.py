"""The scene: everything a ruleset may read and do while one command is played.

Play goes in units: one action, one answer, one call of `Ruleset.advance`. If a unit needs real dice or a
missing stat, the scene raises `Needed`; the engine rolls that unit back, asks, and runs it again later.
So rules are written straight through, as if every roll and stat were at hand.

`Scene` lists all of its members. Each larger job is a module of functions, which the class takes as methods.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic

from msgspec.structs import replace

from ..creature import Recruit
from ..dice import Chance, Cup
from ..fields import Scalar
from ..identity import is_hidden
from ..model import GM, Answer, Cast, Combatant, Game, Gist, Line, LineKind, Position, Prompt, State, Viewer
from ..text import secret
from . import dying, effects, health, places, presence, rolls, turns
from .effects import CLOCK, ROUND
from .health import TEMP
from .needed import Needed
from .rolls import EVERYONE
from .turns import TURN_END, TURN_START

if TYPE_CHECKING:
    from ..ruleset import Ruleset

__all__ = ["CLOCK", "EVERYONE", "ROUND", "TEMP", "TURN_END", "TURN_START", "Needed", "Scene"]


class Scene(Generic[Game]):
    def __init__(
        self,
        rules: Ruleset[Game],
        state: State[Game],
        cast: Cast,
        catalog: Mapping[str, Ruleset[Any]],
        cup: Cup | None = None,
        sender: Viewer = GM,
        rev: int = 0,
    ) -> None:
        self.rules = rules
        self.state = state
        self.cast = cast
        self.catalog = catalog
        self.cup = cup or Cup(Chance(None, str), {})
        self.sender = sender
        self.rev = rev
        """The rev that the step will have."""
        self.mover: tuple[str, Position] | None = None
        """Whoever has set out along a path in this step, and where it leads."""
        self.real_dice: list[str] = []
        self.lines: list[Line] = []
        self.ended: list[str] = []
        """Those whose turn has ended or was set aside in this step."""
        self.arrivals: dict[str, Recruit] = {}
        """Those who were added in this step, each as they were given."""
        self.about = ""
        """What the rolls are for, where a prompt for real dice would not say."""
        self.waiting: set[str] = set()
        """The prompts that were open before this step, and that no standing order answers after all."""
        self.label = ""
        """What the Undo button calls this step. An action may improve on its offer's label."""
        self.binding = False
        """Set it when a step locks or gives away something, so that a player cannot take it back."""

    begin_turn = turns.begin_turn
    end_turn = turns.end_turn
    suspend_turn = turns.suspend_turn
    resume_turn = turns.resume_turn
    end_reaction = turns.end_reaction
    in_turn = turns.in_turn
    until_turn_starts = turns.until_turn_starts
    until_turn_ends = turns.until_turn_ends

    add_effect = effects.add_effect
    keep_effect = effects.keep_effect
    remove_effects = effects.remove_effects
    expire = effects.expire
    ends = effects.ends
    pass_time = effects.pass_time
    signal = effects.signal
    set_off = effects.set_off
    bring_forward = effects.bring_forward
    effects = effects.effects_on

    hurt = health.hurt
    heal = health.heal
    health_after = health.health_after
    change_health = health.change_health
    follow_health = dying.follow_health
    at_zero = dying.rule_for

    position = places.position
    distance = places.distance
    push = places.push
    carry = places.carry
    set_out = places.set_out
    put = places.put

    go_unseen = presence.go_unseen
    drop = presence.drop
    take_out = presence.take_out
    revive = presence.revive
    bring_back = presence.bring_back
    dismiss = presence.dismiss

    roll = rolls.roll
    roll_all = rolls.roll_all
    result = rolls.result
    rolls_real_dice = rolls.rolls_real_dice

    # Who is there

    @property
    def game(self) -> Game:
        """The ruleset's own state, there from the start of the encounter."""
        assert self.state.game is not None
        return self.state.game

    def __getitem__(self, id: str) -> Combatant:
        return self.state.combatants[id]

    def __contains__(self, id: str) -> bool:
        return id in self.state.combatants

    @property
    def present(self) -> list[str]:
        """The ids of all who have joined the order and are not out, in the order in which they were added."""
        return [id for id, one in self.state.combatants.items() if one.seated and not one.out]

    def is_hidden(self, id: str) -> bool:
        return is_hidden(self.cast[id], self.state.combatants.get(id))

    def has_room_for(self, id: str, spot: Position) -> bool:
        """Whether a spot is within the board, if they are on one."""
        board = self.state.board_in_use
        return not board or bool(self.cast[id].token) or board.holds(spot)

    def has_own_rules(self, id: str) -> bool:
        """Whether their sheet's system, and not this game, decides what damage does to them."""
        token = self.cast[id].token
        return token is not None and token.own_rules and not token.gone

    def is_away(self, id: str) -> bool:
        return self.cast[id].away

    def change_identity(self, id: str, **changes: Any) -> None:
        self.cast = self.cast | {id: replace(self.cast[id], **changes)}

    def option(self, name: str) -> Any:
        options = self.state.options
        return options[name] if name in options else self.rules.option_fields[name].default

    def new_key(self) -> str:
        """Makes a random id for a card or the like. A counter would give away how many came before."""
        return self.cup.chance.key()

    # Stats

    def peek(self, id: str, name: str) -> Scalar | None:
        """A stat as effects leave it, or else None. It is for offers and tracks, which cannot ask."""
        one = self.state.combatants[id]
        value = one.stats.get(name)
        if value is None and one.summoner and name in self.rules.order_stats:
            return self.peek(one.summoner, name)
        if value is None:
            value = self.rules.stat_defaults.get(name)
        if self.state.effects and type(value) is int:
            return value + sum(e.changes.get(name, 0) for e in self.state.effects if e.target == id)
        return value

    def stat(self, id: str, name: str) -> int:
        """A number stat as effects leave it. If it is missing, play waits while the GM is asked."""
        value = self.peek(id, name)
        if value is None:
            raise Needed(stats={id: [name]})
        return int(value)

    def need(self, wanted: Mapping[str, Iterable[str]]) -> None:
        """Asks at once for all that are missing of these stats, instead of one after another."""
        if missing := self.missing(wanted):
            raise Needed(stats=missing)

    def missing(self, wanted: Mapping[str, Iterable[str]]) -> dict[str, list[str]]:
        missing = {}
        for id, names in wanted.items():
            lacking = [name for name in dict.fromkeys(names) if id in self and self.peek(id, name) is None]
            if lacking := [name for name in lacking if not self._is_spared(id, name)]:
                missing[id] = lacking
        return missing

    def _is_spared(self, id: str, name: str) -> bool:
        return any(name in field.spares and field.name in self[id].stats for field in self.rules.stats)

    # The journal and prompts

    def say(self, text: str, kind: LineKind = "play", gist: Gist | None = None) -> None:
        at = "" if self.state.game is None else self.rules.moment(self)
        # How the GM prepared is no part of the players' story.
        self.lines.append(Line(secret(text) if self.state.status == "setup" else text, kind, at, gist))

    def outcome(
        self,
        title: str,
        detail: str | Sequence[str] = "",
        amount: int | None = None,
        involved: Iterable[str] = (),
        *,
        minor: bool = False,
    ) -> None:
        """Sums up an action, after its rolls and its damage. The engine adds the dice, and who fell.

        Each sentence of `detail` is shown or withheld by itself. `amount` is negative for damage.
        A `minor` outcome stays out of a tabletop's chat.
        """
        if isinstance(detail, str):
            detail = [detail]
        sentences = tuple(sentence for sentence in detail if sentence)
        self.say(title, "outcome", Gist(sentences, amount, tuple(dict.fromkeys(involved)), minor=minor))
        self.close_action()

    def close_action(self) -> None:
        """Keeps the lines so far apart from those of the action that follows in the same step."""
        if self.lines:
            self.lines[-1] = replace(self.lines[-1], closes=True)

    def ask(
        self, kind: str, actor: str | None, text: str, answers: Iterable[Answer], default: str, **data: Scalar
    ) -> Prompt:
        """Opens a prompt. Standing orders and "away" may answer it at once, through `Ruleset.answer` too."""
        prompt = Prompt(self.new_key(), kind, actor, text, list(answers), default, data)
        self.state.prompts.append(prompt)
        return prompt

    def prompts(self, kind: str) -> list[Prompt]:
        return [prompt for prompt in self.state.prompts if prompt.kind == kind]

    def withdraw(self, prompts: Iterable[Prompt]) -> None:
        ids = {prompt.id for prompt in prompts}
        self.state.prompts = [prompt for prompt in self.state.prompts if prompt.id not in ids]
