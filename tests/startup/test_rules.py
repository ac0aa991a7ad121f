import json
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from typer.testing import CliRunner

from bot.cli import app
from bot.errors import Refusal
from bot.systems.rulefile import BUILT_IN
from tests.services.games.lantern import CAST, FIGHT, FIRST

PUBLISHED = Path(__file__).parents[2] / "docs" / "rule-file.schema.json"


def run(*words):
    return CliRunner().invoke(app, [*map(str, words)], catch_exceptions=False)


def test_a_file_gets_a_summary_or_each_fault_with_its_key(tmp_path):
    path = tmp_path / "game.toml"
    with pytest.raises(Refusal, match="Cannot read"):
        run("rules", path)
    path.write_text(FIRST)
    out = run("rules", path)
    assert out.exit_code == 0 and "2 values, 1 pool, 1 check, 2 actions and 1 cond" in out.stdout
    path.write_text(FIRST.replace('"might"', '"mihgt"').replace("{ hp = 1 }", "{ mp = 1 }"))
    with pytest.raises(Refusal, match=r"(?s)actions\.strike\.damage.*actions\.pray\.cost"):
        run("rules", path)


def test_the_published_schema_is_current():
    renew = "turnkeeper rules --schema > docs/rule-file.schema.json"
    assert run("rules", "--schema").stdout == PUBLISHED.read_text(encoding="utf-8"), renew


def test_the_schema_takes_the_built_in_files_and_finds_mistakes():
    schema = json.loads(PUBLISHED.read_text(encoding="utf-8"))
    Draft202012Validator.check_schema(schema)
    validator = Draft202012Validator(schema)
    for text in (FIRST, *(game.text for game in BUILT_IN)):
        validator.validate(tomllib.loads(text))
    for mistake in (
        {"stat": {}},
        {"actions": {"hit": {"then": {"damge": 1}}}},
        {"pools": {f"p{n}": 1 for n in range(21)}},
    ):
        assert not validator.is_valid({"name": "x", **mistake})


def test_an_installed_game_is_simulated(tmp_path):
    """The Wraith needs three blows and Kira four, so going first does not save her."""
    (tmp_path / "game.toml").write_text(FIRST)
    (script := tmp_path / "duel.play").write_text(f"gm: /game install file:game.toml{CAST}{FIGHT}")
    out = run("simulate", script, "--fights", 4, "--workers", 1, "--json")
    assert json.loads(out.stdout)["wins"] == {"party": 0, "foes": 4}
