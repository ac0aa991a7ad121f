import json

import pytest

from bot.engine import Archetype
from bot.systems import efe, enferia
from tests.kit.setups import campaign, fight, refused
from tests.kit.tapping import play_by_offers

ADULTS = "in arena adult\ngm: /settings system name:enferia enabled:true"


@pytest.mark.parametrize("game", ["enneazatton", "efe", "enferia", "tactile"])
async def test_it_is_played_to_its_end_by_tapping_and_stores_no_sheet(table, monkeypatch, game):
    if not enferia.SYSTEM.archetypes:
        ready = Archetype("Fighter", "Strong", {"body": 4, "outfit": "hat, boots"})
        monkeypatch.setattr(type(enferia.SYSTEM), "archetypes", (ready,))
    opening = (await table.run(ADULTS, f"ana: /practice system:{game}")).last
    assert list(opening.offers) == ["ana"] and "More…" in opening.plain
    assert ("are adults" in opening.plain) == (game == "enferia")
    await play_by_offers(table, opening)
    assert not table.pinned()
    assert "no character" in (await table.run("ana: /sheet list")).text
    assert "Name" in (await table.run("ana: [Make a character]")).form
    assert "Practice at" in (await table.run("ana: [Practise again]")).public


async def test_it_offers_the_open_games_that_have_attacks(table):
    for way in ("ana: /practice", "ana: /menu\nana: [Practice]", "ana: /help\nana: [Practice]"):
        offered = (await table.run(way)).last.buttons
        assert "EFE" in offered and not any("Enferia" in b or "Freeform" in b for b in offered)
    await refused(table, "ana: /practice system:enferia", "age-restricted")
    out = await refused(table, "ana: /practice system:freeform", "no attacks", "enneazatton")
    assert "enferia" not in out.plain.lower()
    assert "Practice at EFE" in (await table.run("ana: [EFE]")).plain


async def test_posts_carry_the_games_hint(table, monkeypatch):
    monkeypatch.setattr(type(efe.SYSTEM), "hint", lambda self, fight, prompt: "Mind the gap.")
    assert "-# 💡 Mind the gap." in (await table.run("ana: /practice system:efe")).public


async def test_it_is_not_the_campaigns_fight(table):
    await campaign(table, "hours:1 then:pass", "enneazatton")
    out = await table.run("ana: /practice")
    assert "Enneazatton" in out.public and out.pings == ["ana"] and "due" not in out.plain
    assert not (await table.run("wait 3h")).messages
    await table.run("bo: /ennea create name:Brom")
    for line in ("bo: /encounter join", "dm: /encounter pause", "ana: /encounter join"):
        await refused(table, line, "practice fight")
    await refused(table, "bo: /practice", "is practising here")
    await refused(table, "bo: /encounter start", "only a GM")
    await refused(table, "ana: /say text:Rocks fall as:GM")
    await refused(table, "ana: /sheet show character:Brom")
    out = await table.run("dm: /encounter start")
    assert "practice fight here has ended" in out.public and "Join" in out.buttons
    await refused(table, "ana: /practice", "has an encounter")


async def test_a_learner_is_not_the_gm_of_others_in_the_channel(table):
    await table.run("ana: /practice system:tactile\nbo: /tactile create name:Brom")
    await table.run("bo: /roll 1d20 secret:True")
    await refused(table, "ana: [Reveal]")
    await refused(table, "ana: /tactile threaten characters:Brom dice:3 difficulty:hard")


async def test_it_gives_way_to_the_undoing_of_a_real_fights_end(table):
    await fight(table)
    await table.run("dm: /encounter end\ncy: /practice system:efe")
    assert "Ogre" in (await table.run("ana: /encounter recap")).plain
    out = await table.run("dm: /encounter undo")
    assert "practice fight here has ended" in out.public and "Kira" in out.public


async def test_a_forgotten_one_gives_way_to_another_learner(table):
    out = await table.run("ana: /practice system:efe\nwait 25h\nbo: /practice system:efe")
    assert out.last.pings == ["bo"]


async def test_undo_and_privacy_cope_with_a_seat_that_has_no_character(table):
    out = await table.run("ana: /practice system:enneazatton\nana: /encounter leave")
    assert "Practise again" in out.last.buttons
    assert "ana" in (await table.run("ana: /encounter undo")).offers
    (data,) = (await table.run("ana: /privacy export")).files.values()
    assert len(json.loads(data)["encounters"]) == 1
    assert "erased" in (await table.run("ana: /privacy delete confirm:True")).text
    assert "nothing about you" in (await table.run("ana: /privacy export")).text
    assert "Practice at" in (await table.run("bo: /practice system:efe")).public
