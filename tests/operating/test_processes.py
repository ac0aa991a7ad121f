"""Real `turnkeeper run` processes, against a stand-in for Discord on loopback."""

import asyncio
import itertools
import json
import time

import aiohttp
import pytest

from bot.services import campaigns, startup
from bot.storage import housekeeping
from bot.storage.database import Database
from bot.storage.engines import file_url
from tests.kit.loopback import PATIENCE, Loopback
from tests.storage.postgres import free_port
from tests.storage.samples import GM, begin_fight, caller, dump, services_on


@pytest.fixture
async def discord():
    async with Loopback() as server:
        yield server


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while True:
            outcome = condition()
            if await outcome if asyncio.iscoroutine(outcome) else outcome:
                return
            await asyncio.sleep(0.1)


def on_shard(url, shard):
    return {
        "TURNKEEPER_DATABASE__URL": url,
        "TURNKEEPER_DISCORD__SHARD_COUNT": "2",
        "TURNKEEPER_DISCORD__SHARD_IDS": str(shard),
    }


def server_on(discord, shard):
    """Makes it the current server, and gives the ids of it and its channel."""
    for number in itertools.count():
        discord.world.server_name = f"server {number}"
        if (discord.world.server.id >> 22) % 2 == shard:
            return discord.world.server.id, discord.world.channel("table").id


async def test_two_shards_starting_together_migrate_and_sync_once(discord, postgres, tmp_path):
    url = postgres.new_database()
    for shard in (0, 1):
        server_on(discord, shard)
    async with (
        discord.bot(tmp_path, **on_shard(url, 0)) as one,
        discord.bot(tmp_path, **on_shard(url, 1)) as two,
    ):
        await discord.ready(2)
        for shard in (0, 1):
            server_on(discord, shard)
            answer = await discord.command("ana", "/freeform create name:Kira")
            assert "Kira" in answer.post.text and not answer.post.private
        assert await asyncio.gather(one.stop(), two.stop()) == [0, 0]
    assert (one.output + two.output).count("Migrated the database") == 1
    assert [method for method, path in discord.requests if path.endswith("/commands")] == ["PUT"]


async def test_overlapping_processes_remind_once_and_mind_their_own_shard(
    discord, postgres, tmp_path
):
    url = postgres.new_database()
    places = [server_on(discord, shard) for shard in (0, 1)]
    lost = [10 << 22, 11 << 22]  # The bot was removed from one server of each shard.
    async with Database(url) as database:
        await database.prepare()
        past = services_on(database, lambda: int(time.time()) - 3700)
        for guild, channel in places:
            gm = caller(GM, channel, guild)
            await past.write(gm, lambda call: campaigns.start(call, "Road", "freeform"))
            await past.write(gm, lambda call: campaigns.set_deadline(call, 2))
            await begin_fight(past, channel, guild)
        for channel, guild in enumerate(lost, 1):
            await begin_fight(past, channel, guild)
        before = await dump(database)

        async def noticed():
            return (await dump(database))["servers"]

        async with (
            discord.bot(tmp_path, **on_shard(url, 0)) as old,
            discord.bot(tmp_path, **on_shard(url, 0)) as new,
        ):
            await until(lambda: all("Connected as" in each.output for each in (old, new)))
            await until(noticed)
            await until(discord.posts)
            await asyncio.sleep(1)  # Time for a second reminder to show, if there were one.
            assert await asyncio.gather(old.stop(), new.stop()) == [0, 0]
        after = await dump(database)
    reminders = [post for post in discord.posts() if "Reminder" in post.text]
    assert [post.message.channel_id for post in reminders] == [places[0][1]]
    assert len(after["log"]) == len(before["log"]) + 1
    assert after["encounters"][1] == before["encounters"][1]
    assert [row["guild_id"] for row in after["servers"] if row["removed_at"]] == lost[:1]


async def test_monitoring_and_replies_follow_a_postgres_restart(discord, postgres, tmp_path):
    port = free_port()
    environment = {
        "TURNKEEPER_DATABASE__URL": postgres.new_database(),
        "TURNKEEPER_MONITORING__PORT": str(port),
        "TURNKEEPER_LOG__FORMAT": "json",
    }

    async def get(path):
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}{path}") as response:
            return response.status, await response.text()

    async with discord.bot(tmp_path, **environment) as bot:
        await until(lambda: "Connected as" in bot.output)
        assert (await get("/health"))[0] == 200
        postgres.stop()
        try:
            refused = (await discord.command("ana", "/freeform create name:Kira")).post
            assert await get("/health") == (503, '{"discord": true, "database": false}')
        finally:
            postgres.start()
        assert (
            refused.private and "cannot reach its database, so nothing was changed" in refused.text
        )
        assert "is ready" in (await discord.command("ana", "/freeform create name:Kira")).post.text
        assert (await get("/health"))[0] == 200
        metrics = (await get("/metrics"))[1].split("\n")
        assert 'turnkeeper_interactions_total{type="application_command"} 2.0' in metrics
        assert "turnkeeper_servers 1.0" in metrics
        assert 'turnkeeper_log_lines_total{level="error"} 0.0' not in metrics
        assert await bot.stop() == 0
    lines = [json.loads(line) for line in bot.output.splitlines()]
    assert any("cannot reach its database" in line["message"] for line in lines)


async def test_failed_starts_back_off_until_one_works(discord, tmp_path):
    name = "failed starts of shard 0"
    async with Database(file_url(tmp_path / "turnkeeper.db")) as database:
        await database.prepare()
        long_ago = services_on(database, lambda: 1)
        await startup.note_failed_starts(long_ago, name, 20)
        discord.refuse_with = 4011
        async with discord.bot(tmp_path) as bot:
            assert await bot.wait() == 2
        discord.refuse_with = None
        async with discord.bot(tmp_path) as bot:
            await until(lambda: "The last 21 starts failed" in bot.output)
            assert await bot.stop() == 0
        assert len(discord.identifies) == 1

        async def forgiven():
            return (await startup.failed_starts(long_ago, name))[0] == 0

        await startup.note_failed_starts(long_ago, name, 21)
        async with discord.bot(tmp_path) as bot:
            await discord.ready()
            await discord.command("ana", "/roll 1d6")
            await until(forgiven)


async def test_a_command_under_way_is_answered_before_the_bot_stops(discord, tmp_path):
    async with (
        discord.bot(tmp_path) as bot,
        Database(file_url(tmp_path / "turnkeeper.db")) as database,
    ):
        await discord.ready()

        async def hold_the_writer(tx):
            await housekeeping.recall(tx, "anything")
            await discord.command("ana", "/freeform create name:Kira")  # Only deferred, so far.
            bot.process.terminate()
            await asyncio.sleep(0.5)

        await database.write(0, hold_the_writer)
        assert await bot.wait() == 0
    assert any("is ready" in post.text and not post.private for post in discord.posts())
