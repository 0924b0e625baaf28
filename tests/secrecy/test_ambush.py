"""Twin fights that differ in whether a hidden creature exists at all.

Given the same visible rolls and cards, and until it acts on someone, the players' tracks show the same order,
gaps and numbers whenever a visible creature is up.
"""

import os
import random

import pytest

from turnline.catalog import Catalog
from turnline.engine.dice import Cup, Roll
from turnline.testing import Table, combatant
from turnline.testing.random_play import Improviser, leads_on

CATALOG = Catalog()
SEEDS = range(int(os.environ.get("TURNLINE_SEEDS", 3)))
TURNS = 14
LURKER = "lurker"
IDS = ("ana", LURKER, "bo", "orc", "rat")


class Twin:
    """Each creature has dice of its own, so the lurker's rolls change nobody else's."""

    def __init__(self, game, seed, cast):
        self.game, self.dice, self.deals = game, {}, game in ("savage-worlds", "dragonbane")
        self.seed, self.improviser = seed, Improviser(CATALOG[game], seed)
        self.table = Table(game, *cast)

    def roll(self, roller, dice):
        """Each also has a fifth of a deck, so the lurker holds no card that another would have drawn."""
        own = self.dice.setdefault(roller, random.Random(f"{self.seed} {roller}"))
        # HERO rolls its ties again in each segment, even in one that is the lurker's alone.
        if self.game == "hero":
            own.seed(IDS.index(roller))
        faces = [own.randint(1, dice.sides) for _ in range(dice.count)]
        if self.deals:
            faces = [own.choice(range(IDS.index(roller) + 1, min(dice.sides, 52) + 1, len(IDS)))]
        return Roll(dice.score(faces), "digital", faces=tuple(faces))

    def play_on(self, view):
        """Makes the plainest move that leads on, with the hidden going first where there is a choice."""
        offers = [one for one in view["offers"] if leads_on(one) and not one.get("why")]
        offers.sort(
            key=lambda one: (one["actor"] != LURKER, one.get("gesture") != "next", len(one["fields"]))
        )
        self.improviser.random.seed(self.seed)
        command = self.improviser.command(offers[0], view, plain=True)
        args = command["args"] | ({"instigator": "ana"} if "instigator" in command["args"] else {})
        self.table.do(command["action"], command["actor"], args=args)

    def tracks(self):
        """What Ann sees each time that someone whom she sees is up, and all the clocks that she is shown."""
        seen, clocks = [], []
        for _ in range(4 * TURNS):
            self.play_on(self.table.view())
            view = self.table.view("ann")
            clocks.append((view["heading"], view["seconds"]))
            lanes = [
                (
                    lane["at"],
                    lane["label"],
                    [(card["label"], card["state"], card.get("score")) for card in lane["cards"]],
                )
                for lane in view["lanes"]
            ]
            track = view["heading"], view["seconds"], view.get("round"), lanes
            if (view["turns"] or view["layout"] == "list") and track not in seen[-1:]:
                seen.append(track)
            if len(seen) == TURNS:
                break
        return seen, clocks


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", list(CATALOG))
def test_the_players_track_is_the_same_with_and_without_a_hidden_creature(game, seed, monkeypatch):
    improviser = Improviser(CATALOG[game], seed)
    stats = [improviser.stats(complete=True, health=False) for _ in IDS]
    stats = [
        {
            name: min(own[name], 8) if type(own[name]) is int else own[name]
            for name in own
            if CATALOG[game].stat_fields[name].required
        }
        for own in stats
    ]
    people = ("ana", "pc", "ann"), (LURKER,), ("bo", "pc", "bob"), ("orc",), ("rat",)
    cast = [
        combatant(*one, **own) | {"hidden": one[0] == LURKER} for one, own in zip(people, stats, strict=True)
    ]
    results = []
    for everyone in cast, [one for one in cast if not one["hidden"]]:
        twin = Twin(game, seed, everyone)
        with monkeypatch.context() as patch:
            patch.setattr(Cup, "_given", lambda _, roller, dice, twin=twin: twin.roll(roller, dice))
            results.append(twin.tracks())
    (seen, clocks), (other, other_clocks) = results
    assert len(seen) > 1
    assert seen == other
    assert set(clocks) <= {*other_clocks, ("", 0)}
