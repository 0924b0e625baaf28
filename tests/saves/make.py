"""Stops a fight of each game in mid-turn, and keeps its store and its export as a new format's fixtures.

Run it once for each new format: `cd tests && ../.venv/bin/python -m saves.make`. It never overwrites one.
"""

import tempfile
from pathlib import Path

from driver import PIXEL, Bridge, Fight, creature, offered
from turnline.service.exports import FORMAT
from turnline.store.database import backup
from turnline.testing import combatant


def _answer(fight, actor, choice, **more):
    prompt = next(one for one in fight.view()["prompts"] if one["actor"] == actor)
    fight.do("answer", actor, prompt=prompt["id"], choice=choice, **more)


def home_defiant(open_fight):
    """Ana moves, the wolf Exploits with 3 hits against 1, and Ana is asked whether she Dodges."""
    fight = open_fight(
        creature("ana", "pc", "ann", focus=4, health=9, speed=5, position={"x": 0, "y": 0}),
        creature("bo", "pc", "bob", focus=3, position={"x": 9, "y": 9}),
        creature("wolf", health=5, position={"x": 1, "y": 0}),
        creature("lurker", focus=1, hidden=True, notes="Waits in the loft", position={"x": 20, "y": 0}),
    )
    fight.do("start", rolls={"bo": [3], "ana": [2], "wolf": [1], "lurker": [1]})
    fight.do("other", "bo", slots=8, long=True)
    fight.do("move.run", "ana", id="ana-moves")
    _answer(fight, "wolf", "exploit", rolls={"wolf": [3], "ana": [1]})
    return fight


def echelon(open_fight):
    """Kai has one action left, with 4 damage pending on the orc. A second blow of 1 was undone."""
    fight = open_fight(combatant("kai", "pc", "ann", spd=5, health=5), combatant("orc", spd=2, health=6))
    fight.do("start")
    fight.do("damage", "kai", target="orc", amount=4)
    fight.do("damage", "kai", target="orc", amount=1)
    fight.do("undo")
    return fight


def apex(open_fight):
    """It is the brute's phase in cycle 1, and Rook has spent 2 of his 3 slots on a trigger."""
    fight = open_fight(
        combatant("rook", "pc", "ann", awareness=4, agility=3, slots=3),
        combatant("brute", awareness=4, agility=2, slots=4),
    )
    fight.do("start", instigator="rook")
    fight.do("skip_initialization")
    fight.do("end_turn", "rook")
    fight.do("add_effect", target="brute", label="Enraged", until="turn_start", of="rook")
    fight.do("act", "brute", slots=1)
    fight.do("react", "rook", slots=2, trigger="parry")
    return fight


def fluid(open_fight):
    """A dispute in which the zombie has rolled 5, and Mara is asked for her real die."""
    fight = open_fight(combatant("mara", "pc", "ann", agility_die="d10"), combatant("zombie"))
    fight.do("start")
    fight.do("prefer", targets=["mara"], dice="real")
    fight.do("declare", "zombie", text="grabs")
    view = fight.do("declare", "mara", text="backs away")
    fight.do("dispute", cards=[card["key"] for card in view["lanes"][0]["cards"]], rolls={"zombie": [5]})
    return fight


def ticks(open_fight):
    """A has gone from 3 to 9, behind C, and B is up on 4."""
    fight = open_fight(combatant("a", "pc", "ann", start=3), combatant("b", start=4), combatant("c", start=9))
    fight.do("start")
    fight.do("spend", "a", slots=6)
    return fight


def dnd_5e(open_fight):
    """Ana is up with 2 temporary points and her reaction spent. The dragon burns for 3 as its turn starts."""
    fight = open_fight(
        combatant("ana", "pc", "ann", initiative=2, health=9),
        combatant("dragon", initiative=1, health=30, legendary=3),
    )
    fight.do("start", rolls={"ana": [15], "dragon": [12]})
    fight.do("adjust_health", targets=["ana"], amount=2, temp=True)
    fight.do("spend_counter", targets=["ana"], counter="reaction")
    fight.do("add_effect", target="dragon", condition="burning", amount="3", repeats="turn_start")
    return fight


