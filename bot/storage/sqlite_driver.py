"""aiosqlite with one short trip to its thread for a statement.

As it comes it takes four, to open, execute, fetch and close. Each goes round the event loop and
fights it for the GIL, which costs several times what the query does.
"""

import asyncio
import sqlite3
from collections.abc import Callable, Iterable
from queue import Empty, SimpleQueue
from typing import Any

import aiosqlite

_READ_AHEAD = 500
# The event loop stands still for at most this long a statement, and this many statements running.
_BRIEFLY = 0.001
_IN_A_ROW = 25


def connect(path: str, **options: Any) -> aiosqlite.Connection:
    options["check_same_thread"] = False  # Cursors are made outside the thread.
    connection = _Connection(lambda: sqlite3.connect(path, **options), _READ_AHEAD)
    connection._thread.daemon = True  # As SQLAlchemy's are, so that none holds up an exit.
    return connection


class _Connection(aiosqlite.Connection):
    _statements = 0

    def cursor(self) -> "_Cursor":  # type: ignore[override]
        return _Cursor(self, self._conn.cursor())

    async def promptly(self, query: Callable[[], list[Any]]) -> list[Any]:
        """Most queries are over sooner than the loop could turn. A slow one is awaited."""
        outcomes: SimpleQueue[list[Any] | BaseException] = SimpleQueue()

        def run() -> None:
            try:
                outcomes.put(query())
            except BaseException as error:
                outcomes.put(error)

        self._statements += 1
        if self._statements % _IN_A_ROW == 0:
            await asyncio.sleep(0)
        self._tx.put_nowait((None, run))
        try:
            outcome = outcomes.get(timeout=_BRIEFLY)
        except Empty:
            # The thread works in order, so the query is over once this is.
            await self._execute(lambda: None)  # type: ignore[no-untyped-call]
            outcome = outcomes.get_nowait()
        if isinstance(outcome, BaseException):
            raise outcome
        return outcome


class _Cursor(aiosqlite.Cursor):
    _conn: _Connection
    _ahead: list[Any]
    _finished = False
    """SQLite has given its last row, and with that let go of the statement."""

    async def execute(self, sql: str, parameters: Iterable[Any] | None = None) -> "_Cursor":
        def begin() -> list[Any]:
            return self._cursor.execute(sql, parameters or ()).fetchmany(_READ_AHEAD)  # type: ignore[arg-type]

        self._finished = False
        self._ahead = await self._conn.promptly(begin)
        self._finished = len(self._ahead) < _READ_AHEAD
        return self

    async def fetchall(self) -> list[Any]:
        rows, self._ahead = self._ahead, []
        return rows if self._finished else [*rows, *await super().fetchall()]

    async def fetchmany(self, size: int | None = None) -> list[Any]:
        size = size or self.arraysize
        rows, self._ahead = self._ahead[:size], self._ahead[size:]
        if self._finished or len(rows) == size:
            return rows
        return [*rows, *await super().fetchmany(size - len(rows))]

    async def fetchone(self) -> Any:
        return next(iter(await self.fetchmany(1)), None)

    async def close(self) -> None:
        if not self._finished:
            await super().close()
