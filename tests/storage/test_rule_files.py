"""On both databases: what is open when a version is replaced, and what is kept afterwards."""

from bot.storage.database import Database
from tests.services.games.lantern import CAST, FIGHT, FIRST, SECOND, install
from tests.storage.samples import dump, table_on


async def test_a_lobby_a_question_and_a_deadline_outlast_their_version(url, tmp_path):
    async with table_on(url, tmp_path) as table:
        await install(table)
        await install(table, FIRST.replace("lantern", "spare").replace("Lantern", "Spare"))
        await table.run("gm: /game remove name:spare", "gm: [Remove the game]")
        lobby, begin = FIGHT.replace("dm:", "gm:").strip().rsplit("\n", 1)
        await table.run(
            "gm: /campaign start name:Night system:lantern",
            "gm: /campaign deadline hours:1 then:pass",
            CAST.replace("dm:", "gm:"),
            "bo: /sheet create name:Wren system:lantern",
        )
        asked = await table.run("gm: /ask check:flip who:Wren")
        await table.run(lobby)
        [data, *_] = (await table.run("gm: /campaign export")).files.values()
        await install(table, SECOND)
        assert "Flip" in (await table.press("bo", "Roll", on=asked)).public
        assert "Wren" in (await table.run("bo: /party")).text
        await table.run(begin, "wait 61m", "gm: /use action:strike target:Kira")
        assert "6/10" in (await table.run("ana: /sheet show")).plain
        await table.run("gm: /encounter end")
        assert "6/20" in (await table.run("ana: /sheet show")).plain
        assert "Wraith" in (await table.run("ana: /recap")).text

        line = f"gm: /campaign import file:{table.attach('night.json', data)} name:Day rules:file"
        assert "`power` is not in the file" in (await table.run("in hall", line)).private
    async with Database(url) as database:
        assert sorted(row["text"] for row in (await dump(database))["rule_files"]) == [
            FIRST,
            SECOND,
        ]
