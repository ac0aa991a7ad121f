"""The example scripts do what their comments say."""

import json
import re
from pathlib import Path

import pytest

from tests.kit.discord_table import START
from tests.kit.setups import sheet

EXAMPLES = Path(__file__).parents[2] / "examples"


async def play(table, name):
    out = await table.run((EXAMPLES / name).read_text(encoding="utf-8"))
    assert "⛔" not in out.text and "The encounter has ended" in out.public
    return out


async def test_the_freeform_example(table):
    out = await play(table, "freeform.play")
    assert out.pings == ["ana", "bo", "gm", "gm", "ana", "gm"]
    assert "hp 19/24" in out.last.plain and "spells 2/3" in out.last.plain
    assert "hp 18/18" in await sheet(table, "ana") and "/7" not in out.public


async def test_the_map_example(table):
    out = await play(table, "map.play")
    last = [text for post in out.messages for text in post.alt_texts][-1]
    places = "Kira on G4", "Wren on G5", "Raider on H1 (fallen)", "Lurker on B2", "F1-F3, F6-G8"
    assert all(part in last for part in places)


async def test_the_campaign_example(table):
    out = await play(table, "campaign.play")
    assert out.pings == ["ana", "bo", "cy", "cy", "gm", "ana", "cy", "gm", "bo", "gm"]
    assert all(f"hp {left}/30" in out.plain for left in (23, 13, 7, 4, 0))
    assert "hp 17/24" in await sheet(table, "bo")


async def test_the_story_example(table):
    out = await play(table, "story.play")
    assert (table.now - START).days == 21
    file = json.loads(out.files["the-drowned-bell.json"])
    assert {each["name"]: each["goods"] for each in file["characters"]} == {
        "Kira": {"gold": 10, "silver key": 1, "XP": 50},
        "Bram": {"gold": 10 - 4, "XP": 50},
        "Cass": {"gold": 10, "XP": 50},
        "Dara": {"gold": 10 + 3, "XP": 50},
    }
    assert file["stash"] == {"gold": 4 - 3}
    assert [(each["name"], each["goods"]) for each in file["bestiary"]] == [("Wolf", {})]
    clocks = {each["name"]: each["filled"] for each in file["clocks"]}
    assert clocks == {"The tide": 4, "The ferryman turns": 2}
    assert "hp 18/24" in out.plain and "hp 24/24" in await sheet(table, "bo")

    page = re.sub("<.*?>", "", out.files["the-drowned-bell-story.html"].decode())
    told = ["Ten gold each", "Too light", "wanted poster", "2/6", "3 of 4 made it", "sniffs: 17"]
    told += ["against 15", "Kira and Bram against Wolf", "Wolf gives silver key", "It is full"]
    assert sorted(told, key=page.index) == told and "×500" not in page
    recap = (await table.run("cy: /recap")).plain
    assert "The belfry" in recap and "✅ Kira, Cass and Dara" in recap
    assert not any(word in recap for word in ("Too light", "ferryman turns", "against 15"))


@pytest.mark.parametrize("game", ["enneazatton", "enferia", "efe", "tactile", "freeform"])
async def test_the_example_that_opens_a_games_page_plays_as_printed(table, game):
    page = (EXAMPLES.parent / "docs" / f"{game}.md").read_text(encoding="utf-8")
    out = await table.run(page.split("```")[1].partition("\n")[2])
    assert out.public and "⛔" not in out.text, out
