"""Text that names combatants by id and holds messages, so that each viewer reads their own version.

The marks are control characters, which no input may contain: a user's text can never pose as one.
Journals are stored with these marks, so their values are part of the saved format.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

WHO, SOMEONE, NAMES, END_NAME = "\x01", "\x02", "\x03", "\x04"
NUMBERS, SECRET, END_CHOICE = "\x05", "\x06", "\x07"
IF_SEEN, LAST_SEEN = "\x0e", "\x0f"
NEXT_ID, NEXT_PART = "\x1e", "\x1f"
MESSAGE, NEXT_ARGUMENT, END_MESSAGE, PLURAL = "\x10", "\x11", "\x12", "\x13"
MAY_OPEN = "\x14"
"""The next letter is a capital if a translation puts it at the start of a sentence."""


def t(message: str, /, **arguments: object) -> str:
    """A message with `{named}` arguments, which is translated for each reader. Its English is its id."""
    if arguments:
        given = "".join([f"{NEXT_ARGUMENT}{name}={value}" for name, value in arguments.items()])
        return f"{MESSAGE}{message}{given}{END_MESSAGE}"
    return f"{MESSAGE}{message}{END_MESSAGE}" if message and message[0] != MESSAGE else message


def tn(singular: str, plural: str, count: int, /, **arguments: object) -> str:
    """A message whose form depends on `{count}`."""
    return t(f"{singular}{PLURAL}{plural}", count=count, **arguments)


def phrase(message: str) -> str:
    """Lists a message for translators, and leaves it as it is until it is given to `t`."""
    return message


MANIFEST_WORDS = (
    "label",
    "help",
    "title",
    "summary",
    "group",
    "round",
    "wait",
    "waiting",
    "joker",
    "round_ends",
)
"""In a game's manifest, these keys hold words for people."""


def with_messages(entry: Mapping[str, Any]) -> dict[str, Any]:
    """An entry of a manifest, with its words made messages."""
    words = {key: t(entry[key]) for key in MANIFEST_WORDS if isinstance(entry.get(key), str)}
    return {**entry, **words}


def decimal(number: float) -> str:
    whole, _, fraction = f"{number:g}".partition(".")
    return t("{whole}.{fraction}", whole=whole, fraction=fraction) if fraction else whole


def who(combatant: str) -> str:
    """A combatant's name. A viewer who may not see them gets none of the text around it either."""
    return f"{WHO}{combatant}{END_NAME}"


def someone(combatant: str) -> str:
    """A combatant's name, or "something" to a viewer who may not see them."""
    return f"{SOMEONE}{combatant}{END_NAME}"


def names(combatants: Iterable[str]) -> str:
    """A list such as "Ana, Bo and Cy", of those whom the viewer may see, or "nobody"."""
    return f"{NAMES}{NEXT_ID.join(combatants)}{END_NAME}"


def numbers(combatant: str, text: str, otherwise: str = "") -> str:
    """Text that gives away a combatant's stats or health: an NPC's is kept from the players."""
    return f"{NUMBERS}{combatant}{NEXT_PART}{text}{NEXT_PART}{otherwise}{END_CHOICE}"


def secret(text: str, otherwise: str = "", *, of: str = "") -> str:
    """Text for the GM alone, and for the owners of the combatant `of`."""
    return f"{SECRET}{of}{NEXT_PART}{text}{NEXT_PART}{otherwise}{END_CHOICE}"


def if_seen(combatant: str, text: str) -> str:
    """A part of a sentence that is left out for a viewer who may not see this combatant."""
    return f"{IF_SEEN}{combatant}{NEXT_PART}{text}{NEXT_PART}{END_CHOICE}"


def last_seen(combatant: str, text: str) -> str:
    """Text from just before someone went out of sight, in which their name stays readable."""
    for name in who(combatant), someone(combatant):
        text = text.replace(name, f"{LAST_SEEN}{combatant}{END_NAME}")
    return text


def plural(count: int, noun: str) -> str:
    return tn(f"{{count}} {noun}", f"{{count}} {noun}s", count)


def listing(items: Sequence[str]) -> str:
    if len(items) < 2:
        return "".join(items)
    return t("{items} and {last}", items=", ".join(items[:-1]), last=items[-1])


def in_a_word(value: bool | None) -> str:
    return {None: t("none"), True: t("yes"), False: t("no")}[value]


def clock(seconds: int) -> str:
    """Game time as "0:12", "1:05:00" or "2 days 3:00:00"."""
    minutes, second = divmod(seconds, 60)
    hours, minute = divmod(minutes, 60)
    days, hour = divmod(hours, 24)
    time = f"{hour}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
    return f"{plural(days, 'day')} {time}" if days else time
