"""`turnkeeper run` as a process, against a gateway and REST stand-in on loopback."""

import asyncio
import signal
import socket
import sqlite3
from contextlib import closing, suppress

import pytest

from bot import running
from bot.config import Settings
from tests.kit.loopback import TOKEN, Loopback


@pytest.fixture
async def discord():
    async with Loopback() as server:
        yield server


@pytest.fixture
def closed_port():
    """Bound, so that nothing else takes it, but not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def syncs(discord):
    return sum(method == "PUT" and path.endswith("/commands") for method, path in discord.requests)


async def failure(discord, folder, status=2, **environment):
    """The one sentence with which the process gives up."""
    async with discord.bot(folder, **environment) as bot:
        assert await bot.wait() == status, bot.output
    lines = [line for line in bot.output.splitlines() if " INFO " not in line]
    assert len(lines) == 1, bot.output
    assert TOKEN not in bot.output
    return lines[0]


async def test_it_answers_and_stops_on_either_signal_and_syncs_only_a_change(discord, tmp_path):
    async def serve(stop_with, *flags, **environment):
        async with discord.bot(tmp_path, *flags, **environment) as bot:
            await discord.ready()
            answer = await discord.command("ana", "/roll 1d1+41")
            assert "42" in answer.post.text and not answer.post.private
            assert await bot.stop(stop_with) == 0
        assert all(" INFO " in line for line in bot.output.splitlines()), bot.output
        assert TOKEN not in bot.output

    await serve(signal.SIGTERM)
    assert syncs(discord) == 1
    await serve(signal.SIGINT)
    assert syncs(discord) == 1
    await serve(signal.SIGTERM, TURNKEEPER_SYSTEMS__DISABLED="freeform")
    assert syncs(discord) == 2
    await serve(signal.SIGTERM, "--sync", TURNKEEPER_SYSTEMS__DISABLED="freeform")
    assert syncs(discord) == 3
    assert not (tmp_path / "turnkeeper.db-wal").exists(), "the database was left open"
    assert {identify["intents"] for identify in discord.identifies} == {1}


async def test_it_stops_even_if_connecting_swallows_the_cancellation(monkeypatch, tmp_path):
    async def serve(*_):
        signal.raise_signal(signal.SIGUSR1)
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(10)
        await asyncio.sleep(10)
        pytest.fail("It went on running.")

    monkeypatch.setattr(running, "_serve", serve)
    monkeypatch.setattr(running, "_STOP_SIGNALS", [signal.SIGUSR1])
    monkeypatch.setattr(running, "_CANCEL_AGAIN_SECONDS", 0.01)
    monkeypatch.chdir(tmp_path)
    await running._run_until_stopped(Settings(), TOKEN, sync=False)
    assert signal.getsignal(signal.SIGUSR1) == signal.SIG_DFL


async def test_it_resumes_after_a_dropped_connection_without_importing_simcord(discord, tmp_path):
    async with discord.bot(tmp_path, PYTHONPROFILEIMPORTTIME="1") as bot:
        await discord.ready()
        await discord.command("ana", "/roll 1d1")
        await discord.drop()
        answers = await asyncio.gather(*(discord.command("bo", f"/roll 1d1+{n}") for n in (70, 80)))
        assert "71" in answers[0].post.text and "81" in answers[1].post.text
        assert await bot.stop() == 0
    assert len(discord.identifies) == 1
    assert "discord.gateway" in bot.output and "simcord" not in bot.output


async def test_it_runs_only_its_own_shards(discord, tmp_path):
    (tmp_path / "mine.toml").write_text("[discord]\nshard_count = 4\nshard_ids = [2]\n")
    async with discord.bot(tmp_path, "--config", "mine.toml") as bot:
        await discord.ready()
        assert await bot.stop() == 0
    assert [identify["shard"] for identify in discord.identifies] == [[2, 4]]


@pytest.mark.parametrize(
    ("environment", "said"),
    [
        ({"DISCORD_TOKEN": ""}, "There is no token"),
        ({"DISCORD_TOKEN": f"Bot {TOKEN}"}, "stray character"),
        ({"DISCORD_TOKEN": TOKEN + "x"}, "rejected the token"),
        ({"TURNKEEPER_DISCORD__TOKN": TOKEN}, "no setting called discord.tokn"),
        ({"TURNKEEPER_DATABASE__URL": "sqlite:///blocked/in/the.db"}, "database"),
    ],
)
async def test_a_wrong_setting_gets_one_sentence(discord, tmp_path, environment, said):
    (tmp_path / "blocked").touch()
    assert said in await failure(discord, tmp_path, **environment)
    assert not discord.identifies


async def test_a_database_from_a_later_release_is_left_alone(discord, tmp_path):
    with closing(sqlite3.connect(tmp_path / "turnkeeper.db")) as database:
        database.executescript(
            "CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('zz')"
        )
    assert "database" in await failure(discord, tmp_path)
    assert not discord.requests


@pytest.mark.parametrize(("code", "said"), [(4004, "token"), (4011, "shard"), (4014, "intents")])
async def test_a_final_close_code_is_not_retried(discord, tmp_path, code, said):
    discord.refuse_with = code
    assert said in await failure(discord, tmp_path)
    assert len(discord.identifies) == 1


@pytest.mark.parametrize(
    ("setting", "url"),
    [("API_URL", "http://127.0.0.1:{}/api/v10"), ("GATEWAY_URL", "ws://127.0.0.1:{}/gateway")],
)
async def test_unreachable_discord_is_named(discord, tmp_path, closed_port, setting, url):
    environment = {f"TURNKEEPER_DISCORD__{setting}": url.format(closed_port)}
    said = await failure(discord, tmp_path, status=1, **environment)
    assert "Cannot reach Discord" in said and str(closed_port) in said
