"""Whole SQLite files: consistent copies, checks, and who has one open."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from bot.errors import Refusal
from bot.storage import scratch
from bot.storage.engines import LOCK_WAIT
from bot.text import escape

SIDE_FILES = ("-wal", "-shm", "-journal")


def opened(path: Path, wait: float = LOCK_WAIT) -> closing[sqlite3.Connection]:
    """Never creates the file."""
    uri = f"{path.absolute().as_uri()}?mode=rw"
    return closing(sqlite3.connect(uri, uri=True, timeout=wait, isolation_level=None))


def dated(path: Path, label: str) -> Path:
    """An unused name beside `path`, as in `turnkeeper.backup-20260131-120000.db`."""
    stem = f"{path.stem}.{label}-{datetime.now(UTC):%Y%m%d-%H%M%S}"
    names = (path.with_name(f"{stem}-{n}.db" if n > 1 else f"{stem}.db") for n in count(1))
    return next(name for name in names if not name.exists())


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A file that only its owner can read, and that takes the name `path` once it is complete."""
    with scratch.folder_in(path.parent) as folder:
        draft = folder / "draft"
        draft.touch(mode=0o600)
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    if os.name == "posix":  # The new name must outlast a power cut too.
        handle = os.open(path.parent, os.O_RDONLY)
        with suppress(OSError):  # Some file systems cannot sync a folder.
            os.fsync(handle)
        os.close(handle)


def snapshot(source: Path, target: Path) -> None:
    """One moment's state, as a single file, while others go on writing."""
    with opened(source) as live, closing(sqlite3.connect(target)) as copy:
        live.backup(copy)
    merge_journal(target)


def merge_journal(path: Path) -> None:
    with opened(path) as connection:
        connection.execute("PRAGMA journal_mode=DELETE")


def verify(path: Path, known_as: str) -> None:
    with opened(path) as connection:
        (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict == "ok" and (orphan := next(connection.execute("PRAGMA foreign_key_check"), ())):
            verdict = f"a row of {orphan[0]} refers to a missing row of {orphan[2]}"
    if verdict != "ok":
        raise Refusal(f"{escape(known_as)} is damaged: {escape(verdict)}.")


def require_unused(path: Path) -> None:
    """Every open connection to a WAL database holds a lock that stands in the way of this one."""
    try:
        with opened(path, wait=0) as connection:
            connection.execute("PRAGMA locking_mode=EXCLUSIVE")
            connection.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY:
            raise Refusal(f"{escape(str(path))} is in use. Stop the bot first.") from None


def keep_copy(path: Path, label: str) -> Path | None:
    """Byte for byte, which works on a damaged database too. A stray journal goes along."""
    kept = dated(path, label)
    for suffix in (*SIDE_FILES, ""):
        if (part := Path(f"{path}{suffix}")).exists():
            with draft_of(Path(f"{kept}{suffix}")) as draft:
                shutil.copyfile(part, draft)
                copy_ownership(part, draft)
    return kept if kept.exists() else None


def copy_ownership(source: Path, target: Path) -> None:
    """The owner and the mode, so that a restore run as root does not lock the bot out."""
    status = source.stat()
    target.chmod(status.st_mode)
    if hasattr(os, "chown"):
        with suppress(PermissionError):
            os.chown(target, status.st_uid, status.st_gid)
