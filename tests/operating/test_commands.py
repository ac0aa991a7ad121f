"""The operator's commands. Discord is a stand-in on loopback."""

import asyncio
import base64
import json
import logging
import os
import sys
from urllib.parse import parse_qs, urlsplit

import discord
import pytest
from discord.http import Route
from typer.testing import CliRunner

from bot.cli import app
from bot.discord_internals import Allowance
from bot.errors import Refusal
from bot.operating import checking, logs, pacing
from bot.storage.database import Database
from bot.storage.engines import file_url
from tests.kit.loopback import TOKEN
from tests.operating.stand_in import Portal
from tests.storage.samples import begin_fight, dump, services_on


@pytest.fixture
async def stand_in(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("TURNKEEPER_")]:
        monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Route, "BASE", Route.BASE)
    async with Portal() as server:
        monkeypatch.setenv("DISCORD_TOKEN", TOKEN)
        monkeypatch.setenv("TURNKEEPER_DISCORD__API_URL", server.api_url)
        monkeypatch.setenv("TURNKEEPER_DISCORD__GATEWAY_URL", server.gateway_url)
        yield server


async def turnkeeper(*arguments, **environment):
    invoke = CliRunner().invoke
    done = await asyncio.to_thread(invoke, app, arguments, env=environment, catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


async def test_check_changes_nothing(stand_in, tmp_path):
    said = await turnkeeper("check")
    assert "turnkeeper.db is new" in said and "Discord accepts it" in said
    assert not list(tmp_path.iterdir()) and not stand_in.identifies
    assert {method for method, _ in stand_in.requests} == {"GET"}
    await turnkeeper("migrate")
    assert "is up to date" in await turnkeeper("check")


@pytest.mark.parametrize(
    ("environment", "said"),
    [
        ({"DISCORD_TOKEN": ""}, "There is no token"),
        ({"DISCORD_TOKEN": TOKEN + "x"}, "rejected the token"),
        ({"TURNKEEPER_DATABASE__URL": "sqlite:///no/such.db"}, "does not exist"),
        ({"TURNKEEPER_DATABASE__URL": "postgresql://u@127.0.0.1:port/x"}, "not an address"),
        ({"TURNKEEPER_SYSTEMS__DISABLED": "chess"}, "names no game"),
    ],
)
async def test_check_names_what_is_wrong(stand_in, environment, said):
    with pytest.raises(Refusal, match=said):
        await turnkeeper("check", **environment)


def installs(scopes=("applications.commands", "bot"), permissions=checking.PERMISSIONS):
    defaults = {"scopes": list(scopes), "permissions": str(permissions.value)}
    return {"integration_types_config": {"0": {"oauth2_install_params": defaults}, "1": {}}}


@pytest.mark.parametrize(
    ("application", "said"),
    [
        (installs(["applications.commands"]), "without the bot.*add the bot scope"),
        ({"install_params": {"scopes": [], "permissions": "0"}}, "add the bot scope"),
        ({"integration_types_config": {"1": {}}}, "tick Guild Install"),
        ({"bot_require_code_grant": True}, "turn off Requires OAuth2 Code Grant"),
        ({"interactions_endpoint_url": "https://example.com"}, "clear the Interactions Endpoint"),
    ],
)
async def test_check_names_an_install_setting_that_breaks_the_bot(stand_in, application, said):
    stand_in.application = application
    with pytest.raises(Refusal, match=said):
        await turnkeeper("check")


async def test_check_notes_install_settings_that_only_limit_the_bot(stand_in):
    assert "tick User Install" in await turnkeeper("check")
    stand_in.application = installs(permissions=discord.Permissions(view_channel=True))
    assert "Attach Files, Send Messages in Threads and Pin Messages" in await turnkeeper("check")
    for fine in (installs(), installs(permissions=discord.Permissions(administrator=True))):
        stand_in.application = fine
        assert "Note" not in await turnkeeper("check")


async def test_check_tries_a_channel_and_leaves_no_message(stand_in):
    channel = stand_in.world.channel("table").id
    assert "can delete" in await turnkeeper("check", "--channel", str(channel))
    sent = [each for each in stand_in.backend.http_requests if each.method != "GET"]
    assert [each.method for each in sent] == ["POST", "PATCH", "PATCH", "PUT", "DELETE"]
    assert len(sent[0].json["components"][0]["components"]) == 2
    assert not stand_in.posts() and not stand_in.identifies


@pytest.mark.parametrize(
    ("method", "path", "code", "said"),
    [
        ("GET", "/channels/*", 50001, "see the channel.*turnkeeper invite"),
        ("GET", "/channels/*", 10003, "see the channel.*id again"),
        ("POST", "/channels/*/messages", 50013, "post with buttons.*Send Messages there"),
        ("POST", "/channels/*/messages", 160005, "post with buttons.*Unlock"),
        ("PATCH", "/channels/*", 50013, "edit its message.*Embed Links"),
        ("PUT", "/channels/*", 50013, "pin its message.*Pin Messages"),
        ("PUT", "/channels/*", 30003, "pin its message.*pins are full"),
        ("DELETE", "/channels/*", 12345, "delete its message.*error 12345"),
    ],
)
async def test_check_names_the_step_that_a_channel_refuses(stand_in, method, path, code, said):
    stand_in.fail(method, path, status=403, code=code)
    with pytest.raises(Refusal, match=said):
        await turnkeeper("check", "--channel", str(stand_in.world.channel("table").id))
    assert len(stand_in.posts()) == (method == "DELETE")


async def test_invite_asks_for_the_least(stand_in):
    token = base64.b64encode(b"123456789012345678").decode().rstrip("=") + ".x.y"
    query = parse_qs(urlsplit(await turnkeeper("invite", DISCORD_TOKEN=token)).query)
    assert query["client_id"] == ["123456789012345678"] and not stand_in.requests
    assert query["scope"] == ["bot applications.commands"]
    granted = {name for name, held in discord.Permissions(int(query["permissions"][0])) if held}
    assert granted == {
        *("read_messages", "send_messages", "send_messages_in_threads"),
        *("embed_links", "attach_files", "pin_messages"),
    }
    assert f"client_id={stand_in.backend.application_id}&" in await turnkeeper("invite")


async def test_backup_restore_and_the_move_to_postgres(stand_in, postgres, tmp_path):
    async with Database(file_url(tmp_path / "turnkeeper.db")) as running:
        await running.prepare()
        await begin_fight(services_on(running))
        held = await dump(running)
        saved = (await turnkeeper("backup")).split()[-1]
        with pytest.raises(Refusal, match="No such file or directory"):
            await turnkeeper("backup", "missing-folder/")
        remote = {"TURNKEEPER_DATABASE__URL": postgres.new_database().replace("@", ":hush@")}
        with pytest.raises(Refusal, match="Stop the bot first"):
            await turnkeeper("migrate", "--from", "turnkeeper.db", **remote)
    said = await turnkeeper("restore", saved)
    assert "2 characters, 0 campaigns and 1 encounter" in said and "before-restore" in said
    said = await turnkeeper("migrate", "--from", "turnkeeper.db", **remote)
    assert "2 characters" in said and "hush" not in said
    async with Database(remote["TURNKEEPER_DATABASE__URL"]) as moved:
        assert await dump(moved) == held
        await begin_fight(services_on(moved), channel=2)


def test_a_json_log_line_holds_the_error_and_never_the_token():
    try:
        raise ValueError(f"bad {TOKEN}")
    except ValueError:
        record = logging.LogRecord("bot", 40, "", 0, "two\nlines %s", (TOKEN,), sys.exc_info())
    line = logs.Formatter("json", TOKEN).format(record)
    assert "\n" not in line and TOKEN not in line
    fields = json.loads(line)
    assert (fields["level"], fields["message"]) == ("ERROR", "two\nlines [token]")
    assert fields["exception"].endswith("ValueError: bad [token]")


@pytest.mark.parametrize("shards", [1, 4, 16, 100])
@pytest.mark.parametrize("counted_as_failed", [True, False])
def test_a_day_of_crashing_every_second_leaves_identifies_over(shards, counted_as_failed):
    now, left, failures = 0, 1000, 0
    while True:
        now += 1 + pacing.wait_after(failures)
        now += pacing.wait_within(Allowance(left, 1000, max(0, 86400 - now)), shards)
        if now >= 86400:
            break
        left -= shards
        failures += counted_as_failed
    assert left >= pacing.RESERVE


def test_a_few_restarts_do_not_wait():
    assert [pacing.wait_after(n) for n in (0, 2, 3, 4, 5000)] == [0, 0, 5, 10, 900]
    assert pacing.wait_within(Allowance(501, 1000, 80000), 1) == 0
