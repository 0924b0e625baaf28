"""Each property of the conformance check fails when the fault that it guards against is put back."""

import pytest
from msgspec.structs import replace

from turnline import Action, Field, offer, secret, who
from turnline.catalog import Catalog
from turnline.engine import forecast, identity, legality, take_back
from turnline.engine.actions import roster
from turnline.engine.tabletop import edits, overlay, sync
from turnline.engine.views import build, visibility
from turnline.orders.ticks import Ticks
from turnline.service import Encounter
from turnline.testing import ConformanceError, check_conformance

find, at = edits.find, visibility._is_hidden_at


class Skulking(Ticks):
    """A tick game in which each PC's turn hurts an NPC, and NPCs hide and light secret fuses."""

    def __init__(self):
        super().__init__(Catalog()["ticks"].manifest)
        self.id, self.manifest = "skulking", ""
        self.actions |= {"skulk": Action(self.skulk), "fuse": Action(self.fuse)}

    def skulk(self, scene, move):
        scene.say(f"{scene.go_unseen(move.by)} hides.")

    def fuse(self, scene, move):
        scene[move.by].stats["fuse"] = move["length"]
        scene.say(secret(f"{who(move.by)} lights a fuse.", of=move.by))

    def spend(self, scene, move):
        npcs = [id for id in scene.present if scene[id].side == "npc" != scene[move.by].side]
        if any(scene.peek(id, "fuse") == 7 for id in npcs):
            scene.say("Something hisses.")
        for id in [id for id in npcs if not scene.is_hidden(id)][:1]:
            scene.hurt(id, 1)
        super().spend(scene, move)

    def leave_out_plans(self, scene, id):
        scene[id].stats.pop("fuse", None)

    def offers(self, scene):
        yield from super().offers(scene)
        for turn in (turn for turn in scene.game.active if scene[turn.actor].side == "npc"):
            yield offer("skulk", "Skulk", actor=turn.actor)
        for id in (id for id in scene.present if scene[id].side == "npc"):
            yield offer("fuse", "Light a fuse", Field.number("length", "Length"), actor=id)


def forget_a_returning_token(patch):
    patch(sync, "_returning", lambda left, now, token, rev: replace(now, hidden=token.hidden, notes=""))


def replace_the_holder_of_an_id(patch):
    patch(roster, "identity_of", lambda recruit, earlier: identity.identity_of(recruit, None))


def miss_edits_off_the_track(patch):
    patch(edits, "find", lambda scene, one, old, new: find(scene, one, old, new) if one else ())


def leave_play_unsettled(patch):
    patch(overlay, "conclude", lambda *_: None)


def take_back_anything(patch):
    patch(take_back, "_seen_after", lambda *_: b"")


def stall_only_in_a_pause(patch):
    for module in legality, build:
        patch(module, "is_stalled", lambda snapshot, viewer: snapshot.state.paused and not viewer.gm)


def forecast_secret_events(patch):
    patch(forecast, "_leave_out_events", lambda *_: None)


def forecast_health(patch):
    patch(forecast, "_blur_health", lambda *_: None)


def forecast_plans(patch):
    patch(Skulking, "leave_out_plans", lambda *_: None)


def hide_the_past(patch):
    patch(visibility, "_is_hidden_at", lambda one, rev: at(one, None) or at(one, rev))


def announce_every_rewind(patch):
    patch(Encounter, "_was_seen", lambda *_: True)


def hand_on_out_of_order(patch):
    def hand_on(self, scene, mob):
        for id in sorted(mob, reverse=True):
            self.begin(scene, id)
            yield id

    patch(Ticks, "hand_on", hand_on)


CASES = [
    (forget_a_returning_token, "ticks", 4, "Identity"),
    (replace_the_holder_of_an_id, "ticks", 1, "Identity"),
    (miss_edits_off_the_track, "ticks", 0, "Hand edits"),
    (leave_play_unsettled, "ticks", 1, "Dead end: play waits"),
    (take_back_anything, "ticks", 0, "Take-back"),
    (stall_only_in_a_pause, "ticks", 1, "Secrecy: a pause"),
    (forecast_secret_events, "ticks", 0, "Secrecy: a secret event"),
    (forecast_health, Skulking(), 0, "Secrecy: an NPC’s health"),
    (forecast_plans, Skulking(), 2, "Secrecy: an NPC’s plan"),
    (hide_the_past, Skulking(), 0, "Journal"),
    (announce_every_rewind, "ticks", 0, "Leak: players are told"),
    (hand_on_out_of_order, "ticks", 0, "Repeat"),
]


def test_the_game_with_secrets_conforms_until_it_is_spoilt():
    assert check_conformance(Skulking(), seeds=[0, 2], steps=100)["skulk"]


@pytest.mark.parametrize(("put_back", "game", "seed", "fault"), CASES)
def test_a_fault_that_is_put_back_is_caught(put_back, game, seed, fault, monkeypatch):
    """It starts at a seed that was seen to meet the fault, and goes on if a change to a game moves that."""
    put_back(monkeypatch.setattr)
    with pytest.raises(ConformanceError, match=f"^{fault}"):
        check_conformance(game, seeds=range(seed, seed + 30), steps=100)