def campaign(open_fight):
    """An ambush has ended, with its spy unmasked. Ana has a portrait, a greatsword, a poison and 3 health.

    The next fight is prepared, and a rehearsal of the ambush is running.
    """
    fight = open_fight(
        creature("ana", "pc", "ann", health=9), creature("spy", alias="Pilgrim") | {"id": "pilgrim"}
    )
    ask = fight.bridge.ask
    ask("POST", f"{fight.path}/party")
    fight.do("edit", target="ana", portrait=ask("POST", "/api/portraits?table=saved", raw=PIXEL)["address"])
    fight.do("add_action", label="Greatsword", damage=2, targets=["ana"])
    fight.do("start", rolls={"ana": [2], "pilgrim": [1]})
    fight.do("prefer", targets=["ana"], dodge="always")
    fight.do("add_status", target="ana", label="Poison", severity=2)
    fight.do("adjust_health", targets=["ana"], amount=-6)
    fight.do("reveal", target="pilgrim")
    fight.do("end")
    ask("POST", f"{fight.path}/next", {"name": "Next"})
    rehearsal = ask("POST", f"{fight.path}/duplicate", {"rehearsal": True})["id"]
    Fight.existing(fight.bridge, "saved", rehearsal).do("start")
    return fight


def board(open_fight):
    """On a board of 10 by 6 with a picture, Ana has run from 0,0 to 3,0. The lurker hides on 9,5."""
    fight = open_fight(
        creature("ana", "pc", "ann", focus=4, speed=5, position={"x": 0, "y": 0}),
        creature("lurker", focus=1, hidden=True, position={"x": 9, "y": 5}),
    )
    picture = fight.bridge.ask("POST", "/api/portraits?table=saved", raw=PIXEL)["address"]
    fight.do("set_board", columns=10, rows=6, picture=picture)
    fight.do("start", rolls={"ana": [2], "lurker": [1]})
    fight.do("move.run", "ana", path=[[x, 0] for x in range(4)])
    return fight


def dying(open_fight):
    """Ana has failed a death save, and is up. The mage keeps up a spell, to which his wolf is tied."""
    fight = open_fight(
        combatant("ana", "pc", "ann", initiative=0, health=9),
        combatant("mage", initiative=0, health=20),
    )
    fight.do("start", rolls={"mage": [15], "ana": [12]})
    view = fight.do("add_effect", target="mage", label="Conjuring", kept_by="mage")
    tie = {"summoner": "mage", "tied_to": view["combatants"][1]["effects"][1]["id"]}
    fight.do("add", combatant=combatant("wolf", health=4) | tie)
    fight.do("adjust_health", targets=["ana"], amount=-9)
    while not fight.view()["prompts"]:
        fight.do("end_turn", *fight.active())
    _answer(fight, "ana", "typed", value=5)
    return fight


def main():
    folder = Path(__file__).with_name(f"format-{FORMAT}")
    folder.mkdir()
    for play in (home_defiant, echelon, apex, fluid, ticks, dnd_5e, campaign, board, dying):
        name = play.__name__.replace("_", "-")
        game = {campaign: "home-defiant", board: "home-defiant", dying: "dnd-5e"}.get(play, name)
        with tempfile.TemporaryDirectory() as scratch:
            bridge = Bridge(scratch).start()
            try:
                fight = play(lambda *cast, at=bridge, game=game: Fight(at, game, *cast, table="saved"))
                assert offered(fight.view(), "undo")
                fight.invite("ann")
                bridge.ask(
                    "PUT", "/api/library/template/Heroes?table=saved", {"combatants": [{"name": "Ana"}]}
                )
                if play is not campaign:
                    bridge.ask("POST", "/api/characters?table=saved", {"name": "Ana"})
                (folder / f"{name}.json").write_bytes(bridge.call("GET", f"{fight.path}/export").content)
                backup(bridge.data, folder / f"{name}.sqlite3")
            finally:
                bridge.kill()


if __name__ == "__main__":
    main()
