"""Each way that Discord can refuse a post: nothing is lost, and no action runs twice."""

import re

from bot.services.timers import outbox
from bot.services.views import turn_card
from bot.ui import posting
from bot.ui.trackers import Trackers
from tests.kit.setups import (
    awaited,
    campaign,
    change_thread,
    done,
    downtime,
    fight,
    make_slow,
    refused,
    sheet,
    status,
    transcript,
)

REPLY = "POST", "/interactions/*/callback"
SEND = "POST", "/channels/*/messages"
EDIT = "PATCH", "/channels/*/messages/*"
PIN = "PUT", "/channels/*/pins/*"
STATUS = {0: 503, 10003: 404, 10008: 404, 10015: 404, 10062: 404, 50027: 401}
STATUS |= dict.fromkeys((50001, 50013, 160005), 403)


def inject(table, route, code, times=1):
    table.env.inject_error(*route, status=STATUS.get(code, 400), code=code, times=times)


def sent(table):
    """How many ordinary messages the bot has tried to send."""
    requests = table.env.http_requests
    return sum(each.method == "POST" and each.path.endswith("/messages") for each in requests)


async def unanswerable(table, line):
    """With the interaction gone, the sandbox's complaint that it went unanswered is expected."""
    with table.expect_errors() as errors:
        out = await table.run(line)
    assert ["unanswered" in str(error) for error in errors] == [True]
    return out


async def test_a_reply_that_fails_goes_to_the_channel(table):
    await fight(table)
    turns = [("ana", "bo"), ("bo", "dm"), ("dm", "ana"), ("ana", "bo")]
    for code, (user, next_user) in zip((10062, 10015, 50027, 0), turns, strict=True):
        inject(table, REPLY, code, times=None)
        out = await unanswerable(table, f"{user}: [Pass]")
        table.env.backend.faults.clear()
        assert (
            out.pings == [next_user] and out.buttons == ["Pass", "More…"] and len(out.messages) == 1
        )

    inject(table, REPLY, 10062, times=2)
    assert "17" in (await unanswerable(table, "dice 17\ncy: /roll 1d20")).public
    inject(table, REPLY, 10062)
    assert not (await unanswerable(table, "cy: /sheet show")).messages, "private stays private"

    # Neither way works for a while. The post comes when it can, once.
    inject(table, REPLY, 0)
    inject(table, SEND, 0, times=2)
    out = await table.run("bo: [Pass]")
    assert out.refused and "Bram passes" in out.plain
    out = await table.run("wait 10m")
    assert out.pings == ["dm"] and len(out.messages) == 1
    assert not (await table.run("restart\nwait 2d")).messages
    assert (await transcript(table)).count("passes") == 5


async def test_automod_is_not_sent_the_same_words_again(table):
    await campaign(table, "hours:2 then:pass")
    await fight(table)
    inject(table, REPLY, 200000)
    out = await table.run("ana: /encounter pass say:A rude word")
    assert out.pings == ["bo"] and "rude" not in out.text and "AutoMod" in out.public

    await table.run("dm: /orders queue move:pass say:A worse word\nwait 90m")
    inject(table, SEND, 200000)
    out = await table.run("wait 45m")
    assert out.pings == ["ana"] and "worse" not in out.text and len(out.messages) == 1
    assert "word" not in (await table.run("restart\nana: /encounter pass")).text
    assert "A worse word" in await transcript(table)


async def test_a_commit_whose_post_never_happened_is_announced_at_start_up(table, monkeypatch):
    async def die(*_):
        await table.bot.scheduler.close()

    await campaign(table, "hours:24 then:pass")
    await fight(table)
    with monkeypatch.context() as patch:
        patch.setattr(posting, "deliver", die)
        assert not (await unanswerable(table, "ana: /encounter pass say:Last words")).messages
    out = await downtime(table, 72)
    assert out.pings == ["bo"] and "Last words" in out.text and len(out.messages) == 1
    assert not (await table.run("restart\nwait 11h")).messages
    assert (await table.press("bo", "Pass", on=out)).pings == ["dm"]


async def test_a_timer_post_is_retried_and_nobody_times_out_unwarned(table):
    await campaign(table, "hours:10 then:pass")
    await fight(table)
    for code in (0, 50083):
        inject(table, SEND, code)
        assert len((await table.run("wait 305m")).pings) == 1
    assert await awaited(table) == ["Bram"]

    await table.run("wait 6h")
    inject(table, SEND, 0, times=None)
    tried = sent(table)
    assert not (await table.run("wait 3d")).messages
    assert sent(table) - tried < 100, "it backs off"
    table.env.backend.faults.clear()
    out = await table.run("wait 61m")
    assert out.pings == ["dm"] and out.text.count("passes") == 1
    assert await awaited(table) == ["Ogre"]


