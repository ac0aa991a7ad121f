import json
import subprocess
import sys
from importlib.metadata import version

import pytest

from bot.cli import main


@pytest.fixture
def turnkeeper(monkeypatch, capsys, tmp_path):
    def call(*arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr("sys.argv", ["turnkeeper", *arguments])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code, *capsys.readouterr()

    return call


def test_version(turnkeeper):
    assert turnkeeper("--version") == (0, f"turnkeeper {version('turnkeeper')}\n", "")


@pytest.mark.parametrize(
    ("arguments", "totals"),
    [
        (["3d6", "--dice", "3,4,6"], [13]),
        (["-1d4+10", "--dice", "3"], [7]),
        (["--dice=3", "--", "-d4"], [-3]),
        (["1d20", "-", "2", "--dice", "9"], [7]),
    ],
)
def test_roll_as_json(turnkeeper, arguments, totals):
    status, out, _ = turnkeeper("roll", "--json", *arguments)
    result = json.loads(out)
    assert (status, result["totals"], set(result)) == (0, totals, {"totals", "text"})


def test_a_dropped_die_stays_marked_without_markdown(turnkeeper):
    _, out, _ = turnkeeper("roll", "4d6kh3", "--dice", "2,3,4,5")
    assert "~2~" in out and "12" in out and "**" not in out and "~~" not in out


def test_odds_as_json(turnkeeper):
    status, out, _ = turnkeeper("odds", "-2d2", "--json")
    outcomes = {"-4": "1/4", "-3": "1/2", "-2": "1/4"}
    assert (status, json.loads(out)) == (0, {"outcomes": outcomes, "mean": -3})


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["roll", "1d6", "--dice", "7"], "not on a d6"),
        (["roll", "1d6", "--dice", "x"], "whole number"),
        (["roll", "1d6", "--jsno"], "no option --jsno"),
        (["roll", "1d6+"], ""),
        (["odds", "1d0"], ""),
        (["play", "gone.play"], "Cannot read gone.play"),
        (["play", "--database", "."], "database"),
        (["demo", "--system", "chess"], "no game called “chess”"),
        (["run", "--config", "gone.toml"], "Cannot read gone.toml"),
    ],
)
def test_bad_input_exits_2_with_one_message(turnkeeper, arguments, said):
    status, out, err = turnkeeper(*arguments)
    assert (status, out) == (2, "")
    assert err.strip() and said in err and "Traceback" not in err


def test_roll_loads_none_of_the_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "bot", "roll", "1d1+41"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "42" in done.stdout and "typer" in loaded
    assert not loaded & {"discord", "sqlalchemy", "icepool", "simcord"}
