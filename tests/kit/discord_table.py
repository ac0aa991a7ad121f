"""The real bot on a simulated Discord, for end-to-end tests. Ask for the `table` fixture.

    async def test_a_roll(table):
        out = await table.run('''
            dice 2 5 4
            ana: /roll 3d6
        ''')
        assert "11" in out.public and not out.pings

`run` takes lines of a `play` script (docs/play.md), which also cover `in table/ambush`,
`in arena adult`, `in @me` (direct messages), `server other`, `wait 25h`, `restart`,
`ana: "a chat message"` and `ana: menu Name`. It gives an `Output` of all that those lines caused:

    out.text, out.public, out.private    Markdown of content and embeds, with mentions as @name
    out.plain                            `text` without Markdown
    out.refused                          there was a reply, and nothing public
    out.pings, out.buttons               lists of names and of labels
    out.offers, out.form                 each awaited user's own labels; an open form's fields
    out.files                            {name: bytes}
    out.messages                         each `Post`: text, private, reader, place, pings, buttons
    out.last                             the same for the last line alone

    await table.press("bo", "Dodge", on=out)        a button of an earlier Output or Post
    await table.complete("ana", "ennea attack", "target", "Go", **filled)    the names offered
    table.grant("bo", manage_channels=True); table.give_role("bo", "Referees")
    table.deny("bot", pin_messages=False)           an overwrite on the current channel
    table.attach("kira.json", data)                 a path for an attachment option
    table.pinned(), table.history()                 Posts here as they now stand, edits included
    table.user_id("ana"), table.channel, table.server, table.now, table.database
    table.bot, table.env, table.world               the bot, SimCord's Env, the sandbox's World

A line that Discord's client would not send raises `Refusal`. The test fails if the bot raises or
logs an error (unless inside `with table.expect_errors() as errors:`), leaves an interaction
unanswered, or sends anything over Discord's limits. The clock starts at `START`, and dice that are
not forced are seeded. For other settings or a database of your own, use
`async with open_table(path, settings=Settings(...)) as table:`.
"""

import shutil
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import discord
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

from bot.dice.source import SeededDice
from bot.errors import Refusal
from bot.sandbox.posts import read_post
from bot.sandbox.script import parse_line
from bot.sandbox.session import open_sandbox
from bot.text import plain
from tests.kit.limits import over_limits

__all__ = ["START", "Output", "Table", "open_table"]

START = datetime(2026, 1, 1, tzinfo=UTC)
EXAMPLES = Path(__file__).parents[2] / "examples"


@dataclass
class Output:
    lines: list = field(default_factory=list)

    @property
    def messages(self):
        return [post for posts in self.lines for post in posts]

    @property
    def last(self):
        return Output(self.lines[-1:])

    @property
    def text(self):
        return "\n".join(post.text for post in self.messages)

    @property
    def plain(self):
        return plain(self.text)

    @property
    def public(self):
        return "\n".join(post.text for post in self.messages if not post.private)

    @property
    def private(self):
        return "\n".join(post.text for post in self.messages if post.private)

    @property
    def refused(self):
        return bool(self.messages) and all(post.private for post in self.messages)

    @property
    def pings(self):
        return [name for post in self.messages for name in post.pings]

    @property
    def buttons(self):
        return [label for post in self.messages for label in post.buttons]

    @property
    def offers(self):
        return next((post.offers for post in reversed(self.messages) if post.offers), {})

    @property
    def form(self):
        return [label for post in self.messages for label in post.form]

    @property
    def files(self):
        return dict(file for post in self.messages for file in post.files)

    def __repr__(self):
        shown = (
            f"{'(private) ' * post.private}{post.text} {list(post.buttons) or ''}"
            for post in self.messages
        )
        return "\n".join(["<Output", *shown]) + ">"


class Table:
    def __init__(self, sandbox, database):
        self.sandbox = sandbox
        sandbox.folder = EXAMPLES  # As `play` does, for the files that an example attaches.
        self.env = sandbox.env
        self.world = sandbox.world
        self.database = database
        self._expected = None
        self._requests_checked = 0

    @property
    def bot(self):
        return self.env.bot

    @property
    def now(self):
        return self.env.now()

    @property
    def channel(self):
        return self.sandbox.channel

    @property
    def server(self):
        return self.world.server

    def user_id(self, name):
        return self.env.backend.bot_user.id if name == "bot" else self.world.user(name).id

    async def run(self, *scripts):
        out = Output()
        for line in "\n".join(scripts).split("\n"):
            try:
                if step := parse_line(line):
                    await self.sandbox.perform(step)
                    out.lines.append(self._collect())
            except Refusal as error:
                error.add_note(f"The line: {line.strip()}\nBefore it: {out.last!r}")
                raise
        return out

    async def press(self, user, label, on=None):
        posts = on.messages if isinstance(on, Output) else [on]
        self.sandbox.user = user
        # The buttons as they were then: a slow phone still shows them after an edit.
        await self.sandbox.press(label, on and [post.message for post in posts if post.message])
        return Output([self._collect()])

    async def complete(self, user, command, option, typed="", **filled):
        self.sandbox.user = user
        choices = await self.sandbox.complete(command, option, typed, **filled)
        self.check()
        return [choice["name"] for choice in choices]

    def grant(self, user, **permissions):
        value = discord.Permissions(**permissions).value
        role = self.env.backend.create_role(self.server.id, "granted", permissions=value)
        self.env.backend.add_member_role(self.server.id, self.user_id(user), role.id)

    def give_role(self, user, role):
        self.env.backend.add_member_role(
            self.server.id, self.user_id(user), self.world.role(role).id
        )

    def deny(self, user, **permissions):
        """Take the named permissions away here; with none named, give them all back."""
        denied = discord.Permissions(**dict.fromkeys(permissions, True)).value
        overwrite = Overwrite(self.user_id(user), OverwriteType.MEMBER, deny=denied)
        channel = self.env.backend.get_channel(self.channel.id)
        self.env.backend.set_overwrite(channel.permission_channel_id(), overwrite)

    def attach(self, name, data):
        path = self.database.parent / name
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return path

    def history(self):
        here = self.env.backend.messages[self.channel.id].values()
        return [read_post(self.world, message) for message in here if not message.system_metadata]

    def pinned(self):
        return [post for post in self.history() if post.message.pinned]

    @contextmanager
    def expect_errors(self):
        self._expected = errors = []
        try:
            yield errors
        finally:
            self._expected = None
        assert errors, "The bot raised nothing."

    def check(self):
        requests = self.env.http_requests[self._requests_checked :]
        self._requests_checked += len(requests)
        broken = [problem for request in requests for problem in over_limits(request.json)]
        assert not broken, f"Over Discord's limits: {broken}"
        errors = self.sandbox.take_errors()
        if self._expected is not None:
            self._expected += errors
        elif errors:
            raise AssertionError(f"The bot raised {errors!r}") from errors[0]

    def _collect(self):
        self.check()
        return self.sandbox.take_posts()


@asynccontextmanager
async def open_table(database: Path, *, settings=None, template=None):
    if template:
        shutil.copy(template, database)
    async with open_sandbox(
        database, settings=settings, start=START, dice=SeededDice(1)
    ) as sandbox:
        table = Table(sandbox, database)
        yield table
    table.check()
