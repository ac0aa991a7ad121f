"""`/privacy`, through the real commands. Whatever is ana's carries the word Canary."""

import io
import json
import zipfile

import pytest

from bot.services.privacy import exporting
from tests.storage.samples import dump, everything_in

PLAYING = """
gm: /campaign start name:Road system:freeform
ana: /freeform create name:Canary First values:canarypool=18/18 hp=9/9
ana: /freeform note text:Canary note
ana: /freeform create name:Canary Binned
ana: /sheet delete character:Canary Binned
ana: /macro set name:canarymacro dice:1d8+3
ana: /macro set name:canarybow dice:1d6 scope:character
ana: /roll 1d20 secret:true
ana: /say text:Canary leaps [[1d20+3]]
bo: /freeform create name:Bram values:hp=24/24
bo: /freeform create name:Gift
bo: /sheet transfer user:ana character:Gift
bo: /sheet use character:Bram
bo: /roll 1d4 secret:true
gm: /sheet set field:hp value:8 character:Canary First
gm: /roll 1d6 as:Canary First
gm: /freeform create name:Goblin values:hp=777/777 npc:true
gm: /encounter start
ana: /encounter join initiative:20
bo: /encounter join initiative:10
gm: /encounter add character:Goblin initiative:5 hidden:true
gm: /encounter begin
ana: /freeform change value:hp amount:-5 target:Goblin say:Canary words
ana: /sheet rename name:Canary *Zoë*
ana: /encounter pass
bo: /freeform change value:hp amount:-1 target:Canary say:Sorry, Canary *Zoë*, said Bram
gm: /encounter undo
bo: /freeform change value:hp amount:-2 target:Goblin say:Bram's own words
bo: /orders set when:turn do:pass
gm: /encounter pass as:Goblin
server other
ana: /freeform create name:Canary Abroad
ana: /away until:3d
server home
"""
ADULT = """
in arena adult
gm: /settings system name:enferia enabled:true
ana: /enferia create name:Canary Mira body:4 adult:true outfit:gloves, sandals
bo: /enferia create name:Sophie magic:4 adult:true outfit:boots, hat
ana: /macro set name:canaryduel dice:1d6 scope:character
ana: /roll 1d6 as:Canary Mira
ana: /encounter start system:enferia
ana: /encounter join
bo: /encounter join
ana: /encounter begin
"""


async def traces(table, user="ana"):
    stored = await everything_in(table.bot.services.database)
    marks = ("canary", str(table.user_id(user)))
    return [line for line in stored.split("\n") if any(mark in line.lower() for mark in marks)]


async def exported(table, user="ana"):
    out = await table.run(f"{user}: /privacy export")
    assert not out.public
    return out, json.loads(out.files["turnkeeper-data.json"])


async def set_up(table, script):
    out = await table.run(script)
    assert "⛔" not in out.text, out
    assert await traces(table)


async def test_deleting_from_a_dm_leaves_no_trace_and_the_fight_goes_on(table):
    await set_up(table, PLAYING)
    out = await table.run("in @me\nana: /privacy delete confirm:true")
    assert "erased" in out.private and "A combatant leaves" in out.public
    assert "Canary" not in out.text
    assert await traces(table) == []

    out = await table.run("in table\ngm: /encounter undo\nbo: /encounter log")
    transcript = next(iter(out.files.values())).decode()
    assert "Bram's own words" in transcript and "Sorry, someone, said Bram" in transcript
    assert "Canary" not in out.text + transcript
    out = await table.run("gm: /encounter pass as:Goblin\ngm: /encounter end\nbo: /sheet list")
    assert "⛔" not in out.text and "Gift" in out.text
    assert "1d4" in (await table.run("bo: /rolls")).text
    assert "nothing about you" in (await table.run("ana: /privacy delete")).private
    assert await traces(table) == []


async def test_deleted_text_does_not_linger_in_the_file(table):
    await set_up(table, PLAYING)
    await table.run("ana: /privacy delete confirm:true")
    await table.bot.services.database.tidy()
    for path in table.database.parent.glob("table.db*"):
        assert b"canary" not in path.read_bytes().lower(), path


async def test_it_asks_first_and_the_button_lapses(table):
    await table.run("ana: /freeform create name:Canary")
    asked = await table.run("ana: /privacy delete")
    assert asked.refused and asked.buttons == ["Delete my data"] and await traces(table)
    out = await table.run("wait 16m\nana: [Delete]")
    assert "nothing was deleted" in out.private and await traces(table)
    await table.run("ana: /privacy delete\nana: [Delete]")
    assert await traces(table) == []


