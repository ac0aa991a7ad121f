"""Where the bot cannot post or see: clocks wait, the cure is named, and the gate stays shut."""

from datetime import timedelta

import discord
import pytest
from simcord.backend import serializers

from tests.kit.setups import (
    awaited,
    campaign,
    change_thread,
    deadline_in,
    done,
    fight,
    make_slow,
    refused,
)
from tests.storage.samples import dump

DAY = 86400


def lose_bot(table):
    """The gateway's view alone: the commands still work."""
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.server.id)})


def announce_server(table, **fields):
    backend = table.env.backend
    payload = dict(serializers.guild_create_payload(backend, backend.guilds[table.server.id]))
    payload.pop("unavailable", None)
    backend.emit("GUILD_CREATE", payload | fields)


def redact(table, name, nsfw):
    backend, everyone = table.env.backend, str(table.server.id)
    channel = backend.get_channel(table.world.channel(name).id)
    hidden = {"id": everyone, "type": 0, "allow": "0", "deny": "1024"}
    fields = {"name": "___hidden___", "flags": 1 << 17, "permission_overwrites": [hidden]}
    payload = serializers.channel_payload(backend, channel)
    backend.emit("CHANNEL_UPDATE", payload | fields | {"nsfw": nsfw})


def failing(*route, status, code):
    return (
        lambda table: table.env.inject_error(*route, status=status, code=code, times=None),
        lambda table: table.env.backend.faults.clear(),
    )


def begin_outage(table):
    table.env.backend.emit("GUILD_DELETE", {"id": str(table.server.id), "unavailable": True})


# How each begins and ends, and the minutes within which the bot notices the end.
CUTS = {
    "gateway": (
        lambda table: table.bot.dispatch("shard_disconnect", 0),
        lambda table: table.env.backend.emit("RESUMED", {"__shard_id__": 0}),
        1,
    ),
    "network": (*failing("*", "/channels/*", status=503, code=0), 5),
    "private thread": (*failing("*", "/channels/*", status=403, code=50001), 60),
    "server outage": (begin_outage, lambda table: announce_server(table, unavailable=False), 5),
    "no bot user": (lose_bot, announce_server, 1),
    "permission": (
        lambda table: table.deny("bot", send_messages_in_threads=False),
        lambda table: table.deny("bot"),
        1,
    ),
    "locked": (
        lambda table: change_thread(table, locked=True),
        lambda table: change_thread(table, locked=False),
        1,
    ),
}


@pytest.mark.parametrize("cut", CUTS)
async def test_a_clock_waits_and_then_gives_half_the_time(table, cut):
    begin, end, minutes = CUTS[cut]
    await campaign(table, "hours:4 then:pass")
    await table.run("in table/bridge")
    await fight(table)
    for _ in range(2):  # Once before the reminder, and once after it.
        begin(table)
        assert not (await table.run("wait 270m")).messages
        end(table)
        out = await table.run(f"wait {minutes}m")
        assert out.pings == ["ana"] and "Reminder" in out.text and "passes" not in out.text
        assert deadline_in(out) - table.now >= timedelta(minutes=119 - minutes)
    assert (await table.run("wait 121m")).pings == ["bo"]


async def test_the_time_after_a_reminder_counts_from_when_it_got_through(table):
    begin, end = failing("POST", "/channels/*/messages", status=503, code=0)
    await campaign(table, "hours:10 then:pass")
    await fight(table)
    begin(table)
    await table.run("wait 8h")
    end(table)
    assert (await table.run("wait 1h")).pings == ["ana"]
    assert not (await table.run("wait 239m")).messages and await awaited(table) == ["Kira"]
    assert (await table.run("wait 62m")).pings == ["bo"]


def enter_private_thread(table):
    """Discord sends no event for a private thread that the bot is not in."""
    backend, parent = table.env.backend, table.world.channel("table").id
    thread = backend.create_thread(parent, "aside", table.user_id("gm"), type=12, broadcast=False)
    table.world.made["thread", table.world.server_name, "table", "aside"] = thread.id
    table.deny("bot", manage_threads=False)


