"""The chosen sheet, `/sheet change`, `/sheet undo`, signed sets, and names."""

import json

from bot.storage import sheet_edits
from tests.kit.setups import SHEETS, campaign, done, fight, refused, sheet, status
from tests.storage.samples import everything_in


async def said(table, script):
    return (await table.run(script)).last.plain


async def test_the_chosen_sheet_wins_for_all_but_a_move(table):
    await fight(table)
    await table.run("ana: /freeform create name:Yun values:hp=5/5 ac=3\nana: /sheet use Yun")
    for line in [
        "/freeform note text:Hi",
        "/roll 1d20+ac",
        "/say Hi",
        "/sheet change hp amount:-1",
    ]:
        text = await said(table, f"ana: {line}")
        assert "Yun" in text and "Kira" not in text, line
    assert "Kira" in await said(table, "ana: /encounter pass")
    assert "Kira" in await said(table, "ana: /orders queue move:Pass")
    assert "Kira rolls" in await said(table, "ana: /sheet use Kira\nana: /roll 1d6")


async def test_change_adds_takes_and_falls_short(table):
    await table.run(SHEETS, "bo: /ennea create name:Yun agility:4")
    change = "ana: /sheet change field:hp amount:"
    assert "hp 12/12 → hp 6/12" in await said(table, f"dice 4\n{change}-1d6-2")
    assert "hp 12/12" in await said(table, f"{change}+20")
    assert "fell short by 3" in await said(table, f"{change}-15")
    await refused(table, f"{change}1d6; 1d6", "one roll")
    await refused(table, "ana: /sheet change field:luck amount:1", "luck")
    await refused(table, "cy: /sheet change field:hp amount:1 character:Kira", "Kira")
    await table.run(
        "bo: /sheet change field:Agi amount:1\nbo: /sheet change field:Stealth amount:2"
    )
    assert "Agi 5" in await sheet(table, "bo")
    assert "Stealth 2 → 3" in await said(table, "bo: /sheet change field:Stealth amount:1")
    await refused(table, "bo: /sheet change field:Main weapon amount:1", "not a number")
    await fight(table, sheets="")
    await done(table, "ana: /freeform change value:ac amount:+2")
    assert "ac 17 → ac 18" in await said(table, "ana: /sheet change field:ac amount:1")


async def test_undo_goes_back_edit_by_edit_and_no_further(table, monkeypatch):
    monkeypatch.setattr(sheet_edits, "MOST_KEPT", 2)
    await table.run(SHEETS, *(f"ana: /sheet set field:hp value:{n}" for n in (9, 5)))
    await done(table, "ana: /freeform note text:Hello\nana: /sheet undo\nana: /sheet undo")
    text = await sheet(table, "ana")
    assert "hp 9/12" in text and "Hello" not in text
    await refused(table, "ana: /sheet undo", "no edit")


async def test_undo_leaves_what_a_fight_did(table):
    await fight(table, sheets=SHEETS + "ana: /sheet set field:hp value:9")
    await refused(table, "ana: /sheet undo", "before this fight")
    await done(table, "ana: /sheet change field:hp amount:-2\nana: /sheet undo")
    assert "hp 9/12" in await status(table)
    await done(table, "ana: /sheet set field:ac value:9\ndm: /encounter set Kira field:hp value:1")
    await refused(table, "ana: /sheet undo", "changed in play")
    await done(table, "dm: /encounter end")
    await refused(table, "ana: /sheet undo", "changed in play")
    assert "hp 1/12" in await sheet(table, "ana")


async def test_change_and_undo_wait_for_approval(table):
    await campaign(table)
    await table.run("dm: /campaign option name:approvals value:on")
    await fight(table)
    await done(table, "ana: /sheet change field:hp amount:-5")
    assert "asks the GM" in await said(table, "ana: /sheet undo")
    assert "hp 7/12" in await status(table)
    await table.run("restart\ndm: [Approve]")
    assert "hp 12/12" in await status(table)
    await done(table, "dm: /sheet change field:hp amount:-4 character:Kira")
    await refused(table, "ana: /sheet undo", "only the GM")
    assert "asks the GM" in await said(table, "ana: /sheet change field:hp amount:1")
    await done(table, "dm: /sheet undo")
    assert "hp 12/12" in await status(table)


