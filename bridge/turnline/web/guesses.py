"""Slows the guessing of keys, without letting a stranger lock a table out.

Behind a tunnel every caller has the same address, so all wrong keys share one allowance. The keys that the
bridge makes cannot be guessed, and always work. Only an owner's key that someone chose can be weak. While
the allowance is spent, such a key gets the same answer as a wrong one, so a guess made then learns nothing.
"""

from ..engine.errors import Refusal
from ..engine.text import t
from ..service import Caller
from ..service.access import Access
from . import limits


def is_weak(key: str) -> bool:
    return len(key) < limits.STRONG_KEY_LENGTH or len(set(key)) < limits.STRONG_KEY_VARIETY


class Guesses:
    def __init__(self, owner_key: str) -> None:
        self.weak_owner_key = is_weak(owner_key)
        self._allowance = limits.Bucket(limits.GUESSES_A_MINUTE, limits.GUESSES_A_MINUTE / 60)

    def caller(self, access: Access, secret: str | None) -> Caller:
        spent = self._allowance.is_empty()
        try:
            caller = access.caller(secret)
            if not (spent and self.weak_owner_key and caller.is_owner):
                return caller
        except Refusal as refusal:
            if refusal.code != "unauthorized" or not secret:
                raise
            if not spent:
                self._allowance.take()
                raise
        raise Refusal(t("Too many wrong keys have been tried here. Try again in a minute."), code="too_fast")
