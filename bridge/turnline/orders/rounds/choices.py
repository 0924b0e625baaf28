"""The choices that make a round-based order. A manifest's `[order]` and the options share these fields."""

from collections.abc import Mapping
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from ...engine.errors import invalid
from ...engine.fields import Field
from ...engine.model import Side
from ...engine.text import t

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
        t("Who gets a place"),
        combatant=t("Each combatant"),
        side=t("Each side, as one"),
        slot=t("Each earns a slot, for anyone of their side"),
    ),
    _choice(
        "score",
        t("What decides the order"),
        stat=t("A number that you type in"),
        roll_plus=t("A roll, plus that number"),
        roll=t("A roll alone"),
        card=t("A card from a deck"),
        declared=t("Each chooses a fast or a slow turn"),
        none=t("Nothing"),
    ),
    Field(
        "dice", "dice", t("Dice to roll"), help=t("Such as d20 or 2d6. They also break ties, if you say so.")
    ),
    _choice("again", t("Roll or deal again"), never=t("Never"), round=t("Every round")),
    _choice(
        "next",
        t("Who goes next"),
        order=t("The next in the order"),
        pick=t("The side whose place it is picks one"),
        alternate=t("The sides take turns to pick one"),
        named=t("Whoever has just gone names the next"),
    ),
    _choice(
        "turns",
        t("Turns in a round"),
        one=t("One each"),
        places=t("As many as their Turns, each with its own place"),
        repeats=t("As many as their Turns, in passes"),
        passes=t("In passes, while their score lasts"),
        countdown=t("Again each time that their score counts down"),
        chart=t("Their Turns, spread over twelve segments"),
    ),
    _choice(
        "wait",
        t("Waiting"),
        none=t("Nobody can wait"),
        keep=t("Act later, and keep your place"),
        delay=t("Act later, and move there for good"),
        hold=t("Hold your turn for as long as you like"),
        ready=t("End your turn with an action ready"),
        swap=t("Swap places with someone who is later"),
    ),
    Field.flag(
        "groups", t("Like monsters go together"), help=t("Goblin 1 and Goblin 2 share a roll or a card.")
    ),
    Field.number("seconds", t("Seconds in a round"), 0, 3600, help=t("With 0, the clock stands still.")),
)

_RARE = (
    Field.flag("lowest_first", t("The lowest goes first")),
    _choice(
        "ties",
        t("Ties go to"),
        listed=t("Whoever was added first"),
        pc=t("The PCs"),
        npc=t("The NPCs"),
        roll=t("The winner of a roll-off"),
    ),
    Field.flag(
        "live", t("A score follows its stats"), help=t("Changing a stat in mid-fight moves their place.")
    ),
    _choice("deck", t("Deck"), playing=t("Playing cards, with two Jokers"), ten=t("Ten cards, from 1 to 10")),
    Field.flag("real_cards", t("We use a real deck"), help=t("Every card is asked for, and typed in.")),
    _choice(
        "opens",
        t("The side that opens"),
        t("This counts only where no score decides it."),
        pc=t("The PCs"),
        npc=t("The NPCs"),
        roll=t("A d10 says who chooses: the players on 6 or more"),
    ),
    Field.flag(
        "opens_again", t("That side opens every round"), help=t("If not, the sides go on taking turns.")
    ),
    Field.flag("apart", t("Nobody has two turns in a row"), help=t("They still do if nobody else is left.")),
    Field.number("step", t("A pass or a countdown costs"), 1, 1000),
    _choice(
        "surprise",
        t("The surprised"),
        none=t("There is no surprise"),
        turn=t("Lose their first turn"),
        worse=t("Take the worse of two rolls or cards"),
        score=t("Lose a pass’s worth of score in the first round"),
        second=t("Go second, if their whole side is surprised"),
    ),
    Field.flag("dying", t("PCs at 0 health keep their turns"), help=t("Without it, they are out.")),
    Field.flag("fall_moves", t("Whoever falls moves in front of whoever felled them")),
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
    question = _LABELS["next"]
    if order.place == "slot" and order.next != "pick":
        raise invalid(t("With slots, the side whose place it is has to pick."), *where, "next")
    if order.place == "slot" and order.score in ("none", "declared"):
        raise invalid(t("Slots need a number, a roll or a card."), *where, "score")
    if counts_down and order.score not in NUMBERED:
        raise invalid(t("Only a number or a roll can run out."), *where, "turns")
    if counts_down and order.lowest_first:
        raise invalid(t("A score that runs out needs the highest to go first."), *where, "turns")
    if order.in_parts and order.picks:
        raise invalid(
            t("For passes or segments, “{question}” must be the next in the order.", question=question),
            *where,
            "turns",
        )
    if order.wait in ("delay", "swap") and order.picks:
        raise invalid(
            t("To change places, “{question}” must be the next in the order.", question=question),
            *where,
            "wait",
        )
    if rolls_to_open and order.next != "alternate":
        raise invalid(t("A d10 can decide it only where the sides take turns to pick."), *where, "opens")
    if order.score == "declared" and order.wait != "none":
        raise invalid(t("A slow turn is the one way to wait."), *where, "wait")
