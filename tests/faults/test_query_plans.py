"""The queries behind every action and every idle hour must not slow as the database grows."""

import re
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import Engine, event

from bot.storage import (
    bestiary,
    campaigns,
    characters,
    encounters,
    housekeeping,
    log,
    servers,
    story,
    timers,
)
from bot.storage.database import Database
from bot.storage.encounters import EncounterRow
from bot.storage.engines import file_url
from bot.storage.timers import Shards

ROW = EncounterRow(1, 1, 1, "freeform", 1, 0, id=1)
SHELF = bestiary.Shelf(campaigns.Campaign(1, "Saga", "efe", [1], id=1), ["efe"])
BY_ID = "rowid=?"
VERSION = "encounter_id=? AND version"

# Each query, its arguments, and for each table that it reads, the key that it must search by.
QUERIES = [
    (timers.deadlines, [None], {"encounters": "next_due>?"}),
    (timers.deadlines, [Shards(4, [1, 2])], {"encounters": "next_due>?"}),
    (timers.posts, [None], {"log": "post_after>?", "encounters": BY_ID}),
    (timers.posts, [Shards(4, [1, 2])], {"log": "post_after>?", "encounters": BY_ID}),
    (
        servers.with_campaign,
        [1, 1],
        {"servers": "guild_id=?", "campaign_channels": "channel_id=?", "campaigns": BY_ID},
    ),
    (housekeeping.was_claimed, [1], {"requests": "id=?"}),
    (campaigns.table_state, [1, "channel:1", "tactile"], {"table_states": "scope=?"}),
    (encounters.by_id, [1, 1], {"encounters": BY_ID}),
    (encounters.live_in, [1, 1], {"encounters": "one_live_encounter (channel_id=?"}),
    (encounters.latest_in, [1, 1], {"encounters": "channel_id=?"}),
    (encounters.awaiting, [1], {"encounters": "encounters_awaiting (guild_id=?"}),
    (encounters.awaiting, [1, 1], {"encounters": "encounters_awaiting (guild_id=?"}),
    (
        encounters.seats_and_absences,
        [ROW, 0],
        {"seats": "encounter_id=?", "absences": "guild_id=?"},
    ),
    (encounters.live_seat, [1, 1], {"seats": "one_live_seat (character_id=?"}),
    (encounters.live_seats_of, [1, 1], {"seats": "user_id=?"}),
    (log.entries, [ROW, 1], {"log": f"{VERSION}>?"}),
    (log.last_move_of, [ROW, 1], {"log": "actor_id=? AND encounter_id=?"}),
    (log.last_undoable, [ROW], {"log": "encounter_id=?"}),
    (log.unposted, [ROW], {"log": "post_after>?"}),
    (log.schedule_post, [1, 1, [1], None], {"log": f"{VERSION}=?"}),
    (log.telling_of, [ROW, ["down"]], {"log": "encounter_id=?"}),
    (story.latest, [1, story.Sight(1, [1], [], False), 9], {"story": "campaign_id=? AND at>?"}),
    (story.last_time_of, [1, 1], {"story": "campaign_id=?"}),
    (characters.by_id, [1, 1], {"characters": BY_ID}),
    (characters.owned_by, [1, 1], {"characters": "owner_id=?"}),
    (characters.named, [1, "Kira"], {"characters": "folded_name=?"}),
    (bestiary.starting, [SHELF, "Wolf", 8], {"characters": "bestiary_by_name (owner_id=?"}),
    (bestiary.names, [SHELF, "", 25], {"characters": "bestiary_by_name (owner_id=?"}),
    (characters.offered_to, [1, 1], {"characters": "offered_to=?"}),
    (characters.brought_to, [1, "channel:1"], {"characters": BY_ID, "presences": "scope=?"}),
    (
        characters.present_in,
        [1, "channel:1", 1],
        {"characters": "owner_id=?", "presences": "character_id=?"},
    ),
]


async def plan_of(path, query, arguments):
    statements = []

    def note(connection, cursor, statement, parameters, context, many):
        if statement.startswith(("SELECT", "UPDATE")):
            statements.append((statement, parameters))

    async with Database(file_url(path)) as database:
        event.listen(Engine, "before_cursor_execute", note)
        try:
            await database.write(1, lambda tx: query(tx, *arguments))
        finally:
            event.remove(Engine, "before_cursor_execute", note)
    with closing(sqlite3.connect(path)) as plain:
        explained = (plain.execute(f"EXPLAIN QUERY PLAN {sql}", given) for sql, given in statements)
        return [step for steps in explained for *_, step in steps]


@pytest.mark.parametrize(("query", "arguments", "keys"), QUERIES)
async def test_it_searches_an_index(migrated_database, query, arguments, keys):
    plan = await plan_of(migrated_database, query, arguments)
    reads = [re.match(r"(SEARCH|SCAN) (?!anon_|CONSTANT)(\w+)(.*)", step) for step in plan]
    reads = [read.groups() for read in reads if read]
    assert {table for _, table, _ in reads} == set(keys), plan
    assert all(how == "SEARCH" and keys[table] in by for how, table, by in reads), plan
    assert not any("TEMP B-TREE" in step for step in plan), "It sorts instead of using the index"
