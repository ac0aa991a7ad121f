"""Whose turn it is, who is pinged, and what buttons do, under each turn order."""

import pytest

from tests.kit.setups import (
    SHEETS,
    assert_refusal,
    awaited,
    done,
    fight,
    refused,
    status,
    transcript,
)


async def test_a_fight_by_buttons_from_lobby_to_end(table):
    await table.run(SHEETS)
    await refused(table, "ana: /encounter status", "/encounter start")
    await refused(table, "dm: /encounter start", "system")
    await refused(table, "dm: /encounter start system:freefrom", "freeform")
    lobby = await done(table, "dm: /encounter start system:FREE")
    assert lobby.buttons == ["Join", "Begin", "Add NPCs", "More…"] and not lobby.pings
    await refused(table, "bo: /encounter start system:freeform", "already has an encounter")
    await refused(table, "dm: [Begin]", "Nobody is seated")
    for user in ("zed", "dm"):  # An NPC is no character to join with.
        assert "Name" in (await table.run(f"{user}: [Join]")).form
    await refused(table, "dm: /encounter join as:Ogre", "NPC", "/encounter add")
    await refused(table, "dm: /encounter option name:x value:on", "no rule option", "approvals")
    await done(table, "ana: [Join]\nbo: [Join]")
    await refused(table, "bo: [Join]", "already seated")
    await refused(table, "ana: /encounter pass", "not begun")
    out = await done(table, "dm: /encounter add character:ogre count:2")
    assert "Ogre 2 (foes)" in out.plain and "Kira (party)" in out.plain

    # Rolled in joining order: Kira 9 + 2, Bram 11, Ogre 3, Ogre 2 20. A tie keeps that order.
    out = await done(table, "dice 9 11 3 20\ndm: [Begin]")
    assert "Round 1" in out.text and "hp 12/12" in out.plain and out.pings == ["dm"]
    assert_refusal(await table.press("dm", "Begin", on=lobby), "already begun")
    await refused(table, "ana: /encounter pass", "not Kira's turn", "Ogre 2")
    assert (await done(table, "dm: [Pass]")).pings == ["ana"]
    assert (await done(table, "ana: /encounter answer choice:pass")).pings == ["bo"]
    out = await done(table, "bo: /encounter pass say:Hold the line!")
    assert out.pings == ["dm"] and "Hold the line!" in out.text
    out = await done(table, "dm: /encounter pass")
    assert out.pings == ["dm"] and "Round 2" in out.text, "even the one who just acted is pinged"

    await done(table, "dm: [Pass]")
    out = await done(table, "ana: /freeform change value:hp amount:-30 target:Ogre, Ogre 2")
    assert "one side" in out.text and out.pings == ["dm"] and "End encounter" in out.buttons
    await refused(table, "ana: [End encounter]")
    assert "ended" in (await done(table, "dm: [End encounter]")).text
    assert_refusal(await table.press("dm", "End encounter", on=out), "out of date")

    await done(table, "bo: /encounter start system:freeform")
    assert_refusal(await table.press("cy", "Join", on=lobby), "ended")


async def test_double_clicks_stale_buttons_and_restarts(table):
    first = await fight(table)
    assert_refusal(await table.press("bo", "Pass", on=first), "Kira")
    await table.run("restart")
    second = await table.press("ana", "Pass", on=first)
    assert second.pings == ["bo"]
    assert_refusal(await table.press("ana", "Pass", on=first), "Bram")

    assert not (await table.run("wait 40d\nrestart")).messages
    again = await done(table, "cy: /encounter status")
    assert again.buttons == ["Pass", "More…"] and not again.pings
    assert (await table.press("bo", "Pass", on=again)).pings == ["dm"]
    assert_refusal(await table.press("bo", "Pass", on=second), "Ogre")

    await done(table, "dm: [Pass]")
    assert_refusal(await table.press("ana", "Pass", on=first), "out of date")
    assert await awaited(table) == ["Kira"], "last round's button does not spend this round's turn"
    assert (await transcript(table)).count("passes") == 3


async def test_a_redelivered_interaction_acts_once(table, monkeypatch):
    await fight(table)
    backend, seen = table.env.backend, []
    emit = backend.emit
    monkeypatch.setattr(backend, "emit", lambda *event: (seen.append(event), emit(*event))[1])
    await done(table, "ana: /freeform change value:hp amount:-5")
    command = next(event for event in seen if event[0] == "INTERACTION_CREATE")
    for pause in ("wait 1m", "restart"):
        await table.run(pause)
        emit(*command)
        assert not (await table.run("wait 1m")).messages
    assert "hp 7/12" in await status(table)


async def test_latecomers_change_nobodys_turn(table):
    await fight(table)
    await done(table, "ana: [Pass]")
    out = await done(table, "cy: /encounter join initiative:12")
    assert not out.pings and await awaited(table) == ["Bram"]
    out = await done(table, "dice 7\ndm: /encounter add character:Ogre")
    assert not out.pings and await awaited(table) == ["Bram"]

    # Cass's place had passed and Ogre 2's had not.
    turns = []
    for user in ("bo", "dm", "dm", "ana", "cy", "bo"):
        await done(table, f"{user}: [Pass]")
        turns += await awaited(table)
    assert turns == ["Ogre 2", "Ogre", "Kira", "Cass", "Bram", "Ogre 2"]


