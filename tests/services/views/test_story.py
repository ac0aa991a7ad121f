"""Long automatic runs, and the orders that make them."""

from tests.kit.setups import awaited, done, refused

DUEL = """
    ana: /ennea create name:Kira hp:99
    dm: /ennea create name:Ogre hp:777 npc:true
    dm: /encounter start system:enneazatton
    ana: /encounter join
"""


async def test_a_long_run_is_summed_up_and_details_keep_hidden_numbers(table):
    await table.run(
        """
        ana: /freeform create name:Kira values:hp=99/99
        dm: /freeform create name:Ogre values:hp=777/777 npc:true
        dm: /encounter start system:freeform order:initiative
        ana: /encounter join initiative:20
        dm: /encounter add character:Ogre count:12 hidden:true initiative:1
        dm: /encounter begin
        """,
        *(f"dm: /orders set when:turn do:pass as:Ogre {n}" for n in range(2, 13)),
        "dm: /orders set when:turn do:Ogre 5 hp -7 as:Ogre",
    )
    out = await done(table, "ana: [Pass]")
    assert "played automatically" in out.public and out.pings == ["ana"]
    assert out.public.count("passes") == 1 and "order" not in out.public.lower()
    assert "**Ogre 3**" not in out.public.split("\n"), "a seat with nothing to show has no line"
    await table.run("restart")
    details = await table.press("ana", "Details", on=out)
    assert details.refused and details.text.lower().count("order") == 12
    assert "770" not in out.public + details.text and "777" not in out.public + details.text
    assert "770" in (await table.press("dm", "Details", on=out)).private


async def test_always_do_this_answers_now_and_from_then_on(table):
    await table.run(DUEL, "dm: /encounter add character:Ogre\ndice 6 1\ndm: /encounter begin")
    asked = await done(table, "dm: /ennea attack target:Kira")
    assert asked.pings == ["ana"] and "Always do this" in asked.buttons
    await refused(table, "zed: [Always do this]", "character of yours")
    await table.run("ana: [Always do this]", "restart")
    out = await table.run("ana: [Always: Take it]")
    assert out.public and "Take it" in out.private and "Always do this" not in out.buttons
    assert "Take it" in (await table.run("ana: /orders show")).private


async def test_joining_offers_a_standing_defence(table):
    joined = (await table.run(DUEL)).last
    out = await table.press("ana", "Standing defence", on=joined)
    assert out.refused and "Always: Dodge" in out.buttons
    assert (await table.run("ana: [Always: Take it]")).refused, "an order is private until used"
    added = await done(table, "dm: /encounter add character:Ogre")
    assert "Standing defence" not in added.buttons
    out = await done(table, "dice 6 1\ndm: /encounter begin\ndm: /ennea attack target:Kira")
    assert "Take it" in out.public and "Always do this" not in out.buttons
    assert await awaited(table)
