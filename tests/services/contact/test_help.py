from types import SimpleNamespace

from bot.services import startup
from bot.services.command_mentions import tappable
from bot.storage import housekeeping
from bot.storage.database import Database
from bot.storage.engines import file_url
from bot.ui.tree import sync_commands
from tests.storage.samples import services_on

ENFERIA_ON = "gm: /settings system name:enferia enabled:true"


def id_of(table, name):
    return table.env.backend.commands[None][name, 1]["id"]


async def test_every_page_is_a_pick_away_on_one_private_panel(table):
    first = await table.run("ana: /help")
    (panel,) = first.messages
    assert f"</sheet create:{id_of(table, 'sheet')}>" in panel.message.embeds[0]["description"]
    assert "So does /sheet create.\n" in panel.text and "`/roll 1d20+5`" in panel.text
    await table.run("restart")
    for label in reversed(
        [each for each in panel.buttons if each not in ("Practice", "New character")]
    ):
        (page,) = (await table.run(f"ana: [{label}]")).messages
        assert page.private and page.message.id == panel.message.id and not page.files
        assert page.text.startswith(label + "\n")
    assert (await table.run("ana: /help topic:sheet")).text.startswith("Sheets\n")


async def test_a_commands_name_finds_its_topic(table):
    titles = {"bestiary": "Between fights", "/ask": "Between fights", "Recap": "The story"}
    for typed, title in titles.items():
        assert (await table.run(f"ana: /help topic:{typed}")).text.startswith(title + "\n")


async def test_only_whole_commands_are_mentioned_and_adult_ones_only_inside_the_gate(table):
    def shown(text, adult):
        place = SimpleNamespace(adult=adult)
        return tappable(SimpleNamespace(services=table.bot.services, place=place), text)

    assert shown("`/enferia create`", True) == f"</enferia create:{id_of(table, 'enferia')}>"
    for text in ("`/enferia create`", "`/sheet`", "`/roll sword`", "`/nothing`"):
        assert shown(text, False) == text


async def test_a_start_that_skips_the_sync_knows_the_ids(table):
    known = dict(table.bot.services.commands)
    before = len(table.env.http_requests)
    for _ in range(2):
        table.bot.services.commands.clear()
        await sync_commands(table.bot, always=False)
        assert table.bot.services.commands == known
    assert len(table.env.http_requests) == before + 1


async def test_a_database_with_no_ids_syncs_once_for_every_process(tmp_path):
    answers = [{"help": 7}]

    async def sync():
        return answers.pop()

    url = file_url(tmp_path / "shared.db")
    async with Database(url) as one, Database(url) as other:
        await one.prepare()
        await one.write(0, lambda tx: housekeeping.remember(tx, "commands", "same"))
        for database in (one, other):
            ids = await startup.once_per_change(services_on(database), "commands", "same", sync)
            assert ids == {"help": 7}


async def test_an_unknown_game_points_to_the_nearest_that_will_do(table):
    await table.run(ENFERIA_ON)
    sheet = table.attach("kira.toml", 'system = "fate"\nname = "Kira"')
    assert "use `freeform`" in (await table.run(f"gm: /sheet import file:{sheet}")).private
    for command in (
        "/campaign start name:Strahd system:",
        "/encounter start system:",
        "/settings system enabled:true name:",
        "/help topic:",
    ):
        for typed in ("Pathfinder", "fate", "enfera"):
            text = (await table.run(f"gm: {command}{typed}")).private
            assert "use `freeform`" in text and "enferia" not in text.lower()
            assert text.lower().count("tactile") <= 1 and "/game install" in text
        for typed in ("dnd", "D&D"):
            assert (await table.run(f"gm: {command}{typed}")).private.endswith("mean **5e**?")
        for typed, meant in (("tactle", "tactile"), ("enea", "enneazatton"), ("eef", "efe")):
            text = (await table.run(f"gm: {command}{typed}")).private
            assert text.endswith(f"Did you mean **{meant}**?")
    out = await table.run("in arena adult", "gm: /encounter start system:enfera")
    assert out.private.endswith("Did you mean **enferia**?")
    await table.run("gm: /settings system name:freeform enabled:false")
    out = await table.run("gm: /encounter start system:fate", "gm: /help topic:fate")
    assert "freeform" not in out.text.lower() and "Freeform" not in out.buttons
