"""How each kind of database is connected to."""

from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from sqlalchemy import URL, Engine, NullPool, create_engine, event, exc, make_url
from sqlalchemy.ext.asyncio import AsyncEngine, create_async_engine

from bot.errors import Refusal
from bot.storage.sqlite_driver import BufferedCursor

LOCK_WAIT = 30
CONNECT_WAIT = 10
STATEMENT_WAIT = 60

# With secure_delete, what a user has erased does not linger in the file's free pages.
_SERVING = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")

# Hosting services hand out addresses with libpq's parameters. asyncpg reads these from a DSN alone,
_DSN_PARAMETERS = (
    *("sslmode", "sslrootcert", "sslcert", "sslkey", "sslpassword", "sslcrl", "sslnegotiation"),
    *("ssl_min_protocol_version", "ssl_max_protocol_version", "application_name", "options"),
)
# and has nothing like these.
_IGNORED_PARAMETERS = (
    *("channel_binding", "gssencmode", "sslcompression", "sslsni", "client_encoding"),
    *("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"),
    *("tcp_user_timeout", "connect_timeout", "fallback_application_name", "pgbouncer", "supa"),
)


def parse_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise Refusal(
            "The setting database.url is not an address such as sqlite:///turnkeeper.db or "
            "postgresql://user:password@host:5432/name."
        ) from None
    if url.get_backend_name() == "sqlite" and url.database in (None, "", ":memory:"):
        raise Refusal("The database must be a file, so that fights outlast a restart.")
    return url


def file_url(path: Path) -> str:
    return URL.create("sqlite+aiosqlite", database=str(path)).render_as_string()


def sqlite_engine(url: URL, begin: str, connections: int) -> AsyncEngine:
    engine = _pooled(url, connections, connect_args={"timeout": LOCK_WAIT})

    @event.listens_for(engine.sync_engine, "connect")
    def buffer_cursors(connection: Any, _record: Any) -> None:
        driver = connection.driver_connection
        driver.cursor = partial(BufferedCursor, driver, {})

    _configure_sqlite(engine.sync_engine, begin, _SERVING)
    return engine


def sqlite_schema_engine(path: Path) -> Engine:
    """Foreign keys are off, or rebuilding a table would cascade into every table under it."""
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, poolclass=NullPool, connect_args={"timeout": LOCK_WAIT})
    _configure_sqlite(engine, "BEGIN IMMEDIATE", ("foreign_keys=OFF",))
    return engine


def postgres_engine(
    url: URL, isolation: str = "READ COMMITTED", connections: int = 1, *, no_timeout: bool = False
) -> AsyncEngine:
    """`no_timeout` is for migrations, which take as long as they take."""
    waits = {"timeout": CONNECT_WAIT, "command_timeout": None if no_timeout else STATEMENT_WAIT}
    arguments = waits | _libpq_arguments(url)
    url = url.difference_update_query([*_DSN_PARAMETERS, *_IGNORED_PARAMETERS])
    try:
        return _pooled(url, connections, isolation_level=isolation, connect_args=arguments)
    except ImportError:
        raise Refusal(
            'PostgreSQL needs the postgres extra. In the checkout, run: pip install ".[postgres]"'
        ) from None


def _pooled(url: URL, size: int, **options: Any) -> AsyncEngine:
    return create_async_engine(url, pool_size=size, max_overflow=0, hide_parameters=True, **options)


def _libpq_arguments(url: URL) -> dict[str, Any]:
    given = {name: value for name, value in url.query.items() if name in _DSN_PARAMETERS}
    arguments: dict[str, Any] = {}
    if url.query.get("channel_binding") == "require":
        given.setdefault("sslmode", "require")  # libpq would not connect without TLS either.
    if given.get("sslrootcert") == "system":
        del given["sslrootcert"]
        arguments["ssl"] = True  # Verifies the server against the system's authorities.
    return arguments | {"dsn": f"postgresql://?{urlencode(given, doseq=True)}"}


def _configure_sqlite(engine: Engine, begin: str, pragmas: tuple[str, ...]) -> None:
    @event.listens_for(engine, "connect")
    def configure(connection: Any, _record: Any) -> None:
        connection.isolation_level = None  # The driver would otherwise begin, deferred, by itself.
        cursor = connection.cursor()
        for pragma in pragmas:
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    @event.listens_for(engine, "begin")
    def start(connection: Any) -> None:
        connection.exec_driver_sql(begin)
