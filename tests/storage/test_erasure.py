"""No table and no column is forgotten when a user or a guild goes."""

import asyncio

import pytest
from sqlalchemy import JSON, BigInteger, text

from bot.storage import erasure, files
from bot.storage.database import Database
from bot.storage.engines import LOCK_WAIT, file_url
from bot.storage.tables import TABLES
from bot.storage.timers import Shards
from tests.storage.samples import GUILD, dump, fill

# A new column that could hold a user's id goes in erasure.OWNING or NAMING, or else here.
NOT_PEOPLE = {
    *("guild_id", "channel_id", "root_id", "tracker_id", "gm_role_id", "message_id", "id"),
    *("at", "started_at", "deleted_at", "removed_at", "until", "next_due", "post_after"),
    *("number", "last", "systems", "options", "orders", "gm_orders", "numbers", "troubles_named"),
    *("called_at", "games", "renamed"),
    "goods",
    "ticks",
}
OF_NO_GUILD = {"meta", "requests"}


def test_every_column_that_could_name_a_user_is_accounted_for():
    wide = [c for table in TABLES for c in table.c if isinstance(c.type, BigInteger | JSON)]
    handled = {str(column) for column in erasure.OWNING + erasure.NAMING} | {"campaigns.gm_ids"}
    handled |= {"story.readers", "story.data"}  # By story.forget_user.
    assert {str(column) for column in wide if column.name not in NOT_PEOPLE} == handled


async def test_a_user_is_found_and_forgotten_in_each_of_them(database):
    user = GUILD  # `fill` puts this number in every wide column.
    await fill(database)
    assert await database.read(lambda tx: erasure.guilds_of(tx, user)) == [GUILD]
    await database.write(0, lambda tx: erasure.forget_user(tx, user))
    left = await dump(database)
    assert not any(left[column.table.name] for column in erasure.OWNING)
    for column in erasure.NAMING:
        assert all(row[column.name] is None for row in left[column.table.name])
    assert left["encounters"] and left["log"] and left["seats"][0]["replaced_sheet"] is None
    assert await database.read(lambda tx: erasure.guilds_of(tx, user)) == []


async def test_a_purge_empties_every_table_of_one_guild_alone(database):
    await fill(database, GUILD + 1, 2)
    other = await dump(database)
    await fill(database)
    await database.write(GUILD, lambda tx: erasure.purge_guild(tx, GUILD))
    left = await dump(database)
    assert {name for name in left if left[name] != other[name]} == OF_NO_GUILD


@pytest.mark.parametrize(("ids", "mine"), [([0], [4, 8]), ([1, 3], [5, 7]), ([2], [])])
async def test_guilds_are_listed_by_shard(database, ids, mine):
    for n in (4, 5, 7, 8):
        await fill(database, n << 22, n)
    found = await database.read(lambda tx: erasure.stored_guilds(tx, Shards(4, ids)))
    assert sorted(found) == [n << 22 for n in mine]


async def test_emptying_the_journal_lets_writers_past_while_it_waits_for_a_reader(tmp_path):
    async with Database(file_url(tmp_path / "a.db")) as database:
        await database.prepare()
        await fill(database)
        with files.opened(database.path) as reader:
            reader.executescript("BEGIN; SELECT * FROM meta")
            tidying = asyncio.create_task(database.tidy())
            await fill(database, GUILD + 1, 2)
            await fill(database, GUILD + 2, 3)
            assert not tidying.done()
        await tidying
        assert (tmp_path / "a.db-wal").stat().st_size == 0
        wait = await database.write(0, lambda tx: tx.value(text("PRAGMA busy_timeout")))
        assert wait == LOCK_WAIT * 1000
