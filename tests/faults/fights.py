"""Fights whose every turn carries a number, so that it can be found in the log and in the posts."""

import asyncio
import itertools
import re
import sqlite3
from contextlib import closing

from tests.kit.loopback import PATIENCE

_STEP = re.compile(r"step (\d+)")


class Fights:
    """In each, one player fights alone in a channel of their name: every pass ends a round."""

    def __init__(self, discord, folder):
        self.discord, self.path = discord, folder / "turnkeeper.db"
        self._steps = itertools.count(1)

    async def begin(self, player):
        for text in ("/freeform create Kira", "/encounter start freeform", "/encounter join"):
            await self.discord.command(player, text, player)
        return await self.discord.command(player, "/encounter begin", player)

    async def take_turn(self, player):
        text = f"/encounter pass say:step {next(self._steps)}"
        return await self.discord.command(player, text, player)

    def sql(self, query):
        with closing(sqlite3.connect(self.path, timeout=PATIENCE)) as database:
            return [row[0] for row in database.execute(query)]

    def stored(self):
        entries = self.sql("SELECT value ->> 'text' FROM log, json_each(entry, '$.events')")
        return sorted(int(step) for entry in entries for step in _STEP.findall(entry))

    def posts(self):
        return [post for post in self.discord.posts() if not post.private and steps_in([post])]

    async def rounds_ended(self, player):
        status = await self.discord.command(player, "/encounter status", player)
        return int(re.findall(r"Round (\d+)", status.post.text)[-1]) - 1

    async def all_posted(self):
        await until(lambda: not self.sql("SELECT 1 FROM log WHERE post_after IS NOT NULL"))


def steps_in(posts):
    return sorted(int(step) for post in posts for step in _STEP.findall(post.text))


async def until(condition):
    for _ in range(PATIENCE * 20):
        if found := condition():
            return found
        await asyncio.sleep(0.05)
    raise AssertionError("It never happened")
