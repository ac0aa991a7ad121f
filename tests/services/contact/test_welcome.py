import pytest
from simcord.backend import serializers
from simcord.backend.models import Overwrite
from simcord.enums import OverwriteType

SEND_MESSAGES = 1 << 11


@pytest.fixture
async def server(table):
    assert not (await table.run("server other", "in rules", "in general")).messages
    return table.env.backend.guilds[table.server.id]


async def add_bot(table, server):
    """SimCord announces every server as one that has come back. A real join has no such flag."""
    payload = dict(serializers.guild_create_payload(table.env.backend, server))
    del payload["unavailable"]
    table.env.backend.emit("GUILD_CREATE", payload)
    await table.env.settle()
    return table.sandbox.take_posts()


def mute(table, *names):
    for name in names:
        denied = Overwrite(table.user_id("bot"), OverwriteType.MEMBER, deny=SEND_MESSAGES)
        table.env.backend.set_overwrite(table.world.channel(name).id, denied)


async def test_it_is_posted_once_and_its_buttons_lead_on(table, server):
    server.system_channel_id = table.channel.id
    (post,) = await add_bot(table, server)
    assert (post.place, post.pings, post.private) == ("general", (), False)
    assert "</setup:" in post.message.content
    assert not await add_bot(table, server)
    assert not (await table.run("restart")).messages
    assert not await add_bot(table, server)
    assert "Dice" in (await table.run("ana: [Help]")).buttons
    assert (await table.run("gm: [Set up]")).form == ["Name", "Game", "Deadline", "Pace"]
    await table.run("wait 3d")
    assert not await add_bot(table, server)


@pytest.mark.parametrize(
    ("muted", "places"), [(["general", "table"], ["rules"]), (["general", "table", "rules"], [])]
)
async def test_it_goes_where_the_bot_may_post(table, server, muted, places):
    server.system_channel_id = table.channel.id
    mute(table, *muted)
    assert [post.place for post in await add_bot(table, server)] == places
