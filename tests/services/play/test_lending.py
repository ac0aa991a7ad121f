"""A borrower plays a character, and does nothing else with it."""

import json

from bot.engine import Pass
from tests.kit.setups import SHEETS, awaited, done, fight, refused, sheet, status, transcript
from tests.services.play.test_autopilot import lobby

ROUND = "bo: /encounter pass\ndm: /encounter pass"


async def test_the_borrower_is_pinged_and_plays_and_so_can_the_owner(table):
    await fight(table)
    out = await done(table, "ana: /sheet lend user:@cy")
    assert out.pings == ["cy"] and "lent to @cy" in await status(table)
    assert "Lent to @cy" in await sheet(table, "ana")
    assert "hp 12/12" in (await sheet(table, "cy", "character:Kira")).lower()
    await done(table, "restart\ncy: /encounter pass")
    assert (await done(table, ROUND)).pings == ["cy"]
    await done(table, f"cy: [Pass]\n{ROUND}\nana: [Pass]\n{ROUND}")
    assert str(table.user_id("cy")) not in await transcript(table)

    await refused(table, "bo: [End the loan]", "owner")
    await table.run("ana: /menu\nana: [End the loan]")
    await refused(table, "cy: /encounter pass as:Kira", "not your character")
    assert "lent" not in await status(table)


async def test_the_borrower_has_none_of_an_owners_rights(table, monkeypatch):
    await fight(table)
    await table.run("ana: /sheet lend user:@cy\nana: /sheet set field:hp value:3")
    for line in (
        "/sheet set field:hp value:1 character:Kira",
        "/sheet export character:Kira",
        "/sheet rename name:Mine character:Kira",
        "/sheet transfer user:@cy character:Kira",
        "/sheet lend user:@bo character:Kira",
        "/sheet delete character:Kira",
        "/orders show as:Kira",
        "/orders clear as:Kira",
        "/orders set when:turn do:pass as:Kira",
        "/macro set name:bite dice:1d4 as:Kira",
        "/encounter leave write_back:False",
    ):
        await refused(table, f"cy: {line}", "only lent to you")
    assert "Kira" not in (await table.run("cy: /orders show")).plain

    monkeypatch.setattr(Pass, "finality", lambda self, scene, actor: "Kira gives up")
    await refused(table, "cy: /encounter pass", "final")
    assert "final" in (await table.run("cy: [Pass]")).private
    assert await awaited(table) == ["Kira"]
    await done(table, "ana: /encounter pass")
    assert (await done(table, ROUND)).pings == ["cy", "ana"]

    await done(table, "dm: /encounter end")
    await refused(table, "cy: [Keep my old sheet]", "nothing")


async def test_a_lent_character_is_seated_until_it_changes_hands(table):
    await table.run(SHEETS, "dm: /encounter start system:freeform")
    assert (await done(table, "ana: /sheet lend user:@eve")).pings == ["eve"]
    assert "Lent to @eve" in await sheet(table, "eve")
    assert "Kira joins" in (await done(table, "eve: [Join]")).plain
    await done(table, "eve: /encounter leave")
    await done(table, "ana: /sheet transfer user:@bo\nbo: [Accept]")
    await refused(table, "eve: /encounter join as:Kira", "Kira")


async def test_an_owner_lends_for_one_fight_by_tapping(table):
    await fight(table)
    await table.run("ana: /menu\nana: [Lend]\nana: [Bram]\nana: [Do it]")
    await done(table, "bo: /encounter pass as:Kira")
    await done(table, "ana: /sheet lend user:@ana")
    assert "lent" not in await status(table)


async def test_a_loan_is_exported_and_erased(table):
    await fight(table)
    await table.run("ana: /sheet lend user:@eve")
    (data,) = (await table.run("eve: /privacy export")).files.values()
    assert [each["name"] for each in json.loads(data)["lent_to_you"]] == ["Kira"]
    (data,) = (await table.run("ana: /privacy export")).files.values()
    assert json.loads(data)["characters"][0]["lent_to"] == str(table.user_id("eve"))
    await table.run("eve: /privacy delete confirm:True")
    assert "lent" not in await status(table) and "Lent" not in await sheet(table, "ana")


async def test_the_borrower_is_not_told_why_an_order_failed(table):
    await lobby(table)
    await table.run("ana: /orders set when:turn do:attack Ogre\nana: /sheet lend user:@cy")
    await table.run("dm: /encounter remove character:Ogre\ndice 1 6\ndm: /encounter begin")
    assert "order for the turn" in await transcript(table, "ana")
    assert "order for the turn" not in await transcript(table, "cy")
