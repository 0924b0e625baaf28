"""A table in memory with a party and several encounters."""

from driver import creature
from turnline.engine.validation import load
from turnline.schemas import DOCUMENT
from turnline.service import copies
from turnline.service.campaign import characters
from turnline.testing import Table

ANA = creature("ana", "pc", "ann", health=9)
BY_NAME = {"name": "ANA", "side": "pc"}


class Campaign(Table):
    """Commands go to the encounter that was opened last."""

    def __init__(self, catalog=None):
        super().__init__("fluid", catalog=catalog)
        self.gm = self._caller(None)

    def prepare(self, *combatants, game="home-defiant", party=True, **more):
        document = {"ruleset": game, "combatants": list(combatants), "party": party} | more
        return self.open(self.service.create(self.gm, load(DOCUMENT, document))).id

    def open(self, id):
        self.id = id
        return self

    def next(self, **choices):
        return self.open(copies.next_fight(self.service, self.gm, self.id, **choices))

    def duplicate(self, **choices):
        return self.open(copies.duplicate(self.service, self.gm, self.id, **choices))

    def party(self):
        return characters.listing(self.service, self.gm)

    def character(self, name="Ana"):
        return next(one for one in self.party() if one["name"] == name)

    def edit(self, **changes):
        characters.change(self.service, self.gm, self.character()["id"], changes)

    def pc(self):
        return self.view()["combatants"][0]

    def hurt(self, amount):
        self.do("adjust_health", targets=[self.pc()["id"]], amount=-amount)

    def play(self, damage):
        self.do("start")
        self.hurt(damage)
        self.do("end")

    def actions(self):
        return {one["label"]: one for one in self.view()["options"].get("custom_actions", {}).values()}

    def shown(self):
        return self.service.current("main")
