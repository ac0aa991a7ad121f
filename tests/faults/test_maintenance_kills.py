"""SIGKILL before every step of `backup`, `restore` and `migrate --from`."""

import asyncio
import itertools
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest

from bot.storage import backup, scratch
from bot.storage.database import Database
from bot.storage.engines import file_url
from tests.storage.postgres import postgres, url
from tests.storage.samples import GUILD, dump, fill

__all__ = ["postgres", "url"]

KILLER = str(Path(__file__).with_name("kill_at_step.py"))

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="It needs fork and SIGKILL")


async def held_in(address):
    async with Database(file_url(address) if isinstance(address, Path) else address) as database:
        return await dump(database)


@pytest.fixture
async def start(tmp_path):
    """A folder with a backup, and a crashed bot's database whose newest rows are in its journal."""
    folder = tmp_path / "start"
    folder.mkdir()
    async with Database(file_url(tmp_path / "turnkeeper.db")) as database:
        await database.prepare()
        await fill(database)
        await backup.back_up(database, folder / "saved.db")
        saved = await dump(database)
        await fill(database, GUILD + 1, 2)
        for name in ("turnkeeper.db", "turnkeeper.db-wal"):
            shutil.copy(tmp_path / name, folder)
        return folder, saved, await dump(database)


async def killed_runs(start, *arguments, url="sqlite:///turnkeeper.db"):
    """Gives the folder after each killed run, and last after one that finished."""
    killer = await asyncio.create_subprocess_exec(
        *(sys.executable, KILLER, *arguments),
        stdin=asyncio.subprocess.PIPE,
        stdout=asyncio.subprocess.PIPE,
        env=os.environ | {"TURNKEEPER_DATABASE__URL": url},
    )
    try:
        for step in itertools.count(1):
            folder = shutil.copytree(start, start.with_name(f"step{step}"))
            killer.stdin.write(f"{folder} {step}\n".encode())
            status = int(await killer.stdout.readline())
            async with asyncio.timeout(20):
                while any(folder.glob(f"{scratch.PREFIX}*")):  # noqa: ASYNC110
                    await asyncio.sleep(0.01)
            yield folder
            if status == 0:
                assert step > 5
                return
            assert status == -signal.SIGKILL
    finally:
        killer.stdin.close()
        await killer.wait()


def new_files(folder):
    known = ("saved.db", "turnkeeper.db", "turnkeeper.db-wal", "turnkeeper.db-shm")
    return [path for path in folder.iterdir() if path.name not in known]


async def test_a_killed_restore_leaves_the_old_database_or_the_new(start):
    original, saved, live = start
    outcomes = []
    async for folder in killed_runs(original, "restore", "saved.db"):
        kept = new_files(folder)
        assert kept == list(folder.glob("turnkeeper.before-restore-*.db"))
        assert [await held_in(path) for path in kept] in ([], [live])
        outcomes.append(await held_in(folder / "turnkeeper.db"))
        assert outcomes[-1] == live or (outcomes[-1] == saved and kept)
    assert (outcomes[0], outcomes[-1]) == (live, saved)


async def test_a_killed_backup_leaves_a_whole_one_or_nothing(start):
    original, _, live = start
    async for folder in killed_runs(original, "backup", "new.db"):
        made = {path.name: await held_in(path) for path in new_files(folder)}
        assert made in ({}, {"new.db": live})
        assert await held_in(folder / "turnkeeper.db") == live
    assert made


async def test_a_killed_move_copies_nothing_and_can_be_run_again(start, url):
    original, saved, _ = start
    async with Database(url) as target:
        await target.prepare()
    outcomes = []
    async for folder in killed_runs(original, "migrate", "--from", "saved.db", url=url):
        assert not new_files(folder)
        outcomes.append(await held_in(url))
    assert outcomes.pop() == saved
    assert not any(rows for held in outcomes for rows in held.values())


async def test_a_start_removes_what_a_power_cut_left_but_no_draft_in_use(tmp_path):
    with scratch.folder_in(tmp_path) as in_use:
        abandoned = tmp_path / f"{scratch.PREFIX}{'0' * 16}"
        abandoned.mkdir()
        (abandoned / "draft").write_text("users' data")
        async with Database(file_url(tmp_path / "turnkeeper.db")) as database:
            await database.prepare()
        assert in_use.exists() and not abandoned.exists()
    assert not in_use.exists()
