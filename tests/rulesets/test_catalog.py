"""The list of games: its order, the GM's folder, and ids that are taken."""

from importlib.metadata import EntryPoint, entry_points
from itertools import groupby

import pytest

from turnline import english
from turnline.catalog import ENTRY_POINTS, Catalog
from turnline.rulesets.fluid import Fluid
from turnline.testing import Table, combatant

TICK_GAMES = ["ticks", "splittermond", "exalted-2e", "feng-shui"]
MANIFEST = 'id = "{}"\ntitle = "{}"\n[opening]\nplace = "rank"\ndice = "d6"\n'


class Novel(Fluid):
    id = "novel"


class OwnApex(Fluid):
    id = "apex"


class OwnHero(Fluid):
    id = "hero"


class OwnTicks(Fluid):
    id = "ticks"


def group(catalog, id):
    return english(catalog.group_of(id))


def problems(catalog):
    return [english(line) for line in catalog.problems]


@pytest.fixture
def install(monkeypatch):
    """Adds a plug-in, which Python finds first. It finds ours in reverse."""

    def install(rules):
        plugin = EntryPoint("plugin", f"{__name__}:{rules.__name__}", ENTRY_POINTS)
        found = [plugin, *reversed(list(entry_points(group=ENTRY_POINTS)))]
        monkeypatch.setattr("turnline.catalog.entry_points", lambda group: found)

    return install


def test_the_folder_is_made_so_that_the_gm_can_find_it(tmp_path):
    Catalog(tmp_path / "rulesets")
    assert (tmp_path / "rulesets").is_dir()


def test_a_folder_that_cannot_be_made_costs_no_game(tmp_path):
    (tmp_path / "rulesets").write_text("in the way")
    assert list(Catalog(tmp_path / "rulesets")) == list(Catalog())


def test_our_games_come_first_then_plugins_and_the_gms_files(tmp_path, install):
    install(Novel)
    (tmp_path / "a.toml").write_text(MANIFEST.format("duel", "Duel"))
    first, *rest = Catalog(tmp_path)
    assert (first, sorted(rest[:3])) == ("home-defiant", ["apex", "echelon", "fluid"])
    assert (rest[3:5], rest[-6:]) == (["initiative", "dnd-5e"], [*TICK_GAMES, "novel", "duel"])


@pytest.mark.parametrize("rules", [OwnApex, OwnHero, OwnTicks])
def test_a_plugin_wins_over_a_shipped_game(install, rules):
    install(rules)
    catalog = Catalog()
    assert (type(catalog[rules.id]), group(catalog, rules.id), problems(catalog)) == (rules, "Your own", [])


@pytest.mark.parametrize(("id", "title"), [("novel", Novel.title), ("duel", "First")])
def test_a_file_cannot_replace_another_game_of_the_tables_own(tmp_path, install, id, title):
    install(Novel)
    (tmp_path / "a.toml").write_text(MANIFEST.format("duel", "First"))
    (tmp_path / "b.toml").write_text(MANIFEST.format(id, "Second"))
    catalog = Catalog(tmp_path)
    assert english(catalog[id].title) == english(title)
    assert problems(catalog) == [
        f"b.toml: id: Another game is called “{id}”. Give this one an id of its own."
    ]


@pytest.mark.parametrize("family", ['"spiral"', "3", "[]"])
def test_a_manifest_of_an_unknown_family_is_reported(tmp_path, family):
    (tmp_path / "a.toml").write_text(f"family = {family}\n" + MANIFEST.format("duel", "Duel"))
    (problem,) = problems(Catalog(tmp_path))
    assert problem.startswith("a.toml: family: Must be one of: timeline")


def prepared(id, catalog):
    return Table(id, combatant("ana"), catalog=catalog)


def reopened(table, catalog):
    table.catalog = catalog
    table.restart()
    return table.encounter.snapshot.rules


@pytest.mark.parametrize("rules", [OwnApex, OwnHero, OwnTicks])
def test_a_fight_keeps_its_rules_when_a_plugin_of_that_id_comes_or_goes(install, rules):
    without = Catalog()
    install(rules)
    ours, theirs = prepared(rules.id, without), prepared(rules.id, Catalog())
    assert type(reopened(ours, Catalog())) is type(without[rules.id])
    assert type(reopened(theirs, Catalog())) is rules
    assert "not installed" in reopened(theirs, without).notice


def test_a_fight_without_a_pin_is_a_main_games_or_else_a_plugins(install):
    assert Catalog().restore("hero", "") is None
    install(OwnHero)
    assert type(Catalog().restore("hero", "")) is OwnHero
    install(OwnApex)
    assert Catalog().restore("apex", "").title == "Apex"


@pytest.mark.parametrize(("id", "title"), [("apex", "Apex"), ("dnd-5e", "D&D 5e"), ("ticks", "Ticks")])
def test_a_gms_file_wins_over_a_shipped_game_and_its_fights_outlast_it(tmp_path, id, title):
    (tmp_path / "a.toml").write_text(MANIFEST.format(id, "Our own"))
    catalog = Catalog(tmp_path)
    assert (english(catalog[id].title), group(catalog, id), problems(catalog)) == ("Our own", "Your own", [])
    table = prepared(id, catalog)
    (tmp_path / "a.toml").unlink()
    assert english(catalog.find(id).title) == title
    assert english(reopened(table, catalog).title) == "Our own"


def test_the_games_are_grouped_with_the_four_main_ones_first():
    catalog = Catalog()
    groups = [(english(title), len(list(ids))) for title, ids in groupby(catalog, catalog.group_of)]
    assert groups == [
        ("Main games", 4),
        ("A sorted list", 4),
        ("Sides and phases", 2),
        ("Cards", 2),
        ("Someone picks", 4),
        ("Several turns", 2),
        ("Ticks", 4),
    ]
