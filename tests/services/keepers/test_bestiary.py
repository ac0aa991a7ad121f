"""NPC sheets that a campaign's GMs share."""

import io
import json
import zipfile

import pytest

from bot.errors import Refusal
from bot.parsing import Limits, parse
from bot.services.bestiary import keeping
from bot.services.characters import sheets
from tests.kit.setups import campaign, done, refused
from tests.storage.samples import dump, everything_in

NOTES = r"Hunts in PÄCKS.\n\n# Fears *fire* 100%"


async def with_wolf(table):
    """dm's Wolf, in the bestiary of the campaign that dm and co run."""
    await campaign(table)
    await table.run("dm: /campaign gm user:@co")
    out = await table.run(f"""
        dm: /freeform create name:Wolf values:hp=4321/4321 ac=8765 npc:true
        dm: /macro set name:bite dice:1d1+70 as:Wolf
        dm: /bestiary add Wolf
        dm: [Notes]
        dm: form Notes:{NOTES}
    """)
    assert not out.public and "PÄCKS.\n\n\\# Fears \\*fire\\*" in out.last.private


async def test_another_gm_edits_rolls_and_seats_it_after_its_maker_is_erased(table):
    await with_wolf(table)
    await table.run("dm: /privacy delete confirm:true\nrestart")
    assert str(table.user_id("dm")) not in await everything_in(table.bot.services.database)
    out = await table.run("""
        co: /sheet set field:ac value:1 character:Wolf
        co: /sheet undo
        co: /sheet show Wol
        co: [ac]
        co: [+1]
        co: /orders set when:turn do:Pass as:Wolf
        co: /sheet rename name:Warg character:Wolf
        co: /bestiary show Warg
    """)
    assert not out.public and "⛔" not in out.text and "ac 8766" in out.last.plain
    assert "Hunts" in out.last.text
    out = await done(table, "co: /freeform change value:hp amount:-1 as:Warg")
    assert "4320" in out.public and "GM" not in out.public
    assert "**71**" in (await done(table, "co: /roll bite as:Warg")).public
    for line in ("use Warg", "delete Warg", "transfer user:@ana character:Warg"):
        await refused(table, f"co: /sheet {line}", "bestiary")
    await done(table, "co: /encounter start")
    await refused(table, "co: /encounter add Worg", "Did you mean Warg?")
    assert await table.complete("co", "encounter add", "character", "ar") == ["Warg · bestiary"]
    out = await table.run("co: /menu\nco: [Add NPCs…]\nco: [Warg]\nco: [Do it]")
    assert "Warg" in out.public
    assert "**71**" in (await done(table, "co: /roll bite as:Warg")).public
    assert "Pass" in (await table.run("co: /orders show as:Warg")).text


async def test_players_learn_nothing_and_a_hidden_copy_hides_its_sheet(table):
    await with_wolf(table)
    old_panel = await table.run("dm: /bestiary show Wolf")
    await table.run("""
        dm: /encounter start
        dm: /encounter add Wolf hidden:true
        dm: /sheet rename name:Zorg character:Wolf
        dm: /campaign gm user:@dm remove:true
        in table/aside
    """)
    out = await table.run("""
        co: /roll 1d1+ac as:Zorg
        co: /sheet show character:Zorg public:true
        co: /roll 1d20
    """)
    assert "8766" in out.private and "876" not in out.public and "Zorg" not in out.public
    for user in ("dm", "gm"):  # A former GM, and a server manager.
        out = await table.run(f"""
            {user}: /bestiary list
            /bestiary show Zor
            /bestiary remove Zor
            /sheet show Zor
            /roll 1d6 as:Zor
            /encounter autopilot tactic:off character:Zor
            /campaign show
        """)
        seen = out.text + str(out.files)
        assert "Zorg" not in seen and "Hunts" not in seen
        for command, option in (("bestiary show", "character"), ("sheet show", "character")):
            assert await table.complete(user, command, option) == []
    data = (await table.run("gm: /campaign export")).files["saga.json"]
    assert b"Zorg" not in data and b"Hunts" not in data
    await table.run("in table")
    for label in ("Notes", "Sheet", "Remove"):
        assert (await table.press("dm", label, on=old_panel)).text.startswith("⛔")


