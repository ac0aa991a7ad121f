"""Each way of failing to reach Discord names its cause. Discord is a stand-in on loopback."""

import asyncio
import re

import discord
import pytest
from discord.gateway import DiscordWebSocket
from discord.http import Route

from bot import discord_internals
from bot.app import create_bot
from bot.config import Settings
from bot.discord_internals import Allowance
from bot.errors import Refusal
from bot.operating import connection
from bot.operating.connection import Unreachable
from bot.storage.engines import file_url
from bot.text import plain
from bot.ui import tree
from tests.kit.loopback import TOKEN
from tests.operating.stand_in import Portal


@pytest.fixture
async def portal(monkeypatch):
    monkeypatch.setattr(Route, "BASE", Route.BASE)
    monkeypatch.setattr(DiscordWebSocket, "DEFAULT_GATEWAY", DiscordWebSocket.DEFAULT_GATEWAY)
    async with Portal() as server:
        yield server


@pytest.fixture
def start(portal, tmp_path):
    """Everything that `turnkeeper run` does before it identifies."""

    async def start(**addresses):
        addresses = {"api_url": portal.api_url, "gateway_url": portal.gateway_url} | addresses
        settings = Settings(discord=addresses, database={"url": file_url(tmp_path / "bot.db")})
        async with create_bot(settings) as bot:
            with connection.reaching_discord(settings.discord):
                await bot.login(TOKEN)
                await connection.find_gateway(bot, settings.discord)

    return start


@pytest.mark.parametrize(
    ("path", "answer", "kind", "said"),
    [
        ("/commands", (403, 50001, "Missing Access"), Refusal, "sync: Missing Access .*50001"),
        ("/commands", (400, 30034, "Max number"), Unreachable, "30034.*too many commands today"),
        ("/commands", (429, 30034, "Max number"), Unreachable, "30034.*too many commands today"),
        ("/users/@me", (403, 40333, "Blocked"), Refusal, "/users/@me: Blocked .*403.*proxy"),
        ("/gateway/bot", (429, 0, "Slow down"), Unreachable, "Slow down .*429.*rate limited"),
        ("/gateway/bot", (503, 0, "Down\nfor now"), Unreachable, "Down for now .*503.*later"),
        ("/gateway/bot", (401, 0, "Unauthorized"), Refusal, "rejected the token"),
        ("/gateway", (502, 0, ""), Unreachable, "at ws://.*status 502"),
    ],
)
async def test_a_refused_request_is_named_with_discords_answer(
    portal, start, path, answer, kind, said
):
    portal.refusals[path] = answer
    with pytest.raises(kind) as caught:
        await start()
    assert re.search(said, plain(str(caught.value)))


@pytest.mark.parametrize(("setting", "scheme"), [("api_url", "https"), ("gateway_url", "wss")])
async def test_a_tls_failure_is_not_blamed_on_the_network(portal, start, setting, scheme):
    not_tls = re.sub(r"^\w+", scheme, getattr(portal, setting))
    with pytest.raises(Unreachable, match=r"TLS failed: \[SSL.*CA certificates"):
        await start(**{setting: not_tls})


async def test_a_sync_limited_for_hours_is_not_waited_out(portal, start, monkeypatch):
    monkeypatch.setattr(tree, "SYNC_SECONDS", 0.1)
    portal.refusals["/commands"], portal.retry_after = (429, 30034, "Max number"), 40_000
    with pytest.raises(Refusal, match="It limits syncs"):
        await start()


async def test_allowing_user_installs_syncs_again(portal, start):
    await start()
    await start()
    portal.application = {"integration_types_config": {"0": {}, "1": {}}}
    await start()
    assert [method for method, _ in portal.requests].count("PUT") == 2


async def test_discord_py_still_has_the_internals_in_use(portal, caplog, monkeypatch):
    for name in ("warn_nacl", "warn_dave"):
        monkeypatch.setattr(discord.VoiceClient, name, True)
    discord_internals.silence_voice_warnings()
    assert discord_internals.use_api(portal.api_url) == portal.api_url
    discord_internals.use_gateway(portal.gateway_url)
    async with discord.AutoShardedClient(
        intents=discord.Intents.default(), shard_count=1
    ) as client:
        assert "voice" not in caplog.text
        await client.login(TOKEN)
        found = await discord_internals.fetch_gateway(client)
        assert found == (1, portal.gateway_url, Allowance(1000, 1000, 0))
        connecting = asyncio.create_task(client.connect())
        await portal.ready()
        connecting.cancel()
