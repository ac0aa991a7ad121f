"""Brings a database's tables up to date through Alembic."""

import logging
from pathlib import Path

from sqlalchemy import URL, Connection, func, inspect, select, text

from bot.errors import Refusal
from bot.storage import engines, files, scratch

log = logging.getLogger(__name__)

FOLDER = Path(__file__).with_name("migrations")

_MIGRATION_LOCK = -1  # Guild ids, the other advisory locks, are positive.


def revisions() -> list[str]:
    """The oldest first. Read from the file names, so that most starts need not import Alembic."""
    return sorted(path.name[1:5] for path in (FOLDER / "versions").glob("r[0-9]*.py"))


def revision_of(connection: Connection) -> str | None:
    """None if there are no tables yet."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found is not None and found not in revisions():
        raise Refusal("The database was written by a newer Turnkeeper: upgrade the program.")
    return found


def revision_of_file(path: Path) -> str | None:
    with engines.sqlite_schema_engine(path).begin() as connection:
        return revision_of(connection)


def upgrade_sqlite(path: Path, *, keep_copy: bool = True) -> None:
    scratch.remove_abandoned(path.parent)
    with engines.sqlite_schema_engine(path).begin() as connection:
        current = revision_of(connection)
        if current == revisions()[-1]:
            return
        if current is not None and keep_copy:
            kept = files.dated(path, f"before-{revisions()[-1]}")
            with files.draft_of(kept) as draft:
                files.snapshot(path, draft)
            log.info("Kept a copy of the database in %s", kept)
        _upgrade(connection)
        if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
            raise Refusal("Migrating the database would break its references, so it is unchanged.")


async def upgrade_postgres(url: URL) -> None:
    engine = engines.postgres_engine(url, no_timeout=True)
    try:
        async with engine.begin() as connection:
            await connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
            if await connection.run_sync(revision_of) != revisions()[-1]:
                await connection.run_sync(_upgrade)
    finally:
        await engine.dispose()


def _upgrade(connection: Connection) -> None:
    from alembic import command, config

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    command.upgrade(settings, "head")
    log.info("Migrated the database to revision %s", revisions()[-1])
