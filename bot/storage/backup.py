"""Backups. Whichever database is in use, a backup is one SQLite file."""

# ruff: noqa: ASYNC240 (these run from the command line, where nothing else needs the loop)

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import gettempdir

from sqlalchemy.exc import DBAPIError

from bot.errors import Refusal
from bot.storage import copying, files, migrate, scratch
from bot.storage.database import Database
from bot.storage.engines import file_url
from bot.storage.outages import Outage, driver_error
from bot.text import escape


async def back_up(database: Database, path: Path) -> None:
    """Safe while the bot runs. The file appears only once it is whole and verified."""
    if path.exists():
        raise Refusal(
            f"{escape(str(path))} exists, and a backup never overwrites. Name a new file."
        )
    revision = await database.revision()
    if revision is None:
        raise Refusal(f"The database {escape(str(database))} has nothing to back up yet.")
    if not database.is_sqlite and revision != migrate.revisions()[-1]:
        raise Refusal("An older Turnkeeper wrote this database: back it up with that, or pg_dump.")
    with _failing_as(f"Cannot write the backup {path}"), files.draft_of(path) as draft:
        if database.is_sqlite:
            files.snapshot(database.path, draft)
        else:
            migrate.upgrade_sqlite(draft)
            async with Database(file_url(draft)) as copy:
                await copying.copy(database, copy)
            files.merge_journal(draft)
        files.verify(draft, known_as=str(database))


async def restore(path: Path, database: Database) -> tuple[Counter[str], Path | None]:
    """Gives the rows in each table, and where the SQLite file that was replaced now is.

    That file stays in place until one rename replaces it, so there is always a database.
    """
    if not database.is_sqlite:
        return await load(path, database), None
    target = database.path.resolve()
    if path.resolve() == target:
        raise Refusal(f"{escape(str(path))} is the database itself. Name a backup of it.")
    with _failing_as(f"Cannot restore {path} to {target}"), files.draft_of(target) as draft:
        _stage(path, draft)
        async with Database(file_url(draft)) as staged:
            counts = await staged.read(copying.count_rows)
        files.require_unused(target)
        kept = files.keep_copy(target, "before-restore")
        if kept is not None:
            files.copy_ownership(target, draft)
        files.require_unused(target)  # The copy took time.
        for suffix in files.SIDE_FILES:  # SQLite would apply an old journal to the new file.
            Path(f"{target}{suffix}").unlink(missing_ok=True)
    return counts, kept


async def load(path: Path, database: Database) -> Counter[str]:
    """Copy a SQLite file, which is left as it is, into an empty database."""
    with _failing_as(f"Cannot copy {path}"), scratch.folder_in(Path(gettempdir())) as folder:
        draft = folder / "draft"
        _stage(path, draft)
        await database.prepare()
        async with Database(file_url(draft)) as staged:
            return await copying.copy(staged, database)


def _stage(path: Path, draft: Path) -> None:
    """Make `draft` a verified, up-to-date copy."""
    if not path.is_file():
        raise Refusal(f"There is no file called {escape(str(path))}.")
    files.snapshot(path, draft)
    files.verify(draft, known_as=str(path))
    if migrate.revision_of_file(draft) is None:
        raise Refusal(f"{escape(str(path))} is not a Turnkeeper database.")
    migrate.upgrade_sqlite(draft, keep_copy=False)


@contextmanager
def _failing_as(what: str) -> Iterator[None]:
    try:
        yield
    except (Outage, DBAPIError, sqlite3.Error, OSError) as error:
        original = driver_error(error.__cause__ or error if isinstance(error, Outage) else error)
        cause = getattr(original, "strerror", None) or str(original)
        raise Refusal(f"{escape(what)}: {escape(cause)}.") from None
