"""`/ask`, from the command to the summing-up."""

import sqlite3
from contextlib import closing

from tests.kit.setups import assert_refusal, awaited, campaign, refused, sheet

PARTY = """
    ana: /freeform create name:Kira values:hp=12/12 stealth=3
    bo: /freeform create name:Bram values:hp=20/20 stealth=1
    cy: /freeform create name:Cass values:hp=9/9 stealth=0
    dm: /freeform create name:Ogre values:hp=30/30 watch=700 npc:true
"""


def story(table):
    with closing(sqlite3.connect(table.database)) as db:
        query = "SELECT text, user_id, readers FROM story WHERE kind = 'check' AND campaign_id > 0"
        return db.execute(query).fetchall()


async def test_a_group_rolls_by_button_order_absence_and_deadline(table):
    await campaign(table, "hours:24 then:pass")
    await table.run(PARTY)
    await refused(table, "ana: /ask check:stealth", "Only the GM")
    await refused(table, "dm: /ask check:stelth", "stelth")
    await refused(table, "dm: /ask check:15", "rolls no dice")
    await refused(table, "dm: /ask check:1d20 vs 9 against:12", "target of its own")
    await refused(table, "dm: /ask check:stealth against:Ogre", "Ogre cannot roll")
    assert await table.complete("ana", "ask", "against") == []

    asked = await table.run("dm: /ask check:stealth against:12")
    assert sorted(asked.pings) == ["ana", "bo", "cy"] and asked.buttons.count("Roll") == 1
    assert "roll stealth" in (await table.run("bo: /waiting")).plain
    out = await table.run("ana: /sheet set field:stealth value:5\nrestart\ndice 7\nana: [Roll]")
    assert "Kira makes it" in out.last.plain and not out.pings  # 7 + 5 meets 12
    assert_refusal(await table.press("ana", "Roll", on=asked))
    out = await table.run("dice 10\nbo: [Always do this]\nbo: [Always: Roll]")
    assert "Bram fails" in out.plain
    out = await table.run("dice 19\nwait 25h")
    assert "2 of 3 made it" in out.plain and "Best: Cass (19) · Worst: Bram (11)" in out.plain
    assert list(out.messages[-1].pings) == ["dm"]
    ((text, _, readers),) = story(table)
    assert "2 of 3" in text and readers in (None, "null")

    out = await table.run("dice 30\ndm: /ask check:1d100 under 40")
    assert "Standing order of Bram" in out.plain and sorted(out.pings) == ["ana", "cy"]
    assert "(90)" in (await table.run("dice 90\ncy: /away")).plain
    assert_refusal(await table.run("ana: [Close]"))
    out = await table.run("dm: [Close]")
    assert "Best: Bram (30) · Worst: Cass (90)" in out.plain and "Did not roll: Kira" in out.plain
    assert "Nothing awaits" in (await table.run("ana: /waiting")).plain


async def test_secret_results_and_hidden_numbers_reach_only_the_gm(table):
    await campaign(table)
    await table.run(PARTY)
    await table.run("""
        ana: /macro set name:sneak dice:1d20+800
        dm: /encounter start
        ana: /encounter join initiative:9
        dm: /encounter add character:Ogre hidden:true initiative:1
    """)
    turn = await table.run("dm: /encounter begin")
    out = await table.run("""
        dm: /ask check:stealth who:Kira, Bram against:Ogre: watch
        dice 4 13 6
        ana: [Roll]
        bo: [Roll]
        bo: /rolls
    """)
    assert "0 of 2 made it" in out.plain and "713" not in out.text and "700" not in out.text

    seen = await table.run("""
        dm: /ask check:sneak who:Kira against:815 secret:true
        dice 17
        ana: [Roll]
        ana: [Results]
        gm: [Results]
        ana: /rolls
        ana: /encounter recap
        ana: /encounter log
        ana: /privacy export
    """)
    everything = seen.text + "".join(data.decode() for data in seen.files.values())
    assert "Kira has rolled" in seen.plain and "dm" in seen.pings
    assert not [
        word for word in ("**817**", "(817)", "against 815", "makes it") if word in everything
    ]
    assert "Kira (817)" in (await table.run("dm: [Results]")).plain
    text, author, readers = story(table)[-1]
    assert "817" in text and (author, readers) == (None, "[]")

    assert await awaited(table) == ["Kira"]
    assert (await table.press("ana", "Pass", on=turn)).public


