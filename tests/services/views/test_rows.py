"""Whose buttons a turn post has, and what a press of another's does."""

import pytest

from bot.engine import Pass
from bot.systems.freeform import SYSTEM
from tests.kit.setups import awaited, campaign, done, fight, refused, rows_of, transcript

MORE = "More…"


@pytest.fixture
def own_moves(monkeypatch):
    """Six buttons for each seat, of which no other seat has any."""

    def moves(self, fight, seat):
        return [Pass().offer(f"Move {seat.id}{letter}") for letter in "abcdef"]

    monkeypatch.setattr(type(SYSTEM), "moves", moves)


async def party(table, size, name="Hero {}", foes=1, foe="Ogre"):
    """Users p1, p2 and so on are all awaited. Gives the opening post."""
    await table.run(f"dm: /freeform create name:{foe} values:hp=9/9 npc:true")
    await table.run("dm: /encounter start system:freeform order:sides")
    for n in range(1, size + 1):
        await table.run(f"p{n}: /freeform create name:{name.format(n)} values:hp=9/9")
        await table.run(f"p{n}: /encounter join initiative:20")
    await table.run(f"dm: /encounter add character:{foe} count:{foes} initiative:1")
    return await done(table, "dm: /encounter begin")


def moves(seat, letters):
    return [f"Move {seat}{letter}" for letter in letters]


def tagged(count):
    return [[f"Hero {n}:", *moves(n, "abc"), MORE] for n in range(1, count + 1)]


ROWS = {
    1: [[*moves(1, "abcd"), MORE]],
    2: [["Hero 1:"], [*moves(1, "abcd"), MORE], ["Hero 2:"], [*moves(2, "abcd"), MORE]],
    3: tagged(3),
    5: tagged(5),
    7: [*tagged(4), [MORE]],
}


WITH_MAP = {
    1: [*ROWS[1], ["Map"]],
    5: [*tagged(4), ["Hero 5:", *moves(5, "ab"), MORE, "Map"]],
    7: [*tagged(4), [MORE, "Map"]],
}


@pytest.mark.parametrize("size", WITH_MAP)
async def test_the_map_button_costs_nobody_their_row(table, own_moves, size):
    await party(table, size)
    out = await table.run("dm: /map set size:8x8")
    assert rows_of(out) == WITH_MAP[size]
    assert all(set(labels) <= set(out.buttons) for labels in out.offers.values())


@pytest.mark.parametrize("size", ROWS)
async def test_each_awaited_person_has_a_row_or_the_shared_more(table, own_moves, size):
    out = await party(table, size)
    assert rows_of(out) == ROWS[size]
    buttons = [b for row in out.messages[-1].message.components for b in row["components"]]
    blue = [button["label"] for button in buttons if button["style"] == 1]
    assert blue == [label for row in ROWS[size] for label in row if label.endswith("a")]
    assert sorted(out.offers) == sorted(out.pings) == [f"p{n}" for n in range(1, size + 1)]
    for user, (label, *_) in out.offers.items():
        pressed = await table.press(user, label, on=out)
        if label == MORE:
            pressed = await table.press(user, "Move", on=pressed)
        assert f"Hero {user[1]} passes" in pressed.plain


async def test_details_take_no_row_from_one_of_five(table, own_moves):
    await party(table, 5, foes=9)
    await table.run(*(f"dm: /orders set when:turn do:pass as:Ogre {n}" for n in range(2, 10)))
    await table.run("dm: /orders set when:turn do:pass as:Ogre")
    out = (await table.run(*(f"p{n}: [Move {n}a]" for n in range(1, 6)))).last
    assert rows_of(out) == [*tagged(4), ["Details", MORE]] and out.offers["p5"] == [MORE]


async def test_identical_choices_are_shared_and_answer_for_the_presser(table):
    out = await party(table, 3)
    assert rows_of(out) == [["Pass", MORE]]
    assert "Hero 2 passes" in (await table.press("p2", "Pass", on=out)).plain
    again = await table.press("p2", "Pass", on=out)
    assert again.refused and again.plain.startswith("That button is for Hero 1 and Hero 3.")
    assert (await table.press("dm", "Pass", on=out)).refused, "it could mean either seat"
    assert "Hero 3" in (await table.press("p3", MORE, on=out)).plain.split("\n")[0]
    assert await awaited(table) == ["Hero 1", "Hero 3"]


