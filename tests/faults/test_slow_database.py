"""Discord forgets a command that is not acknowledged within 3 seconds."""

import asyncio
import sqlite3
from contextlib import closing

from tests.faults.fights import steps_in, until


async def test_a_locked_database_delays_the_result_but_not_the_acknowledgement(
    discord, fights, bot
):
    players = ("ana", "bo", "cy")
    await fights.begin("ana")
    await fights.begin("bo")
    begun = await fights.begin("cy")
    with closing(sqlite3.connect(fights.path, timeout=30)) as rival:
        rival.execute("BEGIN IMMEDIATE")
        answers = await asyncio.gather(
            fights.take_turn("ana"), fights.take_turn("bo"), discord.press("cy", "Pass", begun.post)
        )
        assert max(answer.seconds for answer in answers) < 3
        assert all(answer.post.private for answer in answers)
        sheet = await discord.command("ana", "/sheet show", "ana")
        assert "Kira" in sheet.post.text, "reading does not wait for the writers"
        assert (fights.stored(), fights.posts()) == ([], [])

    await until(lambda: sum(post.text == "Done." for post in discord.posts()) == len(players))
    turns = [post for post in discord.posts() if "**Kira** passes" in post.text]
    assert sorted((post.place, post.pings) for post in turns) == [(p, (p,)) for p in players]
    assert fights.stored() == steps_in(turns) == [1, 2]
