"""Connections and transactions. Work is handed in as a function of one transaction."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import CursorResult, Executable, Row, Table, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.errors import Refusal
from bot.storage import migrate

T = TypeVar("T")
Params = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None

MAX_BATCH = 32


class Transaction:
    def __init__(self, connection: AsyncConnection, shared: bool = False) -> None:
        self.connection = connection
        self.wrote = False
        self._shared = shared

    async def all(self, query: Executable, params: Params = None) -> Sequence[Row[Any]]:
        return (await self.connection.execute(query, params)).all()

    async def first(self, query: Executable, params: Params = None) -> Row[Any] | None:
        return (await self.connection.execute(query, params)).first()

    async def write(self, statement: Executable, params: Params = None) -> CursorResult[Any]:
        if self._shared and not self.wrote:
            await self.connection.exec_driver_sql("SAVEPOINT work")
        self.wrote = True
        return await self.connection.execute(statement, params)

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that takes `on_conflict_…` on either database."""
        if self.connection.dialect.name == "sqlite":
            return sqlite.insert(table)
        return postgresql.insert(table)

    async def upsert(self, table: Table, **values: Any) -> None:
        keys = [column.name for column in table.primary_key]
        changes = {name: value for name, value in values.items() if name not in keys}
        insert = self.insert(table).values(values)
        await self.write(insert.on_conflict_do_update(index_elements=keys, set_=changes))


Work = Callable[[Transaction], Awaitable[T]]


@dataclass
class _Job:
    work: Work[Any]
    future: asyncio.Future[Any]
    result: Any = None
    error: Exception | None = None


class Database:
    """SQLite has one writer, so writes queue here and those that wait together share a commit.

    PostgreSQL takes a lock per guild instead, which also holds between processes.
    """

    def __init__(self, url: str) -> None:
        self.url = make_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            self._writer = _sqlite_engine(url, "BEGIN IMMEDIATE", connections=1)
            self._reader = _sqlite_engine(url, "BEGIN", connections=4)
        else:
            self._writer = create_async_engine(url, pool_size=10, pool_pre_ping=True)
            self._reader = self._writer.execution_options(isolation_level="REPEATABLE READ")
        self._queue: deque[_Job] = deque()
        self._draining: asyncio.Task[None] | None = None
        self._prepared = False

    async def prepare(self) -> None:
        """Create the tables or bring them up to date."""
        if self._prepared:
            return
        where = self.url.database if self.is_sqlite else self.url.render_as_string()
        if self.is_sqlite and where in (None, "", ":memory:"):
            raise Refusal("The database must be a file, so that fights outlast a restart.")
        try:
            async with self._writer.begin() as connection:
                await connection.run_sync(migrate.upgrade)
        except (DBAPIError, OSError) as error:
            cause = error.orig if isinstance(error, DBAPIError) else error
            raise Refusal(f"The database {where} cannot be opened for writing: {cause}.") from None
        self._prepared = True

    async def read(self, work: Work[T]) -> T:
        async with self._reader.connect() as connection:
            return await work(Transaction(connection))

    async def write(self, guild_id: int, work: Work[T]) -> T:
        """Returns, or raises, only once the outcome is on disk. Failed work leaves no trace."""
        if not self.is_sqlite:
            async with self._writer.begin() as connection:
                await connection.execute(select(func.pg_advisory_xact_lock(guild_id)))
                return await work(Transaction(connection))
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._queue.append(_Job(work, future))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return await future

    async def close(self) -> None:
        if self._draining is not None:
            await self._draining
        await self._writer.dispose()
        await self._reader.dispose()

    async def _drain(self) -> None:
        while self._queue:
            batch = [self._queue.popleft() for _ in range(min(MAX_BATCH, len(self._queue)))]
            try:
                await self._commit(batch)
            except Exception as error:
                for job in batch:
                    job.error = error
            for job in batch:
                if job.future.cancelled():
                    continue
                if job.error is None:
                    job.future.set_result(job.result)
                else:
                    job.future.set_exception(job.error)

    async def _commit(self, batch: list[_Job]) -> None:
        async with self._writer.begin() as connection:
            for job in batch:
                tx = Transaction(connection, shared=len(batch) > 1)
                try:
                    job.result = await job.work(tx)
                except Exception as error:
                    if len(batch) == 1:
                        raise
                    job.error = error
                    if tx.wrote:
                        await connection.exec_driver_sql("ROLLBACK TO work")


def _sqlite_engine(url: str, begin: str, connections: int) -> AsyncEngine:
    engine = create_async_engine(
        url, pool_size=connections, max_overflow=0, connect_args={"timeout": 30}
    )

    @event.listens_for(engine.sync_engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        connection.isolation_level = None  # The driver would otherwise begin, deferred, by itself.
        cursor = connection.cursor()
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    @event.listens_for(engine.sync_engine, "begin")
    def start(connection: Any) -> None:
        connection.exec_driver_sql(begin)

    return engine
