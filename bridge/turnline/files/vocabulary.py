"""The words that GMs use, in any game, for a combatant's fields, for the sides and for hiding."""

import re

from ..engine import limits
from ..engine.fields import Field
from ..engine.text import t
from .matching import closest_field, index_fields, lowercase_words

_SIDE_WORDS = {
    "pc": "PC, PCs, player, players, player character, party, hero, heroes, SC, SCs, Spieler, Held, Helden,"
    " PJ, PJs, joueur, joueurs, héros, jugador, jugadores, héroes",
    "npc": "NPC, NPCs, non-player character, monster, monsters, enemy, enemies, foe, foes, hostile, villain,"
    " villains, opponent, opponents, adversary, adversaries, NSC, NSCs, Gegner, PNJ, PNJs, ennemi, ennemis,"
    " monstre, monstres, enemigo, enemigos, monstruo, monstruos",
}
SIDES = {word: side for side, words in _SIDE_WORDS.items() for word in words.split(", ")}

COUNT = Field.number("count", t("Count"), 1, limits.COMBATANTS, aka=("quantity", "qty", "how many"))
HIDDEN = Field("hidden", "flag", t("Hidden"), aka=("hide", "is hidden", "secret"))
VISIBLE = Field.flag("visible", t("Visible"), aka=("shown", "revealed"))
COMBATANT_FIELDS = (
    Field("name", "text", t("Name"), aka=("names", "character", "character name", "combatant", "creature")),
    Field("id", "text", t("Id")),
    Field("side", "choice", t("Side"), aka=("pc/npc",)),
    Field("owners", "names", t("Played by"), aka=("owner", "player", "players", "player name")),
    HIDDEN,
    Field("alias", "text", t("Alias")),
    Field("portrait", "image", t("Portrait"), aka=("image", "picture")),
    Field("notes", "note", t("Notes"), aka=("note", "gm notes")),
    Field("wave", "text", t("Wave")),
    COUNT,
    VISIBLE,
)
"""The fields that a roster has in every game, as opposed to a game's stats."""
_HIDING_FIELDS = index_fields([VISIBLE, HIDDEN])

HIDING_WORDS = (
    *("hidden", "invisible", "unseen", "concealed", "secret", "hiding", "gmonly", "dmonly"),
    *("versteckt", "verborgen", "unsichtbar", "caché", "cachée", "cachés", "oculto", "oculta", "ocultos"),
)
SHOWING_WORDS = ("visible", "shown", "revealed", "seen", "public")
_ABOUT_HIDING = re.compile(
    r"\bhid|unhid|vis[ai]b|secre|conceal|seen\b|reveal|ambush|lurk|stealth|sneak|\bshow|\b[gd]m only"
    r"|\bsees?\b|private|public|versteck|verborg|sichtbar|geheim|cach[eé]|ocult|nascost|ukryt|скрыт"
)
_ABOUT_ABILITIES = re.compile(r"\b(traits?|tags?|skills?|attacks?|feats?|senses?|spells?)\b")
_TELLING_WORDS = "|".join(word for word in HIDING_WORDS if word != "secret")
_SAYS_HIDDEN = re.compile(rf"(?<!not )(?<!never )(?<!see )(?<!sees )\b({_TELLING_WORDS}|[gd]m only)\b")
HIDDEN_MARK = re.compile(
    rf" *[(\[](?:starts? )?(?:{'|'.join(HIDING_WORDS)})[)\]]| [-–—] hidden$", re.IGNORECASE
)
"""A remark in a name, as in "Assassin (hidden)"."""

_POSSIBLE_TITLES = {
    "name": "monster, monsters, monster name, creature name, creatures, npc, npcs, npc name, enemy, enemies,"
    " foe, hero, pc, pc name, characters, combatants, char, full name, unit, who, nom, nombre, nome, naam,"
    " namn, navn, imię, имя, créature, criatura, personnage, personaje, figur, kreatur, gegner, monstre,"
    " monstruo",
    "hidden": "invisible, unseen, concealed, hiding, hidden from players, hide from players, starts hidden,"
    " start hidden, is invisible, not visible, gm only, dm only, versteckt, verborgen, caché, oculto",
    "visible": "visibility, is visible, visible to players, shown to players, show to players, show, seen,"
    " sichtbar",
    "count": "number, amount, num, copies, number appearing, no, nr, n, x, anzahl, quantité, qté, cantidad,"
    " nombre",
    "side": "type, team, faction, kind, role, group, allegiance, alignment, category, seite, camp, bando",
    "owners": "spieler, spielerin, joueur, joueuse, jugador, jugadora",
    "notes": "notizen, notas, remarques",
    "wave": "welle, vague, oleada",
    "is_pc": "pc, is pc, is player, player character",
    "is_npc": "npc, is npc, enemy, is enemy, monster",
    "health": "current hp, hp current, cur hp, curr hp, hp now, hp left, remaining hp, current health,"
    " health current, current hit points, hit points current, hps, hp average, average hp, avg hp, lp, lep,"
    " tp, leben, trefferpunkte, pv, pg, puntos de golpe, vida, salud",
    "max_health": "maximum hp, hp maximum, max hit points, hit points max, maximum hit points, total hp,"
    " hit point maximum, hp total",
    "health_dice": "hit points roll, hp roll, hp dice, hp formula",
    "temp": "temp hp, temporary hp, temporary hit points, thp",
    "initiative": "ini, iniciativa",
    "ac": "ca, rk, rüstungsklasse, classe d’armure, clase de armadura",
    "portrait": "img, img url, image url, portrait url, avatar",
}
POSSIBLE_FIELDS = [
    Field(name, "text", "", aka=tuple(titles.split(", "))) for name, titles in _POSSIBLE_TITLES.items()
]
"""These titles have their meaning only if their cells fit it and no other column has it."""


def might_hide(name: str) -> bool:
    """Whether a column or field of that name may be meant to keep someone from the players."""
    words = lowercase_words(name)
    is_about_hiding = closest_field(name, _HIDING_FIELDS) or _ABOUT_HIDING.search(words)
    # A column for Sneak Attack hides nobody.
    return says_hidden(name) or bool(is_about_hiding and not _ABOUT_ABILITIES.search(words))


def says_hidden(text: str) -> bool:
    """Whether a heading or a remark calls someone hidden."""
    words = lowercase_words(text)
    return words.replace(" ", "") in HIDING_WORDS or bool(_SAYS_HIDDEN.search(words))
