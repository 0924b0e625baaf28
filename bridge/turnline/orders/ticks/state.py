"""A tick game stores its sequence and its elapsed time beside the timeline."""

from ...engine.scene import Scene
from ..timeline import Timeline


class TicksState(Timeline, omit_defaults=True):
    sequence: int = 1
    played: bool = False
    """Whether anyone has had a turn in this sequence."""
    elapsed: int = 0
    """Ticks so far, since one may be a fraction of a second."""


GameScene = Scene[TicksState]
