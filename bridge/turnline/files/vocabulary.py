"""The words that GMs use, in any game, for a combatant's fields, for the sides and for hiding."""

import re

from ..engine import limits
from ..engine.fields import Field
from .matching import closest_field, index_fields, lowercase_words

_SIDE_WORDS = {
    "pc": "PC, PCs, player, players, player character, party, hero, heroes",
    "npc": "NPC, NPCs, non-player character, monster, monsters, enemy, enemies, foe, foes, hostile, villain,"
    " villains, opponent, opponents, adversary, adversaries",
}
SIDES = {word: side for side, words in _SIDE_WORDS.items() for word in words.split(", ")}

COUNT = Field.number("count", "Count", 1, limits.COMBATANTS, aka=("quantity", "qty", "how many"))
HIDDEN = Field("hidden", "flag", "Hidden", aka=("hide", "is hidden", "secret"))
VISIBLE = Field.flag("visible", "Visible", aka=("shown", "revealed"))
COMBATANT_FIELDS = (
    Field("name", "text", "Name", aka=("names", "character", "character name", "combatant", "creature")),
    Field("id", "text", "Id"),
    Field("side", "choice", "Side", aka=("pc/npc",)),
    Field("owners", "names", "Played by", aka=("owner", "player", "players", "player name")),
    HIDDEN,
    Field("alias", "text", "Alias"),
    Field("portrait", "image", "Portrait", aka=("image", "picture")),
    Field("notes", "note", "Notes", aka=("note", "gm notes")),
    Field("wave", "text", "Wave"),
    COUNT,
    VISIBLE,
)
"""The fields that a roster has in every game, as opposed to a game's stats."""
_HIDING_FIELDS = index_fields([VISIBLE, HIDDEN])

HIDING_WORDS = ("hidden", "invisible", "unseen", "concealed", "secret", "hiding", "gmonly", "dmonly")
SHOWING_WORDS = ("visible", "shown", "revealed", "seen", "public")
_ABOUT_HIDING = re.compile(
    r"\bhid|unhid|vis[ai]b|secre|conceal|seen\b|reveal|ambush|lurk|stealth|sneak|\bshow|\b[gd]m only"
    r"|\bsees?\b|private|public|versteck|verborg|sichtbar|geheim|cach[eé]|ocult|nascost|ukryt|скрыт"
)

_POSSIBLE_TITLES = {
    "name": "monster, monsters, monster name, creature name, creatures, npc, npcs, npc name, enemy, enemies,"
    " foe, hero, pc, pc name, characters, combatants, char, full name, unit, who, nom, nombre, nome, naam,"
    " namn, navn, imię, имя",
    "hidden": "invisible, unseen, concealed, hiding, hidden from players, hide from players, starts hidden,"
    " start hidden, is invisible, not visible, gm only, dm only",
    "visible": "visibility, is visible, visible to players, shown to players, show to players, show, seen",
    "count": "number, amount, num, copies, number appearing, no, nr, n, x, anzahl",
    "side": "type, team, faction, kind, role, group, allegiance, alignment, category",
    "is_pc": "pc, is pc, is player, player character",
    "is_npc": "npc, is npc, enemy, is enemy, monster",
    "health": "current hp, hp current, cur hp, curr hp, hp now, hp left, remaining hp, current health,"
    " health current, current hit points, hit points current, hps",
    "max_health": "maximum hp, hp maximum, max hit points, hit points max, maximum hit points, total hp,"
    " hit point maximum, hp total",
    "health_dice": "hit points roll, hp roll, hp dice, hp formula",
    "portrait": "img, img url, image url, portrait url, avatar",
}
POSSIBLE_FIELDS = [
    Field(name, "text", "", aka=tuple(titles.split(", "))) for name, titles in _POSSIBLE_TITLES.items()
]
"""These titles have their meaning only if their cells fit it and no other column has it."""


def might_hide(name: str) -> bool:
    """Whether a column or field of that name may be meant to keep someone from the players."""
    return bool(closest_field(name, _HIDING_FIELDS) or _ABOUT_HIDING.search(lowercase_words(name)))
