import json

import pytest
from jsonschema import Draft202012Validator, ValidationError

from driver import ROOT, trio, trio_fight
from protocol.generate import generated


def check(name, message):
    schema = json.loads((ROOT / "manifests" / "protocol" / f"{name}.schema.json").read_text("utf-8"))
    Draft202012Validator(schema).validate(message)


def test_the_generated_schemas_and_types_are_current():
    stale = [path.name for path, text in generated().items() if path.read_text("utf-8") != text]
    assert stale == [], "run tests/protocol/generate.py"


def test_what_the_bridge_sends_fits_its_schemas(bridge):
    fight = trio_fight(bridge)
    gm = fight.socket()
    gm.ask(type="watch", encounters=[fight.id], users=["ann"])
    gm.send(type="lease")
    gm.ask(type="command", id="a", action="spend", actor="ana", args={"slots": 2})
    gm.ask(type="command", id="b", action="spend", actor="ana", args={"slots": 2})
    gm.close()
    assert {message["type"] for message in gm.heard} == {"view", "watched", "lease", "ack", "error"}
    for message in gm.heard:
        check("answer", message)
    check("view", fight.view())
    brief = fight.socket(compact=True)
    check("compact", brief.receive("view")["compact"])
    brief.close()


def test_the_schemas_tell_good_input_from_bad():
    check("encounter", {"ruleset": "home-defiant", "combatants": trio()})
    check("command", {"action": "spend", "actor": "ana", "args": {"slots": 4}, "rolls": {"ana": [3]}})
    with pytest.raises(ValidationError):
        check("encounter", {"ruleset": "home-defiant", "combatants": [{"side": "pc"}]})
    with pytest.raises(ValidationError):
        check("command", {"action": "spend", "rev": "seven"})
