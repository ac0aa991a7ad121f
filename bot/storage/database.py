"""Connections and transactions. Work is handed in as a function of one transaction."""

import asyncio
import sqlite3
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

from sqlalchemy import CursorResult, Executable, Row, Table, insert, text, update
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DBAPIError, SQLAlchemyError
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine

from bot.errors import Refusal
from bot.storage import engines, migrate
from bot.storage.outages import STOPPING, Outage, driver_error, explained
from bot.text import escape

T = TypeVar("T")
Params = Mapping[str, Any] | Sequence[Mapping[str, Any]] | None

MAX_BATCH = 32

_LOCK = text("SELECT pg_advisory_xact_lock(:guild)")
_SAVEPOINT, _BACK_TO_SAVEPOINT = text("SAVEPOINT work"), text("ROLLBACK TO work")
_USUAL_WAIT = f"PRAGMA busy_timeout = {engines.LOCK_WAIT * 1000}"
_TIDY_TRIES, _TIDY_PAUSE = 10, 0.1


class Transaction:
    def __init__(
        self, connection: AsyncConnection, guild_id: int | None = None, shared: bool = False
    ) -> None:
        """A writer names the guild to lock. It is `shared` if other work has begun it already."""
        self.connection = connection
        self.begun = self.wrote = False
        self._guild_id = guild_id
        self._shared = shared
        self._failure: Exception | None = None

    @property
    def is_sqlite(self) -> bool:
        return self.connection.dialect.name == "sqlite"

    async def all(self, query: Executable, params: Params = None) -> Sequence[Row[Any]]:
        return (await self._execute(query, params)).all()

    async def first(self, query: Executable, params: Params = None) -> Row[Any] | None:
        return (await self._execute(query, params)).first()

    async def value(self, query: Executable) -> Any:
        """The first column of the first row, or None."""
        return (await self._execute(query)).scalar()

    async def all_as(self, kind: type[T], query: Executable, params: Params = None) -> list[T]:
        """The query selects the fields of `kind` in order, which is quicker than by name."""
        rows: Sequence[Sequence[Any]] = await self.all(query, params)
        return [kind(*row) for row in rows]

    async def first_as(self, kind: type[T], query: Executable, params: Params = None) -> T | None:
        return next(iter(await self.all_as(kind, query, params)), None)

    async def write(self, statement: Executable, params: Params = None) -> CursorResult[Any]:
        self.wrote = True
        return await self._execute(statement, params)

    def insert(self, table: Table) -> sqlite.Insert | postgresql.Insert:
        """An INSERT that takes `on_conflict_…` on either database."""
        return sqlite.insert(table) if self.is_sqlite else postgresql.insert(table)

    async def upsert(self, table: Table, **values: Any) -> None:
        keys = [column.name for column in table.primary_key]
        changes = {name: value for name, value in values.items() if name not in keys}
        added = self.insert(table).values(values)
        await self.write(added.on_conflict_do_update(index_elements=keys, set_=changes))

    async def save(self, table: Table, id: int, **values: Any) -> int:
        """Updates the guild's row with that id, or adds a row if it is 0. Gives the row's id."""
        if id:
            row = update(table).filter_by(id=id, guild_id=values["guild_id"])
            await self.write(row.values(values))
            return id
        return int((await self.write(insert(table).returning(table.c.id), values)).scalar_one())

    async def lock(self, guild_id: int) -> None:
        """Keep other writers out of a guild until the end. SQLite has only one writer anyway."""
        if not self.is_sqlite:
            await self._execute(_LOCK, {"guild": guild_id})

    async def run(self, work: "Work[T]") -> T:
        """A failed statement stands even if the work catches it: the database may roll back."""
        try:
            return await work(self)
        finally:
            if self._failure is not None:
                raise self._failure

    async def roll_back(self) -> None:
        """Undo this work, and no other work that shares the transaction."""
        with explained():
            if not self._shared:
                await self.connection.rollback()
            elif self.begun:
                await self.connection.execute(_BACK_TO_SAVEPOINT)

    async def _execute(self, statement: Executable, params: Params = None) -> CursorResult[Any]:
        if self._failure is not None:
            raise self._failure
        try:
            with explained():
                if not self.begun:
                    self.begun = True
                    if self._shared:
                        await self.connection.execute(_SAVEPOINT)
                    elif self._guild_id is None or self.is_sqlite:
                        return await self._execute_first(statement, params)
                    else:
                        await self._execute_first(_LOCK, {"guild": self._guild_id})
                return await self.connection.execute(statement, params)
        except Exception as error:
            self._failure = error
            raise

    async def _execute_first(self, statement: Executable, params: Params) -> CursorResult[Any]:
        """PostgreSQL may have dropped the pooled connection. A ping would cost three trips."""
        try:
            return await self.connection.execute(statement, params)
        except DBAPIError as error:
            if not error.connection_invalidated:
                raise
        await self.connection.rollback()
        with explained(connecting=True):
            await self.connection.get_raw_connection()
        return await self.connection.execute(statement, params)


