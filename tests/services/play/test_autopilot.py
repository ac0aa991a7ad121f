"""Giving tactics by command, sheet and button, and taking them back."""

from bot.engine import budget
from tests.kit.setups import awaited, campaign, done, fight, refused, status, transcript

SHEETS = """
    ana: /ennea create name:Kira hp:12
    ana: /ennea weapon name:Sword damage:1
    bo: /ennea create name:Brom hp:12
    bo: /ennea weapon name:Axe damage:1
    dm: /ennea create name:Ogre hp:90 npc:True
    dm: /ennea weapon name:Club damage:1 as:Ogre
"""


async def lobby(table, add="", sheets=SHEETS):
    out = await table.run(
        sheets,
        f"""
        dm: /encounter start system:enneazatton
        ana: /encounter join
        bo: /encounter join
        dm: /encounter add character:Ogre {add}
        """,
    )
    return out.last


async def begin(table):
    """The Ogre acts first, then Kira, then Brom."""
    return await table.run("dice 2 3 1\ndm: /encounter begin")


async def piloted(table):
    lines = (await status(table)).split("\n")
    return [line.lstrip("▶ ").split(" (")[0] for line in lines if "🤖 autopilot" in line]


async def test_the_lobby_button_gives_all_npcs_a_tactic_and_takes_it_back(table):
    await lobby(table, "count:2")
    await refused(table, "ana: [NPCs play themselves]", "GM")
    await done(table, "dm: [NPCs play themselves]")
    await done(table, "dm: /encounter add character:Ogre")
    assert await piloted(table) == ["Ogre", "Ogre 2", "Ogre 3"]
    await done(table, "dm: [GM plays NPCs]")
    assert await piloted(table) == []
    await done(table, "dm: /encounter undo")
    assert len(await piloted(table)) == 3


async def test_who_may_give_a_tactic_to_whom(table):
    await lobby(table, "tactic:cautious")
    assert await piloted(table) == ["Ogre"]
    await refused(table, "ana: /encounter autopilot tactic:off character:Ogre", "not your")
    await refused(table, "ana: /encounter autopilot tactic:cautious character:Kira, Brom", "Brom")
    await done(table, "ana: /encounter autopilot tactic:cautious character:party")
    assert await piloted(table) == ["Kira", "Ogre"]
    out = await done(table, "dm: /encounter autopilot tactic:aggressive character:Brom")
    assert out.pings == ["bo"] and "GM's word" in out.plain
    await table.run("bo: /menu\nbo: [Take back control]")
    await done(table, "dm: /encounter autopilot tactic:off")
    assert await piloted(table) == ["Kira"]
    await done(table, "dm: /encounter autopilot tactic:off character:all")
    assert await piloted(table) == []


async def test_a_tactic_answers_an_open_prompt_and_waits_after_an_undo(table):
    await lobby(table)
    await begin(table)
    assert await awaited(table) == ["Ogre"]
    out = await done(table, "dm: /encounter autopilot tactic:aggressive")
    assert "ana" in out.pings and "Run autopilot" not in out.buttons
    out = await done(table, "dm: /encounter undo")
    assert "Run autopilot" in out.buttons and await awaited(table) == ["Ogre"]
    await table.run("ana: /say text:Well?\nwait 2d")
    assert (await table.run("ana: [Run autopilot]")).refused
    assert await awaited(table) == ["Ogre"]
    await done(table, "dm: [Run autopilot]")
    assert "Ogre" not in await awaited(table)
    await table.run("dm: /encounter undo\ndm: /menu\ndm: [Take over]")
    assert await piloted(table) == [] and await awaited(table) == ["Ogre"]


async def test_one_button_goes_on_when_the_budget_is_spent(table, monkeypatch):
    monkeypatch.setattr(budget, "MAX_TACTICS", 3)
    await lobby(table)
    await table.run("dm: /encounter autopilot tactic:cautious character:all")
    first = await begin(table)
    assert "stops here" in first.plain and first.buttons.count("Run autopilot") == 1
    assert (await table.run("zed: [Run autopilot]")).refused
    await done(table, "bo: [Run autopilot]")
    assert (await transcript(table)).count("stops here") == 2
    assert "out of date" in (await table.press("bo", "Run autopilot", on=first)).plain


async def test_a_sheet_takes_its_tactic_into_a_fight(table):
    await table.run(SHEETS)
    await done(table, "ana: /sheet set field:tactic value:cautious")
    await refused(table, "bo: /sheet set field:tactic value:wild", "wild")
    out = await table.run("dm: /encounter autopilot tactic:aggressive character:Ogre")
    assert "aggressive" in out.private and not out.public
    await lobby(table, sheets="")
    assert await piloted(table) == ["Kira", "Ogre"]
    await done(table, "ana: /sheet set field:tactic value:off")
    assert await piloted(table) == ["Ogre"]


async def test_a_game_without_attacks_refuses_on_every_path(table):
    await campaign(table)
    await fight(table)
    for line in (
        "dm: /encounter autopilot tactic:cautious",
        "ana: /encounter autopilot tactic:cautious",
        "dm: /encounter add character:Ogre tactic:cautious",
        "ana: /sheet set field:tactic value:cautious",
        "ana: /orders set when:tactic do:cautious",
        "dm: /campaign option name:npc_tactic value:cautious",
        "cy: /encounter autopilot tactic:cautious",
    ):
        await refused(table, line, "no attacks", "rule file")


async def test_pressing_on_is_taken_back_from_the_menu(table, monkeypatch):
    monkeypatch.setattr(type(table.bot.services.systems["enneazatton"]), "presses_on", True)
    await lobby(table)
    await table.run("dice 1 2 3\ndm: /encounter begin\nana: [Keep attacking Ogre]")
    assert "pressing on" in await status(table)
    await table.run("ana: /menu\nana: [Take back control]")
    assert "pressing on" not in await status(table)
