"""What the benchmarks that run a process share. They read /proc, so they need Linux."""

import os
import sqlite3
import tempfile
from contextlib import asynccontextmanager, closing, contextmanager
from pathlib import Path


@contextmanager
def scratch():
    """In the checkout, since /tmp is often in memory, where a sync costs nothing."""
    with tempfile.TemporaryDirectory(prefix=".benchmark-", dir=Path(__file__).parent) as name:
        yield Path(name)


@asynccontextmanager
async def serving(discord, folder, **options):
    """A connected bot that must not complain."""
    async with discord.bot(folder, **options) as bot:
        try:
            await discord.ready()
        except TimeoutError:
            raise SystemExit(f"The bot did not connect:\n{bot.output}") from None
        yield bot
    if bot.complaints:
        raise SystemExit("\n".join(["The bot complained:", *bot.complaints[:40]]))


def processor_seconds(bot):
    fields = Path(f"/proc/{bot.process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def megabytes(bot, field):
    lines = Path(f"/proc/{bot.process.pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def sql(folder, statement, *parameters):
    with closing(sqlite3.connect(folder / "turnkeeper.db", timeout=30)) as database, database:
        return database.execute(statement, parameters).fetchall()


def count(folder, rows):
    return sql(folder, f"SELECT count(*) FROM {rows}")[0][0]
