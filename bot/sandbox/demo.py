"""`turnkeeper demo`: a fight that is ready to play, in SimCord's browser page."""

import asyncio
import contextlib
import itertools
import logging
import signal
import threading
import webbrowser
from collections.abc import AsyncIterator
from pathlib import Path

import simcord

from bot.config import read_text
from bot.errors import Refusal
from bot.sandbox.posts import Post
from bot.sandbox.script import Step, parse_line
from bot.sandbox.session import Sandbox, open_sandbox
from bot.text import escape, find

_SCRIPTS = Path(__file__).with_name("demos")
_USERS = ("ana", "bo", "gm")
_NEEDS_EXTRA = 'The demo needs its extra: in the checkout, run pip install ".[demo]".'
_CONTROLS = (
    "-# Change player with **Viewing as**, at the top. Type / below for the commands. "
    "Nothing here is saved."
)


def demo_systems() -> list[str]:
    return sorted(path.stem for path in _SCRIPTS.glob("*.play"))


async def serve_demo(system: str, *, port: int | None, browser: bool) -> None:
    logging.basicConfig(level=logging.ERROR)
    async with open_demo(system, port) as preview:
        loop, closed = asyncio.get_running_loop(), asyncio.create_task(preview.wait_closed())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: loop.call_soon_threadsafe(closed.cancel))
        print(f"The demo is at {preview.url}\nPress Ctrl-C to end it.", flush=True)
        if browser:
            # Some browsers return only when their window closes.
            threading.Thread(target=webbrowser.open, args=[preview.url], daemon=True).start()
        await asyncio.wait([closed])


@contextlib.asynccontextmanager
async def open_demo(system: str, port: int | None = None) -> AsyncIterator[simcord.Preview]:
    lines = read_text(_SCRIPTS / f"{find(system, demo_systems(), 'game')}.play").splitlines()
    async with open_sandbox() as sandbox, contextlib.AsyncExitStack() as stack:
        awaited = await _set_up(sandbox, lines)
        users = sorted(_USERS, key=lambda name: name not in awaited)
        viewers = [sandbox.world.member(name) for name in users]
        try:
            preview = sandbox.env.preview(
                sandbox.channel, viewers=viewers, layout="channel", port=port
            )
            await stack.enter_async_context(preview)
        except (simcord.SetupError, OSError, ImportError) as error:
            if isinstance(error, ImportError) or "pip install" in str(error):
                raise Refusal(_NEEDS_EXTRA) from None
            problem = f"Cannot serve the demo on port {port} ({escape(str(error))})"
            raise Refusal(f"{problem}: choose another --port.") from None
        yield preview


async def _set_up(sandbox: Sandbox, lines: list[str]) -> list[str]:
    """Plays the script, and gives the users who are awaited."""
    sandbox.world.forbid_pinning()  # The page has no list of pins to keep a tracker in.
    sandbox.services.commands.clear()  # It shows a command's mention as raw markup.
    awaited: list[str] = []
    for step in filter(None, map(parse_line, lines)):
        posts = await _perform(sandbox, step)
        awaited = [name for post in posts for name in post.pings] or awaited
    sandbox.dice.force(())
    # Only the welcome and the status stay, so that the page fits on a laptop's screen.
    status = Step("command", "encounter status", next(iter(awaited), None))
    keep = {post.message.id for post in await _perform(sandbox, status) if post.message}
    comments = itertools.takewhile(lambda line: line.startswith("#"), lines)
    welcome = "\n".join([*(line[1:].strip() for line in comments), _CONTROLS])
    sandbox.env.backend.reset_channel(
        sandbox.channel.id, sandbox.world.with_mentions(welcome), keep
    )
    return awaited


async def _perform(sandbox: Sandbox, step: Step) -> list[Post]:
    await sandbox.perform(step)
    if errors := sandbox.take_errors():
        raise errors[0]
    return sandbox.take_posts()
