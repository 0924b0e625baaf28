"""The interface that a game implements. The engine knows no initiative, no round and no single turn."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Generic

import msgspec

from . import limits
from .action import Action
from .creature import Gear
from .dice import Dice
from .errors import Refusal
from .fields import Choice, Field, Scalar
from .language import english
from .model import Counter, Effect, Game, Move, Prompt, State, Until
from .offers import Offer, offer
from .scene import ROUND, TEMP, Scene
from .text import phrase, t, who
from .track import Lane, Layout, Outlook, Track
from .validation import read_value
from .zero import TALLIES, Concentration, Zero

COMMON_STATS = (
    Field.number("health", t("Health"), optional=True, aka=("hp", "hit points", "life")),
    Field.number("max_health", t("Maximum health"), optional=True, aka=("max hp", "hp max", "health max")),
)

_OUT_AT_ZERO = Zero()
PLAIN_CHECK = Choice("plain", t("A plain roll"))

COMMON_OPTIONS = (
    Field.flag("open_numbers", t("Open NPC numbers"), help=t("Players see the NPCs' health and dice.")),
    Field.flag(
        "show_wounds",
        t("Show NPC wounds"),
        help=t("Players see that an NPC is hurt or bloodied, without numbers."),
    ),
    Field.flag("secret_rolls", t("Secret NPC rolls"), help=t("Only the GM sees what the NPCs roll.")),
    Field.flag(
        "take_back",
        t("Players may take back a move"),
        True,
        help=t("Only their own last move, and only if it rolled and revealed nothing."),
    ),
    Field.number(
        "timer",
        t("Turn timer"),
        0,
        3600,
        default=0,
        help=t("Seconds before a nudge; 0 is off. It never acts."),
    ),
)
_COMMON_BY_NAME = {field.name: field for field in COMMON_OPTIONS}


class Preset(msgspec.Struct, frozen=True):
    """A way to play a game, in plain words, and the options that make it."""

    id: str
    title: str
    summary: str
    options: dict[str, Any]


class Ruleset(ABC, Generic[Game]):
    """One game's order of play. An instance serves every encounter, so it keeps nothing of any of them."""

    id: str
    title: str
    summary: str = ""
    state: type[Game]
    """A msgspec struct. It is stored after every command."""
    version: int = 1
    """Raise it when `state` changes shape, and add the step to `upgrade`."""
    former_defaults: Mapping[int, Mapping[str, Any]] = {}
    """For an older `version`, the options' defaults that the next version changed. Its saves keep them."""
    layout: Layout = "lanes"
    period: str = phrase("round")
    """What the game counts durations in."""
    stats: Sequence[Field] = ()
    """Those that are required decide the order, and are asked for before anyone is seated."""
    options: Sequence[Field] = ()
    presets: Sequence[Preset] = ()
    """Pages and tabletops start a new encounter with the first. A document without options gets none."""
    orders: Sequence[Choice] = ()
    """The standing orders that its prompts' answers name."""
    named_counters: tuple[Counter, ...] = ()
    """What everyone can spend with a click on their card, such as a reaction."""
    lasting_counters: tuple[str, ...] = ()
    """The keys of a combatant's `counters` that a character keeps until they rest."""
    counter_labels: Mapping[str, str] = {}
    """What to call each key of a combatant's `counters`."""
    fleeting_stats: tuple[str, ...] = ()
    """The stats that hold for one fight only, such as a typed roll. No character keeps or gives them."""
    gear_forms: Sequence[Offer] = ()
    """An offer of `add_gear` for each kind of weapon or spell. `make_gear` gets what is filled in."""
    goes_below_zero: bool = False
    """Whether `at_zero` can give a floor below 0."""
    counts_criticals: bool = False
    """Whether a critical hit matters to `at_zero`, so that the GM can mark damage as one."""
    counting_down: tuple[str, ...] = ()
    """The conditions whose value falls by 1 as their bearer's turn ends."""
    save_difficulty: int = 10
    """What a save that ends an effect has to reach, unless the GM says."""
    game_group: str = ""
    """The heading that it stands under in the list of games."""
    sheet_paths: Mapping[str, Mapping[str, str]] = {}
    """For each Foundry system, the path of each stat on its character sheets."""
    system_rules: Mapping[str, Mapping[str, Any]] = {}
    """For each Foundry system that has rules for health, how to ask it for a change."""
    takes_initiative: bool = False
    """Whether it goes by the initiative that a tabletop's system has rolled for a token."""
    actions: Mapping[str, Action]
    translations: str = ""
    """The path of a plug-in's folder of gettext files, such as `de.po`."""
    manifest: str = ""
    """The text that a game without code was made from. An encounter keeps the one that it started with."""

    @abstractmethod
    def start(self, scene: Scene[Game], move: Move) -> Game:
        """The opening state for `scene.present`. Rolls are best left to `advance`, when players can see."""

    @abstractmethod
    def advance(self, scene: Scene[Game]) -> bool:
        """Takes one step that needs nobody's decision. Called after every command until it says False."""

    @abstractmethod
    def join(self, scene: Scene[Game], id: str) -> None:
        """Gives a place to a latecomer, or to someone who was out and is back."""

    @abstractmethod
    def leave(self, scene: Scene[Game], id: str) -> None:
        """Someone is out. Their prompts are withdrawn already, and `advance` will follow."""

    @abstractmethod
    def offers(self, scene: Scene[Game]) -> Iterable[Offer]:
        """All that anyone can do now, the GM included. It changes nothing."""

    @abstractmethod
    def track(self, scene: Scene[Game]) -> Track:
        """The order as it stands. It changes nothing."""

    def forget(self, scene: Scene[Game], id: str) -> None:
        """Someone who is out is being removed: after this, `scene[id]` is gone."""

    def stats_changed(self, scene: Scene[Game], id: str, before: Mapping[str, Scalar]) -> None:
        """The stats of someone in the order have been edited. It is for a game that has copied any."""

    def drop(self, scene: Scene[Game], id: str) -> None:
        """Someone is taken out. A game that owes them a last turn sets `falling` instead."""
        scene.take_out(id)

    def revive(self, scene: Scene[Game], id: str) -> None:
        if scene[id].out:
            scene.bring_back(id)
        scene[id].falling = False

    def at_zero(self, scene: Scene[Game], id: str) -> Zero:
        """What happens to someone at and below 0 health. It changes nothing."""
        return _OUT_AT_ZERO

    def fell(self, scene: Scene[Game], id: str) -> None:
        """Someone in the order is down, and keeps their turns."""

    def concentration(self, scene: Scene[Game], id: str) -> Concentration | None:
        """The save that damage calls for while someone is concentrating, if the game has one."""
        return None

    def takes_effect(self, scene: Scene[Game], effect: Effect) -> bool:
        """Whether an effect or an event that has fallen due acts now."""
        return True

    def inflict(self, scene: Scene[Game], effect: Effect, id: str, change: int) -> None:
        """Deals an effect's damage, which is negative, or its healing."""
        if change < 0:
            scene.hurt(id, -change)
        else:
            scene.heal(id, change)

    def next_turn_time(self, scene: Scene[Game], id: str) -> Until | None:
        """When the next turn of someone who is leaving would have come. Effects that wait for it end then."""
        return self.after(scene, 1)

    def fleeting(self, scene: Scene[Game]) -> tuple[str, ...]:
        """The `fleeting_stats`, for a game whose options have a say in them."""
        return self.fleeting_stats

    def soak(self, scene: Scene[Game], id: str, damage: int) -> tuple[int, str]:
        """Absorbs damage before health does. Returns how much, and words such as "Poise soaks 2"."""
        return 0, ""

    check_help = t("They pass if a d20 plus the stat reaches the difficulty.")
    """Tells the GM what `check` rolls."""

    @property
    def checks(self) -> Sequence[Choice]:
        """What an effect or an event can call for."""
        return [PLAIN_CHECK, *(Choice(one.name, one.label) for one in self.stats if one.kind == "number")]

    def check(self, scene: Scene[Game], ids: Sequence[str], name: str, difficulty: int) -> list[str]:
        """Has each of them make one of `checks`, and returns those who pass."""
        stat = self.stat_fields.get(name)
        scene.need({id: [name] for id in ids if stat})
        what = t("a check of {label}", label=stat.label) if stat else t("a check")
        totals = scene.roll_all((id, Dice(1, 20, scene.stat(id, name) if stat else 0), what) for id in ids)
        return [id for id, total in zip(ids, totals, strict=True) if total >= difficulty]

    def answer(self, scene: Scene[Game], prompt: Prompt, move: Move) -> None:
        """One of its prompts has been answered with `move["choice"]`, and is closed."""
        raise Refusal(t("{title} has no use for that answer.", title=self.title))

    def openings(self, scene: Scene[Game]) -> Iterable[Offer]:
        """The ways to begin. Each leads to `start`, which can tell them apart by `move.action`."""
        return [offer("start", t("Start"), primary=True, hotkey="e", gesture="next")]

    def preparations(self, scene: Scene[Game]) -> Iterable[Offer]:
        """The GM's offers that are open before the start and after the end too, such as editing costs."""
        return ()

    def charges_movement(self, scene: Scene[Game], id: str) -> bool:
        """Whether moving costs someone anything now, so that a player may not simply place their token."""
        return False

    def fights(self, scene: Scene[Game], id: str) -> bool:
        """Whether someone who is not out keeps their side in the fight. A bystander does not."""
        return True

    def ending(self, scene: Scene[Game]) -> Iterable[Field]:
        """What to ask when the GM ends the encounter. `finish` gets the answers."""
        return ()

    def finish(self, scene: Scene[Game], move: Move) -> None:
        """The encounter is about to end. It may be reopened."""

    def needs(self, scene: Scene[Game], id: str) -> Iterable[str]:
        """The stats without which someone cannot be given a place."""
        return [field.name for field in self.stats if field.required]

    def moment(self, scene: Scene[Game]) -> str:
        """The slot, round or cycle that a journal line is filed under."""
        return ""

    def after(self, scene: Scene[Game], periods: int) -> Until:
        """The end of so many of the game's periods. It is also called before the start."""
        return Until(ROUND, count=periods)

    def lane_for(self, scene: Scene[Game], until: Until) -> Lane | None:
        """An empty lane like the one in which an event would happen, or None to list it under "Later"."""
        return None

    def outlook(self, scene: Scene[Game], actor: str | None) -> Outlook | None:
        """Sums up a forecast, whose command has just been played on `scene`."""
        cards = [(lane, card) for lane in self.track(scene).lanes for card in lane.cards]
        for lane, card in cards:
            if actor and card.combatant == actor and card.state == "waiting":
                return Outlook(
                    t("{name} acts again in {label}.", name=who(actor), label=lane.label), actor, lane.at
                )
        return None

    def carried_gear(self, scene: Scene[Game], id: str) -> Sequence[Gear]:
        """The weapons, spells and the like that are someone's own, and go wherever they go."""
        return ()

    def give_gear(self, scene: Scene[Game], id: str, name: str, item: Gear | None) -> None:
        """Gives someone an item, or None, in place of the one whose label casefolds to `name`."""

    def make_gear(self, args: Mapping[str, Any]) -> Gear:
        """The item that one of `gear_forms` describes."""
        return Gear(args["label"], data=dict(args))

    def join_all(self, scene: Scene[Game], ids: list[str]) -> None:
        """Gives places to those who arrive together. Override it if `join` has to look at everyone."""
        for id in ids:
            self.join(scene, id)

    def leave_out_plans(self, scene: Scene[Game], id: str) -> None:
        """Before a forecast for a player who does not own `id`: keeps its secret plans from being played."""

    def hand_on(self, scene: Scene[Game], mob: Container[str]) -> Iterator[str]:
        """A short cut for `repeat`, so that a mob's turns cost no more each than one monster's.

        One of `mob` has just ended a turn. For as long as `advance` would only begin an ordinary turn of
        another of them, it begins that turn and yields whose it is. The engine ends it, and comes back.
        """
        return iter(())

    def check_options(self, options: Mapping[str, Any]) -> None:
        """Raises `invalid` for what the fields cannot check, such as the shape of a "data" option."""

    def upgrade(self, game: dict[str, Any], version: int) -> dict[str, Any]:
        """Turns a stored state of `version`, as plain JSON values, into one of the next version."""
        return game

    # The rest is derived, and not for overriding.

    @cached_property
    def stat_fields(self) -> dict[str, Field]:
        own = {field.name: field for field in self.stats}
        common = {field.name: field for field in COMMON_STATS if field.name not in own}
        if self.goes_below_zero and "health" in common:
            common["health"] = msgspec.structs.replace(common["health"], min=-limits.NUMBER)
        return own | common

    @cached_property
    def shown_stats(self) -> tuple[Field, ...]:
        """Each also goes by its English label, which a sheet may use whatever its reader's language."""
        return tuple(
            msgspec.structs.replace(field, aka=(*field.aka, english(field.label)))
            for field in self.stat_fields.values()
        )

    @cached_property
    def labels(self) -> dict[str, str]:
        """What each stat and counter is called."""
        named = {counter.name: counter.label for counter in self.named_counters}
        stats = {name: field.label for name, field in self.stat_fields.items()}
        return {TEMP: t("Temporary points"), **TALLIES, **named, **self.counter_labels, **stats}

    def label_of(self, name: str) -> str:
        """A stat or a counter, as a sentence names it."""
        return t("health") if name == "health" else self.labels.get(name) or name.replace("_", " ")

    @cached_property
    def order_stats(self) -> tuple[str, ...]:
        """The stats that a summon borrows from its summoner."""
        return tuple(field.name for field in self.stats if field.required)

    @cached_property
    def stat_defaults(self) -> dict[str, Scalar]:
        return {field.name: field.default for field in self.stats if field.default is not None}

    @cached_property
    def option_fields(self) -> dict[str, Field]:
        own = {field.name: field for field in self.options}
        return own | {field.name: field for field in COMMON_OPTIONS if field.name not in own}

    def common_option(self, state: State[Game], name: str) -> Any:
        """One of `COMMON_OPTIONS`. A game's own option of that name counts, if it is of the same kind."""
        common, field = _COMMON_BY_NAME[name], self.option_fields[name]
        value = state.options.get(name, field.default)
        return value if field.kind == common.kind and value is not None else common.default

    @cached_property
    def decoder(self) -> msgspec.json.Decoder[State[Game]]:
        return msgspec.json.Decoder(State[self.state])  # type: ignore[name-defined]

    def read_stat(self, name: str, value: Scalar) -> Scalar:
        """Checks one of this game's stats. Other games' stats pass, so that a roster can change games."""
        field = self.stat_fields.get(name)
        if field is None:
            return value
        checked: Scalar = read_value(field, value)
        return checked