async def test_leaving_and_removal_under_initiative(table):
    await fight(table)
    await done(table, "cy: /encounter join initiative:12\nana: [Pass]")
    out = await done(table, "ana: /encounter leave")
    assert not out.pings and await awaited(table) == ["Cass"]
    out = await done(table, "dm: /encounter remove character:Cass")
    assert out.pings == ["bo"] and "Cass" in out.text

    out = await table.run("in tavern\nbo: /encounter leave")
    (there,) = [post for post in out.messages if post.place == "table"]
    assert "Bram" in there.text and there.pings == ("dm",) and not there.private
    await table.run("in table\ndm: [Play on]")
    assert "Round 1" in await status(table) and await awaited(table) == ["Ogre"]
    await refused(table, "bo: /encounter leave", "None of your characters")

    out = await done(table, "dm: /encounter remove character:Ogre")
    assert out.buttons == ["End encounter", "More…"]
    await done(table, "ana: /encounter join")
    assert "Round 2" in await status(table) and await awaited(table) == ["Kira"]


async def test_a_side_acts_in_any_order(table):
    opening = await fight(table, "sides")
    assert sorted(opening.pings) == ["ana", "bo"] and opening.buttons == ["Pass", "More…"]
    await refused(table, "dm: /encounter pass", "not Ogre's turn")
    assert not (await table.press("bo", "Pass", on=opening)).pings
    assert_refusal(await table.press("bo", "Pass", on=opening), "Kira")
    assert not (await done(table, "cy: /encounter join")).pings
    assert await awaited(table) == ["Kira", "Cass"]
    assert not (await done(table, "dm: /encounter add character:Ogre")).pings
    assert not (await table.press("ana", "Pass", on=opening)).pings

    foes = await done(table, "cy: /encounter leave")
    assert foes.pings == ["dm"] and await awaited(table) == ["Ogre", "Ogre 2"]
    assert not (await table.press("dm", "Pass", on=foes)).pings
    assert_refusal(await table.press("dm", "Pass", on=foes), "Ogre 2")
    assert not (await done(table, "dm: /encounter add character:Ogre")).pings
    await done(table, "dm: /encounter remove character:Ogre 2")
    out = await done(table, "dm: [Pass]")
    assert sorted(out.pings) == ["ana", "bo"] and "Round 2" in out.text

    assert not (await done(table, "dm: /encounter skip character:Bram")).pings
    await refused(table, "dm: /encounter skip character:Bram", "Kira")
    assert (await done(table, "dm: /encounter skip")).pings == ["dm"]


async def test_the_gm_hands_out_turns(table):
    opening = await fight(table, "gm")
    assert opening.pings == ["dm"] and opening.buttons == ["Kira", "Bram", "Ogre", "More…"]
    await refused(table, "ana: [Kira]")
    await refused(table, "ana: /encounter pass", "GM")
    assert (await done(table, "dm: [Bram]")).pings == ["bo"]
    assert_refusal(await table.press("dm", "Kira", on=opening), "Bram")
    out = await done(table, "bo: [Pass]")
    assert out.pings == ["dm"] and out.buttons == ["Kira", "Ogre", "More…"]

    out = await done(table, "cy: /encounter join")
    assert not out.pings and out.buttons == ["Kira", "Cass", "Ogre", "More…"]
    assert not (await done(table, "bo: /encounter leave")).pings
    out = await done(table, "dm: /encounter turn character:kira, cass")
    assert sorted(out.pings) == ["ana", "cy"]
    assert not (await done(table, "dm: /encounter remove character:Kira")).pings
    out = await done(table, "cy: /encounter leave")
    assert out.pings == ["dm"] and "Ogre" in out.buttons and "Round 1" in out.text


async def test_the_gms_hand_is_announced_and_logged(table):
    await fight(table)
    out = await done(table, "dm: /encounter turn character:Ogre")
    assert out.pings == ["dm"]
    assert (await done(table, "dm: [Pass]")).pings == ["ana"], "the turn put off is not lost"
    out = await done(table, "dm: /encounter pass as:Kira")
    assert "GM acts for Kira" in out.plain and out.pings == ["bo"]
    out = await done(table, "dm: /encounter set character:Bram field:hp value:4")
    assert "hp 4/20" in out.plain and not out.pings

    paused = await done(table, "dm: /encounter pause")
    assert paused.buttons == ["Resume", "More…"]
    for line in (
        "bo: [Pass]",
        "bo: /encounter pass",
        "dm: /encounter skip",
        "dm: /encounter pause",
    ):
        await refused(table, line, "paused")
    await refused(table, "bo: [Resume]", "GM")
    assert (await done(table, "dm: [Resume]")).pings == ["bo"]
    await refused(table, "dm: /encounter resume", "under way")
    out = await done(table, "dm: /encounter skip")
    assert out.pings == ["ana"] and "Round 2" in out.text

    log = await transcript(table)
    for words in ("gives the turn", "acts for", "hp 4/20", "pauses", "resumes", "Skipped"):
        assert words in log


@pytest.mark.parametrize("order", ["initiative", "sides"])
async def test_a_beaten_party_is_offered_the_end_too(table, order):
    await fight(table, order)
    out = await done(table, "dm: /freeform change value:hp amount:=0 target:Kira, Bram")
    assert "one side" in out.text and "End encounter" in out.buttons and out.pings == ["dm"]
    await done(table, "dm: [Play on]")
    assert "Kira" in await awaited(table), "the fallen keep their turns, for last chances"


async def test_each_channel_and_thread_has_its_own_encounter(table):
    await fight(table)
    await table.run("in table/ambush")
    await done(table, "cy: /encounter start system:freeform\ncy: [Join]\ncy: [Begin]")
    await refused(table, "ana: /encounter join", "#table", "/encounter leave")
    await refused(table, "ana: /encounter pass", "no seat")
    assert "Round 2" in (await done(table, "cy: [Pass]")).text
    await table.run("in table")
    assert "Round 1" in await status(table) and "Cass" not in await status(table)
