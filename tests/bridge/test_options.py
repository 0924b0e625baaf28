"""The one rule for an encounter's options: the game's, then the table's, the preset's and its own."""

import json
import uuid

import pytest
from click.testing import CliRunner

from driver import OWNER
from turnline.bundled import samples
from turnline.cli import main
from turnline.client import Client, Refusal


@pytest.fixture
def table_name():
    return f"t{uuid.uuid4().hex[:8]}"


@pytest.fixture
def gm(bridge, table_name):
    with Client(bridge.url, OWNER, table=table_name) as client:
        yield client


@pytest.fixture
def turnline(bridge, table_name, tmp_path):
    """Runs `turnline check` or `turnline import` on a file with this name and text."""

    def run(command, name, text, *arguments):
        (tmp_path / name).write_text(text, "utf-8")
        target = ["--address", bridge.url, "--table", table_name] if command == "import" else []
        line = [command, str(tmp_path / name), "--data", str(tmp_path), *target, *arguments]
        return CliRunner().invoke(main, line, env={"TURNLINE_KEY": OWNER}, catch_exceptions=False)

    return run


def create(gm, **more):
    return gm.create({"ruleset": "home-defiant"} | more)


def save(gm, game="home-defiant", **options):
    gm.request("PUT", f"/api/library/options/{game}", {"options": options})


def options_of(gm, id):
    view = gm.view(id)
    (game,) = (game for game in gm.list_games() if game.id == view.ruleset)
    return {field.name: field.default for field in game.options} | view.options


def playing(gm, id):
    """Two options that both presets set, and one that neither does."""
    options = options_of(gm, id)
    return options["strike_defence"], options["npcs_decide"], options["reactions"]


def suggested(gm):
    return {game.id: game.suggested_preset for game in gm.list_games()}


def test_each_layer_overlays_the_one_before(gm):
    assert playing(gm, create(gm)) == ("both", False, True)
    assert playing(gm, create(gm, preset="quick")) == ("dodge", True, True)
    save(gm, npcs_decide=True, reactions=False)
    assert playing(gm, create(gm)) == playing(gm, create(gm, preset="")) == ("both", True, False)
    assert playing(gm, create(gm, preset="book")) == ("both", False, False)
    own = {"strike_defence": "both", "reactions": True}
    assert playing(gm, create(gm, preset="quick", options=own)) == ("both", True, True)


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("home-defiant", "Home Defiant has no preset “slow”. There are: quick, book."),
        ("popcorn", "has no presets, so leave out “slow”."),
    ],
)
def test_an_unknown_preset_is_refused_by_name(gm, game, message):
    with pytest.raises(Refusal) as refused:
        create(gm, ruleset=game, preset="slow")
    assert (refused.value.code, list(refused.value.field)) == ("invalid", ["preset"])
    assert message in refused.value.message
    assert gm.list_encounters() == []


def test_the_first_preset_is_suggested_until_the_table_saves_options_for_that_game(gm):
    assert [suggested(gm)[game] for game in ("home-defiant", "apex", "popcorn")] == ["quick", "book", ""]
    save(gm, reactions=False)
    assert [suggested(gm)[game] for game in ("home-defiant", "apex")] == ["", "book"]


def test_copies_keep_their_options_whatever_the_table_saves_later(gm):
    id = create(gm, preset="quick")
    save(gm, npcs_decide=False, reactions=False)
    for copy in (id, gm.duplicate(id), gm.duplicate(id, rehearsal=True), gm.next_fight(id)):
        assert playing(gm, copy) == ("dodge", True, True)


def test_a_change_of_game_gives_what_a_new_encounter_of_that_kind_would_get(gm):
    def changed(**more):
        id = create(gm, ruleset="echelon", preset="step-by-step", **more)
        gm.command(id, "set_game", args={"ruleset": "home-defiant"})
        return playing(gm, id)

    assert (changed(party=True), changed()) == (("dodge", True, True), ("both", False, True))
    save(gm, reactions=False)
    assert changed(party=True) == changed() == ("both", False, False)


def test_every_sample_plays_by_its_games_first_preset(gm):
    first = {game.id: game.presets[0].options for game in gm.list_games() if game.presets}
    for sample in samples():
        if sample["ruleset"] in first:
            assert first[sample["ruleset"]].items() <= options_of(gm, gm.create(sample)).items()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"ruleset": "home-defiant", "preset": "quick", "options": {"reactions": false}}'),
        ("a.toml", 'ruleset = "home-defiant"\npreset = "quick"\n[options]\nreactions = false'),
        ("a.toml", 'Game = "Home Defiant"\nPreset = "Quick"\n[options]\nreactions = false'),
    ],
)
def test_a_files_preset_is_shown_and_imported(gm, turnline, name, text):
    assert json.loads(gm.request("POST", "/api/files", text.encode(), name=name))["preset"] == "quick"
    assert "Preset: Quick\n" in turnline("check", name, text).stdout
    assert turnline("import", name, text).exit_code == 0
    assert playing(gm, gm.list_encounters()[0].id) == ("dodge", True, False)


def test_a_file_may_name_a_preset_by_its_title_and_is_told_where_an_unknown_one_stands(turnline):
    text = 'ruleset = "home-defiant"\npreset = "{}"'
    assert (
        json.loads(turnline("check", "a.toml", text.format("By the book"), "--json").stdout)["preset"]
        == "book"
    )
    refused = turnline("check", "a.toml", text.format("slow")).stderr
    assert "Line 2" in refused
    assert "has no preset “slow”" in refused


def test_the_command_line_names_a_preset_for_a_roster(gm, turnline):
    roster = ("import", "a.csv", "Name,Focus\nAna,2\n", "--ruleset", "home-defiant", "--preset", "quick")
    assert turnline(*roster).exit_code == 0
    (made,) = gm.list_encounters()
    assert playing(gm, made.id) == ("dodge", True, True)
    assert "leave out --preset or --into" in turnline(*roster, "--into", made.id).stderr
