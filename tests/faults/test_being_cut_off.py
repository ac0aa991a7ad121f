"""The real process, where it is no member of a server or cannot reach its players."""

import asyncio
import sqlite3
import time
from contextlib import closing

from tests.faults.fights import until
from tests.kit.loopback import PATIENCE

DAY = 86400
DEADLINE = 4  # Seconds, far below what `/campaign deadline` accepts.


def change(fights, statement):
    with closing(sqlite3.connect(fights.path, timeout=PATIENCE)) as database, database:
        database.execute(statement)


def saying(discord, words):
    return [post for post in discord.posts() if words in post.text]


async def test_a_server_without_the_bot_is_told_once_and_kept_while_in_use(
    discord, fights, tmp_path
):
    servers = {}
    for name in ("idle", "used"):
        discord.world.server_name = name
        servers[name] = discord.world.server.id
    discord.without_bot.update(servers.values())

    async with discord.bot(tmp_path) as bot:
        await discord.ready()
        for name in servers:
            discord.world.server_name = name
            await discord.command("ana", "/freeform create Kira")
        await until(lambda: fights.sql("SELECT count(*) FROM servers_told") == [2])
        assert await bot.stop() == 0
    link = f"client_id={discord.backend.application_id}&scope=bot+applications.commands"
    assert [post.private for post in saying(discord, link)] == [False, False]

    change(fights, f"UPDATE servers SET removed_at = removed_at - {29 * DAY}")
    async with discord.bot(tmp_path) as bot:
        await discord.ready()
        await discord.command("ana", "/sheet list")  # It only reads.
        await until(lambda: max(fights.sql("SELECT removed_at FROM servers")) > time.time())
        assert await bot.stop() == 0

    change(fights, f"UPDATE servers SET removed_at = removed_at - {4 * DAY}")
    async with discord.bot(tmp_path) as bot:
        await until(lambda: f"Purged the data of server {servers['idle']}" in bot.output)
        assert "Kira" in (await discord.command("ana", "/sheet list")).post.text
        discord.add_bot(servers["used"])
        await until(lambda: fights.sql("SELECT removed_at FROM servers") == [None])
        assert await bot.stop() == 0
    assert fights.sql("SELECT guild_id FROM characters") == [servers["used"]]
    assert len(saying(discord, link)) == 2 and not bot.complaints


async def begin_with_deadline(discord, fights, bot):
    await until(lambda: "Connected as" in bot.output)
    for user, text in (
        ("gm", "/campaign start name:Saga system:freeform"),
        ("gm", "/encounter start"),
        ("ana", "/freeform create Kira"),
        ("ana", "/encounter join"),
    ):
        await discord.command(user, text)
    change(fights, f"UPDATE campaigns SET deadline_hours = {DEADLINE / 3600}, on_deadline = 'pass'")
    await discord.command("gm", "/encounter begin")


async def assert_reminded_and_given_time(discord):
    (reminder,) = await until(lambda: saying(discord, "Reminder"))
    assert reminder.pings == ("ana",) and "passes" not in reminder.text
    passed = await until(lambda: saying(discord, "passes"))
    assert passed[0].message.id > reminder.message.id


async def test_no_turn_is_lost_to_a_gateway_outage(discord, fights, bot):
    await begin_with_deadline(discord, fights, bot)
    async with discord.gateway_outage():
        await asyncio.sleep(DEADLINE + 0.5)
        assert not saying(discord, "Reminder") and not saying(discord, "passes")
    await assert_reminded_and_given_time(discord)


async def test_no_turn_is_lost_to_a_403(discord, fights, bot):
    discord.fail("POST", "/channels/*/messages", status=403, code=50013, times=None)
    await begin_with_deadline(discord, fights, bot)
    await asyncio.sleep(DEADLINE + 0.5)
    assert fights.sql("SELECT 1 FROM log WHERE entry LIKE '%passes%'") == []
    discord.backend.faults.clear()
    await assert_reminded_and_given_time(discord)
