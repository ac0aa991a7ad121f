"""The built-in games through Discord."""

from pathlib import Path

import pytest

from tests.kit.setups import done, refused, status
from tests.kit.tapping import play_by_offers

EXAMPLES = Path(__file__).parents[3] / "examples"
SHIELDED = """
    bo: /sheet create name:Wren system:5e archetype:wizard
    gm: /sheet create name:Raider system:5e archetype:raider npc:true
    gm: /encounter start system:5e
    bo: /encounter join initiative:1
    gm: /encounter add character:Raider initiative:9
    gm: /encounter begin
"""


async def test_the_example(table):
    out = await table.run((EXAMPLES / "5e.play").read_text(encoding="utf-8"))
    assert "⛔" not in out.text and "The encounter has ended" in out.public
    assert "Longsword: +5 to hit, 1d8+3 slashing" in out.plain and "Temp HP" in out.buttons


async def test_a_reaction_outlasts_a_restart_and_an_action_is_undone_whole(table):
    await table.run(SHIELDED)
    before = await status(table)
    await done(table, "dice 19 2\ngm: [Scimitar]\ngm: /encounter undo")
    assert await status(table) == before
    await table.run("dice 10\ngm: [Scimitar]\nrestart\nbo: [Always do this]\nbo: [Always: React]")
    out = await table.run("bo: [Pass]\ndice 10\ngm: [Scimitar]")
    assert "1st slots 0/2" in out.last.plain and "Raider misses Wren" in out.last.plain


@pytest.mark.parametrize(
    ("game", "values", "line", "dice", "words"),
    [
        ("5e", "dex=16", "/roll 1d20+dex", "9", "12"),
        ("pbta", "cool=1", "/odds 2d6 vs cool", "", "72.2%"),
        ("pbta", "Sang-froid élevé=2", "/roll 2d6 vs sang froid eleve", "4 4", "Strong hit"),
        ("pbta", "sang-froid=2", "/roll 2d6 vs sang-froid", "4 4", "Strong hit"),
        ("pbta", "sang-froid=2", "/sheet change field:sang-froid amount:1", "", "2 → 3"),
        ("5e", "strength=16", "/check strength save", "9", "= 12"),
        ("5e", "dex=16", "/check initiative", "9", "= 12"),
        ("pbta", "cool=1", "/check cool odds:true", "", "Strong hit: 27.8%"),
        ("fitd", "prowl=0", "/check prowl", "6 6", "✅ Success"),
        ("d100", "dex=60", "/roll 1d100 vs dodge", "15", "Hard success"),
        ("d100", "dex=60", "/roll 1d100 vs dodge", "31", "Failure"),
        ("d100", "Spot Hidden=65", "/odds 1d100 vs spot hidden", "", "65%"),
    ],
)
async def test_rolls_read_the_sheet(table, game, values, line, dice, words):
    await table.run(f"ana: /sheet create name:Kira system:{game} values:{values}")
    assert words in (await table.run(dice and f"dice {dice}", f"ana: {line}")).plain


async def test_the_gm_asks(table):
    await table.run(
        "gm: /setup\ngm: form Name:Vale Game:5e",
        "ana: /sheet create name:Kira archetype:fighter",
        "gm: /sheet create name:Ogre values:str=18 npc:true",
    )
    for ask, dice, words in [
        ("check:athletics", "7", "= 12"),
        ("check:athletics against:13", "7", "Failure"),
        ("check:athletics against:Ogre", "7 7", "Kira makes it"),
    ]:
        out = await table.run(f"gm: /ask {ask} who:Kira\ndice {dice}\nana: [Roll]")
        assert words in out.last.plain, out
    out = await table.run("gm: /ask check:perception who:Kira secret:true\ndice 14\nana: [Roll]")
    assert "has rolled" in out.public and "1d20" not in out.public
    assert "Prone" in str(await table.complete("gm", "condition", "name", "pro"))
    await done(table, "gm: /condition name:prone target:Kira")
    await refused(table, "ana: /check death save against:5", "results of its own")
    await refused(table, "ana: /check str modifier:999d6", "at most 200 dice")


async def test_an_action_is_learned_by_tapping(table):
    await table.run("ana: /sheet create name:Kira system:5e")
    for option, typed in (("name", "Greataxe"), ("type", "Fire"), ("effect", "Prone")):
        assert typed in str(await table.complete("ana", "sheet action", option, typed[:4]))
    out = await table.run("ana: [Add or remove an action]\nana: [Greataxe]\nana: [Do it]")
    assert "Greataxe: +5 to hit, 1d12+3 slashing" in out.plain, out


@pytest.mark.parametrize("game", ["5e", "pbta", "fitd", "d100"])
async def test_practice_by_tapping(table, game):
    assert await play_by_offers(table, await table.run(f"ana: /practice system:{game}")) <= 15


async def test_four_against_six_by_tapping_and_in_the_simulator(table):
    party = {"ana": "fighter", "bo": "barbarian", "cy": "cleric", "di": "wizard"}
    await table.run(
        "gm: /setup\ngm: form Name:Vale Game:5e",
        *(f"{user}: /sheet create name:{each} archetype:{each}" for user, each in party.items()),
        "gm: /sheet create name:Orc archetype:raider npc:true\ngm: /encounter start",
        *(f"{user}: /encounter join" for user in party),
        "gm: /encounter add character:Orc count:6 hidden:true",
    )
    out = await table.run("gm: /encounter simulate fights:10")
    assert "%" in out.private and "⛔" not in out.text
    assert await play_by_offers(table, await table.run("gm: /encounter begin"), 1) <= 15


async def test_a_sheet_with_no_weapon_is_shown_the_way_to_one(table):
    out = await table.run("ana: /sheet create name:Kira system:5e values:hp=12 ac=15 str=16")
    assert "adds weapons" in out.plain
    await refused(table, "ana: /use longsword", "/sheet action")
    assert "adds weapons" not in (await table.run("/sheet action longsword\n/sheet show")).plain


async def test_a_typed_answer_needs_no_colon(table):
    await table.run(SHIELDED)
    assert "Miss" in (await table.run("dice 2\ngm: /encounter answer scimitar wren")).plain


async def test_a_short_rest_is_taken_by_tapping(table):
    await table.run("gm: /setup\ngm: form Name:Vale Game:5e\nana: /sheet create name:Kira")
    assert "short" in str(await table.complete("gm", "rest", "length", "s"))
    assert "rested (short)" in (await table.run("gm: /party\n[Rest]\n[short]\n[Do it]")).plain
