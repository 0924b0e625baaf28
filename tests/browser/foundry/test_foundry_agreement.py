"""A seeded evening on the double: after each deed, every token agrees with its card."""

import os
import random
from contextlib import suppress

import pytest

from browser.foundry.server import CELL
from driver import until

SEEDS = range(int(os.environ.get("TURNLINE_SEEDS", 2)))

BOTH_SIDES = """() => {
  const view = game.modules.get("turnline").api.view();
  const tokens = canvas.scene.tokens.map(({id, x, y, hidden, actor}) => [id, {
    x, y, hidden, health: actor.system.hp.value, prone: actor.statuses.has("prone"),
  }]);
  return [Object.fromEntries(tokens), view];
}"""


class Evening:
    """Each deed gives the tokens whose fields it may change, as (token, field), or None for any."""

    def __init__(self, mill, seed):
        self.mill, self.random, self.log = mill, random.Random(seed), []
        self.gm = mill.begin()
        self.tokens = self.settled()

    def send(self, **command):
        self.gm.page.evaluate(
            "(command) => game.modules.get('turnline').api.send(command).catch(() => {})", command
        )

    def drag(self, id):
        taken = {(token["x"] // CELL, token["y"] // CELL) for token in self.tokens.values()}
        column, row = self.tokens[id]["x"] // CELL, self.tokens[id]["y"] // CELL
        spaces = {(x, y) for x in range(column - 2, column + 3) for y in (7, 8, 9) if 1 <= x <= 11} - taken
        x, y = self.random.choice(sorted(spaces))
        if (
            sum((token["x"], token["y"]) == (column * CELL, row * CELL) for token in self.tokens.values())
            == 1
        ):
            self.gm.drag(id, x - column, y - row)
            self.gm.sees_at(id, x, y)
        return {(id, "x"), (id, "y")}

    def edit(self, id):
        self.gm.run(f"token('{id}').actor.update({{'system.hp.value': {self.random.randint(1, 12)}}})")
        return {(id, "health")}

    def hide_on_the_map(self, id):
        self.gm.run(f"token('{id}').update({{hidden: !token('{id}').hidden}})")
        return {(id, "hidden")}

    def hide_on_the_track(self, id):
        self.send(action="reveal" if self.tokens[id]["hidden"] else "hide", args={"target": self.gm.id(id)})
        return {(id, "hidden")}

    def delete(self, id):
        if id == "wolf":
            self.gm.run("token('wolf').delete()")
        return set()

    def damage(self, id):
        self.send(
            action="adjust_health", args={"targets": [self.gm.id(id)], "amount": self.random.choice((-2, 1))}
        )
        return {(id, "health")}

    def shove_or_trip(self, id):
        actor, action = (
            self.gm.view["turns"][0]["actor"],
            self.random.choice(("maneuver.shove", "maneuver.trip")),
        )
        target = self.gm.id(id)
        self.send(action=action, actor=actor, args={"target": target}, rolls={actor: [2], target: [0]})
        return {(id, "x"), (id, "y"), (id, "prone")}

    def end_turn(self, _id):
        self.send(action="end_turn", actor=self.gm.view["turns"][0]["actor"])
        return set()

    def undo(self, _id):
        if self.gm.view["step"] > self.start:
            self.send(action="undo")

    def reconnect(self, _id):
        self.gm.page.reload()
        self.gm.until("window.double")
        self.gm.view_until("view.status === 'running'")
        return set()

    def apart(self):
        tokens, view = self.gm.page.evaluate(BOTH_SIDES)
        found = list(view.get("writes", []))
        for card in view["combatants"]:
            token = tokens.get(card["token"].split(".")[-1])
            facts = {axis: (card["position"][axis] - 0.5) * CELL for axis in "xy"}
            facts |= {"hidden": card.get("hidden", False), "health": card["health"]["value"]}
            facts["prone"] = any(effect["label"] == "Prone" for effect in card.get("effects", []))
            if token != (None if card.get("token_gone") else facts):
                found.append((card["name"], facts, token))
        return found, tokens

    def settled(self):
        """A command is answered before its view arrives, so that is waited for too."""
        rev, seen = self.mill.ask("GET", f"/encounters/{self.gm.view['id']}")["rev"], []
        self.gm.view_until(f"view.rev >= {rev}")
        with suppress(AssertionError):
            until(lambda: seen.append(self.apart()) or not seen[-1][0])
        found, tokens = seen[-1]
        assert not found, f"After {self.log[-6:]}: {found}"
        return tokens

    def play(self, steps):
        self.start = self.gm.view["step"]
        deeds = [self.drag, self.undo, self.damage, self.shove_or_trip] * 2
        deeds += [
            self.edit,
            self.hide_on_the_map,
            self.hide_on_the_track,
            self.delete,
            self.end_turn,
            self.reconnect,
        ]
        for _ in range(steps):
            listed = {card["token"].split(".")[-1] for card in self.gm.view["combatants"]}
            deed, id = self.random.choice(deeds), self.random.choice(sorted(listed & self.tokens.keys()))
            self.log.append(f"{deed.__name__} {id}")
            before, allowed = self.tokens, deed(id)
            self.tokens = self.settled()
            changed = {
                (name, field)
                for name, token in self.tokens.items()
                for field, value in token.items()
                if value != before[name][field]
            }
            assert allowed is None or changed <= allowed, self.log[-6:]


@pytest.mark.parametrize("shape", ["v14"])
@pytest.mark.parametrize("seed", SEEDS)
def test_each_token_agrees_with_its_card_and_nothing_changes_unasked(mill, seed):
    Evening(mill, seed).play(40)
