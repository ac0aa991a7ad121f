"""Undo, and what a fight does and does not do to the stored sheets."""

from tests.kit.setups import (
    assert_refusal,
    awaited,
    campaign,
    done,
    fight,
    refused,
    sheet,
    status,
    transcript,
)


async def test_undo_goes_back_a_whole_action_at_a_time(table):
    first = await fight(table)
    await done(
        table,
        """
        dice 6 5
        ana: /freeform change value:hp amount:-2d6 target:Ogre say:For the king!
        ana: [Pass]
        bo: /freeform effect name:Blessed rounds:1
        bo: [Pass]
        dm: [Pass]
        restart
        """,
    )
    assert "Round 2" in await status(table) and "Blessed" not in await status(table)
    out = await done(table, "dm: /encounter undo")
    assert out.pings == ["dm"] and out.buttons == ["Pass", "More…"]
    assert "Round 1" in await status(table) and "Blessed" in await status(table)
    await done(table, "dm: /encounter undo\ndm: /encounter undo")
    assert await awaited(table) == ["Bram"] and "Blessed" not in await status(table)
    assert (await done(table, "dm: /encounter undo")).pings == ["ana"]
    assert_refusal(await table.press("ana", "Pass", on=first), "out of date")
    assert "hp 19/30" in await status(table)
    await done(table, "dm: /encounter undo")
    assert "hp 30/30" in await status(table)

    struck = [line for line in (await transcript(table)).split("\n") if line.startswith("~~")]
    assert any("For the king!" in line for line in struck)
    assert any("2d6" in line and "11" in line for line in struck), "the undone roll stays visible"
    assert not any("joins" in line for line in struck)

    await done(table, "dm: /encounter undo\n" * 4)
    assert "Nobody is seated" in await status(table)
    await refused(table, "dm: /encounter undo", "nothing to undo")
    await done(table, "in tavern\nana: /encounter start system:freeform\nana: [Join]")


async def test_undoing_a_leave_or_an_end(table):
    await fight(table)
    await done(table, "ana: /freeform change value:hp amount:-5\nana: /encounter leave")
    assert "hp 7/12" in await sheet(table, "ana")
    assert (await done(table, "dm: /encounter undo")).pings == ["ana"]

    await done(table, "dm: /encounter end")
    assert not table.pinned()
    out = await done(table, "dm: /encounter undo")
    assert out.pings == ["ana"] and "hp 7/12" in out.plain and len(table.pinned()) == 1
    await done(table, "dm: /encounter undo\ndm: /encounter end")
    assert "hp 12/12" in await sheet(table, "ana"), "an undone wound is not written back"

    await done(table, "in tavern\nbo: /encounter start system:freeform\nbo: [Join]\nin table")
    await refused(table, "dm: /encounter undo", "Bram")
    await done(table, "ana: /sheet set field:ac value:16")
    await refused(table, "dm: /encounter undo", "Kira", "changed")
    assert "ac 16" in await sheet(table, "ana")


async def test_undo_runs_back_through_a_second_seat_of_one_character(table):
    await fight(table)
    await done(
        table,
        """
        ana: /freeform change value:hp amount:-5
        ana: /encounter leave
        ana: /encounter join
        dm: /encounter end
        """,
    )
    await done(table, "dm: /encounter undo\n" * 4)
    assert await awaited(table) == ["Kira"] and "hp 12/12" in await sheet(table, "ana")


async def test_a_rename_is_announced_and_outlasts_undo(table):
    await fight(table)
    await done(table, "ana: [Pass]")
    await refused(table, "ana: /sheet rename name:bram", "already called")
    assert "Kyra" in (await done(table, "ana: /sheet rename name:Kyra")).text
    await done(table, "dm: /encounter undo")
    assert await awaited(table) == ["Kyra"] and "Kyra" in await sheet(table, "ana")


async def test_only_the_condition_is_written_back(table):
    await campaign(table)
    await fight(table)
    await done(
        table,
        """
        dm: /freeform change value:hp amount:-5 target:Kira, Ogre
        dm: /encounter set character:Kira field:ac value:3
        ana: /freeform effect name:Cursed
        ana: /freeform effect name:Hasted rounds:5
        in tavern
        """,
    )
    assert "hp 7/12" in await sheet(table, "ana"), "live values, from any channel"
    await refused(table, "ana: /freeform change value:hp amount:+5", "#table")
    await refused(table, "ana: /sheet delete character:Kira", "/encounter leave")
    await refused(table, "ana: /sheet transfer user:@bo", "/encounter leave")
    out = await table.run("ana: /sheet set field:level value:4")
    assert [post.place for post in out.messages if not post.private] == ["table"]
    assert "level 4" in out.public and not out.pings

    await table.run("in table")
    await refused(table, "ana: /encounter leave write_back:false", "campaign")
    assert "Keep my old sheet" not in (await done(table, "dm: /encounter end")).buttons
    await refused(table, "ana: /encounter leave write_back:false", "campaign")
    kira = await sheet(table, "ana")
    assert all(words in kira for words in ("hp 7/12", "ac 15", "level 4", "Cursed"))
    assert "Hasted" not in kira
    assert "hp 30/30" in await sheet(table, "dm"), "an NPC copy never writes back"


async def test_an_exhibition_changes_no_sheet(table):
    await fight(table, more="exhibition:true")
    await done(table, "dm: /freeform change value:hp amount:-5 target:Kira, Bram")
    await done(table, "ana: /encounter leave\ndm: /encounter end")
    assert "hp 12/12" in await sheet(table, "ana") and "hp 20/20" in await sheet(table, "bo")