async def test_a_missing_permission_is_named_once_and_not_retried(table):
    await campaign(table, "hours:10 then:pass")
    await table.run("in table/bridge")
    await fight(table)
    table.deny("bot", send_messages_in_threads=False)
    tried = sent(table)
    assert not (await table.run("wait 5d\nrestart\nwait 5d")).messages
    assert sent(table) == tried

    out = await table.run("zed: /encounter status")
    assert "Send Messages in Threads" in out.text and await awaited(table) == ["Kira"]
    out = await table.run("wait 6h\nana: [Pass]\nwait 3d")
    assert out.pings == ["bo"] and "permission" not in out.text

    table.deny("bot")
    out = await table.run("wait 1m")
    assert out.pings == ["bo"] and "Reminder" in out.text
    out = await table.run("wait 5h")
    assert out.pings == ["dm"] and "Bram passes" in out.plain, "play goes on by itself"
    assert "permission" not in (await done(table, "dm: [Pass]")).text


async def test_a_forbidden_timer_post_rides_on_the_next_reply(table):
    await fight(table)
    for code, user in ((50001, "ana"), (50013, "bo"), (160005, "dm")):
        inject(table, SEND, code, times=None)
        tried = sent(table)
        await table.run(f"in tavern\nana: /sheet set field:xp value:{code}")
        assert not (await table.run("wait 2d\nin table")).messages and sent(table) - tried == 1
        out = await done(table, f"{user}: [Pass]")
        assert f"xp {code}" in out.plain and len(out.pings) == 1
        assert ("Send Messages" in out.text) == (code == 50001), "named once"
        table.env.backend.faults.clear()
    assert not (await table.run("restart\nwait 2d")).messages


async def test_an_archived_thread_resumes_and_a_locked_one_is_left_alone(table):
    await campaign(table, "hours:10 then:pass")
    await table.run("in table/bridge")
    await fight(table)
    await table.run("restart")
    change_thread(table, archived=True)
    await table.run("wait 1m")
    assert table.bot.get_channel(table.channel.id) is None
    assert (await table.run("wait 601m")).pings == ["ana", "bo"]
    assert "▶ **Bram**" in table.pinned()[0].text

    change_thread(table, locked=True)
    inject(table, SEND, 160005, times=None)
    tried = sent(table)
    await table.run("wait 9d")
    assert sent(table) - tried <= 1
    table.env.backend.faults.clear()
    change_thread(table, archived=False, locked=False)
    assert (await table.run("wait 299m")).pings == ["bo"], "he is reminded, and has half the time"
    assert (await table.run("wait 62m")).pings == ["dm"]


async def test_the_tracker_is_kept_up_to_date_and_returns(table):
    def tracker():
        (pinned,) = table.pinned()
        return pinned

    await fight(table)
    await done(table, "ana: /freeform change value:hp amount:-5\nrestart\nana: [Pass]")
    assert "hp 7/12" in tracker().text and "▶ **Bram**" in tracker().text

    table.env.backend.delete_message(table.channel.id, tracker().message.id)
    assert (await done(table, "bo: [Pass]")).pings == ["dm"]
    assert "▶ **Ogre**" in tracker().text
    for hp, code in enumerate((10008, 30046, 50083, 50013, 50001, 200000, 0), start=1):
        old = tracker().message.id
        inject(table, EDIT, code)
        await done(table, f"ana: /freeform change value:hp amount:={hp}")
        assert (tracker().message.id != old) == (code in (10008, 30046))
        await done(table, "zed: /encounter status")
        assert f"hp {hp}/12" in tracker().text
    await done(table, "dm: /encounter end")
    assert not table.pinned()

    inject(table, PIN, 30003)
    out = await done(table, "dm: /encounter start system:freeform")
    assert len((await done(table, "ana: [Join]")).messages) == 1 and not table.pinned()
    unpinned = next(p for p in table.history() if p.message.id == out.messages[-1].message.id)
    assert "Kira" in unpinned.text

    for place, permission in (("yard", "pin_messages"), ("hall", "send_messages")):
        await table.run(f"in {place}")
        table.deny("bot", **{permission: False})
        tried = sent(table)
        await done(table, "dm: /encounter start system:freeform\ndm: /encounter end")
        assert sent(table) == tried


