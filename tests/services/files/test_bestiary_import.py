"""`/bestiary import`, and the spreadsheets that it reads."""

import json

import pytest

from bot.engine import EditContext
from bot.engine.options import in_force
from bot.errors import Refusal
from bot.services import in_worker
from bot.services.files import foreign, spreadsheet
from bot.services.files.rows import RowReader
from bot.systems import efe, enferia, enneazatton, freeform, tactile
from bot.systems.rulefile import BUILT_IN
from tests.kit.setups import campaign, refused
from tests.services.files.test_monsters import BRINE, HIT, newt

FIFTH, _, _, D100 = BUILT_IN


def first(system, text):
    grid = spreadsheet.read(text, 10)
    context = EditContext(in_force(system.options, {}), npc=True, by_gm=True)
    return RowReader(system, context, grid).read(grid.rows[0][1])


@pytest.mark.parametrize(
    ("cell", "read"),
    [
        *[(each, "1200") for each in ("1,200", "1.200", "1\u00a0200", "1'200", "1,200.00")],
        *[(each, "7/7") for each in ("7-Jul", "07. Jul", "7/7/2025", "2025-07-07", "Jul-07")],
        *[(each, "12") for each in ("12.0", "1.2E+01", "12,00", "12 ft.", "12 (3d6+2)", "12%")],
        ("2d6+3", "2d6+3"),
    ],
)
def test_numbers(cell, read):
    assert spreadsheet.number(cell, ";") == read


@pytest.mark.parametrize("cell", ["12-Jul", "07.12.2025", "12.000"])
def test_doubtful_numbers_are_refused(cell):
    with pytest.raises(Refusal, match=cell):
        spreadsheet.number(cell, ";")


@pytest.mark.parametrize(
    ("system", "text", "shown"),
    [
        (freeform.SYSTEM, "Name\tHP\tMana\tMax mana\nA\t9\t2\t5", ["hp 9/9", "Mana 2/5"]),
        (enneazatton.SYSTEM, "name,Str,HP (max),Dodge\nA,5,7-Jul,2", ["HP 7/7", "5"]),
        (efe.SYSTEM, "name,archetype,level\nA,mage,3", ["Level 3"]),
        (enferia.SYSTEM, "name,body,magic,cunning\nA,4,1,2", ["Body 4"]),
        (tactile.SYSTEM, "name,hit\nA,3d6 hard", ["3d6, hard"]),
        (D100, "name,Spot Hidden\nA,45%", ["45"]),
        (FIFTH, "Foes;;\n\nNAME;Hit Points;Speed (ft);\nA;1.200;25;", ["HP 1200/1200", "Speed 25"]),
    ],
)
def test_every_game(system, text, shown):
    _, sheet, _ = first(system, text)
    card = f"{[str(pool) for pool in sheet.pools()]} {sheet.sections()}".replace("*", "")
    assert all(each.lower() in card.lower() for each in shown), card


def test_actions_and_notes():
    _, sheet, notes = first(
        FIFTH,
        "name,type,action,attack,damage,type,action 2,save 2,dc 2,damage 2,half 2,action 3,notes\n"
        'A,beast,Tusk,+4,1d6+2,Piercing,Snort,dex,11.0,2d4,TRUE,dagger,"One\nTwo"',
    )
    assert sheet.build.actions == {
        "Tusk": {"attack": "attack", "bonus": "4", "damage": "1d6+2", "type": "piercing"},
        "Snort": {"save": "dex_save", "against": "11", "damage": "2d4", "half": True},
    }
    assert (sheet.build.learned, notes) == (["dagger"], "One\nTwo\ntype: beast")


