"""The games on a map, through their commands and buttons. Squares are worked out by hand."""

import re

import pytest

from tests.kit.setups import done, refused, status
from tests.storage.samples import dump

EFE = """
    ana: /efe create name:Kira power:6 speed:6 health:3 defense:1 will:2 garments:Light
    dm: /efe create name:Troll power:8 speed:3 health:16 npc:True
"""
ENNEA = """
    ana: /ennea create name:Kira agility:4
    ana: /ennea weapon name:Bow damage:3
    dm: /ennea create name:Troll hp:14 npc:True
"""
FIFTH = """
    ana: /sheet create name:Kira system:5e archetype:wizard
    dm: /sheet create name:Troll system:5e archetype:raider npc:True
"""
SHEETS = {"efe": EFE, "enneazatton": ENNEA, "5e": FIFTH}
KIRA_FIRST = {"efe": "15 4", "enneazatton": "1 6", "5e": "20 1"}


async def lobby(table, game, kira="B2", troll="L2", more="", sheets=None):
    await table.run(
        SHEETS[game] if sheets is None else sheets,
        f"""
        dm: /encounter start system:{game}
        ana: [Join]
        dm: /encounter add character:Troll {more}
        dm: /map set size:16x8
        dm: /map place character:Kira at:{kira}
        """,
        f"dm: /map place character:foes at:{troll}" if troll else "",
    )


async def begin(table, game, **places):
    await lobby(table, game, **places)
    return await table.run(f"dice {KIRA_FIRST[game]}", "dm: [Begin]")


async def square(table, name="Kira"):
    return re.search(rf"{name} \(.* on (\w+)", await status(table))[1]


async def test_a_turn_post_says_where_you_stand_and_its_map_moves_you(table):
    assert "on B2, 50 ft from Troll" in (await begin(table, "5e")).plain
    assert "Troll on L2, 50 ft away" in (await table.run("ana: [Map]")).plain
    out = await done(table, "ana: /move to:D2")
    assert "on D2, 40 ft from Troll, 20 ft left to move" in out.plain and not out.pings
    assert "D2 → H2" in (await table.run("ana: [Map]", "ana: [Move toward Troll]")).public
    await table.run("dm: /map place character:Troll at:I3")
    assert "on H2, next to Troll" in (await table.run("ana: /menu")).plain
    assert "away" not in (await table.run("ana: /map show public:true")).plain


async def test_move_in_the_lobby_and_out_of_turn(table):
    await lobby(table, "5e")
    await refused(table, "ana: /move to:C3", "its GM chooses", "/map place")
    await done(table, "dm: /move to:K5")
    assert await square(table, "Troll") == "K5"
    await table.run("dice 20 1", "dm: [Begin]")
    await refused(table, "dm: /move to:K6", "not Troll's turn", "/orders queue", "/map place")
    await table.run("dm: /orders queue move:move K6 as:Troll", "ana: [Pass]")
    assert await square(table, "Troll") == "K6"


async def test_a_games_help_names_the_map(table):
    for game in (*SHEETS, "tactile", "freeform"):
        text = (await table.run(f"ana: /help topic:{game}")).text
        assert "/map set" in text and "/move" in text


async def test_a_button_that_spends_a_slot_names_its_spell_and_catches_the_group(table):
    await lobby(table, "5e", troll="", more="count:2")
    await table.run(
        "dm: /map place character:Troll 1 at:H2", "dm: /map place character:Troll 2 at:J2"
    )
    out = await table.run("dice 20 1", "dm: [Begin]")
    assert out.offers["ana"][0] == "Close in: Burning hands"
    # It reaches 3 squares: E2 would do for H2, and J2 needs G2.
    out = await table.run("ana: [Close in: Burning hands]")
    assert "B2 → G2" in out.plain and "on Troll and Troll 2" in out.plain


async def test_one_button_closes_in_on_each_foe(table):
    out = await begin(table, "efe")
    assert out.offers["ana"] == ["Close in and attack Troll", "Pass"]
    assert "Close in: Attack Troll" in (await table.run("ana: [More]")).buttons


async def test_an_efe_status_binds_a_speed_of_five(table):
    await begin(table, "efe")
    await done(table, "dm: /efe status name:Knocked Down target:Kira")
    await refused(table, "ana: /move to:D3", "is 3 spaces", "Knocked Down, so has MS 2")
    await done(table, "ana: /move to:C3")
    await done(table, "ana: [Pass]")
    assert await square(table) == "C3"


