"""What the simulated Discord must remember when `play` reopens a database."""

import sqlite3
from contextlib import closing
from pathlib import Path

from pydantic import AwareDatetime, BaseModel

# It lives in the database itself, so that a copy or a backup of the file includes it.
_TABLE = "sandbox_memory"


class Memory(BaseModel):
    format: int = 1
    # No id or time in the database is as late as this.
    clock: AwareDatetime
    made: list[tuple[str, ...]] = []
    adult: list[int] = []


def recall(database: Path) -> Memory | None:
    """Call it first: it also creates the table."""
    with closing(sqlite3.connect(database)) as connection:
        connection.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE} (id INTEGER PRIMARY KEY, memory)")
        row = connection.execute(f"SELECT memory FROM {_TABLE}").fetchone()
    return Memory.model_validate_json(row[0]) if row else None


def remember(database: Path, memory: Memory) -> None:
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute(f"REPLACE INTO {_TABLE} VALUES (1, ?)", [memory.model_dump_json()])
