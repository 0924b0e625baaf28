"""The decks. A card is a number, and a higher number is a higher card."""

import re

from ...engine.errors import invalid
from ...engine.text import phrase, t

SIZES = {"playing": 54, "ten": 10}
BLACK_JOKER = 53
_FACES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
_SUITS, _SUIT_LETTERS = "♣♦♥♠", "CDHS"
_PLAYING = (*(face + suit for face in _FACES for suit in _SUITS), phrase("Black Joker"), phrase("Red Joker"))
_SPELLINGS = {
    **{name.upper().replace(" ", ""): card for card, name in enumerate(_PLAYING, 1)},
    **{name.translate(str.maketrans(_SUITS, _SUIT_LETTERS)): card for card, name in enumerate(_PLAYING, 1)},
    "BJ": BLACK_JOKER,
    "JOKER": BLACK_JOKER,
    "RJ": BLACK_JOKER + 1,
}
HINTS = {"playing": t("Such as KS, 10D, 3H or AC. A Joker is RJ or BJ."), "ten": t("A number from 1 to 10.")}


def name(deck: str, card: int) -> str:
    if deck != "playing":
        return str(card)
    return t(_PLAYING[card - 1]) if is_joker(card) else _PLAYING[card - 1]


def is_joker(card: int) -> bool:
    return card >= BLACK_JOKER


def face(deck: str, card: int) -> int:
    """What a card counts for without its suit: 2 to 14 for playing cards, and more for a Joker."""
    return (card - 1) // len(_SUITS) + 2 if deck == "playing" else card


def parse(deck: str, text: str, field: str) -> list[int]:
    """Reads one card, or several with commas or spaces between them."""
    known = _SPELLINGS if deck == "playing" else {str(card): card for card in range(1, SIZES[deck] + 1)}
    words = re.split(r"[\s,]+", re.sub(r"\s+JOKER", "JOKER", text.upper()).strip(", "))
    for word in words:
        if word not in known:
            raise invalid(t("“{word}” is no card. {hint}", word=word, hint=HINTS[deck]), field)
    return [known[word] for word in words]
