"""Starts `turnkeeper run` again whenever it dies, up to a number of lives.

Each life is forked from here, which spares it the imports: they are most of a start's cost.
"""

import os
import sys
from pathlib import Path

import bot.running  # noqa: F401
from bot.cli import main

if __name__ == "__main__":
    os.setsid()  # So that the test can end this process and its child together.
    lives, sys.argv[1:] = int(sys.argv[1]), ["run"]
    for _ in range(lives):
        if not os.fork():
            Path("pid").write_text(str(os.getpid()))
            sys.exit(main())
        os.wait()
