"""Everyone at one table reads the same fight in their own language, and no more of it than in English."""

import json
import re
from base64 import b64encode

import pytest

from driver import OWNER, ROOT, TRIO_ROLLS, Fight, creature, trio, trio_fight
from turnline.bundled import samples
from turnline.testing import combatant

CODES = ["de", "fr", "es"]


def read(fight, code, route="", key=OWNER):
    return fight.bridge.ask("GET", f"{fight.path}{route}?lang={code}", key=key)


def journal(fight, code, key=OWNER):
    return [line["text"] for line in read(fight, code, "/journal", key)["lines"]]


def test_one_journal_is_read_in_four_languages(bridge):
    fight = trio_fight(bridge)
    fight.do("drop", target="wolf")
    lines = {code: journal(fight, code) for code in ("en", *CODES)}
    assert len({len(one) for one in lines.values()}) == 1
    for code in CODES:
        assert set(lines[code]).isdisjoint(lines["en"])
        assert "Wolf" in lines[code][-1]


def test_sockets_at_one_table_each_get_their_language_and_a_relay_each_players(bridge):
    fight = trio_fight(bridge)
    gm, ann = fight.socket(lang="de"), fight.socket(fight.invite("ann")["key"], lang="fr")
    hers = ann.receive("view")
    assert "Runde" not in json.dumps(hers)
    assert hers["view"]["waiting"] == read(fight, "fr")["waiting"]
    assert gm.receive("view")["view"]["waiting"] == read(fight, "de")["waiting"]
    gm.ask(type="watch", encounters=[fight.id], users=["ann", "bob"], langs={"bob": "es"})
    watched = {one["user"]: one["view"]["waiting"] for one in (gm.receive("watched"), gm.receive("watched"))}
    assert watched == {"ann": read(fight, "de")["waiting"], "bob": read(fight, "es")["waiting"]}
    command = {"action": "end_turn", "actor": "bo"}
    refused = gm.ask(type="command", id="early", encounter=fight.id, **command, **{"as": "bob"})["error"]
    direct = {
        code: bridge.call("POST", f"{fight.path}/commands?as=bob&lang={code}", command).json()["error"]
        for code in ("en", "es")
    }
    assert refused["message"] == direct["es"]["message"] != direct["en"]["message"]


@pytest.mark.parametrize("code", CODES)
def test_what_users_typed_stays_though_it_is_one_of_our_messages(bridge, code):
    cast = [*trio()[:2], creature("wolf", name="Undo", notes="Health")]
    fight = Fight(bridge, "home-defiant", *cast, name="Encounter", options={"reactions": False})
    fight.do("start", rolls=TRIO_ROLLS)
    for label in ("Move", "{name} is out.", "100% {0}"):
        fight.do("add_effect", target="wolf", label=label)
        assert label in journal(fight, code)[-1]
    view = read(fight, code)
    wolf = view["combatants"][2]
    assert (view["name"], wolf["name"], wolf["notes"]) == ("Encounter", "Undo", "Health")
    assert [one["label"] for one in wolf["effects"]] == ["Move", "{name} is out.", "100% {0}"]


@pytest.mark.parametrize("code", CODES)
def test_a_secret_is_kept_in_every_language(bridge, code):
    lurker = creature("zqlurker", hidden=True, health=731)
    spy = creature("x1", name="Zqspy", alias="Pilgrim", health=842)
    fight = Fight(bridge, "home-defiant", trio()[0], lurker, spy, options={"reactions": False})
    fight.do("start", rolls={"ana": [1], "zqlurker": [2], "x1": [0]})
    fight.do("attack.strike", "zqlurker", target="x1", rolls={"zqlurker": [2], "x1": [0]})
    fight.do("adjust_health", targets=["x1"], amount=-1)
    key = fight.invite("ann")["key"]
    for who, knows in ((key, False), (OWNER, True)):
        told = [read(fight, code, route, who) for route in ("", "/journal")]
        told += [
            bridge.call("GET", f"{fight.path}/recap?format={kind}&lang={code}", key=who).text
            for kind in ("md", "html")
        ]
        for text in map(str, told):
            assert bool(re.search("(?i)zqlurker|zqspy", text)) == knows
            assert not re.search("[\x01-\x07\x0e-\x14]|\\\\x1[0-4]", text)
    assert not re.search(r"\b8[34]\d\b", " ".join(journal(fight, code, key)))


def test_a_journal_from_before_translations_is_still_read_in_english(bridge):
    saved = (ROOT / "tests/saves/format-2/ticks.json").read_bytes()
    fight = Fight.existing(
        bridge, "old-words", bridge.ask("POST", "/api/imports?table=old-words", raw=saved)["id"]
    )
    stored = journal(fight, "en")
    fight.do("spend", "b", slots=5)
    assert journal(fight, "de")[: len(stored)] == stored
    assert journal(fight, "de")[-1] != journal(fight, "en")[-1]