async def test_a_busy_fight_edits_its_tracker_sparingly(table):
    await fight(table)
    table.bot.trackers = Trackers(table.bot, table.bot.services, interval=30)
    since = len(table.env.http_requests)
    await done(table, "ana: /freeform change value:hp amount:-1\n" * 5 + "wait 2m")
    assert sum(each.method == "PATCH" for each in table.env.http_requests[since:]) == 2
    assert "hp 7/12" in table.pinned()[0].text

    await done(table, "ana: /freeform change value:hp amount:-1\n" * 2 + "restart")
    assert "hp 5/12" in table.pinned()[0].text, "the edit held back is made on shutting down"


async def test_a_deleted_channel_or_thread_frees_its_characters(table):
    await table.run("in yard/bridge")
    await fight(table)
    await done(table, "ana: /freeform change value:hp amount:-5")
    bridge = table.channel.id
    await table.run("in yard/gate")
    await done(table, "cy: /encounter start system:freeform\ncy: [Join]\nin table")
    await done(table, "dm: /encounter start system:freeform")
    table.env.backend.delete_channel(bridge)
    assert not (await table.run("wait 1m")).messages
    assert "hp 7/12" in (await done(table, "ana: [Join]")).plain
    await refused(table, "cy: [Join]", "#yard/gate")
    table.env.backend.delete_channel(table.world.channel("yard").id)
    await done(table, "wait 1m\ncy: [Join]")


async def test_a_channel_found_deleted_by_the_timer_is_given_up(table):
    await campaign(table, "hours:10")
    await table.run("in table/bridge")
    await fight(table)
    change_thread(table, archived=True)
    await table.run("in table")
    inject(table, ("GET", "/channels/*"), 10003, times=None)
    await table.run("wait 6h")
    assert "Live values" not in await sheet(table, "ana")
    requests = len(table.env.http_requests)
    assert not (await table.run("wait 5d")).messages
    assert len(table.env.http_requests) == requests

    table.env.backend.faults.clear()
    await done(table, "dm: /encounter start\nana: [Join]\ndm: [Begin]")
    inject(table, SEND, 10003)
    await table.run("wait 6h")
    assert "Live values" not in await sheet(table, "ana")


async def test_a_database_outage_costs_nobody_their_deadline(table, monkeypatch):
    async def fail(*_):
        raise OSError("The database is down.")

    await campaign(table, "hours:1 then:pass")
    await fight(table)
    await table.run("wait 50m")
    with monkeypatch.context() as patch, table.expect_errors():
        patch.setattr(outbox, "agenda", fail)
        await table.run("wait 15m")
    assert (await table.run("wait 25m")).pings == ["ana"] and await awaited(table) == ["Kira"]


async def test_an_unexpected_error_changes_nothing(table, monkeypatch, caplog):
    def fail(*_, **__):
        raise ZeroDivisionError("internal detail")

    await fight(table)
    before = await status(table), await transcript(table)
    with monkeypatch.context() as patch:
        patch.setattr(turn_card, "announcement", fail)  # It runs after every write.
        for line in ("ana: [Pass]", "ana: /encounter leave"):
            with table.expect_errors():
                out = await table.run(line)
            assert out.refused and "Sorry" in out.text and "internal detail" not in out.text
            assert re.search(r"`(\w{6,})`", out.text)[1] in caplog.text
    assert (await status(table), await transcript(table)) == before
    assert not (await table.run("wait 1h")).messages
    assert (await done(table, "ana: [Pass]")).pings == ["bo"]


async def test_slow_work_is_deferred_privately_and_still_pings(table, monkeypatch):
    await fight(table)
    make_slow(monkeypatch)
    since = len(table.env.http_requests)
    out = await table.run("ana: /encounter pass")
    first = table.env.http_requests[since].json
    assert first["type"] == 5 and first["data"]["flags"] == 64
    (post,) = [post for post in out.messages if not post.private]
    assert post.pings == ("bo",) and post.message.interaction_metadata is None
    await refused(table, "ana: /encounter pass", "Bram")
    assert not (await table.run("wait 1h")).messages

    # With no way into the channel, as where only the user has installed the bot.
    out = await table.run("in @me\ndice 17\nana: /roll 1d20")
    assert "17" in out.messages[-1].text and not out.messages[-1].message.is_ephemeral