Work = Callable[[Transaction], Awaitable[T]]


@dataclass
class _Job:
    work: Work[Any]
    future: asyncio.Future[Any]
    result: Any = None
    error: BaseException | None = None

    def settle(self) -> None:
        if self.future.done():
            return
        if self.error is None:
            self.future.set_result(self.result)
        elif isinstance(self.error, asyncio.CancelledError):
            self.future.cancel()
        else:
            self.future.set_exception(self.error)


class Database:
    """Writes queue here, and those that wait together share a commit.

    SQLite has one writer, and so one queue. PostgreSQL has a queue and a lock for each guild, so a
    busy guild holds one connection, and the lock also holds between processes.
    """

    def __init__(self, url: str) -> None:
        self.url = engines.parse_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        if self.is_sqlite:
            self._writer = engines.sqlite_engine(self.url, "BEGIN IMMEDIATE", connections=1)
            self._reader = engines.sqlite_engine(self.url, "BEGIN", connections=4)
        else:
            self._writer = engines.postgres_engine(self.url, "READ COMMITTED", connections=10)
            self._reader = engines.postgres_engine(self.url, "REPEATABLE READ", connections=5)
        self.under_way = 0
        """Reads and writes that have been asked for and not answered."""
        self.on_timed: Callable[[str, float], None] = lambda kind, seconds: None
        self._queues: dict[int, deque[_Job]] = {}
        self._draining: set[asyncio.Task[None]] = set()
        self._idle = asyncio.Event()
        self._prepared = self._closed = False

    def __str__(self) -> str:
        """Without the password, wherever in the address it is."""
        if self.is_sqlite:
            return str(self.path)
        return self.url.set(drivername="postgresql", query={}).render_as_string()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    @property
    def path(self) -> Path:
        assert self.is_sqlite and self.url.database
        return Path(self.url.database)

    async def prepare(self) -> None:
        """Create the tables or bring them up to date."""
        if self._prepared:
            return
        with self._opening():
            if self.is_sqlite:
                migrate.upgrade_sqlite(self.path)
            else:
                await migrate.upgrade_postgres(self.url)
        self._prepared = True

    async def revision(self) -> str | None:
        """The schema's, found without changing it. None if there are no tables yet."""
        with self._opening():
            if self.is_sqlite:
                return migrate.revision_of_file(self.path) if self.path.exists() else None
            async with self._reader.connect() as connection:
                return await connection.run_sync(migrate.revision_of)

    async def read(self, work: Work[T]) -> T:
        with self._tracked("read"):
            async with _connected(self._reader) as connection:
                return await Transaction(connection).run(work)

    async def write(self, guild_id: int, work: Work[T]) -> T:
        """Returns, or raises, only once the outcome is on disk. Failed work leaves no trace."""
        with self._tracked("write"):
            key = 0 if self.is_sqlite else guild_id
            if key not in self._queues:
                self._queues[key] = deque()
                task = asyncio.create_task(self._drain(key))
                self._draining.add(task)
                task.add_done_callback(self._draining.discard)
            future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
            self._queues[key].append(_Job(work, future))
            return await future

    async def tidy(self) -> None:
        """Empty SQLite's journal, where erased data stays until it is overwritten."""
        for _ in range(_TIDY_TRIES):
            if not self.is_sqlite or await self._empty_journal():
                return
            await asyncio.sleep(_TIDY_PAUSE)

    async def close(self) -> None:
        """Finishes what has been asked for, and refuses anything more."""
        self._closed = True
        if self.under_way:
            await self._idle.wait()
        if self._draining:
            await asyncio.wait(self._draining)
        await self._writer.dispose()
        await self._reader.dispose()

    async def _empty_journal(self) -> bool:
        """False if a reader is in the way. Writers wait meanwhile, so it gives up quickly."""
        # Before 3.51.3, a checkpoint from any connection but the writer's can corrupt the file.
        async with _connected(self._writer) as connection:
            driver: Any = (await connection.get_raw_connection()).driver_connection
            with explained():
                try:
                    await driver.execute_fetchall("PRAGMA busy_timeout = 20")
                    [(busy, *_)] = await driver.execute_fetchall("PRAGMA wal_checkpoint(TRUNCATE)")
                finally:
                    await driver.execute_fetchall(_USUAL_WAIT)
        return not busy

    @contextmanager
    def _opening(self) -> Iterator[None]:
        try:
            yield
        except (DBAPIError, sqlite3.Error, OSError, TypeError, ValueError) as error:
            # The last two are how a driver rejects an option in the address.
            cause = str(driver_error(error)).rstrip(".") or "it does not answer"
            raise Refusal(
                f"The database {escape(str(self))} cannot be opened for writing: {escape(cause)}."
            ) from error

    @contextmanager
    def _tracked(self, kind: str) -> Iterator[None]:
        if self._closed:
            raise Outage(STOPPING)
        began = time.perf_counter()
        self.under_way += 1
        try:
            yield
        finally:
            self.under_way -= 1
            self.on_timed(kind, time.perf_counter() - began)
            if self._closed and not self.under_way:
                self._idle.set()

    async def _drain(self, key: int) -> None:
        queue = self._queues[key]
        try:
            while queue:
                await self._commit_batch(key, queue)
        finally:
            del self._queues[key]
            for job in queue:
                job.future.cancel()

    async def _commit_batch(self, key: int, queue: deque[_Job]) -> None:
        batch = list(islice(queue, MAX_BATCH))
        try:
            async with _connected(self._writer) as connection:
                batch = list(islice(queue, MAX_BATCH))  # More came during the wait for it.
                await _run_jobs(connection, key, batch)
                await _commit_or_discard(connection)
        except Exception as error:
            for job in batch:
                job.error = error
        for _ in batch:
            queue.popleft().settle()


async def _run_jobs(connection: AsyncConnection, guild_id: int, jobs: list[_Job]) -> None:
    shared = False
    for job in jobs:
        if job.future.cancelled():
            continue
        tx = Transaction(connection, guild_id, shared)
        try:
            job.result = await tx.run(job.work)
            shared = shared or tx.begun
        except (Exception, asyncio.CancelledError) as error:
            if isinstance(error, Outage) or _cancelling():
                raise
            job.error = error
            await tx.roll_back()


def _cancelling() -> bool:
    """Whether this task was cancelled, rather than something that it awaited."""
    task = asyncio.current_task()
    return task is not None and task.cancelling() > 0


@asynccontextmanager
async def _connected(engine: AsyncEngine) -> AsyncIterator[AsyncConnection]:
    with explained(connecting=True):
        connection = await engine.connect()
    try:
        yield connection
    finally:
        # Closing rolls back. If that fails the connection is gone, which rolls back too.
        with suppress(SQLAlchemyError, OSError):
            await asyncio.shield(connection.close())


async def _commit_or_discard(connection: AsyncConnection) -> None:
    try:
        with explained(committing=True):
            await connection.commit()
    except Exception:
        await connection.invalidate()  # Its transaction may still be open.
        raise
