"""Scenes change a fight in place, and its parse is kept: neither may outlast a failed step."""

import pytest
from pydantic import ValidationError

from bot.errors import Refusal
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.play import answers, undo
from bot.storage.database import Database
from bot.storage.engines import file_url
from tests.storage.samples import ANA, GM, begin_fight, caller, dump, services_on


@pytest.fixture
async def services(tmp_path, migrated_database):
    path = tmp_path / "bot.db"
    path.write_bytes(migrated_database.read_bytes())
    async with Database(file_url(path)) as database:
        services = services_on(database)
        await begin_fight(services)
        yield services


async def loaded(services):
    return (await services.read(caller(ANA), fights.here)).fight


async def refuse_before_commit(encounter):
    raise Refusal("No.")


async def refuse_after_commit(encounter):
    await commit(encounter)
    raise Refusal("No.")


async def commit_an_invalid_state(encounter):
    encounter.fight.state.rounds.number = "many"
    await commit(encounter)


async def commit_an_invalid_table(encounter):
    encounter.fight.table["tokens"] = "many"
    await commit(encounter)


@pytest.mark.filterwarnings("ignore:Pydantic serializer warnings")
@pytest.mark.parametrize(
    ("fail", "error"),
    [
        (refuse_before_commit, Refusal),
        (refuse_after_commit, Refusal),
        (commit_an_invalid_state, ValidationError),
        (commit_an_invalid_table, ValidationError),
    ],
)
async def test_a_failed_step_stores_nothing_and_the_next_load_is_unchanged(services, fail, error):
    stored = await dump(services.database)
    state = stored["encounters"][0]["state"]
    assert state in services.parsed

    async def step(call):
        encounter = await fights.here(call)
        scene = encounter.scene
        scene.fight.seats[0].sheet.move_to("hp", 1)
        scene.system.pass_turn(scene, scene.fight.seats[0])
        await fail(encounter)

    with pytest.raises(error):
        await services.write(caller(ANA), step)
    assert await dump(services.database) == stored
    assert (await loaded(services)).model_dump_json() == state


async def test_no_two_loads_share_a_fight(services):
    async def change_after_commit(call):
        encounter = await fights.here(call)
        await commit(encounter)
        encounter.fight.seats[0].name = "Changed"

    await services.write(caller(ANA), change_after_commit)
    for _ in range(2):
        fight = await loaded(services)
        assert fight.seats[0].name == "Hero 1-0"
        fight.seats[0].name = "Changed"


async def test_each_of_two_commits_in_one_call_has_its_own_events_and_snapshot(services):
    async def wound_twice(call):
        encounter = await fights.here(call)
        for left in (900, 800):
            encounter.fight.seats[0].sheet.move_to("hp", left)
            encounter.scene.report("wound", "Ouch.")
            assert len((await commit(encounter)).entry.events) == 1

    await services.write(caller(ANA), wound_twice)
    await services.write(caller(ANA), answers.pass_turn)
    for left in (800, 900, 1000):
        await services.write(caller(GM), undo.undo)
        assert (await loaded(services)).seats[0].sheet.named("hp") == left
