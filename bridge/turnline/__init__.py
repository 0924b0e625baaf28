"""Turnline's public names: all that a ruleset needs. docs/plugins.md shows them in use."""

from .bundled import manifest_fields, manifest_presets, read_manifest
from .engine.action import Action, because
from .engine.actions.roster import enlist
from .engine.conditions import CONDITIONS, condition_named
from .engine.creature import Gear, Recruit
from .engine.dice import Dice
from .engine.errors import Refusal, invalid
from .engine.fields import Choice, Field, Scalar
from .engine.language import english
from .engine.model import (
    PRONE,
    Answer,
    Combatant,
    Counter,
    Effect,
    Gist,
    Impact,
    Move,
    Position,
    Prompt,
    Repeat,
    Until,
)
from .engine.offers import SETUP_GROUP, TURN_GROUP, Offer, assigned, offer
from .engine.ruleset import Preset, Ruleset
from .engine.scene import CLOCK, ROUND, Scene
from .engine.text import (
    clock,
    decimal,
    listing,
    names,
    numbers,
    phrase,
    plural,
    secret,
    someone,
    t,
    tn,
    who,
    with_messages,
)
from .engine.track import Board, Card, Lane, Meter, Outlook, Section, Track
from .engine.validation import load
from .engine.zero import Concentration, Zero
from .orders.overrides import Overrides
from .orders.rounds import RoundRules
from .orders.timeline import Timeline, TimelineRules

__all__ = [
    "CLOCK",
    "CONDITIONS",
    "PRONE",
    "ROUND",
    "SETUP_GROUP",
    "TURN_GROUP",
    "Action",
    "Answer",
    "Board",
    "Card",
    "Choice",
    "Combatant",
    "Concentration",
    "Counter",
    "Dice",
    "Effect",
    "Field",
    "Gear",
    "Gist",
    "Impact",
    "Lane",
    "Meter",
    "Move",
    "Offer",
    "Outlook",
    "Overrides",
    "Position",
    "Preset",
    "Prompt",
    "Recruit",
    "Refusal",
    "Repeat",
    "RoundRules",
    "Ruleset",
    "Scalar",
    "Scene",
    "Section",
    "Timeline",
    "TimelineRules",
    "Track",
    "Until",
    "Zero",
    "assigned",
    "because",
    "clock",
    "condition_named",
    "decimal",
    "english",
    "enlist",
    "invalid",
    "listing",
    "load",
    "manifest_fields",
    "manifest_presets",
    "names",
    "numbers",
    "offer",
    "phrase",
    "plural",
    "read_manifest",
    "secret",
    "someone",
    "t",
    "tn",
    "who",
    "with_messages",
]
