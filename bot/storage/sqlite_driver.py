"""aiosqlite with one trip to its thread for a statement.

As it comes it takes four, to open, execute, fetch and close, and each costs more than a query.
"""

import sqlite3
from collections.abc import Iterable
from typing import Any

import aiosqlite

_READ_AHEAD = 500


def connect(path: str, **options: Any) -> aiosqlite.Connection:
    options["check_same_thread"] = False  # Cursors are made outside the thread.
    connection = _Connection(lambda: sqlite3.connect(path, **options), _READ_AHEAD)
    connection._thread.daemon = True  # As SQLAlchemy's are, so that none holds up an exit.
    return connection


class _Connection(aiosqlite.Connection):
    def cursor(self) -> "_Cursor":  # type: ignore[override]
        return _Cursor(self, self._conn.cursor())


class _Cursor(aiosqlite.Cursor):
    _ahead: list[Any]
    _finished = False
    """SQLite has given its last row, and with that let go of the statement."""

    async def execute(self, sql: str, parameters: Iterable[Any] | None = None) -> "_Cursor":
        def begin() -> list[Any]:
            return self._cursor.execute(sql, parameters or ()).fetchmany(_READ_AHEAD)  # type: ignore[arg-type]

        self._finished = False
        self._ahead = await self._execute(begin)  # type: ignore[no-untyped-call]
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
