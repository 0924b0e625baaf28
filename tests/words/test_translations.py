"""Each translation is whole and keeps its placeholders, on the bridge and in the panel."""

import json
import re

import pytest

from turnline import CONDITIONS, condition_named, languages, panel_words, t, tn
from turnline.bundled import VTT_MODULE
from turnline.engine.language import PLACEHOLDER, SPOKEN
from turnline.rulesets.fluid import Fluid
from turnline.testing import Table, combatant
from words.update import read, template

SHIPPED = ["de", "fr", "es"]
HEADER = 'msgid ""\nmsgstr "Content-Type: text/plain; charset=utf-8\\n"\n\n'


@pytest.fixture(scope="module")
def wanted():
    return {message.id for message in template() if message.id}


@pytest.mark.parametrize("code", SHIPPED)
def test_every_message_is_translated_with_its_placeholders(code, wanted):
    messages = {one.id: one.string for one in read(languages.FOLDER / f"{code}.po") if one.id}
    assert messages.keys() == wanted, "Run tests/words/update.py."
    assert [id for id, text in messages.items() if not (all(text) and text)] == []
    assert [id for id, text in messages.items() if not languages.keeps_placeholders(id, text)] == []


def placeholders(words, path=""):
    if isinstance(words, str):
        return {path: set(PLACEHOLDER.findall(words))}
    return {
        key: found for name in words for key, found in placeholders(words[name], f"{path}.{name}").items()
    }


@pytest.mark.parametrize("code", SHIPPED)
@pytest.mark.parametrize("folder", ["", "tabletop", "foundry", "planarally", "web"])
def test_the_panel_has_every_word_with_its_placeholders(code, folder):
    ours, english = (
        json.loads((VTT_MODULE / "lang" / folder / f"{one}.json").read_bytes()) for one in (code, "en")
    )
    assert placeholders(ours) == placeholders(english)


@pytest.mark.parametrize(
    ("code", "counted"),
    [
        ("en", ["0 rounds", "1 round", "2 rounds"]),
        ("de", ["0 Runden", "1 Runde", "2 Runden"]),
        ("fr", ["0 round", "1 round", "2 rounds"]),
        ("es-MX", ["0 rondas", "1 ronda", "2 rondas"]),
        ("tlh", ["0 rounds", "1 round", "2 rounds"]),
    ],
)
def test_plurals_follow_the_language(code, counted):
    assert [languages.find(code).say(tn("{count} round", "{count} rounds", n)) for n in range(3)] == counted


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A folder of translations, which is forgotten after the test."""
    monkeypatch.setattr(languages, "_folders", [languages.FOLDER])
    spoken = dict(SPOKEN)
    yield tmp_path
    SPOKEN.clear()
    SPOKEN.update(spoken)


@pytest.mark.parametrize(("name", "tag"), [("it", "it-CH"), ("pt_BR", "pt-BR")])
def test_a_new_language_is_a_file_and_what_it_lacks_or_spoils_stays_english(folder, name, tag):
    entries = 'msgid "Undo"\nmsgstr "Annulla"\n\nmsgid "{name} is out."\nmsgstr "È fuori."\n'
    (folder / f"{name}.po").write_text(HEADER + entries, "utf-8")
    languages.add_folder(folder)
    said = map(languages.find(tag).say, [t("Undo"), t("Redo"), t("{name} is out.", name="Ana")])
    assert list(said) == ["Annulla", "Redo", "Ana is out."]


def test_a_plugin_brings_its_own_translations(folder):
    (folder / "de.po").write_text(HEADER + 'msgid "Tides"\nmsgstr "Gezeiten"\n', "utf-8")

    class Tides(Fluid):
        id, title, translations = "tides", t("Tides"), str(folder)

    table = Table(Tides(), combatant("ana"))
    reader = table.service.access.caller("key").reading(languages.find("de"))
    assert table.encounter.view(reader.viewer).game == "Gezeiten"


def test_a_new_language_of_the_panel_is_a_file_and_falls_back_to_english(tmp_path, monkeypatch):
    monkeypatch.setattr(panel_words, "_FOLDER", tmp_path)
    (tmp_path / "en.json").write_text('{"TURNLINE": {"LanguageName": "English", "A": {"B": "b", "C": "c"}}}')
    (tmp_path / "it.json").write_text('{"TURNLINE": {"LanguageName": "Italiano", "A": {"B": "bi"}}}')
    assert panel_words.languages() == {"en": "English", "it": "Italiano"}
    assert json.loads(panel_words.merged("it", "web"))["TURNLINE"]["A"] == {"B": "bi", "C": "c"}


@pytest.mark.parametrize("code", SHIPPED)
def test_each_condition_has_a_name_of_its_own(code):
    language = languages.find(code)
    assert [condition_named(language.say(t(id.capitalize()))) for id in CONDITIONS] == list(CONDITIONS)


def test_every_key_that_the_panel_names_has_its_words():
    keys = set()
    for path in (VTT_MODULE / "lang").rglob("en.json"):
        keys |= {key.removeprefix(".TURNLINE.") for key in placeholders(json.loads(path.read_bytes()))}
    named = set()
    for path in VTT_MODULE.rglob("*.js"):
        named |= set(re.findall(r'"([A-Z][a-z]\w+(?:\.\w+)+)"', path.read_text("utf-8")))
    prefixes = ("", "Foundry.", "PlanarAlly.")
    assert len(named) > 300
    assert {name for name in named if keys.isdisjoint(prefix + name for prefix in prefixes)} == set()