async def test_the_turn_passes_on_and_undo_cannot_bring_anyone_back(table):
    await set_up(table, PLAYING.replace("bo: /orders set when:turn do:pass", "bo: /encounter pass"))
    out = await table.run("ana: /privacy delete confirm:true")
    assert out.pings == ["bo"]
    assert "nothing to undo" in (await table.run("gm: /encounter undo")).private
    out = await table.run("bo: /encounter pass\ngm: /encounter undo")
    assert out.last.pings == ["bo"]


@pytest.mark.parametrize("before", ["ana: /encounter leave", "gm: /encounter end"])
async def test_fights_that_are_behind_them_are_cleared_too(table, before):
    await set_up(table, PLAYING + before)
    await table.run("ana: /privacy delete confirm:true")
    assert await traces(table) == []
    out = await table.run("bo: /encounter recap")
    assert "⛔" not in out.text and "Bram" in out.text


async def test_a_former_name_goes_even_after_another_erasure(table):
    await set_up(table, PLAYING + "ana: /encounter leave\nana: /sheet rename name:Plain")
    await table.run("bo: /privacy delete confirm:true\nana: /privacy delete confirm:true")
    assert await traces(table) == []


async def test_a_gm_who_goes_strands_nobody(table):
    await set_up(
        table,
        """
        ana: /freeform create name:Canary Ogre values:hp=7/7 npc:true
        bo: /freeform create name:Bram
        ana: /encounter start system:freeform
        bo: /encounter join initiative:1
        ana: /encounter add character:Canary Ogre count:2 initiative:9
        ana: /encounter begin
        in empty
        ana: /encounter start system:freeform
        in shared
        gm: /campaign start name:Road system:freeform
        gm: /campaign gm user:ana
        """,
    )
    out = await table.run("ana: /privacy delete confirm:true")
    assert "A server manager can run" in out.public and "Optional for Bram: a turn" in out.plain
    assert out.public.count("data was deleted") == 2, "once for both Ogres, and once for the GM"
    assert await traces(table) == []
    out = await table.run(
        "in empty\nbo: /encounter start system:freeform\nin table\ngm: /encounter end"
    )
    assert "⛔" not in out.text


@pytest.mark.parametrize(
    "shut", ["in table", "in @me", "gm: /settings system name:enferia enabled:false"]
)
async def test_deleting_works_whatever_the_gate_says(table, shut):
    await set_up(table, ADULT)
    out = await table.run(shut, "ana: /privacy delete confirm:true")
    assert await traces(table) == []
    assert not [
        post for post in out.last.messages if "Sophie" in post.text and post.place != "arena"
    ]
    out = await table.run("in arena\nbo: /encounter leave")
    assert "⛔" not in out.text
    assert not any(row["live"] for row in (await dump(table.bot.services.database))["encounters"])


async def test_the_export_holds_their_data_and_nobody_elses_secrets(table):
    await set_up(table, PLAYING + "in @me")
    _, data = await exported(table)
    assert {each["name"] for each in data["characters"]} == {
        "Canary *Zoë*",
        "Canary Binned",
        "Canary Abroad",
    }
    assert data["characters"][0]["macros"] == {"canarybow": "1d6"}
    assert [macro["name"] for macro in data["macros"]] == ["canarymacro"]
    assert len(data["rolls"]) == 2 and len(data["absences"]) == 1
    text = json.dumps(data)
    assert "Canary words" in text and "Canary note" in text
    for secret in ("777", "772", "1d4", "Bram's own words", str(table.user_id("bo"))):
        assert secret not in text.replace(data["user"], "").replace(str(table.server.id), "")
    _, data = await exported(table, "gm")
    assert data["campaigns_run"][0]["name"] == "Road" and len(data["changes_as_gm"]) == 1
    assert "canarypool" not in json.dumps(data["characters"]) + json.dumps(data["encounters"])


async def test_the_export_keeps_the_gate_without_naming_the_game(table):
    await set_up(table, ADULT)
    out, data = await exported(table)
    assert "Canary Mira" in json.dumps(data) and "left out" not in out.text
    for place in ("in table", "in @me"):
        await table.run(place)
        out, data = await exported(table)
        assert "age-restricted channel" in out.text and "enferia" not in out.text.lower()
        assert set(data) == {"format", "user", "exported"}


async def test_a_large_export_is_zipped(table, monkeypatch):
    await set_up(table, PLAYING)
    _, whole = await exported(table)
    monkeypatch.setattr(exporting, "MAX_BYTES", 2000)
    (packed,) = (await table.run("ana: /privacy export")).files.values()
    unpacked = zipfile.ZipFile(io.BytesIO(packed)).read("turnkeeper-data.json")
    assert json.loads(unpacked)["characters"] == whole["characters"]
    monkeypatch.setattr(exporting, "MAX_BYTES", 10)
    assert "whoever hosts" in (await table.run("ana: /privacy export")).private