@pytest.mark.parametrize(
    "text",
    [
        "Name;Seite;Gespielt"
        " von;Fokus;Geschick;Lebenspunkte;Versteckt\nAna;SC;ann;4;2;9;nein\nOrk;NSC;;2;3;5;ja",
        "Nom;Camp;Joué par;Focalisation;Dextérité;Points de"
        " vie;Caché\nAna;PJ;ann;4;2;9;non\nOrk;PNJ;;2;3;5;oui",
        "Nombre;Bando;Jugador;Enfoque;Destreza;Puntos de vida;Oculto\nAna;PJ;ann;4;2;9;no\nOrk;PNJ;;2;3;5;sí",
    ],
    ids=CODES,
)
def test_a_roster_with_titles_in_another_language_comes_in(bridge, text):
    seen = bridge.ask(
        "POST", "/api/previews", {"file": b64encode(text.encode()).decode(), "ruleset": "home-defiant"}
    )
    ana, ork = seen["document"]["combatants"]
    assert (ana["name"], ana["side"], ana["owners"], ana.get("hidden", False)) == (
        "Ana",
        "pc",
        ["ann"],
        False,
    )
    assert (ana["stats"], ork["hidden"]) == ({"focus": 4, "dexterity": 2, "health": 9}, True)


def test_a_files_doubts_are_in_the_readers_language(bridge):
    asked = {
        "file": b64encode(b"Name,Focus,Dexterity,Martial,HP\nBo,1,1,1,1\n,2,2,2,2").decode(),
        "ruleset": "home-defiant",
    }
    (doubt,) = bridge.ask("POST", "/api/previews?lang=de", asked)["doubts"]
    assert doubt["text"].startswith("Zeile 3: ")


def say(fight, code, action, **args):
    return fight.bridge.ask("POST", f"{fight.path}/commands?lang={code}", {"action": action, "args": args})


@pytest.mark.parametrize(
    ("code", "typed"), [("en", "Frightened"), ("de", "Verängstigt"), ("fr", "Effrayé"), ("es", "Asustado")]
)
def test_a_condition_typed_in_any_language_has_its_rules(bridge, code, typed):
    fight = Fight(
        bridge, "pathfinder-2e", combatant("ana", "pc", perception=5), combatant("orc", perception=1)
    )
    fight.do("start", rolls={"ana": [15], "orc": [2]})
    say(fight, code, "add_effect", target="ana", label=f"{typed} 2")
    (effect,) = fight.do("end_turn", "ana")["combatants"][0]["effects"]
    assert (effect["condition"], effect["label"]) == ("frightened", f"{typed} 1")


def test_a_characters_condition_is_shown_in_the_readers_language(bridge):
    id = bridge.ask("POST", "/api/characters?table=ailing", {"name": "Ana", "condition": "Poisoned"})["id"]
    bridge.ask("PATCH", f"/api/characters/{id}?table=ailing&lang=de", {"condition": "blind"})
    (ana,) = bridge.ask("GET", "/api/characters?table=ailing&lang=de")["characters"]
    shown = {one["condition"]: one["label"] for one in ana["conditions"].values()}
    assert shown == {"poisoned": "Vergiftet", "blinded": "blind"}


def test_a_condition_is_still_translated_after_its_form_has_been_sent_back(bridge):
    fight = trio_fight(bridge)
    view = say(fight, "de", "add_effect", target="wolf", condition="poisoned")
    (choice,) = next(one for one in view["offers"] if one["action"] == "edit_effect")["fields"][0]["choices"]
    assert choice["values"]["label"] == "Vergiftet"
    say(fight, "de", "edit_effect", effect=choice["value"], **choice["values"] | {"until": "turn_end"})
    assert fight.view()["combatants"][2]["effects"][0]["label"] == "Poisoned"


@pytest.mark.parametrize("code", CODES)
def test_every_sample_comes_in_the_readers_language_and_opens(bridge, code):
    english, translated = (bridge.ask("GET", f"/api/samples?lang={one}")["samples"] for one in ("en", code))
    assert english == samples()
    for before, sample in zip(english, translated, strict=True):
        assert sample["name"] != before["name"]
        bridge.ask("POST", "/api/encounters", sample | {"table": f"{code}-{sample['ruleset']}"})


@pytest.mark.parametrize("code", CODES)
def test_a_sheet_in_english_is_matched_whatever_its_reader_speaks(bridge, code):
    fight = Fight(bridge, "dnd-5e", combatant("ana", "pc"))
    games = bridge.ask("GET", f"/api/games?lang={code}")["games"]
    game = next(one for one in games if one["id"] == "dnd-5e")
    for stats in (read(fight, code)["stats"], game["stats"]):
        most = next(one for one in stats if one["name"] == "max_health")
        assert most["label"] != "Maximum health"
        assert "Maximum health" in most["aka"]


@pytest.mark.parametrize("format", ["md", "html"])
@pytest.mark.parametrize("code", CODES)
def test_a_recap_in_any_language_is_not_taken_for_a_roster(bridge, code, format):
    recap = bridge.call("GET", f"{trio_fight(bridge).path}/recap?format={format}&lang={code}").content
    seen = bridge.ask("POST", "/api/previews", {"file": b64encode(recap).decode(), "ruleset": "dnd-5e"})
    assert seen["kind"] == "recap"


def test_a_copy_is_named_in_the_language_of_whoever_makes_it(bridge):
    fight = trio_fight(bridge)
    id = bridge.ask("POST", f"{fight.path}/duplicate?lang=de", {})["id"]
    assert bridge.ask("GET", f"/api/encounters/{id}")["name"] == f"{fight.view()['name']} (Kopie)"