@pytest.mark.parametrize("heading", ["Range", "Reach", "Range (ft)", "Range 1"])
@pytest.mark.parametrize("cell", ["20", "20 ft.", "20/60", "20 ft./60 ft."])
def test_an_actions_range(heading, cell):
    _, sheet, _ = first(FIFTH, f"name,action,damage,{heading}\nA,Dart,1d4,{cell}")
    assert sheet.build.actions["Dart"]["range"] == "20"


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("name,str\nA,31", "column B"),
        ("name,action,damage,type\nA,Tusk,1d6,pointy", "column D"),
        ("name,action,damage,save\nA,Tusk,1d6,luck", "column D"),
        ("name,hp\nA,#NAME?", "saved an error"),
        ("name,hp\nA,1,200", "more cells"),
        ("name,hp,hit points\nA,1,2", "twice"),
        ('name,notes\nA,"open\nB,x', "Row 2 has a stray"),
    ],
)
def test_faults(text, fault):
    with pytest.raises(Refusal, match=fault):
        first(FIFTH, text)


@pytest.mark.parametrize(
    ("data", "name"),
    [
        (b'{"monster": [{"name": "A"}]}', "5etools"),
        (b'{"name": "A", "system": {}, "prototypeToken": {}}', "Foundry"),
        (b'<?xml version="1.0"?><compendium>', "Fight Club"),
        (b'name = "mine"\n[stats]\ngrit = 1', "/game install"),
        (b"PK\3\4...xl/workbook.xml", "Excel"),
        (b"%PDF-1.7", "PDF"),
        (b"Name;HP\nA;3", "spreadsheet"),
        (json.dumps([newt()]).encode(), "monsters"),
    ],
)
def test_other_files_are_named(data, name):
    with pytest.raises(Refusal, match=name):
        foreign.refuse_as_sheet(data)


async def test_the_command(table):
    await campaign(table, system="5e")
    rows = "sep=;\r\nName;HP;Colour\r\nBog Newt;5;green\r\nCrâne;8;\r\n"
    command = f"/bestiary import file:{table.attach('a.csv', rows.encode('utf-16'))}"
    await refused(table, f"ana: {command}", "GM")
    bad = table.attach("bad.csv", "name,hp\nOwl,3\nElk,many")
    await refused(table, f"dm: /bestiary import file:{bad}", "Row 3, column B")
    out = await table.run(f"dm: {command}")
    assert not out.public and "2 NPCs: Bog Newt, Crâne" in out.plain and "Colour" in out.plain

    file = table.attach("b.json", json.dumps([newt({"Barb": HIT})]))
    await refused(table, f"dm: /sheet import file:{file}", "/bestiary import")
    command = f"dm: /bestiary import file:{file}"
    assert "existing:replace" in (await table.run(command)).plain
    assert "Nothing is imported" in (await table.run(f"{command} existing:skip")).plain
    assert "Bog Newt (2)" in (await table.run(f"{command} existing:keep both")).plain
    assert "HP 5/5" in (await table.run("dm: /sheet show Bog Newt")).plain
    assert "1 automated" in (await table.run(f"{command} existing:replace")).plain
    assert "HP 40/40" in (await table.run("dm: /sheet show Bog Newt")).plain
    assert "Owl" not in (await table.run("dm: /bestiary list")).plain

    mine = table.attach("c.toml", 'system = "freeform"\nname = "Heron"')
    assert "1 NPC: Heron" in (await table.run(f"dm: /bestiary import file:{mine}")).plain
    adult = table.attach("d.toml", 'system = "enferia"\nname = "Duellist"')
    await refused(table, f"dm: /bestiary import file:{adult} adult:True")


@pytest.mark.parametrize("system", [D100, freeform.SYSTEM])
def test_other_columns_go_to_the_notes(system):
    _, sheet, notes = first(system, "name,Swim,Sanity Loss,Weapon\nA,40,0/1D6,Claw\nB,20,0,")
    assert notes == "Sanity Loss: 0/1D6\nWeapon: Claw" and 40 in sheet.values().values()


