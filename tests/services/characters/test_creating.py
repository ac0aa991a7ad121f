"""Characters by form, and the sheet's panel."""

import pytest

from bot.engine import Archetype
from bot.systems import efe, enferia, enneazatton, freeform, tactile
from bot.systems.enferia.dressing import Wear
from bot.systems.enneazatton.edits import SetWeapon
from tests.kit.setups import campaign, refused, sheet, status

GAMES = [game.SYSTEM for game in (enneazatton, enferia, efe, tactile, freeform)]
ADULT_PLACE = "in arena adult\ngm: /settings system name:enferia enabled:true"


def give(monkeypatch, game, *archetypes):
    monkeypatch.setattr(type(game.SYSTEM), "archetypes", archetypes)


@pytest.fixture
def duellist(monkeypatch):
    if not enferia.SYSTEM.archetypes:
        stats = {"body": 2, "magic": 1, "cunning": 1}
        give(monkeypatch, enferia, Archetype("Knight", "", stats, [Wear(garment="skirt")]))


async def test_one_tap_and_a_form_seat_a_newcomer_in_every_game(table, duellist):
    await table.run(ADULT_PLACE)
    for game in GAMES:
        name, user = f"Kira of {game.name}", f"u{game.name}"
        await table.run(f"in arena/{game.name}\ndm: /encounter start system:{game.name}")
        form = (await table.run(f"{user}: [Join]")).form
        assert form[0] == "Name" and "Game" not in form
        assert any(label.startswith("Adult") for label in form) == game.adults_only
        out = await table.run(f"{user}: form Name:{name}" + " Adult:yes" * game.adults_only)
        assert f"**{name}** joins" in out.public and name in out.private, out
        assert name in await status(table)


async def test_an_adult_game_needs_the_confirmation_on_every_path(table, duellist):
    await table.run(ADULT_PLACE)
    await refused(table, "ana: /sheet create name:Kira system:enferia", "adult")
    await refused(table, "ana: /sheet create name:Kira system:enferia values:adult=yes", "adult")
    for opening, game in [("system:enferia adult:true", ""), ("", "Game:enferia")]:
        await table.run(f"ana: /sheet create {opening}")
        await refused(table, f"ana: form Name:Kira {game}", "adult")
    assert "Kira** is ready" in (await table.run("ana: [Try again]\nana: form Adult:yes")).public
    assert "Enferia" in await sheet(table, "ana")
    out = await table.run("in plain\nbo: /sheet create")
    assert not any(label.startswith("Adult") for label in out.form)
    await refused(table, "bo: /sheet create name:Bo system:enferia adult:true", "age-restricted")


async def test_a_refused_form_opens_again_and_still_seats(table):
    await table.run("""
        ana: /ennea create name:Kira
        dm: /encounter start system:freeform
        ana: /encounter join side:rebels
    """)
    await refused(table, "ana: form Name:Kira", "already have")
    out = await table.run("restart\nana: [Try again]\nana: form Name:Mira Values:grit=3/3")
    assert "**Mira** joins (rebels)" in out.public and "grit 3/3" in out.private


async def test_a_lobby_that_has_gone_does_not_cost_the_character(table):
    await table.run("dm: /encounter start system:freeform\nana: [Join]\ndm: /encounter end")
    out = await table.run("ana: form Name:Kira")
    assert "has ended" in out.private and "Kira" in await sheet(table, "ana")


async def test_archetypes_and_values(table, monkeypatch):
    axe = SetWeapon(name="Axe", damage=6)
    brute = Archetype("Brute", "Strong", {"strength": 5, "hp": 14}, [axe])
    give(monkeypatch, enneazatton, Archetype("Scout", "Quick", {"agility": 5}), brute)
    give(monkeypatch, freeform, Archetype("Hero", "", {"values": "hp=12/12 ac=15"}))
    assert (await table.run("ana: /sheet create")).form == ["Name", "Game"]
    assert "Str 5" in (await table.run("ana: form Name:A Game:Enneazatton: Brute")).private
    out = await table.run("ana: /sheet create system:enneazatton\nana: form Name:B")
    assert out.form == ["Name", "Archetype"] and "Agi 5" in out.private
    start = "ana: /sheet create system:enneazatton"
    out = await table.run(f"{start} name:C archetype:brute values:agi=4, hp=9")
    assert all(part in out.private for part in ("Str 5 · Agi 4", "HP 9/9", "Axe"))
    assert "Str 2 · Agi 3" in (await table.run(f"{start} name:D values:str=2")).private
    await refused(table, f"{start} name:E values:luck=2", "luck")
    await refused(table, f"{start} name:E values:hp=lots", "whole number")
    await refused(table, f"{start} name:E values:strong", "name=value")
    await refused(table, "ana: /sheet create name:E system:efe values:power=7", "6")
    out = await table.run("ana: /sheet create name:F system:freeform archetype:Hero values:hp=5/5")
    assert "hp 5/5" in out.private and "ac 15" in out.private


async def test_the_panel_adjusts_within_the_budget_and_quietly_until_seated(table):
    await campaign(table, system="efe")
    await table.run("ana: /sheet create name:Kira values:power=5 health=2")
    out = await table.run("ana: [Power]\nrestart\nana: [+1]")
    assert not out.public and "Power 6" in out.last.private and "10 Rating" in out.last.private
    out = await table.run("ana: [+1]")
    assert out.private.startswith("⛔") and "Set…" in out.buttons
    assert "Power 5 (" in (await table.run("ana: [Undo edit]")).private
    out = await table.run("ana: [Rename]\nana: form Name:Mira")
    assert not out.public and "Menu" in out.last.buttons
    await table.run("dm: /encounter start\nana: /sheet show\nana: [Join as Mira]")
    out = await table.run("ana: /sheet show\nana: [Speed]\nana: [Set…]\nana: form Value:3")
    assert "Speed 0 → 3" in out.public and "Speed 3 (" in out.last.private


async def test_a_games_edit_leads_back_to_the_panel(table):
    await table.run("ana: /sheet create name:Kira system:freeform values:hp=5/5\nana: [Note]")
    out = await table.run("ana: [Do it]\nana: form Text:Owes money")
    assert "• Owes money" in out.last.private and "Undo edit" in out.last.buttons


async def test_a_gm_with_no_sheet_makes_and_seats_an_npc_by_tapping(table):
    await table.run("dm: /encounter start system:enneazatton\ndm: [More…]")
    assert "Name" in (await table.run("dm: [Add NPCs]")).form
    made = await table.run("dm: form Name:Ogre")
    assert not made.public and "no seat yet: press **Add to the fight**" in made.private
    out = await table.run("dm: [Add to the fight]\ndm: [Do it]")
    assert "**Ogre** joins (foes)" in out.public
    out = await table.run("dm: /sheet show Ogre\ndm: [HP]\ndm: [−1]")
    assert "The GM changes **Ogre**" in out.public


async def test_a_fight_that_begins_with_no_foe_says_so(table):
    await table.run("dm: /encounter start system:5e", "ana: /sheet create name:Kira system:5e")
    assert "No foe is seated" in (await table.run("ana: /encounter join", "dm: [Begin]")).public


async def test_the_menu_makes_and_switches_characters(table):
    await campaign(table)
    for name in ("Kira", "Mira"):
        await table.run(f"ana: /menu\nana: [New character]\nana: form Name:{name}")
    out = await table.run("ana: /menu\nana: [Switch character]\nana: [Kira]\nana: [Do it]")
    assert "You now play **Kira**" in out.public
