"""`turnkeeper play` as its users call it."""

import io
import json
import os
import pty
import subprocess
import sys
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.sandbox.output import as_text
from bot.sandbox.play import play
from bot.sandbox.posts import Post
from tests.kit.discord_table import START

PLAY = [sys.executable, "-m", "bot", "play"]
SCRIPT = "# Zoë\n\ndice 2 5 4\nana: /echo Zoë @bo\n"
EXPECTED = [
    {"line": 3, "messages": []},
    {
        "line": 4,
        "messages": [
            {"private": False, "text": "Zoë @bo", "pings": ["bo"], "buttons": [], "files": []}
            | {"offers": {}, "form": []}
        ],
    },
]


@pytest.fixture
def run(open_probe, tmp_path, capsys, monkeypatch):
    async def run(data, piped=False):
        data = data.encode() if isinstance(data, str) else data
        (script := tmp_path / "script.play").write_bytes(data)
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
        status = await play(None if piped else script, as_json=True, database=None)
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()], err

    return run


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")],
)
async def test_json_has_one_object_for_each_line_that_acts(run, encoding, newline, piped):
    data = SCRIPT.replace("\n", newline).encode(encoding)
    assert await run(data, piped) == (0, EXPECTED, "")


async def test_a_bad_line_stops_the_script_and_is_named(run):
    status, lines, err = await run("/echo a\n\n/echo a count:x\n/echo b")
    assert (status, len(lines)) == (2, 1)
    assert err == "Line 3: The option count takes a whole number, not “x”.\n"


async def test_an_error_that_the_bot_only_logged_still_counts(run):
    status, lines, err = await run("/post oops how:logged\n/echo after")
    assert (status, len(lines)) == (1, 2)
    assert "ValueError: oops" in err


async def test_files_are_found_beside_the_script_and_saved_for_good(run, tmp_path):
    (tmp_path / "kira.json").write_text("{}")
    _, lines, _ = await run("/echo a file:kira.json")
    saved = Path(lines[0]["messages"][0]["files"][0])
    assert saved.is_absolute() and saved.name == "kira.json" and saved.parent != tmp_path
    assert saved.read_text() == "{}"  # noqa: ASYNC240


def test_the_terminal_form_keeps_what_markdown_meant():
    due = int((START + timedelta(hours=25)).timestamp())
    text = f"**Kira\\_1** rolls [~~1~~, **6**]\n-# Due <t:{due}:R>, <t:{due}>"
    tag, dodge = {"label": "Kira:", "disabled": True}, {"label": "Dodge"}
    select = {"placeholder": "Act as", "options": [{"label": "Kira"}, {"label": "Bram"}]}
    rows = [{"components": [tag, dodge]}, {"components": [select]}]
    message = SimpleNamespace(timestamp=START.isoformat(), components=rows)
    post = Post("arena", text, private=True, reader="ana", message=message)
    assert as_text(post, "table", START, colour=False).splitlines() == [
        "  │ (in arena; only ana sees this)",
        "  │ Kira_1 rolls [~1~, 6]",
        "  │ Due in 25 hours, 2026-01-02 01:00 UTC",
        "  │ Kira: [Dodge]",
        "  │ ▾ Act as: [Kira] [Bram]",
    ]


def test_a_fight_goes_on_in_a_reopened_database_and_no_other_is_touched(tmp_path):
    def pings(script):
        done = subprocess.run(
            [*PLAY, "--json", "--database", "game?.db"],
            input=script,
            text=True,
            capture_output=True,
            cwd=tmp_path,
            env=os.environ | {"TURNKEEPER_DATABASE__URL": "sqlite:///real.db"},
        )
        assert (done.returncode, done.stderr) == (0, "")
        messages = json.loads(done.stdout.splitlines()[-1])["messages"]
        return [name for message in messages for name in message["pings"]]

    first = pings("""
        in table/ambush
        ana: /freeform create name:Kira
        bo: /freeform create name:Wolf
        gm: /encounter start system:freeform
        ana: /encounter join initiative:20
        bo: /encounter join initiative:10
        gm: /encounter begin
    """)
    assert first == ["ana"]
    assert pings("in other\nin table/ambush\nana: /encounter pass") == ["bo"]
    assert [path.name for path in tmp_path.iterdir()] == ["game?.db"]


def test_typed_play_carries_on_after_a_slip():
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"/rol\ndice 17\n/roll 1d20+100\nquit\n")
    done = subprocess.run(PLAY, stdin=terminal, capture_output=True, text=True, timeout=60)
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == 0
    assert "Did you mean roll" in done.stderr and "117" in done.stdout
