"""Copies every row of one database into another, of either kind, and checks the result."""

import hashlib
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from typing import Any

from sqlalchemy import Row, Table, column, delete, func, insert, select, table, text, tuple_

from bot.errors import Refusal
from bot.storage.database import Database, Transaction
from bot.storage.tables import TABLES, meta, requests
from bot.text import escape

_PAGE = 500
_BOOKKEEPING = (meta, requests)
"""A bot that has only been started has rows in these."""
_COUNTERS = table("sqlite_sequence", column("name"), column("seq"))


async def copy(source: Database, target: Database) -> Counter[str]:
    """All or nothing, from one moment's state. Gives the rows in each table."""

    async def into(writing: Transaction) -> Counter[str]:
        await _require_empty(writing, target)
        return await source.read(lambda reading: _copy_all(reading, writing))

    return await target.write(0, into)


async def count_rows(tx: Transaction) -> Counter[str]:
    counts = {each.name: await tx.value(select(func.count()).select_from(each)) for each in TABLES}
    return Counter(counts)


async def _require_empty(tx: Transaction, target: Database) -> None:
    for each in TABLES:
        if each in _BOOKKEEPING:
            await tx.write(delete(each))
        elif await tx.first(select(each).limit(1)):
            raise Refusal(
                f"The database {escape(str(target))} already holds data, and is unchanged. "
                "Create an empty one, and put its address in database.url."
            )


async def _copy_all(source: Transaction, target: Transaction) -> Counter[str]:
    counts: Counter[str] = Counter()
    for each in TABLES:
        sent = received = 0
        async for page in _pages(source, each):
            await target.write(insert(each), [dict(row._mapping) for row in page])
            counts[each.name] += len(page)
            sent += _digest(page)
        async for page in _pages(target, each):
            received += _digest(page)
        if sent != received:
            raise Refusal(f"The copy of {escape(each.name)} differs, so nothing was copied.")
        if each.autoincrement_column is not None:
            await _set_last_id(target, each, await _last_id(source, each))
    return counts


async def _pages(tx: Transaction, of: Table) -> AsyncIterator[Sequence[Row[Any]]]:
    query = first = select(of).order_by(*of.primary_key).limit(_PAGE)
    while page := await tx.all(query):
        yield page
        last = tuple(page[-1]._mapping[key] for key in of.primary_key)
        query = first.where(tuple_(*of.primary_key) > last)


def _digest(page: Sequence[Row[Any]]) -> int:
    """A sum, because the two databases need not return rows in one order."""
    return sum(int.from_bytes(hashlib.sha256(repr(tuple(row)).encode()).digest()) for row in page)


# Posted buttons hold ids, so the copy must not hand out even one whose row has been deleted.


async def _last_id(tx: Transaction, of: Table) -> int:
    counter: Any = select(_COUNTERS.c.seq).where(_COUNTERS.c.name == of.name)
    if not tx.is_sqlite:
        counter = text(f"SELECT last_value FROM {of.name}_id_seq WHERE is_called")
    return max(await tx.value(counter) or 0, await tx.value(select(func.max(of.c.id))) or 0)


async def _set_last_id(tx: Transaction, of: Table, last: int) -> None:
    if not last:
        return
    if not tx.is_sqlite:
        await tx.write(select(func.setval(func.pg_get_serial_sequence(of.name, "id"), last)))
    elif of.dialect_options["sqlite"]["autoincrement"]:
        await tx.write(delete(_COUNTERS).where(_COUNTERS.c.name == of.name))
        await tx.write(insert(_COUNTERS).values(name=of.name, seq=last))
