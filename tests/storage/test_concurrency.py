"""Many actions at once, through the services, on both databases."""

import asyncio
from contextlib import suppress
from functools import partial

import pytest
from sqlalchemy import text
from sqlalchemy.exc import DBAPIError

from bot.errors import Refusal
from bot.services import buttons, campaigns, startup
from bot.services.call import Repeated
from bot.services.encounter import model as fights
from bot.services.play import answers, moves
from bot.services.timers import deadlines, outbox
from bot.storage import housekeeping
from bot.storage.database import Database
from bot.storage.outages import Outage
from bot.systems.freeform.moves import Change, GmAdjust
from tests.storage.samples import ANA, GM, GUILD, begin_fight, caller, dump, services_on


@pytest.fixture
async def rival(database, url):
    """What a second process would have: its own connections and its own queue."""
    async with Database(url) as other:
        yield other


def wound(channel, amount):
    ruling = GmAdjust(what=Change(value="hp", amount=f"-{amount}"), target=f"Hero {channel}-0")
    return lambda call: moves.act(call, "freeform", ruling)


async def test_200_concurrent_actions_all_count(database, rival):
    pair = services_on(database), services_on(rival)
    tables = [(channel, GUILD + channel % 3) for channel in range(1, 6)]
    for channel, guild in tables:
        await begin_fight(pair[0], channel, guild)
    logged = len((await dump(database))["log"])
    await asyncio.gather(
        *(
            pair[amount % 2].write(
                caller(GM, channel, guild, request=100 * channel + amount), wound(channel, amount)
            )
            for amount in range(1, 41)
            for channel, guild in tables
        )
    )
    assert len((await dump(database))["log"]) == logged + 200
    for channel, guild in tables:
        encounter = await pair[0].read(caller(GM, channel, guild), fights.here)
        assert encounter.fight.seats[0].sheet.pools()[0].current == 1000 - 40 * 41 // 2


@pytest.mark.parametrize("processes", [1, 2])
async def test_two_racing_answers_to_one_prompt_apply_once(database, rival, processes):
    pair = services_on(database), services_on(rival if processes == 2 else database)
    button = (await begin_fight(pair[0])).rows[0][0]
    logged = len((await dump(database))["log"])
    press = partial(buttons.press, verb=button.verb, argument=button.argument)
    replies = await asyncio.gather(
        *(press(services, caller=caller(ANA, request=n)) for n, services in enumerate(pair, 1))
    )
    (refused,) = [reply for reply in replies if reply.private]
    assert "out of date" in refused.text
    assert len((await dump(database))["log"]) == logged + 1


@pytest.mark.parametrize(("user", "use_case"), [(GM, wound(1, 5)), (ANA, answers.pass_turn)])
async def test_a_request_that_two_processes_get_is_answered_by_one(database, rival, user, use_case):
    pair = services_on(database), services_on(rival)
    await begin_fight(pair[0])
    logged = len((await dump(database))["log"])
    outcomes = await asyncio.gather(
        *(services.write(caller(user, request=7), use_case) for services in pair),
        return_exceptions=True,
    )
    assert sorted(type(outcome).__name__ for outcome in outcomes) == [Repeated.__name__, "Reply"]
    assert len((await dump(database))["log"]) == logged + 1


async def test_a_deadline_that_two_processes_see_fires_and_is_posted_once(database, rival):
    now = [1_800_000_000]
    pair = [services_on(each, lambda: now[0]) for each in (database, rival)]
    await pair[0].write(caller(GM), lambda call: campaigns.start(call, "Road", "freeform"))
    await pair[0].write(caller(GM), lambda call: campaigns.set_deadline(call, 2, "pass"))
    encounter_id = (await begin_fight(pair[0])).receipt.encounter_id

    async def attend(services):
        await services.write(caller(None), lambda call: deadlines.tick(call, encounter_id, 0))
        return await services.write(caller(None), lambda call: outbox.claim(call, encounter_id))

    for said in ("Reminder", "Time ran out"):
        now[0] += 3600
        (post,) = filter(None, await asyncio.gather(*map(attend, pair)))
        assert post.text.count(said) == 1
        await outbox.mark_posted(pair[0], post.receipt)


