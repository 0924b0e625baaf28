"""The data folder's small files: the owner's key and settings, and where its bridge last ran."""

import os
import re
import secrets
from pathlib import Path

import msgspec
import platformdirs

from .engine.errors import Refusal, invalid
from .engine.text import t

PORT = 8770
_KEY, _ADDRESS, _SETTINGS = "owner.key", "address", "settings.json"


class Settings(msgspec.Struct, frozen=True):
    """What the owner's page has chosen. It belongs to this computer, so it is in no backup."""

    home_network: bool = False
    address: str | None = None
    foundry_data: str | None = None


def default_folder() -> Path:
    return platformdirs.user_data_path("turnline", appauthor=False)


def known_key(folder: Path) -> str | None:
    return os.environ.get("TURNLINE_KEY", "").strip() or _read(folder / _KEY)


def new_secret() -> str:
    return secrets.token_urlsafe(24)


def owner_key(folder: Path) -> str:
    """The owner's key is made once. Deleting its file and starting again replaces it."""
    if key := known_key(folder):
        return key
    key = new_secret()
    _write(folder / _KEY, key)
    return key


def known_address(folder: Path) -> str:
    return _read(folder / _ADDRESS) or f"http://127.0.0.1:{PORT}"


def note_address(folder: Path, address: str) -> None:
    if _read(folder / _ADDRESS) != address:
        _write(folder / _ADDRESS, address)


def public_address(text: str, path: str) -> str:
    if not re.fullmatch(r"https?://[^/?#@\s]+/?", text):
        raise invalid(t("Give a scheme and a host with no path, as in https://turnline.example.org"), path)
    return text.rstrip("/")


def read_settings(folder: Path) -> Settings:
    try:
        return msgspec.json.decode(_read(folder / _SETTINGS) or "{}", type=Settings)
    except msgspec.DecodeError as error:
        problem = t(
            "{file} is damaged ({error}). Delete it to get the usual settings.",
            file=folder / _SETTINGS,
            error=error,
        )
        raise Refusal(problem, code="unavailable") from None


def change_settings(folder: Path, **changes: object) -> None:
    changed = msgspec.structs.replace(read_settings(folder), **changes)
    _write(folder / _SETTINGS, msgspec.json.encode(changed).decode())


def _read(path: Path) -> str | None:
    try:
        return path.read_text("utf-8-sig").strip() or None
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, UnicodeError) as error:
        raise Refusal(
            t("Turnline cannot read {path}: {error}", path=path, error=error), code="unavailable"
        ) from None


def _write(path: Path, text: str) -> None:
    """The file is swapped in whole, so a full disk cannot leave half of it."""
    partial = path.with_name(f"{path.name}.partial")
    try:
        partial.touch(mode=0o600)
        partial.write_text(text + "\n", "utf-8")
        partial.replace(path)
    except OSError as error:
        raise Refusal(
            t("Turnline cannot write {path}: {cause}.", path=path, cause=error.strerror), code="unavailable"
        ) from None
