"""The GM's overrides: the order, the marker, the cycle, bonds and re:Cycle Effects."""

from turnline import Move, Overrides, Recruit, Refusal, because, enlist, phrase, secret, t, who
from turnline.orders.parts import read_impact

from . import listed, turns
from .state import ROUND_SECONDS, ApexState, GameScene, slots, spot_of

MOST_BONDS = 20
NOT_BEGUN = because("That takes an engagement that is further along.", "P1")


class PhaseOverrides(Overrides[ApexState]):
    grant_line = phrase("The GM grants {name} an extra Action Slot.")
    grant_is_secret = True
    closed = staticmethod(NOT_BEGUN)

    def end_turn(self, scene: GameScene, id: str) -> None:
        turns.end_phase(scene)

    def interrupt(self, scene: GameScene, id: str, move: Move) -> None:
        """It replaces their phase in this cycle if that is still to come."""
        game, spot = scene.game, spot_of(scene, id)
        if spot.key in game.active:
            raise Refusal(t("{name}’s phase has begun already.", name=who(id)))
        for interrupted in list(scene.state.acting):
            scene.suspend_turn(interrupted)
        game.done = [key for key in game.done if key != spot.key]
        turns.reach(scene, spot)

    def add_action(self, scene: GameScene, id: str) -> None:
        scene[id].counters["slots"] = slots(scene, id) + 1

    def move_before(self, scene: GameScene, key: str, before: str | None, move: Move) -> str:
        """Whoever has had a phase in this cycle gets no second one, and whoever has not still gets theirs."""
        game, spot = scene.game, spot_of(scene, key)
        anchor = spot_of(scene, before) if before else None
        game.order.remove(spot)
        # The end of a cycle is the spot in front of the marker.
        if not anchor and game.stage == "cycle" and not game.from_top and spot.key != game.marker:
            anchor = game.spot(game.marker)
        game.order.insert(game.order.index(anchor) if anchor else len(game.order), spot)
        spot.moved = True
        if before:
            return t("The GM moves {name} before {other}.", name=who(key), other=who(before))
        return t("The GM moves {name} to the end.", name=who(key))


ORDER = PhaseOverrides()


def skip_initialization(scene: GameScene, _: Move) -> None:
    turns.end_initialization(scene)
    scene.label = t("skipping Initialization")


def allow_initialization(scene: GameScene, move: Move) -> None:
    id = ORDER.check_present(scene, move["target"])
    scene.game.late = list(dict.fromkeys([*scene.game.late, id]))
    scene.say(t("The GM allows {name} a late Initialization Action.", name=who(id)), "override")


def move_marker(scene: GameScene, move: Move) -> None:
    game, spot = scene.game, spot_of(scene, move["target"])
    game.marker, game.intent = spot.key, ""
    turns.recount(game)
    scene.say(t("The GM makes {name} the Instigator.", name=who(spot.holder)), "override")


def set_cycle(scene: GameScene, move: Move) -> None:
    game, number = scene.game, move["cycle"]
    seconds = ROUND_SECONDS * (number - max(game.cycle, 1))
    game.cycle = number
    scene.say(t("The GM sets the cycle to {number}.", number=number), "override")
    scene.pass_time(max(seconds, -scene.state.seconds))


def add_recycle(scene: GameScene, move: Move) -> None:
    id = move["target"]
    listed.add_recycle(scene, id, move["label"], read_impact(move.args), is_secret=move["secret"])
    wording = t("The GM gives {name} a re:Cycle Effect: {label}", name=who(id), label=move["label"])
    scene.say(secret(wording) if move["secret"] else wording, "override")


def add_bond(scene: GameScene, move: Move) -> None:
    id, name = spot_of(scene, move["target"]).holder, move["bond"]
    bonds = scene.game.bonds.setdefault(id, {})
    if name in bonds:
        raise Refusal(t("{name} has a bond of that name already.", name=who(id)))
    if len(bonds) >= MOST_BONDS:
        raise Refusal(t("A combatant has at most {most} bonds.", most=MOST_BONDS), code="too_large")
    bonds[name] = scene.game.stage == "cycle"
    scene.say(t("The GM gives {name} a bond, {other}.", name=who(id), other=name), "override")


def remove_bond(scene: GameScene, move: Move) -> None:
    del scene.game.bonds[move["target"]][move["bond"]]
    scene.say(t("The GM removes {name}’s {bond}.", name=who(move["target"]), bond=move["bond"]), "override")


def refill_bond(scene: GameScene, move: Move) -> None:
    scene.game.bonds[move["target"]][move["bond"]] = True
    scene.say(t("The GM refills {name}’s {bond}.", name=who(move["target"]), bond=move["bond"]), "override")


def place_bond(scene: GameScene, move: Move) -> None:
    """The bond becomes a participant with one slot, for the same players, and joins as a latecomer (RP8)."""
    owner, name = move["target"], move["bond"]
    del scene.game.bonds[owner][name]
    stats = {"awareness": move["awareness"], "agility": move["agility"], "slots": 1}
    players, hidden = list(scene.cast[owner].owners), scene.is_hidden(owner)
    id = enlist(scene, Recruit(name, side=scene[owner].side, owners=players, hidden=hidden, stats=stats))
    scene.say(t("The GM gives {name} a place in the order.", name=who(id)), "override")
