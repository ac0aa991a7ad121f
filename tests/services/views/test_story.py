"""Long automatic runs, and the orders that make them."""

from bot.engine import Event
from bot.engine.moving import MOVED
from bot.services.views.story import tell
from bot.systems.rulefile import BUILT_IN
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


def test_a_summary_keeps_own_results_rulings_and_the_blow_behind_a_fall():
    def event(kind, text, seat=1, **more):
        return Event(kind=kind, text=text, seats={"seat": [seat]}, **more)

    events = [
        event("rolled", "my dice", own=True, data={"faces": [9]}),
        *(event("damage", f"my blow {n}", 2, own=True) for n in range(3)),
        event("tactic", "autopilot"),
        *(event("damage", f"breath on {seat}", seat) for seat in (3, 4)),
        *(event("down", f"{seat} falls", seat) for seat in (3, 4)),
        event("ruling", "apply the rest"),
        *(event("damage", "scratch") for _ in range(7)),
    ]
    lines = tell(BUILT_IN[0], events).text.split("\n")
    assert "7 hits left out" in lines.pop(4)
    assert [line.removeprefix("-# ") for line in lines] == [each.text for each in events[:10]]
    steps = [event(MOVED, "a step") for _ in range(3)]
    assert tell(BUILT_IN[0], [*steps, *events[5:], events[4]]).text.startswith("breath on 3\n")


async def test_a_players_own_dice_outlast_the_turns_that_follow(table):
    await table.run(
        """
        gm: /setup
        gm: form Name:Vale Game:EFE
        ana: /efe create name:Kira power:6 speed:6 health:3
        gm: /efe create name:Orc power:1 health:19 npc:true
        gm: /encounter start
        ana: /encounter join initiative:30
        gm: /encounter add character:Orc count:9 initiative:1
        gm: /map set size:20x10
        gm: /map place character:Kira at:A1
        gm: /map place character:Orc 1 at:C1
        """
    )
    await table.run("gm: /encounter begin")
    out = await done(table, "dice 17 3\nana: [Close in and attack Orc]")
    own, note, _ = out.plain.partition("Summed up")
    assert note and "(17)" in own and "(3)" in own and "Orc 5 moves" not in own
