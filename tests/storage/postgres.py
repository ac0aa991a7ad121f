"""A throwaway PostgreSQL on 127.0.0.1, and fixtures that run a test on both databases."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from bot.storage.database import Database
from bot.storage.engines import file_url

USER = "turnkeeper"


def find_programs():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda p: p.parts[-3])
    found = debian[-1] if debian else shutil.which("initdb")
    return found and Path(found).resolve().parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Cluster:
    def __init__(self, programs, folder, durable=False):
        self._programs, self._folder = programs, folder
        self._numbers = itertools.count(1)
        self.port = free_port()
        self._user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None
        if self._user:  # PostgreSQL refuses to run as root.
            shutil.chown(folder, self._user)
        self._run(
            "initdb", "-D", "data", "-U", USER, "-A", "trust", "-E", "UTF8", "-N", "--no-locale"
        )
        with (folder / "data/postgresql.conf").open("a") as settings:
            settings.write(
                f"listen_addresses = '127.0.0.1'\nport = {self.port}\n"
                "unix_socket_directories = ''\n"
            )
            if not durable:
                settings.write("fsync = off\nshared_buffers = 16MB\n")

    def start(self):
        self._run("pg_ctl", "-D", "data", "-l", "log", "-w", "start")

    def stop(self, mode="fast"):
        self._run("pg_ctl", "-D", "data", "-m", mode, "-w", "stop")

    def new_database(self):
        name = f"test{next(self._numbers)}"
        self._run("createdb", "-h", "127.0.0.1", "-p", str(self.port), "-U", USER, name)
        return f"postgresql+asyncpg://{USER}@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        command = [self._programs / program, *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()


_running = []


@pytest.fixture(scope="session")
def postgres():
    if _running:  # Two folders import this fixture, and one cluster serves both.
        yield _running[0]
        return
    if not (programs := find_programs()):
        reason = "PostgreSQL's server programs (initdb, pg_ctl) are not installed"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    with tempfile.TemporaryDirectory(prefix="turnkeeper-postgres-") as folder:
        cluster = Cluster(programs, Path(folder))
        cluster.start()
        _running.append(cluster)
        yield cluster
        _running.clear()
        cluster.stop("immediate")


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return file_url(tmp_path / "test.db")
    return request.getfixturevalue("postgres").new_database()


@pytest.fixture
async def database(url):
    async with Database(url) as database:
        await database.prepare()
        yield database
