"""`turnkeeper play`: a script, or typed lines, run against the bot."""

import contextlib
import itertools
import signal
import sys
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path

from bot.config import read_text
from bot.decoding import decode_text
from bot.errors import Refusal
from bot.sandbox import output
from bot.sandbox.script import parse_line
from bot.sandbox.session import Sandbox, open_sandbox
from bot.text import plain

_GREETING = """\
Turnkeeper on a simulated Discord. Try these; `quit` or Ctrl-D leaves.
  ana: /roll 4d6kh3     a command, as the user ana     [Label]     press a button
  /help                 the same user again            dice 2 5 4  force the next dice
  in table/ambush       another channel or thread      wait 25h    move the clock
"""


async def play(script: Path | None, *, as_json: bool, database: Path | None) -> int:
    """Gives the exit status: 1 if the bot raised, else 2 if a bad line stopped the script."""
    typed = script is None and sys.stdin.isatty()
    lines = lines_of(script)
    async with open_sandbox(database) as sandbox:
        sandbox.folder = script.parent if script else Path()
        if typed:
            print(_GREETING, file=sys.stderr)
            lines = _typed_lines(sandbox)
        status = 0
        for number, line in enumerate(lines, start=1):
            try:
                step = parse_line(line)
                if step is None:
                    continue
                await sandbox.perform(step)
            except Refusal as error:
                print(plain(str(error) if typed else f"Line {number}: {error}"), file=sys.stderr)
                if typed:
                    continue
                # A line that fails after an error most likely fails because of it.
                status = status or 2
                break
            if as_json:
                print(output.as_json(number, sandbox.take_posts()), flush=True)
            else:
                _show(sandbox, None if typed else line)
            if report_errors(sandbox):
                status = 1
    return 1 if report_errors(sandbox) else status


def lines_of(script: Path | None) -> Iterable[str]:
    return read_text(script).split("\n") if script else _piped_lines()


def _show(sandbox: Sandbox, line: str | None) -> None:
    if line:
        print(f"> {line.strip()}")
    for post in sandbox.take_posts():
        print(output.as_text(post, sandbox.place_name, sandbox.env.now(), sys.stdout.isatty()))
    sys.stdout.flush()


def report_errors(sandbox: Sandbox) -> bool:
    errors = sandbox.take_errors()
    for error in errors:
        print("The bot raised an error:", file=sys.stderr)
        traceback.print_exception(error)
    return bool(errors)


def _piped_lines() -> Iterator[str]:
    """Line by line, so that another program can read each answer before it writes again."""
    source = sys.stdin.buffer
    first = source.readline()
    if b"\0" in first:  # UTF-16 cannot be cut at newline bytes.
        first += source.read()
    for number, data in enumerate(itertools.chain([first], source), start=1):
        try:
            text = decode_text(data, "the input")
        except Refusal:
            raise Refusal(f"Line {number} of the input is not UTF-8; save it as UTF-8.") from None
        yield from text.removesuffix("\n").split("\n")


def _typed_lines(sandbox: Sandbox) -> Iterator[str]:
    with contextlib.suppress(ImportError):
        import readline  # noqa: F401  (importing it gives `input` history and editing)
    # asyncio's own handler would leave Ctrl-C waiting for the line to end.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    while True:
        try:
            line = input(f"{sandbox.user} in {sandbox.place_name}> ")
        except (EOFError, KeyboardInterrupt):
            print(file=sys.stderr)
            return
        if line.strip().lower() in ("quit", "exit"):
            return
        yield line
