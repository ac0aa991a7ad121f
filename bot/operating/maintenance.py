"""`turnkeeper backup`, `restore` and `migrate`."""

import os
from collections import Counter
from pathlib import Path

from bot.config import Settings
from bot.storage import backup, files
from bot.storage.database import Database
from bot.text import listing, plural

_COUNTED = ("character", "campaign", "encounter")


async def back_up(settings: Settings, name: str) -> None:
    path = _file_for(name)
    async with Database(settings.database.url) as database:
        await backup.back_up(database, path)
    print(f"Saved and verified {path}")


async def restore(settings: Settings, path: Path) -> None:
    async with Database(settings.database.url) as database:
        counts, kept = await backup.restore(path, database)
    print(f"Verified {path} and restored it to {database}: {_summary(counts)}.")
    if kept is not None:
        print(f"The database that it replaced is now {kept}")


async def migrate(settings: Settings, source: Path | None) -> None:
    async with Database(settings.database.url) as database:
        if source is None:
            await database.prepare()
            print(f"{database} is up to date.")
            return
        files.require_unused(source)  # Moves made during the copy would be left behind.
        counts = await backup.load(source, database)
    print(f"Copied {source} to {database} and compared every row: {_summary(counts)}.")


def _file_for(name: str) -> Path:
    path = Path(name)
    is_folder = path.is_dir() or name.endswith(("/", os.sep))
    return files.dated(path / "turnkeeper.db", "backup") if is_folder else path


def _summary(counts: Counter[str]) -> str:
    return listing(plural(counts[f"{noun}s"], noun) for noun in _COUNTED)
