"""What is left of a fight once sheets move on, and what players do for each other meanwhile."""

import pytest

from tests.kit.setups import campaign, done, refused, sheet

DYING = {
    "5e": ["hp 0"],
    "enneazatton": ["hp 0", "Death dice 3"],
}


async def ended_with_two_dying(table, game):
    await campaign(table, system=game)
    await table.run(
        """
        ana: /sheet create name:Kira
        bo: /sheet create name:Bram
        dm: /encounter start
        ana: /encounter join
        bo: /encounter join
        dm: /encounter begin
        """
    )
    for name in ("Kira", "Bram"):
        for field, _, value in (each.rpartition(" ") for each in DYING[game]):
            await done(table, f"dm: /encounter set character:{name} field:{field} value:{value}")
    return await done(table, "dm: /encounter end")


@pytest.mark.parametrize(
    ("game", "stale", "fresh"),
    [("5e", "Roll for Kira", "Bram is stable"), ("enneazatton", "Stabilise all", "Stabilise")],
)
async def test_a_question_lapses_only_for_the_sheet_that_changed(table, game, stale, fresh):
    await ended_with_two_dying(table, game)
    await done(table, "ana: /sheet set field:hp value:2")
    waiting = (await table.run("dm: /waiting")).plain
    assert "Bram" in waiting and "Kira" not in waiting
    before = await sheet(table, "ana")
    assert "sheet of Kira has changed since" in (await done(table, f"dm: [{stale}]")).plain
    assert "Bram is stable" in (await done(table, f"dm: [{fresh}]")).plain
    assert "stable" in (await sheet(table, "bo")).lower() and await sheet(table, "ana") == before
    assert "Nothing awaits" in (await table.run("dm: /waiting")).plain


async def test_a_lapsed_question_leaves_the_lists_and_says_why(table):
    await ended_with_two_dying(table, "5e")
    assert (await table.run("dm: /party")).plain.count("dying") == 2
    await table.run("ana: /sheet set field:hp value:2")
    await table.run("bo: /sheet set field:hp value:2")
    assert "Nothing awaits" in (await table.run("dm: /waiting")).plain
    assert "settle" not in (await table.run("dm: /menu")).plain
    out = await table.run("dm: /encounter status")
    assert "sheet of Kira has changed since" in out.plain and not out.pings


async def test_a_kindness_reaches_a_table_mate_who_can_undo_it(table):
    await campaign(table, system="5e")
    await table.run(
        """
        in arena
        cy: /sheet create name:Cass system:5e
        cy: /sheet set field:hp value:1
        in table
        ana: /sheet create name:Kira
        ana: /sheet set field:hp value:1
        bo: /sheet create name:Bram archetype:cleric
        """
    )
    await refused(table, "dice 19 1\nbo: /use action:mace target:Kira", "only its owner")
    await refused(table, "bo: /use action:cure target:Cass", "only its owner")
    await table.run("wait 1h")
    await done(table, "dice 4\nbo: /use action:cure target:Kira")
    assert "HP 8/12" in await sheet(table, "ana"), "1, and 4 on the die, and 3 for Wisdom"
    assert "Kira gains 7" in (await table.run("ana: /recap")).plain
    await done(table, "ana: /sheet undo")
    assert "HP 1/12" in await sheet(table, "ana")
    await table.run("in arena", "dm: /encounter start system:5e", "ana: /encounter join")
    await table.run("dm: /encounter begin", "in table")
    await refused(table, "bo: /use action:cure target:Kira", "can only happen there")


async def test_with_several_games_here_ask_goes_by_who(table):
    await table.run(
        "ana: /sheet create name:Kira system:5e", "bo: /sheet create name:Di system:d100"
    )
    assert (await done(table, "gm: /ask check:dex who:Di")).pings == ["bo"]
    assert (await done(table, "gm: /ask check:dex who:Kira")).pings == ["ana"]
    assert "not checked" in (await table.run("ana: /orders set when:turn do:xyzzy")).plain


@pytest.mark.parametrize("game", ["efe", "enneazatton", "freeform", "tactile", "fitd"])
async def test_party_marks_the_fallen(table, game):
    field, value = {"tactile": ("chits", 0), "fitd": ("harm", 4)}.get(game, ("hp", 0))
    await campaign(table, system=game)
    await table.run("ana: /sheet create name:Kira")
    well = (await table.run("dm: /party")).plain
    await done(table, f"dm: /sheet set field:{field} value:{value} character:Kira")
    assert (await table.run("dm: /party")).plain.count("·") == well.count("·") + 1