async def test_its_tactic_goes_with_its_copies(table):
    await campaign(table, system="efe")
    out = await table.run("""
        dm: /campaign gm user:@co
        dm: /sheet create name:Wolf npc:true
        dm: /bestiary add Wolf
        co: /encounter autopilot tactic:cautious character:Wolf
    """)
    assert "cautious" in out.last.private and "GM" not in out.last.text and not out.last.pings
    await done(table, "co: /encounter start\nco: /encounter add Wolf")
    assert "cautious" in (await table.run("co: /orders show as:Wolf")).text


async def test_nothing_is_lost_by_accident(table, monkeypatch):
    await with_wolf(table)
    monkeypatch.setattr(sheets, "MAX_SHEETS", 1)
    monkeypatch.setattr(keeping, "MAX_BEASTS", 2)
    await table.run("dm: /freeform create name:Wolf values:hp=1/1")
    await refused(table, "dm: /bestiary add Wolf", "already has Wolf")
    assert "copied" in (await table.run("dm: /bestiary add Wolf name:Cub")).private
    await refused(table, "dm: /bestiary add Wolf name:Pup", "full")
    out = await table.run("dm: /bestiary remove Wolf\ndm: /bestiary list")
    assert "Wolf" not in out.last.text and "Cub" in out.last.text
    out = await table.run("""
        co: /bestiary restore
        co: /bestiary notes Wolf
        dm: /bestiary notes Wolf
        dm: form Notes:Howls
        co: form Notes:Bites
    """)
    assert out.files == {"replaced-notes.txt": b"Howls"}
    assert "for good" in (await table.run("dm: /campaign end")).private
    assert (await table.run("wait 1h\ndm: [End it and delete them]")).refused
    assert "has ended" in (await table.run("dm: [End it and delete them]")).public
    left = await dump(table.bot.services.database)
    assert [row["npc"] for row in left["characters"]] == [False] and not left["bestiary_notes"]


async def test_it_travels_and_is_searched_and_paged(table):
    await with_wolf(table)
    await table.run("dm: /orders set when:turn do:Pass as:Wolf")
    file = json.loads((await table.run("co: /campaign export")).files["saga.json"])
    [wolf] = file["bestiary"]
    assert wolf["notes"] == NOTES.replace(r"\n", "\n") and wolf["macros"] and wolf["orders"]
    file["bestiary"] = [wolf | {"name": f"Rat {n:02}", "notes": ""} for n in range(30)] + [wolf]
    await table.run("server other")
    bad = table.attach("bad.json", json.dumps(file | {"bestiary": [wolf | {"notes": "x" * 4001}]}))
    await refused(table, f"gm: /campaign import {bad}", "bestiary[1]", "4,000")
    out = await table.run(f"gm: /campaign import {table.attach('a.zip', zipped(file))}")
    assert "31 NPCs" in out.private and "Wolf" not in out.public
    assert json.loads((await table.run("gm: /campaign export")).files["saga.json"]) == file
    out = await table.run("gm: /bestiary list\ngm: [Next]")
    assert "Rat 20" in out.last.text and "Rat 19" not in out.last.text
    out = await table.run("gm: [Search]\ngm: form Search:fire packs")
    assert "Wolf" in out.last.text and "Rat" not in out.last.text
    assert "Rat" not in (await table.run("gm: /bestiary list search:%")).text
    assert await table.complete("gm", "roll", "as", "wo") == ["Wolf · bestiary"]


def zipped(file):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("saga.json", json.dumps(file))
    return data.getvalue()


def test_a_zip_is_held_to_the_limit_once_unpacked():
    limits = Limits(kilobytes=1, values=10, zipped=True)
    with pytest.raises(Refusal, match="limit is 1 KB"):
        parse(zipped({"name": "x" * 5000}), limits)
    with pytest.raises(Refusal, match="not plain text"):
        parse(zipped({})[:-30], limits)


async def test_a_sheet_of_an_adult_game_stays_behind_its_gate(table):
    await table.run("""
        in arena adult
        gm: /settings system name:enferia enabled:true
        gm: /campaign start name:Saga system:freeform
        gm: /enferia create name:Golem body:4 adult:true npc:true
        gm: /bestiary add Golem
    """)
    shown = await table.run("gm: /bestiary show Golem")
    out = await table.run("in arena ordinary\n/bestiary list\n/bestiary show Gol\n/sheet show Gol")
    assert "Golem" in shown.text and "Golem" not in out.text
    assert await table.complete("gm", "bestiary show", "character") == []
    assert (await table.press("gm", "Notes", on=shown)).text.startswith("⛔")
