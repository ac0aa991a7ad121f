"""The game through Discord: its commands and buttons, and who may use them."""

from pathlib import Path

import pytest

import bot.sandbox
from tests.kit.tapping import play_by_offers

EXAMPLE = Path(__file__).parents[3] / "examples" / "enferia.play"
DEMO = Path(bot.sandbox.__file__).parent / "demos" / "enferia.play"

SHEETS = """
    in arena adult
    gm: /settings system name:enferia enabled:true
    ana: /enferia create name:Mira body:4 adult:true outfit:loincloth+1, gloves, stockings, sandals
    bo: /enferia create name:Sophie magic:4 adult:true outfit:bra, panties, boots, hat, robe
"""


async def duel(table, *variants, starter="ana"):
    """Mira is up. With ana as its starter, it has no GM."""
    return await table.run(
        SHEETS,
        f"{starter}: /encounter start system:enferia",
        *(f"{starter}: /encounter option name:{name} value:on" for name in variants),
        f"ana: [Join]\nbo: [Join]\ndice 5 2\n{starter}: [Begin]",
    )


async def test_the_example_is_a_whole_duel(table):
    out = await table.run(EXAMPLE.read_text())
    assert "⛔" not in out.text
    for moment in (
        "Extra Security takes the hit",
        "Sophie loses the robe",
        "downgraded from cost 2 to 1",
        "Sophie cancels the attack",
        "Mira breaks free",
        "Sophie is defeated",
        "The encounter has ended",
    ):
        assert moment in out.plain
    assert "Energy 7/7. Restored" in out.last.text


async def test_the_demo_is_finished_by_tapping(table):
    out = await table.run(DEMO.read_text())
    assert "⛔" not in out.text and out.last.pings == ["ana"]
    out = await table.run("ana: [Grapple]")
    assert out.pings == ["ana"]
    await play_by_offers(table, out)


async def test_dressing_shows_the_energy_left_as_you_go(table):
    await table.run(SHEETS)
    assert (await table.run("ana: /enferia create name:Vera body:4")).refused
    assert (await table.run("ana: /enferia create name:Vera body:4 adult:false npc:true")).refused
    assert await table.complete("ana", "enferia wear", "garment", "robe+1, sock") == [
        "robe+1, socks · cost 1, feet, leaves 4 Energy"
    ]
    assert await table.complete("ana", "enferia wear", "garment", "robe+1, dres") == []
    out = await table.run("ana: /enferia wear garment:tunic cost:3 covers:upper layer:outer")
    assert "Energy 11/11" in out.public
    assert await table.complete("ana", "enferia unwear", "garment", "tu") == [
        "tunic · frees 3 Energy"
    ]
    assert "Energy 16/16" in (await table.run("ana: /enferia unwear tunic, stockings")).public


async def test_autocomplete_offers_what_is_within_reach_with_its_chance(table):
    await duel(table, "damaging", starter="ref")
    assert await table.complete("ana", "strip", "garment", boost=3) == [
        "hat · cost 1, 100%",
        "boots · cost 2, 100%",
        "robe · cost 6, 50%",
    ]
    assert await table.complete("ana", "strip", "garment", "h", stat="magic") == [
        "hat · cost 1, 16.7%"
    ]
    assert await table.complete("ana", "enferia damage", "garment") == [
        "robe · cost 6, 83.3%",
        "boots · cost 2, 83.3%",
    ]
    assert await table.complete("ana", "grapple", "target") == ["Sophie"]
    assert await table.complete("ref", "enferia waive", "garment", "b") == [
        "bra from Sophie · cost 2"
    ]


async def test_every_move_has_a_command_and_costs_one_message(table):
    await duel(table, "damaging", "finisher")
    for faces, line, result, pinged in [
        ("2", "ana: /enferia damage garment:robe part:2 say:Ha", "robe upper (cost 4)", "bo"),
        ("3", "bo: /grapple boost:1", "penalty 3", "ana"),
        ("3", "ana: /escape stat:cunning counter:false", "Mira breaks free", "bo"),
        ("1", "bo: /strip garment:stockings stat:body anyway:true", "A miss", "ana"),
        ("6", "ana: /exhaust target:soph boost:1", "Energy 0/7", "bo"),
        ("1", "bo: /encounter answer choice:Pass", "passes", "ana"),
        ("6", "ana: /enferia finisher boost:2", "Sophie is defeated", "ana"),
    ]:
        out = await table.run(f"dice {faces}", line)
        assert result in out.plain
        assert len(out.messages) == 1 and pinged in out.pings


