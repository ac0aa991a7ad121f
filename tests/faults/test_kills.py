"""SIGKILL at random moments while tables play as fast as they are answered."""

import asyncio
import os
import random
import signal
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import pytest

from tests.faults.fights import steps_in
from tests.kit.loopback import PATIENCE

KILLS = 50
PLAYERS = ("ana", "bo", "cy", "di", "ed", "flo")
MOST_TURNS_IN_A_LIFE = 30
SUPERVISOR = str(Path(__file__).with_name("supervisor.py"))

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="It needs fork and SIGKILL")


@asynccontextmanager
async def supervised(discord, folder, lives):
    async with discord.bot(folder, str(lives), program=(SUPERVISOR,)) as supervisor:
        try:
            yield supervisor
        finally:
            with suppress(ProcessLookupError):
                os.killpg(supervisor.process.pid, signal.SIGKILL)
                await supervisor.wait()


async def play_until_killed(fights, pid, rng):
    answered = asyncio.Semaphore(0)

    async def play(player):
        await asyncio.sleep(rng.uniform(0, 0.02))  # Or all would be at one stage together.
        for _ in range(MOST_TURNS_IN_A_LIFE):
            await fights.take_turn(player)
            answered.release()

    async with asyncio.timeout(PATIENCE), asyncio.TaskGroup() as group:
        tables = [group.create_task(play(player)) for player in PLAYERS]
        for _ in range(rng.randint(1, 12)):
            await answered.acquire()
        await asyncio.sleep(rng.uniform(0, 0.03))
        os.kill(pid, signal.SIGKILL)
        for table in tables:
            table.cancel()


async def test_hard_kills_lose_nothing_and_repeat_nothing(discord, fights, tmp_path):
    rng = random.Random(1)
    async with supervised(discord, tmp_path, KILLS + 1) as supervisor:
        await discord.ready()
        for player in PLAYERS:
            await fights.begin(player)
        for _ in range(KILLS):
            await play_until_killed(fights, int((tmp_path / "pid").read_text()), rng)
            await discord.ready()
            # Some of these were stored before the kill, and some were not.
            discord.redeliver_unanswered()
        rounds = [await fights.rounds_ended(player) for player in PLAYERS]
        await fights.all_posted()

    assert len(discord.identifies) == KILLS + 1
    stored, posts = fights.stored(), fights.posts()
    acknowledged = steps_in(post for post in posts if post.message.interaction_metadata)
    assert len(acknowledged) >= KILLS
    assert set(acknowledged) < set(stored), "or no kill fell between a commit and its reply"
    assert len(stored) == len(set(stored)) == sum(rounds)
    assert set(steps_in(posts)) == set(stored)
    latest = {post.place: post for post in sorted(posts, key=lambda post: steps_in([post])[-1])}
    assert {place: post.pings for place, post in latest.items()} == {p: (p,) for p in PLAYERS}
    assert fights.sql("PRAGMA integrity_check") == ["ok"]
    assert "Unexpected error" not in supervisor.output