async def test_undo_keeps_a_games_rule_against_raising_a_pool(table):
    await table.run("""
        ana: /tactile create name:Kira tokens:3
        dm: /encounter start system:tactile
        ana: /encounter join
        dm: /encounter begin
    """)
    await done(table, "ana: /sheet change field:tokens amount:-1")
    await refused(table, "ana: /sheet change field:tokens amount:1", "only the referee")
    await refused(table, "ana: /sheet undo", "only the referee")


async def test_edits_are_exported_and_erased(table):
    await table.run(SHEETS, "ana: /freeform note text:Secret", "ana: /sheet set field:hp value:3")
    (data,) = (await table.run("ana: /privacy export")).files.values()
    edits = json.loads(data)["characters"][0]["edits"]
    assert [edit["before"]["build"]["notes"] for edit in edits] == [[], ["Secret"]]
    out = await table.run("ana: /privacy delete")
    await table.press("ana", out.buttons[0])
    assert "Secret" not in await everything_in(table.bot.services.database)


async def test_a_signed_set_keeps_its_meaning_and_offers_the_change(table):
    await table.run("cy: /ennea create name:Sable hp:12\ncy: /sheet set field:HP value:9")
    out = await table.run("cy: /sheet set field:HP value:+2")
    assert "HP 9 → 2" in out.public and "exactly 2" in out.private
    assert "HP 2 → 11" in (await table.press("cy", "Add 2 instead", on=out)).public
    assert "changed since" in (await table.press("cy", "Add 2 instead", on=out)).private
    await table.run("cy: /sheet set field:HP value:-2\ncy: [Take 2 instead]")
    assert "HP 9/12" in await sheet(table, "cy")
    await fight(table)
    await refused(table, "dm: /encounter set Ogre field:hp value:-4", "exactly -4")
    await done(table, "dm: [Take 4 instead]\ndm: /encounter set Ogre field:hp value:+1")
    await done(table, "dm: [Add 1 instead]")
    assert "hp 27/30" in await status(table)
    assert not (await table.run("ana: /sheet set field:init value:+3")).private


async def test_a_skill_rolls_by_its_name(table):
    await table.run("cy: /ennea create name:Sable\ncy: /ennea train skill:Stealth points:2")
    for short, full in [
        ("roll stealth", "roll 3d6 vs stealth"),
        ("odds dodge", "odds 3d6 vs dodge"),
    ]:
        texts = [await said(table, f"dice 2 3 4\ncy: /{line}") for line in (short, full)]
        assert texts[0].partition("Roll #")[0] == texts[1].partition("Roll #")[0]
        assert "⛔" not in texts[0]
    assert "Stealth" in (await table.run("cy: /say I creep [[stealth]]")).public
    await refused(table, "cy: /roll stelth", "Did you mean Stealth?")
    await table.run("cy: /macro set name:stealth dice:1d4")
    assert "1d4" in await said(table, "cy: /roll stealth")
    await refused(table, "cy: /roll nonsense", "no sheet value or macro")


async def test_a_first_copy_and_a_side_answer_to_their_names(table):
    await fight(table, order="gm")
    hurt = "dm: /freeform change value:hp amount:-3 target:"
    assert "hp 27/30" in await said(table, f"{hurt}Ogre 1")
    await done(table, "dm: /encounter add character:Ogre count:10")
    assert "Ogre rolls" in await said(table, "dm: /roll 1d6 as:Ogre 1")
    await done(table, f"{hurt}Ogre 1\n{hurt}party, Ogre 2\n{hurt}foes")
    text = await status(table)
    assert all(hp in text for hp in ("21/30", "24/30", "27/30", "9/12", "17/20"))
    assert set((await table.run("dm: /encounter turn party")).pings) == {"ana", "bo"}
