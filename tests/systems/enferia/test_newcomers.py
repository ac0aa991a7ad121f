"""Who may join a duel that has begun, and what the gate does to narration and links."""

import sqlite3
from contextlib import closing

import pytest

SHEETS = """
    in arena adult
    gm: /settings system name:enferia enabled:true
    ana: /enferia create name:Mira body:4 adult:true outfit:hat
    bo: /enferia create name:Sophie magic:4 adult:true outfit:hat, robe
    cy: /enferia create name:Cleo body:4 adult:true outfit:robe
"""
CAMPAIGN = "gm: /campaign start name:League system:enferia"
ASK = "cy: /encounter join initiative:1"


async def begin(table, host="ana", *before):
    seats = "ana: /encounter join initiative:6", "bo: /encounter join initiative:3"
    start = f"{host}: /encounter start system:enferia"
    await table.run(SHEETS, *before, start, *seats, f"{host}: /encounter begin")


async def status(table):
    return (await table.run("ana: /encounter status")).plain


async def test_a_newcomer_needs_everyone_across_a_restart_and_an_undo(table):
    await begin(table)
    asked = await table.run(ASK)
    assert sorted(asked.pings) == ["ana", "bo"]
    for line in (ASK, "cy: [Agree]", "gm: [Agree]", "gm: /encounter answer Agree as:Mira"):
        assert (await table.run(line)).refused
    assert "Cleo joins" not in (await table.run("ana: [Agree]", "restart")).plain
    assert "Cleo joins" in (await table.run("bo: [Agree]")).plain
    await table.run("ana: /encounter undo", "bo: [Agree to undo]", "cy: [Agree to undo]")
    assert "whether Cleo may join" in await status(table)
    assert "Cleo does not join" in (await table.run("bo: [Refuse]")).plain
    assert "Cleo" not in await status(table)
    assert "rested" in (await table.run("cy: /enferia rest")).plain


async def test_silence_and_absence_refuse_and_hold_no_turn_up(table):
    await begin(table, "gm", CAMPAIGN, "gm: /campaign deadline hours:24 then:pass")
    assert "Mira passes" in (await table.run(ASK, "ana: [Agree]", "ana: [Pass]")).plain
    assert "Cleo does not join" in (await table.run("wait 25h")).plain
    assert "Cleo does not join" in (await table.run("bo: /away", ASK)).plain


async def test_whoever_returns_or_is_let_in_meanwhile_has_a_say(table):
    await begin(table)
    await table.run("di: /enferia create name:Dara body:4 adult:true outfit:robe", ASK)
    await table.run("di: /encounter join", "bo: /encounter leave", "bo: /encounter join")
    assert "Cleo joins" not in (await table.run("ana: [Agree]")).plain
    out = await table.run("bo: [Agree]", "ana: [Agree]", "bo: [Agree]")
    assert "Cleo joins" in out.plain and "Dara joins" not in out.plain
    assert "Dara joins" in (await table.run("cy: /encounter leave")).plain


async def test_a_player_with_two_seats_keeps_their_say_when_one_leaves(table):
    await begin(table)
    await table.run("bo: /enferia create name:Vera body:4 adult:true outfit:robe")
    await table.run("bo: /encounter join as:Vera initiative:2", "ana: [Agree]", ASK, "ana: [Agree]")
    assert "Cleo joins" not in (await table.run("bo: /encounter leave as:Vera")).plain
    assert "Cleo joins" in (await table.run("bo: [Agree]")).plain


@pytest.mark.parametrize(
    ("meanwhile", "why"),
    [
        ("cy: /sheet delete Cleo", "sheet is gone"),
        ("cy: /enferia unwear all", "would start defeated"),
        ("in pit adult\ncy: /encounter start system:enferia\ncy: [Join]", "another encounter"),
    ],
)
async def test_a_newcomer_who_can_no_longer_join_is_turned_away(table, meanwhile, why):
    await begin(table)
    out = await table.run(ASK, meanwhile, "in arena", "ana: [Agree]", "bo: [Agree]")
    assert why in out.last.plain and "Cleo" not in await status(table)


async def test_erasure_drops_a_request_and_a_vote(table):
    await begin(table)
    await table.run(ASK, "ana: [Agree]", "cy: /privacy delete confirm:true")
    assert "may join" not in await status(table)
    with closing(sqlite3.connect(table.database)) as stored:
        assert "Cleo" not in "".join(stored.iterdump())
    await table.run("di: /enferia create name:Dara body:4 adult:true outfit:robe")
    await table.run("di: /encounter join", "ana: [Agree]", "bo: /privacy delete confirm:true")
    assert "Dara · robe" in await status(table)


async def test_the_defeated_come_back_defeated_whatever_they_did_between(table):
    await begin(table)
    await table.run("ana: [Pass]", "dice 6", "bo: /strip garment:hat", "ana: /encounter leave")
    await table.run("ana: /enferia rest", "ana: /encounter join initiative:6")
    assert "defeated" in await status(table)
    assert "has ended" in (await table.run("bo: /encounter end")).plain


async def test_a_lifted_restriction_stops_votes_and_narration_but_not_leaving(table):
    await begin(table)
    await table.run(ASK, "ana: [Agree]", "in arena ordinary")
    for line in ("bo: [Agree]", "ana: /say text:Words for the duel"):
        out = await table.run(line)
        assert out.refused and "age-restricted" in out.text
    out = await table.run("bo: /encounter leave", "wait 1h")
    assert out.refused and out.text == "You have left that encounter."


async def test_linking_an_unrestricted_channel_warns(table):
    await table.run("in open", "in shut adult", SHEETS, CAMPAIGN)
    assert "not age-restricted" in (await table.run("gm: /campaign link channel:#open")).text
    out = await table.run("gm: /campaign link channel:#shut")
    assert "belong to" in out.public and "age-restricted" not in out.text


async def test_a_newcomer_hears_the_answer_and_can_withdraw(table):
    await begin(table)
    assert (await table.run(ASK, "ana: [Refuse]")).last.pings == ["cy"]
    out = await table.run(ASK, "ana: [Agree]", "cy: /encounter leave")
    assert "Cleo no longer asks" in out.last.plain
    await table.run("ana: /encounter undo", "bo: [Agree to undo]", "ana: [Agree]", "bo: [Agree]")
    assert "Cleo" not in await status(table)


async def test_a_gm_who_only_asked_to_join_is_still_the_gm(table):
    await begin(table, "cy")
    await table.run(ASK, "ana: [Refuse]")
    assert "GM pauses" in (await table.run("cy: /encounter pause")).plain


async def test_a_vote_has_its_buttons_beside_those_of_a_turn(table):
    await begin(table)
    offers = (await table.run(ASK)).offers
    assert offers["bo"] == offers["ana"][-2:] == ["Agree", "Refuse"] and len(offers["ana"]) > 2