async def test_ten_bad_cells_are_listed_and_known_names_skipped(table):
    await campaign(table, system="d100")
    rows = "".join(f"Rat {n},many,few\n" for n in range(6))
    bad = table.attach("bad.csv", f"name,str,dex\n{rows}")
    out = await refused(table, f"dm: /bestiary import file:{bad}", "There may be more")
    assert all(f"Row {n}, column {c}" in out.plain for n in range(2, 7) for c in "BC")
    for rows in ("Owl,3,0", "Owl,4,0\nElk,9,+1D4"):
        file = table.attach("good.csv", f"name,hp,Damage Bonus\n{rows}")
        out = await table.run(f"dm: /bestiary import file:{file}")
    assert "1 NPC: Elk" in out.plain and "already: Owl" in out.plain
    assert "(Damage Bonus) is no field, so it goes to the notes" in out.plain
    assert "Damage Bonus: +1D4" in (await table.run("dm: /bestiary show Elk")).plain


def metric(table):
    text = FIFTH.text.replace('"5e"', '"house"').replace('"Fifth Edition"', '"House"')
    text = text.replace('square = 5, unit = "ft"', 'square = 2, unit = "m"')
    return f"gm: /game install file:{table.attach('house.toml', text)}"


async def test_an_installed_game_which_may_change_while_the_file_is_read(table, monkeypatch):
    await table.run(metric(table))
    await campaign(table, system="house")
    file = table.attach("b.json", json.dumps([newt({"Barb": HIT}, Speed=["30 ft."])]))
    read = in_worker.read

    async def overtaken(services, caller, work):
        haul = await read(services, caller, work)
        haul.games = {"house": "an earlier digest"}
        return haul

    with monkeypatch.context() as patched:
        patched.setattr(in_worker, "read", overtaken)
        await refused(table, f"dm: /bestiary import file:{file}", "games changed")
    out = await table.run(f"dm: /bestiary import file:{file}", "dm: /sheet show Bog Newt")
    assert "range 4 m" in out.last.plain and "Speed 12" in out.last.plain


@pytest.mark.parametrize("game", ["5e", "house"])
async def test_monsters_and_characters_move_to_another_server_unchanged(table, game):
    await table.run(metric(table))
    await campaign(table, system=game)
    actions = {"Multiattack": "The newt makes two barb attacks.", "Barb": HIT}
    file = table.attach("b.json", json.dumps([newt(actions | {"Brine (Recharge 5-6)": BRINE})]))
    out = await table.run(f"""
        dm: /bestiary import file:{file}
        ana: /sheet create name:Wren system:{game} archetype:wizard values:hp=3/9
        ana: /sheet action name:Sling attack:+4 damage:1d4 range:30
        ana: /sheet export
        dm: /sheet export character:Bog Newt
        dm: /campaign export
    """)
    paths = {name: table.attach(name, data) for name, data in out.files.items()}
    [whole] = [name for name in out.last.files if name.endswith(".json")]
    again = await table.run(f"""
        server other
        gm: /campaign import file:{paths[whole]}
        bo: /sheet import file:{paths["wren.json"]}
        bo: /sheet export
        cy: /sheet import file:{paths["bog-newt.json"]}
        cy: /sheet export character:Bog Newt
        gm: /campaign export
    """)
    assert all(again.files[name] == out.files[name] for name in ("wren.json", "bog-newt.json"))
    before, after = (json.loads(each.files[whole]) for each in (out, again))
    assert after["bestiary"] == before["bestiary"] and len(before["bestiary"]) == 1
    assert after["characters"][0]["build"] == json.loads(out.files["wren.json"])["build"]


async def test_a_game_for_adults_needs_the_confirmation(table):
    await table.run("in arena adult\ngm: /settings system name:enferia enabled:true")
    await campaign(table, system="enferia")
    file = table.attach("a.csv", "name,archetype\nWarden,sentinel")
    await refused(table, f"dm: /bestiary import file:{file}", "adult:True")
    assert "1 NPC" in (await table.run(f"dm: /bestiary import file:{file} adult:True")).plain
    await table.run("gm: /settings system name:enferia enabled:false")
    await refused(table, f"dm: /bestiary import file:{file} adult:True existing:replace")
