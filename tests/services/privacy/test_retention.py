"""A server's data goes some days after the bot does, and never otherwise."""

import pytest

from bot.services.privacy import retention
from bot.storage.timers import Shards
from tests.storage.samples import begin_fight, dump, services_on

DAY = 86400


async def owners(database):
    return {row["guild_id"] for row in (await dump(database))["characters"]}


@pytest.fixture
async def two_servers(table):
    """Gives the id of the one that the bot is about to lose."""
    await table.run("ana: /freeform create name:Kira\nserver other\nana: /freeform create name:Eve")
    other = table.server.id
    await table.run("server home")
    return other


async def review_after(table, days):
    now = int(table.now.timestamp()) + days * DAY
    table.bot.services.clock = lambda: now
    await table.bot.review_servers()
    return await owners(table.bot.services.database)


async def test_a_removal_purges_after_thirty_days(table, two_servers):
    table.env.backend.remove_guild(two_servers)
    await table.env.settle()
    assert await review_after(table, 29) == {table.server.id, two_servers}
    table.env.inject_error("GET", "/guilds/*", status=403, code=0)
    assert await review_after(table, 30) == {table.server.id, two_servers}, (
        "Discord did not confirm"
    )
    assert await review_after(table, 30) == {table.server.id}


async def test_an_outage_purges_nothing(table, two_servers):
    table.env.backend.emit("GUILD_DELETE", {"id": str(two_servers), "unavailable": True})
    await table.env.settle()
    assert table.bot.get_guild(two_servers).unavailable
    await review_after(table, 0)
    assert await review_after(table, 400) == {table.server.id, two_servers}
    assert not (await dump(table.bot.services.database))["servers"]


async def test_being_added_back_cancels_it(table, two_servers):
    guild = table.bot.get_guild(two_servers)
    await table.bot.on_guild_remove(guild)
    await table.bot.on_guild_join(guild)
    (server,) = (await dump(table.bot.services.database))["servers"]
    assert server["removed_at"] is None


async def test_what_happened_while_the_bot_was_down_is_judged_for_its_own_shards(database):
    now = [1_800_000_000]
    services = services_on(database, lambda: now[0])
    stayed, left, came_back, elsewhere = (n << 22 for n in (2, 4, 6, 7))
    for channel, guild in enumerate((0, stayed, left, came_back, elsewhere), 1):
        await begin_fight(services, channel, guild)

    async def review(days, listed):
        async def is_gone(guild):
            return guild not in listed

        now[0] += days * DAY
        await retention.review(services, Shards(2, [0]), 7, listed.__contains__, is_gone)
        return await owners(database)

    everyone = await review(100, {stayed})
    assert left in everyone, "the days count from when the removal is noticed"
    assert await review(6, {stayed, came_back}) == everyone
    assert await review(1, {stayed}) == everyone - {left}
