"""What `/menu` offers to whom, and that each tool does its job."""

import pytest

from bot.services.panels.tools import GM_TOOLS
from tests.kit.setups import SHEETS, awaited, campaign, done, fight, rows_of, select_of, status


async def taps(table, user, *steps):
    """From `/menu`. A step is a label, or a form line. Gives what the last one caused."""
    lines = [step if step.startswith("form ") else f"[{step}]" for step in steps]
    return (await table.run(*(f"{user}: {line}" for line in ["/menu", *lines]))).last


def labels(out, placeholder):
    return [option["label"] for option in select_of(out, placeholder)["options"]]


async def test_a_gm_runs_a_fight_with_every_tool(table):
    used = set()

    async def use(key, *steps):
        used.add(key)
        sending = [] if GM_TOOLS[key].is_instant else ["Do it"]
        out = await taps(table, "dm", GM_TOOLS[key].pick(key).label, *steps, *sending)
        assert out.public, out
        return out.plain

    await table.run(SHEETS)
    assert "Lobby" in await use("start", "freeform")
    assert "Ogre 2" in await use("add", "Ogre", "2")
    assert "approvals" in await use("option", "approvals", "on")
    assert "Ogre 2" in await use("remove", "Ogre 2") and "Ogre 2" not in await status(table)
    await done(table, "ana: /encounter join\nbo: /encounter join\ndice 20 15 10")
    assert (await taps(table, "dm", "Begin")).public and await awaited(table) == ["Ogre"]
    await use("skip")
    assert await awaited(table) == ["Kira"]
    await use("turn", "Bram")
    assert await awaited(table) == ["Bram"]
    await use("undo")
    assert await awaited(table) == ["Kira"]
    assert "hp 3/12" in await use("set", "Kira", "hp", "Value", "form Value:3")
    assert "Paused" in await use("pause")
    assert (await taps(table, "dm", "Resume")).pings == ["ana"]
    assert "ended" in await use("end")
    await table.run("dm: /ennea create name:Troll npc:true")
    await table.run("dm: /encounter start system:enneazatton\ndm: /encounter add character:Troll")
    assert "cautious" in await use("tactics", "cautious") and "🤖" in await status(table)
    await use("takeover")
    assert "🤖" not in await status(table)
    assert used == set(GM_TOOLS)


async def test_a_player_narrates_queues_orders_rolls_and_leaves(table):
    await fight(table)
    assert "For the king" in (await taps(table, "bo", "Narrate", "form Text:For the king")).public
    assert "Queued" in (await taps(table, "bo", "Queue a move", "Pass", "Do it")).private
    assert "Standing order" in (await taps(table, "bo", "Orders", "turn", "Pass", "Do it")).private
    assert "no orders" in (await taps(table, "bo", "Clear orders", "Do it")).private
    await table.run("dice 17")
    assert "117" in (await taps(table, "bo", "Dice", "form Dice:1d20+100")).public
    assert "hp 20/20" in (await taps(table, "bo", "Sheet")).plain
    assert "Round 1" in (await taps(table, "bo", "Recap")).private
    assert "Ogre" in (await taps(table, "bo", "Status")).public
    assert "away" in (await taps(table, "bo", "Away", "3d", "Do it")).text
    assert (await taps(table, "bo", "Leave", "Do it")).public
    assert "Bram" not in await status(table)


@pytest.mark.parametrize("phase", ["lobby", "running", "paused"])
async def test_only_a_gm_has_tools_and_only_a_running_fight_has_moves(table, phase):
    await table.run(SHEETS, "dm: /encounter start system:freeform", "ana: /encounter join")
    await table.run("dm: /encounter add character:Ogre hidden:true", "dice 20 1")
    for command in {"lobby": [], "running": ["begin"], "paused": ["begin", "pause"]}[phase]:
        await done(table, f"dm: /encounter {command}")
    menus = {user: await taps(table, user) for user in ("dm", "ana", "zed", "gm")}
    for user, out in menus.items():
        assert out.refused and "⛔" not in out.text
        assert (["GM's tools"] in rows_of(out)) == (["Act as"] in rows_of(out)) == (user == "dm")
        assert (["Make a move now"] in rows_of(out)) == (user == "ana" and phase == "running")
        assert "30/30" not in out.text
    assert "Join" in menus["zed"].buttons and "Orders" not in menus["zed"].buttons
    out = await taps(table, "dm", "As Ogre")
    assert "hp 30/30" in out.plain and ["Act as"] in rows_of(out)


async def test_an_onlookers_more_is_their_own_menu(table):
    opening = await fight(table)
    out = await table.press("cy", "More…", on=opening)
    assert out.refused and "Waiting for Kira" in out.plain and "Pass" not in out.buttons
    assert "Cass joins" in (await table.press("cy", "Join", on=out)).plain


async def test_after_the_end_old_buttons_give_the_menu_between_fights(table):
    await campaign(table)
    opening = await fight(table)
    await done(table, "dm: /encounter end")
    for label in ("More…", "Pass"):
        out = await table.press("ana", label, on=opening)
        assert "There is no encounter" in out.text and "Open an encounter" not in out.buttons
    assert "Lobby" in (await taps(table, "dm", "Open an encounter")).public


async def test_in_an_aside_the_menu_has_its_choices_alone(table):
    await campaign(table, system="efe")
    await table.run("ana: /efe create name:Kira", "bo: /efe create name:Bram")
    asked = await done(table, "bo: /oddeven call:odd against:Kira")
    out = await taps(table, "ana")
    assert rows_of(out) == [["Make a move now"], ["Everything else"]]
    assert set(asked.offers["ana"]) <= set(labels(out, "Make a move"))
    assert (await table.press("ana", out.buttons[0], on=out)).public
