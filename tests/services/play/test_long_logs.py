"""Logs that take many pages, and questions that nobody answers."""

import json

import pytest

from bot.services.play import asides
from bot.services.privacy import redaction
from bot.storage import encounters, log
from bot.storage.outages import BUSY, Outage
from tests.storage.samples import everything_in

FIGHT = """
ana: /freeform create name:Kira values:hp=9/9
gm: /encounter start system:freeform
ana: /encounter join
gm: /say The first of Kira's days
ana: /say Mine alone
ana: /sheet rename Vesna
gm: /say Kira is Vesna now
gm: /say The last day
"""


@pytest.mark.parametrize(("limit", "size"), [("PAGE_ROWS", 1), ("PAGE_SIZE", 1)])
async def test_pages_end_at_either_limit_and_miss_nothing(table, monkeypatch, limit, size):
    await table.run(FIGHT)
    monkeypatch.setattr(log, limit, size)

    async def read(tx):
        row = await encounters.live_in(tx, table.server.id, table.channel.id)
        every = [step.version async for step in log.every_entry(tx, row)]
        return len(await log.entries(tx, row)), every == list(range(1, row.version + 1))

    assert await table.bot.services.database.read(read) == (1, True)


async def test_a_long_recap_keeps_the_newest_and_points_to_the_log(table, monkeypatch):
    await table.run(FIGHT)
    assert "/encounter log" not in (await table.run("bo: /encounter recap")).private
    monkeypatch.setattr(log, "PAGE_ROWS", 2)
    recap = (await table.run("bo: /encounter recap")).private
    assert recap.index("/encounter log") < recap.index("Vesna now") < recap.index("last day")
    assert "first of" not in recap


async def test_an_erasure_that_is_cut_short_says_so_and_can_be_finished(table, monkeypatch):
    await table.run(FIGHT)
    monkeypatch.setattr(log, "PAGE_ROWS", 1)
    rewrite, pages = redaction.erasure.rewrite_entries, []

    async def fail_once(*arguments):
        pages.append(arguments)
        if len(pages) == 3:
            raise Outage(BUSY)
        await rewrite(*arguments)

    monkeypatch.setattr(redaction.erasure, "rewrite_entries", fail_once)
    assert "did not finish" in (await table.run("ana: /privacy delete confirm:True")).private
    assert "is erased" in (await table.run("ana: /privacy delete confirm:True")).private
    stored = await everything_in(table.bot.services.database)
    assert not any(word in stored for word in ("Kira", "Vesna", "Mine", str(table.user_id("ana"))))
    assert "someone is someone now" in stored


async def test_unanswered_questions_are_capped_and_the_oldest_gives_way(table, monkeypatch):
    monkeypatch.setattr(asides, "MAX_OPEN", 2)
    await table.run("gm: /campaign start name:Vale system:tactile")
    await table.run(*(f"ana: /tactile create name:{name}" for name in "ABCD"))
    await table.run("bo: /tactile create name:Brom")
    ask = "ana: /tactile item name:rope as:{}".format
    await table.run(ask("A"), ask("B"))
    assert "2 rolls or questions" in (await table.run(ask("C"))).private
    assert not (await table.run("bo: /tactile item name:rope")).refused
    out = await table.run("wait 169h", ask("C"))
    assert "called off" in out.last.public and "Approve" in out.last.buttons
    assert (await table.run("gm: [Approve]", ask("D"))).last.buttons


async def test_nested_macros_import_and_roll_and_too_many_terms_are_refused(table):
    macros = {"q": "1", "w": "+".join("q" * 250), "all": "+".join("w" * 6)}

    def sheet(**more):
        data = {"system": "freeform", "name": "Hob", "macros": macros | more}
        return f"ana: /sheet import {table.attach('hob.json', json.dumps(data))}"

    assert "500 terms" in (await table.run(sheet(v=macros["w"], both="w+v"))).private
    assert "1500" in (await table.run(sheet(), "ana: /roll all")).last.public
    assert "5,000 characters" in (await table.run("ana: /say [[all]] [[all]]")).private
