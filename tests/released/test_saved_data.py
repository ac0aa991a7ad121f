"""Data saved by each release opens whole and plays on. Its files never change."""

import json
from pathlib import Path

import discord
import pytest

from tests.kit.discord_table import open_table

FOLDERS = sorted(Path(__file__).parent.glob("format-*"))


@pytest.fixture(params=FOLDERS, ids=lambda path: path.name)
def folder(request):
    return request.param


@pytest.fixture
async def saved(tmp_path, folder):
    async with open_table(tmp_path / "old.db", template=folder / "turnkeeper.sqlite") as table:
        table.saved_buttons = json.loads((folder / "buttons.json").read_text(encoding="utf-8"))
        yield table


async def enter(table, game):
    """Go to that game's channel, with the buttons that were posted there before the upgrade."""
    await table.run(f"in {game}{' adult' if game == 'enferia' else ''}")
    view = discord.ui.View(timeout=None)
    for label, custom_id in table.saved_buttons[game].items():
        view.add_item(discord.ui.Button(label=label, custom_id=custom_id))
    view.stop()
    await table.bot.get_partial_messageable(table.channel.id).send("Posted before.", view=view)
    await table.run("zed: /waiting")


@pytest.mark.parametrize(
    ("game", "script", "result"),
    [
        # The hidden roll 2, 3, 5 hits, for the basic weapon's 3.
        ("enneazatton", "ana: [Take it]", "HP 7/10"),
        # 20 less 5 for the outfit, less twice the garment's cost of 2.
        ("enferia", "ana: [Cancel]", "Energy 11/15"),
        # 10 + 2 beats the Judge's 3, and 4 + 2 comes off 4 x 2.
        ("efe", "dice 10 3 4\nbo: [No response]", "HP 2/8"),
        ("tactile", "gm: [Let it stand]\ndice 1 2\nbo: [Roll]", "Chits 1/2"),
        # Birch's queued move follows.
        ("freeform", "ana: [Pass]", "hp 8/12"),
    ],
)
@pytest.mark.parametrize("rebuilt", [False, True])
async def test_an_old_button_answers_its_prompt_and_undo_goes_back(
    saved, game, script, result, rebuilt
):
    await enter(saved, game)
    if rebuilt:  # Any step makes today's rules build the prompts again.
        player = "bo" if game == "tactile" else "ana"
        assert "is cleared" in (await saved.run(f"{player}: /orders clear when:turn")).text
    assert result in (await saved.run(script)).last.plain
    voters = ["ana", "bo"] if game == "enferia" else ["gm"]
    for _ in range(2):  # The second restores a state that the old release stored.
        out = await saved.run(*(f"{user}: /encounter undo" for user in voters))
        assert "undone" in out.last.public
    assert "begins" in next(iter((await saved.run("bo: /encounter log")).files.values())).decode()


async def test_deadlines_orders_macros_and_rolls_are_kept(saved):
    await enter(saved, "freeform")
    assert "Ash hp -1" in (await saved.run("bo: /orders show")).plain
    assert "24" in (await saved.run("ana: [Reveal]")).public
    await enter(saved, "enneazatton")
    assert "Stealth" in (await saved.run("ana: /roll sneak")).public
    assert (await saved.run("wait 25h")).pings == ["ana"]


async def test_a_saved_queue_and_order_follow_a_rename(saved):
    await enter(saved, "freeform")
    await saved.run("ana: /sheet rename name:Elm character:Ash")
    # 12, less 4 by the queued move, less 1 by the standing order.
    assert "hp 7/12" in (await saved.run("ana: [Pass]\nana: [Pass]")).last.plain


async def test_a_saved_log_forgets_an_erased_player(saved):
    await enter(saved, "freeform")
    await saved.run("ana: /privacy delete confirm:true")
    log = next(iter((await saved.run("bo: /encounter log")).files.values())).decode()
    assert "Birch" in log and "Ash" not in log


@pytest.mark.parametrize(
    ("game", "shown"),
    [
        ("enneazatton", ["Kira", "Agi 6", "Sword", "Stealth"]),
        ("enferia", ["Mira", "Energy 15/15", "stockings"]),
        ("efe", ["Tess", "HP 9/9", "Sweep"]),
        ("tactile", ["Wren", "Tokens 2/3", "A courier"]),
        ("freeform", ["Ash", "hp 12/12", "ac 15"]),
    ],
)
async def test_an_exported_sheet_imports(table, folder, game, shown):
    await table.run("in table adult\ngm: /settings system name:enferia enabled:true")
    await table.run(f"cy: /sheet import file:{folder / f'{game}.json'} adult:true")
    sheet = (await table.run("cy: /sheet show")).plain
    assert [text for text in shown if text not in sheet] == []


async def test_an_exported_campaign_imports(table, folder):
    await table.run(f"gm: /campaign import file:{folder / 'campaign.json'}")
    assert "mode hard" in (await table.run("gm: /campaign show")).plain
    assert "Chits 2/2" in (await table.run("bo: /sheet accept\nbo: /sheet show")).plain


@pytest.mark.parametrize("folder", FOLDERS[2:], ids=lambda path: path.name)
async def test_a_saved_campaign_keeps_its_story_and_all_that_was_open(saved):
    await enter(saved, "between")
    for script, shown in (
        ("ed: [Read]", "I know that"),
        ("dice 12\ndi: [Roll]", "1 of 1 made it"),
        ("gm: [Approve]", "Stealth 0 → 1"),
        ("ed: /encounter join\ned: /sheet show", "HP 4/10"),
        ("di: [Undo]\ndi: /inventory", "gold ×10"),
        ("gm: [Tick]", "4/4"),
        ("gm: /bestiary list", "Wolf"),
        ("zed: /recap", "The ferry"),
    ):
        assert shown in (await saved.run(script)).plain, script


@pytest.mark.parametrize("folder", FOLDERS[3:], ids=lambda path: path.name)
async def test_a_saved_rule_file_plays_on_from_a_waiting_reaction(saved, folder):
    await enter(saved, "wick")
    # The swipe's 1d6 comes off 8 + 2 x 2.
    assert "Glow 7/12" in (await saved.run("dice 5\nfi: [No reaction]")).last.plain
    await saved.run(f"gil: /sheet import file:{folder / 'wick.json'}")
    assert "Flare" in (await saved.run("gil: /sheet show")).plain


@pytest.mark.parametrize("folder", FOLDERS[3:], ids=lambda path: path.name)
async def test_a_saved_map_keeps_its_picture_and_whoever_was_closing_in(saved):
    await enter(saved, "mapped")
    shown = await saved.run("hal: /map show")
    assert "Ivo on M1" in shown.plain and "C3-C5" in shown.plain and shown.files
    # Two more squares, then 15 + 5 hits AC 12, for 4 + 3.
    assert "HP 2/9" in (await saved.run("dice 15 4\ngm: [Pass]")).last.plain
