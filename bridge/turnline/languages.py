"""Reads the translations: a gettext file for each language, and those that plug-ins bring."""

import io
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from .bundled import MANIFESTS
from .engine.language import ENGLISH, PLACEHOLDER, SPOKEN, Language

FOLDER = MANIFESTS / "languages"
_folders = [FOLDER]


def add_folder(folder: Path) -> None:
    if folder not in _folders:
        _folders.append(folder)
        for code in SPOKEN.keys() & {_code(path.stem) for path in folder.glob("*.po")} - {ENGLISH.code}:
            SPOKEN[code] = _read(code)


def files() -> list[Path]:
    return [path for folder in _folders for path in sorted(folder.glob("*.po"))]


def spoken() -> list[Language]:
    return [find(code) for code in sorted({_code(path.stem) for path in files()})]


def find(tag: str | None) -> Language:
    """The language for a tag such as `de` or `de-AT`, or else English."""
    whole = _code(tag or ENGLISH.code)
    for code in whole, whole.partition("-")[0]:
        if code not in SPOKEN and any(_code(path.stem) == code for path in files()):
            SPOKEN[code] = _read(code)
        if code in SPOKEN:
            return SPOKEN[code]
    return ENGLISH


def _code(tag: str) -> str:
    """A browser writes `pt-BR` where gettext has `pt_BR`."""
    return tag.replace("_", "-").lower()


def _read(code: str) -> Language:
    translations = NullTranslations()
    for path in files():
        if _code(path.stem) == code:
            translations.add_fallback(compiled(path))
    return Language(code, translations)


def compiled(path: Path) -> GNUTranslations:
    """A translation whose placeholders are not the message's is left out, as it could lose a name."""
    # An English table never pays for loading Babel.
    from babel.messages import mofile, pofile

    with path.open("rb") as file:
        catalog = pofile.read_po(file)
    for message in [one for one in catalog if one.id and not keeps_placeholders(one.id, one.string)]:
        catalog.delete(message.id)
    binary = io.BytesIO()
    mofile.write_mo(binary, catalog)
    return GNUTranslations(io.BytesIO(binary.getvalue()))


def keeps_placeholders(id: object, translated: object) -> bool:
    """One form of a plural may spell its count out."""
    is_plural = isinstance(id, tuple | list)
    wanted = set(PLACEHOLDER.findall(str(id)))
    forms = translated if isinstance(translated, tuple | list) else [translated]
    spared = {"count"} if is_plural else set()
    return all(wanted - spared <= set(PLACEHOLDER.findall(str(form))) <= wanted for form in forms)