async def test_the_sheet_a_roll_and_the_status_agree_on_a_held_characters_defense(table):
    """Three points give Defense 4, even stats add 1, and a Grapple of 5 + 4 takes 4."""
    await table.run(
        SHEETS,
        """
        cy: /enferia create name:Vera body:1 magic:1 cunning:1 adult:true outfit:hat
        cy: /encounter start system:enferia
        cy: /encounter option name:rock_paper_scissors value:on
        cy: /encounter join initiative:1
        bo: /encounter join initiative:6
        cy: /encounter begin
        """,
    )

    async def check_defense(expected):
        assert f"Defense {expected}\n" in (await table.run("cy: /sheet show")).plain
        assert f"Defense {expected} (even" in (await table.run("cy: /encounter status")).plain
        roll = await table.run("dice 3", "cy: /roll 1d6+Defense")
        assert f"Defense ({expected}) = {3 + expected}" in roll.plain
        assert f"Defense ({expected})" in (await table.run("cy: /odds 1d6+Defense")).plain
        offered = await table.complete("cy", "roll", "dice", "1d6+De")
        assert f"1d6+Defense · {expected}" in offered

    await check_defense(5)
    await table.run("dice 5", "bo: /grapple")
    await check_defense(1)


async def test_a_warning_is_private_and_keeps_the_turn(table):
    await duel(table)
    out = await table.run("ana: /strip robe")
    assert out.refused and "cannot succeed" in out.text
    assert "loses the robe" in (await table.run("dice 6", "ana: /strip robe boost:1")).plain


async def test_last_ditch_is_the_defenders_alone_and_outlasts_a_restart(table):
    await duel(table, "last_ditch", starter="ref")
    await table.run("dice 6", "ana: /strip robe boost:1", "bo: [Pass]")
    out = await table.run("dice 6", "ana: [Strip bra]")
    assert (out.pings, out.offers) == (["bo"], {"bo": ["Cancel", "Downgrade", "Allow"]})
    await table.run("restart")
    for line in ["ana: [Allow]", "ref: [Allow]", "gm: [Allow]", "ref: /encounter skip"]:
        assert (await table.run(line)).refused, line
    assert "Energy 3/7" in (await table.run("bo: [Cancel]")).public


@pytest.mark.parametrize("user", ["ref", "gm"])
async def test_no_gm_or_manager_seats_or_acts_for_a_player(table, user):
    table.grant("ref", manage_channels=True)
    await table.run(SHEETS, "ref: /campaign start name:League system:enferia")
    await table.run("ana: /sheet use Mira", "ref: /encounter start")
    before = [
        "/encounter join as:Mira",
        "/encounter add character:Mira",
        "/enferia wear garment:hat as:Mira",
        "/enferia unwear garment:all as:Mira",
        "/enferia rest as:Mira",
        "/enferia check as:Mira",
    ]
    during = [
        "/strip garment:hat as:Mira",
        "/grapple as:Mira",
        "/exhaust",
        "[Exhaust]",
        "[Pass]",
        "/encounter answer choice:Exhaust",
        "/orders queue move:exhaust as:Mira",
        "/orders set when:turn do:exhaust as:Mira",
        "/roll 1d6+Body as:Mira",
        "/encounter leave as:Mira",
    ]
    for line in before:
        out = await table.run(f"{user}: {line}")
        assert out.refused and "⛔" in out.text, line
    await table.run("ana: [Join]", "bo: [Join]", "dice 5 2", "ref: [Begin]")
    for line in during:
        out = await table.run(f"{user}: {line}")
        assert out.refused and "⛔" in out.text, line
    assert "Mira passes" in (await table.run(f"{user}: /encounter skip")).plain


async def test_a_starter_who_fights_has_no_gm_powers(table):
    await duel(table)
    for line in [
        "/encounter skip",
        "/encounter turn character:Mira",
        "/encounter remove character:Sophie",
        "/encounter set character:Sophie field:energy value:0",
        "/encounter add character:Mira",
        "/encounter pause",
        "/encounter end",
        "/sheet set field:energy value:3",
        "/enferia waive garment:bra",
        "/enferia rest",
        "/enferia wear garment:hat",
    ]:
        out = await table.run(f"ana: {line}")
        assert out.refused and "⛔" in out.text, line


async def test_being_a_gm_elsewhere_gives_a_duellist_no_powers(table):
    await duel(table)
    table.grant("ana", manage_channels=True)
    await table.run("in den adult", "ana: /campaign start name:Mine system:enferia")
    out = await table.run("ana: /sheet set field:Body value:6 character:Mira")
    assert "Only a GM sets Body" in out.private


