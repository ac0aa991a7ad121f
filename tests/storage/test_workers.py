"""A campaign import, which a worker checks on a connection of its own, on both databases."""

import json
from functools import partial

import pytest

from bot.errors import Refusal
from bot.services import in_worker
from bot.services.files.campaigns import export_campaign, import_campaign
from bot.storage import housekeeping
from tests.storage.samples import ANA, GM, GUILD, caller, dump, services_on

MACROS = {"sword": "1d8+3 Zoë’s 🎲 \"'; -- \\ :guild", "axe": "12", "bow": "1d6"}
CAST = [
    {"system": "freeform", "name": "Kira", "macros": MACROS},
    {"system": "freeform", "name": "Bram", "owner": str(ANA), "macros": {"axe": "2d6"}},
    {"system": "freeform", "name": "Hob"},
]


def campaign_file(cast):
    return json.dumps({"name": "Vale", "system": "freeform", "characters": cast}).encode()


async def test_a_worker_reads_back_what_an_import_stored(database):
    services = services_on(database)
    await import_campaign(services, caller(GM), campaign_file(CAST))
    stored = await dump(database)
    names = {row["id"]: row["name"] for row in stored["characters"]}
    assert [(names[row["character_id"]], row["name"], row["dice"]) for row in stored["macros"]] == [
        *(("Kira", name, dice) for name, dice in MACROS.items()),
        ("Bram", "axe", "2d6"),
    ]
    assert {row["guild_id"] for row in stored["macros"] + stored["presences"]} == {GUILD}

    export = partial(export_campaign, readable={}, room=100_000)
    reply = await in_worker.read(services, caller(GM), export)
    exported = json.loads(reply.files[0].data)["characters"]
    assert [each["name"] for each in exported] == ["Kira", "Hob"]  # Bram is only on offer.
    assert exported[0]["macros"] == MACROS


async def test_an_import_that_fails_at_its_last_statement_stores_nothing(database, monkeypatch):
    async def fail(*_):
        raise Refusal("Too late.")

    monkeypatch.setattr(housekeeping, "claim_request", fail)
    with pytest.raises(Refusal, match="Too late"):
        await import_campaign(services_on(database), caller(GM, request=1), campaign_file(CAST))
    assert not any((await dump(database)).values())