async def test_without_a_campaign_owners_may_decline_the_write_back(table):
    await fight(table)
    await done(
        table,
        """
        cy: /encounter join
        dm: /freeform change value:hp amount:-5 target:Kira, Bram, Cass
        ana: /encounter leave write_back:false
        dm: /encounter remove character:Cass
        """,
    )
    assert "hp 12/12" in await sheet(table, "ana") and "hp 4/9" in await sheet(table, "cy")
    await table.run("cy: /encounter leave write_back:false")
    assert "hp 9/9" in await sheet(table, "cy")

    await done(table, "dm: /encounter end")
    await refused(table, "dm: [Keep my old sheet]")
    assert "hp 15/20" in await sheet(table, "bo")
    await table.run("bo: [Keep my old sheet]")
    assert "hp 20/20" in await sheet(table, "bo")
    await refused(table, "bo: [Keep my old sheet]")


async def test_the_life_of_a_sheet(table):
    assert "/help" in (await table.run("ana: /sheet list")).private
    await refused(table, "ana: /sheet show", "no character")
    await done(table, "ana: /freeform create name:Éowyn d’Arc values:hp=5/5")
    await done(table, "ana: /freeform create name:Eos\nbo: /freeform create name:Eos")
    await refused(table, "ana: /freeform create name:EOWYN  D'ARC", "already have")
    await refused(table, f"ana: /freeform create name:{'x' * 41}", "40")
    await refused(table, "ana: /freeform create name:\u200b\u2060", "empty")

    for typed in ("eowyn d'arc", "EOWYND’ARC", "eow", "E\u0301owyn"):
        assert "hp 5/5" in await sheet(table, "ana", typed)
    await refused(table, "ana: /sheet show character:eo", "Éowyn d’Arc", "Eos")
    await refused(table, "ana: /sheet show character:Eowin dArc", "Did you mean Éowyn d’Arc")
    assert (await table.run("ana: /sheet show")).refused
    assert "Eos" in (await done(table, "ana: /sheet show public:true")).text

    await refused(table, "ana: /sheet set field:hp value:9 character:eow", "0 to 5")
    await refused(table, "ana: /sheet rename name:eos character:eow", "already have")
    await done(table, "ana: /sheet rename name:Wyn character:eow")
    await table.run("ana: /sheet delete character:Wyn")
    assert "Wyn" not in (await table.run("ana: /sheet list")).text
    await refused(table, "bo: /sheet restore character:Wyn")
    assert await table.complete("ana", "sheet restore", "character") == ["Wyn · Freeform"]
    await table.run("restart\nana: /sheet restore")
    assert "hp 5/5" in await sheet(table, "ana", "Wyn")

    offer = await done(table, "ana: /sheet transfer user:@bo character:Wyn")
    assert offer.pings == ["bo"] and offer.buttons == ["Accept", "Decline"]
    assert await table.complete("bo", "sheet accept", "character") == ["Wyn · Freeform"]
    await refused(table, "bo: /sheet show character:Wyn")
    await refused(table, "cy: [Accept]", "@bo")
    await refused(table, "ana: [Accept]", "@bo")
    await done(table, "bo: [Decline]")
    await refused(table, "bo: [Accept]", "no longer")
    await done(table, "ana: /sheet transfer user:@bo character:Wyn\nbo: [Accept]")
    await refused(table, "ana: /sheet show character:Wyn")
    await done(table, "bo: /sheet transfer user:@cy character:Wyn\ncy: /sheet accept")
    assert "hp 5/5" in await sheet(table, "cy")
    await done(table, "ana: /sheet transfer user:@bo")
    await refused(table, "bo: [Accept]", "Eos")


async def test_which_character_rolls(table):
    async def roller(option=""):
        out = await done(table, f"dice 10\nana: /roll 1d20+bonus {option}")
        (name,) = [name for name in bonuses if name in out.text]
        assert f"**{10 + bonuses[name]}**" in out.text
        return name

    bonuses = {"Kira": 1, "Lena": 2, "Mara": 3, "Nell": 4}
    for name, place in zip(bonuses, ("north", "south", "table", "table"), strict=True):
        await table.run(f"in {place}")
        if place != "table":
            await done(table, f"gm: /campaign start name:{place} system:freeform")
        await done(table, f"ana: /freeform create name:{name} values:bonus={bonuses[name]}")
    assert await roller() == "Nell", "the last created"
    for place, name in (("north", "Kira"), ("south/camp", "Lena"), ("tavern", "Nell")):
        await table.run(f"in {place}")
        assert await roller() == name

    await done(table, "ana: /sheet use character:Mara\nin yard")
    assert await roller() == "Mara", "the last chosen"
    await done(table, "ana: /sheet use character:Nell\nin tavern")
    assert await roller() == "Mara", "the one chosen for this channel"
    await done(table, "in tavern/brawl\nbo: /encounter start system:freeform")
    await done(table, "ana: /encounter join as:Lena")
    assert await roller() == "Mara", "the one chosen, before the one seated"
    await done(table, "ana: /encounter leave\nin cellar\nbo: /encounter start system:freeform")
    await done(table, "ana: /encounter join as:Lena")
    assert await roller() == "Lena", "the one seated here"
    assert await roller("as:kira") == "Kira"
