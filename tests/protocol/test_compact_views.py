"""A compact view, filled in as docs/protocol.md says, is the whole view."""

import pytest

from driver import Fight, trio_fight
from turnline.catalog import Catalog
from turnline.testing.random_play import Improviser


class Reader:
    """A socket that asks for compact views, and the latest view of each of its feeds."""

    def __init__(self, fight, *key):
        self.socket, self.forms, self.views = fight.socket(*key, compact=True), [], {}
        self.listings = []

    def catch_up(self):
        self.socket.ask(type="command", action="nothing")
        for message in self.socket.heard:
            if "view" in message:
                self.views[message.get("user", "own")] = self.filled(message)
        self.socket.heard.clear()
        return self.views

    def filled(self, message):
        if message["view"] is None:
            assert "compact" not in message
            return None
        self.listings.append(listing := message["compact"])
        assert listing["kept"] <= len(self.forms)
        self.forms[listing["kept"] :] = listing["forms"]
        lists = {
            name: [self.forms[number] | {"actor": actor} for actor, number in listing[name]]
            for name in ("offers", "blocked")
        }
        return but_rev(message["view"] | lists)


def but_rev(view):
    return view | {"rev": 0}


def over_http(fight, key):
    reply = fight.bridge.call("GET", fight.path, key=key)
    return but_rev(reply.json()) if reply.ok else None


@pytest.mark.parametrize("ruleset", ["home-defiant", "echelon", "apex", "fluid", "ticks"])
def test_every_feed_of_a_compact_socket_holds_the_whole_view(bridge, ruleset):
    play = Improviser(Catalog()[ruleset], seed=3)
    fight = Fight(bridge, ruleset, *play.cast()[:5])
    key = fight.invite("ann")["key"]
    gm, ann = Reader(fight), Reader(fight, key)
    gm.socket.ask(type="watch", encounters=[fight.id], users=["ann"])
    for _ in range(50):
        view = fight.view()
        assert gm.catch_up()["own"] == but_rev(view)
        assert ann.catch_up()["own"] == gm.views["ann"] == over_http(fight, key)
        offers = [one for one in view["offers"] if one["action"] != "set_game"]
        onward = [one for one in offers if one.get("primary") or one.get("gesture") == "next"]
        chosen = play.random.choice(onward if onward and play.chance(0.5) else offers)
        command = play.missing_stats(view) if view.get("missing") else play.command(chosen, view)
        bridge.call("POST", f"{fight.path}/commands", command)
    assert len(ann.listings) > 5
    gm.socket.close()
    ann.socket.close()


def test_a_form_is_sent_once_whoever_is_offered_it(bridge):
    fight = trio_fight(bridge)
    gm = Reader(fight)
    gm.catch_up()
    fight.do("spend", "ana", slots=4)
    assert "attack.strike" in [
        one["action"] for one in gm.catch_up()["own"]["offers"] if one["actor"] == "bo"
    ]
    assert [form["action"] for form in gm.forms].count("attack.strike") == 1
    gm.socket.close()


def test_forms_start_afresh_before_they_pile_up(bridge):
    fight = trio_fight(bridge)
    gm = Reader(fight)
    # Each effect lengthens the two forms that list them all: 60 of 100 letters make over 360 kB.
    for number in range(60):
        view = fight.do("add_effect", target="wolf", label=f"{number:x>100}", until="removed")
        assert gm.catch_up()["own"] == but_rev(view)
    assert 0 in [listing["kept"] for listing in gm.listings[1:]]
    gm.socket.close()
