"""The real commands give the same messages on PostgreSQL as on SQLite."""

from pathlib import Path

import pytest

from bot.storage.engines import file_url
from tests.storage.samples import table_on

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.play"))

CAMPAIGN = """
gm: /settings gm-role role:Referees
gm: /campaign start name:Road system:freeform
gm: /campaign deadline hours:2 then:pass
gm: /campaign gm user:cy
ana: /freeform create name:Kira values:hp=18/18 init=3
ana: /freeform create name:Spare values:hp=1/1
bo: /freeform create name:Bram values:hp=24/24
gm: /freeform create name:Goblin values:hp=7/7 npc:true
ana: /sheet list
ana: /sheet use character:Kira
ana: /sheet set field:hp value:17
gm: /sheet set field:hp value:16 character:Kira
ana: /sheet rename name:Zoë character:Spare
ana: /sheet transfer user:bo character:Zoë
bo: /sheet accept
bo: /sheet delete character:Zoë
bo: /sheet restore
bo: /sheet use character:Bram
ana: /macro set name:sword dice:1d8+3
ana: /macro set name:bow dice:1d6 scope:character
ana: /macro list
ana: /roll sword
ana: /roll 1d20 secret:true
ana: /say text:I leap [[1d20+3]]
ana: /rolls
ana: /macro remove name:sword
gm: /encounter start
ana: /encounter join initiative:20
bo: /encounter join initiative:10
gm: /encounter add character:Goblin initiative:5 hidden:true
gm: /encounter begin
ana: /freeform change value:hp amount:-5 target:Bram
gm: /encounter undo
ana: /waiting
wait 61m
wait 60m
restart
bo: /orders set when:turn do:pass
ana: /away until:3d
ana: /away
gm: /encounter pause
gm: /encounter resume
gm: /freeform change value:hp amount:-4 target:Kira
bo: /encounter recap
bo: /encounter log
bo: /encounter status
bo: /encounter leave
gm: /encounter end
gm: /encounter undo
gm: /encounter end
ana: /sheet export
ana: /sheet import file:{sheet}
ana: /sheet show character:Kira
gm: /campaign export
gm: /campaign show
ana: /privacy export
bo: /privacy delete confirm:true
gm: /campaign end
wait 2d
"""


async def play_on_both(postgres, tmp_path, script):
    played = []
    for number, url in enumerate([file_url(tmp_path / "game.db"), postgres.new_database()]):
        (folder := tmp_path / str(number)).mkdir()
        async with table_on(url, folder) as table:
            played.append(await table.run(script))
    assert repr(played[1]) == repr(played[0])
    assert played[1].files == played[0].files
    return played[1]


async def test_a_campaign_with_deadlines_undo_and_every_sheet_command(postgres, tmp_path):
    sheet = tmp_path / "sheet.json"
    sheet.write_text('{"turnkeeper": "sheet", "system": "freeform", "name": "Imported"}')
    out = await play_on_both(postgres, tmp_path, CAMPAIGN.format(sheet=sheet))
    assert "⛔" not in out.text
    assert out.plain.count("Reminder for Kira") == out.plain.count("Time ran out for Kira") == 1
    assert "hp 12/18" in out.lines[-7][0].text  # 16, less the GM's 4, on the stored sheet.


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
async def test_each_example(postgres, tmp_path, example):
    out = await play_on_both(postgres, tmp_path, example.read_text(encoding="utf-8"))
    assert out.pings or "Begin" in out.last.buttons  # One stops at its lobby, to be simulated.
