"""`/ennea` and its buttons, on a simulated Discord."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]
DUEL = """
    ana: /ennea create name:Kira agility:6
    ana: /ennea weapon name:Sword damage:3
    ana: /ennea weapon name:Knife damage:2 attributes:Dex/Agi/Ins
    ana: /ennea shield value:2
    gm: /ennea create name:Ogre hp:37 npc:True
    gm: /encounter start system:enneazatton
    ana: /encounter join
    gm: /encounter add character:Ogre hidden:{hidden}
    dice {starts}
    gm: /encounter begin
"""


async def duel(table, starts="1 6", hidden=False):
    return await table.run(DUEL.format(starts=starts, hidden=hidden))


async def test_the_example(table):
    out = await table.run((ROOT / "examples/enneazatton.play").read_text(encoding="utf-8"))
    private = [post.text for post in out.messages if post.private]
    assert len(private) == 2, "only the NPC's sheet and weapon are private"
    for line in (
        "Ogre takes 2 damage. HP 9/14",
        "4 damage on Shield 3, so 1 comes off stamina. Brom: Stamina 3/7",
        "Kira takes 4 damage. HP 6/10",
        "Ogre is dying, with 3 death dice.",
        "Ogre is stable.",
    ):
        assert line in out.plain
    assert "HP 9/10" in out.last.plain


@pytest.mark.parametrize(
    ("line", "result"),
    [
        ("/ennea breathe", "Stamina 6/6"),
        ("/encounter pass", "draws breath"),
        ("[Breathe Deep]", "draws breath"),
        ("/ennea move pace:walk metres:3", "walks 1 m"),
        ("/ennea item", "has drawn an item"),
        ("/ennea item how:container name:@everyone", "until second 4"),
        ("/ennea item how:drop name:sword", "drops Sword"),
        ("/ennea drink ml:100", "until second 5"),
        ("/ennea attack weapon:knife hand:off say:Ha!", "Knife in the off hand"),
        ("/ennea skill name:Law modifier:-1", "modifier −1"),
        ("/ennea plan steps:jog, jog", "jogging as planned"),
        ("/ennea train skill:Dodge points:2", "Dodge 0 → 2"),
    ],
)
async def test_actions(table, line, result):
    await duel(table)
    out = await table.run(f"ana: {line}")
    assert not out.refused
    assert result in out.plain
    assert "everyone" not in out.pings


async def test_mistakes_are_private_and_cost_nothing(table):
    await duel(table)
    before = (await table.run("ana: /encounter status")).text
    for line in (
        "gm: /ennea attack",
        "bo: /ennea breathe",
        "ana: /ennea attack as:Ogre",
        "ana: /ennea attack target:Kira",
        "ana: /ennea attack weapon:Bow",
        "ana: /ennea attack weapon:Sword secondary:Sword",
        "ana: /ennea defend how:dodge",
        "ana: /ennea drink ml:0",
        "ana: /ennea move pace:jog metres:-3",
        "ana: /ennea item how:drop",
        "ana: /ennea plan steps:sing",
        "ana: /ennea plan steps:clear",
        "ana: /ennea skill name:Law modifier:99",
        "ana: /ennea recover days:1",
        "ana: /ennea create name:Titan strength:7",
    ):
        assert (await table.run(line)).refused, line
    assert (await table.run("ana: /encounter status")).text == before


@pytest.mark.parametrize(
    ("answer", "result"),
    [
        ("[Dodge]", "Dodged"),
        ("[Parry]", "Parried"),
        ("[Block]", "Blocked"),
        ("[Take it]", "HP 7/10"),
        ("/ennea defend how:take it", "HP 7/10"),
        ("/ennea defend how:parry against:Ogre weapon:Knife", "Knife: 2, 2, 2"),
    ],
)
async def test_a_defence_outlives_a_restart(table, answer, result):
    await duel(table, "6 1")
    out = await table.run("dice 2 3 4\ngm: /ennea attack")
    assert out.pings == ["ana"]
    assert "2, 3, 4" not in out.text
    assert result in (await table.run(f"restart\ndice 2 2 2\nana: {answer}")).plain


async def test_buttons_that_hold_nobody_up(table):
    await duel(table, "1 2")
    await table.run("dice 2 3 4\nana: [Attack Ogre]")
    out = await table.run(
        "dice 2\nana: /ennea attack secondary:true\ngm: [Will take it]\ngm: [Will take it]"
    )
    assert not out.pings
    assert "HP 32/37" in (await table.run("gm: /ennea drink ml:300")).plain


async def test_a_gm_defends_ahead_for_the_one_npc_in_danger(table):
    await duel(table, "1 6")
    await table.run("dice 1\ngm: /encounter add character:Ogre")
    out = await table.run("dice 2 3 4\nana: /ennea attack target:Ogre")
    assert out.offers == {
        "gm": ["Keep attacking Kira", "Attack Kira", "Breathe Deep", "Breathe to full"]
    }
    assert "Ogre will dodge" in (await table.run("gm: /ennea defend how:dodge")).plain


async def test_a_pending_roll_is_in_no_log_or_recap(table):
    await duel(table, "1 2")
    out = await table.run(
        "dice 5 1 4\nana: /ennea attack\nana: /encounter recap\ngm: /encounter log"
    )
    assert "5, 1, 4" not in out.text + "".join(data.decode() for data in out.files.values())


async def test_a_hidden_npc_shows_no_number(table):
    await duel(table, hidden=True)
    out = await table.run("dice 2 3 4\nana: /ennea attack\ngm: [Take it]")
    assert "/37" not in out.public
    assert "HP 34/37" in out.private
    assert "hidden" in (await table.run("ana: /ennea odds")).private


async def test_a_plan_is_shown_privately(table):
    await duel(table, "6 1")
    out = await table.run("ana: /ennea plan steps:sprint, attack ogre\nana: /ennea plan")
    assert "sprint" in out.private
    assert "sprint" not in out.public


async def test_the_gm_settles_a_players_death_dice_after_the_end(table):
    await duel(table)
    out = await table.run("gm: /encounter set character:Kira field:hp value:-2\ngm: /encounter end")
    assert out.last.pings == ["gm"]
    assert "Dying, with 2 death dice" in (await table.run("ana: /sheet show")).plain
    assert (await table.run("ana: [Stabilise]")).refused
    await table.run("ana: /ennea train skill:Law points:1")  # A change of build blocks nothing.
    assert "Stable" in (await table.run("restart\ngm: [Stabilise]\nana: /sheet show")).last.plain
    assert "HP 4/10" in (await table.run("ana: /ennea recover days:2")).plain


async def test_the_gm_settles_a_dying_leaver_and_it_reaches_the_sheet(table):
    await duel(table)
    await table.run("gm: /encounter set character:Kira field:hp value:-4\nana: /encounter leave")
    assert (await table.run("gm: /encounter end")).last.pings == ["gm"]
    out = await table.run("restart\ndice 6\ngm: [Roll death dice]\nana: /sheet show")
    assert "Dead" in out.last.plain


async def test_rolls_and_odds_outside_a_fight(table):
    await table.run("ana: /ennea create name:Kira agility:4")
    out = await table.run(
        "dice 2 5 4\nana: /roll 3d6 vs Agi\ndice 4 4 4\nana: /ennea skill Stealth"
    )
    assert "Success, quality 2" in out.plain
    assert "Failure, quality 1" in out.last.plain
    assert "50%" in (await table.run("ana: /ennea odds skill:Law")).private


async def test_autocomplete(table):
    await duel(table)
    assert await table.complete("ana", "ennea attack", "target") == ["Ogre · foes"]
    assert await table.complete("ana", "ennea attack", "secondary", "k") == ["Knife · damage 2"]
    assert await table.complete("ana", "ennea skill", "name", "ste") == ["Stealth · Agi/Dex/Dex"]
    assert await table.complete("ana", "ennea train", "skill", "Combat") == []
    assert await table.complete("ana", "ennea item", "name", "sh") == ["shield"]
    assert await table.complete("ana", "ennea defend", "against") == []
    assert "jog, attack Ogre" in await table.complete("ana", "ennea plan", "steps", "jog, att")


async def test_the_longest_run_of_plans_fits_discords_limits(table):
    await duel(table)
    out = await table.run("gm: /ennea plan steps:walk 100\nana: /ennea plan steps:walk 100")
    assert "Plans run for 60 actions at a stretch" in out.last.plain
    assert out.last.pings


async def test_a_mistyped_attribute_is_suggested(table):
    await duel(table)
    assert "Did you mean Agi?" in (await table.run("ana: /roll 3d6 vs Agl")).plain
    assert "Did you mean Stealth?" in (await table.run("ana: /ennea skill name:Staelth")).plain
