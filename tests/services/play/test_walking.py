"""`/move`, the menu's ways to move, and closing in by tapping."""

import pytest

from bot import app
from bot.engine import flow, grid, mapping
from bot.services import buttons
from bot.services.call import Caller, Place
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.views.turn_card import render
from cogs.declared import game_cog
from tests.kit import brawl, setups
from tests.kit.discord_table import open_table
from tests.kit.setups import refused, rows_of, select_of


def caller(table, user):
    return Caller(Place(table.server.id, table.channel.id, table.channel.id), table.user_id(user))


async def lay_map(table, size, **places):
    async def lay(call):
        encounter = await fights.here(call)
        mapping.lay_out(scene := encounter.scene, *mapping.read_size(size))
        for name, square in places.items():
            mapping.place(scene, [scene.fight.find(name)], grid.read_square(square))
        flow.settle(scene)
        return render(await commit(encounter))

    return await table.bot.services.write(caller(table, "dm"), lay)


@pytest.fixture
async def ring(tmp_path, migrated_database, monkeypatch):
    monkeypatch.setattr(app, "GAMES", (*app.GAMES, game_cog(brawl.SYSTEM)))
    async with open_table(tmp_path / "brawl.db", template=migrated_database) as table:
        yield table


async def begin(ring, ogres=1, more="", **places):
    await ring.run(f"""
        ana: /brawl create name:Kira
        dm: /brawl create name:Ogre npc:true
        dm: /encounter start system:brawl
        ana: [Join]
        dm: /encounter add character:Ogre count:{ogres} {more}
    """)
    await lay_map(ring, "12x8" if ogres < 9 else "40x40", **places)
    return await ring.run("dm: /encounter begin")


async def test_a_move_leaves_the_turn_open_with_fresh_buttons_and_no_ping(ring):
    await begin(ring, Kira="A2", Ogre="E2")
    assert await ring.complete("ana", "move", "to") == ["toward Ogre", "away from Ogre"]
    assert await ring.complete("ana", "move", "to", "c 3") == ["C3 · 2 squares, to C3"]
    assert len(await ring.complete("ana", "move", "to", "k")) == 8
    await refused(ring, "ana: /move to:H2", "7 squares", "3 squares left")
    await refused(ring, "bo: /move to:B2 as:Kira", "not your character")
    for to, button in (("B2", "Close in and attack Ogre"), ("toward ogre", "Jab Ogre")):
        out = await ring.run(f"ana: /move to:{to} say:Hup")
        assert "Hup" in out.public and out.offers == {"ana": [button, "Pass"]} and not out.pings
    await ring.run("restart\ndm: /encounter undo")
    assert "B2 → A2" in (await ring.run("ana: /move to:A2")).public


async def test_a_typed_move_out_of_reach_is_one_tap_from_being_made(ring):
    await begin(ring, Kira="A2", Ogre="H2")
    out = await refused(ring, "ana: /brawl jab target:Ogre long:true say:Ha", "7 squares", "4 sq")
    await ring.run("restart")
    done = await ring.press("ana", "Close in", on=out)
    assert all(words in done.plain for words in ("Ha", "A2 → D2", "Kira jabs Ogre"))
    assert (await ring.press("ana", "Close in", on=out)).refused


async def test_a_player_stops_closing_in_by_tapping(ring):
    await begin(ring, Kira="A2", Ogre="L2")
    out = await ring.run("ana: [Close in and attack Ogre]\nana: /menu\nana: [Take back control]")
    assert "stops closing in" in out.last.public
    assert (await ring.run("dm: [Pass]")).pings == ["ana"]


async def test_the_menu_of_a_crowd_has_attacks_first_and_every_way_to_move(ring):
    await begin(ring, 39, Kira="J9")
    out = await ring.run("ana: /menu")
    moves = [each["label"] for each in select_of(out, "Make a move")["options"]]
    assert sum(label.startswith("Close in") for label in moves) == 23
    ways, select = set(), select_of(out, "Move on the map")
    _, verb, who = select["custom_id"].split(":")
    following = select["options"][-1]["value"]
    for _ in range(4):
        page = await buttons.press(
            ring.bot.services, verb, f"{who}:{following}", caller(ring, "ana")
        )
        *picks, (_, following, *_) = next(row.picks for row in page.rows if row.verb == verb)
        ways |= {pick.label for pick in picks}
    assert len(ways) == 2 + 2 * 39


async def test_moving_by_tapping(ring):
    await begin(ring, Kira="E2", Ogre="H2")
    await ring.run("ana: /menu\nana: [Move to a square…]")
    assert "E2 → F2" in (await ring.run("ana: form Square:f2")).public
    assert "F2 → G2" in (await ring.run("ana: /menu\nana: [Move toward Ogre]")).public
    await ring.run("ana: /menu\nana: [Move after acting…]\nana: [away from Ogre]\nana: [Do it]")
    assert "G2 → F" in (await ring.run("ana: [Jab Ogre]")).public
    assert ["Move on the map"] not in rows_of(await ring.run("ana: /menu"))
    assert "moves" in (await ring.run("dm: /menu\ndm: [Move away from Kira]")).last.public


async def test_a_crowds_steps_are_left_out_of_a_summary(ring):
    await begin(ring, 12, "tactic:aggressive")
    out = await ring.run("ana: /move to:B20 after:true\nana: [Pass]")
    assert out.last.public.count("👣") == 1 and "Details" in out.last.buttons


async def test_freeform_moves_anywhere_at_any_time(table):
    await setups.fight(table)
    await refused(table, "bo: /move to:B2", "no map", "/map set")
    await lay_map(table, "40x40")
    out = await table.run("bo: /move to:an40")
    assert "→ AN40" in out.public and not out.pings and not out.offers
    await refused(table, "ana: /move to:AN40", "Bram stands on AN40")


async def test_with_no_map_a_games_own_way_to_move_is_named(table):
    await table.run("dm: /encounter start system:enneazatton")
    await refused(table, "dm: /move to:B2", "no map", "/ennea move")
