"""The conditions that most games share, so that a card and a token can show them by a symbol."""

from .language import SPOKEN
from .model import PRONE, Effect
from .text import t

CONDITIONS = {
    "asleep": "💤",
    "bleeding": "🩸",
    "blessed": "✨",
    "blinded": "🙈",
    "burning": "🔥",
    "charmed": "💘",
    "concentrating": "🧠",
    "cursed": "🧿",
    "dazed": "🌀",
    "deafened": "🔇",
    "diseased": "🦠",
    "doomed": "⌛",
    "exhausted": "😩",
    "frightened": "😱",
    "frozen": "🧊",
    "grappled": "✊",
    "hasted": "⏩",
    "incapacitated": "🚫",
    "invisible": "👻",
    "marked": "🎯",
    "paralyzed": "⚡",
    "petrified": "🗿",
    "poisoned": "🤢",
    PRONE: "🔻",
    "regenerating": "💚",
    "restrained": "🔗",
    "shielded": "🛡️",
    "silenced": "🤐",
    "slowed": "🐌",
    "stunned": "💫",
    "unconscious": "😵",
    "wounded": "🩹",
}
"""Each id, which is also its name, with its symbol. They carry no rules of their own."""
INCAPACITATING = ("asleep", "incapacitated", "paralyzed", "petrified", "stunned", "unconscious")


def name_of(condition: str) -> str:
    """A condition that only a tabletop knows goes by its id."""
    return t(condition.capitalize()) if condition in CONDITIONS else condition


def condition_named(typed: str, *, or_begun: bool = False) -> str:
    """The condition that someone means, in any language that is read here, or else nothing."""
    word = typed.casefold()
    for language in SPOKEN.values():
        for id in CONDITIONS:
            name = language.say(name_of(id)).casefold()
            if name == word or (or_begun and name.startswith(word)):
                return id
    return ""


def condition_of(effect: Effect) -> str:
    named = (effect.condition, effect.kind, effect.label.casefold())
    return next((name for name in named if name in CONDITIONS), effect.condition)


def icon_of(effect: Effect) -> str:
    return effect.icon or CONDITIONS.get(condition_of(effect), "")
