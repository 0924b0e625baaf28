"""Reads a tabletop's lists of tokens. Each list is whole, and most of it is as it was in the one before.

Checking every token again would make one token's move two to four times as slow.
"""

from typing import Any

import msgspec

from ..engine import limits
from ..engine.errors import inside
from ..engine.model import Token
from ..engine.validation import load
from ..schemas import TOKENS, TokenSchema
from .pacing import pacer

_TOKEN = TokenSchema()


class TokenReports:
    def __init__(self) -> None:
        self._last: dict[bytes, Token] = {}

    def read(self, message: dict[str, Any]) -> dict[str, Any]:
        """What `TOKENS` makes of a message. A token is checked only if its JSON is new."""
        listed = message.get("tokens")
        if not isinstance(listed, list) or len(listed) > limits.COMBATANTS:
            return dict(load(TOKENS, message))
        report: dict[str, Any] = load(TOKENS, message | {"tokens": []})
        read, pause = {}, pacer()
        for number, plain in enumerate(listed):
            text = msgspec.json.encode(plain)
            if (token := self._last.get(text)) is None:
                with inside("tokens", number):
                    token = load(_TOKEN, plain)
                pause()
            read[text] = token
            report["tokens"].append(token)
        self._last = read
        return report
