import shutil

import pytest

from tests.faults.fights import Fights
from tests.kit.loopback import Loopback


@pytest.fixture
async def discord():
    async with Loopback() as server:
        yield server


@pytest.fixture
def fights(discord, tmp_path, migrated_database):
    fights = Fights(discord, tmp_path)
    shutil.copy(migrated_database, fights.path)
    return fights


@pytest.fixture
async def bot(discord, fights, tmp_path):
    async with discord.bot(tmp_path) as process:
        await discord.ready()
        yield process
    assert "Unexpected error" not in process.output, process.output
