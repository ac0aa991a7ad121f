"""Reminders, timeouts, downtime, pauses and absences."""

from datetime import timedelta

from tests.kit.discord_table import START
from tests.kit.setups import (
    awaited,
    campaign,
    deadline_in,
    done,
    downtime,
    fight,
    refused,
    status,
)


def hours_left(table, out):
    return round((deadline_in(out) - table.now) / timedelta(hours=1), 2)


async def pings_after(table, wait):
    return (await table.run(f"wait {wait}")).pings


async def test_by_default_a_deadline_reminds_once_and_tells_the_gm_once(table):
    await campaign(table, "hours:24")
    assert hours_left(table, await fight(table, "sides")) == 24
    await done(table, "wait 2h\nana: [Pass]")
    assert not (await table.run("wait 599m")).messages
    out = await table.run("wait 2m")
    assert out.pings == ["bo"] and out.buttons == ["Pass", "More…"], "only those still awaited"
    assert not (await table.run("restart\nwait 718m")).messages
    assert await pings_after(table, "2m") == ["dm"]
    assert not (await table.run("wait 9d\nrestart\nwait 9d")).messages
    assert await awaited(table) == ["Bram"]

    # New terms reach a turn that is already overdue, with the full time to meet them.
    await done(table, "dm: /campaign deadline hours:24 then:pass")
    assert await pings_after(table, "23h") == ["bo"]
    assert await pings_after(table, "2h") == ["dm"] and await awaited(table) == ["Ogre"]

    await done(table, "dm: /campaign deadline hours:0")
    assert not (await table.run("wait 9d")).messages and "<t:" not in await status(table)
    await refused(table, "dm: /campaign deadline hours:-1", "0 for no deadline")


async def test_timeouts_pass_and_a_whole_round_of_them_pauses(table):
    await campaign(table, "hours:10 then:pass")
    await fight(table)
    assert await pings_after(table, "301m") == ["ana"]
    out = await table.run("wait 5h")
    assert out.pings == ["bo"] and "Kira passes" in out.plain and len(out.messages) == 1
    assert (await table.press("ana", "Pass", on=out)).refused

    assert (await done(table, "dm: /encounter undo")).pings == ["ana"]
    out = await table.run("wait 601m")
    assert out.pings == ["ana", "bo", "dm"] and "second deadline missed by Kira" in out.plain
    assert (await done(table, "bo: [Pass]")).pings == ["dm"]
    out = await table.run("wait 60d")
    assert out.pings == ["dm", "ana", "ana", "bo", "bo", "dm"]
    assert "paused" in out.messages[-1].text and out.messages[-1].buttons == ("Resume", "More…")

    out = await done(table, "dm: [Resume]")
    assert out.pings == ["dm"] and hours_left(table, out) == 10 and "Round 2" in out.text


async def test_downtime_and_pauses_cost_players_no_time(table):
    await campaign(table, "hours:24 then:pass")
    await fight(table)
    for _ in range(2):  # Once before the reminder, and once after it.
        out = await downtime(table, 100)
        assert out.pings == ["ana"] and len(out.messages) == 1 and "passes" not in out.text
        assert hours_left(table, out) >= 11.9
    assert await pings_after(table, "11h") == []
    assert await pings_after(table, "2h") == ["bo"]

    await done(table, "wait 3h\ndm: /encounter pause")
    assert not (await table.run("wait 20d\nrestart\nwait 1d")).messages
    assert "Nothing" in (await table.run("bo: /waiting")).private
    assert hours_left(table, await done(table, "dm: /encounter resume")) == 20
    assert await pings_after(table, "7h") == []
    assert await pings_after(table, "2h") == ["bo"]


async def test_a_deadline_reaches_a_fight_that_was_already_running(table):
    await campaign(table)
    await table.run("in yard")
    await fight(table)
    await done(table, "in table\ndm: /campaign deadline hours:2\ndm: /campaign link channel:#yard")
    assert await pings_after(table, "61m") == ["ana"]
    await done(table, "in yard\ndm: /campaign unlink")
    assert await pings_after(table, "2d") == []


