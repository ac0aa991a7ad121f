"""A cursor that makes one trip to aiosqlite's thread for a statement.

aiosqlite's own makes four, to open, execute, fetch and close, and each costs more than the query.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import aiosqlite

MAX_KNOWN_QUERIES = 1000


class BufferedCursor:
    """Reads all of a result at once, so page a long one in the query."""

    arraysize = 1

    def __init__(self, connection: aiosqlite.Connection, columns: dict[str, Any]) -> None:
        self._connection = connection
        self._columns = columns
        """Of the queries seen so far, since `execute_fetchall` does not give them."""
        self._rows: list[Any] = []
        self.description: Any = None
        self.rowcount = -1
        self.lastrowid: int | None = None

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, sql: str, parameters: Sequence[Any] = ()) -> None:
        if sql in self._columns:
            self.description = self._columns[sql]
            self._rows = list(await self._connection.execute_fetchall(sql, parameters))
            return
        cursor = await self._connection.execute(sql, parameters)
        self.description = cursor.description
        if self.description:
            self._rows = list(await cursor.fetchall())
        self.rowcount, self.lastrowid = cursor.rowcount, cursor.lastrowid
        if sql.startswith("SELECT"):
            if len(self._columns) >= MAX_KNOWN_QUERIES:
                self._columns.clear()
            self._columns[sql] = self.description

    async def executemany(self, sql: str, parameters: Iterable[Sequence[Any]]) -> None:
        self.rowcount = (await self._connection.executemany(sql, parameters)).rowcount

    async def fetchall(self) -> list[Any]:
        return self._rows

    async def close(self) -> None:
        """SQLite let go of the statement when it gave the last row."""
