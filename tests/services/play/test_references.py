"""Whatever waits for a later turn, or in a posted button, means a seat and not a name."""

import pytest

from tests.kit.setups import done
from tests.storage.samples import dump

RATS = """
    ana: /freeform create name:Kira values:hp=9/9
    bo: /freeform create name:Rat values:hp=9/9
    gm: /freeform create name:Rat Queen values:hp=9/9 npc:true
    gm: /encounter start system:freeform
    ana: /encounter join initiative:1
    bo: /encounter join initiative:2
    gm: /encounter add character:Rat Queen initiative:3
    gm: /encounter begin
"""
ORDER = "ana: /orders set when:turn do:Rat hp -2"
WAYS = {
    "queued": f"{RATS}\nana: /orders queue move:Rat hp -2",
    "ordered": f"{RATS}\n{ORDER}",
    "ordered before the fight": RATS.replace("gm: /enc", f"{ORDER}\ngm: /enc", 1),
}


@pytest.mark.parametrize("way", WAYS)
async def test_a_move_at_one_who_has_left_is_handed_back(table, way):
    await table.run(WAYS[way])
    await done(table, "gm: /encounter remove character:Rat")
    out = await done(table, "gm: [Pass]")
    assert out.pings == ["ana"] and "7/9" not in out.plain


@pytest.mark.parametrize("way", WAYS)
async def test_a_move_follows_a_rename(table, way):
    await table.run(WAYS[way])
    await done(table, "bo: /sheet rename name:Mole\ngm: [Pass]\nbo: [Pass]")
    assert "hp 7/9" in (await table.run("bo: /sheet show")).plain


async def test_a_posted_button_follows_a_rename(table):
    await table.run("""
        ana: /ennea create name:Kira
        bo: /ennea create name:Rat
        gm: /encounter start system:enneazatton
        ana: /encounter join initiative:1
        bo: /encounter join initiative:9 side:vermin
        gm: /encounter begin
        bo: /sheet rename name:Mole
    """)
    assert "Kira attacks Mole" in (await done(table, "ana: [Attack Rat]")).plain


async def stored_state(table):
    (row,) = (await dump(table.bot.services.database))["encounters"]
    return row["state"]


@pytest.mark.parametrize("which", ["", "when:turn"])
async def test_a_cleared_order_leaves_nothing_stored(table, which):
    await table.run(WAYS["ordered"])
    assert "Rat hp -2" in await stored_state(table)
    await table.run(f"ana: /orders clear {which}")
    assert "Rat hp -2" not in await stored_state(table)


async def test_an_order_is_not_settled_by_a_stranger_leaving(table):
    await table.run(f"""
        ana: /freeform create name:Kira values:hp=9/9
        {ORDER}
        bo: /freeform create name:Bram
        gm: /freeform create name:Rat values:hp=8/8 npc:true
        gm: /freeform create name:Rat Queen values:hp=9/9 npc:true
        gm: /encounter start system:freeform
        ana: /encounter join initiative:5
        gm: /encounter add character:Rat Queen initiative:1
        bo: /encounter join
        bo: /encounter leave
        gm: /encounter add character:Rat initiative:1
    """)
    out = await done(table, "gm: /encounter begin")
    assert "hp 6/8" in out.plain and "7/9" not in out.plain


async def test_an_order_goes_on_when_its_target_returns_but_not_for_a_longer_name(table):
    await table.run(WAYS["ordered"])
    await done(table, "bo: /encounter leave\ngm: /encounter add character:Rat Queen initiative:0")
    out = await done(table, "bo: /encounter join initiative:2\ngm: [Pass]\nbo: [Pass]")
    assert out.plain.count("→ hp 7/9") == 1
    assert "hp 7/9" in (await table.run("bo: /sheet show")).plain
