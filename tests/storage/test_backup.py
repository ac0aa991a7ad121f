"""Backups, restores, and moving to PostgreSQL. Every table has a row, so none can be missed."""

import asyncio
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import delete, insert

from bot.errors import Refusal
from bot.storage import backup, copying
from bot.storage.database import Database
from bot.storage.engines import file_url
from bot.storage.tables import absences, encounters, requests
from tests.storage.samples import GUILD, dump, fill


@pytest.fixture
async def saved(tmp_path):
    """A backup, and what it holds. The newest encounter, number 9, has been deleted."""
    async with Database(file_url(tmp_path / "source.db")) as source:
        await source.prepare()
        await fill(source)
        await fill(source, GUILD + 1, 9)
        await source.write(0, lambda tx: tx.write(delete(encounters).filter_by(id=9)))
        await backup.back_up(source, tmp_path / "saved.db")
        return tmp_path / "saved.db", await dump(source)


async def next_encounter_id(database, like):
    row = {name: value for name, value in like.items() if name != "id"} | {"live": False}
    added = insert(encounters).returning(encounters.c.id)
    return (await database.write(0, lambda tx: tx.write(added, row))).scalar_one()


async def test_a_backup_restores_whole_and_goes_round_again(saved, url, tmp_path):
    path, held = saved
    assert all(held.values()) and path.stat().st_mode & 0o077 == 0
    async with Database(url) as database:
        counts, kept = await backup.restore(path, database)
        assert kept is None and counts == {name: len(rows) for name, rows in held.items()}
        assert await dump(database) == held
        await backup.back_up(database, tmp_path / "again.db")
        assert await next_encounter_id(database, held["encounters"][0]) == 10
    assert [found.name for found in tmp_path.glob("again*")] == ["again.db"]
    async with Database(file_url(tmp_path / "again.db")) as again:
        assert await dump(again) == held
        assert await next_encounter_id(again, held["encounters"][0]) == 10


async def test_a_backup_taken_under_writes_is_of_one_moment(database, tmp_path):
    async def pair(tx, n):
        await tx.write(insert(absences), {"guild_id": 1, "user_id": n})
        await tx.write(insert(requests), {"id": n, "at": n})

    async def keep_writing():
        for n in range(1, 10_000):
            await database.write(1, lambda tx, n=n: pair(tx, n))
            going.set()

    async def back_up():
        async with Database(database.url.render_as_string()) as own:
            await backup.back_up(own, tmp_path / "live.db")

    going = asyncio.Event()
    writing = asyncio.create_task(keep_writing())
    await going.wait()
    await asyncio.to_thread(asyncio.run, back_up())
    writing.cancel()
    async with Database(file_url(tmp_path / "live.db")) as copy:
        held = await dump(copy)
    assert len(held["absences"]) == len(held["requests"]) > 0


async def test_a_backup_overwrites_nothing_and_names_a_bad_place(saved, tmp_path):
    path, _ = saved
    async with Database(file_url(tmp_path / "source.db")) as source:
        with pytest.raises(Refusal, match="never overwrites"):
            await backup.back_up(source, path)
        with pytest.raises(Refusal, match="No such file or directory"):
            await backup.back_up(source, tmp_path / "nowhere/b.db")
    async with Database(file_url(tmp_path / "typo.db")) as missing:
        with pytest.raises(Refusal, match="nothing to back up"):
            await backup.back_up(missing, tmp_path / "b.db")
    assert not missing.path.exists()


def run_sql(script):
    def spoil(path):
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript(script)

    return spoil


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda path: path.unlink(), "no file called"),
        (lambda path: path.write_text("dear diary " * 99), "not a database"),
        (lambda path: path.write_bytes(b""), "not a Turnkeeper database"),
        (lambda path: path.write_bytes(path.read_bytes()[:-9000]), "malformed|damaged"),
        (run_sql("DELETE FROM encounters"), "missing row of encounters"),
        (run_sql("DROP TABLE absences"), "absences"),
        (run_sql("UPDATE alembic_version SET version_num = '9999'"), "newer Turnkeeper"),
    ],
)
async def test_a_bad_backup_replaces_nothing(saved, tmp_path, spoil, said):
    path, held = saved
    spoil(path)
    async with Database(file_url(tmp_path / "source.db")) as database:
        with pytest.raises(Refusal, match=said):
            await backup.restore(path, database)
        assert await dump(database) == held
    assert not list(tmp_path.glob("*partial*"))


async def test_a_restore_waits_for_the_bot_to_stop_and_keeps_what_it_replaces(saved, tmp_path):
    path, held = saved
    url = file_url(tmp_path / "source.db")
    async with Database(url) as running, Database(url) as database:
        await fill(running, GUILD + 2, 20)
        newer = await dump(running)
        with pytest.raises(Refusal, match="Stop the bot first"):
            await backup.restore(path, database)
        await running.close()
        database.path.chmod(0o660)
        _, kept = await backup.restore(path, database)
        assert await dump(database) == held
    assert database.path.stat().st_mode & 0o777 == 0o660
    async with Database(file_url(kept)) as replaced:
        assert await dump(replaced) == newer


async def test_a_restore_replaces_a_damaged_database(saved, tmp_path):
    path, held = saved
    (tmp_path / "source.db").write_bytes(b"rubble" * 999)
    async with Database(file_url(tmp_path / "source.db")) as database:
        _, kept = await backup.restore(path, database)
        assert await dump(database) == held
    assert kept.read_bytes() == b"rubble" * 999


async def test_copying_never_mixes_with_other_data(saved, database):
    await fill(database, 5, 5)
    before = await dump(database)
    with pytest.raises(Refusal, match="already holds data"):
        await backup.load(saved[0], database)
    assert await dump(database) == before


async def test_a_copy_goes_page_by_page(database, tmp_path):
    rows = [{"guild_id": GUILD + n % 3, "user_id": -n, "until": n} for n in range(1201)]
    await database.write(1, lambda tx: tx.write(insert(absences), rows))
    await backup.back_up(database, tmp_path / "saved.db")
    async with Database(file_url(tmp_path / "moved.db")) as moved:
        await backup.load(tmp_path / "saved.db", moved)
        assert sorted((await dump(moved))["absences"], key=lambda row: row["until"]) == rows


async def test_a_copy_that_differs_is_taken_back(saved, database, monkeypatch):
    digests = iter(range(1000))
    monkeypatch.setattr(copying, "_digest", lambda page: next(digests))
    with pytest.raises(Refusal, match="differs"):
        await backup.load(saved[0], database)
    assert not any((await dump(database)).values())
