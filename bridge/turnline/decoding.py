"""The one place where a user's file is turned into text, be it a roster or a game of their own."""

from typing import NamedTuple

from .engine.errors import invalid
from .engine.text import t

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
WESTERN = "cp1252"
CODE_PAGES = {
    WESTERN: t("Western European"),
    "cp1250": t("Central European"),
    "cp1257": t("Baltic"),
    "cp1251": t("Cyrillic"),
    "cp1253": t("Greek"),
    "cp1254": t("Turkish"),
    "cp1255": t("Hebrew"),
    "cp1256": t("Arabic"),
    "cp874": t("Thai"),
    "cp932": t("Japanese"),
    "cp949": t("Korean"),
    "gb18030": t("Simplified Chinese"),
    "big5hkscs": t("Traditional Chinese"),
    "mac-roman": t("Western European, from an old Mac"),
}
_ONE_FOR_EACH_SCRIPT = (WESTERN, "cp1251", "cp1253", "cp1255", "cp1256", "cp874", "cp932", "cp949", "gb18030")
"""A few names are too little to tell two code pages of one script apart."""


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes, code_page: str = "") -> Decoded:
    """With a `code_page`, the text is in that or in Unicode."""
    # With its models it takes 30 MB, which a bridge that reads no file need not hold.
    import chardet

    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=(*_UNICODE, *([code_page] if code_page else _ONE_FOR_EACH_SCRIPT)),
        no_match_encoding=code_page or WESTERN,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise invalid(
            t("This is not a text file. Turnline reads workbooks, CSV, Markdown, JSON, TOML and YAML.")
        )
    return Decoded(data.decode(encoding, "replace"), encoding)
