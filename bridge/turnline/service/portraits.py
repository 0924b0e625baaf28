"""Uploaded portraits. An address cannot be guessed, and only a view that shows the face gives it out."""

import re
import secrets
from collections.abc import Iterable, Mapping
from contextlib import suppress

import msgspec

from ..engine.errors import Refusal, invalid
from ..engine.text import t
from ..store import Store
from ..store.database import Statement
from .pacing import give_way

LARGEST = 1024 * 1024
PER_TABLE = 100 * LARGEST
"""Both are in bytes."""

_ADDRESS = re.compile(rb"portraits/([0-9a-f]{32})")
# A browser could run a script in any other kind of image, such as SVG.
_SIGNATURES = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
}


def media_type(image: bytes) -> str:
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, image, re.DOTALL):
            return kind
    raise invalid(t("A portrait must be a PNG, JPEG, GIF or WebP image."))


def upload(store: Store, table: str, image: bytes) -> str:
    """Keeps an image, once, and gives its address."""
    id = store.portraits.find(table, image) or secrets.token_hex(16)
    if statements := statements_to_add(store, table, {id: image}):
        store.database.write(*statements)
    return f"portraits/{id}"


def statements_to_add(store: Store, table: str, images: Mapping[str, bytes]) -> list[Statement]:
    """When the table is full, its unused images are deleted to make room."""
    for id, image in images.items():
        media_type(image)
        if len(image) > LARGEST:
            raise Refusal(t("A portrait is at most {most} bytes.", most=LARGEST), code="too_large")
        if not _ADDRESS.fullmatch(f"portraits/{id}".encode()):
            raise invalid(t("A portrait has an id that Turnline did not make."))
    sizes = store.portraits.sizes(table)
    new = {id: image for id, image in images.items() if id not in sizes}
    wanted, unused = sum(map(len, new.values())), set[str]()
    if new and sum(sizes.values()) + wanted > PER_TABLE:
        unused = sizes.keys() - images.keys() - _in_use(store, table)
        if sum(size for id, size in sizes.items() if id not in unused) + wanted > PER_TABLE:
            problem = t(
                "A table keeps at most {number} MB of portraits. Delete old encounters to make room.",
                number=PER_TABLE // LARGEST,
            )
            raise Refusal(problem, code="too_large")
    deletions = [store.portraits.deleting(table, id) for id in unused]
    return deletions + [store.portraits.putting(table, id, image) for id, image in new.items()]


def used_by(store: Store, table: str, holders: Iterable[object]) -> dict[str, bytes]:
    """The table's images whose addresses are anywhere in these."""
    ids = sorted({id for holder in holders for id in _ids_in(holder)})
    return {id: image for id in ids if (image := store.portraits.image(id, table))}


def _ids_in(holder: object) -> set[str]:
    return {id.decode() for id in _ADDRESS.findall(msgspec.json.encode(holder))}


def _in_use(store: Store, table: str) -> set[str]:
    used = _ids_in([store.characters.at(table), store.library.entries(table, "template")])
    for record in store.encounters.records(table):
        with suppress(Refusal):
            used |= _ids_in([store.encounters.cast(record.id), record.picture])
        give_way()
    return used