@pytest.mark.parametrize(
    ("place", "hinder", "cure"),
    [
        ("table", lambda table: table.deny("bot", view_channel=False), "need View Channel here"),
        ("table", lambda table: table.deny("bot", send_messages=False), "need Send Messages here"),
        ("table", lambda table: table.deny("bot", embed_links=False), "need Embed Links here"),
        ("table/aside", enter_private_thread, "Mention @Turnkeeper in a message here"),
        ("table", lose_bot, "https://discord.com/oauth2/authorize?client_id="),
    ],
)
async def test_each_start_warns_with_the_cure(table, place, hinder, cure):
    await table.run("ana: /freeform create name:Kira")
    hinder(table)
    await table.run(f"in {place}")
    for line in (
        "gm: /campaign start name:Saga system:freeform",
        "gm: /campaign deadline hours:24",
        "gm: /encounter start",
    ):
        assert (await done(table, line)).plain.count(cure) == 1
    assert "⚠️" not in (await done(table, "gm: /campaign deadline hours:0")).text


async def test_a_locked_thread_is_named_and_an_open_one_is_not(table):
    assert "⚠️" not in (await done(table, "in table/a\ngm: /encounter start system:freeform")).text
    await table.run("in table/b")
    change_thread(table, locked=True)
    assert "unlock" in (await done(table, "gm: /encounter start system:freeform")).text


async def test_without_the_bot_a_slow_turn_is_still_public_and_the_gm_role_counts(
    table, monkeypatch
):
    await fight(table)
    table.give_role("cy", "Referees")
    await table.run("gm: /settings gm-role role:@Referees")
    lose_bot(table)
    table.env.inject_error("*", "/channels/*", status=403, code=50001, times=None)
    await done(table, "cy: /campaign start name:Saga system:freeform")
    make_slow(monkeypatch)
    out = await table.run("ana: /encounter pass")
    assert out.pings == ["bo"] and "Kira** passes" in out.public


async def test_any_use_puts_the_purge_off_without_a_write_each_time(table):
    async def left_at():
        (server,) = (await dump(table.bot.services.database))["servers"]
        return server["removed_at"]

    await table.run("ana: /freeform create name:Kira")
    lose_bot(table)
    await table.run("wait 20d")
    await table.complete("ana", "sheet show", "character")
    noted = await left_at()
    assert noted >= table.now.timestamp()
    out = await table.run("wait 10m\nana: /sheet list\nbo: /sheet list")
    assert await left_at() == noted and out.public.count("add the bot") == 1
    assert not (await table.run("restart\nana: /sheet list")).public


async def test_play_that_an_earlier_release_did_not_note_stops_a_purge(table):
    async def sheets_left_on(day):
        table.bot.services.clock = lambda: began + day * DAY
        await table.bot.review_servers()
        return len((await dump(table.bot.services.database))["characters"])

    began = int(table.now.timestamp())
    await table.run("wait 10d\nana: /freeform create name:Kira\nana: /roll 1d6")
    table.bot.services.clock = lambda: began
    table.env.backend.remove_guild(table.server.id)
    await table.env.settle()
    assert [await sheets_left_on(39), await sheets_left_on(41)] == [1, 0]


@pytest.mark.parametrize("adult", [True, False])
async def test_the_gate_believes_the_interaction_and_not_a_redacted_channel(table, adult):
    await table.run(f"in den{' adult' if adult else ''}", "in den/nook")
    await table.run("gm: /settings system name:enferia enabled:true")
    redact(table, "den", nsfw=not adult)
    await refused(table, "gm: /encounter start system:enferia", "age-restricted")
    out = await table.run("in den\ngm: /encounter start system:enferia")
    assert out.refused != adult


async def test_a_redacted_channel_can_be_linked_but_not_read_from_elsewhere(table):
    await table.run("in den\nana: /roll 1d6 # Hush\nin table")
    await campaign(table)
    table.grant("dm", administrator=True)
    assert "Hush" in (await table.run("dm: /rolls")).text
    redact(table, "den", nsfw=False)
    assert "Hush" not in (await table.run("dm: /rolls")).text, "it may be age-restricted"
    await done(table, "gm: /campaign link channel:#den")
    link = table.bot.tree.get_command("campaign").get_command("link")
    (channel,) = [option for option in link.parameters if option.display_name == "channel"]
    assert discord.ChannelType.forum in channel.channel_types
