"""Data to test with: a row for every table, a bot on any database, and whole dumps."""

import zlib
from contextlib import asynccontextmanager
from unittest.mock import patch

from sqlalchemy import JSON, BigInteger, Boolean, Float, Integer, LargeBinary, Text, insert, select

from bot.app import create_bot
from bot.config import DatabaseSettings
from bot.dice.source import SeededDice
from bot.services.call import Caller, Place, Services
from bot.services.characters import sheets
from bot.services.play import lobby
from bot.services.timers import outbox
from bot.storage.tables import TABLES
from bot.systems.freeform import SYSTEM as FREEFORM
from bot.systems.freeform.sheet import NewCharacter
from tests.kit.discord_table import open_table

GUILD = (1 << 62) + 12345
GM, ANA, BO = 10**18 + 1, 10**18 + 2, 10**18 + 3

_VALUES = {
    BigInteger: lambda guild, n: guild,
    Integer: lambda guild, n: n,
    Boolean: lambda guild, n: True,
    Float: lambda guild, n: 0.1,
    Text: lambda guild, n: f"Zoë’s 🎲 \"'; -- \\ {n}",
    JSON: lambda guild, n: {"b": [guild, None], "a": "é"},
    LargeBinary: lambda guild, n: zlib.compress(bytes(range(256))),
}


async def fill(database, guild=GUILD, n=1):
    """One row in every table, whatever tables there are, with no column left empty."""

    async def work(tx):
        for table in TABLES:
            values = {column.name: _VALUES[type(column.type)](guild, n) for column in table.c}
            await tx.write(insert(table), values)

    await database.write(guild, work)


async def dump(database):
    async def work(tx):
        return {
            table.name: [
                dict(row._mapping)
                for row in await tx.all(select(table).order_by(*table.primary_key))
            ]
            for table in TABLES
        }

    return await database.read(work)


async def everything_in(database):
    """All that is stored, as text, with undo's snapshots unpacked."""
    values = [v for rows in (await dump(database)).values() for row in rows for v in row.values()]
    return "\n".join(zlib.decompress(v).decode() if type(v) is bytes else str(v) for v in values)


@asynccontextmanager
async def table_on(url, folder):
    """The `table` fixture, on the database at `url`."""

    def create(settings, **options):
        chosen = settings.model_copy(update={"database": DatabaseSettings(url=url)})
        return create_bot(chosen, **options)

    with patch("bot.sandbox.session.create_bot", create):
        async with open_table(folder / "sandbox.db") as table:
            yield table


def services_on(database, clock=lambda: 1_800_000_000):
    return Services(database, [FREEFORM], SeededDice(1), clock)


def caller(user, channel=1, guild=GUILD, request=None):
    place = Place(guild, channel, channel)
    return Caller(place, user, request_id=request, manages_server=user == GM)


async def begin_fight(services, channel=1, guild=GUILD, players=(ANA, BO)):
    """Freeform, with the first player up. Gives the reply that holds their buttons."""

    async def act(user, use_case):
        reply = await services.write(caller(user, channel, guild), use_case)
        if reply.receipt:
            await outbox.mark_posted(services, reply.receipt)
        return reply

    await act(GM, lambda call: lobby.start(call, "freeform"))
    for place, user in enumerate(players):
        name, sheet = f"Hero {channel}-{place}", NewCharacter(values="hp=1000/1000")
        await act(user, lambda call, n=name, s=sheet: sheets.create(call, "freeform", n, s))
        await act(user, lambda call, n=name, p=place: lobby.join(call, n, None, 20 - p))
    return await act(GM, lobby.begin)
