"""Folders for unfinished copies of the database, which must not outlast a killed process."""

import secrets
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

PREFIX = "turnkeeper-partial-"

# Its input ends when this process closes the pipe or dies, however it dies.
_CLEANER = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"


@contextmanager
def folder_in(parent: Path) -> Iterator[Path]:
    """Only its owner can read it. A second process removes it, so that a kill cannot skip that."""
    remove_abandoned(parent)
    folder = parent.absolute() / f"{PREFIX}{secrets.token_hex(8)}"
    command = [sys.executable, "-I", "-S", "-c", _CLEANER, str(folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True):
        folder.mkdir(mode=0o700)
        with _locked(folder):
            yield folder


def remove_abandoned(parent: Path) -> None:
    """Those left by a power cut or a stopped container, which also ends the second process."""
    for folder in parent.glob(f"{PREFIX}{'[0-9a-f]' * 16}"):
        if folder.is_symlink():
            continue
        try:
            with _locked(folder):
                pass
        except sqlite3.Error:
            continue  # It is in use, or another user's.
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """SQLite's locks work on every system, and end with their process."""
    with closing(sqlite3.connect(folder / "lock", timeout=0)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        yield
