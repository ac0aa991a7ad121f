"""Sheets and campaigns, out of one server and into another."""

import io
import json
import random
import re
import zipfile
from pathlib import Path

import discord
import pytest

from bot.services.files.campaigns import pack

KIRA = "ana: /freeform create name:Kira values:hp=12/12 ac=15"
VALE = """
gm: /campaign start name:Vale system:tactile
gm: /campaign option name:mode value:narrative
gm: /campaign deadline hours:36 then:pass
gm: /macro set name:weather dice:2d6 scope:campaign
gm: /orders set when:spoil do:let it stand
gm: /tactile create name:Troll chits:7 description:Fears bells npc:True
ana: /tactile create name:Kira description:A courier
ana: /macro set name:dash dice:1d6+Tokens as:Kira
bo: /tactile create name:Brom chits:2
bo: /orders set when:turn do:Pass
"""


async def exported(table, line):
    """The path of the JSON file that the line gives, and what it holds."""
    files = (await table.run(line)).files
    name = next(name for name in files if name.endswith(".json"))
    return table.attach(name, files[name]), json.loads(files[name])


async def test_a_seated_sheet_moves_with_live_values_macros_and_orders(table):
    await table.run(f"""
        {KIRA}
        ana: /macro set name:guard dice:1d20+ac as:Kira
        ana: /orders set when:turn do:Pass
        gm: /encounter start system:freeform
        ana: /encounter join
        gm: /encounter set character:Kira field:hp value:5
    """)
    path, before = await exported(table, "ana: /sheet export")
    assert "hp 5/12" in (await table.run("server other", f"bo: /sheet import {path}")).public
    assert "**25**" in (await table.run("dice 10", "bo: /roll guard")).public
    assert "Pass" in (await table.run("bo: /orders show")).text
    assert (await exported(table, "bo: /sheet export"))[1] == before


async def test_an_import_overwrites_only_when_asked_and_can_be_taken_back(table):
    await table.run(KIRA)
    path, _ = await exported(table, "ana: /sheet export")
    await table.run("ana: /sheet set field:ac value:18")
    assert (await table.run(f"ana: /sheet import {path}")).refused
    assert "ac 18" in (await table.run("ana: /sheet show")).text
    assert "ac 15" in (await table.run(f"ana: /sheet import file:{path} replace:true")).public
    await table.run("ana: /sheet rename Copy", "ana: /sheet restore")
    assert "ac 18" in (await table.run("ana: /sheet show Kira")).text
    await table.run("gm: /encounter start system:freeform", "ana: /encounter join as:Kira")
    assert "leave" in (await table.run(f"ana: /sheet import file:{path} replace:true")).private
    assert "Twin" in (await table.run(f"ana: /sheet import file:{path} name:Twin")).public


async def test_a_large_file_is_refused_without_being_downloaded(table, monkeypatch):
    monkeypatch.setattr(discord.Attachment, "read", None)
    out = await table.run(f"ana: /sheet import {table.attach('big.json', ' ' * 600_000)}")
    assert "586 KB; the limit is 512 KB" in out.private


async def test_nobody_exports_a_strangers_sheet(table):
    out = await table.run(KIRA, "bo: /sheet export Kira", "gm: /sheet export Kira")
    assert not out.files


async def test_a_gated_sheet_passes_the_gate_both_ways_and_needs_confirming(table):
    enable = "gm: /settings system name:enferia enabled:true"
    await table.run("in arena adult", enable)
    await table.run("ana: /enferia create name:Vex body:2 magic:1 cunning:1 adult:true")
    path, _ = await exported(table, "ana: /sheet export")
    assert "adult:True" in (await table.run(f"bo: /sheet import {path}")).private
    confirmed = f"bo: /sheet import file:{path} adult:true"
    assert "Vex" in (await table.run(confirmed)).public
    assert not (await table.run("in table", "ana: /sheet export Vex")).files
    for place in ("in table", "server other\nin arena adult"):
        out = await table.run(place, confirmed.replace("bo:", "cy:", 1))
        assert out.refused and "Vex" not in out.text


async def test_the_manuals_examples_import(table):
    manual = (Path(__file__).parents[3] / "docs/sheet-files.md").read_text()
    examples = re.findall(r"```(?:toml|json)\n(.*?)```", manual, re.DOTALL)
    assert len(examples) >= 2
    for index, text in enumerate(examples):
        path = table.attach("typed.txt", text)
        out = await table.run(f"ana: /sheet import file:{path} name:Try {index}")
        assert "is imported" in out.text