async def test_an_enneazatton_skill_is_asked_by_tapping_and_costs_no_stamina(table):
    await campaign(table, system="enneazatton")
    await table.run("ana: /sheet create name:Kira system:enneazatton")
    before = await sheet(table, "ana")
    await refused(table, "dm: /ask check:stealth against:15", "from 1 to 3")
    await table.run("dm: /menu\ndm: [Ask for a check…]\ndm: [Athletics]\ndm: [Do it]")
    out = await table.run("dice 1 1 5\nana: [Roll]")
    assert "Critical success" in out.plain and "1 of 1 made it" in out.plain
    out = await table.run("dm: /ask check:agi\ndice 6 6 2\nana: [Roll]")
    assert "Agility" in out.plain and "0 of 1 made it" in out.plain
    assert await sheet(table, "ana") == before


async def test_efe_asks_for_the_judges_challenge_even_beside_a_fight(table):
    await campaign(table, system="efe")
    await table.run("""
        ana: /efe create name:Kira power:6 health:6 will:4
        bo: /efe create name:Bram power:6 health:6 will:4
    """)
    out = await table.run("dice 9 3 2 8\ndm: /efe ask rating:Power")
    assert "1 of 2 made it" in out.plain
    await table.run("dm: /encounter start\nana: /encounter join\ndm: /encounter begin")

    out = await table.run(
        "dm: /ask check:Power secret:true\ndice 20 3 5 7\nana: [Roll]\nbo: [Roll]"
    )
    assert not [word for word in ("Special", "tie", "wins", "d20") if word in out.public]
    assert "🟰 Bram" in (await table.run("dm: [Results]")).plain  # 5 + 2 against 7

    await table.run("bo: /orders set when:asked do:roll")
    out = await table.run("dice 5 7\ndm: /ask check:Power")
    assert out.offers["bo"] == ["Pay", "Concede"]
    out = await table.run("dice 20 3 4 9\nana: [Roll]\nbo: [Pay]")
    assert "Best: Kira (22) · Worst: Bram (6)" in out.plain
    assert "Special 1/1" in await sheet(table, "ana")
    out = await table.run("dice 9\ndm: /ask check:Power who:Bram against:10")
    assert "1 of 1 made it" in out.plain


async def test_tactile_asks_for_an_action_roll_with_tokens(table):
    await campaign(table, system="tactile")
    await table.run("ana: /tactile create name:Kira\nbo: /tactile create name:Bram")
    await refused(table, "dm: /ask check:3d6 hrad", "3d6 hard")
    await table.run("dm: /tactile session tokens:2")
    out = await table.run("""
        dm: /ask check:3d6 hard
        dice 1 2 4 4 4
        ana: [Spend 1]
        bo: /tactile roll
    """)
    assert "1 of 2 made it" in out.plain and "✅ Kira" in out.plain and "dm" in out.last.pings
    assert "Tokens 1/" in await sheet(table, "ana")
    out = await table.run("""
        dm: /tactile ask characters:all dice:1 difficulty:easy
        dice 3
        ana: [Roll]
        bo: [Decline]
    """)
    assert "1 of 1 made it" in out.last.plain and "Did not roll: Bram" in out.last.plain


async def test_enferia_is_asked_only_behind_its_gate_and_only_its_player_rolls(table):
    await table.run("""
        in arena adult
        gm: /settings system name:enferia enabled:true
        gm: /campaign start name:Saga system:enferia
        ana: /enferia create name:Kira adult:true body:4 outfit:robe, boots
        gm: /ask check:body against:7
    """)
    assert_refusal(await table.run("gm: [Roll]"), "own player")
    assert "Kira makes it" in (await table.run("dice 3\nana: [Roll]")).plain
    await table.run("gm: /settings system name:enferia enabled:false")
    await refused(table, "gm: /ask check:body", "off in this server")