async def test_a_gm_has_a_row_for_npcs_and_one_for_rulings(table):
    await campaign(table)
    await table.run("dm: /campaign option name:approvals value:on")
    await fight(table)
    await done(table, "ana: [Pass]\nbo: [Pass]")
    out = await table.run("ana: /sheet set field:ac value:19")
    assert sorted(rows_of(out)) == [["Approve", "Refuse", MORE], ["GM:"], ["Ogre:"], ["Pass", MORE]]
    assert sorted(out.offers["dm"]) == ["Approve", "Pass", "Refuse"]
    assert "Ogre passes" in (await table.press("dm", "Pass", on=out)).plain
    assert "ac 19" in (await table.press("dm", "Approve", on=out)).plain


async def test_forty_seats_with_the_longest_names_fit(table, own_moves):
    out = await party(table, 7, name="*" * 38 + "_{}", foes=33, foe="_" * 36 + "Ogre")
    assert len(out.pings) == 7 and len(rows_of(out)) == 5
    out = (await table.run(*(f"p{n}: [Move {n}a]" for n in range(1, 8)))).last
    assert out.offers == {"dm": moves(8, "abcd")} and not out.files
    panel = await table.run("dm: [More…]", "dm: [Change…]")
    assert "Something else…" in panel.last.buttons


async def test_the_first_line_says_who_is_up_and_only_touched_seats_follow(table):
    await fight(table)
    out = await done(table, "ana: [Pass]")
    assert out.plain.split("\n")[:2] == ["⏳ Bram (@bo): your turn", "Kira passes."]
    assert "hp 20/20" in out.plain and "Ogre" not in out.plain
    assert "Ogre" in table.pinned()[0].text


async def test_anothers_button_opens_ones_own_menu_with_the_reason(table):
    await table.run("""
        ana: /ennea create name:Kira agility:2
        bo: /ennea create name:Brom
        gm: /ennea create name:Ogre npc:true
        gm: /encounter start system:enneazatton
        ana: /encounter join
        bo: /encounter join
        gm: /encounter add character:Ogre
        dice 1 1 6
        gm: /encounter begin
    """)
    out = await refused(table, "ana: [Attack Ogre]", "is for Brom", "Kira has", "stamina")
    assert "Waiting for" not in out.text
    assert (await table.press("ana", out.buttons[0], on=out)).public


async def test_a_foe_with_no_button_is_behind_more_and_scripts_reach_every_label(table):
    out = await table.run("""
        ana: /ennea create name:Kira
        gm: /ennea create name:Bandit npc:true
        gm: /ennea create name:Chief npc:true
        gm: /encounter start system:enneazatton
        ana: /encounter join
        gm: /encounter add character:Bandit count:5
        gm: /encounter add character:Chief
        dice 1 6 6 6 6 6 6
        gm: /encounter begin
    """)
    assert not [label for label in out.last.buttons if "Chief" in label]
    out = await table.run("ana: [More…]", "ana: [Attack Chief]")
    assert "Chief" in out.last.public


async def test_a_script_presses_a_choice_that_is_behind_more(table, own_moves):
    out = await party(table, 7)
    assert not {"Move 1f", "Move 7a"} & {*out.buttons}
    await done(table, "p1: [Move 1f]\nrestart\np7: [Move 7a]")
    assert await awaited(table) == [f"Hero {n}" for n in range(2, 7)]


@pytest.fixture
def final_pass(monkeypatch):
    monkeypatch.setattr(Pass, "finality", lambda self, scene, actor: f"{actor} dies")


async def test_a_stand_in_confirms_what_is_final_and_its_owner_does_not(table, final_pass):
    await fight(table)
    asked = await table.run("dm: [Pass]")
    assert asked.refused and "Kira dies" in asked.plain and asked.buttons == ["Confirm", "Cancel"]
    assert (await table.run("dm: [Cancel]")).refused and await awaited(table) == ["Kira"]
    await table.run("restart")
    assert "The GM acts for Kira" in (await table.press("dm", "Confirm", on=asked)).plain
    assert (await table.press("dm", "Confirm", on=asked)).refused
    await done(table, "bo: [Pass]\ndm: [Pass]")
    assert (await transcript(table)).count("passes") == 3


async def test_a_gm_who_plays_can_confirm_from_the_menu(table, final_pass):
    await fight(table)
    await done(table, "dm: /freeform create name:Dara\ndm: /encounter join initiative:1")
    out = await table.run("dm: /menu", "dm: [As Kira]", "dm: [Pass]", "dm: [Confirm]")
    assert "Kira passes" in out.last.plain


async def test_a_final_move_with_no_button_is_confirmed_too(table, final_pass, monkeypatch):
    monkeypatch.setattr(type(SYSTEM), "moves", lambda *_: [])
    await fight(table)
    out = await table.run("dm: /menu", "dm: [As Kira]", "dm: [Pass]")
    assert out.refused and "Kira dies" in out.last.plain
    assert "Kira passes" in (await table.run("dm: [Confirm]")).plain
