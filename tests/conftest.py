import asyncio

import pytest

# The fixtures import the bot themselves, so that tests of the rules alone need not load it.


@pytest.fixture(scope="session")
def migrated_database(tmp_path_factory):
    """An empty database, migrated once and copied for each test."""
    from bot.app import create_bot
    from bot.config import Settings

    async def migrate():
        bot = create_bot(Settings(database={"url": f"sqlite:///{path}"}))
        async with bot:
            await bot.services.database.prepare()

    path = tmp_path_factory.mktemp("migrated") / "empty.db"
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(migrate())
    return path


@pytest.fixture
async def table(tmp_path, migrated_database):
    """The bot on a simulated Discord; tests/kit/discord_table.py says how to use it."""
    from tests.kit.discord_table import open_table

    async with open_table(tmp_path / "table.db", template=migrated_database) as table:
        yield table
