"""A full disk and a lost PostgreSQL: an honest refusal, then recovery with no restart."""

import asyncio
import os
import signal
from contextlib import contextmanager

import pytest
from sqlalchemy import text

from bot.errors import Refusal
from bot.services.play import answers
from bot.storage import characters, housekeeping
from bot.storage.database import Database
from bot.storage.engines import file_url
from bot.storage.outages import Outage
from tests.storage.samples import ANA, begin_fight, caller, dump, services_on

END_OTHER_CONNECTIONS = text(
    "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
    "WHERE datname = current_database() AND pid != pg_backend_pid()"
)


@pytest.fixture
async def sqlite(tmp_path):
    async with Database(file_url(tmp_path / "test.db")) as database:
        await database.prepare()
        yield database


@pytest.fixture
async def remote(postgres):
    async with Database(postgres.new_database()) as database:
        await database.prepare()
        yield database


def store(database, name, size=1):
    return database.write(1, lambda tx: housekeeping.remember(tx, name, "x" * size))


async def names(database):
    return [row["name"] for row in (await dump(database))["meta"]]


async def test_a_full_disk_stores_exactly_the_work_that_it_acknowledges(sqlite):
    async def swallowing(tx):
        try:
            await housekeeping.remember(tx, "swallowed", "x" * 10**6)
        except Refusal:
            return "fine"

    await sqlite.write(1, lambda tx: tx.all(text("PRAGMA max_page_count = 1")))  # No growth.
    outcomes = await asyncio.gather(
        store(sqlite, "a"), store(sqlite, "big", 10**6), store(sqlite, "c"), return_exceptions=True
    )
    assert "disk is full, so nothing was changed" in str(outcomes[1])
    assert all(outcome is None or isinstance(outcome, Outage) for outcome in outcomes)
    stored = [name for name, failed in zip(("a", "big", "c"), outcomes, strict=True) if not failed]
    with pytest.raises(Outage):
        await sqlite.write(1, swallowing)
    assert await names(sqlite) == stored

    await sqlite.write(1, lambda tx: tx.all(text("PRAGMA max_page_count = 1000000")))
    await store(sqlite, "later", 10**6)
    assert await names(sqlite) == [*stored, "later"]


@contextmanager
def files_limited_to(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


async def test_a_commit_that_the_disk_refuses_costs_no_turn(sqlite, capsys):
    services = services_on(sqlite)
    await begin_fight(services)
    before = await dump(sqlite)
    journal = os.stat(f"{sqlite.path}-wal").st_size  # noqa: PTH116
    with files_limited_to(journal), pytest.raises(Outage, match="disk is failing or full"):
        await services.write(caller(ANA, request=1), answers.pass_turn)
    assert await dump(sqlite) == before
    await services.write(caller(ANA, request=2), answers.pass_turn)
    assert len((await dump(sqlite))["log"]) == len(before["log"]) + 1


async def test_postgres_stopping_and_starting(postgres, remote):
    services = services_on(remote)
    await begin_fight(services)
    before = await dump(remote)
    postgres.stop()
    try:
        for attempt in (services.write, services.read):
            with pytest.raises(Outage, match="cannot reach its database, so nothing was changed"):
                await attempt(caller(ANA), answers.pass_turn)
    finally:
        postgres.start()
    assert await dump(remote) == before
    await services.write(caller(ANA), answers.pass_turn)
    postgres.stop()
    postgres.start()
    await store(remote, "a restart between two commands goes unnoticed")
    assert len((await dump(remote))["log"]) == len(before["log"]) + 1


@pytest.mark.parametrize(
    ("more_to_write", "said"), [(True, "nothing was changed"), (False, "cannot tell whether")]
)
async def test_postgres_lost_in_a_transaction_or_its_commit(postgres, remote, more_to_write, said):
    async def work(tx):
        await housekeeping.remember(tx, "a", "x")
        postgres.stop("immediate")
        postgres.start()
        if more_to_write:
            await housekeeping.remember(tx, "b", "x")

    with pytest.raises(Outage, match=said):
        await remote.write(1, work)
    await store(remote, "later")
    assert await names(remote) == ["later"]


@pytest.mark.parametrize(("state", "said"), [("53100", "disk is full"), ("40P01", "too busy")])
async def test_postgres_names_its_trouble(remote, state, said):
    trouble = text(f"DO $$ BEGIN RAISE SQLSTATE '{state}'; END $$")
    with pytest.raises(Outage, match=f"{said}, so nothing was changed"):
        await remote.write(1, lambda tx: tx.write(trouble))


async def test_an_address_may_hold_libpqs_parameters(postgres):
    query = (
        "?sslmode=prefer&channel_binding=prefer&connect_timeout=5&keepalives=1&gssencmode=disable"
        "&application_name=my+bot&options=-c%20work_mem%3D7MB&target_session_attrs=read-write"
    )
    asked = text("SELECT current_setting('application_name'), current_setting('work_mem')")
    async with Database(postgres.new_database() + query) as database:
        assert await database.read(lambda tx: tx.first(asked)) == ("my bot", "7MB")


async def test_a_read_that_reconnects_still_sees_one_moment(postgres, remote):
    level = text("SHOW transaction_isolation")
    for _ in range(2):
        assert await remote.read(lambda tx: tx.first(level)) == ("repeatable read",)
        await remote.write(1, lambda tx: tx.all(END_OTHER_CONNECTIONS))


async def test_a_fault_in_a_query_is_not_called_an_outage(database):
    with pytest.raises(Exception, match="nowhere") as caught:
        await database.write(1, lambda tx: tx.write(text("DELETE FROM nowhere")))
    assert not isinstance(caught.value, Refusal)


async def test_a_null_character_is_refused_by_postgres(remote):
    with pytest.raises(Refusal, match="null character"):
        await remote.read(lambda tx: characters.named(tx, 1, "a\0b"))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda url: url + "x", "does not exist"),
        (lambda url: url + "?nonsense=1", "nonsense"),
        (lambda url: url + "?sslmode=require", "SSL"),
        (lambda url: url + "?channel_binding=require", "SSL"),
        (lambda url: url + "?sslmode=verify-full&sslrootcert=system", "SSL"),
        (lambda url: url + "?sslmode=verify-full&sslrootcert=gone.pem", "No such file"),
        (lambda url: url + "?sslmode=always", "sslmode"),
    ],
)
async def test_a_wrong_address_gets_one_sentence_without_the_password(postgres, change, said):
    url = change(postgres.new_database()).replace("@", ":hush@")
    async with Database(url) as database:
        with pytest.raises(Refusal, match=said) as caught:
            await database.prepare()
    assert "hush" not in str(caught.value) and "\n" not in str(caught.value)
