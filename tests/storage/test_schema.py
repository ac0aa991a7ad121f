"""The migrations, and what the schema itself forbids."""

import asyncio
import importlib
import pkgutil
import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Table, delete, insert, text
from sqlalchemy.exc import IntegrityError

import bot.storage
from bot.errors import Refusal
from bot.storage import migrate, tables
from bot.storage.database import Database
from bot.storage.engines import file_url
from tests.storage.samples import GUILD, dump, fill

SQLITE_DDL = "SELECT sql FROM sqlite_master WHERE tbl_name != 'alembic_version' AND sql NOT NULL"
POSTGRES_DDL = """
SELECT indexdef FROM pg_indexes WHERE schemaname = 'public' AND tablename != 'alembic_version'
UNION ALL SELECT conrelid::regclass || pg_get_constraintdef(oid) FROM pg_constraint
  WHERE contype = 'f'
UNION ALL SELECT concat_ws(' ', table_name, column_name, data_type, is_nullable, column_default)
  FROM information_schema.columns WHERE table_schema = 'public' AND table_name != 'alembic_version'
"""


async def definitions(tx):
    rows = await tx.all(text(SQLITE_DDL if tx.is_sqlite else POSTGRES_DDL))
    # SQLite writes an added column on the line of the closing bracket.
    texts = [row[0].removesuffix(")").strip() for row in rows]
    # SQLite writes an added column on the line of the one before.
    return sorted(sorted(part.strip() for part in re.split(r"[\n,]+ ?\n?", sql)) for sql in texts)


async def test_the_migrations_make_exactly_the_declared_schema(database):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), tables.metadata)

    async def declared(tx):
        await tx.connection.run_sync(tables.metadata.drop_all)
        await tx.connection.run_sync(tables.metadata.create_all)
        return await definitions(tx)

    assert await database.read(lambda tx: tx.connection.run_sync(differences)) == []
    # Alembic does not compare an index's condition, nor AUTOINCREMENT.
    assert await database.read(definitions) == await database.write(0, declared)


def test_the_schema_lists_the_tables_of_every_module():
    modules = [f"bot.storage.{found.name}" for found in pkgutil.iter_modules(bot.storage.__path__)]
    values = [value for name in modules for value in vars(importlib.import_module(name)).values()]
    assert {value for value in values if isinstance(value, Table)} == set(tables.TABLES)


def test_file_names_give_the_revisions_in_order():
    scripts = ScriptDirectory(migrate.FOLDER).walk_revisions()
    assert [script.revision for script in scripts][::-1] == migrate.revisions()


async def test_starting_together_migrates_once(postgres, caplog):
    url = postgres.new_database()
    caplog.set_level("INFO", "bot.storage.migrate")
    async with Database(url) as one, Database(url) as two, Database(url) as three:
        await asyncio.gather(one.prepare(), two.prepare(), three.prepare())
    assert caplog.text.count("Migrated the database") == 1


async def test_a_database_from_a_later_release_is_refused(database, url):
    newer = text("UPDATE alembic_version SET version_num = '9999'")
    await database.write(0, lambda tx: tx.write(newer))
    async with Database(url) as again:
        with pytest.raises(Refusal, match="newer Turnkeeper"):
            await again.prepare()


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    """Adds a migration with this body."""

    def release(body):
        folder = shutil.copytree(migrate.FOLDER, tmp_path / "migrations")
        (folder / "versions/r9000_next.py").write_text(
            "import sqlalchemy as sa\nfrom alembic import op\n"
            f"revision, down_revision = '9000', {migrate.revisions()[-1]!r}\n"
            f"def upgrade():\n    {body}\n"
        )
        monkeypatch.setattr(migrate, "FOLDER", folder)

    return release


async def filled(path):
    async with Database(file_url(path)) as database:
        await database.prepare()
        await fill(database)
        return await dump(database)


async def test_a_migration_keeps_a_copy_and_rebuilds_a_table_without_loss(tmp_path, next_release):
    before, was = await filled(tmp_path / "live.db"), migrate.revisions()[-1]
    assert not list(tmp_path.glob("*before*")), "a new database needs no copy"
    next_release(
        "with op.batch_alter_table('encounters', recreate='always') as table:\n"
        "        table.add_column(sa.Column('mood', sa.Text()))"
    )
    async with Database(file_url(tmp_path / "live.db")) as database:
        await database.prepare()
        assert await database.revision() == "9000"
        assert await dump(database) == before
    (kept,) = tmp_path.glob("live.before-9000-*")
    async with Database(file_url(kept)) as copy:
        assert await copy.revision() == was
        assert await dump(copy) == before


@pytest.mark.parametrize(
    "body",
    ["op.drop_table('log'); op.execute('nonsense')", "op.execute('DELETE FROM encounters')"],
)
async def test_a_bad_migration_changes_nothing(tmp_path, next_release, body):
    before = await filled(tmp_path / "live.db")
    next_release(body)
    async with Database(file_url(tmp_path / "live.db")) as database:
        with pytest.raises(Refusal):
            await database.prepare()
        assert await dump(database) == before


async def test_a_table_that_is_not_ours_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "play.db")) as other:
        other.executescript(
            "CREATE TABLE sandbox_memory (x); INSERT INTO sandbox_memory VALUES (7)"
        )
        await filled(tmp_path / "play.db")
        assert other.execute("SELECT x FROM sandbox_memory").fetchall() == [(7,)]


@pytest.mark.parametrize(
    ("table", "forbidden", "allowed"),
    [
        (tables.encounters, {"id": 2}, {"live": False}),
        (tables.seats, {"seat_id": 2}, {"live": False}),
        (tables.characters, {"id": 2, "deleted_at": None}, {"owner_id": 5}),
        (tables.log, {}, {"version": 2}),
        (tables.log, {"encounter_id": 9, "version": 2}, {"encounter_id": 1}),
        (tables.campaign_channels, {}, {"channel_id": 5}),
        (tables.requests, {}, {"id": 5}),
    ],
    ids=["live encounter", "live seat", "name", "version", "orphan", "campaign", "request"],
)
async def test_invariants(database, table, forbidden, allowed):
    await fill(database)
    await database.write(
        GUILD, lambda tx: tx.write(tables.characters.update().values(deleted_at=None))
    )
    row = (await dump(database))[table.name][0] | forbidden
    with pytest.raises(IntegrityError):
        await database.write(GUILD, lambda tx: tx.write(insert(table), row))
    await database.write(GUILD, lambda tx: tx.write(insert(table), row | allowed))
    assert len((await dump(database))[table.name]) == 2


async def test_deleting_an_encounter_takes_its_seats_and_log(database):
    await fill(database)
    await database.write(GUILD, lambda tx: tx.write(delete(tables.encounters)))
    left = await dump(database)
    assert not left["seats"] and not left["log"] and left["characters"]
