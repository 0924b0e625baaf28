"""What one encounter may hold. docs/limits.md states these to users."""

COMBATANTS = 1000
"""So many may be in an encounter at once, and twice as many may have passed through it."""
EFFECTS = 1000
CHARACTERS = 200
STATS = 64
COUNTERS = 12
GEAR = 20
NAME = 120
TEXT = 500
NOTE = 12_000
ADDRESS = 2000
LIST = 200
NUMBER = 1_000_000
SECONDS = 10**10
DICE = 200
SIDES = 1000
AUTOMATIC_STEPS = 20_000
"""One command may set off this many units of play, so that a faulty ruleset cannot spin for ever."""
BOARD = 100
"""A board has at most this many spaces across, and as many down."""
