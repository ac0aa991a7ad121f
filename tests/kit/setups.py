"""Openings and checks that the end-to-end tests share.

`dm` runs the fights and has no rights in the server, unlike `gm`, who manages it.
"""

import asyncio
import re
from datetime import UTC, datetime
from types import SimpleNamespace

import discord

from bot.ui import responding

SHEETS = """
    ana: /freeform create name:Kira values:hp=12/12 ac=15 init=2
    bo: /freeform create name:Bram values:hp=20/20 ac=17
    cy: /freeform create name:Cass values:hp=9/9
    dm: /freeform create name:Ogre values:hp=30/30 ac=11 npc:true
"""


async def fight(table, order="initiative", more="", sheets=SHEETS):
    """Kira (ana), Bram (bo) and an Ogre (dm), in that order. Gives the opening post."""
    out = await table.run(
        sheets,
        f"""
        dm: /encounter start system:freeform order:{order} {more}
        ana: /encounter join initiative:15
        bo: /encounter join initiative:10
        dm: /encounter add character:Ogre initiative:5
        dm: /encounter begin
        """,
    )
    return out.last


async def campaign(table, deadline=None, system="freeform"):
    table.grant("dm", manage_channels=True)
    await table.run(f"dm: /campaign start name:Saga system:{system}")
    if deadline:
        await table.run(f"dm: /campaign deadline {deadline}")


async def done(table, script):
    """Every command in it must have a public result. Gives the last line's."""
    for line in filter(str.strip, script.split("\n")):
        out = await table.run(line)
        assert out.public or not re.match(r"\s*\w+: ", line), (line, out)
    return out


async def refused(table, line, *words):
    out = await table.run(line)
    assert_refusal(out, *words)
    return out


def assert_refusal(out, *words):
    """Another's button is answered with whose it is, above the presser's own menu."""
    assert out.refused and out.text.startswith(("⛔", "That button is for")) and not out.pings, out
    for word in words:
        assert word in out.plain, out


async def status(table):
    return (await table.run("zed: /encounter status")).plain


async def awaited(table):
    """The seats that the status marks as awaited."""
    return re.findall(r"^▶ (.+?) \(", await status(table), re.MULTILINE)


async def sheet(table, user, character=""):
    return (await table.run(f"{user}: /sheet show {character}")).plain


async def transcript(table, user="zed"):
    (data,) = (await table.run(f"{user}: /encounter log")).files.values()
    return data.decode()


def deadline_in(out):
    """The last Discord timestamp in these posts."""
    return datetime.fromtimestamp(int(re.findall(r"<t:(\d+):", out.text)[-1]), UTC)


def posted_at(post):
    return discord.utils.snowflake_time(post.message.id)


async def downtime(table, hours):
    """The bot is off for that long, and then starts again."""
    await table.bot.scheduler.close()
    return await table.run(f"wait {hours}h\nrestart")


def make_slow(monkeypatch):
    """Defer every reply. The simulated clock stands still during work, so no timeout would."""

    async def time_out(tasks, **_):
        return set(), set(tasks)

    impatient = SimpleNamespace(**vars(asyncio) | {"wait": time_out})
    monkeypatch.setattr(responding, "asyncio", impatient)


def make_forum(table, name):
    """Afterwards `in NAME/post` goes to a post of that forum."""
    forum = table.env.backend.create_channel(table.server.id, name, type=15)
    table.world.made["channel", table.world.server_name, name] = forum.id


def change_thread(table, **flags):
    table.env.backend.edit_channel(table.channel.id, {}, thread_metadata=flags)


def rows_of(out):
    """The labels of the last message's buttons, row by row. A select menu is its placeholder."""
    rows = out.messages[-1].message.components
    return [[part.get("label") or part["placeholder"] for part in r["components"]] for r in rows]


def select_of(out, placeholder):
    """The last message's select menu whose placeholder begins so."""
    parts = [row["components"][0] for row in out.messages[-1].message.components]
    (select,) = (part for part in parts if part.get("placeholder", "").startswith(placeholder))
    return select
