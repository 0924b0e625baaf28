"""Reads one value as people type it: "4,0" is 4 and "Yes" is true. What could mean two things is refused."""

import math
import re
import unicodedata
from typing import Any

from ..engine.fields import Field
from ..engine.language import english
from ..engine.text import t
from .matching import match_key, matches
from .previews import quoted
from .vocabulary import HIDING_WORDS, SHOWING_WORDS, SIDES

_FLAGS = {
    **dict.fromkeys(("true", "yes", "y", "t", "x", "1", "on", "✓", "✔", "☑", "✅"), True),
    **dict.fromkeys(("false", "no", "n", "f", "0", "off", "☐"), False),
    **dict.fromkeys(("ja", "oui", "sí", "si", "sim", "tak", "да"), True),
    **dict.fromkeys(("nein", "nee", "non", "não", "nie", "нет"), False),
    # Spreadsheets save TRUE and FALSE in their own language.
    **dict.fromkeys(("wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar", "prawda", "истина"), True),
    **dict.fromkeys(("falsch", "faux", "falso", "onwaar", "fałsz", "ложь"), False),
}
_BLANKS = ("", "-", "–", "—", "?", "n/a", "na", "#n/a", "none", "null", "nan")
_WHOLE = re.compile(r"[+-]?[0-9]{1,15}(?=(?:[.,]0+)?$)")
_EXPONENT = re.compile(r"[+-]?[0-9]([.,][0-9]+)?[eE]\+?0?[0-9]")
_AMBIGUOUS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_WITH_THOUSANDS = re.compile(
    r"[+-]?[1-9][0-9]{0,2}([ '’.,])[0-9]{3}(?:\1[0-9]{3}){0,3}(?=(?:(?!\1)[.,]0+)?$)"
)
_UNIT = r"(?:ft|feet|foot|m|met(?:er|re)s?|sq|squares?|yds?|yards?|hp|pts?|points?|['’])"
_MEASURE = re.compile(rf"([+-]?[0-9]{{1,7}})(?: ?{_UNIT}\.?(?:[,;] .*| \(.*)?| ?\(.*\))", re.IGNORECASE)
"""A number with a unit or a remark, such as "30 ft., fly 60 ft." or "14 (+2)"."""
_BONUS = re.compile(r"\(([+-][0-9]{1,7})\)")
"""The sign is needed, because an accountant's (2) is less than nothing."""
_LINK = re.compile(r"\[\[(?:[^][|\n]*+\|)?([^][|\n]++)\]\]|\[([^][\n]++)\]\([^()\s]*+\)")
_EMPHASIS = re.compile(r"(\*{1,3}|__|`|'{3})([^*`]+)\1")
_LINE_END = re.compile(r"\r\r\n|\r\n?")
_ZERO_WIDTH = re.compile("[\0\x1a\ufeff\u200b\u2060]")
_ODD_SPACE = re.compile("[\u00a0\u2007\u2009\u202f]")


def tidy(text: str) -> str:
    """Evens out the differences that nobody sees: line ends, kinds of space, and how an accent is stored."""
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _ZERO_WIDTH.sub("", _LINE_END.sub("\n", text))))


def is_blank(text: str) -> bool:
    return text.casefold() in _BLANKS


def is_flag(text: str) -> bool:
    return text.casefold() in _FLAGS


def is_measure(text: str) -> bool:
    return _MEASURE.fullmatch(text) is not None


def without_links(text: str) -> str:
    """A wiki's or Markdown's link gives the words that it shows."""
    return _LINK.sub(lambda found: found[1] or found[2], text)


def without_markup(cell: str) -> str:
    found = _EMPHASIS.fullmatch(cell)
    return without_links(found[2].strip() if found else cell)


def fits(field: Field, text: str) -> bool:
    try:
        parse_value(field, text)
    except ValueError:
        return False
    return True


def parse_value(field: Field, value: Any) -> Any:
    """The value as that field takes it, or None for a blank. Raises ValueError with the cause."""
    if isinstance(value, float) and math.isnan(value):
        return None
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if type(value) is int and field.kind != "data":
        value = str(value)
    if not isinstance(value, str):
        return value
    text = value.strip()
    if field.kind == "note":
        return text or None
    if field.kind in ("text", "image", "data"):
        return " ".join(text.split()) or None
    if is_blank(text) and not _choice(field, text):
        return None
    match field.kind:
        case "number":
            return whole_number(text)
        case "flag":
            return _flag(field, text)
        case "names":
            several = re.split(r"\|" if "|" in text else r"[,;\n]| [&/+] | and ", text)
            return [" ".join(name.split()) for name in several if name.strip()]
        case "dice":
            return text.replace(" ", "").lower()
        case "choice":
            if chosen := _choice(field, text):
                return chosen
            choices = ", ".join(choice.value for choice in field.choices) or "pc, npc"
            raise ValueError(t("{text} is not one of: {choices}.", text=quoted(text), choices=choices))
    return text


def whole_number(text: str) -> int:
    # A spreadsheet marks a number that it holds as text with ' or ="…".
    plain = unicodedata.normalize("NFKC", text).lstrip("'=").strip('"').replace("−", "-").replace("–", "-")
    if _AMBIGUOUS.fullmatch(plain):
        raise ValueError(
            t("{text} could be thousands or a fraction. Write it with digits only.", text=quoted(text))
        )
    if found := _WHOLE.match(plain) or _WITH_THOUSANDS.match(plain):
        return int(re.sub(r"[^-0-9]", "", found[0]))
    if _EXPONENT.fullmatch(plain) and (number := float(plain.replace(",", "."))).is_integer():
        return int(number)
    if found := _MEASURE.fullmatch(plain) or _BONUS.fullmatch(plain):
        return int(found[1])
    raise ValueError(t("{text} is not a whole number.", text=quoted(text)))


def _flag(field: Field, text: str) -> bool:
    if field.name in ("hidden", "visible") and match_key(text) in (*HIDING_WORDS, *SHOWING_WORDS):
        return match_key(text) in (HIDING_WORDS if field.name == "hidden" else SHOWING_WORDS)
    # A spreadsheet may write 1 as 1.0.
    word = re.sub(r"^([01])[.,]0+$", r"\1", text.casefold())
    if word not in _FLAGS:
        raise ValueError(t("{text} is neither yes nor no.", text=quoted(text)))
    return _FLAGS[word]


def _choice(field: Field, text: str) -> str | None:
    words = {one.value: one.value for one in field.choices}
    words |= {english(one.label): one.value for one in field.choices}
    if field.name == "side":
        words = SIDES
    alike = (value for word, value in words.items() if matches(text, word))
    return words.get(text) or next(alike, None)