async def test_a_campaign_moves_whole_and_players_must_accept_their_sheets(table):
    await table.run(VALE)
    path, before = await exported(table, "gm: /campaign export")
    assert before["options"]["mode"] == "narrative" and before["gm_orders"]
    assert (await table.run("server other", f"ana: /campaign import {path}")).refused
    out = await table.run(f"gm: /campaign import {path}")
    assert "Troll" not in out.public and "on offer to @ana" in out.public and not out.pings
    assert "no character" in (await table.run("ana: /sheet list")).text
    await table.run("ana: /sheet accept", "bo: /sheet accept")
    assert (await table.run("gm: /sheet set field:chits value:1 character:Kira")).refused
    await table.run("ana: /sheet use Kira", "bo: /sheet use Brom")
    assert (await exported(table, "gm: /campaign export"))[1] == before


async def test_the_tables_numbers_move_and_clashing_names_are_numbered(table):
    twins = [{"system": "tactile", "name": "Kira", "owner": str(owner)} for owner in (11, 22)]
    data = {"name": "Vale", "system": "tactile", "table": {"referee": 4}, "characters": twins}
    out = await table.run(f"gm: /campaign import {table.attach('v.json', json.dumps(data))}")
    assert "Kira 2 · renamed from Kira" in out.plain
    assert (await exported(table, "gm: /campaign export"))[1]["table"] == {"referee": 4}


async def test_one_bad_part_leaves_no_campaign_and_no_sheets(table):
    await table.run(VALE)
    _, good = await exported(table, "gm: /campaign export")
    await table.run("server other")
    broken = [*good["characters"], {"system": "tactile", "name": "Ox", "build": {"chits": 0}}]
    faults = {
        "characters[4].build.chits": {"characters": broken},
        "options.mode": {"options": {"mode": "loud"}},
        "deadline_hours": {"deadline_hours": -1},
    }
    for field, fault in faults.items():
        path = table.attach("bad.json", json.dumps(good | fault))
        assert field in (await table.run(f"gm: /campaign import {path}")).private
    out = await table.run("gm: /campaign show", "gm: /sheet list")
    assert "no campaign" in out.text and "no character" in out.text


async def test_an_export_holds_only_what_its_reader_may_see(table):
    await table.run(VALE, "gm: /encounter start", "gm: /encounter add character:Troll hidden:true")
    await table.run("gm: /say text:It has [[Chits+4314]] as:Troll")
    await table.run("dice 8765", "ana: /roll dice:1d9999 secret:true")
    await table.run("in vault", "gm: /campaign link", "gm: /encounter start", "gm: /say Treason")
    table.deny("ana", view_channel=True)
    mine = (await table.run("in table", "ana: /campaign export")).files
    data, story = json.loads(mine["vale.json"]), mine["vale-transcripts.md"].decode()
    assert [each["name"] for each in data["characters"]] == ["Kira"] and not data["gm_orders"]
    assert "It has" in story and not any(word in story for word in ("4321", "8765", "Treason"))
    gms = (await table.run("gm: /campaign export")).files
    assert b"4321" in gms["vale-transcripts.md"] and b"Treason" in gms["vale-transcripts.md"]
    assert not any(each["orders"] for each in json.loads(gms["vale.json"])["characters"])


async def test_an_export_reaches_threads_that_are_out_of_the_cache(table):
    await table.run(VALE, "in table/ambush", "gm: /encounter start", "gm: /say Long ago")
    guild = table.bot.get_guild(table.server.id)
    guild._remove_thread(discord.Object(table.channel.id))
    files = (await table.run("in table", "ana: /campaign export")).files
    assert b"Long ago" in files["vale-transcripts.md"]


def test_transcripts_are_zipped_and_then_the_oldest_dropped_to_fit():
    texts = [random.Random(seed).randbytes(1000).hex() for seed in range(10)]
    assert [pack("v", texts, room)[0][0].name[-3:] for room in (30_000, 15_000)] == [".md", "zip"]
    [file], kept = pack("v", texts, 5000)
    story = zipfile.ZipFile(io.BytesIO(file.data)).read("v-transcripts.md").decode()
    assert len(file.data) <= 5000 and [t for t in texts if t in story] == texts[-kept:]
    assert pack("v", texts, 10) == ([], 0)


@pytest.mark.parametrize("one", [1.0, "1.0", " １ "])
async def test_a_whole_number_may_have_a_point_wherever_it_stands(table, one):
    member = {"system": "enneazatton", "name": 7.0, "npc": one, "sheet_format": one}
    data = {"name": "Vale", "system": "enneazatton", "format": one, "characters": [member]}
    data["options"] = {"dice_needed": one}
    await table.run(f"gm: /campaign import {table.attach('v.json', json.dumps(data))}")
    _, saved = await exported(table, "gm: /campaign export")
    assert saved["options"]["dice_needed"] == 1
    assert [(each["name"], each["npc"]) for each in saved["characters"]] == [("7", True)]