async def test_start_up_work_happens_once_and_again_after_a_failure(database, rival):
    done = []

    async def sync():
        await asyncio.sleep(0.01)
        done.append(1)

    async def fail():
        raise ConnectionResetError

    with pytest.raises(ConnectionResetError):  # Discord's failure is not blamed on the database.
        await startup.once_per_change(services_on(database), "commands", "a", fail)
    await asyncio.gather(
        *(startup.once_per_change(services_on(d), "commands", "a", sync) for d in (database, rival))
    )
    assert done == [1]


def note(name, then=None):
    async def work(tx):
        await housekeeping.remember(tx, name, "x")
        if then:
            await then()

    return work


async def notes(database):
    return [row["name"] for row in (await dump(database))["meta"]]


@pytest.mark.parametrize("error", [Refusal("No."), KeyError(), asyncio.CancelledError()])
async def test_failed_work_leaves_no_trace_and_spares_its_neighbours(database, error):
    async def fail():
        raise error

    works = [note("a"), note("b", fail), note("c"), note("d", fail)]
    outcomes = await asyncio.gather(*(database.write(1, w) for w in works), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [type(None), type(error)] * 2
    await asyncio.gather(database.write(1, note("e", fail)), return_exceptions=True)
    assert await notes(database) == ["a", "c"]


async def test_a_failed_query_fails_its_own_work_alone_even_if_caught(database):
    async def careless(tx):
        with suppress(DBAPIError):
            await tx.all(text("SELECT * FROM nowhere"))

    works = [careless, note("a"), careless, note("b")]
    outcomes = await asyncio.gather(*(database.write(1, w) for w in works), return_exceptions=True)
    assert [isinstance(outcome, DBAPIError) for outcome in outcomes] == [True, False] * 2
    assert await notes(database) == ["a", "b"]


async def test_work_cancelled_while_it_waits_never_runs(database):
    began, go = asyncio.Event(), asyncio.Event()

    async def hold():
        began.set()
        await go.wait()

    first = asyncio.create_task(database.write(1, note("a", hold)))
    await began.wait()
    cancelled, last = (asyncio.create_task(database.write(1, note(name))) for name in "bc")
    await asyncio.sleep(0)
    cancelled.cancel()
    go.set()
    await asyncio.gather(first, last)
    assert await notes(database) == ["a", "c"]


async def test_work_cancelled_midway_does_not_block_the_next(database):
    began = asyncio.Event()

    async def dawdle():
        began.set()
        await asyncio.sleep(0.05)

    task = asyncio.create_task(database.write(1, note("a", dawdle)))
    await began.wait()
    task.cancel()
    await database.write(1, note("b"))
    assert "b" in await notes(database)


async def test_closing_finishes_what_was_asked_and_refuses_the_rest(database, rival):
    asked = [asyncio.create_task(rival.write(1, note(f"{n:02}"))) for n in range(40)]
    await asyncio.sleep(0)
    await rival.close()
    await asyncio.gather(*asked)
    with pytest.raises(Outage, match="restarting, so nothing was changed"):
        await rival.write(1, note("late"))
    assert await notes(database) == [f"{n:02}" for n in range(40)]


async def test_a_stuck_guild_does_not_hold_up_another_on_postgres(postgres):
    go = asyncio.Event()
    async with Database(postgres.new_database()) as database:
        await database.prepare()
        stuck = asyncio.gather(*(database.write(1, note(f"{n}", go.wait)) for n in range(30)))
        await asyncio.sleep(0)
        await database.write(2, note("other"))
        assert await notes(database) == ["other"]
        go.set()
        await stuck