async def test_away_takes_the_default_at_once_and_pings_no_more(table):
    await campaign(table, "hours:24")
    await fight(table)
    for until in ("soon", "2025-12-31", "2030-01-01", "2026-02-30", "0d"):
        await refused(table, f"ana: /away until:{until}")
    out = await done(table, "ana: /away until:2026-01-10")
    assert out.pings == ["bo"] and f"<t:{(START + timedelta(days=9)).timestamp():.0f}:" in out.text
    await done(table, "bo: [Pass]\nrestart")
    out = await done(table, "dm: [Pass]")
    assert out.pings == ["bo"] and "Kira passes" in out.plain and len(out.messages) == 1

    out = await table.run("in tavern\nbo: /away\nin table")
    assert out.pings == ["dm"] and await awaited(table) == ["Ogre"], "it works from any channel"
    assert await pings_after(table, "10d") == ["dm", "dm"]
    assert (await done(table, "dm: [Pass]")).pings == ["ana"], "her date has come"
    assert "back" in (await done(table, "bo: /away")).text
    assert (await done(table, "ana: [Pass]")).pings == ["bo"]


async def test_when_every_player_is_away_the_fight_pauses_and_the_gm_hears(table):
    await fight(table)
    await done(table, "dm: /encounter remove character:Ogre\ndm: [Play on]\nbo: /away until:3d")
    out = await done(table, "ana: /away until:1w")
    assert "paused" in out.text and out.pings == ["dm"] and out.text.count("passes") == 2
    await done(table, "ana: /away until:back")
    assert (await done(table, "dm: /encounter resume")).pings == ["ana"]


async def test_a_prompt_with_no_default_keeps_waiting(table):
    await campaign(table, "hours:10 then:pass", "enneazatton")
    out = await done(
        table,
        """
        ana: /ennea create name:Kira hp:1
        bo: /ennea create name:Bram
        dm: /encounter start
        ana: /encounter join initiative:6
        bo: /encounter join initiative:1 side:foes
        dm: /encounter begin
        dice 2 3 4
        bo: /ennea attack
        """,
    )
    assert out.pings == ["ana"] and "Take it" in out.buttons
    out = await table.run("wait 30d")
    assert out.pings == ["ana", "dm"] and "paused" not in out.text
    await refused(table, "dm: /encounter skip", "no fair default")
    await done(table, "ana: /away")
    assert "HP 1/1" in await status(table) and await awaited(table) == ["Kira"]


async def test_catching_up(table):
    await campaign(table, "hours:24")
    await fight(table)
    await done(
        table,
        """
        ana: /encounter pass say:First words
        wait 13h
        bo: /encounter pass say:Second words
        dm: /encounter pass say:Third words
        in yard/ambush
        ana: /freeform create name:Lena
        ana: /encounter start system:freeform
        ana: /encounter join
        ana: /encounter begin
        in tavern
        """,
    )
    out = await table.run("ana: /waiting")
    assert out.refused and "#table Kira" in out.plain and "#yard/ambush Lena" in out.plain
    assert hours_left(table, out) == 24
    assert "Nothing" in (await table.run("bo: /waiting")).private

    recap = (await table.run("in table\nana: /encounter recap")).private
    assert "First" not in recap and recap.index("Second words") < recap.index("Third words")
    assert "Reminder" not in recap
    assert "First words" in (await table.run("zed: /encounter recap")).private
    await done(table, "dm: /encounter end")
    out = await table.run("zed: /encounter log")
    ((name, data),) = out.files.items()
    assert name.endswith(".md") and "2026-01-01" in data.decode() and b"Third words" in data
    assert "#table" not in (await table.run("ana: /waiting")).text


async def test_someone_whose_absence_runs_out_is_pinged_for_what_still_waits(table):
    await table.run("""
        ana: /tactile create name:Kira
        dm: /encounter start system:tactile
        ana: /encounter join
        ana: /away until:3d
    """)
    assert (await table.run("dm: /tactile draw character:Kira cards:3")).pings == []
    assert (await table.run("wait 71h")).messages == []
    out = await table.run("restart\nwait 2h")
    assert out.pings == ["ana"] and len(out.offers["ana"]) == 3
    assert (await table.run("wait 30d")).messages == []
