"""What each kind of script line does, on a probe bot."""

from datetime import timedelta

import pytest

from bot.errors import Refusal
from bot.text import plain
from tests.kit.discord_table import START
from tests.kit.limits import over_limits


async def test_options_are_read_as_the_client_reads_them(probe):
    for typed, received in {
        "Kira Vale count:-3": "Kira Vale|-3",
        "count: +2 text:Kira  Vale": "Kira  Vale|2",
        "Look out: a trap at http://x hp:10": "Look out: a trap at http://x hp:10",
        "text:a text:b": "a text:b",
        "1d20 # to hit": "1d20 # to hit",
        "a secret:No mode:HEAVY BLOW": "a|False|heavy",
        "a secret:yes mode:Heavy": "a|True|heavy",
        "a secret:OFF": "a|False",
        "a who:@Cy role:Game Masters where:#side": "a|cy|Game Masters|side",
        "mail@bo.example": "mail@bo.example",
    }.items():
        assert (await probe.run(f"ana: /echo {typed}")).text == received


async def test_what_the_client_would_not_send_is_a_bad_line(probe):
    for line, said in {
        "ana: /ecko a": "Did you mean echo",
        "ana: /": "needs one more word",
        "ana: /echo": "requires option 'text'",
        "ana: /echo text:": "is empty",
        "ana: /echo colour:red": "no option “colour”",
        "ana: /echo a count:1 colour:red": "no option “colour”",
        "ana: /echo a secrt:yes": "Did you mean secret",
        "ana: /echo a text:b": "also given later",
        "ana: /echo a count:1.5": "whole number",
        "ana: /echo a count:6": "≤ 5",
        "ana: /echo a secret:maybe": "true or false",
        "ana: /echo a mode:light": "takes Heavy blow",
        "ana: /echo a who:two words": "takes a user",
        "ana: /echo a file:missing.json": "no readable file",
        "ana: /echo " + "a" * 6001: "at most 6000",
        "ana: /facts now": "takes no options",
        "ana: [Dodge]": "sees no button",
        "ana: menu Quote it": "newest message",
        "ana: echo": "comes a /command",
        "hello": "not a line I know",
        "in": "Name a place",
        "in a b": "Name a place",
        "dice 2 x": "whole number",
        "dice 0": "whole number",
        "wait 5": "minutes, hours or days",
        "wait -1h": "minutes, hours or days",
        "wait 999999d": "longest wait",
    }.items():
        with pytest.raises(Refusal) as bad:
            await probe.run(line)
        assert said in plain(str(bad.value)), line


async def test_pings_are_those_that_discord_would_deliver(probe):
    assert (await probe.run("ana: /echo @bo @cy @bo @everyone")).pings == ["bo", "cy", "everyone"]
    for how in ("embed", "muted", "silent", "edit", "defer", "direct"):
        out = await probe.run(f"ana: /post @bo how:{how}")
        assert "@bo" in out.text and not out.pings, how
    assert out.private == "@bo" and out.public == "Sent."
    out = await probe.run("ana: /echo @bo secret:true")
    assert out.refused and not out.pings


async def test_text_holds_embeds(probe):
    assert (await probe.run("/post Value how:embed")).text == "Title\nField\nValue"


async def test_a_press_finds_the_newest_button_that_the_user_sees(probe):
    old = await probe.run("ana: /offer Dodge (2)")
    await probe.run("bo: /offer Dodge twice,Dodge", "cy: /offer Dodge secret:true")
    await probe.run("in other", "gm: /offer Dodge", "in table", "restart")
    assert (await probe.run("ana: [dodge]")).text == "press:Dodge for bo"
    assert (await probe.run("[Dod]  # still ana")).text == "press:Dodge (2) for ana"
    with pytest.raises(Refusal):
        await probe.run("[Dodge]")
    assert (await probe.press("bo", "Dodge", on=old)).text == "press:Dodge (2) for ana"
    edited, answer = (await probe.run("cy: [Dodge]")).messages
    assert edited.private and not edited.buttons and answer.text == "press:Dodge for cy"


async def test_places_powers_and_dice(probe):
    out = await probe.run("""
        dice 9 9 9
        dice 1, 2 3 4 5
        ana: /facts
        in arena adult
        gm: /facts
        in arena/the ambush
        restart
        /facts
        in arena ordinary
        /facts
        in arena adult
        server other
        in arena
        ana: /facts
    """)
    assert [(post.place, post.text) for post in out.messages] == [
        ("table", "[False, False] d20=1"),
        ("arena", "[True, True] d20=2"),
        ("arena/the ambush", "[True, True] d20=3"),
        ("arena", "[False, True] d20=4"),
        ("arena", "[False, False] d20=5"),
    ]


async def test_chat_menus_autocomplete_files_and_direct_messages(probe):
    assert (await probe.run('ana: "I charge"', "bo: menu quote")).text == "I charge"
    assert (await probe.run("?/echo count:3 text:Go")).private == "Go3"
    assert await probe.complete("ana", "echo", "text", "", count=2) == ["2"]
    path = probe.attach("my sheet.json", b"\xff{}")
    assert list((await probe.run(f"/echo a file:{path}")).files.values()) == [b"\xff{}"]
    assert (await probe.run("in @me", "bo: /echo hi")).messages[0].reader == "bo"


async def test_a_wait_wakes_each_timer_at_its_own_time(probe):
    wakes = probe.bot.probe.wakes
    await probe.run("wait 90m", "wait 22.5h")
    assert wakes == [START + timedelta(hours=hours) for hours in (0, 12, 24)]
    await probe.run("wait 30d")
    assert probe.now == wakes[-1] == START + timedelta(days=31)
    assert len(wakes) == 63


async def test_a_reopened_database_keeps_names_and_moves_on_in_time(open_probe):
    def names(table):
        return table.user_id("ana"), table.user_id("bo"), table.channel.id, table.server.id

    async with open_probe() as table:
        await table.run("ana: /echo a", "in arena/ambush adult", "wait 3d", "bo: /echo b")
        before, ended, last_id = names(table), table.now, max(table.env.backend.interactions)
    async with open_probe() as table:
        assert table.bot.get_channel(before[2]).is_nsfw(), "known before a line names it"
        await table.run("in arena/ambush", "bo: /echo b", "ana: /echo a")
        assert names(table) == before
        assert table.now > ended and min(table.env.backend.interactions) > last_id


@pytest.mark.parametrize("how", ["raise", "logged", "nothing"])
async def test_a_failing_bot_fails_the_test(probe, how):
    with pytest.raises(AssertionError, match="The bot raised"):
        await probe.run(f"/post oops how:{how}")


async def test_a_message_over_the_limits_fails_the_test(probe):
    with pytest.raises(AssertionError, match="field value: 1025 > 1024"):
        await probe.run(f"/post {'a' * 1025} how:embed")
    probe.sandbox.take_errors()
    assert over_limits({"embeds": [{"description": "a" * 3001}] * 2}) == [
        "all embed text: 6002 > 6000"
    ]
