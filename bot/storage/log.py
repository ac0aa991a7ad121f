"""The log: one row for each version of an encounter, with what undo and delivery need."""

import zlib
from collections.abc import AsyncIterator, Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from sqlalchemy import ColumnElement, Row, Select, bindparam, func, insert, or_, select, update

from bot.storage.database import Transaction
from bot.storage.encounters import EncounterRow
from bot.storage.queries import AWAITING, LIVE, select_fields, unindexed
from bot.storage.tables import encounters, log

PAGE_ROWS = 100
PAGE_SIZE = 64_000
"""A page ends with the row that takes it past this many characters or bytes."""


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
_UPDATE = update(log).where(
    log.c.encounter_id == bindparam("row"),
    log.c.guild_id == bindparam("guild"),
    log.c.version == bindparam("number"),
)
_UNDOABLE = log.c.before.is_not(None)
_ROWS = select_fields(log, LogRow)
_UNPOSTED = _ROWS.where(
    log.c.post_after.is_not(None),
    unindexed(log.c.encounter_id) == bindparam("row"),
    log.c.guild_id == bindparam("guild"),
)


def steps_of(row: EncounterRow) -> ColumnElement[bool]:
    return (log.c.encounter_id == row.id) & (log.c.guild_id == row.guild_id)


async def append(tx: Transaction, row: EncounterRow, entry: LogRow, before: str | None) -> None:
    """`before` is the state that undo goes back to. Without one, undo passes over the row."""
    packed = None if before is None else zlib.compress(before.encode(), 1)
    values = {"encounter_id": row.id, "guild_id": row.guild_id, "before": packed}
    await tx.write(_APPEND, values | vars(entry))


async def page(
    tx: Transaction, query: Select[Any], size: ColumnElement[int], *, backwards: bool = False
) -> list[Row[Any]]:
    """The first rows of a query of one log. Sizes are read first, since a row may be huge."""
    query = query.order_by(log.c.version.desc() if backwards else log.c.version)
    sizes = await tx.all(query.with_only_columns(size).limit(PAGE_ROWS))
    totals = accumulate((each[0] for each in sizes[:-1]), initial=0)
    count = sum(before < PAGE_SIZE for before in totals)
    return list(await tx.all(query.limit(count))) if sizes else []


async def entries(
    tx: Transaction, row: EncounterRow, after: int = 0, *, newest: bool = False
) -> list[LogRow]:
    """One page of those after that version, in order: the first page, or the newest."""
    query = _ROWS.where(steps_of(row), log.c.version > after)
    found = await page(tx, query, func.length(log.c.entry), backwards=newest)
    return [LogRow(*each) for each in (reversed(found) if newest else found)]


async def every_entry(tx: Transaction, row: EncounterRow) -> AsyncIterator[LogRow]:
    after = 0
    while found := await entries(tx, row, after):
        after = found[-1].version
        for step in found:
            yield step


async def asides_opened_by(tx: Transaction, guild_id: int, user_id: int) -> list[int]:
    """The ids of those that still await an answer, oldest first."""
    first = (log.c.encounter_id == encounters.c.id) & (log.c.version == 1)
    opened = select(log.c.version).where(first, log.c.actor_id == user_id).exists()
    query = select(encounters.c.id).filter_by(guild_id=guild_id)
    found = await tx.all(query.where(AWAITING, encounters.c.aside, opened))
    return sorted(each.id for each in found)


async def last_move_of(tx: Transaction, row: EncounterRow, user_id: int) -> int:
    query = _ROWS.where(steps_of(row), log.c.actor_id == user_id, _UNDOABLE)
    found = await tx.first(query.order_by(log.c.version.desc()).limit(1))
    return found.version if found else 0


async def last_time_of(tx: Transaction, encounter_ids: Collection[int], user_id: int) -> int:
    """When the user last made a move in any of these, or 0."""
    query = select(func.max(log.c.at)).where(log.c.encounter_id.in_(encounter_ids))
    found = await tx.first(query.where(log.c.actor_id == user_id, _UNDOABLE, ~log.c.undone))
    return (found[0] if found else None) or 0


async def moved_since(tx: Transaction, encounter_ids: Collection[int], since: int) -> list[int]:
    """Those that are live, or whose last step is no older than that, oldest first."""
    last = (log.c.encounter_id == encounters.c.id) & (log.c.version == encounters.c.version)
    query = select(encounters.c.id).join(log, last).where(encounters.c.id.in_(encounter_ids))
    return sorted(each.id for each in await tx.all(query.where(or_(LIVE, log.c.at >= since))))


async def telling_of(tx: Transaction, row: EncounterRow, kinds: Collection[str]) -> list[LogRow]:
    """The latest steps that stand and may hold an event of these kinds. The rest are not loaded."""
    holds = or_(*(log.c.entry.contains(f'"kind":"{kind}"') for kind in kinds))
    query = _ROWS.where(steps_of(row), ~log.c.undone, holds).order_by(log.c.version.desc())
    return (await tx.all_as(LogRow, query.limit(2 * PAGE_ROWS)))[::-1]


async def last_undoable(tx: Transaction, row: EncounterRow) -> tuple[LogRow, str] | None:
    query = _ROWS.add_columns(log.c.before).where(steps_of(row), _UNDOABLE, ~log.c.undone)
    found = await tx.first(query.order_by(log.c.version.desc()).limit(1))
    if found is None:
        return None
    values: Sequence[Any] = found
    return LogRow(*values[:-1]), zlib.decompress(found.before).decode()


async def mark_undone(tx: Transaction, row: EncounterRow, version: int) -> None:
    await _update(tx, [(row.guild_id, row.id, version)], undone=True)


async def unposted(tx: Transaction, row: EncounterRow) -> list[LogRow]:
    found = await tx.all_as(LogRow, _UNPOSTED, {"row": row.id, "guild": row.guild_id})
    return sorted(found, key=lambda each: each.version)


async def schedule_post(
    tx: Transaction, guild_id: int, encounter_id: int, versions: Collection[int], at: int | None
) -> None:
    """`at` is None for rows that have been posted."""
    await _update(tx, [(guild_id, encounter_id, version) for version in versions], post_after=at)


async def mark_posted(tx: Transaction, keys: Collection[Key]) -> None:
    await _update(tx, keys, post_after=None)


async def _update(tx: Transaction, keys: Collection[Key], **values: Any) -> None:
    if keys:
        rows = [{"guild": guild, "row": id, "number": version} for guild, id, version in keys]
        await tx.write(_UPDATE, [row | values for row in rows])
