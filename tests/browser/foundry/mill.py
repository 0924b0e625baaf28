"""The world that the tests play in: Ana and Bo against a raider and a wolf, paired with a real bridge."""

import copy
import json

from browser.foundry.seats import Seat
from browser.foundry.server import install
from browser.foundry.worlds import Foundry

TRAITS = ("focus", "dexterity", "martial", "might", "survival", "speed")
HEALTH = {"health": "system.hp.value"}
SHEETS = {
    "home-defiant": {trait: f"system.traits.{trait}" for trait in TRAITS} | HEALTH,
    "echelon": {"spd": "system.traits.speed"} | HEALTH,
    "apex": {"awareness": "system.traits.focus", "agility": "system.traits.dexterity"},
    "fluid": {},
}
OPENING = {"ana": [4], "raider": [3], "bo": [2], "wolf": [1]}
"""Puts Ana, Raider, Bo and Wolf on slots 0 to 3."""


def sheet(*traits, health):
    return {"traits": dict(zip(TRAITS, traits, strict=True)), "hp": {"value": health, "max": health}}


class Mill(Foundry):
    def __init__(self, browser, shape, bridge):
        super().__init__(browser, shape, install(f"{bridge.url}/foundry/module.json"))
        self.bridge = bridge
        self.actor("ana", "Ana", "ann", **sheet(3, 2, 2, 3, 2, 5, health=8))
        self.actor("bo", "Bo", "ben", **sheet(2, 2, 2, 2, 2, 3, health=9))
        self.actor("raider", "Raider", **sheet(2, 1, 2, 2, 2, 4, health=5))
        self.actor("wolf", "Wolf", **sheet(1, 1, 2, 2, 2, 2, health=4))
        for id, at in {"ana": (4, 7), "raider": (5, 7), "bo": (2, 9), "wolf": (10, 8)}.items():
            self.token(id, id, at)
        self.combat("fight", "ana", "raider", "bo", "wolf")
        self.setting("format", 3)
        self.setting("fields", {game: {"character": paths, "npc": paths} for game, paths in SHEETS.items()})
        self.setting("game", "home-defiant")
        self.setting("adoption", "always")

    def setting(self, key, value):
        self.put(f"Setting.{key}", key=f"turnline.{key}", value=json.dumps(value))

    def play(self, system, game, **sheet):
        """Makes this a world of another system, in which everyone has this sheet."""
        self.packages = [system]
        self.setting("game", game)
        for actor in ("ana", "bo", "raider", "wolf"):
            self.documents[f"Actor.{actor}"]["system"] = copy.deepcopy(sheet)

    def forget_settings(self):
        """As a world in which the module has never run."""
        for setting in self.all("Setting"):
            if setting["key"].startswith("turnline."):
                del self.documents[f"Setting.{setting['_id']}"]

    def ask(self, method, path, **body):
        """The bridge's own answer, at this world's table."""
        return self.bridge.ask(method, f"/api{path}?table={self.id}", body or None)

    def defaults(self, game, **options):
        """With defaults of its own, a table plays by those and not by the game's first preset."""
        self.ask("PUT", f"/library/options/{game}", options=options)

    def join(self, user, beside=None, **more):
        return Seat(self.open(user, beside and beside.page, **more))

    def join_paired(self, user="gm", link=None, **more):
        """As a GM who paired this browser on an earlier evening."""
        if link is None:
            key = self.bridge.invite(self.id, user, "gm")["key"]
            link = {"address": self.bridge.url, "key": key}
        return self.join(user, stored={"turnline.pairings": json.dumps({self.id: link})}, **more)

    def begin(self, opening=OPENING, reactions=False, **more):
        """A paired GM who has started the fight on the timeline."""
        self.defaults("home-defiant", reactions=reactions)
        gm = self.join_paired(**more)
        gm.send("start", rolls=opening)
        return gm

    def heard_by(self, user):
        """Everything that the module has addressed to a user or to all, and the chat log, as text."""
        with self.lock:
            own = [sent for to, sent in self.relayed if to == user and sent.get("to") in (user, None)]
            return json.dumps([own, self.all("ChatMessage")], ensure_ascii=False)
