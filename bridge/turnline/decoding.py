"""The one place where a user's file is turned into text, be it a roster or a game of their own."""

from typing import NamedTuple

from .engine.errors import invalid

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
WESTERN = "cp1252"
CODE_PAGES = {
    WESTERN: "Western European",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp932": "Japanese",
    "cp949": "Korean",
    "gb18030": "Simplified Chinese",
    "big5hkscs": "Traditional Chinese",
    "mac-roman": "Western European, from an old Mac",
}


class Decoded(NamedTuple):
    text: str
    encoding: str


def decode(data: bytes, code_page: str = WESTERN) -> Decoded:
    """The text is in Unicode or in that one code page: a few names are too little to tell the pages apart."""
    # With its models it takes 30 MB, which a bridge that reads no file need not hold.
    import chardet

    encoding = chardet.detect(
        data,
        max_bytes=len(data) + 1,
        include_encodings=(*_UNICODE, code_page),
        no_match_encoding=code_page,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise invalid("This is not a text file. Turnline reads workbooks, CSV, JSON and TOML.")
    return Decoded(data.decode(encoding, "replace"), encoding)