async def test_with_no_gm_undo_takes_every_duellist(table):
    await duel(table)
    await table.run("dice 6", "ana: [Strip hat]")
    out = await table.run("bo: /encounter undo")
    assert out.pings == ["ana"] and "undone" not in out.text
    out = await table.run("ana: [Agree]")
    assert "By agreement" in out.text and "Strip hat" in out.buttons


async def test_duellists_resume_a_duel_that_paused_while_they_were_away(table):
    await duel(table)
    assert "paused" in (await table.run("bo: /away", "ana: /away")).public
    out = await table.run("ana: /away", "bo: /away", "bo: [Resume]")
    assert out.last.pings == ["ana"]


async def test_the_variants_are_shown_before_anyone_joins(table):
    await table.run(SHEETS)
    table.deny("bot", pin_messages=False)
    assert "`last_ditch` off" in (await table.run("ana: /encounter start system:enferia")).public
    out = await table.run("bo: [Join]", "ana: /encounter option name:finisher value:on")
    assert out.last.pings == ["bo"]


async def test_losses_outlast_the_duel_until_a_rest(table):
    await duel(table)
    await table.run("dice 6", "ana: [Strip hat]", "dice 1", "bo: /exhaust boost:2")
    out = await table.run("bo: /encounter leave", "restart", "bo: /sheet show")
    assert "Energy 5/7" in out.last.text and "Lost until the next rest\nhat" in out.last.plain
    out = await table.run("bo: /enferia rest", "bo: /sheet show")
    assert "Energy 7/7" in out.last.text and "Lost" not in out.last.text


async def test_dressing_and_resting_in_the_lobby_reach_the_seat_and_the_sheet(table):
    await table.run(SHEETS, "dice 4", "ana: /enferia check stat:body difficulty:9 boost:1")
    assert "Energy 13/14" in (await table.run("ana: /encounter start enferia", "ana: [Join]")).text
    out = await table.run("ana: /enferia wear hat", "ana: /enferia rest", "ana: /encounter status")
    assert "Energy 13/13" in out.last.text and "hat 1" in out.last.text
    out = await table.run("ana: /encounter leave", "ana: /sheet show")
    assert "Energy 13/13" in out.last.text and "hat" in out.last.text


async def test_a_gm_runs_npcs_against_a_side_of_players(table):
    out = await table.run(
        SHEETS,
        """
        ref: /enferia create name:Golem body:6 cunning:2 adult:true outfit:bra, robe npc:true
        ref: /encounter start system:enferia
        ana: /encounter join side:red
        bo: /encounter join side:red
        ref: /encounter add character:Golem count:2 side:blue hidden:true
        dice 6 1 5 4
        ref: [Begin]
        ref: /enferia waive garment:bra target:Golem 2
        ana: /enferia odds target:Golem
        dice 6
        ana: /strip garment:bra from Golem 2
        dice 1
        ref: [Exhaust Mira]
        """,
    )
    assert "**Golem 2** loses the bra" in out.public and "**Mira** loses 2" in out.public
    assert "no odds to show" in out.private
    assert not any(number in out.public for number in ("Defense 7", "Body 6", "/32"))


async def test_names_of_garments_stay_text(table):
    await table.run(SHEETS, "bo: /enferia wear garment:**@everyone** [x](y) cost:1")
    out = await table.run(
        "ana: /encounter start enferia\nana: [Join]\nbo: [Join]\ndice 5 2\nana: [Begin]\ndice 6",
        "ana: [Strip **]",
    )
    assert "everyone" not in out.pings and "[x](y)" not in out.text
    assert "loses the **@everyone** [x](y)" in out.plain


async def test_an_import_needs_the_adult_confirmation_and_keeps_damage(table):
    await duel(table, "damaging")
    out = await table.run("dice 6", "ana: [Damage robe]", "bo: /sheet export")
    path = table.attach("sophie.json", out.files.popitem()[1])
    assert "adult:True" in (await table.run(f"cy: /sheet import file:{path}")).private
    out = await table.run(f"cy: /sheet import file:{path} adult:true")
    assert "robe upper (cost 3" in out.public and "Energy 7/7" in out.public


async def test_a_sheet_can_be_typed_by_hand(table):
    text = """
        system = "enferia"
        name = "Vera"
        [build]
        cunning = 4
        outfit = ["hat", { name = "robe", security = 1 }]
    """
    out = await table.run(SHEETS, f"cy: /sheet import {table.attach('v.toml', text)} adult:true")
    assert "Energy 10/10" in out.last.public
