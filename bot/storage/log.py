"""The log: one row for each version of an encounter, with what undo and delivery need."""

import zlib
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Select, bindparam, insert, select, update

from bot.storage.database import Transaction
from bot.storage.encounters import EncounterRow
from bot.storage.planning import unindexed
from bot.storage.tables import log


@dataclass
class LogRow:
    version: int
    actor_id: int | None
    at: int
    entry: str
    undone: bool = False
    post_after: int | None = None
    """None once posted; until then, when the timer may post it."""


Key = tuple[int, int, int]
"""Guild, encounter and version."""

_APPEND = insert(log)
_SCHEDULE = update(log).where(
    log.c.encounter_id == bindparam("row"),
    log.c.guild_id == bindparam("guild"),
    log.c.version == bindparam("number"),
)
_UNDOABLE = log.c.before.is_not(None)
_ROWS = select(*(log.c[name] for name in LogRow.__dataclass_fields__))
_UNPOSTED = _ROWS.where(
    log.c.post_after.is_not(None),
    unindexed(log.c.encounter_id) == bindparam("row"),
    log.c.guild_id == bindparam("guild"),
)


def _rows_of(row: EncounterRow) -> Select[Any]:
    return _ROWS.where(log.c.encounter_id == row.id, log.c.guild_id == row.guild_id)


async def append(tx: Transaction, row: EncounterRow, entry: LogRow, before: str | None) -> None:
    """`before` is the state that undo goes back to. Without one, undo passes over the row."""
    packed = None if before is None else zlib.compress(before.encode(), 1)
    values = {"encounter_id": row.id, "guild_id": row.guild_id, "before": packed}
    await tx.write(_APPEND, values | vars(entry))


async def entries(tx: Transaction, row: EncounterRow, after: int = 0) -> list[LogRow]:
    query = _rows_of(row).where(log.c.version > after).order_by(log.c.version)
    return [LogRow(**found._mapping) for found in await tx.all(query)]


async def last_move_of(tx: Transaction, row: EncounterRow, user_id: int) -> int:
    query = _rows_of(row).where(log.c.actor_id == user_id, _UNDOABLE)
    found = await tx.first(query.order_by(log.c.version.desc()).limit(1))
    return found.version if found else 0


async def last_undoable(tx: Transaction, row: EncounterRow) -> tuple[LogRow, str] | None:
    query = _rows_of(row).add_columns(log.c.before).where(_UNDOABLE, ~log.c.undone)
    found = await tx.first(query.order_by(log.c.version.desc()).limit(1))
    if found is None:
        return None
    values = dict(found._mapping)
    before = zlib.decompress(values.pop("before")).decode()
    return LogRow(**values), before


async def mark_undone(tx: Transaction, row: EncounterRow, version: int) -> None:
    await tx.write(
        _SCHEDULE, {"row": row.id, "guild": row.guild_id, "number": version, "undone": True}
    )


async def unposted(tx: Transaction, row: EncounterRow) -> list[LogRow]:
    found = await tx.all(_UNPOSTED, {"row": row.id, "guild": row.guild_id})
    return sorted((LogRow(**each._mapping) for each in found), key=lambda each: each.version)


async def schedule_post(
    tx: Transaction, guild_id: int, encounter_id: int, versions: Collection[int], at: int | None
) -> None:
    """`at` is None for rows that have been posted."""
    where = {"row": encounter_id, "guild": guild_id, "post_after": at}
    if versions:
        await tx.write(_SCHEDULE, [where | {"number": version} for version in versions])


async def mark_posted(tx: Transaction, keys: Collection[Key]) -> None:
    changes = [{"guild": g, "row": id, "number": n, "post_after": None} for g, id, n in keys]
    if changes:
        await tx.write(_SCHEDULE, changes)
