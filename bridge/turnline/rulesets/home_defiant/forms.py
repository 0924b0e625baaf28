"""The blanks in each action's offer. Most are folded, so that the usual case is one click."""

from turnline import Field, Move, invalid, t

from . import action_table, checks

CHECKS = {
    id: kind.label for id, kind in (action_table.ACTIONS | action_table.REACTIONS).items() if kind.check
} | {
    checks.DEFENCE: t("Free defence rolls"),
    checks.HOLD: t("Keeping a long action"),
    "other": t("Any other check"),
}
"""What Help and Knowledge Sharing can name."""
SELF_PRICED = ("other", "invoke.cast")
"""The actions whose length a player may name: the rules give none."""


def attribute(name: str, label: str, *, folded: bool = True, help: str = "") -> Field:
    choices = ((one, t(one.capitalize())) for one in action_table.ATTRIBUTES)
    return Field.choice(name, label, choices, optional=True, folded=folded, help=help)


def pair(move: Move, first: str, second: str) -> tuple[str, ...]:
    given = tuple(move[name] for name in (first, second) if name in move.args)
    if len(given) == 1:
        raise invalid(t("A check has two attributes."), second if first in move.args else first)
    return given


def _note(label: str, *, folded: bool = True) -> Field:
    return Field("note", "text", label, optional=True, max=action_table.LONGEST_LABEL, folded=folded)


def _learn(other: str, label: str) -> Field:
    choices = (("weakpoint", t("A Weakpoint")), (other, label))
    return Field.choice("learn", t("To learn"), choices, default="weakpoint", folded=True)


_CHECK = Field.choice("check", t("Check"), CHECKS.items(), default="attack.strike")
_ANYONE = Field.target(optional=True, folded=True)
_BASES = (("might", t("Might")), ("presence", t("Half of Presence")))
_OWN = {
    "move.run": (
        Field.number("distance", t("Spaces"), optional=True, folded=True),
        Field.number("terrain", t("Extra Movement for Terrain"), 0, 10_000, default=0, folded=True),
        Field("path", "path", t("Path"), optional=True, folded=True),
    ),
    "move.stand": (Field.target(t("Ally"), optional=True, folded=True),),
    "assist.help": (_CHECK,),
    "assist.knowledge_sharing": (
        _CHECK,
        attribute("attribute", t("Attribute to lend"), folded=False, help=t("One of that check's two.")),
    ),
    "defend.brace": (
        Field.choice(
            "basis", t("From"), _BASES, optional=True, folded=True, help=t("The higher, unless you say.")
        ),
        Field.flag("double", t("Double it for 1 Potential"), folded=True),
    ),
    "conceal.conceal": (_note(t("Item"), folded=False),),
    "interact.use": (_note(t("Item")),),
    "interact.draw": (_note(t("Item")),),
    "invoke.cast": (
        _note(t("Spell"), folded=False),
        _ANYONE,
        Field.number("potential", t("Potential it uses"), default=0, folded=True),
        Field.number("gathered", t("Spellcasting Potential it gives"), default=0, folded=True),
        Field.flag("sustained", t("It lasts while Sustained"), folded=True),
    ),
    "invoke.sustain": (_note(t("Spell")),),
    "observe.analyze": (_learn("intent", t("Their intent")), _note(t("Name for the Weakpoint"))),
    "observe.read": (_learn("emotions", t("Their emotions")), _note(t("Name for the Weakpoint"))),
    "observe.find": (Field.number("needed", t("Hits needed"), 1, 100, default=1, folded=True),),
    "other": (
        _note(t("What"), folded=False),
        _ANYONE,
        attribute("first", t("Check: first attribute")),
        attribute("second", t("Check: second attribute")),
        Field.flag("attack", t("It is an attack"), folded=True),
    ),
}
_LONG = Field.flag("long", t("Long action"), folded=True)
PRICE = Field.number("slots", t("Slots"), optional=True, folded=True, gm=True, help=t("The cost, this once."))


def fields_of(id: str, slots: int | None) -> tuple[Field, ...]:
    """All of an action's fields but a target that it cannot do without. A small one has no `slots`."""
    if id in SELF_PRICED:
        price = Field.number("slots", t("Slots"), default=slots, optional=slots is None)
    else:
        price = PRICE
    return (*_OWN.get(id, ()), price, _LONG)
