"""Dropped connections, rate limits and server errors never lose or repeat a turn."""

import asyncio

from tests.faults.fights import steps_in, until

CALLBACK, POST = ("POST", "/interactions/*/callback"), ("POST", "/channels/*/messages")
ATTEMPTS = 5  # discord.py's, for one request.


async def begin_with_tracker(fights):
    """Waits for the tracker, so that its post cannot use up a fault meant for a turn's."""
    begun = await fights.begin("ana")
    await until(lambda: fights.sql("SELECT 1 FROM encounters WHERE tracker_id IS NOT NULL"))
    return begun


async def test_drops_under_load_are_resumed(discord, fights, bot):
    players, drops = ("ana", "bo", "cy"), 5
    for player in players:
        await fights.begin(player)

    async def play(player):
        for _ in range(4):
            await fights.take_turn(player)

    for _ in range(drops):
        playing = asyncio.gather(*map(play, players))
        await fights.take_turn("ana")
        await discord.drop()
        await discord.ready()
        await playing

    every_step = list(range(1, drops * 13 + 1))
    assert fights.stored() == steps_in(fights.posts()) == every_step
    assert len(discord.identifies) == 1


async def test_play_goes_on_after_a_lost_session(discord, fights, bot):
    await fights.begin("ana")
    before = await fights.take_turn("ana")
    await until(lambda: "Connected as" in bot.output)
    await discord.expire()
    await discord.ready()
    assert len(discord.identifies) == 2

    discord.redeliver(before)
    pressed = await discord.press("ana", "Pass", before.post)
    assert pressed.post.pings == ("ana",)
    await fights.take_turn("ana")
    assert fights.stored() == steps_in(fights.posts()) == [1, 2]
    assert await fights.rounds_ended("ana") == 3


async def test_a_failed_reply_is_tried_again_or_posted_in_the_channel(discord, fights, bot):
    await begin_with_tracker(fights)
    await until(lambda: "Connected as" in bot.output)
    for status, times in ((429, 3), (500, 1), (503, 1)):
        discord.fail(*CALLBACK, status=status, times=times)
        assert (await fights.take_turn("ana")).post.pings == ("ana",)

    for posts, status in enumerate((429, 502), 4):
        discord.fail(*CALLBACK, status=429, times=ATTEMPTS)
        discord.fail(*POST, status=status)
        assert (await fights.take_turn("ana")).post.text == "Done."
        assert len(fights.posts()) == posts

    assert not discord.backend.faults
    assert fights.stored() == steps_in(fights.posts()) == [1, 2, 3, 4, 5]
    assert {post.pings for post in fights.posts()} == {("ana",)}
    assert await fights.rounds_ended("ana") == 5


async def test_a_turn_that_no_route_would_take_is_posted_later(discord, fights, tmp_path):
    async with discord.bot(tmp_path) as bot:
        await discord.ready()
        await begin_with_tracker(fights)
        await until(lambda: "Connected as" in bot.output)
        discord.fail(*CALLBACK, status=429, times=ATTEMPTS)
        discord.fail("*", "/channels/*", status=503, times=None)
        answer = await fights.take_turn("ana")
        assert answer.post.private and "could not post it" in answer.post.text
        assert await bot.stop() == 0
    assert (fights.stored(), fights.posts()) == ([1], [])

    discord.backend.faults.clear()
    async with discord.bot(tmp_path):  # Sooner than waiting out the minute until the retry.
        await fights.all_posted()
    (post,) = fights.posts()
    assert post.pings == ("ana",) and post.buttons == ("Pass", "More…")
    assert fights.stored() == [1]