async def test_liberal_mobility_halves_diagonals_and_moves_on_a_response(table):
    raised = ("ana: /sheet set field:Level value:10", "ana: /sheet set field:Power value:10")
    await table.run(EFE, *raised, "ana: /efe threshold name:Liberal Mobility")
    await begin(table, "efe", troll="H7", sheets="")
    assert "5 spaces, B2 → G7" in (await table.run("ana: /move to:G7")).plain
    await table.run("ana: [Pass]", "dm: [Attack Kira]")
    await refused(table, "ana: /efe respond to:D4", "3 spaces", "moves Kira 2 spaces")
    out = await table.run("dice 3", "ana: /efe respond to:E5")
    assert "G7 → E5" in out.plain


@pytest.mark.parametrize(
    ("pace", "dice", "second"), [("walk", "", 1 + 4), ("jog", "", 1 + 2), ("sprint", "4", 1 + 1)]
)
async def test_eight_metres_at_each_pace(table, pace, dice, second):
    await begin(table, "enneazatton")
    out = await table.run(dice and f"dice {dice}", f"ana: /ennea move pace:{pace} to:J2")
    assert "8 m, B2 → J2" in out.plain and f"Second {second}" in out.plain.split("→")[1]


async def test_a_bow_with_no_reach_says_how_to_set_one(table):
    await begin(table, "enneazatton")
    await refused(table, "ana: /ennea attack", "10 m from", "If Bow reaches farther", "reach")
    await done(table, "ana: /ennea weapon name:Bow damage:3 reach:9")
    out = await refused(table, "ana: /ennea attack", "reaches 9 m")
    assert "farther" not in out.text
    assert "B2 → C2" in (await table.run("ana: [Close in]")).plain


async def test_a_blow_misses_whoever_has_jogged_off(table):
    await lobby(table, "enneazatton", troll="C2")
    await table.run("dice 1 2", "dm: [Begin]", "dice 2 2 2", "ana: /ennea attack")
    out = await table.run("dm: /move to:K2")
    assert "out of reach" in out.plain and "HP 14/14" in await status(table)


async def test_a_dodges_1_moves_the_defender(table):
    await lobby(table, "enneazatton", troll="C2")
    await table.run("dice 1 4", "dm: [Begin]", "dice 2 2 2", "ana: /ennea attack")
    out = await table.run("dice 1 5 5", "dm: /ennea defend how:Dodge")
    assert "dodges 1 m, C2 → D2" in out.plain


async def test_a_plan_replaces_closing_in(table):
    await lobby(table, "enneazatton", troll="P2")
    await table.run("dice 1 2", "dm: [Begin]", "ana: [More]", "ana: [Close in: Attack Troll]")
    assert "closing in" in await status(table)
    await done(table, "ana: /ennea plan steps:walk to F4")
    assert "closing in" not in await status(table)


async def test_nothing_that_a_player_reads_has_an_unseen_npcs_square(table):
    await lobby(table, "efe", troll="", more="hidden:true")
    assert "Troll on P4 (unseen)" in (await table.run("dm: /map show")).plain
    out = await table.run(
        """
        dice 15 4
        dm: [Begin]
        ana: [Map]
        ana: [More]
        ana: /move to:toward Troll
        ana: /move to:C2
        ana: /encounter status
        ana: /recap
        ana: /encounter log
        ana: /privacy export
        """
    )
    posts = [post for post in (*out.messages, *table.pinned()) if post.reader != "dm"]
    texts = [text for post in posts for text in (post.text, *post.alt_texts)]
    texts += [data.decode() for name, data in out.files.items() if not name.endswith(".png")]
    assert len(out.files) == 3
    assert not re.search(r"\bP4\b|\[\s*15,\s*3\s*\]|from \W*Troll", "\n".join(texts))


async def test_an_erased_name_stays_in_nobodys_way(table):
    await lobby(table, "enneazatton", troll="P2")
    await table.run("bo: /ennea create name:Bram", "bo: /encounter join", "dice 2 6 1")
    await table.run("dm: [Begin]", "dm: /move to:toward Kira")
    await done(table, "bo: /ennea plan steps:breathe, breathe, jog toward Kira")
    await table.run("ana: /privacy delete confirm:true")
    assert "Kira" not in str(await dump(table.bot.services.database))
    assert "Bram" in await status(table)


@pytest.mark.parametrize(
    ("game", "more"), [("freeform", "values:hp=9/9 damage=2"), ("tactile", "")]
)
async def test_foes_on_the_map_get_buttons_before_the_unseen(table, game, more):
    await table.run(
        f"""
        ana: /{game} create name:Kira {more}
        dm: /{game} create name:Shade npc:true {more}
        dm: /{game} create name:Troll npc:true {more}
        dm: /encounter start system:{game}
        ana: /encounter join
        dm: /encounter add character:Shade count:5 hidden:true
        dm: /encounter add character:Troll hidden:true
        dm: /map set size:8x8
        dm: /map place character:Troll at:B4
        """
    )
    await table.run("dm: /encounter begin", "dm: /encounter turn Kira")
    assert "Troll" in (await table.run("ana: /encounter status")).offers["ana"][0]
