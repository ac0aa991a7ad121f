"""Who may start a game session, and whom it reaches."""

import pytest

from tests.systems.tactile.test_commands import party, sheet_of

NO_CAMPAIGN = """
    ana: /tactile create name:Kira
    bo: /tactile create name:Brom
    ana: /tactile roll dice:1 difficulty:easy tokens:1
"""


@pytest.mark.parametrize(
    "line", ["session chits:9", "chits characters:Kira amount:9", "advance character:Kira note:x"]
)
async def test_a_player_is_no_referee_where_there_is_no_campaign(table, line):
    await table.run(NO_CAMPAIGN)
    assert (await table.run(f"ana: /tactile {line}")).refused
    assert "Tokens 2/3" in await sheet_of(table, "ana")


async def test_a_manager_referees_between_scenes_without_a_campaign(table):
    await table.run(NO_CAMPAIGN)
    out = await table.run("""
        gm: /tactile session
        gm: /tactile advance character:Kira note:Rowing
        gm: /tactile chits characters:Kira amount:-1
        gm: /encounter start system:tactile
    """)
    assert "⛔" not in out.text
    shown = await sheet_of(table, "ana")
    assert "Tokens 3/3" in shown and "Chits 2/3" in shown and "Rowing" in shown


async def test_a_manager_does_not_reach_another_channels_characters(table):
    await table.run(NO_CAMPAIGN, "in elsewhere", "gm: /tactile session")
    assert (await table.run("gm: /tactile chits characters:Kira amount:1")).refused
    assert "Tokens 2/3" in await sheet_of(table, "ana")


async def test_any_referee_starts_a_session_in_their_own_scene(table):
    await table.run(NO_CAMPAIGN, "cy: /encounter start system:tactile", "ana: /encounter join")
    await table.run("cy: /tactile session", "cy: /encounter end")
    assert "Tokens 3/3" in await sheet_of(table, "ana")


@pytest.mark.parametrize("place", ["table", "table/one"])
async def test_a_session_reaches_every_scene_of_the_campaign(table, place):
    await party(table, "narrative")
    for thread, user, name in [("one", "ana", "Kira"), ("two", "bo", "Brom")]:
        await table.run(f"""
            in table/{thread}
            gm: /tactile ask characters:{name} dice:1 difficulty:easy
            {user}: [Spend 1]
            gm: [Let it stand]
        """)
    out = await table.run(f"in {place}", "gm: /tactile session")
    assert "Referee's tokens 0" in out.plain and "left out" not in out.plain
    assert "Tokens 3/3" in await sheet_of(table, "ana")
    assert "Tokens 3/3" in await sheet_of(table, "bo")


async def test_the_referee_is_told_when_a_ruling_may_not_reach_a_sheet(table):
    await table.run(NO_CAMPAIGN, "cy: /tactile ask characters:all dice:1 difficulty:easy")
    out = await table.run("ana: [Decline]", "cy: /tactile chits characters:all amount:1")
    assert "For Brom, this lasts only if their player takes part" in out.last.plain
