"""The choices that make a round-based order. A manifest's `[order]` and the options share these fields."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ...engine.errors import invalid
from ...engine.fields import Field
from ...engine.model import Side

ROLLED = ("roll", "roll_plus")
NUMBERED = ("stat", *ROLLED)
"""The scores that are numbers, which a tabletop can roll and an interrupt can lower."""


class Order(Struct, frozen=True, omit_defaults=True):
    """One value for each of `CHOICES`. A round keeps the one that it began with."""

    place: Literal["combatant", "side", "slot"] = "combatant"
    score: Literal["stat", "roll_plus", "roll", "card", "declared", "none"] = "stat"
    dice: str = "d20"
    again: Literal["never", "round"] = "never"
    next: Literal["order", "pick", "alternate", "named"] = "order"
    turns: Literal["one", "places", "repeats", "passes", "countdown", "chart"] = "one"
    wait: Literal["none", "keep", "delay", "hold", "ready", "swap"] = "none"
    groups: bool = False
    seconds: int = 0
    lowest_first: bool = False
    ties: Literal["listed", "pc", "npc", "roll"] = "listed"
    live: bool = True
    deck: Literal["playing", "ten"] = "playing"
    real_cards: bool = False
    opens: Literal["pc", "npc", "roll"] = "pc"
    opens_again: bool = True
    apart: bool = False
    step: int = 10
    surprise: Literal["none", "turn", "worse", "score", "second"] = "none"
    dying: bool = False
    fall_moves: bool = False

    @property
    def picks(self) -> bool:
        """Whether people choose who goes next."""
        return self.next != "order"

    @property
    def kept(self) -> bool:
        """Whether the places carry over into the next round."""
        if self.score == "none":
            return not self.picks and (self.opens_again or not self.has_opener)
        return self.again == "never" and self.score != "declared"

    @property
    def in_parts(self) -> bool:
        """Whether a round is split into passes or segments."""
        return self.turns in ("passes", "repeats", "chart")

    @property
    def has_opener(self) -> bool:
        """Whether a side opens the round for some other reason than its score."""
        return self.score not in (*NUMBERED, "card") and (self.place == "side" or self.next == "alternate")

    @property
    def opening_side(self) -> Side | None:
        return None if self.opens == "roll" else self.opens


def _choice(name: str, label: str, help: str = "", **choices: str) -> Field:
    return Field.choice(name, label, choices.items(), help=help)


_COMMON = (
    _choice(
        "place",
        "Who gets a place",
        combatant="Each combatant",
        side="Each side, as one",
        slot="Each earns a slot, for anyone of their side",
    ),
    _choice(
        "score",
        "What decides the order",
        stat="A number that you type in",
        roll_plus="A roll, plus that number",
        roll="A roll alone",
        card="A card from a deck",
        declared="Each chooses a fast or a slow turn",
        none="Nothing",
    ),
    Field("dice", "dice", "Dice to roll", help="Such as d20 or 2d6. They also break ties, if you say so."),
    _choice("again", "Roll or deal again", never="Never", round="Every round"),
    _choice(
        "next",
        "Who goes next",
        order="The next in the order",
        pick="The side whose place it is picks one",
        alternate="The sides take turns to pick one",
        named="Whoever has just gone names the next",
    ),
    _choice(
        "turns",
        "Turns in a round",
        one="One each",
        places="As many as their Turns, each with its own place",
        repeats="As many as their Turns, in passes",
        passes="In passes, while their score lasts",
        countdown="Again each time that their score counts down",
        chart="Their Turns, spread over twelve segments",
    ),
    _choice(
        "wait",
        "Waiting",
        none="Nobody can wait",
        keep="Act later, and keep your place",
        delay="Act later, and move there for good",
        hold="Hold your turn for as long as you like",
        ready="End your turn with an action ready",
        swap="Swap places with someone who is later",
    ),
    Field.flag("groups", "Like monsters go together", help="Goblin 1 and Goblin 2 share a roll or a card."),
    Field.number("seconds", "Seconds in a round", 0, 3600, help="With 0, the clock stands still."),
)

_RARE = (
    Field.flag("lowest_first", "The lowest goes first"),
    _choice(
        "ties",
        "Ties go to",
        listed="Whoever was added first",
        pc="The PCs",
        npc="The NPCs",
        roll="The winner of a roll-off",
    ),
    Field.flag("live", "A score follows its stats", help="Changing a stat in mid-fight moves their place."),
    _choice("deck", "Deck", playing="Playing cards, with two Jokers", ten="Ten cards, from 1 to 10"),
    Field.flag("real_cards", "We use a real deck", help="Every card is asked for, and typed in."),
    _choice(
        "opens",
        "The side that opens",
        "This counts only where no score decides it.",
        pc="The PCs",
        npc="The NPCs",
        roll="A d10 says who chooses: the players on 6 or more",
    ),
    Field.flag("opens_again", "That side opens every round", help="If not, the sides go on taking turns."),
    Field.flag("apart", "Nobody has two turns in a row", help="They still do if nobody else is left."),
    Field.number("step", "A pass or a countdown costs", 1, 1000),
    _choice(
        "surprise",
        "The surprised",
        none="There is no surprise",
        turn="Lose their first turn",
        worse="Take the worse of two rolls or cards",
        score="Lose a pass’s worth of score in the first round",
        second="Go second, if their whole side is surprised",
    ),
    Field.flag("dying", "PCs at 0 health keep their turns", help="Without it, they are out."),
    Field.flag("fall_moves", "Whoever falls moves in front of whoever felled them"),
)

CHOICES = (*_COMMON, *(replace(field, folded=True) for field in _RARE))
_LABELS = {field.name: field.label for field in CHOICES}


def fields_for(order: Order) -> dict[str, Field]:
    """Every choice as an option, with a game's own answer as its default."""
    return {field.name: replace(field, default=getattr(order, field.name)) for field in CHOICES}


def with_options(order: Order, options: Mapping[str, Any]) -> Order:
    return replace(order, **{name: value for name, value in options.items() if name in _LABELS})


def check(order: Order, *where: str) -> None:
    """Refuses choices that cannot go together, and says what would mend them."""
    counts_down = order.turns in ("passes", "countdown")
    rolls_to_open = order.has_opener and order.opens == "roll"
    in_order = f"“{_LABELS['next']}” must be the next in the order."
    if order.place == "slot" and order.next != "pick":
        raise invalid("With slots, the side whose place it is has to pick.", *where, "next")
    if order.place == "slot" and order.score in ("none", "declared"):
        raise invalid("Slots need a number, a roll or a card.", *where, "score")
    if counts_down and order.score not in NUMBERED:
        raise invalid("Only a number or a roll can run out.", *where, "turns")
    if counts_down and order.lowest_first:
        raise invalid("A score that runs out needs the highest to go first.", *where, "turns")
    if order.in_parts and order.picks:
        raise invalid(f"For passes or segments, {in_order}", *where, "turns")
    if order.wait in ("delay", "swap") and order.picks:
        raise invalid(f"To change places, {in_order}", *where, "wait")
    if rolls_to_open and order.next != "alternate":
        raise invalid("A d10 can decide it only where the sides take turns to pick.", *where, "opens")
    if order.score == "declared" and order.wait != "none":
        raise invalid("A slow turn is the one way to wait.", *where, "wait")
