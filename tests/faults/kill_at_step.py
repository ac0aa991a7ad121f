"""Runs the command line once for each line of input, `FOLDER STEP`, and kills it before that step.

A step opens a database, commits, stores a log row, or changes a file's name or existence. Each run
is forked from here, which spares it the imports, and its exit status is printed.
"""

import itertools
import os
import signal
import sys
import tempfile

from sqlalchemy import Engine, event

import bot.operating.maintenance  # noqa: F401
from bot.cli import main

FILE_STEPS = ("sqlite3.connect", "os.mkdir", "os.rename", "os.remove", "shutil.copyfile")


def run(folder, fatal_step):
    steps = itertools.count(1)

    def step(*_):
        if next(steps) == fatal_step:
            os.killpg(0, signal.SIGKILL)

    def on_statement(connection, cursor, statement, *_):
        if statement.startswith("INSERT INTO log"):
            step()

    os.setsid()
    os.chdir(folder)
    tempfile.tempdir = folder
    os.dup2(2, 1)
    sys.addaudithook(lambda name, _: name in FILE_STEPS and step())
    event.listen(Engine, "commit", step)
    event.listen(Engine, "after_cursor_execute", on_statement)
    main()


if __name__ == "__main__":
    while line := sys.stdin.readline():
        folder, number = line.rsplit(maxsplit=1)
        if not os.fork():
            run(folder, int(number))
        print(os.waitstatus_to_exitcode(os.wait()[1]), flush=True)
