"""What is due, across the guilds that one process serves. Each query uses a partial index."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Column, ColumnElement, select, true, update

from bot.storage.database import Transaction
from bot.storage.queries import AWAITING
from bot.storage.tables import encounters, log

BATCH = 200


@dataclass(frozen=True)
class Shards:
    count: int
    ids: Sequence[int]


@dataclass(frozen=True)
class Due:
    at: int
    guild_id: int
    channel_id: int
    encounter_id: int


_WHERE = (encounters.c.guild_id, encounters.c.channel_id, encounters.c.id)


def served(shards: Shards | None, guild_id: Column[int]) -> ColumnElement[bool]:
    """Discord's rule for which shard has a guild."""
    return (guild_id // (1 << 22) % shards.count).in_(shards.ids) if shards else true()


async def deadlines(tx: Transaction, shards: Shards | None) -> list[Due]:
    """The earliest first, due yet or not."""
    due = encounters.c.next_due
    query = select(due, *_WHERE).where(due.is_not(None), served(shards, encounters.c.guild_id))
    return await tx.all_as(Due, query.order_by(due).limit(BATCH))


async def posts(tx: Transaction, shards: Shards | None) -> list[Due]:
    """The earliest first. Encounters whose posts cannot get through are left out."""
    due = log.c.post_after
    query = select(due, *_WHERE).join_from(log, encounters).where(due.is_not(None))
    query = query.where(encounters.c.trouble.is_(None), served(shards, encounters.c.guild_id))
    return await tx.all_as(Due, query.order_by(due).limit(BATCH))


async def held_channels(tx: Transaction, guild_id: int) -> list[int]:
    """Where someone is awaited, and posts cannot get through."""
    query = select(encounters.c.channel_id).filter_by(guild_id=guild_id)
    rows = await tx.all(query.where(AWAITING, encounters.c.trouble.is_not(None)))
    return [row.channel_id for row in rows]


async def hurry_posts(tx: Transaction, shards: Shards | None, now: int) -> None:
    waiting = update(log).where(log.c.post_after > now, served(shards, log.c.guild_id))
    await tx.write(waiting.values(post_after=now))
