"""Any game that counts ticks, set up by a TOML manifest and no code. docs/rules/ticks.md has the keys."""

from .rules import Ticks

__all__ = ["Ticks"]
